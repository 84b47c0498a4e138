"""Count for the experts at one position. The text is searched, and never counted as a whole."""

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, count_each, distinct, find
from codenat.ngram.cache_model import shipped_weights
from codenat.ngram.experts import (
    FEATURES,
    FILE,
    REST,
    WINDOW,
    WINDOW_ORDER,
    ContextCounts,
    ExpertCounts,
    blank_hits,
    store_uniform,
)
from codenat.ngram.grams import BOUNDARY, TOKEN_BITS, TOKEN_MASK
from codenat.ngram.table import ORDER, Counts, Table


def positions_after(ids: Hashes, context: Hashes) -> list[Ints]:
    """List, by length from 0, the positions in `ids` that follow the context's last tokens."""
    after: list[Ints] = [np.arange(len(ids))]
    for length in range(1, ORDER):
        at = after[-1][after[-1].searchsorted(length) :]
        after.append(at[ids[at - length] == context[-length]] if length <= len(context) else at[:0])
    return after


def _suffixes(table: Table, context: Hashes) -> list[int]:
    """Return the numbers of the grams that the context ends in, from the empty one up."""
    tokens, grams = find(table.vocabulary, context).tolist(), [0]
    for length in range(1, len(tokens) + 1):
        gram = tokens[-length]  # A unigram's number is its token's.
        for keys, token in zip(table.keys[2:], tokens[len(tokens) - length + 1 :], strict=False):
            at = int(keys.searchsorted(key := gram << TOKEN_BITS | token))
            gram = at if at < len(keys) and keys[at] == key else -1
        if gram < 0:
            break
        grams.append(gram)
    return grams


class Position:
    """The cache model at the position after `before`, in a file that the counts do not include.

    `ids` are the tokens so far, with the opening boundary, and `read` the distinct ones.
    `continuations` lists, by length of context, the earlier positions that had this one's context.
    """

    def __init__(self, counts: Counts, before: Hashes) -> None:
        self._counts = counts
        self.ids = ids = np.append(BOUNDARY, before)
        self.continuations = positions_after(ids, ids)
        rest, rest_kinds = [0] * ORDER, [0] * ORDER
        # For each table and length of context: the tokens that follow, ascending, and how often.
        self._followers: list[list[tuple[Ints, Ints]]] = []
        for table in counts.tables:
            self._followers.append([])
            for n, gram in enumerate(_suffixes(table, ids[1 - ORDER :])):
                rest[n] += int(table.tallies[n].frequency[gram])
                rest_kinds[n] += int(table.tallies[n].followers[gram])
                if n:
                    keys = table.keys[n + 1]
                    rows = slice(*keys.searchsorted([gram << TOKEN_BITS, gram + 1 << TOKEN_BITS]))
                    count = table.tallies[n + 1].frequency[rows]
                    self._followers[-1].append((keys[rows] & TOKEN_MASK, count))
        self.read: Hashes = distinct(ids)
        self._recent = [
            at[at.searchsorted(len(ids) - WINDOW) :] for at in self.continuations[:WINDOW_ORDER]
        ]
        self.statistics = statistics = np.zeros(FEATURES, np.float32)
        """This position's column of `ExpertCounts.context`."""
        for n, at in enumerate(self.continuations):
            ContextCounts(
                rest=rest[n],
                rest_kinds=rest_kinds[n],
                file=len(at),
                file_kinds=len(distinct(ids[at]) if n else self.read),
                recent=len(self._recent[n]) if n < WINDOW_ORDER else 0,
                distance=len(ids) - at[-1] if len(at) else 0,
            ).store(statistics, n)
        store_uniform(statistics, int(np.count_nonzero(counts.of(self.read[None]) == 0)))
        expert_counts = ExpertCounts(blank_hits(1), statistics[:, None], ids[-1:])
        self.per_hit: Floats = expert_counts.per_hit(shipped_weights(expert_counts))[:, 0]
        """What one hit is worth, for each expert."""

    def likeliest(self, most: int) -> list[Hashes]:
        """Return the commonest tokens after each length of context, in the other files."""
        commonest = []
        for table, followers in zip(self._counts.tables, self._followers, strict=True):
            for tokens, count in followers:
                best = np.argpartition(-count, most)[:most] if len(count) > most else slice(None)
                commonest.append(table.vocabulary[tokens[best][count[best] > 0]])
        return commonest

    def hits(self, tokens: Hashes, column: Ints) -> Floats:
        """Return (EXPERTS, tokens) counts. `column` finds each of `ids` in `tokens`, or is -1."""
        hits = blank_hits(len(tokens))
        for table, followers in zip(self._counts.tables, self._followers, strict=True):
            number = find(table.vocabulary, tokens)
            hits[REST] += table.tallies[1].frequency[number]
            for n, (following, count) in enumerate(followers, 1):
                if len(count):
                    at = find(following, number)
                    hits[REST + n] += count[at] * (at >= 0)
        for expert, at in enumerate([*self.continuations, *self._recent], FILE):
            if len(at):
                hits[expert] = count_each(column[at], len(tokens))
        return hits
