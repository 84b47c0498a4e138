"""What an editor is told. Offsets count the characters of its buffer."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Completion:
    """A suggestion that `text` replace the buffer from `start` to `end`."""

    text: str
    start: int
    end: int
    probability: float


@dataclass(frozen=True, slots=True)
class Completions:
    """The JSON of `codenat complete`."""

    completions: list[Completion]


@dataclass(frozen=True, slots=True)
class Surprise:
    """How well the token from `start` to `end` fits, and what was expected in its place."""

    start: int
    end: int
    forward_bits: float
    backward_bits: float
    expected: list[tuple[str, float]]  # Spellings, with their probabilities.
