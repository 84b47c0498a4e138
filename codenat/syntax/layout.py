"""Tokens for line ends and indentation, in the languages where those carry meaning.

They follow from the tokens alone, not from the parse, so broken code is laid out like whole code.
"""

from collections.abc import Container

import numpy as np

from codenat.arrays import Bools, Ints, code_points
from codenat.sources.languages import LayoutRules
from codenat.syntax.brackets import CLOSERS, OPENERS, enclosing_brackets
from codenat.syntax.stream import Kind

NEW_LINE = "<new line>"
INDENT = "<indent 1>"


def is_layout(spelling: str) -> bool:
    """Whether a spelling is that of a layout token."""
    return spelling.startswith("<") and " " in spelling


def line_ends(
    layout: LayoutRules, text: str, words: list[str], word: Ints, kind: Ints, start: Ints, end: Ints
) -> list[tuple[int, str]]:
    """Return each layout token, as the index of the token that it precedes and its spelling.

    `word`, `kind`, `start` and `end` have an element a token, as in a stream.
    """

    def among(spellings: Container[str]) -> Bools:
        return np.fromiter(map(spellings.__contains__, words), bool, len(words))[word]

    characters = code_points(text)
    newlines = np.flatnonzero(characters == ord("\n"))
    unescaped = newlines[characters[newlines - 1] != ord("\\")]
    # The tokens that have a line break between them and the token before.
    is_broken = unescaped.searchsorted(start[1:]) > unescaped.searchsorted(end[:-1])
    breaks = np.flatnonzero(is_broken) + 1
    firsts = np.append(0, breaks)  # Of each line.
    if layout.directive:
        directive = among({spelling for spelling in words if spelling.startswith(layout.directive)})
        return [(token, NEW_LINE) for token in breaks[directive[firsts[:-1]]].tolist()]

    is_code = kind != Kind.STRING
    opens, closes = among(OPENERS) & is_code, among(CLOSERS) & is_code
    if not layout.indent:
        ends = (kind < Kind.OPERATOR) | among(layout.ends_after)
        breaks = breaks[ends[breaks - 1] & ~among(layout.continues_before)[breaks]]
        joins = np.append(among(layout.joining), False)[
            enclosing_brackets(opens, closes)[breaks - 1]
        ]
        return [(token, NEW_LINE) for token in breaks[~joins].tolist()]

    line_starts = np.append(0, newlines + 1)[newlines.searchsorted(start[firsts])]
    widths = (start[firsts] - line_starts).tolist()
    if "\t" in text or "\f" in text:
        margins = map(text.__getitem__, map(slice, line_starts.tolist(), start[firsts].tolist()))
        widths = [len(margin.lstrip("\f").expandtabs()) for margin in margins]
    return _indentation(breaks, widths, opens, closes)


def _indentation(
    breaks: Ints, widths: list[int], opens: Bools, closes: Bools
) -> list[tuple[int, str]]:
    """Return a layout token for each break outside brackets. `widths` has each line's indent."""
    depths = np.cumsum(opens.astype(np.int32) - closes)
    unclosed = bool(depths[-1] > 0)
    tokens, levels, outside = [], widths[:1], 0
    columns = (breaks.tolist(), widths[1:], depths[breaks - 1].tolist(), closes[breaks].tolist())
    for token, width, depth, is_closer in zip(*columns, strict=True):
        # A bracket that was never closed must not swallow the rest of the file.
        if depth <= outside or (unclosed and width <= levels[-1] and not is_closer):
            outside = depth
            tokens.append(
                (token, NEW_LINE if width == levels[-1] else _change_level(levels, width))
            )
    return tokens


def _change_level(levels: list[int], width: int) -> str:
    """Update the widths of the open `levels` for a new line, and return its layout token."""
    if width > levels[-1]:
        levels.append(width)
        return INDENT
    closed = 0
    while len(levels) > 1 and width < levels[-1]:
        levels.pop()
        closed += 1
    return f"<dedent {closed}>" if closed else NEW_LINE
