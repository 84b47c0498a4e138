"""A finding. The fields are those of the JSON, which docs/reference.md describes."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from codenat.sources.places import Place

Confidence = Literal["certain", "likely", "possible"]


@dataclass(frozen=True, slots=True)
class Edit:
    """One change of a finding's file. `text` is as the file takes it: in a notebook, escaped."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class MissingImport(NamedTuple):
    """An import that a file should have."""

    name: str  # The one that it binds.
    module: str
    member: str | None  # None where the module itself is imported.


class Cause(IntEnum):
    """Why a name is undefined."""

    TYPO = 0
    IMPORT = 1
    RENAME = 2


class Diagnosis(NamedTuple):
    """What went wrong with a name that does not exist, or that a change has renamed."""

    cause: int  # A `Cause`.
    doubt: str = ""  # Why its repair may not be what was meant.
    missing_import: MissingImport | None = None
    successor: Place | None = None  # The renamed definition. Its line is the stream's.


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
    confidence: Confidence = "possible"
    cell: int | None = None
    cell_line: int | None = None
    edits: list[Edit] = field(default_factory=list)
    _diagnosis: Diagnosis | None = field(default=None, repr=False, compare=False, kw_only=True)

    @property
    def place(self) -> Place:
        return Place(self.path, self.line, self.cell, self.cell_line)
