"""Linear interpolation of relative frequencies (Jelinek and Mercer, 1980)."""

from collections.abc import Iterator, Sequence

import numpy as np

from codenat.arrays import Floats, Ints, KeyIndex
from codenat.lm.models.smoothing.estimate import Estimate, Grams
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.grams import Text
from codenat.ngram.table import descend

_SIDE = 12
BUCKETS = _SIDE**2
_ROUNDS = 40
_PRIOR_TOKENS = 2


def _buckets(grams: Grams) -> Ints:
    """Return each context's bucket, whose members share a weight.

    They are about as frequent, and their followers about as varied.
    """
    total = np.maximum(grams.by_context(grams.count), 1)
    per_follower = total / np.maximum(grams.by_context(grams.count > 0), 1)
    row, column = np.minimum([np.log2(total), 2 * np.log2(per_follower)], _SIDE - 1).astype(int)
    bucket: Ints = row * _SIDE + column
    return bucket


def jelinek_mercer(counts: Sequence[Grams], weights: Floats) -> Iterator[Estimate]:
    """Give each order's own estimate a share of the probability: `weights`, (orders, BUCKETS)."""
    for grams, by_bucket in zip(counts, weights, strict=True):
        weight = by_bucket[_buckets(grams)]
        yield Estimate(
            grams.count * weight[grams.context], grams.by_context(grams.count) * (1 - weight)
        )


def fit_weights(counts: Sequence[Grams], vocabulary: Vocabulary, dev: Text) -> Floats:
    """Maximise the likelihood of held-out text by EM. A rare bucket leans on its order's mean."""
    token = vocabulary.number(dev.vocabulary)[dev.token]
    is_start = np.zeros(len(dev), bool)
    is_start[dev.starts[:-1]] = True
    context: Ints = np.zeros(len(dev), np.int64)
    seen = []  # By order: the positions whose context was seen, its bucket, and its estimate.
    for grams in counts:
        gram = descend(KeyIndex(grams.keys), context, token)
        total = np.append(grams.by_context(grams.count), 0)[context]
        at = np.flatnonzero((total > 0) & ~is_start)
        seen.append(
            (at, _buckets(grams)[context[at]], np.append(grams.count, 0)[gram[at]] / total[at])
        )
        context = np.where(is_start, -1, np.roll(gram, 1))

    weights = np.full((len(counts), BUCKETS), 0.5)
    for _ in range(_ROUNDS):
        probability = np.full(len(dev), 1 / (len(vocabulary) + 1))
        parts = []
        for (at, bucket, estimate), weight in zip(seen, weights, strict=True):
            from_order = weight[bucket] * estimate
            probability[at] = from_order + (1 - weight[bucket]) * probability[at]
            parts.append(from_order / probability[at])
        reached = np.ones(len(dev))  # The chance that no longer context gave the token.
        for (at, bucket, _), weight, part in zip(
            seen[::-1], weights[::-1], parts[::-1], strict=True
        ):
            gave, could = (
                np.bincount(bucket, mass, BUCKETS) for mass in (reached[at] * part, reached[at])
            )
            mean = (gave.sum() + 1) / (could.sum() + 2)
            weight[:] = (gave + _PRIOR_TOKENS * mean) / (could + _PRIOR_TOKENS)
            reached[at] *= 1 - part
    return weights
