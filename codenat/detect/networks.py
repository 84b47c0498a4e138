"""The features of proposals, and the shipped networks that turn them into log-odds.

A network takes its inputs by name. So a feature's name is part of the weights, and a new or
renamed one needs training: see training/README.md.
"""

from functools import cache
from pathlib import Path

import numpy as np

from codenat.arrays import Array, Floats, Ints
from codenat.ngram.network import Network

Features = dict[str, Array]
"""Columns of equal length, by name, with a row for each proposal."""

_AT_ONCE = 4000  # Rows. Their inputs fit the processor's cache.


def scaled(counts: Array) -> Floats:
    """Put a count on a scale from 0 to about 3, on which none and one lie well apart."""
    counts = np.maximum(counts, 0, dtype=np.float32)
    value: Floats = np.log1p(counts) * np.float32(0.25) + np.minimum(counts, 1) * np.float32(0.5)
    return value


def prefixed(prefix: str, features: Features, rows: Ints | slice = slice(None)) -> Features:
    """Return some rows of the features, with a prefix before each name."""
    return {prefix + name: column[rows] for name, column in features.items()}


def weights_file(name: str) -> Path:
    """Return the file that holds the weights of a network."""
    return Path(__file__).with_name("weights") / f"{name}.safetensors"


@cache
def _network(name: str) -> Network:
    return Network.load(weights_file(name))


def log_odds(name: str, features: Features, symbols: Ints) -> Floats:
    """Return the log-odds that a network gives to each proposal's being a real slip."""
    network = _network(name)
    odds = np.empty(len(symbols), np.float32)
    for first in range(0, len(symbols), _AT_ONCE):
        rows = slice(first, first + _AT_ONCE)
        odds[rows] = network(network.inputs(prefixed("", features, rows)), symbols[rows])[0]
    return odds
