"""How sure a finding is. Each level promises a share of true findings, as docs/findings.md says.

The kind of evidence counts for more than the suspicion does. training/confidence.py checks these
thresholds against labelled findings.
"""

from enum import StrEnum
from math import inf
from typing import NamedTuple

from codenat.detect.protocol import Candidate
from codenat.detect.registry import EDITS
from codenat.detect.results import Confidence

EDIT_KINDS = {detector.KIND for detector in EDITS}


class Proof(StrEnum):
    """The kind of evidence that a candidate has."""

    DIAGNOSED = "diagnosed"  # A name does not exist, and the typo, import or rename is known.
    RESOLVED = "resolved"  # The code cannot be right, whatever was meant.
    RULE = "rule"  # It breaks a rule that right code sometimes breaks too.
    CLEAR_CUT = "clear-cut"  # A plain typo, or a copy that differs in nothing else.
    GUESS = "guess"  # Another token would be likelier, and that is all.


class Thresholds(NamedTuple):
    """The least suspicion, in new code, for each confidence."""

    certain: float
    likely: float
    possible: float


THRESHOLDS = {
    Proof.DIAGNOSED: Thresholds(0.5, -2.5, -2.5),
    Proof.RESOLVED: Thresholds(0.5, -1.0, -2.5),
    Proof.RULE: Thresholds(inf, 0.0, -2.5),
    Proof.CLEAR_CUT: Thresholds(inf, -0.5, -2.5),
    Proof.GUESS: Thresholds(inf, inf, -1.0),
}


def is_guess(candidate: Candidate) -> bool:
    """Whether nothing speaks against the code but that another token would be likelier."""
    return candidate.kind in EDIT_KINDS and not candidate.is_certain


def proof_of(candidate: Candidate) -> Proof:
    """Return the kind of evidence that a candidate has."""
    if candidate.is_certain:
        is_known = candidate.diagnosis and not candidate.diagnosis.doubt
        return Proof.DIAGNOSED if is_known else Proof.RESOLVED
    if not is_guess(candidate):
        return Proof.RULE
    return Proof.CLEAR_CUT if candidate.is_clear_cut else Proof.GUESS


def confidence(candidate: Candidate) -> Confidence:
    """Return the confidence of a candidate that is reported."""
    least = THRESHOLDS[proof_of(candidate)]
    if candidate.suspicion >= least.certain:
        return "certain"
    return "likely" if candidate.suspicion >= least.likely else "possible"
