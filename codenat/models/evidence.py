"""What the counts say at each position: the experts' estimates, and what the mixer may see.

An expert is the relative frequency of the token after a context of 0 to 5 tokens, in one scope:
the other files, this file so far, or its last `WINDOW` tokens. The last expert is uniform.
"""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints, run_starts
from codenat.counts.batch import Batch
from codenat.counts.grams import Level
from codenat.counts.table import ORDER

WINDOW = 64
WINDOW_ORDER = 3
UNSEEN = 1024
"""The uniform expert covers the tokens known so far, and this many that nobody has seen yet."""
REST, FILE, RECENT, UNIFORM = 0, ORDER, 2 * ORDER, 2 * ORDER + WINDOW_ORDER
EXPERTS = UNIFORM + 1
REST_KINDS, FILE_KINDS, DISTANCE = EXPERTS, EXPERTS + ORDER, EXPERTS + 2 * ORDER
FEATURES = EXPERTS + 3 * ORDER


class Evidence(NamedTuple):
    """Columns are the positions of a text. Nothing but `hits` depends on the token there."""

    hits: Floats  # (EXPERTS, positions): the context's count when followed by the token.
    context: Floats  # (FEATURES, positions): its count for each expert, then further facts.
    previous: Hashes  # The token read before.

    @property
    def totals(self) -> Floats:
        return self.context[:EXPERTS]

    def at(self, positions: Ints | slice) -> "Evidence":
        return Evidence(
            self.hits[:, positions], self.context[:, positions], self.previous[positions]
        )


def _mirror(level: Level, length: int) -> Level:
    """Return the level of the reversed text, with the grams' numbers kept."""
    gram_at = np.roll(level.gram_at[::-1], 1 - length)
    positions = len(gram_at) - length - level.positions[::-1]
    is_first = np.roll(level.is_first[::-1], 1)
    return level._replace(gram_at=gram_at, positions=positions, is_first=is_first)


def gather(batch: Batch, backward: bool) -> Evidence:
    """Read every document of the batch in one direction."""
    flip = slice(None, None, -1 if backward else 1)
    size = len(batch.text)
    hits = np.zeros((EXPERTS, size), np.float32)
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
        context[REST + n, ends] = np.append(before.frequency, 0)[known]
        kinds = before.precursors if backward else before.followers
        context[REST_KINDS + n, ends] = np.append(kinds, 0)[known]
        hits[FILE + n, ends] = runs.earlier[starts]
        context[FILE + n, ends] = shorter_runs.earlier[starts]
        is_new = runs.earlier == 0
        context[FILE_KINDS + n, ends] = shorter_runs.sum_earlier(is_new)[starts]
        context[DISTANCE + n, ends] = shorter_runs.distance()[starts]
        if n < WINDOW_ORDER:
            hits[RECENT + n, ends] = runs.recent[starts]
            context[RECENT + n, ends] = shorter_runs.recent[starts]
        if n == 0:
            novel = shorter_runs.sum_earlier(is_new & (hits[REST] == 0))
            hits[UNIFORM], context[UNIFORM] = 1, context[REST_KINDS] + novel + UNSEEN
        shorter, shorter_runs = level, runs
    return Evidence(hits, context, np.roll(batch.text.ids[flip], 1)).at(flip)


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
    hits = np.zeros((EXPERTS, len(positions)), np.float32)
    hits[UNIFORM] = 1
    rows = np.arange(len(positions))
    for n in range(ORDER):
        rows = rows[read[rows] >= n]
        at, ids = positions[rows], candidates[rows]
        gram, rest = batch.ending_in(at, n, ids)
        hits[REST + n, rows] = rest
        own = np.flatnonzero(gram >= 0)
        for expert, reach in ((FILE, len(text)), (RECENT, WINDOW))[: 1 + (n < WINDOW_ORDER)]:
            start = at[own] - n
            hits[expert + n, rows[own]] = batch.occurrences(n + 1, gram[own], start - reach, start)
        rows = rows[(gram >= 0) | (rest > 0)]  # No longer gram ends in one that occurs nowhere.
    return hits
