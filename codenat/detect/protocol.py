"""What a detector is, and what it hands to the pipeline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from codenat.arrays import Array, Bools, Floats, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.networks import Features


@dataclass(frozen=True)
class Proposals:
    """Arrays have an element for each possible slip in a batch."""

    position: Ints
    features: Features
    symbols: Ints  # A small number each, which the network learns a vector for.
    candidate: Callable[[int], Candidate]
    guards: Mapping[str, Bools] = field(default_factory=dict)  # The reasons not to report one.
    offset: Floats | float = 0.0  # Added to the network's log-odds.
    answers: Callable[[], Array] | None = None  # For training: the repairs, if they can be wrong.


class Page(NamedTuple):
    """A kind's entry in the manual."""

    title: str
    summary: str
    example: str


class Detector(Protocol):
    """One module of detect/detectors/."""

    KIND: str
    PAGE: Page
    IS_DEFAULT: bool

    @property
    def NETWORK(self) -> str | None:
        """The name of its weights. Without any, `offset` is the whole score."""

    def propose(self, context: DetectorContext) -> Proposals: ...
