"""Which counts an edit has changed, and how much that matters to the files that it left alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, KeyIndex, combine, find, gaps, run_starts
from codenat.ngram.facts import all_facts
from codenat.ngram.grams import Text
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.table import ORDER
from codenat.syntax.stream import Stream
from codenat.syntax.structure import AnalysedBatch


def _hashed_grams(text: Text) -> Hashes:
    """Return (ORDER, positions) hashes of the grams that start there, or 0 past a document."""
    room = text.starts[1:][text.document] - np.arange(len(text))
    hashes, shorter = np.zeros((ORDER, len(text)), np.uint64), np.ones(1, np.uint64)
    for n in range(ORDER):
        shorter = combine(shorter, np.roll(text.ids, -n))
        np.multiply(shorter, room > n, out=hashes[n])
    return hashes


def _net_changes(keys: Hashes, signs: Ints) -> tuple[Ints, Ints]:
    """Sum the signs of each key. Return an index of each whose sum is not 0, and that sum.

    They come in order of key.
    """
    order = keys.argsort()
    first = np.flatnonzero(run_starts(keys[order]))
    sums = np.add.reduceat(signs[order], first)
    kept = (sums != 0) & (keys[order[first]] != 0)
    return order[first[kept]], sums[kept]


class GramChanges(NamedTuple):
    """The n-grams whose counts differ after an edit. Arrays have an element for each."""

    hashes: Hashes  # Ascending.
    tokens: Hashes  # (ORDER, grams). Those past a gram's length mean nothing.
    length: Ints
    before: Ints
    now: Ints
    growth: float  # The relative change of the number of all tokens.

    @classmethod
    def of(
        cls, stats: RepositoryStats, added: Sequence[Stream], removed: Sequence[Stream]
    ) -> "GramChanges":
        """Compare the two versions of some files. `stats` counts those that were `added`."""
        text = Text([stream.ids for stream in (*added, *removed)])
        hashes, signs = _hashed_grams(text).ravel(), np.where(text.document < len(added), 1, -1)
        cells, change = _net_changes(hashes, np.tile(signs, ORDER))
        row, position = np.divmod(cells, max(len(text), 1))
        tokens = text.ids.take(position + np.arange(ORDER)[:, None], mode="clip")
        now = stats.counts.of(tokens)[row, np.arange(len(row))]
        growth = abs(int(signs.sum())) / max(sum(stats.lengths.values()), 1)
        return cls(hashes[cells], tokens, row + 1, now - change, now, growth)

    @property
    def edited_tokens(self) -> int:
        """About how many tokens have come or gone."""
        return int(np.abs(self.now - self.before)[self.length == ORDER].sum())

    def largest(self, streams: Sequence[Stream]) -> Floats:
        """Return, for each of some unedited files, the most that one of its grams has changed.

        That is in bits: 1 if the other files have it twice as often as before, or half as often.
        """
        text, size = Text([stream.ids for stream in streams]), max(len(self.hashes), 1)
        grams = KeyIndex(self.hashes).find(_hashed_grams(text))
        rows, positions = np.nonzero(grams >= 0)
        pairs = np.sort(text.document[positions].astype(np.int64) * size + grams[rows, positions])
        first = np.flatnonzero(run_starts(pairs))
        (document, gram), in_file = np.divmod(pairs[first], size), gaps(first, len(pairs))
        before, now = ((counts[gram] - in_file).clip(0) + 1 for counts in (self.before, self.now))
        largest = np.full(len(streams), np.log2(1 + self.growth))
        np.maximum.at(largest, document, np.abs(np.log2(now / before)))
        return largest


class FactChanges:
    """The facts whose counts differ after an edit."""

    def __init__(
        self, stats: RepositoryStats, added: Sequence[Stream], removed: Sequence[Stream]
    ) -> None:
        """Compare the two versions of some files. `stats` counts those that were `added`."""
        sides = [
            all_facts(AnalysedBatch(streams, stats.language)) if streams else np.zeros(0, np.uint64)
            for streams in (added, removed)
        ]
        facts = np.concatenate(sides)
        rows, change = _net_changes(facts, np.repeat([1, -1], list(map(len, sides))))
        self._stats, self._facts, self._change = stats, facts[rows], np.append(change, 0)

    def counts(self, facts: Hashes) -> tuple[Ints, Ints]:
        """Return the counts of some facts before the edit, and now."""
        now = self._stats.count(facts)
        return now - self._change[find(self._facts, facts)], now
