"""A buffer's statements, and which of them bear on the name at the cursor.

This decides what `skeleton` may leave out before the text is parsed. So it cannot ask `syntax` or
`semantics` which statement defines a name: the point is to spare them the whole text. It goes by
spellings instead, and errs towards keeping a statement.
"""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, distinct, find, gaps
from codenat.completion.lexical import Category, LexicalCode, depths, ids_of
from codenat.sources.languages import Language, keywords_of

_MOST_STEPS = 4  # From a name to its definition, and on to the names in that.


class Cut(NamedTuple):
    """A stretch of the text that is left out, and what stands in its place."""

    start: int
    end: int
    replacement: str


class Statements(NamedTuple):
    """All tokens of a buffer, divided into statements as `Outline` divides them."""

    code: LexicalCode
    offset: Ints  # Where each token starts in the text.
    first: Ints  # Each statement's first token.
    start: Ints  # Where its line starts in the text. One more holds the text's end.
    margin: Ints  # That line's, and -1 for the end.
    cursor: int  # The statement that is being written.

    def having(self, marks: Bools) -> Bools:
        """Mark the statements that have any of the marked tokens."""
        has_any: Bools = np.logical_or.reduceat(marks, self.first)
        return has_any

    def by_token(self, values: Bools | Ints) -> Bools:
        """Repeat each statement's value for all of its tokens."""
        return np.repeat(values, gaps(self.first, len(self.code.ids)))

    def block_end(self, heading: int) -> int:
        """Return the first statement after the block that a heading opens."""
        return heading + 1 + int((self.margin[heading + 1 :] <= self.margin[heading]).argmax())

    def assigning(self) -> Bools:
        """Mark the tokens that assign, and are in no bracket of their statement."""
        depth = depths(self.code.category)
        is_outermost = depth == self.by_token(depth[self.first])
        marks: Bools = (self.code.category == Category.ASSIGN) & is_outermost
        return marks


def dynamic_words(language: Language) -> list[str]:
    """Return the words, such as `setattr`, that make or read names at run time."""
    return list(chain.from_iterable(language.semantics.dynamic.values()))


def cut_unrelated(
    statements: Statements,
    is_left: Bools,
    language: Language,
    spellings: Mapping[int, str],
    at_argument: bool,
) -> Iterator[Cut]:
    """Cut what the names in the cursor's statement do not lead to, where blocks are indented.

    `is_left` marks the statements that are not cut anyway. A class that the names do lead to keeps
    all its members, but its unrelated methods lose their parameters.
    """
    blocks, keywords = _IndentedBlocks(statements, is_left, language), keywords_of(language.family)
    statements, is_related = blocks.statements, blocks.related(spellings, at_argument)
    start, margin = statements.start.tolist(), statements.margin.tolist()
    is_kept = is_related | blocks.is_open | blocks.begin_with(*keywords.branches, *keywords.labels)
    related_class_end = 0
    for first, statement in blocks.with_decorators():
        if blocks.is_class[statement] and is_related[statement]:
            related_class_end = max(related_class_end, statements.block_end(statement))
        if is_kept[statement] or first <= statements.cursor < statement:
            continue
        if statement >= related_class_end:
            opens_block = margin[statement + 1] > margin[statement]
            end = statements.block_end(statement) if opens_block else statement + 1
            if blocks.is_class[statement] or not is_related[statement:end].any():
                yield Cut(start[first], start[end], "")
        elif blocks.is_function[statement]:
            bracket = min(blocks.opening[statement] + 2, len(statements.offset) - 1)
            if statements.code.category[bracket] == Category.ROUND:
                yield Cut(int(statements.offset[bracket]), start[statement + 1], "():\n")


class _IndentedBlocks:
    """The statements of a language whose blocks are indented, with one mark a statement.

    There, a line in braces is only part of the statement before it, so those are joined first.
    """

    def __init__(self, statements: Statements, is_left: Bools, language: Language) -> None:
        code, offset, first, start, margin, cursor = statements
        is_start = np.append(0, depths(code.category))[first] <= 0
        is_bound = np.append(is_start, True)
        first, start, margin = first[is_start], start[is_bound], margin[is_bound]
        cursor = int(is_start[: cursor + 1].sum()) - 1
        self.statements = Statements(code, offset, first, start, margin, cursor)
        self._language, self._is_left = language, is_left[is_start]
        # Each statement's first token, past any `async`.
        self.opening = np.minimum(first + code.at(first).among(["async"]), len(code.ids) - 1)
        self.is_class = self.begin_with("class")
        self.is_function = self.begin_with(*keywords_of(language.family).functions)
        # The cursor's statement, and the headings of the blocks around it.
        self.is_open = np.arange(len(first)) == cursor
        self.is_open[:cursor] = np.minimum.accumulate(margin[cursor:0:-1])[::-1] > margin[:cursor]

    def begin_with(self, *spellings: str) -> Bools:
        """Mark the statements that begin with any of the spellings."""
        return self.statements.code.at(self.opening).among(spellings)

    def with_decorators(self) -> Iterator[tuple[int, int]]:
        """Yield the statements that are left, each after its first decorator or else itself."""
        is_decorator, first = self.begin_with("@").tolist(), None
        for statement in np.flatnonzero(self._is_left).tolist():
            first = statement if first is None else first
            if not is_decorator[statement]:
                yield first, statement
                first = None

    def related(self, spellings: Mapping[int, str], at_argument: bool) -> Bools:
        """Mark the statements that define the names at the cursor, or the names in those."""
        statements, code = self.statements, self.statements.code
        receivers = self._language.semantics.receivers
        ids, is_name = self._names(spellings)
        is_receiver = code.among(receivers)
        in_open = statements.by_token(self.is_open)
        in_function = statements.by_token(self.is_function)
        in_class = statements.by_token(self.is_class)
        is_title = self._titles()
        assigns, is_value = self._assignments()

        defines = is_name & ~is_receiver & np.where(in_function, is_title, ~is_value)
        # A subclass may add members. One that only shares a base with the cursor's class does not.
        is_base = in_class & ~is_title
        defines &= ~(is_base & (find(distinct(ids[is_base & in_open]), ids) >= 0))

        leads_on = (assigns | self.is_class | self.is_function) & ~self.is_open
        is_followed = is_name & ~(is_receiver & in_function)
        names_open_class = in_open & in_class & is_title
        wanted = distinct(ids[is_followed & in_open & ~names_open_class])
        for _ in range(_MOST_STEPS):
            # The cursor's own class is listed after `self.`, and where a method of it is named.
            wants_self = (find(wanted, ids_of(receivers)) >= 0).any()
            if not at_argument and (wants_self or self.is_function[statements.cursor]):
                wanted = distinct(np.append(wanted, ids[names_open_class]))
            is_related = statements.having(defines & (find(wanted, ids) >= 0))
            reached = ids[is_followed & statements.by_token(is_related & leads_on)]
            widened = distinct(np.append(wanted, reached))
            if len(widened) == len(wanted):
                break
            wanted = widened
        return is_related | (self._may_define_anything() & self._is_left)

    def _names(self, spellings: Mapping[int, str]) -> tuple[Hashes, Bools]:
        """Return the tokens' ids, and mark the names that are left. A quoted type is a name."""
        code, is_left = self.statements.code, self.statements.by_token(self._is_left)
        may_be_type = np.roll((code.category == Category.COLON) | code.among(["->", "["]), 1)
        is_quoted = may_be_type & (code.category == Category.STRING) & is_left
        ids = code.ids.copy()
        quoted = (spellings.get(token, "") for token in ids[is_quoted].tolist())
        ids[is_quoted] = ids_of(string.strip("\"'") for string in quoted)
        return ids, (code.category < Category.KEYWORD) & is_left | is_quoted

    def _titles(self) -> Bools:
        """Mark the token after each statement's opening, where a function or a class is named."""
        is_title = np.zeros(len(self.statements.code.ids) + 1, bool)
        is_title[self.opening + 1] = True
        return is_title[:-1]

    def _assignments(self) -> tuple[Bools, Bools]:
        """Mark the statements that assign, and their tokens from the last `=` on."""
        statements = self.statements
        assigning = statements.assigning()
        assigns, so_far = statements.having(assigning), np.cumsum(assigning)
        is_past_last = so_far == statements.by_token(np.maximum.reduceat(so_far, statements.first))
        return assigns, statements.by_token(assigns) & is_past_last

    def _may_define_anything(self) -> Bools:
        """Mark constructors, star imports, and the statements that make names at run time."""
        statements, code, language = self.statements, self.statements.code, self._language
        is_import = self.begin_with(*keywords_of(language.family).imports)
        is_star_import = is_import & statements.having(code.among(["*"]))
        words = [*dynamic_words(language), *language.semantics.constructors]
        return statements.having(code.among(words)) | is_star_import
