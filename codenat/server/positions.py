"""Between offsets in a text and the protocol's positions.

Pygls's own conversion also ends a line at a form feed or U+2028, which no editor does.
"""

import re
from bisect import bisect_right
from typing import Self

from lsprotocol.types import Position, PositionEncodingKind, Range
from pygls.lsp.server import LanguageServer

_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """A converter between the offsets in one text and the protocol's lines and characters."""

    def __init__(self, text: str, encoding: str) -> None:
        self._text, (self._codec, self._unit) = text, _CODECS[encoding]
        self._starts = [0, *(match.end() for match in _LINE_END.finditer(text))]

    @classmethod
    def of(cls, text: str, server: LanguageServer) -> Self:
        """Return one that counts in the units that the server has agreed on with its client."""
        return cls(text, PositionEncodingKind(server.workspace.position_encoding or "utf-16").value)

    def offset(self, position: Position) -> int:
        """Return a position's offset. One beyond a line's end stands for that end."""
        if position.line >= len(self._starts):
            return len(self._text)
        start, end = [*self._starts[position.line : position.line + 2], len(self._text)][:2]
        units = self._text[start:end].rstrip("\r\n").encode(self._codec, "replace")
        return start + len(units[: position.character * self._unit].decode(self._codec, "ignore"))

    def position(self, offset: int) -> Position:
        """Return the line and character of an offset."""
        line = bisect_right(self._starts, offset) - 1
        units = self._text[self._starts[line] : offset].encode(self._codec, "replace")
        return Position(line, len(units) // self._unit)

    def range(self, start: int, end: int) -> Range:
        """Return the range between two offsets."""
        return Range(self.position(start), self.position(end))
