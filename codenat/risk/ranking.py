"""Work out the risk of each line of a file, from its scores and its history.

Risk is the chance that a small fix changes a line within a year. A logistic model gives it.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from codenat.arrays import Floats, sigmoid
from codenat.detect.suspects import Suspects
from codenat.ngram.lines import EntropyNorms, Scored
from codenat.risk.signals import (
    Signals,
    entropy_signals,
    history_signals,
    repair_signals,
    shape_signals,
)
from codenat.sources.exclusions import is_test

if TYPE_CHECKING:
    from codenat.history.past import Past

RISK_DIGITS = 8  # The decimals of a risk in a report.
OF_SNAPSHOT = Path(__file__).with_name("risk.json")
OF_CHANGE = Path(__file__).with_name("review.json")
"""The weights for the lines of a whole project, and for those of a change under review."""
TEST_RISK_OFFSET = -2.0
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
        return self.terms(signals) + self.intercept + TEST_RISK_OFFSET * is_test(path)


@cache
def shipped_model(file: Path) -> RiskModel:
    """Load the model in `OF_SNAPSHOT` or `OF_CHANGE`, once."""
    return RiskModel(**json.loads(file.read_text("utf-8")))


@dataclass(frozen=True, eq=False)
class Ranked:
    """A file with the figures of its lines. Arrays have an element for each line of `scored`."""

    path: str
    scored: Scored
    suspects: Suspects
    z: Floats
    signals: Signals
    model: RiskModel

    @cached_property
    def risk(self) -> Floats:
        """The chance that a small fix changes each line within a year."""
        return sigmoid(self.model.log_odds(self.path, self.signals))


class UsualEntropy(NamedTuple):
    """How surprising the lines of one language family usually are in a project.

    A small project surprises the model everywhere, so what counts is a line's excess over this.
    """

    norms: EntropyNorms
    means: dict[str, float]  # Of the signals that count by their excess.

    @classmethod
    def of(cls, sample: Sequence[Scored]) -> Self:
        """Measure a sample of the family's files."""
        signals = list(map(entropy_signals, sample))
        lines = max(sum(len(file.numbers) for file in sample), 1)
        means = {
            name: float(sum(of_file[name].sum() for of_file in signals)) / lines
            for name in ("mean", "sum")
        }
        return cls(EntropyNorms.of(sample), means)


def rank_file(
    path: str,
    family: str,
    scored: Scored,
    suspects: Suspects,
    usual: UsualEntropy,
    past: "Past | None",
) -> Ranked:
    """Measure the signals of each line of a file. Without a `past`, history adds none."""
    signals = {
        name: values - usual.means.get(name, 0) for name, values in entropy_signals(scored).items()
    }
    signals |= repair_signals(suspects) | shape_signals(scored, family)
    if past:
        signals |= history_signals(scored, past, past.file(path, len(scored.stream.line_start)))
    signals = {name: values.astype(np.float32) for name, values in signals.items()}
    z = usual.norms.z(scored)
    return Ranked(path, scored, suspects, z, signals, shipped_model(OF_SNAPSHOT))
