"""A lexed file."""

from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np
import xxhash

from codenat.arrays import Array, Bools, Hashes, Ints
from codenat.cache import Record

LONG_STRING = '"…"'
LONG_NUMBER = "0…"
IMPORT_LINE, DATA_LINE = "import", "data"


class Kind(IntEnum):
    NAME = 0
    KEYWORD = 1
    NUMBER = 2
    STRING = 3
    OPERATOR = 4
    PUNCTUATION = 5
    LAYOUT = 6


class Role(IntEnum):
    """What a token does. Where a query gives it several roles, the last one here wins."""

    NONE = 0
    USE = 1
    TYPE = 2
    MEMBER = 3
    ASSIGNED = 4
    KEY = 5
    LABEL = 6
    VARIABLE = 7
    GLOBAL = 8
    FIELD = 9
    PARAMETER = 10
    FUNCTION = 11
    METHOD = 12
    CLASS = 13
    IMPORT = 14
    WILDCARD = 15
    BINARY = 16
    NEGATION = 17


class ScopeKind(IntEnum):
    FILE = 0
    CLASS = 1
    FUNCTION = 2
    BLOCK = 3


def token_id(spelling: str) -> int:
    """Return the 64-bit hash that stands for a token in every file and every run."""
    return xxhash.xxh3_64_intdigest(spelling.encode(errors="surrogatepass"))


@dataclass(frozen=True, eq=False)
class Stream:
    """Offsets count characters of the decoded text. Layout tokens have no width."""

    words: list[str]  # The distinct spellings.
    word_ids: Hashes
    # One element a token:
    word: Ints
    kind: Ints
    role: Ints
    start: Ints
    end: Ints
    line: Ints
    scope: Ints  # The innermost one.
    unparsed: Bools  # In a macro's body, or where the parser gave up.
    # One element a scope, outer before inner. Scope 0 is the file, and its own parent.
    scope_kind: Ints
    scope_parent: Ints
    scope_tokens: Ints  # (scopes, 2): first token, and one past the last.
    # One element a line of text:
    line_start: Ints
    line_type: Ints  # Index into `line_types`. 0 where no token starts on the line.
    line_types: list[str]
    comments: Ints  # (comments, 2): start and end, docstrings included.
    string_words: Ints  # (n, 2): a long string's token, and the id of one of the words in it.
    misread: bool = False  # Some of the file's bytes are not UTF-8.

    def __len__(self) -> int:
        return len(self.word)

    @property
    def ids(self) -> Hashes:
        return self.word_ids[self.word]

    def spelling(self, token: int) -> str:
        return self.words[int(self.word[token])]

    def spelled(self, spelling: str) -> Bools:
        """Mark the tokens that have a spelling."""
        marks: Bools = (self.word_ids == np.uint64(token_id(spelling)))[self.word]
        return marks

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of an offset, both from 1."""
        line = int(np.searchsorted(self.line_start, offset, "right"))
        return line, int(offset) - int(self.line_start[line - 1]) + 1

    def on_line(self, line: int) -> list[int]:
        """Return the code tokens that start on a line."""
        first, last = np.searchsorted(self.line, [line, line + 1])
        return [token for token in range(first, last) if self.kind[token] != Kind.LAYOUT]

    def to_record(self) -> Record:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        lists = {name: value for name, value in values.items() if isinstance(value, list | bool)}
        arrays: dict[str, Array] = {name: values[name] for name in values if name not in lists}
        return Record(lists, arrays)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        return cls(**record.facts, **record.arrays)  # type: ignore[arg-type]
