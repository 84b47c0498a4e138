"""Names for array types, and the few array idioms that the pipeline shares."""

import threading
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.uint64]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing.
_KEYS_A_LOOKUP = 3  # A binary search costs as much as hashing this many keys.
_WORTH_SORTING = 1000  # Searches in ascending order stay in the processor's cache.
_KEYS_AT_ONCE = 1 << 20
_SHIFT, _HALF = np.uint64(29), np.uint64(32)
_hashing = threading.Lock()


def find(haystack: Array, needles: Array) -> Ints:
    """Return each needle's index in a sorted array, or -1 where it is absent."""
    if not len(haystack):
        return np.full(needles.shape, -1)
    at = _search(haystack[:-1], needles)
    return np.where(haystack[at] == needles, at, -1)


def _search(haystack: Array, needles: Array) -> Ints:
    """Do what `np.searchsorted` does, but faster for many needles in no order."""
    if needles.ndim != 1 or min(len(haystack), len(needles)) <= _WORTH_SORTING:
        return haystack.searchsorted(needles)
    order, at = needles.argsort(), np.empty(len(needles), np.intp)
    at[order] = haystack.searchsorted(needles[order])
    return at


class KeyIndex:
    """An index that does what `find` does, for sorted 64-bit keys that are searched often.

    Once enough has been looked up, it builds a hash table. That is several times as fast as a
    binary search, and does not slow down as the keys grow.
    """

    def __init__(self, haystack: Array) -> None:
        self._haystack, self._lookups = haystack, 0
        self._hash_table: _HashTable | None = None

    def __len__(self) -> int:
        return len(self._haystack)

    def find(self, needles: Array) -> Ints:
        """Return each needle's index among the keys, or -1 where it is absent."""
        if self._hash_table is None:
            self._lookups += needles.size
            if not 0 < len(self._haystack) < _KEYS_A_LOOKUP * self._lookups:
                return find(self._haystack, needles)
            with _hashing:
                self._hash_table = self._hash_table or _HashTable(
                    self._haystack, **self.hash_table()
                )
        return self._hash_table.find(needles.ravel()).reshape(needles.shape)

    def hash_table(self) -> dict[str, Array]:
        """Build the arrays of the hash table.

        A slot of `table` holds one key's index, or its complement if other keys hash to that slot
        too. Those others are the sorted `displaced`, and their indices are `numbers`.
        """
        keys = self._haystack
        table = np.zeros(2 * len(self) + min(2 * len(self), _KEYS_AT_ONCE), np.int32)
        turned_away = []
        for first in range(0, len(keys), _KEYS_AT_ONCE):
            slot = _slots(keys[first : first + _KEYS_AT_ONCE], len(table))
            table[slot] = np.arange(first, first + len(slot), dtype=np.int32)
        for first in range(0, len(keys), _KEYS_AT_ONCE):
            slot = _slots(keys[first : first + _KEYS_AT_ONCE], len(table))
            holder = np.maximum(held := table[slot], ~held)
            displaced = np.flatnonzero(
                holder != np.arange(first, first + len(slot), dtype=np.int32)
            )
            table[slot[displaced]] = ~holder[displaced]
            turned_away.append(displaced + first)
        numbers = np.concatenate([*turned_away, [-1]], dtype=np.int32)
        return {"table": table, "numbers": numbers, "displaced": keys[numbers[:-1]]}

    def adopt(self, hash_table: Mapping[str, Array]) -> None:
        """Use a `hash_table` that another process has built."""
        self._hash_table = _HashTable(self._haystack, **hash_table)


def _slots(keys: Array, size: int) -> Ints:
    """Hash each key to a slot of a table of that size."""
    slots = keys.view(np.uint64) * _GOLDEN
    slots >>= _HALF
    slots *= np.uint64(size)
    slots >>= _HALF
    return slots.view(np.int64)


class _HashTable:
    """Looks keys up in the arrays of `KeyIndex.hash_table`."""

    def __init__(self, haystack: Array, table: Ints, numbers: Ints, displaced: Array) -> None:
        self._haystack, self._table = haystack, table
        self._numbers, self._displaced = numbers, displaced

    def find(self, needles: Array) -> Ints:
        held = self._table.take(_slots(needles, len(self._table)))
        number: Ints = (held ^ (held >> 31)).astype(np.intp)  # Undoes a complement.
        missed = self._haystack.take(number) != needles
        again = np.flatnonzero(missed & (held < 0))
        number |= -missed.view(np.int8)  # Makes it -1 where the key differs.
        number[again] = self._numbers[find(self._displaced, needles[again])]
        return number


def run_starts(values: Array) -> Bools:
    """Mark the first element of each run of equal values."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def gaps(starts: Ints, end: int) -> Ints:
    """Return the distance from each start to the next, and from the last to `end`.

    It is `np.diff`, at a fifth of its fixed cost.
    """
    distances = np.empty_like(starts)
    distances[:-1], distances[-1:] = starts[1:], end
    distances -= starts
    return distances


def ordinals(groups: Array) -> Ints:
    """Number the elements of each run of equal values, from 0."""
    index = np.arange(len(groups))
    numbers: Ints = index - np.maximum.accumulate(index * run_starts(groups))
    return numbers


def highest(groups: Ints, values: Array, most: int) -> Ints:
    """Return the indices of the `most` highest values of each group.

    They are ordered by group, and then from the highest down. Equal values keep their order.
    """
    order = np.lexsort((-values, groups))
    return order[ordinals(groups[order]) < most]


def combine(*parts: Array | int) -> Hashes:
    """Hash tuples of whole numbers, element by element."""
    key: Hashes = np.zeros(1, np.uint64)
    for part in parts:
        key = key ^ np.asarray(part).astype(np.uint64, copy=False)
        key *= _GOLDEN
        key ^= key >> _SHIFT
    return key


def firsts_of(keys: Array) -> Ints:
    """Return where each distinct key first stands. `np.unique` needs a stable sort for that."""
    order = keys.argsort()
    return np.minimum.reduceat(order, np.flatnonzero(run_starts(keys[order])))


def distinct(values: Array) -> Array:
    """Return the distinct values in order. `np.unique` hashes, where sorting is faster."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def first_distinct(ids: Hashes, most: int) -> Hashes:
    """Return the first `most` distinct ids, in the order in which they come."""
    return np.array(list(dict.fromkeys(ids.tolist()))[:most], np.uint64)


def count_each(indices: Ints, size: int) -> Ints:
    """Count how often each of `size` indices occurs. The -1 that `find` gives is none of them."""
    return np.bincount(indices + 1, minlength=size + 1)[1:]


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Concatenate `range(start, stop)` for each pair, and return each value's pair and itself.

    The starts [2, 7] and the stops [4, 8] give [0, 0, 1] and [2, 3, 7].
    """
    lengths = np.maximum(stops.astype(np.int64) - starts, 0)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]


def covered(starts: Ints, stops: Ints, size: int) -> Bools:
    """Mark those of `size` indices that lie in any `range(start, stop)`."""
    opened = np.bincount(starts, minlength=size + 1) - np.bincount(stops, minlength=size + 1)
    return np.cumsum(opened[:-1]) > 0


def code_points(text: str) -> Array:
    """Return a text as an array, with an element for each character."""
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def under_prefix(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """Return the arrays whose names begin with the prefix, without it."""
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def sigmoid(logit: Floats) -> Floats:
    """Turn log-odds into probabilities, without overflow."""
    return np.exp(-np.logaddexp(0, -logit))
