"""What a detector is, and what it hands to the pipeline."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from codenat.arrays import Array, Bools, Floats, Ints
from codenat.detect.context import DetectorContext
from codenat.detect.evidence import Clause, Evidence
from codenat.detect.features import Features
from codenat.detect.results import Diagnosis


@dataclass(frozen=True)
class Candidate:
    """A possible slip in one file. It is stored, so it holds plain values, records and partials."""

    kind: str
    token: int  # The one that `allow` is compared with.
    span: range  # The tokens that the finding covers.
    edit: tuple[str | slice, ...] | None  # What replaces them: text, and slices of the source.
    claim: str  # What is wrong, in a few words.
    explain: Callable[[Evidence], Iterable[Clause]]
    is_certain: bool = False  # The code cannot be right, whatever was meant.
    rivals: object = None  # Of the candidates of a file that share this, only the best stands.
    suspicion: float = 0.0
    is_misspelling: bool = False  # Of a word that is usual in its place.
    is_clear_cut: bool = False  # A plain typo, or a copy that differs in nothing else.
    pattern: str = ""  # Of a guess. Equal for the same edit in the same place, whatever the name.
    opinions: tuple[float, float] | None = None  # The suspicion before a judge, and its ratio.
    diagnosis: Diagnosis | None = None  # Only such a candidate is ever repaired unasked.

    def replacement(self, source: str) -> str | None:
        """Return the text that the edit puts in the span's place."""
        if self.edit is None:
            return None
        return "".join(each if isinstance(each, str) else source[each] for each in self.edit)


@dataclass(frozen=True)
class Proposals:
    """Arrays have an element for each possible slip in a batch."""

    position: Ints
    features: Features
    symbols: Ints  # A small number each, which the network learns a vector for.
    candidate: Callable[[int], Candidate]
    guards: Mapping[str, Bools] = field(default_factory=dict)  # The reasons not to report one.
    shift: Floats | float = 0.0  # Added to the network's log-odds.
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
        """The name of its weights. Without any, `shift` is the whole score."""

    def propose(self, context: DetectorContext) -> Proposals: ...
