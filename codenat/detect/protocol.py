"""What a detector is, and what it returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple, Protocol

from codenat.arrays import Array, Bools, Floats, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.networks import Features

SURE = 2.0
"""The least suspicion of a rule that is nearly never wrong. It is high enough for a test, too."""


@dataclass(frozen=True)
class Proposals:
    """The possible slips that one detector sees in a batch. Arrays have a row for each."""

    position: Ints  # The token that is most to blame.
    features: Features
    symbols: Ints  # A small number, such as that of a rule, which the network has a vector for.
    candidate: Callable[[int], Candidate]  # Describes a row. Only those that score well are asked.
    guards: Mapping[str, Bools] = field(default_factory=dict)  # The reasons not to report a row.
    offset: Floats | float = 0.0  # Added to the network's log-odds.
    answers: Callable[[], Array] | None = None  # For training: the repairs, if they can be wrong.
    least: Floats | float = -inf  # What the score is raised to, where a rule is surer than that.


class Page(NamedTuple):
    """A kind's entry in the manual."""

    title: str
    summary: str
    example: str


class Detector(Protocol):
    """What a module of `detectors/` defines."""

    KIND: str  # Its name in findings, settings and comments.
    PAGE: Page
    IS_DEFAULT: bool  # Whether it is reported unless the settings say otherwise.

    @property
    def NETWORK(self) -> str | None:
        """The name of its weights. Without any, a proposal's `offset` is its whole score."""

    def propose(self, context: DetectorContext) -> Proposals:
        """Return the possible slips of this kind, at the positions that are wanted."""
