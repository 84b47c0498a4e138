"""Names for array types, and the few array idioms that the pipeline shares."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.uint64]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def find(haystack: Array, needles: Array) -> Ints:
    """Return each needle's index in a sorted array, or -1 where it is absent."""
    if not len(haystack):
        return np.full(needles.shape, -1)
    at = np.minimum(np.searchsorted(haystack, needles), len(haystack) - 1)
    return np.where(haystack[at] == needles, at, -1)


class Index:
    """Like `find`, and several times faster for many needles in a haystack of 64-bit keys."""

    def __init__(self, haystack: Array) -> None:
        bits, number = len(haystack).bit_length() + 1, np.arange(len(haystack), dtype=np.int32)
        self._haystack, self._shift = haystack, np.uint64(64 - bits)
        self._table, self._is_shared = np.zeros(1 << bits, np.int32), np.zeros(1 << bits, bool)
        self._table[slot := self._slot(haystack)] = number
        displaced = np.flatnonzero(self._table[slot] != number)
        self._is_shared[slot[displaced]] = True
        self._displaced, self._numbers = haystack[displaced], np.append(displaced, -1)

    def _slot(self, keys: Array) -> Ints:
        return (keys.view(np.uint64) * _GOLDEN >> self._shift).view(np.int64)

    def find(self, needles: Array) -> Ints:
        if not len(self._haystack):
            return np.full(len(needles), -1)
        number: Ints = self._table.take(slot := self._slot(needles)).astype(np.intp)
        missed = np.flatnonzero(self._haystack.take(number) != needles)
        number[missed] = -1
        again = missed[self._is_shared.take(slot[missed])]
        number[again] = self._numbers[find(self._displaced, needles[again])]
        return number


def run_starts(values: Array) -> Bools:
    """Mark the first element of each run of equal values."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def combine(*parts: Array | int) -> Hashes:
    """Hash tuples of whole numbers, element by element."""
    key = np.zeros(np.broadcast_shapes((1,), *map(np.shape, parts)), np.uint64)
    for part in parts:
        key ^= np.asarray(part).astype(np.uint64)
        key *= _GOLDEN
        key ^= key >> np.uint64(29)
    return key


def distinct(values: Array) -> Array:
    """Like `np.unique`, which hashes where sorting is faster."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Concatenate `range(start, stop)` for each pair. Return the pair's index, and the values."""
    lengths = np.maximum(stops.astype(np.int64) - starts, 0)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]


def inside(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """Return the arrays whose names begin with the prefix, without it."""
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
