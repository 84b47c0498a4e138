"""Ask the semantic model about the cursor, by way of a skeleton of the buffer.

A skeleton is the text without the bodies of its other functions, and with the cursor's statement
closed. That is what the names at the cursor depend on, it parses, and it is short enough to lex at
a keystroke. It is what gets parsed, so it has to be made without a parse, from an `Outline`.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Ints
from codenat.completion.lexical import Category, LexicalCode, depths
from codenat.completion.outline import Outline
from codenat.completion.statements import Cut, Statements, cut_unrelated, dynamic_words
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.semantics.usage_types import WordsAfter
from codenat.semantics.visible_names import NamesAtCursor
from codenat.sources.languages import Language, keywords_of
from codenat.syntax.brackets import CLOSER_OF
from codenat.syntax.lexer import lex

STAND_IN = "zq_"
"""What stands for the token at the cursor. It must be no name that the buffer defines."""

LONGEST_SKELETON = 60_000
"""In characters. A longer one would hold up the keystroke, so its names are not resolved."""

_lex = lru_cache(4)(lex)  # A skeleton stays the same while a name is being typed.


class Purpose(Enum):
    """What is to be asked at the cursor, which decides how much of the text may be left out."""

    BARE_NAME = auto()  # Whether any name is defined, which everything in the file bears on.
    MEMBERS = auto()
    ARGUMENT = auto()


class SkeletonSource(NamedTuple):
    """A buffer's text, with the offsets of its tokens. That of a layout token means nothing."""

    text: str
    before: Ints  # Where the tokens before the cursor start.
    cursor: int
    after: Ints  # Where the tokens after it start.
    written: str = ""  # What a completion of several tokens has put at the cursor so far.


def resolve(
    files: Files, path: str, language: Language, text: str, offset: int, words_after: WordsAfter
) -> NamesAtCursor | None:
    """Return what the semantic model knows at the offset of a skeleton's stand-in.

    The model is made anew each time, since what it has worked out may rest on an earlier text.
    """
    if len(text) > LONGEST_SKELETON:
        return None
    stream = _lex(text, language)
    module = Module(path, stream, language)
    tokens = np.flatnonzero((stream.start == offset) & (stream.end > offset))
    model = SemanticModel(files.edited({path: module}))
    return NamesAtCursor(model, module, int(tokens[0]), words_after) if len(tokens) else None


class SkeletonParts(NamedTuple):
    """A skeleton, cut at the cursor."""

    head: str
    ending: str  # It ends the cursor's statement, and closes what the buffer leaves open.
    closing: str  # It only closes that.
    tail: str


def skeleton(
    source: SkeletonSource,
    outline: Outline,
    after: LexicalCode,
    language: Language,
    spellings: Mapping[int, str],
    purpose: Purpose = Purpose.BARE_NAME,
) -> tuple[str, int]:
    """Return the skeleton's text, and where the stand-in starts in it."""
    head, ending, _, tail = skeleton_parts(source, outline, after, language, spellings, purpose)
    return head + STAND_IN + ending + tail, len(head)


def skeleton_parts(
    source: SkeletonSource,
    outline: Outline,
    after: LexicalCode,
    language: Language,
    spellings: Mapping[int, str],
    purpose: Purpose = Purpose.BARE_NAME,
) -> SkeletonParts:
    """Return the texts before and after the cursor, and what may join them.

    `outline` is that of the code up to the cursor, and `after` is the code that follows.
    """
    text, statements = source.text, _statements(source, outline, after, language)
    cuts, is_left = _cut_bodies(statements, text, language)
    if purpose is not Purpose.BARE_NAME and _is_indented(language):
        cuts += cut_unrelated(statements, is_left, language, spellings, purpose is Purpose.ARGUMENT)
        cuts.sort(key=lambda cut: (cut.start, -cut.end))

    # The text goes on at the next token, or at the start of its line if it opens one.
    following = np.flatnonzero(after.category != Category.LAYOUT)[:1]
    margin = int(after.margin[following].max(initial=-1))
    resumed = int(source.after[following].min(initial=len(text))) - max(margin, 0)
    ends_line = margin >= 0 or not len(following)

    head = "".join(_kept(text, cuts, 0, source.cursor)) + source.written
    endings = _endings(outline, after, language, spellings) if ends_line else (" ", " ")
    return SkeletonParts(head, *endings, "".join(_kept(text, cuts, resumed, len(text))))


def _is_indented(language: Language) -> bool:
    """Whether indentation is what makes the language's blocks."""
    return bool(language.layout and language.layout.indent)


def _kept(text: str, cuts: list[Cut], start: int, stop: int) -> Iterator[str]:
    """Yield what the cuts leave of a stretch of the text. A cut inside another is passed over."""
    for cut in cuts:
        if start <= cut.start < stop:
            yield text[start : cut.start] + cut.replacement
            start = cut.end
    yield text[start:stop]


def _statements(
    source: SkeletonSource, outline: Outline, after: LexicalCode, language: Language
) -> Statements:
    """Join the code before and after the cursor, and divide all of it into statements."""
    before, later = outline.code, np.zeros(0, int)
    if len(after.ids):
        goes_on = after.margin[0] < 0 or after.category[0] == Category.CLOSER
        later = Outline(after, language.semantics).statements[int(goes_on) :]
    code = LexicalCode._make(map(np.concatenate, zip(before, after, strict=True)))
    first = np.append(outline.statements, len(before.ids) + later)
    written = np.full(len(before.ids) - len(source.before), source.cursor)
    offset = np.concatenate((source.before, written, source.after))
    start = np.append(offset[first] - code.margin[first].clip(0), len(source.text))
    margin = np.append(code.margin[first], -1)
    return Statements(code, offset, first, start, margin, len(outline.statements) - 1)


def _cut_bodies(statements: Statements, text: str, language: Language) -> tuple[list[Cut], Bools]:
    """Cut each function's body, unless the cursor is in it, down to the lines that define members.

    Return the cuts, and mark the statements that are left.
    """
    code, _, first, start, margin, cursor = statements
    depth = np.append(0, depths(code.category))[np.append(first, len(code.ids))]
    is_balanced = depth[1:] == depth[:-1]
    setters = np.flatnonzero(_defines_members(statements, language) & is_balanced)
    end, cuts, is_left = 0, [], np.ones(len(first), bool)
    for heading in np.flatnonzero(_opens_function(statements, language)).tolist():
        if heading < end:
            continue
        end = statements.block_end(heading)
        if not heading <= cursor < end and depth[heading + 1] == depth[end]:
            body = int(start[heading + 1])
            indent = text[body : body + margin[heading + 1]]
            staying = setters[slice(*setters.searchsorted([heading + 1, end]))].tolist()
            lines = (text[start[setter] : start[setter + 1]].lstrip() for setter in staying)
            cuts.append(Cut(body, int(start[end]), "".join(indent + line for line in lines)))
            is_left[heading + 1 : end] = False
    is_left[setters] = True
    return cuts, is_left


def _opens_function(statements: Statements, language: Language) -> Bools:
    """Mark the headings of functions and of long values, but not of classes or branches."""
    code, keywords = statements.code, keywords_of(language.family)
    is_hint = (code.category == Category.ROUND) | (code.category == Category.ASSIGN)
    is_hint |= code.among(keywords.functions)
    is_container = statements.having(code.among(keywords.containers))
    is_branch = code.at(statements.first).among(keywords.branches)
    is_heading: Bools = statements.margin[1:] > statements.margin[:-1]
    return is_heading & statements.having(is_hint) & ~is_container & ~is_branch


def _defines_members(statements: Statements, language: Language) -> Bools:
    """Mark the statements such as `self.total = 0` and `setattr(self, name, 0)`."""
    if language.compiled:
        return np.zeros(len(statements.first), bool)
    openings = statements.code.at(statements.first)
    is_branch = openings.among(keywords_of(language.family).branches)
    is_dynamic = statements.having(statements.code.among(dynamic_words(language)))
    assigns = statements.having(statements.assigning())
    return (assigns & openings.among(language.semantics.receivers)) | (is_dynamic & ~is_branch)


def _endings(
    outline: Outline, after: LexicalCode, language: Language, spellings: Mapping[int, str]
) -> tuple[str, str]:
    """Return the `ending` and the `closing` of a skeleton."""
    code = outline.code
    unclosed = int(depths(code.category)[-1] + depths(after.category)[-1:].sum())
    brackets = islice(outline.open_brackets(), max(unclosed, 0))
    closers = [CLOSER_OF[spellings[int(code.ids[bracket])]] for bracket in brackets]
    # Where braces make blocks, the statement ends before the first of them is closed.
    in_statement = len(closers) if _is_indented(language) else [*closers, "}"].index("}")
    block_ends = closers[in_statement:]
    if not block_ends and not len(after.ids):
        block_ends = keywords_of(language.family).block_end.split() * len(outline.headings)
    last_line, later_lines = "".join(closers[:in_statement]), "\n".join(["", *block_ends, ""])
    ending = last_line + _terminator(outline, language, spellings) + later_lines
    return ending, last_line + later_lines


def _terminator(outline: Outline, language: Language, spellings: Mapping[int, str]) -> str:
    """Return what makes the cursor's statement whole once its brackets are closed, such as `;`."""
    code, keywords = outline.code, keywords_of(language.family)
    statement = code.at(slice(outline.statements[-1], None))
    opening = spellings.get(int(statement.ids[0]))
    if _is_indented(language):
        previous = spellings.get(int(code.ids[-2 % len(code.ids)]))
        if previous in keywords.functions:
            return "():"
        if opening == "from" and not statement.among(["import"]).any():
            return f" import {STAND_IN}"
        if opening in (*keywords.branches, "class"):
            return ":"
    if opening in keywords.labels:
        return ":"
    if not language.layout:
        return ";"
    return " {}" if opening in keywords.branches and language.compiled else ""
