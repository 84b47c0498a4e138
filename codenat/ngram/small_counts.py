"""A column of counts in a byte each. Nearly all long n-grams occur only a few times."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from codenat.arrays import Array, Ints

_LARGE = 255


@dataclass(frozen=True)
class SmallCounts:
    """Counts that are not negative, of which the few that do not fit in a byte are listed apart.

    It stands in for an array that is only ever indexed.
    """

    small: Array  # By row: the count, or `_LARGE`.
    rows: Ints  # Ascending: those that are large,
    large: Ints  # and their counts.

    @classmethod
    def of(cls, counts: Ints) -> Self:
        """Pack a column."""
        rows = np.flatnonzero(counts >= _LARGE)
        return cls(counts.clip(max=_LARGE).astype(np.uint8), rows, counts[rows])

    def __getitem__(self, index: Ints | slice | int) -> Array:
        if isinstance(index, slice):
            index = np.arange(*index.indices(len(self.small)))
        rows = np.ravel(index)
        counts = self.small.take(rows).astype(np.int32)
        is_large = np.flatnonzero(counts == _LARGE)
        counts[is_large] = self.large[self.rows.searchsorted(rows[is_large])]
        return counts.reshape(np.shape(index))


def packed(counts: Ints) -> Ints:
    """Return a column that takes a quarter of the room, and can only be indexed."""
    return cast(Ints, SmallCounts.of(counts))


def column_to_arrays(name: str, column: Ints) -> dict[str, Array]:
    """Return a column, packed or not, as named arrays."""
    stored: object = column
    if isinstance(stored, SmallCounts):
        return {name: stored.small, f"{name}.rows": stored.rows, f"{name}.large": stored.large}
    return {name: column}


def column_from_arrays(name: str, arrays: Mapping[str, Array]) -> Ints:
    """Undo `column_to_arrays`."""
    if f"{name}.rows" not in arrays:
        return arrays[name]
    return cast(Ints, SmallCounts(arrays[name], arrays[f"{name}.rows"], arrays[f"{name}.large"]))
