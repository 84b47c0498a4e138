"""The classic cache (Kuhn and De Mori, 1990; Tu, Su and Devanbu, 2014): the document so far.

Its orders are interpolated as Witten and Bell do, down to the plain frequency of a token. It gives
an unknown token nothing, so it is always mixed with another model.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from codenat.arrays import Floats, Hashes, Ints
from codenat.lm.models.protocol import Layout
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import CachePredictions
from codenat.ngram.experts import EXPERTS, FILE, FILE_KINDS, ExpertCounts
from codenat.ngram.grams import BOUNDARY, Text
from codenat.ngram.table import Counts


@dataclass(frozen=True, eq=False)
class FileCache:
    order: int
    shares = 0

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(np.zeros(0, np.uint64), {})

    def read(self, text: Text) -> "FileCachePredictions":
        return FileCachePredictions(text, self.order)

    def layout(self) -> Layout:
        return Layout({"order": self.order}, {})

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        return cls(layout.facts["order"])


class FileCachePredictions(CachePredictions):
    """The counts of a document so far include its opening boundary, which is no token here."""

    def __init__(self, text: Text, order: int) -> None:
        super().__init__(Batch(Counts(), text.documents(), counted=False), partial(_weights, order))
        self._ids = text.ids
        self.known = self.known - 1

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        ends = (self._ids if tokens is None else tokens) == BOUNDARY
        return np.where(ends, share, super().probability(share, tokens))

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        return np.where(
            tokens == BOUNDARY, share[:, None], super().distribution(share, positions, tokens)
        )


def _weights(order: int, evidence: ExpertCounts) -> Floats:
    weights = np.zeros((EXPERTS, len(evidence.previous)), np.float32)
    left = np.ones(len(evidence.previous), np.float32)
    for n in range(order - 1, 0, -1):
        total, kinds = evidence.context[[FILE + n, FILE_KINDS + n]]
        weights[FILE + n] = left * total / np.maximum(total + kinds, 1)
        left -= weights[FILE + n]
    weights[FILE] = left * evidence.totals[FILE] / np.maximum(evidence.totals[FILE] - 1, 1)
    return weights
