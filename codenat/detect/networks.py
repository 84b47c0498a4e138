"""The shipped networks, which turn a proposal's features into log-odds."""

from functools import cache
from pathlib import Path

from codenat.arrays import Floats, Ints
from codenat.detect.features import Features
from codenat.models.network import Network


def weights_file(name: str) -> Path:
    return Path(__file__).with_name("weights") / f"{name}.safetensors"


@cache
def _network(name: str) -> Network:
    return Network.load(weights_file(name))


def log_odds(name: str, features: Features, symbols: Ints) -> Floats:
    network = _network(name)
    odds: Floats = network(network.inputs(features), symbols)[0]
    return odds
