"""Tokens for line ends and indentation, in the languages where those carry meaning.

They follow from the tokens alone, not from the parse, so broken code is laid out like whole code.
"""

from collections.abc import Iterator

import numpy as np

from codenat.arrays import Ints
from codenat.languages import Layout
from codenat.lexing.stream import Kind

NEW_LINE = "<new line>"
INDENT = "<indent 1>"
OPENERS = {"(": ")", "[": "]", "{": "}", "${": "}", "#{": "}"}
CLOSERS = frozenset(OPENERS.values())


def line_ends(
    layout: Layout, text: str, words: list[str], word: Ints, kind: Ints, start: Ints, end: Ints
) -> Iterator[tuple[int, str]]:
    """Yield each layout token's spelling, with the index of the token that it precedes."""
    breaks = _breaks(text, start, end)
    if layout.directive:
        for first, following in zip([0, *breaks], breaks, strict=False):
            if words[word[first]].startswith(layout.directive):
                yield following, NEW_LINE
    if layout.joining is None:
        return

    def indentation(token: int) -> int:
        offset = int(start[token])
        return len(text[text.rfind("\n", 0, offset) + 1 : offset].lstrip("\f").expandtabs())

    step = np.array([(each in OPENERS) - (each in CLOSERS) for each in words])[word]
    step[kind == Kind.STRING] = 0
    unclosed = step.sum() > 0
    is_break = np.zeros(len(word), bool)
    is_break[breaks] = True
    events = np.flatnonzero(is_break | (step != 0))
    joined: list[bool] = []  # For each open bracket, whether it joins lines.
    levels = [indentation(0)]
    columns = (events, is_break[events], step[events], word[events], word[events - 1])
    for token, starts_line, change, this, previous in zip(
        *map(np.ndarray.tolist, columns), strict=True
    ):
        if (
            starts_line
            and layout.indent
            and unclosed
            and change >= 0
            and indentation(token) <= levels[-1]
        ):
            joined.clear()  # A bracket that was never closed must not swallow the rest of the file.
        if (
            starts_line
            and not (joined and joined[-1])
            and words[this] not in layout.continues_before
        ):
            if layout.indent:
                yield token, _change_level(levels, indentation(token))
            elif kind[token - 1] < Kind.OPERATOR or words[previous] in layout.ends_after:
                yield token, NEW_LINE
        if change > 0:
            joined.append(words[this] in layout.joining)
        elif change and joined:
            joined.pop()


def _breaks(text: str, start: Ints, end: Ints) -> list[int]:
    """Return the tokens that follow a line end which no backslash escapes."""
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    newlines = np.flatnonzero(characters == ord("\n"))
    newlines = newlines[characters[newlines - 1] != ord("\\")]
    between = np.searchsorted(newlines, start[1:]) > np.searchsorted(newlines, end[:-1])
    return list((np.flatnonzero(between) + 1).tolist())


def _change_level(levels: list[int], width: int) -> str:
    if width > levels[-1]:
        levels.append(width)
        return INDENT
    closed = 0
    while len(levels) > 1 and width < levels[-1]:
        levels.pop()
        closed += 1
    return f"<dedent {closed}>" if closed else NEW_LINE
