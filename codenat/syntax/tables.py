"""What a file's tokens form, as tables of whole numbers with an array for each column.

A span of tokens runs from its `first` up to its `stop`. Where there is none, both are 0.
A single token, scope or row that is missing is -1.
"""

from enum import IntEnum
from typing import NamedTuple

from codenat.arrays import Ints


class ScopeKind(IntEnum):
    """What a scope is the body of."""

    FILE = 0
    CLASS = 1
    FUNCTION = 2
    BLOCK = 3


class ScopeFlag:
    """The bits of `Scopes.flags`."""

    DYNAMIC_NAMES = 1  # Names may be defined or read here in ways that the syntax does not show.
    DYNAMIC_MEMBERS = 2  # So may the members of this class or file.
    OWN_RECEIVER = 4  # Its `this` is not that of the class around it.
    DYNAMIC_READS = 8  # Its variables may be read by name, though none is defined that way.
    LATE_NAMES = 16  # A function of this file may set the file's variables by name.


class Flag:
    """The bits that say what is known of a definition.

    The capture of the same name, in lower case, sets each.
    """

    VARIADIC = 1 << 0  # A parameter that takes any number of positional arguments.
    KEYWORDS = 1 << 1  # A parameter that takes any keyword.
    OPTIONAL = 1 << 2
    RECEIVER = 1 << 3  # The parameter that holds the object of a method.
    CONSTRUCTOR = 1 << 4
    DECORATED = 1 << 5  # By something that may change its parameters or members.
    EXPORTED = 1 << 6  # From its module. Or, of a variable: its value is read outside its function.
    PRIVATE = 1 << 7  # To its file.
    UNBOUND = 1 << 8  # It is reached through a receiver or an import, never by its bare name.
    EXTENSION = 1 << 9  # A block that adds members to a class that is defined elsewhere.
    NAMESPACE = 1 << 10
    PROTOTYPE = 1 << 11
    ASYNC = 1 << 12
    ELEMENT = 1 << 13  # One of several names that a pattern or a loop binds.
    HOISTED = 1 << 14  # It belongs to its function, and not to its block.
    REUSED = 1 << 15  # If its function has a variable of that name, it is that one.
    OUTER = 1 << 16  # It is a variable of a scope further out.
    FOREIGN = 1 << 17  # A member that is added to some other class, wherever it stands.


class Scopes(NamedTuple):
    """A file's scopes, outer before inner. Scope 0 is the file, and its own parent."""

    kind: Ints
    parent: Ints
    first: Ints
    stop: Ints
    flags: Ints
    definition: Ints  # The function or class whose body it is.


class Definitions(NamedTuple):
    """The names that a file defines, in order. Those of one name in one scope make a binding."""

    token: Ints
    name: Ints  # Index into `Stream.name`.
    role: Ints
    flags: Ints
    scope: Ints  # Where it belongs. -1 for a member that is set on some other object.
    body: Ints  # The scope that it opens.
    binding: Ints  # The first row of its binding.
    reads: Ints  # In that first row: how often the binding is read.
    writes: Ints  # In that first row: how often it is given a value, definitions included.
    type_first: Ints  # The declared type. For a function, that of its result.
    type_stop: Ints
    value_first: Ints  # The value that it is given.
    value_stop: Ints
    owner_first: Ints  # The class of a method that stands outside it.
    owner_stop: Ints


class Imports(NamedTuple):
    """What a file imports. `module` and `member` are indices into `Stream.name`."""

    definition: Ints  # The name that it binds. -1 for a wildcard or an include.
    module: Ints
    module_first: Ints
    module_stop: Ints
    member: Ints  # -1 where the module itself is imported.
    member_token: Ints
    scope: Ints
    flags: Ints


class Bases(NamedTuple):
    """What a class inherits from, includes or embeds."""

    scope: Ints
    first: Ints
    stop: Ints


class Mentions(NamedTuple):
    """Reads of a variable from inside a string, a key or a tag."""

    token: Ints
    binding: Ints
    is_placeholder: Ints  # No read: it would be one, if its string were a format string.


class Calls(NamedTuple):
    """A file's calls, in order of their argument lists, which `first` and `stop` span."""

    callee_token: Ints  # The last name of the function.
    first: Ints
    stop: Ints
    is_discarded: Ints  # The call is a whole statement.


class Arguments(NamedTuple):
    """The arguments of calls, by call and then by position."""

    call: Ints
    first: Ints
    stop: Ints
    is_spread: Ints


class Pairs(NamedTuple):
    """The two sides of an assignment, or of a binary operation."""

    left_first: Ints
    left_stop: Ints
    right_first: Ints
    right_stop: Ints


class Conditions(NamedTuple):
    """The branches of `if` and its kin, by statement and then in order. `else` has no condition."""

    statement_token: Ints
    first: Ints
    stop: Ints
    branch_first: Ints
    branch_stop: Ints


class Items(NamedTuple):
    """The names and strings in a literal collection, by collection and then in order."""

    collection_token: Ints
    first: Ints
    stop: Ints
    is_key: Ints  # Of a mapping or a `switch`, where each should stand once.
