"""A `BrokenReference` is a name in a string or a resource that leads nowhere."""

from collections.abc import Sequence
from typing import NamedTuple

from codenat.detect.evidence import Clause
from codenat.detect.thresholds import Proof


class BrokenReference(NamedTuple):
    """A possible finding, placed by offsets in its file's text, since it need not be a token."""

    path: str
    start: int
    end: int
    kind: str
    subject: str  # The name that does not exist. All leftovers of one are printed together.
    claim: str
    evidence: Sequence[Clause]
    proof: Proof
    suspicion: float
    suggestion: str | None = None  # What replaces the span.
    doubt: str = "its repair is a guess"  # Why `fix --yes` must leave it. Empty if it need not.
