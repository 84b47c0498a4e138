"""What an editor is told."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Completion:
    """`text` replaces the buffer from `start` to `end`."""

    text: str
    start: int
    end: int
    probability: float


@dataclass(frozen=True, slots=True)
class Completions:
    completions: list[Completion]


@dataclass(frozen=True, slots=True)
class Surprise:
    """How well the token from `start` to `end` fits."""

    start: int
    end: int
    forward_bits: float
    backward_bits: float
    expected: list[tuple[str, float]]
