"""Cost-effectiveness: how many bugs a reader finds who works down a ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from codenat.arrays import Array, Floats, Ints

BUDGETS = (0.05, 0.2)
CHANCE = [budget**2 / 2 for budget in BUDGETS]  # The areas of a random order.
TOKEN_BUDGET = 0.05
CURVE_COSTS = np.linspace(0, 0.2, 81)
_TIE_DRAWS = 200
_RESAMPLES = 1000


@dataclass(frozen=True)
class Interval:
    """With its 95% bootstrap interval over bugs."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Credit:
    """Partial credit counts the share of a bug's lines found. Full credit needs only one."""

    name: str
    aucec_5_partial: Interval
    aucec_5_full: Interval
    aucec_20_partial: Interval
    aucec_20_full: Interval
    recall_5_tokens: Interval
    curve: list[float]  # Partial credit, at each 0.25% of lines from 0 to 20%.


@dataclass(frozen=True)
class Costs:
    """The share of a snapshot read on reaching each line of a bug: (lines, tie breaks)."""

    lines: Floats
    tokens: Floats


def costs(
    score: Array, tokens: Ints, bugs: Sequence[Ints], rng: np.random.Generator
) -> list[Costs]:
    """`bugs` holds the indices of each bug's lines."""
    falling = -score.astype(np.float64)
    order = np.argsort(falling, kind="stable")
    ordered, spent = falling[order], np.append(0, np.cumsum(tokens[order])) / tokens.sum()
    found = []
    for bug in bugs:
        first, last = (
            np.searchsorted(ordered, falling[bug], side)[:, None] for side in ("left", "right")
        )
        draw = rng.random((len(bug), _TIE_DRAWS))
        by_line = (first + np.floor(draw * (last - first)) + 0.5) / len(score)
        own = tokens[bug, None] / tokens.sum()
        found.append(Costs(by_line, spent[first] + own + draw * (spent[last] - spent[first] - own)))
    return found


def estimate(values: Floats) -> Interval:
    """The same seed resamples the same bugs for every scorer."""
    rng = np.random.default_rng(0)
    means = [values[rng.integers(len(values), size=len(values))].mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Interval(*(round(float(each), 6) for each in (values.mean(), low, high)))


def areas_by_bug(reached: Sequence[Floats], budget: float) -> Floats:
    """A bug found at cost c adds budget - c to the area."""
    return np.array([np.maximum(budget - cost, 0).mean() for cost in reached])


def judge(name: str, bugs: Sequence[Costs]) -> Credit:
    """Every bug weighs the same."""
    areas = [
        estimate(areas_by_bug(reached, budget))
        for budget in BUDGETS
        for reached in ([bug.lines for bug in bugs], [bug.lines.min(axis=0) for bug in bugs])
    ]
    recall = estimate(np.array([(bug.tokens <= TOKEN_BUDGET).mean() for bug in bugs]))
    curve = np.mean(
        [(bug.lines.reshape(-1, 1) <= CURVE_COSTS).mean(axis=0) for bug in bugs], axis=0
    )
    return Credit(name, areas[0], areas[1], areas[2], areas[3], recall, curve.round(4).tolist())
