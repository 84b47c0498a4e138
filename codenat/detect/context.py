"""What a repair is judged by, and the form in which repairs are proposed."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Bools, Floats, Ints, distinct
from codenat.counts.batch import Batch
from codenat.counts.facts import Fact
from codenat.counts.prior import Prior
from codenat.counts.stats import RepositoryStats
from codenat.languages import FOLDER
from codenat.syntax.stream import Role
from codenat.syntax.structure import Structure

Features = dict[str, Array]
"""Columns of equal length, by name. Their order is that of the classifier's inputs."""


class Confusions(NamedTuple):
    operators: list[list[str]]
    literals: list[list[str]]
    opposites: list[list[str]]
    conditions: list[str]
    exits: list[str]


@cache
def confusions() -> Confusions:
    return Confusions(**tomllib.loads((FOLDER / "confusions.toml").read_text("utf-8")))


@dataclass(frozen=True, eq=False)
class DetectorContext:
    """The batch and the batch hold the same files, so their positions agree."""

    batch: Batch
    code: Structure
    bits: Floats  # (2, positions)
    compiled: Bools  # By document.
    wanted: Bools  # By position: where repairs are looked for.
    stats: RepositoryStats
    prior: Prior

    @cached_property
    def open(self) -> Bools:
        """Where an edit may be proposed."""
        imports = np.zeros(self.code.line[-1] + 1, bool)
        imports[self.code.line[self.code.role == Role.IMPORT]] = True
        return self.wanted & ~imports[self.code.line]

    @cached_property
    def surprisal(self) -> Floats:
        mean: Floats = self.bits.mean(axis=0)
        return mean

    @cached_property
    def string_words(self) -> tuple[Ints, Ints]:
        """The subwords inside long strings: their lines, ascending, and their ids."""
        code = self.code
        tokens = [
            start + 1 + each.string_words[:, 0]
            for start, each in zip(code.starts, code.streams, strict=False)
        ]
        subwords = np.concatenate([each.string_words[:, 1] for each in code.streams])
        return code.line[np.concatenate(tokens)], subwords.astype(np.int64)

    @cached_property
    def strays(self) -> dict[str, Bools]:
        """The uses of names that nothing in sight defines."""
        code, bare = self.code, self.code.words.bare
        undefined = (self.stats.count(Fact.DEFINED.of(bare)) == 0)[code.word]
        no_builtin, no_member = (
            (self.prior.count(fact.of(bare)) == 0)[code.word] for fact in (Fact.FREE, Fact.MEMBER)
        )
        member = code.has_role(Role.MEMBER) & undefined
        return {
            "unbound": code.has_role(Role.USE) & (code.bindings.of < 0) & no_builtin,
            "inherited": member & np.roll(code.spelled(*code.semantics.receivers), 2),
            "foreign": member & no_member & (self.stats.frequency(code.words.ids) <= 1)[code.word],
        }

    @cached_property
    def strays_in_file(self) -> dict[str, Ints]:
        """Distinct words by document, so that one slip made twice is not taken for a habit."""
        code, found = self.code, dict[str, Ints]()
        for name, marks in self.strays.items():
            keys = distinct(code.document[marks].astype(np.int64) * code.size + code.word[marks])
            found[name] = np.bincount(keys // code.size, minlength=len(code.streams))
        return found

    def other_strays(self, name: str, at: Ints) -> Ints:
        return self.strays_in_file[name][self.code.document[at]] - self.strays[name][at]

    def following(self, positions: Ints, offsets: Iterable[int]) -> Ints:
        """Return (offsets, positions) words. No n-gram reaches past a document's boundary."""
        places: Ints = positions + np.array(list(offsets), int)[:, None]
        return self.code.word.take(places, mode="clip")

    @cached_property
    def _places(self) -> Ints:
        size = self.code.size
        return np.sort(self.code.word * size + np.arange(size))

    def neighbours(self, positions: Ints, word: Ints) -> tuple[Ints, Ints]:
        """Return the nearest other token with each word before and after each position, or -1."""
        code, base = self.code, word * self.code.size
        at = self._places.searchsorted(base + positions)
        before = self._places[at - 1] - base
        after = self._places.take(at + (code.word[positions] == word), mode="clip") - base
        document = code.document[positions]
        return (
            np.where((before >= code.starts[document]) & (before < positions), before, -1),
            np.where((after < code.starts[document + 1]) & (after > positions), after, -1),
        )

    def count_within(self, word: Ints, spans: Ints) -> Ints:
        first, stop = self._places.searchsorted(word * self.code.size + spans.T)
        count: Ints = stop - first
        return count


def scaled(counts: Array) -> Floats:
    """Put a count on a scale from 0 to about 3, on which none and one lie well apart."""
    counts = np.maximum(counts, 0, dtype=np.float32)
    value: Floats = np.log1p(counts) * np.float32(0.25) + np.minimum(counts, 1) * np.float32(0.5)
    return value


def prefixed(prefix: str, features: Features, rows: Ints | slice = slice(None)) -> Features:
    return {prefix + name: column[rows] for name, column in features.items()}


def stacked(features: Features) -> Floats:
    return np.array(list(features.values()), np.float32)
