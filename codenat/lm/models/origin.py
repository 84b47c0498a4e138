"""Where a saved model came from, and which documents it has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import xxhash

from codenat.arrays import Bools, Floats, Hashes, Ints, combine, distinct, find

_DOUBLINGS = 5  # Runs of 32 tokens,
_SAMPLED = 16  # of which one in this many is kept.
_FEWEST_RUNS = 4


def digests(documents: Sequence[Hashes]) -> Hashes:
    """Return a hash of each document's tokens."""
    data = (ids.astype("<u8", copy=False).tobytes() for ids in documents)
    return np.fromiter(map(xxhash.xxh3_64_intdigest, data), np.uint64, len(documents))


def _sampled_runs(documents: Sequence[Hashes]) -> tuple[Ints, Hashes]:
    """Return a sample of the long runs of tokens: each one's document, and its hash."""
    runs = np.concatenate([np.zeros(0, np.uint64), *documents])
    owner = np.repeat(np.arange(len(documents)), [len(ids) for ids in documents])
    for step in range(_DOUBLINGS):
        runs = combine(runs, np.roll(runs, -(1 << step))) if len(runs) else runs
    at = np.flatnonzero(runs % np.uint64(_SAMPLED) == 0)
    at = at[np.append(owner, -1).take(at + (1 << _DOUBLINGS) - 1, mode="clip") == owner[at]]
    return owner[at], runs[at]


def familiarity(marks: Hashes, documents: Sequence[Hashes], fewest_runs: int = 1) -> Floats:
    """Return the share of each document's runs that is marked, or 2 if the document itself is."""
    owner, runs = _sampled_runs(documents)
    shared = np.bincount(owner, find(marks, runs) >= 0, len(documents))
    total = np.bincount(owner, minlength=len(documents))
    share = shared / np.maximum(total, 1) * (total >= fewest_runs)
    return np.where(find(marks, digests(documents)) >= 0, 2, share)


@dataclass(frozen=True, eq=False)
class Origin:
    """What kind of model a file holds, and what it was trained on."""

    description: str
    families: list[str]  # Empty where the tokens did not come through the lexers.
    marks: Hashes  # Ascending: the documents' digests, and a sample of their long runs of tokens.

    @classmethod
    def of(cls, description: str, families: Sequence[str], documents: Sequence[Hashes]) -> Self:
        """Return the origin of a model that is trained on these documents."""
        marks = np.append(digests(documents), _sampled_runs(documents)[1])
        return cls(description, sorted(families), distinct(marks))

    @classmethod
    def union(cls, description: str, members: Sequence[Self]) -> Self:
        """Return the origin of a mixture, which has seen whatever any member has."""
        families = [set(member.families) for member in members]
        marks = distinct(np.concatenate([member.marks for member in members]))
        return cls(description, sorted(set().union(*families)) if all(families) else [], marks)

    def has_seen(self, documents: Sequence[Hashes]) -> Bools:
        """Mark the training documents, and those that are mostly made of them, such as an edit."""
        return familiarity(self.marks, documents, _FEWEST_RUNS) > 0.75
