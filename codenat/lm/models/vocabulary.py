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
    """A set of tokens with their spellings.

    The boundary is a token too: a model predicts where a document ends.
    """

    ids: Hashes  # Ascending, so the boundary is first.
    spellings: Array  # A JSON list in ASCII, read only if a spelling is asked for.

    @classmethod
    def of(cls, ids: Hashes, words: Mapping[int, str]) -> Self:
        """Keep those of the ids that have a spelling."""
        ids = np.union1d(ids, [BOUNDARY])
        kept = [key for key in ids.tolist() if key in words]
        text = json.dumps([words[key] for key in kept], separators=(",", ":"))
        return cls(np.array([BOUNDARY, *kept], np.uint64), np.frombuffer(text.encode(), np.uint8))

    @classmethod
    def union(cls, members: Iterable[Self]) -> Self:
        """Return the vocabulary of the tokens that any member has."""
        first, *others = members
        if all(member == first for member in others):
            return first
        words = {key: word for member in (first, *others) for key, word in member.words.items()}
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
        index = find(self.ids, ids)
        return np.where(index < 0, len(self), index)

    def holds(self, ids: Hashes) -> Bools:
        """Mark the tokens that are in the vocabulary."""
        return find(self.ids, ids) >= 0

    def masked(self, ids: Hashes) -> Hashes:
        """Return the tokens, with `UNKNOWN` in place of each that is not in the vocabulary."""
        return np.where(self.holds(ids), ids, UNKNOWN)
