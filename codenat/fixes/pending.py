"""The edits that answer one file's findings, all kept as edits of the text that was first read."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from codenat.detect.results import Edit, Finding
from codenat.errors import Error
from codenat.fixes.files import WorkingFile
from codenat.fixes.following import Follower
from codenat.fixes.patches import patch
from codenat.fixes.silencing import ignoring, ignoring_in_cell
from codenat.sources.documents import Document
from codenat.sources.edits import TextEdit
from codenat.sources.languages import is_notebook
from codenat.sources.places import Place


class PendingFile:
    """A file of the work tree. Findings come from the text `judged`, which may be older."""

    def __init__(self, root: Path, path: str, judged: str) -> None:
        self.path, self._file = path, WorkingFile(root, path)
        self.original = self._file.document
        self._follower = Follower(judged, self.original)
        self._edits: list[TextEdit] = []  # In order.
        self._saved: list[TextEdit] = []

    def _located(self, edit: Edit) -> TextEdit:
        if not (located := self._follower.edit(edit)):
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
        return replace(place, line=self._follower.line(place.line, place.line) or 0)

    def repair(self, finding: Finding) -> list[TextEdit]:
        """Return the edits that repair a finding."""
        self.offset_of(finding)
        return list(map(self._located, finding.edits))

    def comment(self, finding: Finding) -> TextEdit | None:
        """Return the edit that silences a finding, if there is a safe place for it."""
        text = self.original.text
        line = text.count("\n", 0, self.offset_of(finding)) + 1
        if finding.cell and finding.cell_line:
            if self._follower.line(1, finding.line) != 1:
                return None  # The cells before it may have changed.
            return ignoring_in_cell(self.path, text, finding.cell, finding.cell_line, finding.kind)
        return ignoring(self.path, text, line, finding.kind)

    def has(self, edit: TextEdit) -> bool:
        index = bisect_left(self._edits, edit)
        return self._edits[index : index + 1] == [edit]

    def collides(self, edit: TextEdit) -> bool:
        """Whether an edit touches the text of another that was added."""
        index = bisect_left(self._edits, edit)
        neighbours = self._edits[max(index - 1, 0) : index + 1]
        return any(n != edit and n.start < edit.end and edit.start < n.end for n in neighbours)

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
