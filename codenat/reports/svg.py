"""The few shapes that the pictures are made of."""

from collections.abc import Iterable
from html import escape

from codenat.reports.escaping import printable

_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


def _text(text: str) -> str:
    return escape(printable(text).translate(_NOT_IN_XML))


def label(left: object, height: object, text: str, anchor: str = "middle") -> str:
    """Return a text that is centred on `height`, with its start, middle or end at `left`."""
    return f'<text x="{left}" y="{height}" dy="0.3em" text-anchor="{anchor}">{_text(text)}</text>'


def line(points: str, colour: str, dashes: str = "none", width: int = 1) -> str:
    """Return a line through points, which are given as in "0,0 10,5"."""
    stroke = f'stroke="{colour}" stroke-dasharray="{dashes}" stroke-width="{width}"'
    return f'<polyline points="{points}" fill="none" {stroke}/>'


def box(left: float, top: float, width: float, height: float, colour: str) -> str:
    """Return a filled rectangle."""
    return f'<rect x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}" fill="{colour}"/>'


def picture(title: str, width: int, height: int, parts: Iterable[str], font_size: int = 14) -> str:
    """Return a whole SVG file that has these shapes on a white ground."""
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
    opening = f'<svg {frame} font-family="sans-serif" font-size="{font_size}">'
    ground = f"<title>{_text(title)}</title>", box(0, 0, width, height, "white")
    return "\n".join([opening, *ground, *parts, "</svg>\n"])
