"""From the lines of streams to places in files, and back. They differ only in a notebook."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from codenat.sources.embedded import in_cell, notebook_code
from codenat.sources.languages import is_notebook
from codenat.sources.text import decode
from codenat.sources.trees import Tree

if TYPE_CHECKING:
    from codenat.sources.embedded.cells import CellMap


@dataclass(frozen=True, slots=True)
class Place:
    """A line of a file, as people are shown it."""

    path: str
    line: int  # In a notebook, this is the line of its JSON.
    cell: int | None = None  # In a notebook: the cell's number among all cells.
    cell_line: int | None = None  # The line's number in that cell.

    def __str__(self) -> str:
        return f"{self.path}:{self.line}{in_cell(self.cell, self.cell_line)}"


class Places:
    """Finds the places of the lines of one tree's files."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._cells: dict[str, CellMap | None] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Read the notebooks among some paths at once, which is quicker than one by one."""
        new: dict[str, CellMap | None] = {path: None for path in paths if path not in self._cells}
        notebooks = list(filter(is_notebook, new))
        for path, content in self._tree.read(notebooks) if notebooks else ():
            code = notebook_code(decode(content)) if isinstance(content, bytes) else None
            new[path] = code.cells if code else None
        self._cells |= new

    def cells(self, path: str) -> "CellMap | None":
        """Return a notebook's map of cells, or None for any other file."""
        if path not in self._cells:
            self.load([path])
        return self._cells[path]

    def of(self, path: str, line: int) -> Place:
        """Return the place of a line of the file's stream."""
        cells = self.cells(path)
        return Place(path, *cells.place(line)) if cells else Place(path, line)

    def lines_at(self, path: str, line: int) -> range:
        """Return the lines of the stream that stand on one line of the file."""
        cells = self.cells(path)
        return cells.lines_at(line) if cells else range(line, line + 1)

    def line_of(self, place: Place) -> int:
        """Return the stream's line for a place: without a cell, the first that stands there."""
        if place.cell and place.cell_line and (cells := self.cells(place.path)):
            return cells.line_of(place.cell, place.cell_line)
        return self.lines_at(place.path, place.line).start
