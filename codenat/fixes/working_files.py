"""Edit files in the work tree, whose text may be newer than the one that was judged."""

import os
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from codenat.detect.results import Edit, Finding
from codenat.errors import Error
from codenat.fixes.ignore_comments import ignore_edit, ignore_edit_in_cell
from codenat.fixes.patches import patch
from codenat.history.comparison import compare
from codenat.sources.documents import Document
from codenat.sources.languages import is_notebook
from codenat.sources.location import escape_of
from codenat.sources.omissions import Skipped
from codenat.sources.places import Place
from codenat.sources.text import TextEdit
from codenat.sources.trees import DiskTree
from codenat.storage.files import write_file


class WorkingFile:
    """A file in the work tree. Edits are made in memory, until they are saved."""

    def __init__(self, root: Path, path: str, may_be_new: bool = False) -> None:
        self._root, self._path, self._may_be_new = root, path, may_be_new
        self.saved = self._on_disk()
        self.document = Document(self.saved)

    def _on_disk(self) -> bytes:
        if escape_of(self._root / self._path, self._root):
            raise Error(f"{self._path} is a link out of the project: edit it yourself")
        if self._may_be_new and not os.path.lexists(self._root / self._path):
            return b""
        if isinstance(content := DiskTree(self._root, []).follow(self._path), Skipped):
            raise Error(f"{self._path} is {content.reason} in the work tree, so it is not edited")
        return content

    def edit(self, edit: TextEdit) -> None:
        """Change the text in memory."""
        self.document = Document(self.document.replaced(*edit))

    def save(self) -> None:
        """Write the edits, and change nothing else about the file. If that fails, drop them."""
        path, content = self._root / self._path, self.document.content
        self.document = Document(self.saved)
        if self._on_disk() != self.saved:
            raise Error(f"{self._path} has changed since it was read, so it stays: try again")
        if path.exists() and not os.access(path, os.W_OK):
            raise Error(f"{self._path} is read-only: allow writing, and try again")
        if path.exists() and path.stat().st_nlink > 1:
            # Its other names may be in another project, or in a package manager's store.
            raise Error(f"{self._path} has other hard links, so it stays: edit it yourself")
        write_file(path, content, needs_owner=True)
        self.saved, self.document = content, Document(content)


class LineTracker:
    """Follows places from the text that was judged to a later one, past edits of other lines.

    Both texts end their lines in a line feed.
    """

    def __init__(self, judged: str, current: Document) -> None:
        self._current = current
        self._hunks = compare(judged.split("\n"), current.text.split("\n"))
        self._ends = [hunk.old_start + hunk.removed for hunk in self._hunks]

    def line(self, first: int, last: int) -> int | None:
        """Return where some lines begin now, unless one of them was edited."""
        passed = bisect_left(self._ends, first)
        if passed < len(self._hunks) and self._hunks[passed].old_start < last:
            return None
        if not passed:
            return first
        hunk = self._hunks[passed - 1]
        return first + hunk.new_start + hunk.added - self._ends[passed - 1]

    def edit(self, edit: Edit) -> TextEdit | None:
        """Return an edit as one of the current text, unless its lines were edited."""
        if (line := self.line(edit.line, edit.end_line)) is None:
            return None
        start = self._current.offset(line, edit.column)
        end = self._current.offset(line + edit.end_line - edit.line, edit.end_column)
        return TextEdit(start, end, edit.text)


class PendingFile:
    """The edits that answer one file's findings, all kept as edits of the text first read.

    Findings come from the text `judged`, which may be older than that.
    """

    def __init__(self, root: Path, path: str, judged: str) -> None:
        self.path, self._file = path, WorkingFile(root, path)
        self.original = self._file.document
        self._tracker = LineTracker(judged, self.original)
        self._edits: list[TextEdit] = []  # In order.
        self._saved: list[TextEdit] = []

    def _located(self, edit: Edit) -> TextEdit:
        """Return a finding's edit as one of the work tree's text, unless its lines changed."""
        if not (located := self._tracker.edit(edit)):
            raise Error(
                f"{self.path}:{edit.line} has been edited since the version that was "
                "judged, so it stays as it is: run `codenat fix` alone to judge the work tree"
            )
        return located

    def offset_of(self, finding: Finding) -> int:
        """Return where a finding's marked text starts now."""
        corners = finding.line, finding.column, finding.end_line, finding.end_column
        return self._located(Edit(*corners, "")).start

    def followed(self, place: Place | None) -> Place | None:
        """Return a place of a stream as it is now, if it is in this file."""
        if not place or place.path != self.path or is_notebook(self.path):
            return place
        return replace(place, line=self._tracker.line(place.line, place.line) or 0)

    def repair(self, finding: Finding) -> list[TextEdit]:
        """Return the edits that repair a finding."""
        self.offset_of(finding)  # Raises if the marked text was edited.
        return list(map(self._located, finding.edits))

    def comment(self, finding: Finding) -> TextEdit | None:
        """Return the edit that silences a finding, if there is a safe place for it."""
        text = self.original.text
        line = text.count("\n", 0, self.offset_of(finding)) + 1
        if finding.cell and finding.cell_line:
            if self._tracker.line(1, finding.line) != 1:
                return None  # The cells before it may have changed.
            return ignore_edit_in_cell(
                self.path, text, finding.cell, finding.cell_line, finding.kind
            )
        return ignore_edit(self.path, text, line, finding.kind)

    def has(self, edit: TextEdit) -> bool:
        """Whether this very edit was added."""
        index = bisect_left(self._edits, edit)
        return self._edits[index : index + 1] == [edit]

    def collides(self, edit: TextEdit) -> bool:
        """Whether an edit touches the text of another that was added."""
        index = bisect_left(self._edits, edit)
        neighbours = self._edits[max(index - 1, 0) : index + 1]
        return any(
            other != edit and other.start < edit.end and edit.start < other.end
            for other in neighbours
        )

    def add(self, edits: Iterable[TextEdit]) -> None:
        """Add edits. One that is there already, as an import may be, is not made twice."""
        for edit in edits:
            if not self.has(edit):
                self._edits.insert(bisect_left(self._edits, edit), edit)

    def patch(self) -> bytes:
        """Return all the edits as a patch."""
        return b"".join(patch(self.path, self.original.content, self.original.edited(self._edits)))

    def save(self) -> None:
        """Write the file. If that fails, the edits since the last time are dropped."""
        edits, self._edits = self._edits, list(self._saved)
        self._file.document = Document(self.original.edited(edits))
        self._file.save()
        self._edits, self._saved = edits, list(edits)
