"""A weighted mean of models, with weights that may depend on the context."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints, find, firsts_of
from codenat.lm.models.fitting import BATCH, Examples, fit_weights
from codenat.lm.models.protocol import Layout, Predictions, SpelledText, TokenModel
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.mixer import TOKEN_BUCKETS, bucket_of, softmax
from codenat.ngram.network import Network

_HIDDEN = 24
_EPOCHS = 12
_MOST_STEPS = 3000
_LOOKBACK = (1, 8, 64)
_ROUNDS = 100


class ComponentPredictions:
    """Several models' predictions of one text, each a distribution over the same tokens.

    Those are `known`, the tokens read so far, and `shares` unseen ones. `share` is (models,
    positions): what each model gives a token that it does not know. `active` marks where a model
    knows any.
    """

    def __init__(
        self, text: SpelledText, parts: Sequence[Predictions], known: Hashes, shares: int
    ) -> None:
        self.text, self.parts, self._known = text, parts, known
        first = firsts_of(self._key(text.document, text.token))
        self._first = first = first[find(known, text.ids[first]) < 0]  # Of a new token, by key.
        is_new = np.bincount(first, minlength=len(text))
        new = np.cumsum(is_new) - is_new
        self.known: Ints = len(known) + new - new[text.starts[text.document]]
        self.share: Floats = np.array(
            [part.rest / np.maximum(self.known - part.known + shares, 1) for part in parts],
            np.float32,
        )

        self.active: Bools = np.array([part.known > 0 for part in parts])
        self.active[:, text.starts[:-1]] = True

    def _key(self, document: Ints, token: Ints) -> Ints:
        return document.astype(np.int64) * len(self.text.vocabulary) + token

    def is_unknown(self, positions: Ints, tokens: Hashes) -> Bools:
        """Mark the tokens that no model knows at those positions. The arrays are broadcast."""
        text, token = self.text, find(self.text.vocabulary, tokens)
        keys = self._key(text.document[self._first], text.token[self._first])
        row = find(keys, np.where(token < 0, -1, self._key(text.document[positions], token)))
        is_read = np.append(self._first, len(text))[row] < positions
        unknown: Bools = (find(self._known, tokens) < 0) & ~is_read
        return unknown

    def outside_vocabulary(self, tokens: Hashes) -> Ints:
        """Return the indices of the tokens that no model knows from training."""
        return np.flatnonzero(find(self._known, tokens) < 0)

    def estimates(self, tokens: Hashes | None = None) -> Floats:
        """Return (models, positions) probabilities of one token at each: by default the text's."""
        pairs = zip(self.parts, self.share, strict=True)
        return np.array([part.probability(share, tokens) for part, share in pairs])

    @cached_property
    def actual(self) -> Floats:
        """The `estimates` of the text's own tokens."""
        return self.estimates()

    @cached_property
    def features(self) -> Floats:
        """The models' own features, and how well each has done on the last few tokens."""
        text, index = self.text, np.arange(len(self.text))
        bits = -np.log2(self.actual + 1e-9, dtype=np.float64)
        before = np.cumsum(bits, axis=1) - bits
        first = np.minimum(text.starts[text.document] + 1, index)
        since = [np.maximum(index - reach, first) for reach in _LOOKBACK]
        lately = [(before - before[:, start]) / np.maximum(index - start, 1) / 8 for start in since]
        return np.vstack([*(part.features for part in self.parts), *lately], dtype=np.float32)

    @cached_property
    def symbols(self) -> Ints:
        """By position: the bucket of the token before, for the gate's embedding."""
        return bucket_of(np.roll(self.text.ids, 1))


Gate = Network | Floats
"""Gives the models' weights: from the features, or the same everywhere."""


def _examples(texts: Iterable[ComponentPredictions]) -> Examples:
    batches = []
    for components in texts:
        columns = (
            components.features,
            components.symbols,
            components.actual + np.float32(1e-20),
            components.active,
        )
        batches.append([column[..., components.text.predicted] for column in columns])
    return Examples(*(np.concatenate(column, axis=-1) for column in zip(*batches, strict=True)))


def fit_gate(texts: Iterable[ComponentPredictions], seed: int = 0) -> Network:
    """Fit a network that weighs the models by context. It starts from the best fixed weights."""
    examples, rng = _examples(texts), np.random.default_rng(seed)
    units = (len(examples.features), _HIDDEN, len(examples.estimates))
    gate = Network.random(units, TOKEN_BUCKETS, rng)
    gate.weights["matrix1"] *= 0
    gate.weights["bias1"][:, 0] = np.log(_fixed_weights(examples))
    steps = min(len(examples.symbols) * _EPOCHS // BATCH, _MOST_STEPS)
    return fit_weights(gate, examples, steps, 0.01, rng)


def fit_fixed_gate(texts: Iterable[ComponentPredictions]) -> Floats:
    """Return the models' weights that, used everywhere, make the texts likeliest."""
    return _fixed_weights(_examples(texts))


def _fixed_weights(examples: Examples) -> Floats:
    """Fit fixed weights by EM. One imagined token for each model keeps its weight from zero."""
    estimates = examples.estimates[:, examples.active.all(axis=0)].astype(np.float64)
    weights = np.full(len(estimates), 1 / len(estimates))
    for _ in range(_ROUNDS):
        weights = weights * (estimates @ (1 / (weights @ estimates))) + 1
        weights /= weights.sum()
    return weights.astype(np.float32)


class MixturePredictions:
    """A mixture's `Predictions`: the mean of its parts', as the gate weighs them."""

    def __init__(self, components: ComponentPredictions, gate: Gate, shares: int) -> None:
        self._components = components
        if isinstance(gate, Network):
            self._weights = softmax(
                gate(components.features, components.symbols), components.active
            )
        else:
            self._weights = gate[:, None] * components.active / (gate @ components.active)
        self.known = components.known
        self.rest: Floats = (self._weights * components.share).sum(axis=0) * np.float32(shares)

    @property
    def features(self) -> Floats:
        return self._components.features

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        components = self._components
        estimates = components.actual if tokens is None else components.estimates(tokens)
        mean = (self._weights * estimates).sum(0)
        ids = components.text.ids if tokens is None else tokens
        return np.where(components.is_unknown(np.arange(len(ids)), ids), share, mean)

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        components = self._components
        weights = self._weights[:, positions, None]
        table = np.zeros((len(positions), len(tokens)), np.float32)
        for predictions, part_share, weight in zip(
            components.parts, components.share, weights, strict=True
        ):
            table += weight * predictions.distribution(part_share[positions], positions, tokens)
        others = components.outside_vocabulary(tokens)
        is_unknown = components.is_unknown(positions[:, None], tokens[others])
        table[:, others] = np.where(is_unknown, share[:, None], table[:, others])
        return table


def shares_for(size: int, parts: Sequence[tuple[int, int]]) -> int:
    """Return the shares of a mixture with a vocabulary of that size.

    Each part comes as its own size and shares. The result is the fewest that leave no part with
    fewer shares than it had, counting the tokens that only the others know.
    """
    return max(1, *(shares - (size - part_size) for part_size, shares in parts))


@dataclass(frozen=True, eq=False)
class Mixture:
    """A `TokenModel` that is a weighted mean of others."""

    parts: tuple[TokenModel, ...]
    gate: Gate

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.union(part.vocabulary for part in self.parts if len(part.vocabulary) > 1)

    @cached_property
    def shares(self) -> int:
        sizes = [(len(part.vocabulary), part.shares) for part in self.parts]
        return shares_for(len(self.vocabulary), sizes)

    def read_parts(self, text: SpelledText) -> ComponentPredictions:
        """Have each part read a text, and weigh nothing yet."""
        parts = [part.read(text) for part in self.parts]
        return ComponentPredictions(text, parts, self.vocabulary.ids, self.shares)

    def read(self, text: SpelledText) -> MixturePredictions:
        return MixturePredictions(self.read_parts(text), self.gate, self.shares)

    def layout(self) -> Layout:
        arrays = self.gate.weights if isinstance(self.gate, Network) else {"fixed": self.gate}
        return Layout({}, dict(arrays), self.parts)

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        arrays = layout.arrays
        return cls(layout.parts, arrays["fixed"] if "fixed" in arrays else Network(arrays))
