"""The records in which the resolver answers: what a name refers to, and where it was looked up."""

from collections.abc import Collection
from enum import Enum, IntEnum
from typing import NamedTuple, Protocol

from codenat.semantics.modules import Definition, Import, Module


class Unknown(Enum):
    """The type of `UNKNOWN`: the name was not found, but it may well exist."""

    UNKNOWN = "unknown"


UNKNOWN = Unknown.UNKNOWN


class Basis(IntEnum):
    """How the resolver knows the namespace in which it looks a name up.

    That decides how far a miss can be trusted. `Basket()` is exactly a `Basket`, but a parameter
    of that type may hold a subclass with more members.
    """

    SCOPE = 0  # The name is bare.
    MODULE = 1  # It is a module or a package: `os.name`.
    CLASS = 2  # It is the class itself, and no instance: `Basket.name`.
    SELF = 3  # It is the object of the method around the name: `self.name`.
    CONSTRUCTED = 4  # It is the result of a constructor: `Basket().name`.
    DECLARED = 5  # It has a declared type, which a subclass may stand in for.


class Namespace:
    """Anything that has members: a module, a package or a class."""

    title = ""  # What a message calls it.
    place: tuple[str, int] | None = None  # Its path and line.

    def member(self, name: str) -> "Answer":
        """Look a member up. `Absent` says only that this namespace does not show it."""
        raise NotImplementedError

    def names(self) -> Collection[str]:
        """Return the members that are known, inherited ones included."""
        raise NotImplementedError


class Standard(NamedTuple):
    """A name that exists, but has no definition that could be read.

    Most are of the language or its standard library. Others come from a component's markup, from
    code that did not parse, or from an addition to a dependency.
    """

    name: str
    owner: str = ""  # The key of the standard module or class in which it was found.


class Absent(NamedTuple):
    """The answer for a name that does not exist.

    Only `SemanticModel.resolve` promises that. From any other source it means "not found here".
    """

    namespace: Namespace | None  # Where it was looked up. None for a bare name.
    basis: Basis = Basis.SCOPE


class Receiver(NamedTuple):
    """What a member is asked of, as `basket` is in `basket.total`."""

    namespace: Namespace
    basis: Basis


Answer = Definition | Namespace | Standard | Absent | Unknown
"""What a name refers to. A class is a `Definition` here; `Receivers.of` gives its namespace."""


def is_found(answer: Answer) -> bool:
    """Whether an answer says that the name exists."""
    return answer is not UNKNOWN and not isinstance(answer, Absent)


class ImportResolver(Protocol):
    """What namespaces ask of the `SemanticModel` that made them."""

    def follow(self, definition: Definition) -> Answer:
        """Return what an import or an export stands for. Any other definition is itself."""

    def imported_module(self, module: Module, named: Import) -> Answer:
        """Return the module that an import names."""

    def type_at(self, module: Module, tokens: range) -> Namespace | None:
        """Return the class that some tokens name as a type."""
