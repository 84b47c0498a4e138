"""What every language model offers.

At each position a model knows some tokens: its vocabulary and, if it has a cache, the tokens read
so far. It gives each a probability, and keeps the rest for all other tokens together. That rest
is cut into `shares` equal parts, of which an unknown token gets one. A mixture knows more tokens
than its parts and cuts their rests finer, which is why the share is an argument here.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from codenat.arrays import Array, Floats, Hashes, Ints
from codenat.lm.models.pairs import SEPARATOR, sides_of
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.grams import Text


class SpelledText(Text):
    """The text that a model reads.

    `words` spells the tokens by id, for a model that reads inside those that it does not know.
    Of a pair, the text has the target, and `sources` has what an encoder reads.
    """

    def __init__(self, documents: Sequence[Hashes], words: Mapping[int, str] | None = None) -> None:
        super().__init__(documents)
        self.words, self.sources = words or {}, [self.ids[:0]] * len(documents)
        if SEPARATOR in self.vocabulary[-2:]:
            self.sources, targets = sides_of(documents)
            super().__init__(targets)

    def documents(self) -> list[Hashes]:
        """Return each document's tokens, without its boundaries."""
        return [self.ids[first + 1 : stop - 1] for first, stop in pairwise(self.starts)]

    @property
    def predicted(self) -> Ints:
        """The positions that are scored, reading forwards: all but the opening boundaries."""
        return np.delete(np.arange(len(self)), self.starts[:-1])


class Predictions(Protocol):
    """A model's view of a text. Arrays go by position, and depend only on the tokens before it.

    The values at a document's opening boundary mean nothing.
    """

    @property
    def known(self) -> Ints:
        """How many tokens are known."""

    @property
    def rest(self) -> Floats:
        """The probability of all other tokens together."""

    @property
    def features(self) -> Floats:
        """(features, positions): how sure the model can be, for a mixture to weigh it by."""

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        """Return the probability of one token at each position: by default the text's own.

        An unknown one gets that position's `share`.
        """

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        """Return (positions, tokens) probabilities. `tokens` ascend. `share` goes by row."""


class Layout(NamedTuple):
    """A model as it is stored: JSON values, arrays, and the models that it is made of."""

    facts: dict[str, Any]
    arrays: dict[str, Array]
    parts: "tuple[TokenModel, ...]" = ()


class TokenModel(Protocol):
    """A language model over token ids."""

    @property
    def vocabulary(self) -> Vocabulary:
        """The tokens that it knows from training."""

    @property
    def shares(self) -> int:
        """Into how many parts the probability of all unknown tokens is cut.

        There are enough that one share never exceeds 1/V, for V distinct training tokens.
        """

    def read(self, text: SpelledText) -> Predictions:
        """Predict every position of a text."""

    def layout(self) -> Layout:
        """Return what is stored of the model, besides its vocabulary."""

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> "TokenModel":
        """Rebuild a model from its `layout`."""


def probabilities(model: TokenModel, text: SpelledText) -> Floats:
    """Return the probability of each token of the text."""
    predictions = model.read(text)
    return predictions.probability(predictions.rest / np.float32(model.shares))
