"""Where the code of a notebook stands: in its cells, and in its JSON."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple


class Anchor(NamedTuple):
    """From here to the next anchor, the code and the file have the same characters."""

    code: int
    file: int


def _line_starts(text: str) -> list[int]:
    return [0, *(each.end() for each in re.finditer("\n", text))]


class CellMap:
    """Offsets and lines are those of the code, unless they are called the file's."""

    def __init__(self, file: str, code: str, anchors: list[Anchor], cells: dict[int, str]) -> None:
        """`cells` holds the text of those that make up the code, by their numbers."""
        self._file_starts, self._starts = _line_starts(file), _line_starts(code)
        self._code, self._file = [each.code for each in anchors], [each.file for each in anchors]
        self._numbers = list(cells)
        self._firsts = list(accumulate((each.count("\n") for each in cells.values()), initial=1))

    def position(self, offset: int, is_end: bool = False) -> tuple[int, int]:
        """Return the file's line and column. An end stays in the JSON string that it ends."""
        at = bisect_right(self._code, offset) - 1
        at = min(at, bisect_left(self._code, offset)) if is_end else at
        outer = self._file[at] + offset - self._code[at]
        line = bisect_right(self._file_starts, outer)
        return line, outer - self._file_starts[line - 1] + 1

    def span(self, start: int, end: int) -> tuple[int, int, int, int]:
        """Return the file's line and column of both ends."""
        return *self.position(start, start == end), *self.position(end, True)

    def place(self, line: int) -> tuple[int, int, int]:
        """Return a line's number in the file, its cell, and its number there."""
        cell = bisect_right(self._firsts, line) - 1
        own = line - self._firsts[cell] + 1
        return self.position(self._starts[line - 1])[0], self._numbers[cell], own

    def line_of(self, cell: int, cell_line: int) -> int:
        return self._firsts[self._numbers.index(cell)] + cell_line - 1

    def lines_at(self, file_line: int) -> range:
        """Return the lines that stand on one of the file: none, one, or those of whole cells."""
        lines = range(1, self._firsts[-1])
        first, stop = (
            bisect_left(lines, each, key=lambda line: self.place(line)[0])
            for each in (file_line, file_line + 1)
        )
        return lines[first:stop]
