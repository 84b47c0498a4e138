"""A candidate: a possible slip that has been scored and described, and may become a finding."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from codenat.detect.evidence import Evidence, evidence_from_json, evidence_to_json
from codenat.detect.results import Diagnosis, diagnosis_from_json, diagnosis_to_json

EditParts = tuple[str | slice, ...]
"""The text that replaces a span, in parts: new text, and slices of the file's own."""


@dataclass(frozen=True)
class Candidate:
    """A possible slip in one file, as plain data. Tokens are those of the file's stream."""

    kind: str
    token: int  # The one that is most to blame, and that the setting `allow` is compared with.
    span: range  # The tokens that the finding covers.
    edit: EditParts | None  # What replaces them, if a repair is known.
    claim: str  # What is wrong, in a few words.
    evidence: list[Evidence]  # The most telling first.
    is_certain: bool = False  # The code cannot be right, whatever was meant.
    unused_variable: int | None = None  # The token that defines one, if the edit puts it to use.
    suspicion: float = 0.0  # The log-odds that the slip is real.
    is_misspelling: bool = False  # Of a word that is usual in its place.
    is_clear_cut: bool = False  # A plain typo, or a copy that differs in nothing else.
    is_learned: bool = False  # It rests on how the project uses a name, and not on a declaration.
    is_dependable: bool = False  # Its rule is on by default, although its kind is not.
    pattern: str = ""  # Of a guess: the subwords that it trades, and the tokens on either side.
    opinions: tuple[float, float] | None = None  # The suspicion before a judge, and its ratio.
    diagnosis: Diagnosis | None = None  # Only a candidate that has one is ever repaired unasked.

    def replacement(self, source: str) -> str | None:
        """Return the text that the edit puts in the span's place."""
        if self.edit is None:
            return None
        return "".join(part if isinstance(part, str) else source[part] for part in self.edit)


def encode_candidates(by_line: Mapping[int, list[Candidate]]) -> str:
    """Return one file's candidates as a JSON text, which need not be parsed until it is wanted."""
    stored = {line: list(map(_candidate_to_json, by_line[line])) for line in by_line}
    return json.dumps(stored, separators=(",", ":"))


def decode_candidates(text: str) -> dict[int, list[Candidate]]:
    """Undo `encode_candidates`."""
    stored = json.loads(text)
    return {int(line): list(map(_candidate_from_json, stored[line])) for line in stored}


def _candidate_to_json(candidate: Candidate) -> dict[str, Any]:
    """Return a candidate as values that JSON can hold, by the names of its fields."""
    edit = None
    if candidate.edit is not None:
        edit = [
            part if isinstance(part, str) else [part.start, part.stop] for part in candidate.edit
        ]
    return vars(candidate) | {
        "token": int(candidate.token),
        "span": [candidate.span.start, candidate.span.stop],
        "edit": edit,
        "evidence": list(map(evidence_to_json, candidate.evidence)),
        "is_certain": bool(candidate.is_certain),
        "diagnosis": candidate.diagnosis and diagnosis_to_json(candidate.diagnosis),
    }


def _candidate_from_json(stored: dict[str, Any]) -> Candidate:
    """Undo `_candidate_to_json`."""
    edit = None
    if stored["edit"] is not None:
        edit = tuple(part if isinstance(part, str) else slice(*part) for part in stored["edit"])
    restored: dict[str, Any] = {
        "span": range(*stored["span"]),
        "edit": edit,
        "evidence": list(map(evidence_from_json, stored["evidence"])),
        "opinions": stored["opinions"] and tuple(stored["opinions"]),
        "diagnosis": stored["diagnosis"] and diagnosis_from_json(stored["diagnosis"]),
    }
    return Candidate(**stored | restored)
