"""A file as it is stored, with a map from its text back to its bytes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

import webencodings

from codenat.errors import Error
from codenat.sources.text import TextEdit, is_decodable, line_starts, with_line_feeds

BYTE_ORDER_MARK = "\ufeff"
_LONGEST_CHARACTER = 4  # Bytes.


def line_ending(text: str, offset: int = 0) -> str:
    """Return how the line at an offset ends or, if it does not, how the first one does."""
    endings = re.compile("\r?\n" if "\n" in text else "\r")
    match = endings.search(text, offset) or endings.search(text)
    return match[0] if match else "\n"


class LineEnds:
    """Maps between a text as it was saved, and the same with a line feed for each CRLF."""

    def __init__(self, saved: str) -> None:
        self._dropped = [m.start() for m in re.finditer("\r\n", saved)] if "\r" in saved else []

    def inward(self, offset: int) -> int:
        """Turn an offset in the saved text into one in the text with line feeds."""
        return offset - bisect_left(self._dropped, offset)

    def outward(self, offset: int) -> int:
        """Turn an offset in the text with line feeds into one in the saved text."""
        dropped = self._dropped
        return offset + bisect_left(range(len(dropped)), offset, key=lambda n: dropped[n] - n)


class Document:
    """A file's bytes and its text. An edit of the text leaves all other bytes as they were.

    Offsets count characters of `text`, whose lines end in a line feed.
    """

    def __init__(self, content: bytes) -> None:
        self.content = content
        self._saved, encoding = webencodings.decode(content, webencodings.UTF8, "replace")
        self._encoding: str = encoding.codec_info.name
        self.text = with_line_feeds(self._saved)

    @property
    def is_misread(self) -> bool:
        """Whether some bytes are not UTF-8, and so stand in the text as U+FFFD."""
        return not is_decodable(self.content)

    @cached_property
    def _line_ends(self) -> LineEnds:
        return LineEnds(self._saved)

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)

    def offset(self, line: int, column: int) -> int:
        """Return the offset of a line and a column, which both count from 1."""
        return self._line_starts[line - 1] + column - 1

    def byte_offset(self, offset: int) -> int:
        """Return where a character starts in the content."""
        return next(self._byte_offsets([offset]))

    def _byte_offsets(self, ascending: Iterable[int]) -> Iterator[int]:
        """Yield where some characters start in the content.

        Each is searched for from the one before, so many cost little more than one.
        """
        mark = BYTE_ORDER_MARK.encode(self._encoding)
        byte = len(mark) if self.content.startswith(mark) else 0
        character = 0

        def characters_up_to(stop: int) -> int:
            return character + len(self.content[byte:stop].decode(self._encoding, "replace"))

        for offset in ascending:
            if not 0 <= offset <= len(self.text):
                raise Error(f"the offset is {offset}: give one from 0 to {len(self.text)}")
            saved = self._line_ends.outward(offset)
            stop = min(byte + _LONGEST_CHARACTER * (saved - character), len(self.content)) + 1
            byte = bisect_right(range(stop), saved, byte, key=characters_up_to) - 1
            character = saved
            yield byte

    def replaced(self, start: int, end: int, text: str) -> bytes:
        """Return the content with one span replaced."""
        return self.edited([TextEdit(start, end, text)])

    def edited(self, edits: Iterable[TextEdit]) -> bytes:
        """Return the content with edits that do not overlap. New lines end as the edited one."""
        ordered, pieces, done = sorted(edits), list[bytes](), 0
        offsets = self._byte_offsets(offset for edit in ordered for offset in edit[:2])
        for start, _, text in ordered:
            ending = line_ending(self._saved, self._line_ends.outward(start))
            pieces.append(self.content[done : next(offsets)])
            pieces.append(text.replace("\n", ending).encode(self._encoding))
            done = next(offsets)
        return b"".join([*pieces, self.content[done:]])
