"""What the commands return. The fields are those of the JSON, which docs/reference.md describes."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from codenat.sources.trees import Skipped

if TYPE_CHECKING:
    from codenat.bugs.survey import Survey


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class Finding:
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    kind: str
    found: str
    suggestion: str | None
    suspicion: float
    message: str
    evidence: list[Place]
    fingerprint: str


@dataclass(frozen=True, slots=True)
class Line:
    path: str
    line: int
    tokens: int
    entropy: float
    z: float
    suspicion: float
    risk: float


@dataclass(frozen=True, slots=True)
class File:
    path: str
    language: str
    lines: int
    entropy: float
    risk: float


@dataclass(frozen=True, slots=True)
class Summary:
    files: int
    lines: int
    tokens: int
    bits_per_token: float
    history: str
    commits: int
    fixes: int
    adapted: bool


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A line as the reports for people show it."""

    text: str
    tokens: list[tuple[int, int, float]]  # Start and end in the text, and bits.
    reasons: list[str]


@dataclass(frozen=True)
class Report:
    summary: Summary
    findings: list[Finding]
    lines: list[Line]
    files: list[File]
    skipped: list[Skipped]
    warnings: list[str]
    _survey: "Survey" = field(repr=False, compare=False)
