"""The cache model's experts, and the features by which the mixer weighs them.

An expert is the relative frequency of the token after a context of 0 to 5 tokens, in one scope: the
other files, this file so far, or its last `WINDOW` tokens. The last expert is uniform. This module
counts for every position of a text at once, and `position.py` for a single one.
"""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Bools, Floats, Hashes, Ints, run_starts
from codenat.ngram.batch import Batch
from codenat.ngram.grams import Level
from codenat.ngram.table import ORDER

WINDOW = 64
WINDOW_ORDER = 3
UNSEEN = 1024
"""The uniform expert covers the tokens known so far, and this many that nobody has seen yet."""


def _by_length(name: str, lengths: int = ORDER) -> tuple[str, ...]:
    return tuple(f"{name}.{length}" for length in range(lengths))


EXPERT_NAMES = (
    *_by_length("rest"),
    *_by_length("file"),
    *_by_length("recent", WINDOW_ORDER),
    "uniform",
)
FEATURE_NAMES = (
    *EXPERT_NAMES,
    *_by_length("rest_kinds"),
    *_by_length("file_kinds"),
    *_by_length("distance"),
)
EXPERTS, FEATURES, UNIFORM = len(EXPERT_NAMES), len(FEATURE_NAMES), EXPERT_NAMES.index("uniform")
# The rows for the empty context. That for `n` tokens is `n` further on.
REST, FILE, RECENT, REST_KINDS, FILE_KINDS, DISTANCE = (
    FEATURE_NAMES.index(f"{name}.0")
    for name in ("rest", "file", "recent", "rest_kinds", "file_kinds", "distance")
)


class ContextCounts(NamedTuple):
    """What is counted of a context of one length: at one position, or at each of many."""

    rest: Array | int  # How often it occurs in the other files,
    rest_kinds: Array | int  # and how many distinct tokens follow it there.
    file: Array | int  # The same two in this file so far.
    file_kinds: Array | int
    recent: Array | int  # How often it occurs in the window.
    distance: Array | int  # How many tokens ago it last occurred, or 0.

    def store(self, context: Floats, length: int) -> None:
        """Fill the rows of `ExpertCounts.context` for a context of that length."""
        context[REST + length], context[REST_KINDS + length] = self.rest, self.rest_kinds
        context[FILE + length], context[FILE_KINDS + length] = self.file, self.file_kinds
        context[DISTANCE + length] = self.distance
        if length < WINDOW_ORDER:
            context[RECENT + length] = self.recent


def store_uniform(context: Floats, novel: Array | int) -> None:
    """Fill the uniform expert's row, after the others.

    `novel` is how many distinct tokens were read that no other file has.
    """
    context[UNIFORM] = context[REST_KINDS] + novel + UNSEEN


def blank_hits(tokens: int) -> Floats:
    """Return `ExpertCounts.hits` before any counting, when only the uniform expert has any."""
    hits = np.zeros((EXPERTS, tokens), np.float32)
    hits[UNIFORM] = 1
    return hits


def has_occurred(hits: Floats) -> Bools:
    """Mark the tokens that stand in another file, or earlier in this one."""
    occurred: Bools = hits[REST] + hits[FILE] > 0
    return occurred


class ExpertCounts(NamedTuple):
    """What the experts have counted. Columns are the positions of a text.

    Nothing but `hits` depends on the token at a position.
    """

    hits: Floats  # (EXPERTS, positions): the context's count when followed by the token.
    context: Floats  # (FEATURES, positions): its count for each expert, then further facts.
    previous: Hashes  # The token read before.

    @property
    def totals(self) -> Floats:
        """(EXPERTS, positions): the context's count, which `hits` is divided by."""
        return self.context[:EXPERTS]

    def at(self, positions: Ints | slice) -> "ExpertCounts":
        """Return the counts at some of the positions."""
        return ExpertCounts(
            self.hits[:, positions], self.context[:, positions], self.previous[positions]
        )

    def per_hit(self, weights: Floats) -> Floats:
        """Return (EXPERTS, positions): the probability that one hit adds, under these weights."""
        unit: Floats = weights / np.maximum(self.totals, 1)
        return unit


def _mirror(level: Level, length: int) -> Level:
    """Return the level of the reversed text, with the grams' numbers kept."""
    gram_at = np.roll(level.gram_at[::-1], 1 - length)
    positions = len(gram_at) - length - level.positions[::-1]
    is_first = np.roll(level.is_first[::-1], 1)
    return level._replace(gram_at=gram_at, positions=positions, is_first=is_first)


def count_for_experts(batch: Batch, backward: bool) -> ExpertCounts:
    """Count for the experts at every position of the batch, reading in one direction."""
    flip = slice(None, None, -1 if backward else 1)
    size = len(batch.text)
    hits = blank_hits(size)
    context = np.zeros((FEATURES, size), np.float32)
    document = batch.text.document[flip]
    positions = np.arange(size, dtype=np.int32)
    shorter = Level(document, document, document, positions, run_starts(document))
    of_context = _Occurrences(shorter, windowed=True)

    for n, level in enumerate(batch.levels):  # `n` tokens of context.
        level = _mirror(level, n + 1) if backward else level
        of_gram = _Occurrences(level, windowed=n < WINDOW_ORDER)
        before, after = batch.rest[n : n + 2]
        # The gram that starts at a position ends in the token `n` places on.
        ends, starts = slice(n, None), slice(max(size - n, 0))
        gram, known = level.gram_at[starts], shorter.gram_at[starts]
        hits[REST + n, ends] = np.append(after.frequency, 0)[gram]
        hits[FILE + n, ends] = of_gram.earlier[starts]
        if n < WINDOW_ORDER:
            hits[RECENT + n, ends] = of_gram.recent[starts]
        kinds, is_new = before.precursors if backward else before.followers, of_gram.earlier == 0
        ContextCounts(
            rest=np.append(before.frequency, 0)[known],
            rest_kinds=np.append(kinds, 0)[known],
            file=of_context.earlier[starts],
            file_kinds=of_context.sum_earlier(is_new)[starts],
            recent=of_context.recent[starts] if n < WINDOW_ORDER else 0,
            distance=of_context.distance()[starts],
        ).store(context[:, ends], n)
        if n == 0:
            store_uniform(context, of_context.sum_earlier(is_new & (hits[REST] == 0)))
        shorter, of_context = level, of_gram
    return ExpertCounts(hits, context, np.roll(batch.text.ids[flip], 1)).at(flip)


class _Occurrences:
    """For each position, the earlier occurrences in its document of the gram that starts there.

    `earlier` counts them all and, if `windowed`, `recent` counts those within `WINDOW` tokens.
    """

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
        """Given a mark for each position, count the earlier occurrences that are marked."""
        ordered = values[self._positions]
        sums = np.cumsum(ordered, dtype=np.int32) - ordered
        return self._by_position(sums - sums[self._first])

    def distance(self) -> Ints:
        """Return how many tokens back the last occurrence starts, or 0 if there is none."""
        return self._by_position(np.diff(self._positions, prepend=0) * ~self._level.is_first)

    def _by_position(self, values: Ints) -> Ints:
        spread = np.zeros(len(self._level.gram_at), np.int32)
        spread[self._positions] = values
        return spread


def hits_for(batch: Batch, positions: Ints, candidates: Hashes) -> Floats:
    """Return the forward `ExpertCounts.hits` that each position would have with its candidate."""
    text = batch.text
    read = positions - text.starts[text.document[positions]]
    hits = blank_hits(len(positions))
    rows = np.arange(len(positions))
    for n in range(ORDER):
        rows = rows[read[rows] >= n]
        at, ids = positions[rows], candidates[rows]
        gram, rest = batch.ending_in(at, n, ids)
        hits[REST + n, rows] = rest
        in_file = np.flatnonzero(gram >= 0)
        earlier, recent = batch.occurrences(n + 1, gram[in_file], at[in_file] - n, WINDOW)
        hits[FILE + n, rows[in_file]] = earlier
        if n < WINDOW_ORDER:
            hits[RECENT + n, rows[in_file]] = recent
        rows = rows[(gram >= 0) | (rest > 0)]  # No longer gram ends in one that occurs nowhere.
    return hits
