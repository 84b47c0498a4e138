"""The counts that a smoother sees, and the one recursion that joins its orders into a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Bools, Floats, Ints, gaps
from codenat.lm.models.backoff import Backoff, Order
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.grams import TOKEN_BITS, TOKEN_MASK, Text, levels

_NOTHING = 1e-9


@dataclass(frozen=True, eq=False)
class Grams:
    """The grams of one length. A context is a gram one token shorter."""

    length: int
    keys: Ints
    suffix: Ints  # The gram without its first token.
    count: Ints
    opens: Bools  # Whether the gram's context begins with the start of a document.
    contexts: int

    @cached_property
    def context(self) -> Ints:
        """By gram: the number of its context."""
        return self.keys >> TOKEN_BITS

    def by_context(self, values: Array) -> Floats:
        """Sum the values of the grams that have each context."""
        return np.bincount(self.context, values, self.contexts).astype(np.float64, copy=False)


class Estimate(NamedTuple):
    """A smoother's view of one order, in counts."""

    kept: Array  # By gram: what it keeps for itself.
    freed: Array  # By context: what goes to the shorter context.


def count_grams(text: Text, vocabulary: Vocabulary, order: int) -> list[Grams]:
    """Count a text's grams of each length, up to `order`.

    The text must have all of the vocabulary, and besides that only the unknown token.
    """
    size = len(vocabulary) + 1
    count: Ints = np.bincount(text.token, minlength=size)
    count[0] //= 2  # The boundary is predicted at a document's end alone.
    by_length = [Grams(1, np.arange(size), np.zeros(size, int), count, np.zeros(size, bool), 1)]
    opens = np.arange(size) == 0
    trie = levels(text, order)
    next(trie)
    for length, level in enumerate(trie, 2):
        count = gaps(np.flatnonzero(level.is_first), len(level.is_first))
        opens = opens[level.prefix]
        by_length.append(
            Grams(length, level.keys, level.suffix, count, opens, len(by_length[-1].keys))
        )
    return by_length


def assemble(
    counts: Sequence[Grams],
    estimates: Iterator[Estimate],
    floor: Floats,
    vocabulary: Vocabulary,
    *,
    katz: bool,
    shares: int,
    cutoffs: Sequence[int],
) -> Backoff:
    """Interpolate each order with the next shorter one, and the unigrams with `floor`.

    With `katz`, what a context frees goes only to the tokens that never followed it. A gram
    whose count does not exceed its order's cut-off frees all that it had, as in KenLM's pruning.
    """
    probabilities: list[Floats] = []
    backoffs: list[Floats] = []
    for grams, (kept, freed), cutoff in zip(counts, estimates, cutoffs, strict=True):
        stays = grams.count > cutoff if cutoff else True
        if cutoff:
            kept, freed = kept * stays, freed + grams.by_context(kept * np.logical_not(stays))
        shorter = probabilities[-1][grams.suffix] if probabilities else floor
        backs_off = katz and grams.length > 1
        if backs_off:
            unseen = 1 - grams.by_context(shorter * stays)
            freed = freed * (unseen > _NOTHING)
        total = grams.by_context(kept) + freed
        weight = np.divide(freed, total, out=np.ones(len(total)), where=total > 0)
        probability = kept / np.where(total > 0, total, 1)[grams.context]
        if backs_off:
            weight /= np.maximum(unseen, _NOTHING)
        else:
            probability += weight[grams.context] * shorter
        probabilities.append(probability)
        backoffs.append(weight)
    columns = zip(counts, probabilities, [*backoffs[1:], np.zeros(0)], strict=True)
    orders = [
        Order(grams.keys, p.astype(np.float32), b.astype(np.float32)) for grams, p, b in columns
    ]
    return Backoff(vocabulary, _pruned(orders, counts, cutoffs) if any(cutoffs) else orders, shares)


def _pruned(orders: list[Order], counts: Sequence[Grams], cutoffs: Sequence[int]) -> list[Order]:
    """Drop the grams that are cut off, and number the contexts anew.

    The cut-offs must not fall with the order. Then a gram that stays keeps its prefix and suffix.
    """
    pruned, context = [], np.zeros(1, np.int64)
    for (keys, probability, backoff), grams, cutoff in zip(orders, counts, cutoffs, strict=True):
        stays = (grams.count > cutoff) | (not cutoff)
        keys = context[grams.context] << TOKEN_BITS | keys & TOKEN_MASK
        pruned.append(Order(keys[stays], probability[stays], backoff[stays[: len(backoff)]]))
        context = np.cumsum(stays) - 1
    return pruned
