"""The thresholds that decide whether a candidate is reported, and with what confidence.

Every number here is a suspicion: the log-odds that a slip is real. `threshold_of` says which
threshold a candidate must reach, and `confidence` how sure its finding is called. Each confidence
promises a share of true findings, as docs/findings.md says, and training/confidence.py fits the
thresholds of guesses, and measures the table on labelled findings.

What moves the suspicion of one rule alone stands with that rule, in its detector's `OFFSETS`.
The bounds that only spare the search for replacements some work stand in `replacements/`.
"""

from enum import StrEnum
from math import inf
from typing import NamedTuple

from codenat.detect.candidates import Candidate
from codenat.detect.registry import EDIT_KINDS
from codenat.detect.results import Confidence


class Proof(StrEnum):
    """The kind of evidence that a candidate has. It counts for more than the suspicion does."""

    DIAGNOSED = "diagnosed"  # A name does not exist, and the typo, import or rename is known.
    RESOLVED = "resolved"  # The code cannot be right, whatever was meant.
    RULE = "rule"  # It breaks a rule that right code sometimes breaks too.
    CLEAR_CUT = "clear-cut"  # A plain typo, or a copy that differs in nothing else.
    GUESS = "guess"  # Another token would be likelier, and that is all.
    LEARNED = "learned"  # A name is missing from the table or the class that its fellows are in.
    MENTION = "mention"  # A removed name stands in docs, or where it may mean something else.


class Thresholds(NamedTuple):
    """The least suspicion for each confidence, and for being reported at all.

    New code is reported from `possible` up. Old code has been run, so it holds fewer slips, and a
    token that is merely odd is seldom wrong there. It is reported from `old_code` up.
    """

    certain: float
    likely: float
    possible: float
    old_code: float


THRESHOLDS = {
    Proof.DIAGNOSED: Thresholds(certain=0.5, likely=-2.5, possible=-2.5, old_code=0.0),
    Proof.RESOLVED: Thresholds(certain=0.5, likely=-1.0, possible=-2.5, old_code=0.0),
    Proof.RULE: Thresholds(certain=inf, likely=0.0, possible=-2.5, old_code=0.0),
    Proof.CLEAR_CUT: Thresholds(certain=inf, likely=0.2, possible=-2.5, old_code=3.0),
    Proof.GUESS: Thresholds(certain=inf, likely=inf, possible=-1.2, old_code=3.0),
    Proof.LEARNED: Thresholds(certain=inf, likely=1.5, possible=-0.7, old_code=0.0),
    Proof.MENTION: Thresholds(certain=inf, likely=inf, possible=-0.7, old_code=-0.7),
}

# The exceptions to that table.
MISSPELLINGS = -2.0
"""The threshold of a guess that a name is misspelt or, in new code, a key."""
WEAK_GUESSES = -2.5
"""The threshold of any guess in new code at a high sensitivity, which then moves it further."""
NEW_CODE_BY_KIND = {"swap": -4.5, "literal": -4.5, "negation": -4.5}
"""The thresholds in new code of some kinds that are reported only on request."""

SENSITIVITY = {"low": 1.0, "normal": 0.0, "high": -1.0}
"""What the setting `sensitivity` adds to the threshold of every candidate."""
TEST_OFFSET = -1.5
"""What is added to each suspicion in a test, which uses odd values on purpose, and in which a slip
seldom lives to be committed."""
WORTH_BORROWING = -4.5
"""The weakest edit that a rule takes as its repair. A weaker one is any word that could fit."""
WEAKEST_CANDIDATE = -5.5
"""The weakest proposal that becomes a candidate. No threshold may lie below this."""
WEAKEST_JUDGED = -6.7
"""The same where there is a judge, which may raise it. About 3% of lines reach this."""
FLOOR = -12.0
"""The suspicion of a line for which no edit is worth a thought."""


def threshold_of(candidate: Candidate, is_new: bool, shift: float) -> float:
    """Return the suspicion that makes a candidate a finding. `shift` is one of `SENSITIVITY`."""
    usual = THRESHOLDS[proof_of(candidate)]
    is_misspelling = is_guess(candidate) and candidate.is_misspelling
    if not is_new:
        is_misspelt_name = is_misspelling and candidate.kind == "name"
        threshold = MISSPELLINGS if is_misspelt_name else usual.old_code
    elif candidate.kind in NEW_CODE_BY_KIND and not candidate.is_dependable:
        threshold = NEW_CODE_BY_KIND[candidate.kind]
    elif is_guess(candidate) and shift < 0:
        threshold = WEAK_GUESSES
    elif is_misspelling:
        threshold = min(usual.possible, MISSPELLINGS)
    else:
        threshold = usual.possible
    return threshold + shift


def confidence(candidate: Candidate) -> Confidence:
    """Return the confidence of a candidate that is reported."""
    return confidence_of(proof_of(candidate), candidate.suspicion)


def confidence_of(proof: Proof, suspicion: float) -> Confidence:
    """Return the confidence that a kind of evidence has at some suspicion."""
    least = THRESHOLDS[proof]
    if suspicion >= least.certain:
        return "certain"
    return "likely" if suspicion >= least.likely else "possible"


def is_guess(candidate: Candidate) -> bool:
    """Whether nothing speaks against the code but that another token would be likelier."""
    return candidate.kind in EDIT_KINDS and not (candidate.is_certain or candidate.is_dependable)


def proof_of(candidate: Candidate) -> Proof:
    """Return the kind of evidence that a candidate has."""
    if candidate.is_certain:
        is_known = candidate.diagnosis and not candidate.diagnosis.doubt
        return Proof.DIAGNOSED if is_known else Proof.RESOLVED
    if candidate.is_learned:
        return Proof.LEARNED
    if not is_guess(candidate):
        return Proof.RULE
    return Proof.CLEAR_CUT if candidate.is_clear_cut else Proof.GUESS
