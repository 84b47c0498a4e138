"""The tokens that a model has been trained on."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from codenat.arrays import Array, Bools, Hashes, Ints, find
from codenat.ngram.grams import BOUNDARY

UNKNOWN = np.uint64(2**64 - 1)
"""The token that stands for all others. As with the boundary, no spelling has this id."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The boundary is a token too: a model predicts where a document ends."""

    ids: Hashes  # Ascending, so the boundary is first.
    spellings: Array  # A JSON list in ASCII, read only if a spelling is asked for.

    @classmethod
    def of(cls, ids: Hashes, words: Mapping[int, str]) -> Self:
        """Keep those of the ids that have a spelling."""
        ids = np.union1d(ids, [BOUNDARY])
        kept = [each for each in ids.tolist() if each in words]
        text = json.dumps([words[each] for each in kept], separators=(",", ":"))
        return cls(np.array([BOUNDARY, *kept], np.uint64), np.frombuffer(text.encode(), np.uint8))

    @classmethod
    def union(cls, members: Iterable[Self]) -> Self:
        first, *others = members
        if all(each == first for each in others):
            return first
        words = {key: word for each in (first, *others) for key, word in each.words.items()}
        return cls.of(np.fromiter(words, np.uint64, len(words)), words)

    @cached_property
    def words(self) -> dict[int, str]:
        """Each token's spelling by its id, the boundary aside."""
        return dict(zip(self.ids[1:].tolist(), json.loads(self.spellings.tobytes()), strict=True))

    def __len__(self) -> int:
        return len(self.ids)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and np.array_equal(self.ids, other.ids)

    def number(self, ids: Hashes) -> Ints:
        """Return each token's index. That of any other token is one past the last."""
        found = find(self.ids, ids)
        return np.where(found < 0, len(self), found)

    def holds(self, ids: Hashes) -> Bools:
        return find(self.ids, ids) >= 0

    def masked(self, ids: Hashes) -> Hashes:
        return np.where(self.holds(ids), ids, UNKNOWN)
