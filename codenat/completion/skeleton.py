"""A buffer without the bodies of its other functions, and with the cursor's statement closed.

That is what names at the cursor depend on, and it is short enough to lex at a keystroke.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Ints
from codenat.completion.lexical import Category, LexicalCode, depths
from codenat.completion.outline import Outline
from codenat.completion.statements import Cut, Statements, unrelated
from codenat.semantics.cursor import NamesAtCursor
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.sources.languages import Language, keywords_of
from codenat.syntax.brackets import CLOSER_OF
from codenat.syntax.lexer import lex

STAND_IN = "zq_"
"""For the token at the cursor. It must be no name that the buffer defines."""


class Purpose(Enum):
    """What is to be asked at the cursor."""

    BARE_NAME = auto()  # Whether any name is defined, which everything in the file bears on.
    MEMBERS = auto()
    ARGUMENT = auto()


class SkeletonSource(NamedTuple):
    """The text around a cursor. A layout token may start anywhere."""

    text: str
    before: Ints  # Where the tokens before the cursor start,
    cursor: int
    after: Ints  # and those after it.
    written: str = ""  # At the cursor, by a completion of several tokens.


def skeleton(
    source: SkeletonSource,
    outline: Outline,
    after: LexicalCode,
    language: Language,
    spellings: Mapping[int, str],
    purpose: Purpose = Purpose.BARE_NAME,
) -> tuple[str, int]:
    """Return the text, and where the stand-in starts in it."""
    text, statements = source.text, _statements(source, outline, after, language)
    cuts, is_left = _bodies(statements, text, language)
    if purpose is not Purpose.BARE_NAME and language.layout and language.layout.indent:
        cuts += unrelated(statements, is_left, language, spellings, purpose is Purpose.ARGUMENT)
        cuts.sort(key=lambda cut: (cut[0], -cut[1]))
    following = np.flatnonzero(after.category != Category.LAYOUT)[:1]
    margin = int(after.margin[following].max(initial=-1))
    resumed = int(source.after[following].min(initial=len(text))) - max(margin, 0)

    def kept(start: int, stop: int) -> Iterator[str]:
        for cut, end, lines in cuts:
            if start <= cut < stop:
                yield text[start:cut] + lines
                start = end
        yield text[start:stop]

    head = "".join(kept(0, source.cursor)) + source.written
    ends_line = margin >= 0 or not len(following)
    closers = _closers(outline, after, language, spellings) if ends_line else " "
    return "".join((head, STAND_IN, closers, *kept(resumed, len(text)))), len(head)


def _statements(
    source: SkeletonSource, outline: Outline, after: LexicalCode, language: Language
) -> Statements:
    before, later = outline.code, np.zeros(0, int)
    if len(after.ids):
        goes_on = after.margin[0] < 0 or after.category[0] == Category.CLOSER
        later = Outline(after, language.semantics).statements[int(goes_on) :]
    code = LexicalCode._make(map(np.concatenate, zip(before, after, strict=True)))
    first = np.append(outline.statements, len(before.ids) + later)
    written = np.full(len(before.ids) - len(source.before), source.cursor)
    offset = np.concatenate((source.before, written, source.after))
    start = np.append(offset[first] - code.margin[first].clip(0), len(source.text))
    return Statements(
        code, offset, first, start, np.append(code.margin[first], -1), len(outline.statements) - 1
    )


def _bodies(statements: Statements, text: str, language: Language) -> tuple[list[Cut], Bools]:
    """Cut each closed body down to the lines of it that stay. Mark the statements that are left."""
    (code, _, first, start, margin, cursor), words = statements, keywords_of(language.family)
    depth = np.append(0, depths(code.category))[np.append(first, len(code.ids))]
    may_open = (
        (code.category == Category.ROUND)
        | (code.category == Category.ASSIGN)
        | code.among(words.functions)
    )
    is_function = statements.having(may_open) & ~statements.having(code.among(words.containers))
    is_function &= ~code.at(first).among(words.branches) & (margin[1:] > margin[:-1])
    stays = np.flatnonzero(_defines_members(statements, language) & (depth[1:] == depth[:-1]))
    end, cuts, is_left = 0, [], np.ones(len(first), bool)
    for heading in np.flatnonzero(is_function).tolist():
        if heading < end:
            continue
        end = statements.block_end(heading)
        if not heading <= cursor < end and depth[heading + 1] == depth[end]:
            body = int(start[heading + 1])
            indent = text[body : body + margin[heading + 1]]
            own = stays[slice(*stays.searchsorted([heading + 1, end]))].tolist()
            lines = (indent + text[start[n] : start[n + 1]].lstrip() for n in own)
            cuts.append((body, int(start[end]), "".join(lines)))
            is_left[heading + 1 : end] = False
    is_left[stays] = True
    return cuts, is_left


def _defines_members(statements: Statements, language: Language) -> Bools:
    """Mark those such as `self.total = 0` and `setattr(self, name, 0)`."""
    code, first, semantics = statements.code, statements.first, language.semantics
    if language.compiled:
        return np.zeros(len(first), bool)
    dynamic = [word for words in semantics.dynamic.values() for word in words]
    is_plain = ~code.at(first).among(keywords_of(language.family).branches)
    is_setter = statements.having(statements.assigning()) & code.at(first).among(
        semantics.receivers
    )
    return is_setter | (statements.having(code.among(dynamic)) & is_plain)


def _closers(
    outline: Outline, after: LexicalCode, language: Language, spellings: Mapping[int, str]
) -> str:
    """End the statement, and close the brackets around it that the text after it leaves open."""
    code, words, layout = outline.code, keywords_of(language.family), language.layout
    unclosed = depths(code.category)[-1] + depths(after.category)[-1:].sum()
    found, bracket = list[str](), int(outline.bracket[-1])
    while bracket >= 0 and len(found) < unclosed:
        found.append(CLOSER_OF[spellings[int(code.ids[bracket])]])
        bracket = int(outline.bracket[bracket])
    statement = code.at(slice(outline.statements[-1], None))
    is_indented = bool(layout and layout.indent)
    in_line = len(found) if is_indented else [*found, "}"].index("}")
    opening, previous = (
        spellings.get(int(code.ids[n])) for n in (outline.statements[-1], -2 % len(code.ids))
    )
    if is_indented and previous in words.functions:
        end = "():"
    elif is_indented and opening == "from" and not statement.among(["import"]).any():
        end = f" import {STAND_IN}"
    elif opening in words.labels or (is_indented and opening in (*words.branches, "class")):
        end = ":"
    else:
        end = " {}" * (opening in words.branches and language.compiled) if layout else ";"
    blocks = found[in_line:] or words.block_end.split() * len(outline.headings) * (
        not len(after.ids)
    )
    return "\n".join(["".join(found[:in_line]) + end, *blocks, ""])


LONGEST_SKELETON = 60_000
"""Characters. A longer one would hold up the keystroke, so its names are not resolved."""

_lex = lru_cache(4)(lex)  # A skeleton stays the same while a name is being typed.


def offer_at(
    files: Files, path: str, language: Language, text: str, offset: int
) -> NamesAtCursor | None:
    """The model is made anew, since what it has worked out may rest on an earlier text."""
    if len(text) > LONGEST_SKELETON:
        return None
    module = Module(path, stream := _lex(text, language), language)
    tokens = ((stream.start == offset) & (stream.end > offset)).nonzero()[0]
    model = SemanticModel(files.edited({path: module}))
    return NamesAtCursor(model, module, int(tokens[0])) if len(tokens) else None
