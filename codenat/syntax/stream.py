"""A lexed file: its tokens, and the tables of what they form."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
import xxhash

from codenat.arrays import Array, Bools, Hashes, Ints
from codenat.storage.cache import Record
from codenat.syntax.tables import (
    Arguments,
    Bases,
    Calls,
    Conditions,
    Definitions,
    Imports,
    Items,
    Mentions,
    Pairs,
    Scopes,
)

LONG_STRING = '"…"'
LONG_NUMBER = "0…"
"""All long strings share one spelling, and so do all long numbers."""
IMPORT_LINE, DATA_LINE = "import", "data"
"""The two line types that are not those of a node in the syntax tree."""


class Kind(IntEnum):
    """What sort of text a token is. The order matters: `kind <= Kind.KEYWORD` marks words."""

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


REFERRING = (Role.USE, Role.TYPE, Role.ASSIGNED)
"""The roles of a bare name that is defined somewhere else."""


def token_id(spelling: str) -> int:
    """Return the 64-bit hash that stands for a token in every file and every run."""
    return xxhash.xxh3_64_intdigest(spelling.encode(errors="surrogatepass"))


@dataclass(frozen=True, eq=False)
class Stream:
    """One lexed file: its tokens as arrays, and the tables of what they form.

    A token is an index into those arrays. Offsets and lines are those of `Code.text`. Layout
    tokens have no width.
    """

    words: list[str]  # The distinct spellings.
    word_ids: Hashes
    # One element a token:
    word: Ints  # Index into `words`.
    kind: Ints
    role: Ints
    start: Ints
    end: Ints
    line: Ints
    scope: Ints  # The innermost one.
    binding: Ints  # The first row in `definitions` of what a bare name refers to, or -1.
    unparsed: Bools  # In a macro's body, or where the parser gave up.
    # One element a line of text:
    line_start: Ints
    line_type: Ints  # Index into `line_types`. 0 where no token starts on the line.
    line_types: list[str]
    comments: Ints  # (comments, 2): start and end, docstrings included.
    string_words: Ints  # (n, 2): a long string's token, and the id of one of the words in it.
    may_fail: Ints  # (n, 2): spans of tokens in which a missing name is expected, or caught.
    undecoded: Ints  # The offsets of U+FFFD, and one in each magic or template tag.
    ignored: Ints  # The lines that `codenat: ignore` silences.
    ignored_kinds: dict[str, list[int]]  # By KIND: the lines that `codenat: ignore[KIND]` silences.
    package: str  # The package or namespace that the file declares, if any.
    other_names: list[str]  # Of definitions and modules, where no token spells them.
    definition_ids: Hashes  # Of the definitions' names.
    scopes: Scopes
    definitions: Definitions
    imports: Imports
    bases: Bases
    mentions: Mentions
    calls: Calls
    arguments: Arguments
    assignments: Pairs
    operations: Pairs
    conditions: Conditions
    items: Items
    long_strings: Sequence[str] = ()  # The text of each `LONG_STRING`, or "" for a very long one.
    misread: bool = False  # Some of the file's bytes are not UTF-8.
    error_line: int = 0  # Where the parser first gave up, if it did.
    # Only for code inside another file:
    dialect: str = ""  # The folder of its language.
    segment_stops: Sequence[int] = ()  # The token after each script or cell.
    read_outside: Sequence[str] = ()  # The words that a template or a magic spells too.
    defined_outside: Sequence[str] = ()  # Those that need no definition in the code.

    def __len__(self) -> int:
        return len(self.word)

    @property
    def ids(self) -> Hashes:
        """The hash of each token's spelling."""
        return self.word_ids[self.word]

    def spelling(self, token: int) -> str:
        """Return how a token is spelled, which for a long literal is not its text."""
        return self.words[int(self.word[token])]

    def text_of(self, token: int) -> str:
        """Return a token's spelling or, for a long string, its text."""
        spelling = self.spelling(token)
        return self._long_strings.get(token, "") if spelling == LONG_STRING else spelling

    def texts(self) -> list[str]:
        """Return `text_of` for every token."""
        texts = list(map(self.words.__getitem__, self.word.tolist()))
        for token, text in self._long_strings.items():
            texts[token] = text
        return texts

    @cached_property
    def _long_strings(self) -> dict[int, str]:
        tokens = np.flatnonzero(self.spelled(LONG_STRING)).tolist()
        return dict(zip(tokens, self.long_strings, strict=False))

    def name(self, number: int) -> str:
        """Return the name that a number in the tables stands for."""
        size = len(self.words)
        return self.words[number] if number < size else self.other_names[number - size]

    def spelled(self, spelling: str) -> Bools:
        """Mark the tokens that have a spelling."""
        marks: Bools = (self.word_ids == np.uint64(token_id(spelling)))[self.word]
        return marks

    def among(self, spellings: Sequence[str]) -> Bools:
        """Mark the tokens that have any of many spellings."""
        is_wanted = np.fromiter(map(set(spellings).__contains__, self.words), bool, len(self.words))
        return is_wanted.take(self.word)

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of an offset, both from 1."""
        line = int(np.searchsorted(self.line_start, offset, "right"))
        return line, int(offset) - int(self.line_start[line - 1]) + 1

    def on_line(self, line: int) -> list[int]:
        """Return the code tokens that start on a line."""
        first, stop = self.line.searchsorted(np.array([line, line + 1], self.line.dtype)).tolist()
        return [token for token in range(first, stop) if self.kind.item(token) != Kind.LAYOUT]

    def to_record(self) -> Record:
        """Return the stream as the cache stores it.

        The tables share one array, as each array of a record costs time to read. Offsets are given
        as distances, which compress better.
        """
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        tables = [values.pop(name) for name in _TABLES]
        facts = {name: value for name, value in values.items() if not isinstance(value, np.ndarray)}
        arrays: dict[str, Array] = {name: values[name] for name in values if name not in facts}
        arrays["start"], arrays["end"] = self.start.copy(), self.end - self.start
        arrays["start"][1:] -= self.start[:-1]
        columns = [column for table in tables for column in table]
        arrays["tables"] = np.concatenate(columns, dtype=np.int32)
        return Record(facts | {"rows": [len(table[0]) for table in tables]}, arrays)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        """Rebuild a stream from what `to_record` returned."""
        values: dict[str, Any] = {**record.facts, **record.arrays}
        values["start"] = values["start"].cumsum(dtype=np.int32)
        values["end"] = values["start"] + values["end"]
        cells, first = values.pop("tables"), 0
        for (name, table), rows in zip(_TABLES.items(), values.pop("rows"), strict=True):
            width = len(table._fields)
            values[name] = table(*cells[first : first + width * rows].reshape(width, rows))
            first += width * rows
        return cls(**values)


_TABLES: dict[str, Any] = {
    field.name: field.type for field in fields(Stream) if hasattr(field.type, "_fields")
}
