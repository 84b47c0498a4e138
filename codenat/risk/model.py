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

OF_SNAPSHOT = Path(__file__).with_name("risk.json")
OF_CHANGE = Path(__file__).with_name("review.json")
"""The weights for the lines of a whole project, and for those of a change under review."""
TEST_LOG_ODDS = -2.0
"""Chosen, not fitted: the labels leave tests out, and a bug in shipped code matters more."""
SMALL_FIX_LINES = 10  # The most lines that a small fix removes from a file.


@dataclass(frozen=True)
class RiskModel:
    """The coefficients of a logistic regression over a line's signals."""

    intercept: float
    weights: dict[str, float]  # By signal.
    centres: dict[str, float]  # By signal: its value on an ordinary line.

    def terms(self, signals: Signals, names: Collection[str] | None = None) -> Floats:
        """Return, by line, the log-odds that the named signals add: by default, all.

        A signal that is missing, as those of history may be, adds nothing.
        """
        total = np.zeros(len(signals["tokens"]))
        for name, weight in self.weights.items():
            if name in signals and (names is None or name in names):
                total += weight * (signals[name] - self.centres[name])
        return total

    def log_odds(self, path: str, signals: Signals) -> Floats:
        """Return the log-odds of each line's risk."""
        return self.terms(signals) + self.intercept + TEST_LOG_ODDS * is_test(path)


@cache
def shipped_model(file: Path) -> RiskModel:
    """Load the model in `OF_SNAPSHOT` or `OF_CHANGE`, once."""
    return RiskModel(**json.loads(file.read_text("utf-8")))
