"""An n-gram model in backoff form, which is what every estimator makes and an ARPA file holds.

P(w | c) = probability(c w), if that gram is stored, or else backoff(c) * P(w | c[1:])
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, KeyIndex
from codenat.lm.models.protocol import Layout, SpelledText
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.grams import TOKEN_BITS, TOKEN_MASK
from codenat.ngram.table import continuations


class Order(NamedTuple):
    """The grams of one length, as a level of the trie.

    The unigrams are the vocabulary, then the unknown token. The boundary's probability is that
    of a document's end, and its backoff weight that of a document's start.
    """

    keys: Ints
    probability: Floats
    backoff: Floats  # Empty for the longest grams.


@dataclass(frozen=True, eq=False)
class Backoff:
    """A `TokenModel` of stored grams, from the unigrams up."""

    vocabulary: Vocabulary
    orders: list[Order]
    shares: int

    def read(self, text: SpelledText) -> "BackoffPredictions":
        return BackoffPredictions(self, text)

    def layout(self) -> Layout:
        arrays = {
            f"{name}{length}": column
            for length, order in enumerate(self.orders, 1)
            for name, column in order._asdict().items()
        }
        return Layout({"order": len(self.orders), "shares": self.shares}, arrays)

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        orders = [
            Order(*(layout.arrays[f"{name}{length + 1}"] for name in Order._fields))
            for length in range(layout.facts["order"])
        ]
        return cls(vocabulary, orders, layout.facts["shares"])

    @cached_property
    def indexes(self) -> list[KeyIndex]:
        """By order: the index that finds a gram from its key."""
        return [KeyIndex(order.keys) for order in self.orders]

    @cached_property
    def predicts_unknown(self) -> bool:
        """Whether the unknown token has grams of its own, as in a closed vocabulary."""
        bigrams = self.orders[1].keys if len(self.orders) > 1 else np.zeros(0, np.int64)
        return bool((bigrams & TOKEN_MASK == len(self.vocabulary)).any())


class _Context(NamedTuple):
    """The positions whose last n tokens are a stored gram, and that gram."""

    positions: Ints
    gram: Ints
    backoff: Floats


class BackoffPredictions:
    """A backoff model's `Predictions`, refined by one token of context at a time."""

    def __init__(self, model: Backoff, text: SpelledText) -> None:
        self._model = model
        self._token = token = model.vocabulary.number(text.vocabulary)[text.token]
        self._actual = model.orders[0].probability[token]
        self._contexts: list[_Context] = []
        goes_on = np.ones(len(text), bool)
        goes_on[text.starts[1:] - 1] = False
        ends: Ints = np.flatnonzero(goes_on)
        gram = token[ends]
        for n, shorter in enumerate(model.orders[:-1], 1):
            self._contexts.append(_Context(ends + 1, gram, shorter.backoff[gram]))
            ends, gram = self._refine(self._actual, n, token)
            kept = goes_on[ends]
            ends, gram = ends[kept], gram[kept]

    def _refine(self, probability: Floats, n: int, token: Ints) -> tuple[Ints, Ints]:
        """Bring in the nth token of context. Return where a stored gram ends, and the gram."""
        at, context, backoff = self._contexts[n - 1]
        gram = self._model.indexes[n].find(context << TOKEN_BITS | token[at])
        stored = np.flatnonzero(gram >= 0)
        ends, gram = at[stored], gram[stored]
        probability[at] *= backoff
        probability[ends] = self._model.orders[n].probability[gram]
        return ends, gram

    def _of(self, token: Ints) -> Floats:
        """Return the probability of one token at each position, given by its number."""
        probability = self._model.orders[0].probability[token]
        for n in range(1, len(self._model.orders)):
            self._refine(probability, n, token)
        return probability

    @property
    def known(self) -> Ints:
        return np.full(len(self._token), len(self._model.vocabulary))

    @cached_property
    def rest(self) -> Floats:
        if self._model.predicts_unknown:
            return self._of(self.known)
        rest = np.full(len(self._token), self._model.orders[0].probability[-1])
        for context in self._contexts:
            rest[context.positions] *= context.backoff
        return rest

    @property
    def features(self) -> Floats:
        features = np.zeros((len(self._contexts), 2, len(self._token)), np.float32)
        for (is_stored, weight), context in zip(features, self._contexts, strict=True):
            is_stored[context.positions] = 1
            weight[context.positions] = np.log2(context.backoff + 1e-3) / 4
        return features.reshape(-1, len(self._token))

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        vocabulary = self._model.vocabulary
        token = self._token if tokens is None else vocabulary.number(tokens)
        probability = self._actual if tokens is None else self._of(token)
        return np.where(token < len(vocabulary), probability, share)

    @cached_property
    def _index(self) -> Ints:
        """(contexts, positions): where each position is among a context's, or -1."""
        index = np.full((len(self._contexts), len(self._token)), -1)
        for row, context in zip(index, self._contexts, strict=True):
            row[context.positions] = np.arange(len(context.positions))
        return index

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        orders, size = self._model.orders, len(self._model.vocabulary)
        token = self._model.vocabulary.number(tokens)
        column = np.full(size + 1, len(tokens))  # The spare one takes what was not asked for.
        column[token[token < size]] = np.flatnonzero(token < size)
        scale = np.ones(len(positions), np.float32)
        cells = []
        for order, context, index in zip(
            orders[:0:-1], self._contexts[::-1], self._index[::-1], strict=True
        ):
            at = index[positions]
            rows = np.flatnonzero(at >= 0)
            owner, gram = continuations(order.keys, context.gram[at[rows]])
            values = order.probability[gram] * scale[rows][owner]
            cells.append((rows[owner], column[order.keys[gram] & TOKEN_MASK], values))
            scale[rows] *= context.backoff[at[rows]]
        table = np.outer(scale, np.append(orders[0].probability[token], np.float32(0)))
        for row, columns, values in reversed(cells):
            table[row, columns] = values
        table[:, np.flatnonzero(token == size)] = share[:, None]
        return table[:, :-1]
