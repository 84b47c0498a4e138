"""Follow places from the text that was judged to a later one, past edits of other lines."""

from bisect import bisect_left

from codenat.detect.results import Edit
from codenat.history.comparison import compare
from codenat.sources.documents import Document
from codenat.sources.edits import TextEdit


class Follower:
    """Both texts end their lines in a line feed."""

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
