"""What is being typed at a place in a buffer, and the code around it."""

import re
from typing import NamedTuple

import numpy as np

from codenat.arrays import Ints, run_starts
from codenat.completion.lexical import Category, LexicalCode, categories_of, category_of, ids_of
from codenat.completion.skeleton import SkeletonSource
from codenat.syntax.brackets import CLOSER_OF
from codenat.syntax.buffer import END, KIND, QUOTES, START, Buffer
from codenat.syntax.grammar import grammar
from codenat.syntax.layout import line_ends
from codenat.syntax.stream import LONG_STRING, Kind
from codenat.syntax.tokens import classify

_STAND_IN = "x"
_OPENING = re.compile(rf"\w*[{QUOTES}]")
_WHOLE_STRING = re.compile(rf"\w*([{QUOTES}]).*\1\w*", re.DOTALL)
_QUOTE = re.compile(rf"([{QUOTES}])(?:\1\1)?$")
_SPANS_LINES = ('"""', "'''", "`")


class Cursor(NamedTuple):
    start: int  # Of the token that is being typed.
    typed: str  # That token, up to the cursor,
    remainder: str  # and from there on.
    words: dict[int, str]
    before: LexicalCode
    spans: Ints  # (2, tokens): where those of `before` start and end.
    margin: int
    after: LexicalCode
    source: SkeletonSource


def is_whole_string(spelling: str) -> bool:
    """As opposed to a piece beside an interpolation, or the stand-in for a long string."""
    return spelling != LONG_STRING and bool(_WHOLE_STRING.fullmatch(spelling))


def cursor_at(buffer: Buffer, text: str, offset: int) -> Cursor | None:
    """Bring the buffer up to date. In a comment, a number or a long string, return None."""
    buffer.update(text)
    if mend := _mend(buffer, offset):
        buffer.update(text[:offset] + mend + text[offset:])
    if _in_comment(buffer, offset) or not (tokens := _being_typed(buffer, offset)):
        return None
    first, stop = tokens
    start = min(int(buffer.tokens[first, START]), offset) if first < stop else offset
    end = int(buffer.tokens[stop - 1, END]) if first < stop and not mend else offset
    if first < stop and buffer.tokens[first, KIND] == Kind.STRING:
        typed = text[start:offset]
        if not _OPENING.match(typed) or classify(f'{typed}"', Kind.STRING)[0] == LONG_STRING:
            return None
        end = end if is_whole_string(classify(text[start:end], Kind.STRING)[0]) else offset
    cursor = around(buffer, first, stop, start)
    return cursor._replace(typed=text[start:offset], remainder=text[offset:end])


def _mend(buffer: Buffer, offset: int) -> str:
    """Return what closes the string that the cursor is in, if nothing does.

    Without that, the parser takes the string's words for code.
    """
    stop, text = int(buffer.tokens[:, START].searchsorted(offset)), buffer.text
    line_start, quotes = text.rfind("\n", 0, offset), buffer.open_quotes(stop).tolist()
    first = min(
        (
            each
            for each in quotes
            if buffer.tokens[each, START] > line_start
            or buffer.spelling(each).endswith(_SPANS_LINES)
        ),
        default=stop,
    )
    closers: list[str] = []
    for token in range(first, stop):
        spelling, in_string = buffer.spelling(token), bool(closers) and closers[-1][0] in QUOTES
        if spelling in closers[-1:]:
            closers.pop()
        elif token in quotes and not in_string and (quote := _QUOTE.search(spelling)):
            closers.append(quote[0])
        elif in_string and spelling == "\\(":  # Swift's interpolation.
            closers.append(")")
        elif closers and spelling in CLOSER_OF and (spelling[-1] == "{" or not in_string):
            closers.append(CLOSER_OF[spelling])
    return _STAND_IN + "".join(reversed(closers)) if closers else ""


def _in_comment(buffer: Buffer, offset: int) -> bool:
    text, starts = buffer.text, buffer.tokens[:, START]
    opened = text.rfind("/*", 0, offset)
    if opened >= 0 and opened in starts and text.find("*/", opened + 2, offset) < 0:
        return True
    for start, end in buffer.comments[: buffer.comments[:, 0].searchsorted(offset)][-1:].tolist():
        is_closed = text.startswith("/*", start) and text.endswith("*/", start + 2, end)
        return offset < end or not (is_closed or text[end:offset].strip(" \t"))
    return False


def _being_typed(buffer: Buffer, offset: int) -> tuple[int, int] | None:
    """Return the range of tokens, which may be empty, that a completion would stand for."""
    tokens, language = buffer.tokens, buffer.language
    following = int(tokens[:, START].searchsorted(offset))
    last, previous = following - 1, buffer.spelling(following - 1) if following else ""
    if following:
        end, category = int(tokens[last, END]), category_of(previous[:100], language)
        if tokens[last, KIND] == Kind.STRING:
            if offset < end or (_OPENING.match(previous) and not _WHOLE_STRING.fullmatch(previous)):
                return last, following
        elif offset <= end:
            is_sigil = not previous.strip("$@") and (
                previous == "$" or "@" not in grammar(language).literals
            )
            if is_sigil or category <= Category.KEYWORD or category == Category.DIRECTIVE:
                return last, following
            if offset < end or category == Category.NUMBER:
                return None
    if following == len(tokens):
        return following, following
    spelling = buffer.spelling(following)
    if tokens[following, KIND] == Kind.STRING:
        is_piece = previous == "}" and not _WHOLE_STRING.fullmatch(spelling)
        return None if is_piece else (following, following)
    touches = (
        tokens[following, START] == offset and category_of(spelling, language) <= Category.KEYWORD
    )
    return following, following + bool(touches)


def around(buffer: Buffer, first: int, stop: int, offset: int, spelling: str = _STAND_IN) -> Cursor:
    """Lay the buffer out as if one token, at the offset, stood for a range of its own."""
    language, words = buffer.language, [*buffer.numbers, spelling]
    end_of_own = int(buffer.tokens[first:stop, END].max(initial=offset))
    own = [[offset, end_of_own, len(words) - 1, classify(spelling, Kind.KEYWORD)[1]]]
    start, end, word, kind = np.concatenate((buffer.tokens[:first], own, buffer.tokens[stop:])).T
    characters = np.frombuffer(buffer.text.encode("utf-32-le"), np.uint32)
    line_start = np.append(0, np.flatnonzero(characters == ord("\n")) + 1)
    line = line_start.searchsorted(start, "right") - 1
    margin = np.where(run_starts(line), start - line_start[line], -1)
    if language.layout and (
        found := line_ends(language.layout, buffer.text, words, word, kind, start, end)
    ):
        places, spellings = zip(*found, strict=True)
        numbers = {each: len(words) + n for n, each in enumerate(dict.fromkeys(spellings))}
        words += numbers
        at = np.array(places)
        word = np.insert(word, at, [numbers[each] for each in spellings])
        margin, start, end = (np.insert(each, at, -1) for each in (margin, start, end))
        first += int(at.searchsorted(first, "right"))
    ids = ids_of(words)
    code = LexicalCode(ids[word], categories_of(words, language)[word], margin)
    return Cursor(
        offset,
        "",
        "",
        dict(zip(ids.tolist(), words, strict=True)),
        code.at(slice(first)),
        np.array([start[:first], end[:first]]),
        int(margin[first]),
        code.at(slice(first + 1, None)),
        SkeletonSource(buffer.text, start[:first], offset, start[first + 1 :]),
    )
