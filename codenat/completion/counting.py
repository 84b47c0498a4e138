"""The cache model at one position. The buffer is searched there, and never counted as a whole."""

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, distinct, find
from codenat.counts.grams import BOUNDARY, TOKEN_BITS, TOKEN_MASK
from codenat.counts.table import ORDER, Counts, Table
from codenat.models.cache_model import shipped_weights
from codenat.models.evidence import (
    DISTANCE,
    EXPERTS,
    FEATURES,
    FILE,
    FILE_KINDS,
    RECENT,
    REST,
    REST_KINDS,
    UNIFORM,
    UNSEEN,
    WINDOW,
    WINDOW_ORDER,
    Evidence,
)


def continuations(ids: Hashes, context: Hashes) -> list[Ints]:
    """For each number of its last tokens, from 0, list the positions that follow the context."""
    found: list[Ints] = [np.arange(len(ids))]
    for n in range(1, ORDER):
        at = found[-1][found[-1].searchsorted(n) :]
        found.append(at[ids[at - n] == context[-n]] if n <= len(context) else at[:0])
    return found


def _suffixes(table: Table, context: Hashes) -> list[int]:
    """Return the numbers of the grams that the context ends in, from the empty one up."""
    tokens, found = find(table.vocabulary, context).tolist(), [0]
    for n in range(1, len(tokens) + 1):
        gram = tokens[-n]  # A unigram's number is its token's.
        for keys, token in zip(table.keys[2:], tokens[len(tokens) - n + 1 :], strict=False):
            at = int(keys.searchsorted(key := gram << TOKEN_BITS | token))
            gram = at if at < len(keys) and keys[at] == key else -1
        if gram < 0:
            break
        found.append(gram)
    return found


class Position:
    """The one after `before`, in a file that the counts do not include."""

    def __init__(self, counts: Counts, before: Hashes) -> None:
        self._counts = counts
        self.ids = ids = np.append(BOUNDARY, before)
        self.continuations = continuations(ids, ids)
        self.context = context = np.zeros(FEATURES, np.float32)
        # For each table and length of context: the tokens that follow, ascending, and how often.
        self._followers: list[list[tuple[Ints, Ints]]] = []
        for table in counts.tables:
            self._followers.append([])
            for n, gram in enumerate(_suffixes(table, ids[1 - ORDER :])):
                context[REST + n] += table.tallies[n].frequency[gram]
                context[REST_KINDS + n] += table.tallies[n].followers[gram]
                if n:
                    keys = table.keys[n + 1]
                    rows = slice(*keys.searchsorted([gram << TOKEN_BITS, gram + 1 << TOKEN_BITS]))
                    count = table.tallies[n + 1].frequency[rows]
                    self._followers[-1].append((keys[rows] & TOKEN_MASK, count))
        self.read: Hashes = distinct(ids)
        self._recent = [
            at[at.searchsorted(len(ids) - WINDOW) :] for at in self.continuations[:WINDOW_ORDER]
        ]
        for n, at in enumerate(self.continuations):
            if len(at):
                context[FILE + n], context[DISTANCE + n] = len(at), len(ids) - at[-1]
                context[FILE_KINDS + n] = len(distinct(ids[at]) if n else self.read)
        context[RECENT:UNIFORM] = list(map(len, self._recent))
        novel = np.count_nonzero(counts.of(self.read[None]) == 0)
        context[UNIFORM] = context[REST_KINDS] + novel + UNSEEN
        evidence = Evidence(context[:0], context[:, None], ids[-1:])
        self.unit: Floats = shipped_weights(evidence)[:, 0] / np.maximum(context[:EXPERTS], 1)
        """What one hit is worth, for each expert."""

    def likeliest(self, most: int) -> list[Hashes]:
        """Return the commonest tokens after each length of context, in the other files."""
        found = []
        for table, followers in zip(self._counts.tables, self._followers, strict=True):
            for tokens, count in followers:
                best = np.argpartition(-count, most)[:most] if len(count) > most else slice(None)
                found.append(table.vocabulary[tokens[best][count[best] > 0]])
        return found

    def hits(self, tokens: Hashes, column: Ints) -> Floats:
        """Return (EXPERTS, tokens) counts. `column` finds each of `ids` in `tokens`, or is -1."""
        hits = np.zeros((EXPERTS, len(tokens)), np.float32)
        hits[UNIFORM] = 1
        for table, followers in zip(self._counts.tables, self._followers, strict=True):
            number = find(table.vocabulary, tokens)
            hits[REST] += table.tallies[1].frequency[number]
            for n, (following, count) in enumerate(followers, 1):
                if len(count):
                    at = find(following, number)
                    hits[REST + n] += count[at] * (at >= 0)
        for expert, at in enumerate([*self.continuations, *self._recent], FILE):
            if len(at):
                hits[expert] = np.bincount(column[at] + 1, minlength=len(tokens) + 1)[1:]
        return hits
