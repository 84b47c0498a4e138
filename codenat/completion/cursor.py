"""Find what is being typed at a place in a buffer, and the code around it."""

import re
from typing import NamedTuple

import numpy as np

from codenat.arrays import Ints, code_points, run_starts
from codenat.completion.lexical import Category, LexicalCode, categories_of, category_of, ids_of
from codenat.completion.skeleton import SkeletonSource
from codenat.syntax.brackets import CLOSER_OF
from codenat.syntax.buffer import END, KIND, QUOTES, START, Buffer
from codenat.syntax.grammar import grammar
from codenat.syntax.layout import line_ends
from codenat.syntax.stream import LONG_STRING, Kind
from codenat.syntax.tokens import classify

_ANY_NAME = "x"
_STRING_START = re.compile(rf"\w*[{QUOTES}]")
_WHOLE_STRING = re.compile(rf"\w*([{QUOTES}]).*\1\w*", re.DOTALL)
_FINAL_QUOTE = re.compile(rf"([{QUOTES}])(?:\1\1)?$")
_MULTILINE_QUOTES = ('"""', "'''", "`")


class Cursor(NamedTuple):
    """The token that is being typed, which may still be empty, and the buffer's other tokens."""

    start: int  # The token's offset.
    typed: str  # The token up to the cursor.
    remainder: str  # The token from the cursor on.
    words: dict[int, str]  # The buffer's spellings, by id.
    before: LexicalCode
    spans: Ints  # (2, tokens): where those of `before` start and end.
    margin: int  # The token's column if it opens its line, or else -1.
    after: LexicalCode
    source: SkeletonSource


def is_whole_string(spelling: str) -> bool:
    """Whether a token is a string that can be written as it is spelled.

    A piece beside an interpolation is not, and nor is the stand-in for a long string.
    """
    return spelling != LONG_STRING and bool(_WHOLE_STRING.fullmatch(spelling))


def cursor_at(buffer: Buffer, text: str, offset: int) -> Cursor | None:
    """Bring the buffer up to date with the text, and return the cursor at an offset.

    There is none in a comment, a number or a long string.
    """
    buffer.update(text)
    if closing := _string_closing(buffer, offset):
        buffer.update(text[:offset] + closing + text[offset:])
    if _in_comment(buffer, offset) or not (tokens := _being_typed(buffer, offset)):
        return None
    first, stop = tokens
    start = min(int(buffer.tokens[first, START]), offset) if first < stop else offset
    end = int(buffer.tokens[stop - 1, END]) if first < stop and not closing else offset
    typed = text[start:offset]
    if first < stop and buffer.tokens[first, KIND] == Kind.STRING:
        if not _STRING_START.match(typed) or _as_string(f'{typed}"') == LONG_STRING:
            return None
        if not is_whole_string(_as_string(text[start:end])):
            end = offset
    cursor = cursor_in_place_of(buffer, first, stop, start)
    return cursor._replace(typed=typed, remainder=text[offset:end])


def _as_string(text: str) -> str:
    """Return the spelling that a string with this text has as a token."""
    spelling, _ = classify(text, Kind.STRING)
    return spelling


def _string_closing(buffer: Buffer, offset: int) -> str:
    """Return the text that closes the string that the cursor is in, if the buffer leaves it open.

    Without that, the parser takes the string's words for code.
    """
    stop = int(buffer.tokens[:, START].searchsorted(offset))
    line_start, quotes = buffer.text.rfind("\n", 0, offset), buffer.open_quotes(stop).tolist()
    reaching_cursor = (
        token
        for token in quotes
        if buffer.tokens[token, START] > line_start
        or buffer.spelling(token).endswith(_MULTILINE_QUOTES)
    )
    closers: list[str] = []
    for token in range(min(reaching_cursor, default=stop), stop):
        spelling, in_string = buffer.spelling(token), bool(closers) and closers[-1][0] in QUOTES
        if spelling in closers[-1:]:
            closers.pop()
        elif token in quotes and not in_string and (quote := _FINAL_QUOTE.search(spelling)):
            closers.append(quote[0])
        elif in_string and spelling == "\\(":  # Swift's interpolation.
            closers.append(")")
        elif closers and spelling in CLOSER_OF and (spelling[-1] == "{" or not in_string):
            closers.append(CLOSER_OF[spelling])
    return _ANY_NAME + "".join(reversed(closers)) if closers else ""


def _in_comment(buffer: Buffer, offset: int) -> bool:
    text, starts = buffer.text, buffer.tokens[:, START]
    # The parser takes a block comment that is not closed for tokens.
    opened = text.rfind("/*", 0, offset)
    if opened >= 0 and opened in starts and text.find("*/", opened + 2, offset) < 0:
        return True
    if not (earlier := buffer.comments[:, 0].searchsorted(offset)):
        return False
    start, end = buffer.comments[earlier - 1].tolist()
    is_closed = text.startswith("/*", start) and text.endswith("*/", start + 2, end)
    return offset < end or not (is_closed or text[end:offset].strip(" \t"))


def _being_typed(buffer: Buffer, offset: int) -> tuple[int, int] | None:
    """Return the range of tokens that a completion would stand for, which may be empty.

    Return None where nothing can be completed, as in the middle of an operator.
    """
    tokens, language = buffer.tokens, buffer.language
    following = int(tokens[:, START].searchsorted(offset))
    last, previous = following - 1, buffer.spelling(following - 1) if following else ""
    if following:
        end, category = int(tokens[last, END]), category_of(previous[:100], language)
        if tokens[last, KIND] == Kind.STRING:
            is_open = _STRING_START.match(previous) and not _WHOLE_STRING.fullmatch(previous)
            # The piece after an interpolation may be the closing quote alone.
            is_last_piece = last > 0 and buffer.spelling(last - 1) == "}"
            is_last_piece &= tokens[last - 1, END] == tokens[last, START]
            if offset < end or (is_open and not is_last_piece):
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
        is_after_interpolation = previous == "}" and not _WHOLE_STRING.fullmatch(spelling)
        return None if is_after_interpolation else (following, following)
    if tokens[following, START] == offset and category_of(spelling, language) <= Category.KEYWORD:
        return following, following + 1
    return following, following


def cursor_in_place_of(
    buffer: Buffer, first: int, stop: int, offset: int, spelling: str = _ANY_NAME
) -> Cursor:
    """Return a cursor at the offset, in place of the tokens from `first` to `stop`.

    The buffer is laid out as if one token with the spelling stood there, because layout tokens
    such as `<new line>` depend on that.
    """
    language, words = buffer.language, [*buffer.numbers, spelling]
    stand_in_end = int(buffer.tokens[first:stop, END].max(initial=offset))
    _, stand_in_kind = classify(spelling, Kind.KEYWORD)
    stand_in = [[offset, stand_in_end, len(words) - 1, stand_in_kind]]
    tokens = np.concatenate((buffer.tokens[:first], stand_in, buffer.tokens[stop:]))
    start, end, word, kind = tokens.T
    margin = _margins(buffer.text, start)
    if language.layout and (
        layout_tokens := line_ends(language.layout, buffer.text, words, word, kind, start, end)
    ):
        places, layout_spellings = zip(*layout_tokens, strict=True)
        numbers = {new: n for n, new in enumerate(dict.fromkeys(layout_spellings), len(words))}
        words += numbers
        at = np.array(places)
        word = np.insert(word, at, [numbers[new] for new in layout_spellings])
        margin, start, end = (np.insert(column, at, -1) for column in (margin, start, end))
        first += int(at.searchsorted(first, "right"))
    ids = ids_of(words)
    code = LexicalCode(ids[word], categories_of(words, language)[word], margin)
    return Cursor(
        start=offset,
        typed="",
        remainder="",
        words=dict(zip(ids.tolist(), words, strict=True)),
        before=code.at(slice(first)),
        spans=np.array([start[:first], end[:first]]),
        margin=int(margin[first]),
        after=code.at(slice(first + 1, None)),
        source=SkeletonSource(buffer.text, start[:first], offset, start[first + 1 :]),
    )


def _margins(text: str, start: Ints) -> Ints:
    """Return the column of each token that opens a line, and -1 for any other."""
    line_start = np.append(0, np.flatnonzero(code_points(text) == ord("\n")) + 1)
    line = line_start.searchsorted(start, "right") - 1
    return np.where(run_starts(line), start - line_start[line], -1)
