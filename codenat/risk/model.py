"""The chance that a small fix changes a line within a year: a logistic model over its signals."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from codenat.arrays import Floats
from codenat.risk.signals import Signals
from codenat.sources.exclusions import is_test

OF_SNAPSHOT, OF_CHANGE = (Path(__file__).with_name(each) for each in ("risk.json", "review.json"))
TEST_LOG_ODDS = -2.0
"""A choice, not a fit: the labels leave tests out, and a bug in shipped code matters more."""
SMALL_FIX_LINES = 10


@dataclass(frozen=True)
class RiskModel:
    intercept: float
    weights: dict[str, float]  # By signal.
    centres: dict[str, float]  # By signal: its value on an ordinary line.

    def terms(self, signals: Signals, names: Collection[str] | None = None) -> Floats:
        """Return the log-odds that some signals add. Those of history may be missing."""
        total = np.zeros(len(signals["tokens"]))
        for name, weight in self.weights.items():
            if name in signals and (names is None or name in names):
                total += weight * (signals[name] - self.centres[name])
        return total

    def log_odds(self, path: str, signals: Signals) -> Floats:
        return self.terms(signals) + self.intercept + TEST_LOG_ODDS * is_test(path)


@cache
def shipped_model(file: Path) -> RiskModel:
    return RiskModel(**json.loads(file.read_text("utf-8")))
