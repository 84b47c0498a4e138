"""The diff in a review's page, as the values that web/review.html shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from codenat.detect.results import Finding
from codenat.history.line_diffs import DiffLine
from codenat.pipeline.reading_order import DiffPart, reading_order
from codenat.pipeline.results import Hunk, Review
from codenat.reports import summaries
from codenat.reports.escaping import printable
from codenat.sources.omissions import Skipped
from codenat.storage.cache import digest

_LONGEST_LINE = 1000  # Characters.


class ShownLine(NamedTuple):
    """A line of the diff, with what is said about it."""

    old: str  # The labels of its numbers.
    new: str
    number: int  # In the file as it is now, or 0.
    change: str  # "added", "removed", "elsewhere" if another part has it as added, or "".
    pieces: list[tuple[str, str]]  # Its text, each piece with its CSS classes.
    reason: str  # Why to read it first.
    findings: list[Finding]


class ShownPart(NamedTuple):
    """A hunk, or the other changes of one file."""

    key: str  # A hash of its changed lines, by which the browser remembers that it was read.
    path: str
    status: str  # As "new file", if more has happened to the file than an edit.
    hunk: Hunk | None
    share: float  # Of the change's risk.
    added: int
    removed: int
    hidden: int
    findings: list[Finding]
    runs: list[list[ShownLine]]


class ShownDiff(NamedTuple):
    """All of a change."""

    hunks: list[ShownPart]
    others: list[ShownPart]
    left_out: list[Skipped]


def shown_diff(review: Review) -> ShownDiff:
    """Return the diff of a review, in the order in which to read it."""
    order, writer = reading_order(review), _PartWriter(review)
    hunks, others = (list(map(writer.shown, parts)) for parts in (order.hunks, order.others))
    return ShownDiff(hunks, others, order.left_out)


class _PartWriter:
    """Puts the findings and the reasons of a review beside the lines of its diff."""

    def __init__(self, review: Review) -> None:
        analysis, self._places = review._analysis, review._analysis.places
        self._review = review
        self._findings = defaultdict[tuple[str, int], list[tuple[Finding, tuple[int, int]]]](list)
        excerpts = analysis.excerpts([found.place for found in review.findings], with_reasons=False)
        for finding, excerpt in zip(review.findings, excerpts, strict=True):
            place = finding.path, self._places.line_of(finding.place)
            self._findings[place].append((finding, summaries.span_of(finding, excerpt)))

    def shown(self, part: DiffPart) -> ShownPart:
        pointers = part.hunk.read_first if part.hunk else []
        reasons = {self._places.line_of(pointer.place): pointer.reason for pointer in pointers}
        runs = [[self._line(part, line, reasons) for line in run] for run in part.runs]
        lines = [line for run in runs for line in run]
        texts = (
            f"{line.old > 0} {line.text}" for run in part.runs for line in run if line in part.own
        )
        key = digest(part.file.path, str(part.hunk and part.hunk.name), str(part.hidden), *texts)
        return ShownPart(
            key[:16],
            part.file.path,
            _status(part),
            part.hunk,
            self._review._share_of(part.hunk) if part.hunk else 0,
            sum(line.change == "added" for line in lines),
            sum(line.change == "removed" for line in lines),
            part.hidden,
            [finding for line in lines for finding in line.findings],
            runs,
        )

    def _line(self, part: DiffPart, line: DiffLine, reasons: dict[int, str]) -> ShownLine:
        path, is_own = part.file.path, line in part.own
        change = "removed" if not line.new else "" if line.old else "added"
        change = "elsewhere" if change and not is_own else change
        # A line that the change breaks without touching it has a hunk of its own.
        is_read_here = is_own or (line.new in reasons and not line.is_changed)
        found = self._findings.get((path, line.new), []) if is_read_here else []
        marks = {"edited": line.edited if is_own else (), "found": [span for _, span in found]}
        old, new = (str(number or "") for number in (line.old, line.new))
        if part.file.new_path and (cells := self._places.cells(path)):
            old, new = "", "{1}:{2}".format(*cells.place(line.new)) if line.new else ""
        reason = "" if found else reasons.get(line.new, "")
        pieces = list(_pieces(line.text, marks))
        return ShownLine(old, new, line.new, change, pieces, reason, [one for one, _ in found])


def _status(part: DiffPart) -> str:
    old_path, new_path, _ = part.file
    if not (old_path and new_path):
        return "deleted" if old_path else "new file"
    return f"renamed from {old_path}" if old_path != new_path else ""


def _pieces(text: str, marks: dict[str, Sequence[tuple[int, int]]]) -> Iterator[tuple[str, str]]:
    """Cut a line where its marked spans begin and end. Each piece has the names of its marks."""
    shown = printable(text[:_LONGEST_LINE], kept="\t")
    edges = {min(edge, len(shown)) for spans in marks.values() for span in spans for edge in span}
    for start, end in pairwise(sorted({0, len(shown), *edges})):
        names = (name for name, spans in marks.items() if any(a <= start < b for a, b in spans))
        yield Verbatim(shown[start:end]), " ".join(names)
    if len(text) > _LONGEST_LINE:
        yield f" … and {len(text) - _LONGEST_LINE:,} more characters", "note"


class Verbatim(str):
    """Text that is printable already, and whose tabs a page keeps. It is still escaped."""
