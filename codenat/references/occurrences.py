"""An `Occurrence` is a name that stands in a group: in a slot, where it is used, or in a table."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from codenat.syntax.stream import token_id

SEPARATOR = re.compile(r"[./:\\@#]+")
"""What parts a dotted key, a path or a qualified name."""
NAME = re.compile(r"(?:\.{0,2}/)*([^\W\d][\w-]*(?:[./:\\@#$]+\w[\w-]*)*)")
"""A string that may be a name. The group leaves out the `./` of a path."""
_EXPANDED = re.compile(r"\$\{(\w[\w-]*(?:\.[\w-]+)+)\}")  # A property, as Spring spells it.
DOTTED_NAME = re.compile(r"\\*[^\W\d]\w*(?:(?:\.|::?|\\+|[@#$])[^\W\d]\w*)+")
VARIABLE = re.compile(r"\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b")
"""The usual form of an environment variable."""
_PLURAL_FORM = re.compile(r"(?:_ordinal)?_(?:zero|one|two|few|many|other|plural)$")
_DEEPEST_KEY = 8


class GroupKind(IntEnum):
    """What the names of a group have in common. The slots come first, and then the tables."""

    ARGUMENT = 0  # Of one callee with one receiver, in one position.
    ANY_RECEIVER = auto()  # The same, whatever the receiver is.
    SUBSCRIPT = auto()
    ATTRIBUTE = auto()
    VALUE = auto()  # Of one key, keyword or variable.
    ITEM = auto()  # Of the lists or mappings with one name.
    COMPARED = auto()
    ENVIRONMENT_READ = auto()
    SCRIPT_PATH = auto()  # The paths in scripts that have one suffix.

    KEYS = auto()  # Of one file.
    FOLDER_KEYS = auto()
    VARIABLES = auto()  # At the top level of one file.
    OPTIONS = auto()
    PATHS = auto()  # Below the folders with one name.
    ENVIRONMENT = auto()
    WRITTEN = auto()  # To one receiver.
    HANDLERS = auto()  # Functions and methods, each after its owner, as a route names them.
    DEFINITIONS = auto()  # All of one file but its variables.

    LOOSE = auto()  # The strings that stand in no slot, and keyword arguments.
    # These say only which files are worth reading.
    WORD = auto()  # Each word of a string.
    DOTTED = auto()  # The first part of a dotted name.
    UNPARSED = auto()  # Each word of code that does not parse. A data file that does not has "".

    @property
    def is_slot(self) -> bool:
        """Whether names are used there."""
        return self < GroupKind.KEYS

    @property
    def is_lookup(self) -> bool:
        """Whether names are looked up there. One that is only listed or compared may do no harm."""
        return self.is_slot and self not in (GroupKind.VALUE, GroupKind.ITEM, GroupKind.COMPARED)

    @property
    def is_table(self) -> bool:
        """Whether names are declared there."""
        return GroupKind.KEYS <= self < GroupKind.LOOSE


_WORDING = {
    GroupKind.ARGUMENT: "strings given to `{}`",
    GroupKind.ANY_RECEIVER: "strings given to `{}`",
    GroupKind.SUBSCRIPT: "strings in `{}[…]`",
    GroupKind.ATTRIBUTE: "attributes of `{}`",
    GroupKind.VALUE: "values of `{}`",
    GroupKind.ITEM: "strings in `{}`",
    GroupKind.COMPARED: "strings compared with `{}`",
    GroupKind.ENVIRONMENT_READ: "environment variables that the code reads",
    GroupKind.SCRIPT_PATH: "`{}` files that scripts name",
    GroupKind.KEYS: "keys in {}",
    GroupKind.FOLDER_KEYS: "keys in {}/",
    GroupKind.VARIABLES: "defined in {}",
    GroupKind.DEFINITIONS: "defined in {}",
    GroupKind.HANDLERS: "functions or methods of the project",
    GroupKind.WRITTEN: "set on `{}`",
    GroupKind.OPTIONS: "command-line options",
    GroupKind.ENVIRONMENT: "set or documented",
    GroupKind.PATHS: "files in {}/",
}


class Group(NamedTuple):
    """A slot or a table."""

    kind: GroupKind
    name: str = ""  # The callee, the receiver, the file or the folder.
    position: int = 0  # Of an argument.

    def __str__(self) -> str:
        if self.kind == GroupKind.PATHS and not self.name:
            return "files of the project"
        return _WORDING[self.kind].format(self.name or ".")


class Occurrence(NamedTuple):
    """A name in a group."""

    group: Group
    name: str  # As it is written. For a nested key, its parts are joined by dots.
    offset: int = -1  # In the file's text. An entry of a data file has none.
    is_name: bool = True  # If not, it is prose, which only shows that its slot takes any text.
    has_default: bool = False  # The code says what to do if it is missing.


def parts_of(name: str) -> list[str]:
    """Return the parts of a dotted key, a path or a qualified name."""
    return [part for part in SEPARATOR.split(name) if part]


def name_id(name: str) -> int:
    """Return the hash by which names are compared. Case and the kind of separator do not count."""
    return token_id(plain(name))


def plain(name: str) -> str:
    """Return a name in lower case, with dots as its only separators."""
    return SEPARATOR.sub(".", name).lower().rstrip("?!")  # Ruby's methods may end in those.


@lru_cache(1 << 14)
def group_id(group: Group) -> int:
    """Return the hash that stands for a group in the index."""
    return token_id(f"{group.kind:d} {group.position} {group.name}")


def as_use(text: str, offset: int) -> tuple[str, int, bool] | None:
    """Return the `name`, `offset` and `is_name` of a string's occurrence in a slot.

    The answer is None for what is only a piece of a name, as `"cart."` is.
    """
    if match := NAME.fullmatch(text) or _EXPANDED.fullmatch(text):
        return match[1], offset + match.start(1) * (offset >= 0), True
    # The hash of a sentence tells it apart, and keeps the index small.
    return (f" {token_id(text):x}", offset, False) if " " in text.strip() else None


def in_slot(slot: Group, text: str, offset: int) -> list[Occurrence]:
    """Return a string's occurrence in a slot, if it has one."""
    return [Occurrence(slot, *use)] if (use := as_use(text, offset)) else []


@lru_cache(1)
def _tables_of(path: str) -> tuple[Group, Group, str]:
    """Return the tables of a file's keys and of its folder's, and the file's stem."""
    folder, file = posixpath.split(path)
    return Group(GroupKind.KEYS, path), Group(GroupKind.FOLDER_KEYS, folder), file.partition(".")[0]


def as_keys(
    path: str, keys: Sequence[str], offset: int = -1, is_shared: bool = True
) -> Iterator[Occurrence]:
    """Yield the names by which code may ask for a nested key of a file.

    Those are its own name, and its whole path with the outermost key or without, which is often a
    language. A key that `is_shared` with the file's folder may also follow the file's name. And
    a translation's plural forms go by their stem.
    """
    if len(keys) > _DEEPEST_KEY or "\0" in "".join(keys):  # The index parts names with that.
        return
    of_file, of_folder, stem = _tables_of(path)
    whole, inner = ".".join(keys), ".".join(keys[1:])
    tables = [(of_file, (whole, inner, keys[-1]))]
    if is_shared:
        tables.append((of_folder, (whole, inner, f"{stem}.{whole}")))
    is_plural = _PLURAL_FORM.search(keys[-1])
    for table, names in tables:
        for name in filter(None, dict.fromkeys(names)):
            yield Occurrence(table, name, offset)
            if is_plural:
                yield Occurrence(table, _PLURAL_FORM.sub("", name), offset)
