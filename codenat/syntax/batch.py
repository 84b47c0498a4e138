"""Join several streams of one family into a single set of arrays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from codenat.arrays import Array, Bools, Hashes, Ints, covered, find
from codenat.sources.languages import Language, keywords_of
from codenat.syntax import tables
from codenat.syntax.brackets import CLOSERS, OPENERS, enclosing_brackets
from codenat.syntax.scopes import enclosing_scopes as enclosing_scope
from codenat.syntax.stream import Kind, Role, Stream, token_id
from codenat.syntax.tables import ScopeKind
from codenat.syntax.words import Words

_ROWS_OF = {
    **dict.fromkeys(("scope", "parent", "body"), "scopes"),
    **dict.fromkeys(("definition", "binding"), "definitions"),
    "call": "calls",
}
"""The columns that hold rows of another table."""


class TokenBatch:
    """Several streams end to end, each between two boundary tokens.

    Its arrays and tables are those of a `Stream`, but tokens, lines, words and rows are numbered
    across the batch. An index into its tokens is called a position.
    """

    def __init__(self, streams: Sequence[Stream], language: Language) -> None:
        self.streams = streams
        self._marks: dict[tuple[object, ...], Bools] = {}
        self.semantics, self.keywords = language.semantics, keywords_of(language.family)
        lengths = [len(stream) + 2 for stream in streams]
        self.starts = np.cumsum([0, *lengths])  # Each stream's first boundary, and then `size`.
        self.document = np.repeat(np.arange(len(streams)), lengths)  # By position: its stream.
        self.size = len(self.document)
        self._inner = np.ones(self.size, bool)
        self._inner[self.starts[:-1]] = self._inner[self.starts[1:] - 1] = False

        all_ids = np.concatenate([np.zeros(1, np.uint64), *(stream.word_ids for stream in streams)])
        ids, first, number = np.unique(all_ids, return_index=True, return_inverse=True)
        spellings = ["", *chain.from_iterable(stream.words for stream in streams)]
        self.words = Words(list(map(spellings.__getitem__, first.tolist())), ids)
        word = self._numbered("word", [len(stream.words) for stream in streams])
        self.word: Ints = number[(word + 1) * self._inner]
        self.ids: Hashes = ids[self.word]
        self.kind = self.spread([stream.kind for stream in streams], Kind.LAYOUT)
        self.role = self.spread([stream.role for stream in streams], Role.NONE)
        self.unparsed = self.spread([stream.unparsed for stream in streams], False)
        self.line = self._numbered("line", [len(stream.line_start) + 1 for stream in streams])
        self.line[self.starts[1:] - 1] = self.line[self.starts[1:] - 2]

        self.scope = self._numbered("scope", [len(stream.scopes.kind) for stream in streams])

    def _joined(self, name: str) -> list[Ints]:
        """Join a table of each stream. A missing token becomes its document's first boundary."""
        parts: list[Any] = [getattr(stream, name) for stream in self.streams]
        owner = np.repeat(np.arange(len(parts)), [len(part[0]) for part in parts])
        columns: list[Ints] = []
        for field, pieces in zip(parts[0]._fields, zip(*parts, strict=True), strict=True):
            column = np.concatenate(pieces, dtype=np.int64)
            if field.endswith(("token", "first", "stop")):
                column += self.starts[owner] + 1
            elif field in _ROWS_OF:
                column += self.first_rows(_ROWS_OF[field])[owner] * (column >= 0)
            columns.append(column)
        return columns

    def first_rows(self, table: str) -> Ints:
        """Return the row of a joined table at which each stream's rows begin."""
        return np.cumsum([0, *(len(getattr(stream, table)[0]) for stream in self.streams)])

    @cached_property
    def scopes(self) -> tables.Scopes:
        return tables.Scopes(*self._joined("scopes"))

    @cached_property
    def definitions(self) -> tables.Definitions:
        return tables.Definitions(*self._joined("definitions"))

    @cached_property
    def bases(self) -> tables.Bases:
        return tables.Bases(*self._joined("bases"))

    @cached_property
    def mentions(self) -> tables.Mentions:
        return tables.Mentions(*self._joined("mentions"))

    @cached_property
    def calls(self) -> tables.Calls:
        return tables.Calls(*self._joined("calls"))

    @cached_property
    def arguments(self) -> tables.Arguments:
        return tables.Arguments(*self._joined("arguments"))

    @cached_property
    def assignments(self) -> tables.Pairs:
        return tables.Pairs(*self._joined("assignments"))

    @cached_property
    def operations(self) -> tables.Pairs:
        return tables.Pairs(*self._joined("operations"))

    @cached_property
    def conditions(self) -> tables.Conditions:
        return tables.Conditions(*self._joined("conditions"))

    @cached_property
    def items(self) -> tables.Items:
        return tables.Items(*self._joined("items"))

    def inside(self, first: Ints, stop: Ints) -> Bools:
        """Mark the tokens that lie in any of some spans."""
        return covered(first, stop, self.size)

    def spelling(self, position: int) -> str:
        """Return the spelling of the token at a position."""
        return self.words.spellings[int(self.word[position])]

    def locate(self, position: int) -> tuple[int, int]:
        """Return a position's document, and its token in that stream."""
        document = int(self.document[position])
        return document, int(position - self.starts[document] - 1)

    def spread(self, columns: Sequence[Array], at_boundaries: float) -> Array:
        """Join an array by token of each stream into one by position."""
        joined = np.concatenate(columns)
        values = np.full(self.size, at_boundaries, joined.dtype)
        values[self._inner] = joined
        return values

    def _numbered(self, name: str, sizes: list[int]) -> Ints:
        """Join an array of indices, shifting each stream's past the `sizes` of those before."""
        local = self.spread([getattr(stream, name) for stream in self.streams], 0)
        numbers: Ints = local + np.cumsum([0, *sizes])[self.document]
        return numbers

    def spelled(self, *spellings: str) -> Bools:
        """Mark the tokens with any of the spellings. The result is shared, and read-only."""
        if spellings not in self._marks:
            marks = np.zeros(len(self.words.ids) + 1, bool)
            marks[find(self.words.ids, np.array(list(map(token_id, spellings)), np.uint64))] = True
            self._keep(spellings, marks.take(self.word))
        return self._marks[spellings]

    def has_role(self, *roles: Role) -> Bools:
        """Mark the tokens with any of the roles. The result is shared, and read-only."""
        if roles not in self._marks:
            marks = np.zeros(len(Role), bool)
            marks[list(roles)] = True
            self._keep(roles, marks.take(self.role))
        return self._marks[roles]

    def _keep(self, key: tuple[object, ...], marks: Bools) -> None:
        marks.flags.writeable = False
        self._marks[key] = marks

    def around(self, positions: Ints, offset: int | Ints) -> Ints:
        """Return the position at an offset from each, but not past its stream's boundaries."""
        document = self.document[positions]
        moved: Ints = np.clip(
            positions + offset, self.starts[document], self.starts[document + 1] - 1
        )
        return moved

    @cached_property
    def ends_segment(self) -> Bools:
        """Mark what follows the last token of each script or cell. Anything may run there."""
        marks = np.zeros(self.size + 1, bool)
        for stream, start in zip(self.streams, self.starts, strict=False):
            if stream.segment_stops:
                marks[start + 1 + np.array(stream.segment_stops)] = True
        return marks

    @cached_property
    def read_outside(self) -> Bools:
        """Mark the tokens whose word a template or a magic of their file spells too."""
        marks = np.zeros(self.size, bool)
        for stream, start in zip(self.streams, self.starts, strict=False):
            if stream.read_outside:
                marks[start + 1 :][: len(stream)] = stream.among(stream.read_outside)
        return marks

    @cached_property
    def closes(self) -> Bools:
        """Mark the closing brackets."""
        marks: Bools = self.spelled(*CLOSERS) & (self.kind != Kind.STRING)
        return marks

    @cached_property
    def bracket(self) -> Ints:
        """The innermost bracket that is open at each token, or -1. A closer has its opener."""
        opens = self.spelled(*OPENERS) & (self.kind != Kind.STRING)
        before = np.roll(enclosing_brackets(opens, self.closes), 1)
        return np.where((before >= self.starts[self.document]) & self._inner, before, -1)

    @cached_property
    def function(self) -> Ints:
        """For each scope, the innermost function that it is or lies in, or else the file."""
        return enclosing_scope(self.scopes, ScopeKind.FUNCTION)

    @cached_property
    def function_name(self) -> Ints:
        """For each scope, the token that names it if it is a function, or else 0, a boundary."""
        names = np.append(self.definitions.token, 0)[self.scopes.definition]
        return np.where(self.scopes.kind == ScopeKind.FUNCTION, names, 0)

    @cached_property
    def chain_start(self) -> Ints:
        """For the last token of a chain such as `a.b(c)[d].e`, its first."""
        index, is_word = np.arange(self.size), self.kind <= Kind.STRING
        is_qualified = np.roll(self.spelled(*self.semantics.accessors), 1) & is_word
        opener = np.where(self.closes & ~self.spelled("}") & (self.bracket > 0), self.bracket, 0)
        is_applied = (opener > 0) & ((self.kind == Kind.NAME) | self.spelled(")", "]"))[opener - 1]
        start = np.where(is_applied, opener - 1, np.where(opener > 0, opener, index))
        start = np.where(is_qualified, index - 2, start)
        while not np.array_equal(further := start[start], start):
            start = further
        return start
