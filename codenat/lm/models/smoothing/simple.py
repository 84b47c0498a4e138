"""The smoothers that look at one context at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from codenat.arrays import Floats
from codenat.lm.models.smoothing.estimate import Estimate, Grams


def maximum_likelihood(counts: Sequence[Grams]) -> Iterator[Estimate]:
    """Take relative frequencies as they are, and keep nothing for unseen grams."""
    for grams in counts:
        yield Estimate(grams.count, np.zeros(grams.contexts))


def add_k(counts: Sequence[Grams], k: float, floor: Floats) -> Iterator[Estimate]:
    """Add `k` to the count of every token that `floor` allows.

    Shorter contexts stay uniform, except at a document's start, where there is no longer one.
    """
    for grams in counts:
        is_used = grams.opens | (grams.length == len(counts))
        added = k * np.count_nonzero(floor)
        yield Estimate(grams.count * is_used, np.full(grams.contexts, added))


def witten_bell(counts: Sequence[Grams]) -> Iterator[Estimate]:
    """Make a new token as likely as new tokens have been so far (Witten and Bell, 1991)."""
    for grams in counts:
        yield Estimate(grams.count, grams.by_context(grams.count > 0))
