"""The inputs of a detector's network, by name."""

import numpy as np

from codenat.arrays import Array, Floats, Ints

Features = dict[str, Array]
"""Columns of equal length."""


def scaled(counts: Array) -> Floats:
    """Put a count on a scale from 0 to about 3, on which none and one lie well apart."""
    counts = np.maximum(counts, 0, dtype=np.float32)
    value: Floats = np.log1p(counts) * np.float32(0.25) + np.minimum(counts, 1) * np.float32(0.5)
    return value


def prefixed(prefix: str, features: Features, rows: Ints | slice = slice(None)) -> Features:
    return {prefix + name: column[rows] for name, column in features.items()}
