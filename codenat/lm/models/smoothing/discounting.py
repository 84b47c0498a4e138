"""The smoothers that take a fixed amount from each count."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.lm.models.smoothing.estimate import Estimate, Grams

FALLBACK = (0.5, 1.0, 1.5)
"""For counts of 1, 2 and more, where the corpus gives no estimate. KenLM has the same."""


def _discounted(grams: Grams, count: Ints, discounts: Sequence[float] | Floats) -> Estimate:
    taken = np.array([0, *discounts]).take(count, mode="clip")
    return Estimate(count - taken, grams.by_context(taken))


def _occurring(count: Ints) -> Ints:
    """Return how many grams occur 1, 2, 3 and 4 times."""
    return np.bincount(np.minimum(count, 5), minlength=6)[1:5]


def absolute(
    counts: Sequence[Grams], discount: float | None, note: Callable[[str], None]
) -> Iterator[Estimate]:
    """Ney, Essen and Kneser (1994)."""
    for grams in counts:
        once, twice, *_ = _occurring(grams.count)
        own = discount or (once / (once + 2 * twice) if once and twice else None)
        if not own:
            note(f"too little data at order {grams.length}: using the fixed discount {FALLBACK[0]}")
        yield _discounted(grams, grams.count, [own or FALLBACK[0]])


def adjusted_counts(counts: Sequence[Grams]) -> Iterator[Ints]:
    """Below the top order, a gram counts once for each distinct token that precedes it."""
    for grams, longer in pairwise(counts):
        precursors = np.bincount(longer.suffix, minlength=len(grams.keys))
        yield np.where(grams.opens, grams.count, precursors)
    yield counts[-1].count


def modified_discounts(count: Ints) -> Floats | None:
    """Chen and Goodman's (1998) estimates, if they make sense."""
    n, times = _occurring(count), np.arange(1, 4)
    if not n[:3].all():
        return None
    discounts = times - (times + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
    return discounts if (discounts > 0).all() else None


def kneser_ney(counts: Sequence[Grams], note: Callable[[str], None]) -> Iterator[Estimate]:
    """The modified, interpolated form, as KenLM estimates it (Heafield et al., 2013)."""
    for grams, count in zip(counts, adjusted_counts(counts), strict=True):
        if (discounts := modified_discounts(count)) is None:
            fixed = ", ".join(f"{each:g}" for each in FALLBACK)
            note(f"too little data at order {grams.length}: using the fixed discounts {fixed}")
        yield _discounted(grams, count, FALLBACK if discounts is None else discounts)
