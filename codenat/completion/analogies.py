"""Guess a name by analogy with similar places, where the names were others.

In `rows = load(); show(rows)`, the argument repeats the name that stood before `= load`. So after
`cells = load(); show(`, that place votes for `cells`, which stands just so.
"""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, firsts_of
from codenat.completion.concordance import ShapedText
from codenat.completion.similar_places import SHARPNESS, SimilarPlaces

ANTECEDENTS = ("latest", "earliest")
"""The earlier uses of a place's name that are sought again before the cursor."""

_MOST_PLACES = 16
_BACK = np.arange(1, 401)  # An antecedent lies within so many tokens.
_EARLIEST = 100  # The earliest lies within so many, unless the latest is further off.
_NEIGHBOURS = np.array([-2, -1, 1, 2, 3])  # Offsets from an antecedent.
_WORTH = np.array([2, 4, 4, 2, 1], np.float32)  # Of each neighbour that is the same, in log-odds.
_LATEST_WORTH = 2  # Where the antecedent was the latest use, of a token that is one too.


class Votes(NamedTuple):
    """What the places of one source say of the tokens before the cursor."""

    shares: Floats  # (ANTECEDENTS, `Analogies.tokens`)
    new: float  # The share of the places whose name had no antecedent.


class Analogies:
    """The names and literals shortly before a cursor, for which similar places may vote."""

    def __init__(self, before: ShapedText) -> None:
        cursor = len(before.ids)
        tokens = cursor - _BACK[:cursor]
        self.tokens: Ints = np.extract(before.is_chosen_freely(tokens), tokens)  # The latest first.
        self._log_distance = _log_distance(cursor - self.tokens)
        self._neighbours = _neighbours(before.ids, self.tokens, cursor - self.tokens, 0).T
        self._bonus = np.zeros((len(ANTECEDENTS), 1, len(self.tokens)), np.float32)
        self._bonus[0, 0, firsts_of(before.ids[self.tokens])] = _LATEST_WORTH

    def votes(self, similar: SimilarPlaces) -> Votes:
        """Return the votes of the most similar places that hold a name or a literal."""
        rows = np.flatnonzero(similar.text.is_chosen_freely(similar.places))[:_MOST_PLACES]
        if not len(rows) or not len(self.tokens):
            return Votes(np.zeros((len(ANTECEDENTS), len(self.tokens))), 0.0)
        ids, places = similar.text.ids, similar.places[rows]
        weight = np.exp(SHARPNESS * similar.similarity[:, rows].mean(axis=0))
        is_same = ids.take(places[:, None] - _BACK, mode="clip") == ids[places, None]
        weight *= is_same.any(axis=1) / weight.sum()
        latest = _BACK[is_same.argmax(axis=1)]
        earliest = (is_same[:, :_EARLIEST] * _BACK[:_EARLIEST]).max(axis=1)
        distance = np.array([latest, np.maximum(earliest, latest)])
        # (ANTECEDENTS, places, tokens): how well each token plays the part of each antecedent.
        neighbours = _neighbours(ids, places - distance, distance, 1)
        fit = _WORTH @ (neighbours[..., None] == self._neighbours) + self._bonus
        odds = np.exp(fit - 2 * np.abs(_log_distance(distance)[..., None] - self._log_distance))
        return Votes(weight @ (odds / odds.sum(axis=2, keepdims=True)), 1 - float(weight.sum()))


def _log_distance(distance: Ints) -> Floats:
    scaled: Floats = np.log(distance + 4, dtype=np.float32)
    return scaled


def _neighbours(ids: Hashes, tokens: Ints, distance: Ints, blank: int) -> Hashes:
    """Return the ids around each token, in a last axis. From its `distance` on they are `blank`."""
    around = ids.take(tokens[..., None] + _NEIGHBOURS, mode="clip")
    return np.where(distance[..., None] > _NEIGHBOURS, around, np.uint64(blank))
