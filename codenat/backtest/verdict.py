"""Whether risk beats the best of the baselines, from a paired bootstrap over bugs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from codenat.arrays import Floats
from codenat.backtest.curves import BUDGETS, CHANCE, Interval

Outcome = Literal["better", "worse", "unclear"]

RANKS_BY = {
    "random": "a random order",
    "tokens": "the longest lines first",
    "history": "the age of a line and the commits and fixes near it",
    "entropy": "the lines that surprise the model most",
    "z": "entropy against lines of the same kind",
    "weighted z": "z, favouring the kinds of line that were buggy before",
    "risk": "all signals together, which is the order of `codenat scan`",
}
_HEADLINES: dict[Outcome, str] = {
    "better": "Risk does better than the best baseline",
    "worse": "Risk does worse than the best baseline",
    "unclear": "These bugs do not show whether risk does better or worse than the best baseline",
}
_RESAMPLES = 10_000
_TAIL = 0.025


@dataclass(frozen=True)
class Verdict:
    """How risk compares with the baselines, by the area in 5% of lines with partial credit."""

    baseline: str  # The other scorer with the largest area.
    difference: Interval  # Risk's area less the best baseline's.
    outcome: Outcome
    message: str


def _lead_of(risk: Floats, baselines: Floats) -> Interval:
    """Return risk's mean area less the best baseline's. Shapes: (bugs,) and (baselines, bugs).

    The baseline that is best on these bugs may not be the best in truth, so each end is the
    least over all baselines. The true best is one of them, so the lower end needs no correction
    (an intersection-union test). Any of them could pull the upper end down by luck, so they
    share its tail (Bonferroni).
    """
    differences = risk - baselines
    # Most bugs lie past the budget and add nothing, and a bootstrap cannot draw a find that the
    # sample lacks. So, as in the plus-four interval, each side is given one average find.
    padded = np.hstack(
        (differences, np.tile([BUDGETS[0] / 2, -BUDGETS[0] / 2], (len(baselines), 1)))
    )
    rng, size = np.random.default_rng(0), padded.shape[1]
    means = [padded[:, rng.integers(size, size=size)].mean(axis=1) for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [_TAIL, 1 - _TAIL / len(baselines)], axis=0).min(axis=1)
    value = differences.mean(axis=1).min()
    return Interval(*(round(float(figure), 6) for figure in (value, low, high)))


def verdict_of(areas: Mapping[str, Floats]) -> Verdict:
    """Compare risk with the best of the other scorers.

    `areas` holds, by scorer, what each bug adds to its area. All list the bugs in one order.
    """
    baselines = {name: area for name, area in areas.items() if name != "risk"}
    best = max(baselines, key=lambda name: baselines[name].mean())
    lead = _lead_of(areas["risk"], np.array(list(baselines.values())))
    outcome: Outcome = "better" if lead.low > 0 else "worse" if lead.high < 0 else "unclear"
    risk_lift, best_lift = (areas[name].mean() / CHANCE[0] for name in ("risk", best))
    value, low, high = (_signed(area / CHANCE[0]) for area in (lead.value, lead.low, lead.high))
    message = (
        f"{_HEADLINES[outcome]}, `{best}` ({RANKS_BY[best]}). "
        f"In the first {BUDGETS[0]:.0%} of lines, "
        f"risk does {risk_lift:.1f} times as well as chance, "
        f"and that baseline {best_lift:.1f} times. "
        f"The difference is {value}, with a 95% interval from {low} to {high}."
    )
    return Verdict(best, lead, outcome, message)


def _signed(lift: float) -> str:
    """Write a lift with its sign. The verdict turns on that, so it is never rounded to zero."""
    return f"{lift:+.1f}" if abs(lift) >= 0.05 else f"{lift:+.1g}"
