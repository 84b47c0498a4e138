"""Good-Turing discounts, for Katz's (1987) backoff."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.lm.models.smoothing.discounting import FALLBACK
from codenat.lm.models.smoothing.estimate import Estimate, Grams

RELIABLE = 5
"""Larger counts are not discounted."""


def turing_mass(count: Ints, largest: int) -> Floats:
    """Return, for r from 0, the probability of all kinds seen r times: (r + 1) N(r + 1) / N."""
    kinds = np.bincount(np.minimum(count, largest + 2), minlength=largest + 3)[1:-1]
    mass: Floats = np.arange(1, largest + 2) * kinds / max(count.sum(), 1)
    return mass


def katz_ratios(count: Ints) -> Floats | None:
    """Return the part that each count from 1 keeps. The cut-off falls until all are sound."""
    mass = turing_mass(count, RELIABLE)
    for cutoff in range(RELIABLE, 1, -1):
        if mass[:cutoff].all() and mass[cutoff] < mass[0]:
            common = mass[cutoff] / mass[0]
            ratios: Floats = (mass[1 : cutoff + 1] / mass[:cutoff] - common) / (1 - common)
            if ((ratios > 0) & (ratios <= 1)).all():
                return ratios
    return None


def good_turing(counts: Sequence[Grams], note: Callable[[str], None]) -> Iterator[Estimate]:
    """Discount small counts by Katz's ratios or, where there are none, by a fixed amount."""
    for grams in counts:
        if (ratios := katz_ratios(grams.count)) is None:
            note(
                f"the counts of order {grams.length} do not suit Good-Turing: "
                f"taking {FALLBACK[0]} from each"
            )
            kept = np.maximum(grams.count - FALLBACK[0], 0)
        else:
            kept = grams.count * np.array([1, *ratios, 1]).take(grams.count, mode="clip")
        freed = grams.by_context(grams.count - kept)
        # A context of large counts alone would leave nothing, so it is taken to be seen once more.
        yield Estimate(kept, np.where(freed > 0, freed, 1))
