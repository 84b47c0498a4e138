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
    """A figure, with its 95% bootstrap interval over bugs."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Credit:
    """How well one ranking found the bugs.

    AUCEC is the area under its cost-effectiveness curve, in the first 5% or 20% of lines. Partial
    credit counts the share of a bug's lines found. Full credit needs only one.
    """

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
    """Return what it costs to reach each bug, for a reader who takes the highest scores first.

    `score` and `tokens` go by line, and `bugs` holds the indices of each bug's lines. Lines of
    equal score are read in many random orders.
    """
    falling = -score.astype(np.float64)
    order = np.argsort(falling, kind="stable")
    ordered, spent = falling[order], np.append(0, np.cumsum(tokens[order])) / tokens.sum()
    by_bug = []
    for bug in bugs:
        first, last = (
            np.searchsorted(ordered, falling[bug], side)[:, None] for side in ("left", "right")
        )
        draw = rng.random((len(bug), _TIE_DRAWS))
        by_line = (first + np.floor(draw * (last - first)) + 0.5) / len(score)
        line_share = tokens[bug, None] / tokens.sum()
        by_bug.append(
            Costs(
                by_line,
                spent[first] + line_share + draw * (spent[last] - spent[first] - line_share),
            )
        )
    return by_bug


def _estimate(values: Floats) -> Interval:
    """Return the mean over bugs, with its interval. Every scorer gets the same resamples."""
    rng = np.random.default_rng(0)
    means = [values[rng.integers(len(values), size=len(values))].mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Interval(*(round(float(figure), 6) for figure in (values.mean(), low, high)))


def areas_by_bug(reached: Sequence[Floats], budget: float) -> Floats:
    """Return what each bug adds to the area: `budget - c`, for a line that is found at cost c."""
    return np.array([np.maximum(budget - cost, 0).mean() for cost in reached])


def credit_of(name: str, bugs: Sequence[Costs]) -> Credit:
    """Sum up one ranking from the costs of its bugs. Every bug weighs the same."""
    areas = [
        _estimate(areas_by_bug(reached, budget))
        for budget in BUDGETS
        for reached in ([bug.lines for bug in bugs], [bug.lines.min(axis=0) for bug in bugs])
    ]
    recall = _estimate(np.array([(bug.tokens <= TOKEN_BUDGET).mean() for bug in bugs]))
    curve = np.mean(
        [(bug.lines.reshape(-1, 1) <= CURVE_COSTS).mean(axis=0) for bug in bugs], axis=0
    )
    return Credit(name, areas[0], areas[1], areas[2], areas[3], recall, curve.round(4).tolist())
