"""A buffer's statements, and which of them bear on the name at the cursor."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Ints, distinct, find, gaps
from codenat.completion.lexical import Category, LexicalCode, depths, ids_of
from codenat.sources.languages import Language, keywords_of

Cut = tuple[int, int, str]
"""Where some text starts and ends, and what stands in its place."""

_MOST_STEPS = 4  # From a name to its definition, and on to the names in that.


class Statements(NamedTuple):
    code: LexicalCode
    offset: Ints  # Where each token starts in the text.
    first: Ints  # Each statement's first token.
    start: Ints  # Where its line starts in the text. One more holds the text's end.
    margin: Ints  # That line's, and -1 for the end.
    cursor: int  # The one that is being written.

    def having(self, marks: Bools) -> Bools:
        found: Bools = np.logical_or.reduceat(marks, self.first)
        return found

    def by_token(self, values: Bools | Ints) -> Bools:
        return np.repeat(values, gaps(self.first, len(self.code.ids)))

    def block_end(self, heading: int) -> int:
        return heading + 1 + int((self.margin[heading + 1 :] <= self.margin[heading]).argmax())

    def assigning(self) -> Bools:
        """Mark the tokens that assign, and are in no bracket of their statement."""
        depth = depths(self.code.category)
        marks: Bools = (self.code.category == Category.ASSIGN) & (
            depth == self.by_token(depth[self.first])
        )
        return marks


def unrelated(
    statements: Statements,
    is_left: Bools,
    language: Language,
    spellings: Mapping[int, str],
    at_argument: bool,
) -> Iterator[Cut]:
    """Cut what the names in the cursor's statement do not lead to, where blocks are indented.

    `is_left` marks the statements that are not cut anyway.
    """
    blocks = _Blocks(statements, is_left, language)
    own, is_related = blocks.statements, blocks.related(spellings, at_argument)
    start, margin, words = own.start.tolist(), own.margin.tolist(), keywords_of(language.family)
    is_kept = is_related | blocks.is_open | blocks.begin_with(*words.branches, *words.labels)
    is_decorator, listed_until, first = blocks.begin_with("@").tolist(), 0, None
    for each in np.flatnonzero(blocks.is_left).tolist():
        first = each if first is None else first
        if is_decorator[each]:
            continue
        decorated, first = slice(first, each + 1), None
        if blocks.is_class[each] and is_related[each]:
            listed_until = max(listed_until, own.block_end(each))
        if is_kept[each] or decorated.start <= own.cursor < each:
            continue
        if each >= listed_until:
            end = own.block_end(each) if margin[each + 1] > margin[each] else each + 1
            if blocks.is_class[each] or not is_related[each:end].any():
                yield start[decorated.start], start[end], ""
        elif blocks.is_function[each]:
            bracket = min(blocks.opening[each] + 2, len(own.offset) - 1)
            if own.code.category[bracket] == Category.ROUND:
                yield int(own.offset[bracket]), start[each + 1], "():\n"


class _Blocks:
    """Marks go by statement. A line in braces is part of the statement before it."""

    def __init__(self, statements: Statements, is_left: Bools, language: Language) -> None:
        code, offset, first, start, margin, cursor = statements
        kept = np.append(0, depths(code.category))[first] <= 0
        start, margin = (each[np.append(kept, True)] for each in (start, margin))
        cursor, first = int(kept[: cursor + 1].sum()) - 1, first[kept]
        self.statements = Statements(code, offset, first, start, margin, cursor)
        self.is_left, self._semantics = is_left[kept], language.semantics
        self._words = keywords_of(language.family)
        self.opening = np.minimum(first + code.at(first).among(["async"]), len(code.ids) - 1)
        self.is_class = self.begin_with("class")
        self.is_function = self.begin_with(*self._words.functions)
        self.is_open = np.arange(len(first)) == cursor
        self.is_open[:cursor] = np.minimum.accumulate(margin[cursor:0:-1])[::-1] > margin[:cursor]

    def begin_with(self, *spellings: str) -> Bools:
        return self.statements.code.at(self.opening).among(spellings)

    def related(self, spellings: Mapping[int, str], at_argument: bool) -> Bools:
        """Follow names to the statements that define them."""
        own, semantics, code = self.statements, self._semantics, self.statements.code
        ids, is_left, in_open = (
            code.ids.copy(),
            own.by_token(self.is_left),
            own.by_token(self.is_open),
        )
        is_typed = np.roll((code.category == Category.COLON) | code.among(["->", "["]), 1)
        is_quoted = is_typed & (code.category == Category.STRING) & is_left
        ids[is_quoted] = ids_of(spellings.get(n, "").strip("\"'") for n in ids[is_quoted].tolist())
        is_name, is_receiver = (
            (code.category < Category.KEYWORD) & is_left | is_quoted,
            code.among(semantics.receivers),
        )

        assigns, assigned = own.having(assigning := own.assigning()), np.cumsum(assigning)
        is_value = own.by_token(assigns) & (
            assigned == own.by_token(np.maximum.reduceat(assigned, own.first))
        )
        in_function, is_title = own.by_token(self.is_function), np.zeros(len(ids) + 1, bool)
        is_title[self.opening + 1] = True
        defines = is_name & ~is_receiver & np.where(in_function, is_title[:-1], ~is_value)
        # A subclass may add members. One that only shares a base with the cursor's class does not.
        in_class = own.by_token(self.is_class)
        is_base = in_class & ~is_title[:-1]
        defines &= ~(is_base & (find(distinct(ids[is_base & in_open]), ids) >= 0))

        leads_on = (assigns | self.is_class | self.is_function) & ~self.is_open
        is_met, is_own_title = (
            is_name & ~(is_receiver & in_function),
            in_open & in_class & is_title[:-1],
        )
        wanted = distinct(ids[is_met & in_open & ~is_own_title])
        for _ in range(_MOST_STEPS):
            # The cursor's own class is listed after `self.`, and where a method of it is named.
            is_named = (find(wanted, ids_of(semantics.receivers)) >= 0).any()
            if not at_argument and (is_named or self.is_function[own.cursor]):
                wanted = distinct(np.append(wanted, ids[is_own_title]))
            is_related = own.having(defines & (find(wanted, ids) >= 0))
            met = ids[is_met & own.by_token(is_related & leads_on)]
            if len(wanted) == len(wanted := distinct(np.append(wanted, met))):
                break
        dynamic = [word for each in semantics.dynamic.values() for word in each]
        always = own.having(code.among([*dynamic, *semantics.constructors]))
        always |= self.begin_with(*self._words.imports) & own.having(code.among(["*"]))
        return is_related | (always & self.is_left)
