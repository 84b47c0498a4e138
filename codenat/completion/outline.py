"""Blocks, calls and receivers, read off indentation and brackets."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, gaps
from codenat.completion.lexical import Category, LexicalCode, opens
from codenat.sources.languages import Semantics
from codenat.syntax.brackets import enclosing_brackets

_TYPE_TOKENS = 6
_POSITION_BITS = np.uint64(24)


class Zone(IntEnum):
    """Where a token stands, seen from the last one. A heading opens a block."""

    STATEMENT = 0  # The last token's own.
    HEADING = 1  # That of the innermost open block.
    PARAMETERS = 2  # In the brackets of an outer heading,
    OUTER_HEADING = 3  # or beside them.
    IN_REACH = 4  # Directly in an open block: the file, one in it, a deeper one, the innermost.
    OUT_OF_REACH = 8  # In a closed block in one of those four.
    CLOSED_PARAMETERS = 12  # In the brackets of a closed block's heading.


ZONES = max(Zone) + 1


class Outline:
    def __init__(self, code: LexicalCode, semantics: Semantics) -> None:
        self.code, self._semantics = code, semantics
        category = code.category
        self.is_name: Bools = category < Category.KEYWORD
        # The innermost bracket that is open at each token, or -1. A closer has its opener.
        self.bracket: Ints = np.append(
            -1, enclosing_brackets(opens(category), category == Category.CLOSER)
        )[:-1]
        self.is_member: Bools = np.append(False, category == Category.DOT)[:-1]
        # Marks by token, for indices that run off either end.
        self._category = np.append(category, np.full(_TYPE_TOKENS + 2, Category.OTHER, np.uint8))

    @cached_property
    def in_list(self) -> Bools:
        """Whether a token's innermost bracket is a round or a square one."""
        around = self._category[self.bracket]
        marks: Bools = (around == Category.ROUND) | (around == Category.SQUARE)
        return marks

    @cached_property
    def statements(self) -> Ints:
        """The first token of each line, unless the line only goes on from the one before."""
        first = np.flatnonzero(self.code.margin >= 0)
        category = self.code.category[first]
        goes_on = (
            self.in_list[first] | (category == Category.CURLY) | (category == Category.DIRECTIVE)
        )
        return np.append(0, first[~goes_on & (first > 0)])

    @cached_property
    def _nesting(self) -> tuple[Ints, Ints]:
        """By statement: its margin, and the least margin after it."""
        margin = self.code.margin[self.statements].clip(0)
        return margin, np.append(np.minimum.accumulate(margin[::-1])[::-1][1:], margin[-1])

    @cached_property
    def headings(self) -> Ints:
        """The statements that open the blocks around the last token, the outermost first."""
        margin, later = self._nesting
        return np.flatnonzero(margin < later)

    @cached_property
    def sibling(self) -> int:
        """The first token of the statement before the last one in its block, or -1."""
        margin, later = self._nesting
        found = np.flatnonzero((margin == later) & (margin == margin[-1]))[:-1]
        first = self.statements[found]
        return int(np.append(-1, first[self.code.category[first] != Category.CLOSER])[-1])

    @cached_property
    def statement_of(self) -> Ints:
        """By token."""
        return np.repeat(np.arange(len(self.statements)), gaps(self.statements, len(self.bracket)))

    @cached_property
    def zones(self) -> Ints:
        """By token."""
        (margin, later), headings = self._nesting, self.headings
        depth = np.cumsum(margin < later)
        level = np.where(depth == len(headings), 3, depth.clip(max=2))
        zone = np.where(margin > later, Zone.OUT_OF_REACH, Zone.IN_REACH) + level
        listed = np.where(gaps(margin, 0) > 0, Zone.CLOSED_PARAMETERS, zone)
        zone[headings], listed[headings] = Zone.OUTER_HEADING, Zone.PARAMETERS
        for each in (zone, listed):
            each[headings[-1:]], each[-1] = Zone.HEADING, Zone.STATEMENT
        return np.where(self.in_list, listed[self.statement_of], zone[self.statement_of])

    def names_in(self, statements: Ints) -> Ints:
        bounds = np.append(self.statements, len(self.bracket))
        spans = [np.arange(bounds[each], bounds[each + 1]) for each in statements]
        tokens = np.concatenate([bounds[:0], *spans])
        return np.extract(self.is_name[tokens], tokens)

    def callees(self, tokens: Ints) -> Hashes:
        """Return the name before each token's innermost bracket, or 0."""
        callee = self.bracket[tokens] - 1
        is_named = (callee >= 0) & self.is_name[callee.clip(0)]
        return np.where(is_named, self.code.ids[callee.clip(0)], np.uint64(0))

    @cached_property
    def declarations(self) -> tuple[Ints, Ints]:
        """Names that are given a value or a type, and the token that best names that type."""
        category, style, names = self._category, self._semantics.types, np.flatnonzero(self.is_name)
        following, source = category[names + 1], np.full(len(names), -1)
        starts = np.where(following == Category.ASSIGN, names + 2, -1)
        if style == "colon":
            starts = np.where(following == Category.COLON, names + 2, starts)
        elif style == "after":
            is_typed = (following < Category.KEYWORD) | (following == Category.POINTER)
            starts = np.where(is_typed, names + 1, starts)
        source[starts >= 0] = self._type_from(starts[starts >= 0])
        if style == "before":
            previous = names - 1 - (category[names - 1] == Category.POINTER)
            angles = np.append(0, np.flatnonzero(category == Category.LESS))
            generic = category[previous] == Category.GREATER
            previous[generic] = angles[angles.searchsorted(previous[generic], "right") - 1] - 1
            source = np.where(category[previous] < Category.KEYWORD, previous, source)
        is_declared = (source >= 0) | (starts >= 0)
        return names[is_declared], np.where(source < 0, names, source)[is_declared]

    def _type_from(self, starts: Ints) -> Ints:
        """In a run such as `new a.B.make`, take the first capitalised name or else the last."""
        tokens = starts + np.arange(_TYPE_TOKENS)[:, None]
        category = self._category[tokens]
        goes_on = (
            (category <= Category.KEYWORD)
            | (category == Category.DOT)
            | (category == Category.POINTER)
        )
        in_run = np.logical_and.accumulate(goes_on)
        last: Ints = np.where(in_run & (category < Category.KEYWORD), tokens, -1).max(axis=0)
        is_capitalised = in_run & (category == Category.CAPITALISED)
        np.copyto(last, starts + is_capitalised.argmax(axis=0), where=is_capitalised.any(axis=0))
        return last

    def receivers(self, members: Ints) -> Hashes:
        """Name what each member is asked of: a variable's type, a callee, or the token itself."""
        ids, receiver = self.code.ids, (members - 2).clip(0)
        is_result = self.code.category[receiver] == Category.CLOSER
        receiver = np.where(is_result, self.bracket[receiver] - 1, receiver).clip(0)
        names, sources = self.declarations
        own: Hashes = ids[receiver]
        if not len(names):
            return own

        def keys(tokens: Ints) -> Hashes:
            packed: Hashes = ids[tokens] << _POSITION_BITS | tokens.astype(np.uint64)
            return packed

        order = np.argsort(declared := keys(names))
        latest = order[declared[order].searchsorted(keys(receiver), "right") - 1]
        return np.where(ids[names[latest]] == own, ids[sources[latest]], own)
