"""Fit weights that only compare the lines of one group, such as a snapshot or a commit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats
from codenat.risk.signals import Signals


class Group(NamedTuple):
    signals: Signals
    offset: Floats  # Log-odds that are not fitted.
    fixed: Floats  # By line: what its fix counts for, or 0.


def fit_weights(groups: Sequence[Group], names: Sequence[str], strength: float) -> dict[str, float]:
    """By Newton's method, with a Gaussian prior of that precision on each standardised weight."""
    x = np.hstack([[each.signals[name] for name in names] for each in groups]).astype(float)
    offset, fixed = (np.hstack([each[n] for each in groups]) for n in (1, 2))
    sizes = [len(each.offset) for each in groups]
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    precision, weights = strength * x.var(axis=1) + 1e-3, np.zeros(len(x))
    fixes = np.add.reduceat(fixed, starts)
    for _ in range(12):
        odds = np.exp(weights @ x + offset)
        weighted = x * (odds / np.add.reduceat(odds, starts)[group])
        means = np.add.reduceat(weighted, starts, axis=1)
        curvature = weighted * fixes[group] @ x.T - means * fixes @ means.T + np.diag(precision)
        step = np.linalg.solve(curvature, x @ fixed - means @ fixes - precision * weights)
        weights += step / max(np.abs(step).max(), 1)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def centres_of(every: Sequence[Signals], names: Sequence[str]) -> dict[str, float]:
    return {n: round(float(np.mean([each[n].mean() for each in every])), 3) for n in names}
