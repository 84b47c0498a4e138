"""Small vectors in which terms that mean the same lie near. training/vectors.py makes them."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from safetensors import safe_open

from codenat.arrays import Array, Floats

WEIGHTS_FILE = Path(__file__).with_name("vectors.safetensors")
BUCKETS = 4096
_MOST_KEPT = 1 << 16


def pieces_of(term: str) -> list[int]:
    """Return the buckets of a term's runs of three and four characters, as in fastText."""
    marked = f"<{term}>"
    runs = (marked[at : at + size] for size in (3, 4) for at in range(len(marked) - size + 1))
    return [crc32(each.encode()) % BUCKETS for each in runs]


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to a length of 1. Zeros stay."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class Vectors:
    """A vector's length says how much its term tells. A term without one is read by its pieces."""

    def __init__(self, terms: Sequence[str], rows: Array, scales: Array) -> None:
        """The rows are those of the terms, and then those of the buckets."""
        self.terms, self._numbers = terms, {term: n for n, term in enumerate(terms)}
        self._table: Floats = rows * scales.astype(np.float32)[:, None]
        self._spelled: dict[str, Floats] = {}

    def __contains__(self, term: str) -> bool:
        return term in self._numbers

    def of(self, terms: Sequence[str]) -> Floats:
        """Return (terms, dimensions)."""
        numbers = np.array([self._numbers.get(each, -1) for each in terms], int)
        found: Floats = self._table[numbers]
        for at in np.flatnonzero(numbers < 0).tolist():
            found[at] = self._by_pieces(terms[at])
        return found

    def _by_pieces(self, term: str) -> Floats:
        if (found := self._spelled.get(term)) is None:
            if len(self._spelled) > _MOST_KEPT:
                self._spelled.clear()
            found = self._spelled[term] = self._table[-BUCKETS:][pieces_of(term)].mean(axis=0)
        return found

    def text(self, terms: Iterable[str]) -> Floats:
        """Return the direction of some terms together. Each counts once."""
        return unit(self.of(sorted(set(terms))).sum(axis=0))

    def coverage(self, wanted: Floats, terms: Sequence[str]) -> float:
        """Return how near some vectors are to their nearest terms, weighed by their lengths."""
        nearest = (wanted @ unit(self.of(terms)).T).max(axis=1, initial=0)
        return float(nearest.sum() / (np.linalg.norm(wanted, axis=1).sum() or 1))


@cache
def shipped_vectors() -> Vectors:
    with safe_open(WEIGHTS_FILE, "numpy") as file:
        terms = json.loads(file.metadata()["terms"])
        return Vectors(terms, file.get_tensor("rows"), file.get_tensor("scales"))
