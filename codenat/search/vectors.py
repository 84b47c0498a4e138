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
"""The vectors into which the pieces of a term are hashed."""
NEAR = 0.4
"""The least cosine of a text that fits a query without having a word of it."""
_SCALE = 255  # Unit vectors are stored as bytes, times this.
_MOST_KEPT = 1 << 16  # Of the vectors that were built from pieces.


def pieces_of(term: str) -> list[int]:
    """Return the buckets of a term's runs of three and four characters, as in fastText."""
    marked = f"<{term}>"
    runs = (marked[at : at + size] for size in (3, 4) for at in range(len(marked) - size + 1))
    return [crc32(run.encode()) % BUCKETS for run in runs]


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to a length of 1. Zeros stay."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def stored(vectors: Floats) -> bytes:
    """Return unit vectors as an index keeps them, with a byte for each dimension."""
    return np.rint(_SCALE * vectors).clip(-127, 127).astype(np.int8).tobytes()


def cosines_with(vector: Floats, table: Array) -> list[float]:
    """Return the cosine of a unit vector with each of some `stored` ones, read as signed bytes."""
    # Whole numbers add up exactly, so the order of the rows changes nothing.
    rows = table.reshape(-1, len(vector)).astype(np.float32)
    cosines: list[float] = (rows @ np.rint(vector * _SCALE).astype(np.float32) / _SCALE**2).tolist()
    return cosines


class Vectors:
    """A table of vectors by term. A vector's length says how much its term tells.

    A term that is not listed is read by its pieces.
    """

    def __init__(self, terms: Sequence[str], rows: Array, scales: Array) -> None:
        """Take quantised rows with their scales: those of the terms, then those of the buckets."""
        self._numbers = {term: row for row, term in enumerate(terms)}
        self._table: Floats = rows * scales.astype(np.float32)[:, None]
        self._built: dict[str, Floats] = {}

    def __contains__(self, term: str) -> bool:
        return term in self._numbers

    def of(self, terms: Sequence[str]) -> Floats:
        """Return a (terms, dimensions) array with each term's vector."""
        numbers = np.array([self._numbers.get(term, -1) for term in terms], int)
        vectors: Floats = self._table[numbers]
        for at in np.flatnonzero(numbers < 0).tolist():
            vectors[at] = self._by_pieces(terms[at])
        return vectors

    def _by_pieces(self, term: str) -> Floats:
        """Return the mean vector of a term's pieces."""
        if (vector := self._built.get(term)) is None:
            if len(self._built) > _MOST_KEPT:
                self._built.clear()
            vector = self._built[term] = self._table[-BUCKETS:][pieces_of(term)].mean(axis=0)
        return vector

    def direction(self, terms: Iterable[str]) -> Floats:
        """Return the unit vector of some terms together. Each counts once."""
        return unit(self.of(sorted(set(terms))).sum(axis=0))

    def coverage(self, wanted: Floats, terms: Sequence[str]) -> float:
        """Return how near some vectors are to their nearest terms, weighed by their lengths."""
        nearest = (wanted @ unit(self.of(terms)).T).max(axis=1, initial=0)
        return float(nearest.sum() / (np.linalg.norm(wanted, axis=1).sum() or 1))


@cache
def shipped_vectors() -> Vectors:
    """Load the vectors that come with codenat."""
    with safe_open(WEIGHTS_FILE, "numpy") as file:
        terms = json.loads(file.metadata()["terms"])
        return Vectors(terms, file.get_tensor("rows"), file.get_tensor("scales"))
