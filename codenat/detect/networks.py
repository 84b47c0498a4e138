"""The shipped networks, which turn a proposal's features into log-odds."""

from functools import cache
from pathlib import Path

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.detect.features import Features, prefixed
from codenat.ngram.network import Network

_AT_ONCE = 4000  # Their inputs fit the processor's cache.


def weights_file(name: str) -> Path:
    return Path(__file__).with_name("weights") / f"{name}.safetensors"


@cache
def _network(name: str) -> Network:
    return Network.load(weights_file(name))


def log_odds(name: str, features: Features, symbols: Ints) -> Floats:
    network = _network(name)
    odds = np.empty(len(symbols), np.float32)
    for first in range(0, len(symbols), _AT_ONCE):
        rows = slice(first, first + _AT_ONCE)
        odds[rows] = network(network.inputs(prefixed("", features, rows)), symbols[rows])[0]
    return odds
