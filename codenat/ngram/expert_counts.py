"""Count for the experts at every position of a text at once."""

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints, run_starts
from codenat.ngram.batch import Batch
from codenat.ngram.experts import (
    FEATURES,
    FILE,
    RECENT,
    REST,
    WINDOW,
    WINDOW_ORDER,
    ContextCounts,
    ExpertCounts,
    blank_hits,
    store_uniform,
)
from codenat.ngram.grams import Level
from codenat.ngram.table import ORDER


def _mirror(level: Level, length: int) -> Level:
    """Return the level of the reversed text, with the grams' numbers kept."""
    gram_at = np.roll(level.gram_at[::-1], 1 - length)
    positions = len(gram_at) - length - level.positions[::-1]
    is_first = np.roll(level.is_first[::-1], 1)
    return level._replace(gram_at=gram_at, positions=positions, is_first=is_first)


def gather(batch: Batch, backward: bool) -> ExpertCounts:
    """Read every document of the batch in one direction."""
    flip = slice(None, None, -1 if backward else 1)
    size = len(batch.text)
    hits = blank_hits(size)
    context = np.zeros((FEATURES, size), np.float32)
    document = batch.text.document[flip]
    positions = np.arange(size, dtype=np.int32)
    shorter = Level(document, document, document, positions, run_starts(document))
    shorter_runs = _Runs(shorter, windowed=True)

    for n, level in enumerate(batch.levels):  # `n` tokens of context.
        level = _mirror(level, n + 1) if backward else level
        runs = _Runs(level, windowed=n < WINDOW_ORDER)
        before, after = batch.rest[n : n + 2]
        # The gram that starts at a position ends in the token `n` places on.
        ends, starts = slice(n, None), slice(max(size - n, 0))
        gram, known = level.gram_at[starts], shorter.gram_at[starts]
        hits[REST + n, ends] = np.append(after.frequency, 0)[gram]
        hits[FILE + n, ends] = runs.earlier[starts]
        if n < WINDOW_ORDER:
            hits[RECENT + n, ends] = runs.recent[starts]
        kinds, is_new = before.precursors if backward else before.followers, runs.earlier == 0
        ContextCounts(
            rest=np.append(before.frequency, 0)[known],
            rest_kinds=np.append(kinds, 0)[known],
            file=shorter_runs.earlier[starts],
            file_kinds=shorter_runs.sum_earlier(is_new)[starts],
            recent=shorter_runs.recent[starts] if n < WINDOW_ORDER else 0,
            distance=shorter_runs.distance()[starts],
        ).store(context[:, ends], n)
        if n == 0:
            store_uniform(context, shorter_runs.sum_earlier(is_new & (hits[REST] == 0)))
        shorter, shorter_runs = level, runs
    return ExpertCounts(hits, context, np.roll(batch.text.ids[flip], 1)).at(flip)


class _Runs:
    """For each position, facts about the earlier occurrences of the gram that starts there."""

    def __init__(self, level: Level, windowed: bool) -> None:
        self._level = level
        self._positions = level.positions.astype(np.intp)
        index = np.arange(len(level.positions))
        self._first = np.maximum.accumulate(index * level.is_first)
        self.earlier = self._by_position(index - self._first)
        if windowed:
            places = self._first * (len(level.gram_at) + WINDOW) + level.positions
            self.recent = self._by_position(index - np.searchsorted(places, places - WINDOW))

    def sum_earlier(self, values: Bools) -> Ints:
        ordered = values[self._positions]
        sums = np.cumsum(ordered, dtype=np.int32) - ordered
        return self._by_position(sums - sums[self._first])

    def distance(self) -> Ints:
        return self._by_position(np.diff(self._positions, prepend=0) * ~self._level.is_first)

    def _by_position(self, values: Ints) -> Ints:
        spread = np.zeros(len(self._level.gram_at), np.int32)
        spread[self._positions] = values
        return spread


def hits_for(batch: Batch, positions: Ints, candidates: Hashes) -> Floats:
    """Return the forward `Evidence.hits`, had each position its candidate for a token."""
    text = batch.text
    read = positions - text.starts[text.document[positions]]
    hits = blank_hits(len(positions))
    rows = np.arange(len(positions))
    for n in range(ORDER):
        rows = rows[read[rows] >= n]
        at, ids = positions[rows], candidates[rows]
        gram, rest = batch.ending_in(at, n, ids)
        hits[REST + n, rows] = rest
        own = np.flatnonzero(gram >= 0)
        earlier, recent = batch.occurrences(n + 1, gram[own], at[own] - n, WINDOW)
        hits[FILE + n, rows[own]] = earlier
        if n < WINDOW_ORDER:
            hits[RECENT + n, rows[own]] = recent
        rows = rows[(gram >= 0) | (rest > 0)]  # No longer gram ends in one that occurs nowhere.
    return hits
