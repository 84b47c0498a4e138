"""Hold a model that has a cache to a closed vocabulary."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from codenat.arrays import Floats, Hashes, Ints
from codenat.lm.models.protocol import Layout, SpelledText, TokenModel
from codenat.lm.models.vocabulary import UNKNOWN, Vocabulary


@dataclass(frozen=True, eq=False)
class Closed:
    """A `TokenModel` that shows `inner` the unknown token in place of any that it lacks."""

    inner: TokenModel
    shares: int

    @property
    def vocabulary(self) -> Vocabulary:
        return self.inner.vocabulary

    def read(self, text: SpelledText) -> "ClosedPredictions":
        return ClosedPredictions(self.inner, text)

    def layout(self) -> Layout:
        return Layout({"shares": self.shares}, {}, (self.inner,))

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        return cls(layout.parts[0], layout.facts["shares"])


class ClosedPredictions:
    """The inner model's `Predictions`, with the unknown token's probability moved to `rest`."""

    def __init__(self, inner: TokenModel, text: SpelledText) -> None:
        self._vocabulary, self._ids = inner.vocabulary, text.ids
        masked = [self._vocabulary.masked(ids) for ids in text.documents()]
        self._inner = inner.read(SpelledText(masked))

    @property
    def known(self) -> Ints:
        return np.full(len(self._ids), len(self._vocabulary))

    @cached_property
    def rest(self) -> Floats:
        rest = self._inner.rest
        return rest + self._inner.probability(0 * rest, np.full(len(rest), UNKNOWN))

    @property
    def features(self) -> Floats:
        return self._inner.features

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        is_known = self._vocabulary.holds(self._ids if tokens is None else tokens)
        return np.where(is_known, self._inner.probability(share, tokens), share)

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        table = self._inner.distribution(share, positions, tokens)
        table[:, tokens == UNKNOWN] = share[:, None]
        return table
