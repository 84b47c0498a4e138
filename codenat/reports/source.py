"""A line of source in the terminal, each token coloured by its surprisal."""

from bisect import bisect_right

from rich.cells import cell_len
from rich.text import Text

from codenat.pipeline.analysis import Excerpt
from codenat.reports.escaping import printable

SURPRISING_BITS = 10
SHADES = (2, 6, SURPRISING_BITS, 14)
"""The bits from which a token is drawn one shade stronger."""
_STYLES = ("dim", "", "yellow", "red", "bold red")
_INDENT = "    "


def style_for(bits: float) -> str:
    """Return the terminal's style for a token with this many bits."""
    return _STYLES[bisect_right(SHADES, bits)]


def source_lines(
    excerpt: Excerpt, width: int, marked: list[tuple[int, int]] | None = None
) -> list[Text]:
    """Return the line, and carets under the marked spans: by default, the surprising tokens.

    A line wider than the terminal is cut around its first mark.
    """
    if marked is None:
        marked = [(start, end) for start, end, bits in excerpt.tokens if bits >= SURPRISING_BITS]
    text = printable(excerpt.text).rstrip()
    first = len(text) - len(text.lstrip())
    room = max(width - len(_INDENT) - 2, 20)
    prefix = _INDENT
    if marked and marked[0][1] - first > room:
        first, prefix = max(first, min(marked[0][0] - room // 3, len(text) - room)), f"{_INDENT}…"
    shown = Text(text[first : first + room + 1])
    for start, end, bits in excerpt.tokens:
        if end > first:
            shown.stylize(style_for(bits), max(start - first, 0), end - first)
    shown.truncate(room, overflow="ellipsis")
    carets = ""
    for start, end in marked:
        if 0 <= start - first < len(shown):
            carets = carets.ljust(cell_len(text[first:start]))
            carets += "^" * max(cell_len(text[start:end]), 1)
    lines = [Text(prefix) + shown]
    return [*lines, Text(" " * len(prefix) + carets[:room], "red")] if carets else lines
