"""The smoothers that take a fixed amount from each count."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.lm.models.smoothing.estimate import Estimate, Grams

FALLBACK = (0.5, 1.0, 1.5)
"""For counts of 1, 2 and more, where the corpus gives no estimate. KenLM has the same."""


def _discounted(grams: Grams, count: Ints, discounts: Sequence[float] | Floats) -> Estimate:
    """Take a discount from each count. The first is for 1, and the last for all large ones."""
    taken = np.array([0, *discounts]).take(count, mode="clip")
    return Estimate(count - taken, grams.by_context(taken))


def _occurring(count: Ints) -> Ints:
    """Return how many grams occur 1, 2, 3 and 4 times."""
    return np.bincount(np.minimum(count, 5), minlength=6)[1:5]


def absolute(
    counts: Sequence[Grams], discount: float | None, note: Callable[[str], None]
) -> Iterator[Estimate]:
    """Take one discount from every count: as given, or as Ney et al. (1994) estimate it."""
    for grams in counts:
        once, twice, *_ = _occurring(grams.count)
        amount = discount or (once / (once + 2 * twice) if once and twice else None)
        if not amount:
            note(f"too little data at order {grams.length}: using the fixed discount {FALLBACK[0]}")
        yield _discounted(grams, grams.count, [amount or FALLBACK[0]])


def _adjusted_counts(counts: Sequence[Grams]) -> Iterator[Ints]:
    """Yield Kneser-Ney's counts for each order.

    Below the top order, a gram counts once for each distinct token that precedes it.
    """
    for grams, longer in pairwise(counts):
        precursors = np.bincount(longer.suffix, minlength=len(grams.keys))
        yield np.where(grams.opens, grams.count, precursors)
    yield counts[-1].count


def modified_discounts(count: Ints) -> Floats | None:
    """Return Chen and Goodman's (1998) discounts for counts of 1, 2 and more, if they are sound."""
    occurring, times = _occurring(count), np.arange(1, 4)
    if not occurring[:3].all():
        return None
    discounts = (
        times
        - (times + 1)
        * occurring[0]
        / (occurring[0] + 2 * occurring[1])
        * occurring[1:]
        / occurring[:3]
    )
    return discounts if (discounts > 0).all() else None


def kneser_ney(counts: Sequence[Grams], note: Callable[[str], None]) -> Iterator[Estimate]:
    """Smooth by modified, interpolated Kneser-Ney, as KenLM does (Heafield et al., 2013)."""
    for grams, count in zip(counts, _adjusted_counts(counts), strict=True):
        if (discounts := modified_discounts(count)) is None:
            fixed = ", ".join(f"{discount:g}" for discount in FALLBACK)
            note(f"too little data at order {grams.length}: using the fixed discounts {fixed}")
        yield _discounted(grams, count, FALLBACK if discounts is None else discounts)
