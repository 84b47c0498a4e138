"""Read blocks, calls and receivers off indentation and brackets.

`syntax` has tables of scopes, calls and definitions, but they cannot serve here. While the cursor's
call is still open, the parser misses it about half of the time. And a line is completed a token at
a time, where lexing the file after each would take ten times as long as an outline. Stored files
are outlined too, so that they are comparable with a buffer. What needs the real structure, such as
the members of a class, comes from the semantic model by way of `skeleton`.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, gaps
from codenat.completion.lexical import Category, LexicalCode, opens
from codenat.sources.languages import Semantics
from codenat.syntax.brackets import enclosing_brackets

_TYPE_TOKENS = 6  # A type's name is looked for in so many tokens.
_POSITION_BITS = np.uint64(24)


class Zone(IntEnum):
    """Where a token stands, seen from the last one. A *heading* is a statement that opens a block.

    `IN_REACH` and `OUT_OF_REACH` each begin a run of four zones, one for each level of open block:
    the file, a block directly in it, any deeper one, and the innermost.
    """

    STATEMENT = 0  # In the last token's statement.
    HEADING = 1  # In the heading of the innermost open block.
    PARAMETERS = 2  # In the brackets of an outer heading.
    OUTER_HEADING = 3  # In an outer heading, but not in its brackets.
    IN_REACH = 4  # Directly in an open block.
    OUT_OF_REACH = 8  # In a closed block inside an open one.
    CLOSED_PARAMETERS = 12  # In the brackets of a closed block's heading.


ZONES = max(Zone) + 1


class Outline:
    """The structure of some code, whose last token is the one at the cursor."""

    def __init__(self, code: LexicalCode, semantics: Semantics) -> None:
        self.code, self._semantics = code, semantics
        category = code.category
        self.is_name: Bools = category < Category.KEYWORD
        self.is_member: Bools = np.append(False, category == Category.DOT)[:-1]
        # The innermost bracket that is open at each token, or -1. A closer has its opener.
        open_after = enclosing_brackets(opens(category), category == Category.CLOSER)
        self.bracket: Ints = np.append(-1, open_after)[:-1]
        # Padded, for indices that run off either end.
        self._category = np.append(category, np.full(_TYPE_TOKENS + 2, Category.OTHER, np.uint8))

    def open_brackets(self) -> Iterator[int]:
        """Yield the brackets that are open at the last token, the innermost first."""
        bracket = int(self.bracket[-1])
        while bracket >= 0:
            yield bracket
            bracket = int(self.bracket[bracket])

    @cached_property
    def in_list(self) -> Bools:
        """For each token, whether its innermost bracket is a round or a square one."""
        around = self._category[self.bracket]
        marks: Bools = (around == Category.ROUND) | (around == Category.SQUARE)
        return marks

    @cached_property
    def statements(self) -> Ints:
        """The first token of each statement: of each line that does not continue the one before."""
        first = np.flatnonzero(self.code.margin >= 0)
        opening = self.code.category[first]
        goes_on = self.in_list[first] | (opening == Category.CURLY)
        goes_on |= opening == Category.DIRECTIVE
        return np.append(0, first[~goes_on & (first > 0)])

    @cached_property
    def _margins(self) -> tuple[Ints, Ints]:
        """For each statement, its margin and the least margin of any statement after it."""
        margin = self.code.margin[self.statements].clip(0)
        least_from_here = np.minimum.accumulate(margin[::-1])[::-1]
        return margin, np.append(least_from_here[1:], margin[-1])

    @cached_property
    def headings(self) -> Ints:
        """The statements that open the blocks around the last token, the outermost first."""
        margin, least_later = self._margins
        return np.flatnonzero(margin < least_later)

    @cached_property
    def sibling(self) -> int:
        """The first token of the statement before the last one in its block, or -1."""
        margin, least_later = self._margins
        siblings = np.flatnonzero((margin == least_later) & (margin == margin[-1]))[:-1]
        first = self.statements[siblings]
        return int(np.append(-1, first[self.code.category[first] != Category.CLOSER])[-1])

    @cached_property
    def statement_of(self) -> Ints:
        """For each token, the number of its statement."""
        return np.repeat(np.arange(len(self.statements)), gaps(self.statements, len(self.bracket)))

    @cached_property
    def zones(self) -> Ints:
        """For each token, its `Zone`."""
        (margin, least_later), headings = self._margins, self.headings
        depth = np.cumsum(margin < least_later)
        level = np.where(depth == len(headings), 3, depth.clip(max=2))
        # A statement has one zone for its tokens outside brackets, and one for those inside.
        outside = np.where(margin > least_later, Zone.OUT_OF_REACH, Zone.IN_REACH) + level
        opens_block = gaps(margin, 0) > 0
        inside = np.where(opens_block, Zone.CLOSED_PARAMETERS, outside)
        outside[headings], inside[headings] = Zone.OUTER_HEADING, Zone.PARAMETERS
        outside[headings[-1:]] = inside[headings[-1:]] = Zone.HEADING
        outside[-1] = inside[-1] = Zone.STATEMENT
        return np.where(self.in_list, inside[self.statement_of], outside[self.statement_of])

    def names_in(self, statements: Ints) -> Ints:
        """Return the tokens of some statements that are names."""
        bounds = np.append(self.statements, len(self.bracket))
        spans = [np.arange(bounds[statement], bounds[statement + 1]) for statement in statements]
        tokens = np.concatenate([bounds[:0], *spans])
        return np.extract(self.is_name[tokens], tokens)

    def callees(self, tokens: Ints) -> Hashes:
        """Return the id of the name before each token's innermost bracket, or 0."""
        callee = self.bracket[tokens] - 1
        is_named = (callee >= 0) & self.is_name[callee.clip(0)]
        return np.where(is_named, self.code.ids[callee.clip(0)], np.uint64(0))

    @cached_property
    def declarations(self) -> tuple[Ints, Ints]:
        """The names that are given a value or a type, and the token that best names each type.

        Where no token does, that is the declared name itself.
        """
        category, style = self._category, self._semantics.types
        names = np.flatnonzero(self.is_name)
        following = category[names + 1]
        # Where the value or the type that follows a name starts, or -1.
        starts = np.where(following == Category.ASSIGN, names + 2, -1)
        if style == "colon":
            starts = np.where(following == Category.COLON, names + 2, starts)
        elif style == "after":
            is_typed = (following < Category.KEYWORD) | (following == Category.POINTER)
            starts = np.where(is_typed, names + 1, starts)
        types = np.full(len(names), -1)
        types[starts >= 0] = self._type_from(starts[starts >= 0])
        if style == "before":
            previous = self._type_before(names)
            types = np.where(category[previous] < Category.KEYWORD, previous, types)
        is_declared = (types >= 0) | (starts >= 0)
        return names[is_declared], np.where(types < 0, names, types)[is_declared]

    def _type_from(self, starts: Ints) -> Ints:
        """Return the token that names the type of each run such as `new a.B.make`, or -1.

        That is the run's first capitalised name, or else its last name.
        """
        tokens = starts + np.arange(_TYPE_TOKENS)[:, None]
        category = self._category[tokens]
        is_link = (category == Category.DOT) | (category == Category.POINTER)
        in_run = np.logical_and.accumulate((category <= Category.KEYWORD) | is_link)
        last_name = np.where(in_run & (category < Category.KEYWORD), tokens, -1).max(axis=0)
        is_capitalised = in_run & (category == Category.CAPITALISED)
        first_capitalised = starts + is_capitalised.argmax(axis=0)
        types: Ints = np.where(is_capitalised.any(axis=0), first_capitalised, last_name)
        return types

    def _type_before(self, names: Ints) -> Ints:
        """Return the token where each name's type would stand: `T` in `T a`, `T *a` or `T<U> a`."""
        category = self._category
        previous: Ints = names - 1 - (category[names - 1] == Category.POINTER)
        angles = np.append(0, np.flatnonzero(category == Category.LESS))
        is_generic = category[previous] == Category.GREATER
        previous[is_generic] = angles[angles.searchsorted(previous[is_generic], "right") - 1] - 1
        return previous

    def receivers(self, members: Ints) -> Hashes:
        """Return an id for what each member is asked of.

        That is a declared variable's type, the callee `f` in `f().b`, or else the `a` in `a.b`.
        """
        ids, receiver = self.code.ids, (members - 2).clip(0)
        is_result = self.code.category[receiver] == Category.CLOSER
        receiver = np.where(is_result, self.bracket[receiver] - 1, receiver).clip(0)
        names, types = self.declarations
        receiver_ids: Hashes = ids[receiver]
        if not len(names):
            return receiver_ids

        def sort_keys(tokens: Ints) -> Hashes:
            """Return keys that order tokens by spelling, and then by position."""
            packed: Hashes = ids[tokens] << _POSITION_BITS | tokens.astype(np.uint64)
            return packed

        declared = sort_keys(names)
        order = np.argsort(declared)
        latest = order[declared[order].searchsorted(sort_keys(receiver), "right") - 1]
        return np.where(ids[names[latest]] == receiver_ids, ids[types[latest]], receiver_ids)
