"""Where the code of a notebook stands: in its cells, and in its JSON."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

from codenat.sources.text import line_starts


class Anchor(NamedTuple):
    """An offset in the code, with the same one in the file.

    From here to the next anchor, the code and the file have the same characters.
    """

    code: int
    file: int


class CellMap:
    """Maps the joined code of a notebook's cells to its JSON, and back.

    Offsets and lines are those of the code, unless they are called the file's.
    """

    def __init__(self, file: str, code: str, anchors: list[Anchor], cells: dict[int, str]) -> None:
        """Take both texts. `cells` holds that of each cell in the code, by its number."""
        self._file_line_starts, self._code_line_starts = line_starts(file), line_starts(code)
        self._code_offsets = [anchor.code for anchor in anchors]
        self._file_offsets = [anchor.file for anchor in anchors]
        self._numbers = list(cells)
        lengths = (cell.count("\n") for cell in cells.values())
        self._first_lines = list(accumulate(lengths, initial=1))

    def position(self, offset: int, is_end: bool = False) -> tuple[int, int]:
        """Return an offset's line and column in the file. An end stays in the string it ends."""
        at = bisect_right(self._code_offsets, offset) - 1
        at = min(at, bisect_left(self._code_offsets, offset)) if is_end else at
        file_offset = self._file_offsets[at] + offset - self._code_offsets[at]
        line = bisect_right(self._file_line_starts, file_offset)
        return line, file_offset - self._file_line_starts[line - 1] + 1

    def span(self, start: int, end: int) -> tuple[int, int, int, int]:
        """Return the file's line and column of both ends."""
        return *self.position(start, start == end), *self.position(end, True)

    def place(self, line: int) -> tuple[int, int, int]:
        """Return a line's number in the file, its cell, and its number there."""
        cell = bisect_right(self._first_lines, line) - 1
        cell_line = line - self._first_lines[cell] + 1
        return self.position(self._code_line_starts[line - 1])[0], self._numbers[cell], cell_line

    def line_of(self, cell: int, cell_line: int) -> int:
        """Return the line of the code that is a given line of a cell."""
        return self._first_lines[self._numbers.index(cell)] + cell_line - 1

    def lines_at(self, file_line: int) -> range:
        """Return the lines that stand on one of the file: none, one, or those of whole cells."""
        lines = range(1, self._first_lines[-1])
        first, stop = (
            bisect_left(lines, bound, key=lambda line: self.place(line)[0])
            for bound in (file_line, file_line + 1)
        )
        return lines[first:stop]
