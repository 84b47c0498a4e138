"""Several streams of one family as a single set of arrays, each between two boundary tokens."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from codenat.arrays import Array, Bools, Hashes, Ints, find
from codenat.languages import Semantics
from codenat.syntax.brackets import CLOSERS, OPENERS, enclosing
from codenat.syntax.stream import Kind, Role, ScopeKind, Stream, token_id
from codenat.syntax.words import Words

DEEPEST = 48
"""Scopes are followed outwards this many times at most."""


class TokenBatch:
    """Lines, scopes and words are numbered across the batch."""

    def __init__(self, streams: Sequence[Stream], semantics: Semantics) -> None:
        self.streams = streams
        self._marks: dict[tuple[object, ...], Bools] = {}
        self.semantics = semantics
        lengths = [len(stream) + 2 for stream in streams]
        self.starts = np.cumsum([0, *lengths])
        self.document = np.repeat(np.arange(len(streams)), lengths)
        self.size = len(self.document)
        self._inner = np.ones(self.size, bool)
        self._inner[self.starts[:-1]] = self._inner[self.starts[1:] - 1] = False

        every_id = np.concatenate([np.zeros(1, np.uint64), *(each.word_ids for each in streams)])
        ids, first, number = np.unique(every_id, return_index=True, return_inverse=True)
        spellings = ["", *chain.from_iterable(each.words for each in streams)]
        self.words = Words(list(map(spellings.__getitem__, first.tolist())), ids)
        word = self._numbered("word", [len(each.words) for each in streams])
        self.word: Ints = number[(word + 1) * self._inner]
        self.ids: Hashes = ids[self.word]
        self.kind = self.spread([each.kind for each in streams], Kind.LAYOUT)
        self.role = self.spread([each.role for each in streams], Role.NONE)
        self.unparsed = self.spread([each.unparsed for each in streams], False)
        self.line = self._numbered("line", [len(each.line_start) + 1 for each in streams])
        self.line[self.starts[1:] - 1] = self.line[self.starts[1:] - 2]

        scopes = [len(each.scope_kind) for each in streams]
        self.scope = self._numbered("scope", scopes)
        owner = np.repeat(np.arange(len(streams)), scopes)
        self.file_scope = np.cumsum([0, *scopes])[owner]
        self.scope_kind = np.concatenate([each.scope_kind for each in streams])
        self.scope_parent = (
            np.concatenate([each.scope_parent for each in streams]) + self.file_scope
        )
        self.scope_tokens = (
            np.concatenate([each.scope_tokens for each in streams]) + self.starts[owner, None] + 1
        )

    def spread(self, columns: Sequence[Array], at_boundaries: float) -> Array:
        """Join a value a token of each stream."""
        joined = np.concatenate(columns)
        values = np.full(self.size, at_boundaries, joined.dtype)
        values[self._inner] = joined
        return values

    def _numbered(self, name: str, sizes: list[int]) -> Ints:
        local = self.spread([getattr(stream, name) for stream in self.streams], 0)
        numbers: Ints = local + np.cumsum([0, *sizes])[self.document]
        return numbers

    def spelled(self, *spellings: str) -> Bools:
        """Mark the tokens with any of the spellings. The result is shared, and read-only."""
        if spellings not in self._marks:
            marks = np.zeros(len(self.words.ids) + 1, bool)
            marks[find(self.words.ids, np.array(list(map(token_id, spellings)), np.uint64))] = True
            self._keep(spellings, marks[self.word])
        return self._marks[spellings]

    def has_role(self, *roles: Role) -> Bools:
        if roles not in self._marks:
            marks = np.zeros(len(Role), bool)
            marks[list(roles)] = True
            self._keep(roles, marks.take(self.role))
        return self._marks[roles]

    def _keep(self, key: tuple[object, ...], marks: Bools) -> None:
        marks.flags.writeable = False
        self._marks[key] = marks

    def around(self, positions: Ints, offset: int | Ints) -> Ints:
        """Step from each position, but not past its document's boundaries."""
        document = self.document[positions]
        moved: Ints = np.clip(
            positions + offset, self.starts[document], self.starts[document + 1] - 1
        )
        return moved

    @cached_property
    def closes(self) -> Bools:
        marks: Bools = self.spelled(*CLOSERS) & (self.kind != Kind.STRING)
        return marks

    @cached_property
    def bracket(self) -> Ints:
        """The innermost bracket that is open at each token, or -1. A closer has its opener."""
        opens = self.spelled(*OPENERS) & (self.kind != Kind.STRING)
        before = np.roll(enclosing(opens, self.closes), 1)
        return np.where((before >= self.starts[self.document]) & self._inner, before, -1)

    @cached_property
    def function(self) -> Ints:
        """For each scope, the innermost function that it is or lies in, or else the file."""
        found = np.arange(len(self.scope_kind))
        for _ in range(DEEPEST):
            inner = (self.scope_kind[found] == ScopeKind.BLOCK) | (
                self.scope_kind[found] == ScopeKind.CLASS
            )
            if not inner.any():
                break
            found[inner] = self.scope_parent[found[inner]]
        return found

    @cached_property
    def function_name(self) -> Ints:
        """For each scope, the token that names it if it is a function, or else 0, a boundary."""
        names = np.flatnonzero(self.has_role(Role.FUNCTION, Role.METHOD))[::-1]
        found = np.zeros(len(self.scope_kind), np.int64)
        found[self.scope[names]] = names
        return np.where(self.scope_kind == ScopeKind.FUNCTION, found, 0)
