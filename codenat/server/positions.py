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
    def __init__(self, text: str, encoding: str) -> None:
        self._text, (self._codec, self._unit) = text, _CODECS[encoding]
        self._starts = [0, *(each.end() for each in _LINE_END.finditer(text))]

    @classmethod
    def of(cls, text: str, server: LanguageServer) -> Self:
        """Count in the units that the server has agreed on with its client."""
        return cls(text, PositionEncodingKind(server.workspace.position_encoding or "utf-16").value)

    def offset(self, position: Position) -> int:
        """A position beyond a line's end stands for that end, as the protocol has it."""
        if position.line >= len(self._starts):
            return len(self._text)
        start, end = [*self._starts[position.line : position.line + 2], len(self._text)][:2]
        units = self._text[start:end].rstrip("\r\n").encode(self._codec, "replace")
        return start + len(units[: position.character * self._unit].decode(self._codec, "ignore"))

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        units = self._text[self._starts[line] : offset].encode(self._codec, "replace")
        return Position(line, len(units) // self._unit)

    def range(self, start: int, end: int) -> Range:
        return Range(self.position(start), self.position(end))
