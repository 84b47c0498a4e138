"""Search a repository for code like that before a cursor: by its rare tokens, or by its shapes."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from codenat.arrays import Bools, Floats, Hashes, Ints, distinct, find, ranges, run_starts
from codenat.completion.lexical import LexicalCode, shapes

_PASSAGE = 32  # Tokens.
_MOST_PASSAGES = 40
_SHAPED_ALIKE = 160  # About so many places are returned.
_KEY_TOKENS = 8  # A shape is a byte, so this many make a key.
_FIRST_HASHED = 8  # The bytes below it are the categories of names and literals.


class ShapedText(NamedTuple):
    """A run of tokens, as it is compared with others. Each array has one element a token."""

    ids: Hashes
    shapes: Ints  # Those of `lexical.shapes`, hashed to a byte.
    opens_line: Bools

    @classmethod
    def of(cls, code: LexicalCode) -> Self:
        """Return the text of some code."""
        shape = shapes(code.ids, code.category)
        hashed = _FIRST_HASHED + shape % np.uint64(256 - _FIRST_HASHED)
        byte = np.where(shape < _FIRST_HASHED, shape, hashed).astype(np.uint8)
        return cls(code.ids, byte, code.margin >= 0)

    def is_chosen_freely(self, places: Ints) -> Bools:
        """Mark the places that hold a name or a literal, and so no token of the grammar."""
        marks: Bools = self.shapes[places] < _FIRST_HASHED
        return marks


def _keys(shape: Ints) -> Hashes:
    """For each place and the end, pack the shapes before it, the nearest into the highest byte."""
    padded = np.append(np.zeros(_KEY_TOKENS, np.uint8), shape)
    return sliding_window_view(padded, _KEY_TOKENS).copy().view("<u8").ravel()


class Concordance:
    """The tokens of many files, one file after another, indexed by id and by the shapes before.

    A *place* is an index into `text`. Files are numbered in their order, and -1 is none of them.
    """

    def __init__(self, files: Sequence[ShapedText]) -> None:
        empty = ShapedText(np.zeros(0, np.uint64), np.zeros(0, np.uint8), np.zeros(0, bool))
        self.text = text = ShapedText._make(map(np.concatenate, zip(empty, *files, strict=True)))
        self._file_starts = np.cumsum([0, *(len(file.ids) for file in files)])
        self._by_id = np.argsort(text.ids).astype(np.int32)
        ordered = text.ids[self._by_id]
        first = np.flatnonzero(run_starts(ordered))
        self._vocabulary, self._first = ordered[first], np.append(first, len(ordered))
        keys = _keys(text.shapes)[:-1]
        self._by_key = np.argsort(keys, kind="stable").astype(np.int32)
        self._keys = keys[self._by_key]

    def shaped_like(self, before: ShapedText, without: int) -> Ints:
        """Return places that follow the shapes that a text ends in, as many of them as may be.

        Of too many such places, an even sample is taken. The file `without` does not count.
        """
        key = _keys(before.shapes[-_KEY_TOKENS:])[-1]
        first, stop = self._keys.searchsorted(key), self._keys.searchsorted(key, "right")
        spare = max(_SHAPED_ALIKE - (stop - first), 0) // 2
        step = 1 + (stop - first) // (2 * _SHAPED_ALIKE)
        places = self._by_key[max(first - spare, 0) : stop + spare : step]
        return np.extract(self._is_elsewhere(places, without), places)

    def passages(
        self, tokens: Hashes, distance: Ints, weight: Floats, without: int
    ) -> tuple[Ints, Floats]:
        """Return the places in the passages that get the most weight, with that weight.

        Each of the distinct `tokens` gives its weight to what stands about its `distance` after
        it. The file `without` does not count.
        """
        number = find(self._vocabulary, tokens)
        # The number -1 gives a range that runs backwards, which is empty.
        token, rows = ranges(self._first[number], self._first[number + 1])
        is_elsewhere = self._is_elsewhere(self._by_id[rows], without)
        token, rows = token[is_elsewhere], rows[is_elsewhere]
        passage = (self._by_id[rows] + distance[token] + _PASSAGE // 2) // _PASSAGE
        votes = passage * len(tokens) + token
        # The distance is only a guess, so a token votes for the two nearest passages.
        passage, token = np.divmod(distinct(np.append(votes, votes - len(tokens))), len(tokens))
        first = np.flatnonzero(run_starts(passage))
        total = np.add.reduceat(weight[token], first)
        best = np.argsort(-total, kind="stable")[:_MOST_PASSAGES]
        starts = passage[first[best]] * _PASSAGE
        owner, places = ranges(starts.clip(1), (starts + _PASSAGE).clip(max=len(self.text.ids)))
        is_elsewhere = self._is_elsewhere(places, without)
        return places[is_elsewhere], total[best][owner[is_elsewhere]]

    def _is_elsewhere(self, places: Ints, file: int) -> Bools:
        """Mark the places that are not in a file."""
        start, stop = self._file_starts[file], self._file_starts[file + 1]
        marks: Bools = (places < start) | (places >= stop)
        return marks
