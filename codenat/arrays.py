"""Names for array types, and the few array idioms that the pipeline shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.uint64]


def find(haystack: Array, needles: Array) -> Ints:
    """Return each needle's index in a sorted array, or -1 where it is absent."""
    if not len(haystack):
        return np.full(needles.shape, -1)
    at = np.minimum(np.searchsorted(haystack, needles), len(haystack) - 1)
    return np.where(haystack[at] == needles, at, -1)


def run_starts(values: Array) -> Bools:
    """Mark the first element of each run of equal values."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Concatenate `range(start, stop)` for each pair. Return the pair's index, and the values."""
    lengths = np.maximum(stops.astype(np.int64) - starts, 0)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]
