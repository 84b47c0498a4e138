"""The names of java.lang. They are kept by hand, as the JDK's licence is not permissive."""

from pathlib import Path

from .table import GLOBAL, Table, new_table, words

TYPES = """
    Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader ClassValue
    Cloneable Comparable Compiler Deprecated Double Float FunctionalInterface IO
    InheritableThreadLocal Integer Iterable Long Math Module ModuleLayer Number Override Package
    Process ProcessBuilder ProcessHandle Readable Record Runnable Runtime RuntimePermission
    SafeVarargs ScopedValue SecurityManager Short StableValue StackTraceElement StackWalker
    StrictMath String StringBuffer StringBuilder StringTemplate SuppressWarnings System Thread
    ThreadDeath ThreadGroup ThreadLocal Void
"""
EXCEPTIONS = """
    Arithmetic ArrayIndexOutOfBounds ArrayStore ClassCast ClassNotFound CloneNotSupported
    EnumConstantNotPresent IllegalAccess IllegalArgument IllegalCaller IllegalMonitorState
    IllegalState IllegalThreadState IndexOutOfBounds Instantiation Interrupted LayerInstantiation
    Match NegativeArraySize NoSuchField NoSuchMethod NullPointer NumberFormat ReflectiveOperation
    Runtime Security StringIndexOutOfBounds TypeNotPresent UnsupportedOperation WrongThread
"""
ERRORS = """
    AbstractMethod Assertion BootstrapMethod ClassCircularity ClassFormat ExceptionInInitializer
    IllegalAccess IncompatibleClassChange Instantiation Internal Linkage NoClassDefFound NoSuchField
    NoSuchMethod OutOfMemory StackOverflow Unknown UnsatisfiedLink UnsupportedClassVersion Verify
    VirtualMachine
"""


def build(folder: Path) -> Table:
    table = new_table(
        Object="clone equals finalize getClass hashCode notify notifyAll toString wait",
        Enum="+.Object EnumDesc compareTo describeConstable getDeclaringClass name ordinal "
        "valueOf values",
        Throwable="+.Object addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage "
        "getStackTrace getSuppressed initCause printStackTrace setStackTrace",
        Exception="+.Throwable",
        Error="+.Throwable",
        RuntimeException="+.Exception",
    )
    table[GLOBAL] |= words(TYPES)
    table[GLOBAL] |= {f"{name}Exception" for name in words(EXCEPTIONS)}
    table[GLOBAL] |= {f"{name}Error" for name in words(ERRORS)}
    return table
