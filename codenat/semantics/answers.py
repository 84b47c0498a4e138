"""What a name can refer to: a definition, certainly nothing, or nobody knows what."""

from collections.abc import Collection
from enum import Enum, IntEnum
from typing import NamedTuple, Protocol

from codenat.semantics.modules import Definition, Import, Module


class Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN = Unknown.UNKNOWN


class Basis(IntEnum):
    """How the place in which a name is looked up is known."""

    SCOPE = 0  # The name is bare.
    MODULE = 1
    CLASS = 2  # The class itself, and no instance.
    SELF = 3
    CONSTRUCTED = 4
    DECLARED = 5  # By a type, which a subclass may stand in for.


class Namespace:
    """A module, a package or a class."""

    title = ""  # What a message calls it.
    place: tuple[str, int] | None = None  # Its path and line.

    def member(self, name: str) -> "Answer":
        raise NotImplementedError

    def names(self) -> Collection[str]:
        """Return the members that are known, inherited ones included."""
        raise NotImplementedError


class Standard(NamedTuple):
    """A name of the language or its standard library, of which no more is known."""

    name: str


class Absent(NamedTuple):
    namespace: Namespace | None  # None for a bare name.
    basis: Basis = Basis.SCOPE


class Receiver(NamedTuple):
    namespace: Namespace
    basis: Basis


Answer = Definition | Namespace | Standard | Absent | Unknown


def is_found(answer: Answer) -> bool:
    return answer is not UNKNOWN and not isinstance(answer, Absent)


class ImportResolver(Protocol):
    """What namespaces ask of the model that made them."""

    def follow(self, definition: Definition) -> Answer:
        """Return what an import or an export stands for. Any other definition is itself."""

    def imported_module(self, module: Module, named: Import) -> Answer: ...

    def type_at(self, module: Module, tokens: range) -> Namespace | None: ...
