"""Mix a saved model into the completions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.completion.lexical import ids_of
from codenat.lm.models.protocol import SpelledText, TokenModel

_CONTEXT = 100  # The tokens that the model reads again on each keystroke.
_ADDED = 40  # Its likeliest tokens join the candidates: so many more than were asked for.


@dataclass(frozen=True, eq=False)
class WeightedModel:
    """A model that the user trained, and its share of the mixture with the ranker."""

    model: TokenModel
    weight: float

    def mixed(
        self,
        chances: dict[str, float],
        mass: float,
        before: Hashes,
        spelling: Callable[[int], str],
        allowed: Hashes | None,
        most: int,
    ) -> dict[str, float]:
        """Return the ranker's `chances`, by spelling, mixed with the model's after some tokens.

        Both the chances and the result hold given that the token is one of the `allowed` ids.
        `mass` is the probability of that on the ranker's side.
        """
        ranked, before = ids_of(chances), before[-_CONTEXT:]
        tokens = allowed
        if tokens is None:
            tokens = distinct(np.append(ranked, self.model.vocabulary.ids))
        text = SpelledText([before], {token: spelling(token) for token in before.tolist()})
        predictions = self.model.read(text)
        [row] = predictions.distribution(np.zeros(1, np.float32), np.array([len(text) - 1]), tokens)
        model_shares = self.weight * row.astype(float)
        ranker_share = (1 - self.weight) * mass
        total = 1 if allowed is None else ranker_share + model_shares.sum()
        count = min(most + _ADDED, np.count_nonzero(row))
        likeliest = np.argsort(-model_shares, kind="stable")[:count]
        kept = np.union1d(likeliest, tokens.searchsorted(ranked))
        words = map(spelling, tokens[kept].tolist())
        return {
            word: float((ranker_share * chances.get(word, 0) + share) / total)
            for word, share in zip(words, model_shares[kept], strict=True)
        }
