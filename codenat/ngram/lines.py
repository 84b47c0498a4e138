"""From the surprisal of tokens to the entropy of lines (Ray et al., 2016)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from codenat.arrays import Array, Bools, Floats, Ints, gaps, run_starts
from codenat.syntax.stream import Kind, Stream

_PRIOR_LINES = 5
_SMALLEST_SPREAD = 0.25  # Bits. Among identical lines, a rounding error is not an outlier.


@dataclass(frozen=True, eq=False)
class Lines:
    """A file's lines that hold code. Layout tokens are context, and belong to no line's score."""

    stream: Stream

    @cached_property
    def code(self) -> Ints:
        """The tokens that are not layout."""
        return np.flatnonzero(self.stream.kind != Kind.LAYOUT).astype(np.int32)

    @cached_property
    def _first(self) -> Ints:
        """By line: where its first token stands in `code`."""
        return np.flatnonzero(run_starts(self.stream.line[self.code]))

    def per_line(self, values: Array, combine: np.ufunc = np.add) -> Array:
        """Reduce the values of the stream's tokens to one for each line: by default, their sum.

        The tokens are the last axis.
        """
        combined: Array = combine.reduceat(values.take(self.code, -1), self._first, axis=-1)
        return combined

    @cached_property
    def numbers(self) -> Ints:
        """By line: its number in the file, from 1."""
        return self.stream.line[self.code[self._first]]

    @cached_property
    def tokens(self) -> Ints:
        """By line: how many tokens it has."""
        return gaps(self._first, len(self.code))

    @cached_property
    def types(self) -> Ints:
        """By line: its syntactic type, as an index into the stream's `line_types`."""
        return self.stream.line_type[self.numbers - 1]

    def of_type(self, name: str) -> Bools:
        """Mark the lines of one syntactic type."""
        return np.array([line_type == name for line_type in self.stream.line_types])[self.types]


@dataclass(frozen=True, eq=False)
class Scored(Lines):
    """A file's lines, with the surprisal of its tokens."""

    directed_bits: Floats  # (2, tokens): read forwards, and read backwards.

    @cached_property
    def bits(self) -> Floats:
        """By token: the mean of its bits in the two directions."""
        mean: Floats = (self.directed_bits[0] + self.directed_bits[1]) / 2
        return mean

    @cached_property
    def entropy(self) -> Floats:
        """By line: the mean bits of its tokens."""
        return self.per_line(self.bits.astype(np.float64)) / self.tokens

    def total_bits(self, rows: Bools | slice) -> float:
        """Return the sum of the bits of the tokens on some lines."""
        return float((self.entropy[rows] * self.tokens[rows]).sum())


@dataclass(frozen=True)
class EntropyNorms:
    """The mean and the spread of line entropy, for each syntactic type."""

    by_type: dict[str, tuple[float, float]]
    overall: tuple[float, float]

    @classmethod
    def of(cls, files: Sequence[Scored]) -> Self:
        """Measure the lines of some files. A type with few leans on the figures of all lines."""
        if not files:
            return cls({}, (0.0, 1.0))
        names: dict[str, int] = {}
        numbers = [
            [names.setdefault(name, len(names)) for name in file.stream.line_types]
            for file in files
        ]
        types = np.concatenate(
            [np.take(row, file.types) for row, file in zip(numbers, files, strict=True)]
        )
        entropy = np.concatenate([file.entropy for file in files])
        mean, variance = (entropy.mean(), entropy.var()) if len(entropy) else (0.0, 1.0)
        weight = np.bincount(types, minlength=len(names)) + _PRIOR_LINES
        means = (np.bincount(types, entropy, len(names)) + _PRIOR_LINES * mean) / weight
        squares = np.bincount(types, (entropy - means[types]) ** 2, len(names))
        spreads = np.maximum(
            np.sqrt((squares + _PRIOR_LINES * variance) / weight), _SMALLEST_SPREAD
        )
        by_type = dict(zip(names, zip(means.tolist(), spreads.tolist(), strict=True), strict=True))
        return cls(by_type, (float(mean), max(float(variance**0.5), _SMALLEST_SPREAD)))

    def z(self, file: Scored) -> Floats:
        """Return, by line, how many standard deviations its entropy lies above its type's mean."""
        table = np.array([self.by_type.get(name, self.overall) for name in file.stream.line_types])
        mean, spread = table[file.types].T
        z: Floats = (file.entropy - mean) / spread
        return z
