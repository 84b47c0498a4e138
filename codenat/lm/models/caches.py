"""The two models with a cache of the document so far: that of a scan, and the classic one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, under_prefix
from codenat.lm.models.protocol import Layout, SpelledText
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import CachePredictions, shipped_weights
from codenat.ngram.experts import (
    EXPERTS,
    FILE,
    FILE_KINDS,
    UNIFORM,
    UNSEEN,
    ExpertCounts,
    has_occurred,
    hits_for,
)
from codenat.ngram.grams import BOUNDARY
from codenat.ngram.mixer import expert_weights, features_of
from codenat.ngram.network import Network
from codenat.ngram.table import Counts, Table


class CacheModelPredictions(CachePredictions):
    """The cache model's predictions, with all that the `Predictions` protocol asks for."""

    def __init__(
        self, batch: Batch, weigh: Callable[[ExpertCounts], Floats] = shipped_weights
    ) -> None:
        super().__init__(batch, weigh)
        self.known: Ints = self._expert_counts.totals[UNIFORM].astype(np.int64) - UNSEEN
        self.rest: Floats = self._per_hit[UNIFORM] * UNSEEN

    @cached_property
    def features(self) -> Floats:
        return features_of(self._expert_counts)

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        hits = self._expert_counts.hits
        if tokens is not None:
            hits = hits_for(self._batch, np.arange(len(tokens)), tokens)
        return np.where(has_occurred(hits), (self._per_hit * hits).sum(axis=0), share)


@dataclass(frozen=True, eq=False)
class CacheModel:
    """The model of `scan` as a `TokenModel`, with counts and a mixer of its own."""

    vocabulary: Vocabulary
    counts: Counts  # Of one table.
    mixer: Network
    shares = UNSEEN

    def read(self, text: SpelledText) -> CacheModelPredictions:
        batch = Batch(self.counts, text.documents(), counted=False)
        return CacheModelPredictions(batch, partial(expert_weights, self.mixer))

    def layout(self) -> Layout:
        [table] = self.counts.tables
        mixer = {f"mixer.{name}": array for name, array in self.mixer.weights.items()}
        return Layout({}, table.to_arrays() | mixer)

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        counts = Counts([Table.from_arrays(layout.arrays)])
        return cls(vocabulary, counts, Network(under_prefix("mixer.", layout.arrays)))


@dataclass(frozen=True, eq=False)
class FileCache:
    """The classic cache (Kuhn and De Mori, 1990; Tu, Su and Devanbu, 2014): the document so far.

    Its orders are interpolated as Witten and Bell do, down to the plain frequency of a token. It
    gives an unknown token nothing, so it is always mixed with another model.
    """

    order: int
    shares = 0

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(np.zeros(0, np.uint64), {})

    def read(self, text: SpelledText) -> "FileCachePredictions":
        return FileCachePredictions(text, self.order)

    def layout(self) -> Layout:
        return Layout({"order": self.order}, {})

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        return cls(layout.facts["order"])


class FileCachePredictions(CacheModelPredictions):
    """The cache model's `Predictions`, with no counts but the document's own.

    Those include its opening boundary, which is no token here.
    """

    def __init__(self, text: SpelledText, order: int) -> None:
        super().__init__(
            Batch(Counts(), text.documents(), counted=False), partial(_witten_bell, order)
        )
        self._ids = text.ids
        self.known = self.known - 1

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        ends = (self._ids if tokens is None else tokens) == BOUNDARY
        return np.where(ends, share, super().probability(share, tokens))

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        return np.where(
            tokens == BOUNDARY, share[:, None], super().distribution(share, positions, tokens)
        )


def _witten_bell(order: int, expert_counts: ExpertCounts) -> Floats:
    """Return (EXPERTS, positions) weights, of which only the file's first `order` have any."""
    weights = np.zeros((EXPERTS, len(expert_counts.previous)), np.float32)
    left = np.ones(len(expert_counts.previous), np.float32)
    for n in range(order - 1, 0, -1):
        total, kinds = expert_counts.context[[FILE + n, FILE_KINDS + n]]
        weights[FILE + n] = left * total / np.maximum(total + kinds, 1)
        left -= weights[FILE + n]
    read = expert_counts.totals[FILE]  # One of these is the opening boundary.
    weights[FILE] = left * read / np.maximum(read - 1, 1)
    return weights
