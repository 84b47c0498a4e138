"""Mix a saved model into the completions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.completion.lexical import ids_of
from codenat.lm.models.protocol import SpelledText, TokenModel

_CONTEXT = 100  # The tokens that it reads again on each keystroke.
_OFFERED = 40


@dataclass(frozen=True, eq=False)
class WeightedModel:
    model: TokenModel
    weight: float  # Its share of the mixture.

    def mixed(
        self,
        chances: dict[str, float],
        mass: float,
        before: Hashes,
        spelling: Callable[[int], str],
        allowed: Hashes | None,
        most: int,
    ) -> dict[str, float]:
        """`chances` hold given that the token is allowed, which has the probability `mass`."""
        own, before = ids_of(chances), before[-_CONTEXT:]
        tokens = distinct(np.append(own, self.model.vocabulary.ids)) if allowed is None else allowed
        text = SpelledText([before], {key: spelling(key) for key in before.tolist()})
        predictions = self.model.read(text)
        [row] = predictions.distribution(np.zeros(1, np.float32), np.array([len(text) - 1]), tokens)
        theirs = self.weight * row.astype(float)
        ours = (1 - self.weight) * mass
        total = 1 if allowed is None else ours + theirs.sum()
        likeliest = np.argsort(-theirs, kind="stable")[
            : min(most + _OFFERED, np.count_nonzero(row))
        ]
        rows = np.union1d(likeliest, tokens.searchsorted(own))
        spellings = map(spelling, tokens[rows].tolist())
        return {
            each: float((ours * chances.get(each, 0) + share) / total)
            for each, share in zip(spellings, theirs[rows], strict=True)
        }
