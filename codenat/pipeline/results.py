"""What the commands return, and which of a report's findings fail a check.

The fields are those of the JSON, which docs/reference.md describes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from codenat.detect.registry import UNNATURAL
from codenat.detect.results import Finding
from codenat.pipeline.analysis import Analysis
from codenat.sources.omissions import Skipped
from codenat.sources.places import Place
from codenat.sources.settings import CONFIDENCES


class _Placed:
    """A result that stands on a line of a file, and perhaps in a cell of a notebook."""

    __slots__ = ()
    path: str
    line: int
    cell: int | None
    cell_line: int | None

    @property
    def place(self) -> Place:
        """The file, line and cell as one value."""
        return Place(self.path, self.line, self.cell, self.cell_line)


@dataclass(frozen=True, slots=True)
class Line(_Placed):
    """A line of code with its figures."""

    path: str
    line: int
    tokens: int
    entropy: float
    z: float
    suspicion: float
    risk: float
    cell: int | None = None
    cell_line: int | None = None


@dataclass(frozen=True, slots=True)
class File:
    """A file with the mean entropy of its judged tokens, and the sum of its lines' risks."""

    path: str
    language: str
    lines: int
    entropy: float
    risk: float


@dataclass(frozen=True, slots=True)
class Function(_Placed):
    """A function with the sum of its lines' risks. `owner` is its class."""

    path: str
    line: int
    end_line: int
    name: str
    owner: str | None
    lines: int
    risk: float
    cell: int | None = None
    cell_line: int | None = None


@dataclass(frozen=True, slots=True)
class Pointer(_Placed):
    """A line of a hunk that a reviewer should read first, and why."""

    path: str
    line: int
    risk: float
    reason: str
    cell: int | None = None
    cell_line: int | None = None


@dataclass(frozen=True, slots=True)
class Hunk(_Placed):
    """A run of changed lines in one function, with the sum of their risks."""

    path: str
    line: int
    end_line: int
    name: str | None  # Of the function around it.
    owner: str | None
    lines: int
    risk: float
    read_first: list[Pointer]
    cell: int | None = None
    cell_line: int | None = None


@dataclass(frozen=True, slots=True)
class Unread:
    """The source files in a language that codenat does not read."""

    language: str
    files: int


@dataclass(frozen=True, slots=True)
class NameCounts:
    """How many uses of names on the judged lines were checked, and how many could not be."""

    resolved: int = 0
    unknown: int = 0


@dataclass(frozen=True, slots=True)
class UnreadDependency:
    """A dependency that the code uses, and of which no sure copy is installed."""

    name: str
    language: str


@dataclass(frozen=True, slots=True)
class Summary:
    """How much code and history a report is about."""

    files: int
    lines: int
    tokens: int
    bits_per_token: float
    history: str
    commits: int
    fixes: int
    dependencies: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()
    names: NameCounts = NameCounts()
    unread_dependencies: tuple[UnreadDependency, ...] = ()


@dataclass(frozen=True)
class Report:
    """What `scan` and `check` return. Lines, files and functions come in order of rank."""

    summary: Summary
    findings: list[Finding]
    lines: list[Line]
    files: list[File]
    skipped: list[Skipped]
    warnings: list[str]
    _analysis: Analysis = field(repr=False, compare=False)
    functions: list[Function] = field(default_factory=list, kw_only=True)
    _hidden: int = field(default=0, kw_only=True, repr=False, compare=False)  # By a baseline.


@dataclass(frozen=True)
class Review(Report):
    """The report on a change, with its hunks in the order in which to read them."""

    hunks: list[Hunk]
    _spans: list[tuple[str, range]] = field(repr=False, compare=False)
    """The path and the stream's lines of every hunk, listed or not, in order."""

    @property
    def _hunks(self) -> int:
        """How many hunks the change has."""
        return len(self._spans)

    def _share_of(self, *hunks: Hunk) -> float:
        """Return the share of the change's risk that some hunks have."""
        return sum(hunk.risk for hunk in hunks) / (sum(file.risk for file in self.files) or 1)


def is_note(finding: Finding) -> bool:
    """Whether a finding is shown at the lower level. One that `--max-z` asked for never is."""
    return finding.confidence == "possible" and finding.kind != UNNATURAL


def notes_last(findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings with the notes at the end, and otherwise in their order."""
    return sorted(findings, key=is_note)


def failing(report: Report, fail_on: str | None = None) -> list[Finding]:
    """Return the findings that fail a check: by default, as the setting `fail-on` says.

    A line above `--max-z` always does, since the user has set that limit.
    """
    lowest = CONFIDENCES.index(fail_on or report._analysis.snapshot.settings.fail_on)
    return [
        finding
        for finding in report.findings
        if finding.kind == UNNATURAL or CONFIDENCES.index(finding.confidence) <= lowest
    ]
