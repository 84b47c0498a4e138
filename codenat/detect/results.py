"""A finding and its parts. Its public fields are those that docs/reference.md describes."""

from dataclasses import astuple, dataclass, field, fields
from enum import IntEnum
from typing import Any, Literal, NamedTuple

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
    MENTION = 3  # It stands in a string or a resource, and its repair was checked when it was made.


class Diagnosis(NamedTuple):
    """What went wrong with a name that does not exist, or that a change has renamed."""

    cause: Cause
    doubt: str = ""  # Why its repair may not be what was meant.
    missing_import: MissingImport | None = None
    successor: Place | None = None  # The renamed definition. Its line is the stream's.


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely slip that is reported, with its evidence and the edits that repair it."""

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
    _subject: str = field(default="", repr=False, compare=False, kw_only=True)
    """Only for a name in a string or a resource: what it refers to, which does not exist."""

    @property
    def place(self) -> Place:
        """The line on which the finding starts."""
        return Place(self.path, self.line, self.cell, self.cell_line)


def finding_to_json(finding: Finding) -> dict[str, Any]:
    """Return all of a finding as values that JSON can hold. This is to store it, not to show it."""
    values = {field.name: getattr(finding, field.name) for field in fields(finding)}
    return values | {
        "evidence": list(map(place_to_json, finding.evidence)),
        "edits": list(map(astuple, finding.edits)),
        "_diagnosis": finding._diagnosis and diagnosis_to_json(finding._diagnosis),
    }


def finding_from_json(stored: dict[str, Any]) -> Finding:
    """Undo `finding_to_json`."""
    restored: dict[str, Any] = {
        "evidence": list(map(place_from_json, stored["evidence"])),
        "edits": [Edit(*edit) for edit in stored["edits"]],
        "_diagnosis": stored["_diagnosis"] and diagnosis_from_json(stored["_diagnosis"]),
    }
    return Finding(**stored | restored)


def diagnosis_to_json(diagnosis: Diagnosis) -> list[Any]:
    """Return a diagnosis as the list of its fields."""
    cause, doubt, missing_import, successor = diagnosis
    return [cause, doubt, missing_import, successor and place_to_json(successor)]


def diagnosis_from_json(stored: list[Any]) -> Diagnosis:
    """Undo `diagnosis_to_json`."""
    cause, doubt, missing_import, successor = stored
    return Diagnosis(
        Cause(cause),
        doubt,
        missing_import and MissingImport(*missing_import),
        successor and place_from_json(successor),
    )


def place_to_json(place: Place) -> list[Any]:
    """Return a place as the list of its fields."""
    return [place.path, int(place.line), place.cell, place.cell_line]


def place_from_json(stored: list[Any]) -> Place:
    """Undo `place_to_json`."""
    return Place(*stored)
