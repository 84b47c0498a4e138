"""The code in a file, as the lexer takes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codenat.errors import Error
from codenat.sources.languages import Language

if TYPE_CHECKING:
    from codenat.sources.embedded.cells import CellMap


class Span(NamedTuple):
    """A run of characters, from the offset `start` up to `end`."""

    start: int
    end: int


class Unreadable(Error):
    """The file holds no code that can be read. The argument says why."""


@dataclass(frozen=True)
class Code:
    """The code in one file, and what the rest of that file says about it.

    Offsets and lines, here and in a stream, are those of `text`. That is the file's own text, or
    for a notebook its code cells, with a blank line after each.
    """

    text: str
    language: Language  # Of the code, and not of the file around it.
    segments: Sequence[Span] | None = None  # The scripts or cells. None is all of the text.
    opaque: Sequence[Span] = ()  # Magics and a server's template tags. Each is one token.
    read: frozenset[str] = frozenset()  # The names that the rest of the file may read.
    defined: frozenset[str] = frozenset()  # The names that the rest of the file may define.
    is_open: bool = False  # Whether the rest of the file may define any name at all.
    cells: "CellMap | None" = None  # For a notebook: where the code stands in it.

    @cached_property
    def blanked(self) -> str:
        """The text with spaces for all that is in no segment, so places in both agree."""
        if self.segments is None:
            return self.text
        pieces, done = list[str](), 0
        for start, end in [*self.segments, Span(len(self.text), len(self.text))]:
            pieces += _blank(self.text[done:start]), self.text[start:end]
            done = end
        return "".join(pieces)

    @property
    def parsable(self) -> bytes:
        """`blanked` in UTF-8, with a name of as many bytes for each opaque span."""
        text, pieces, done = self.blanked, list[bytes](), 0
        for start, end in [*self.opaque, Span(len(self.text), len(self.text))]:
            first, feed, rest = text[start:end].encode().partition(b"\n")
            pieces += text[done:start].encode(), b"_" * len(first), feed
            pieces.append(re.sub(rb"[^\n]", b" ", rest))
            done = end
        return b"".join(pieces)

    def holds(self, offset: int) -> bool:
        """Whether a cursor is in code, and not in markup, a magic or a template tag."""
        inside = self.segments is None or any(
            span.start <= offset <= span.end for span in self.segments
        )
        return inside and not any(span.start < offset < span.end for span in self.opaque)


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
