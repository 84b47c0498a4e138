"""The places, in the buffer and in other files, where the code went much as it does at the cursor.

An n-gram is lost to one token that differs. Here every token before a place counts, the more the
rarer and the nearer it is, and what stands at the most similar places is a guess for the cursor.
This is a nearest-neighbour language model (Khandelwal et al., 2020) over the tokens themselves.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, count_each, find
from codenat.completion.concordance import Concordance, ShapedText
from codenat.ngram.table import Counts

MEASURES = ("last_tokens", "aligned", "loose", "shapes")
"""How places are compared: by the same tokens at the same distances, the last few or all; by the
same tokens at any distance; and by the same shapes at the same distances."""
SHARPNESS = 14
"""The inverse temperature of the softmax that turns similarities into shares."""

_WINDOW = 48  # The tokens before a place that are compared.
_BACK = np.arange(1, _WINDOW + 1)
_ALIGNED_DECAY = np.array([0.7**_BACK, 1 / (3 + _BACK)], np.float32)
_SHAPE_DECAY = (0.88**_BACK / (0.88**_BACK).sum()).astype(np.float32)
_MOST_PLACES = 256  # That are compared, of one source.
_MOST_OCCURRENCES = 2500  # Of the tokens by which other files are searched.
_RECENT = 4000  # So many of the buffer's tokens help to tell how rare one is.


class SimilarPlaces(NamedTuple):
    """Some places in a text, the most similar first."""

    text: ShapedText
    places: Ints
    similarity: Floats  # (MEASURES, places), from 0 to 1.

    @property
    def ids(self) -> Hashes:
        """The token at each place."""
        return self.text.ids[self.places]


class SimilaritySearch:
    """Finds the places that resemble the end of a buffer's text."""

    def __init__(
        self,
        before: ShapedText,
        opens_line: bool,
        concordance: Concordance,
        counts: Counts,
        without: int,
    ) -> None:
        """`counts` are those of the concordance, but for its file with the number `without`."""
        self.before, self._opens_line = before, opens_line
        self._concordance, self._without = concordance, without
        # The window before the cursor, backwards, and its distinct tokens.
        self._ids, self._shapes = before.ids[::-1][:_WINDOW], before.shapes[::-1][:_WINDOW]
        self._tokens, latest, number = np.unique(self._ids, return_index=True, return_inverse=True)
        self._distance, self._elsewhere = latest + 1, counts.of(self._tokens[None])[0]
        here = count_each(find(self._tokens, before.ids[-_RECENT:]), len(self._tokens))
        size = len(concordance.text.ids) + len(before.ids) + 1
        rarity = np.log(size / (self._elsewhere + here)).clip(0.1).astype(np.float32)

        # What a match is worth. By measure and distance, if it is aligned:
        self._aligned = _ALIGNED_DECAY[:, : len(number)] * rarity[number]
        self._aligned /= self._aligned.sum(axis=1, keepdims=True)
        # By token, wherever it stands:
        self._weight: Floats = rarity / (6 + self._distance)
        self._weight /= self._weight.sum()
        # By token and distance. The last row is for all other tokens.
        ratio = (self._distance[:, None] + 3) / (_BACK + 3)
        self._loose = np.zeros((len(latest) + 1, _WINDOW), np.float32)
        self._loose[:-1] = self._weight[:, None] * np.sqrt(np.minimum(ratio, 1 / ratio))

    @cached_property
    def sources(self) -> dict[str, SimilarPlaces]:
        """The places in the buffer, those in the closest passages, and those of the same shape."""
        before, text = self.before, self._concordance.text
        earlier = np.arange(len(before.ids) - 1, 0, -1)
        shaped = self._concordance.shaped_like(before, self._without)
        return {
            "buffer": self._compared(before, self._alike(before, earlier)),
            "passages": self._compared(text, self._alike(text, self.passages[0])),
            "shaped": self._compared(text, shaped[text.opens_line[shaped] == self._opens_line]),
        }

    @cached_property
    def passages(self) -> tuple[Ints, Floats]:
        """The places in the closest passages of other files, and how close each is, up to 1."""
        rarest = np.argsort(self._elsewhere, kind="stable")
        rarest = rarest[np.cumsum(self._elsewhere[rarest]) <= _MOST_OCCURRENCES]
        return self._concordance.passages(
            self._tokens[rarest], self._distance[rarest], self._weight[rarest], self._without
        )

    def _alike(self, text: ShapedText, places: Ints) -> Ints:
        """Return the places that follow the same shape as the cursor, or like it open a line."""
        follows_alike = (text.shapes[places - 1] == self._shapes[:1, None]).any(axis=0)
        return np.extract(follows_alike | (text.opens_line[places] & self._opens_line), places)

    def _compared(self, text: ShapedText, places: Ints) -> SimilarPlaces:
        """Compare the first of some places with the cursor's."""
        places, size = places[:_MOST_PLACES], len(self._ids)
        window = places[:, None] - _BACK
        ids, shapes = text.ids.take(window, mode="clip"), text.shapes.take(window, mode="clip")
        aligned = self._aligned @ (ids[:, :size] == self._ids).T
        shaped = (shapes[:, :size] == self._shapes) @ _SHAPE_DECAY[:size]
        # A token counts once. Of repeated indices the last wins, so the nearest comes last.
        token = find(self._tokens, ids[:, ::-1])
        loose = np.zeros((len(places), len(self._loose)), np.float32)
        loose[np.arange(len(places))[:, None], token] = self._loose[token, _BACK[::-1] - 1]
        similarity = np.vstack([aligned, loose.sum(axis=1), shaped])
        order = np.argsort(-similarity.sum(axis=0), kind="stable")
        return SimilarPlaces(text, places[order], similarity[:, order])
