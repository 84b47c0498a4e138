"""What every language model offers.

At each position a model knows some tokens: its vocabulary and, if it has a cache, the tokens read
so far. It gives each a probability, and keeps the rest for all other tokens together. That rest
is cut into `shares` equal parts, of which an unknown token gets one. A mixture knows more tokens
than its parts and cuts their rests finer, which is why the share is an argument here.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from codenat.arrays import Array, Floats, Hashes, Ints
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.grams import Text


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
        """Of one token at each position: by default the text's own. An unknown one gets `share`."""

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        """Return (positions, tokens) probabilities. `tokens` ascend. `share` goes by row."""


class Layout(NamedTuple):
    """A model as it is stored: JSON values, arrays, and the models that it is made of."""

    facts: dict[str, Any]
    arrays: dict[str, Array]
    parts: "tuple[TokenModel, ...]" = ()


class TokenModel(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def shares(self) -> int:
        """Large enough that one share never exceeds 1/V, for V distinct training tokens."""

    def read(self, text: Text) -> Predictions: ...

    def layout(self) -> Layout: ...

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> "TokenModel": ...


def probabilities(model: TokenModel, text: Text) -> Floats:
    """Return the probability of each token of the text."""
    predictions = model.read(text)
    return predictions.probability(predictions.rest / np.float32(model.shares))
