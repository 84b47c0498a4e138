"""Which counts an edit has changed, and how much that matters to the files that it left alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, KeyIndex, combine, find, gaps, run_starts
from codenat.ngram.facts import all_facts
from codenat.ngram.grams import Text
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.table import ORDER, Counts, Tally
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
    """The n-grams whose tallies differ after an edit. The last axis of each array goes by gram."""

    hashes: Hashes  # Ascending.
    tokens: Hashes  # (ORDER, grams). Those past a gram's length mean nothing.
    length: Ints
    before: Tally
    now: Tally
    growth: float  # The relative change of the number of all tokens.

    @classmethod
    def of(
        cls, stats: RepositoryStats, added: Sequence[Stream], removed: Sequence[Stream]
    ) -> "GramChanges":
        """Compare the two versions of some files. `stats` counts those that were `added`."""
        text = Text([stream.ids for stream in (*added, *removed)])
        size, hashes = max(len(text), 1), _hashed_grams(text).ravel()
        signs = np.where(text.document < len(added), 1, -1)

        def look_up(cells: Ints) -> tuple[Hashes, Ints]:
            """Return the tokens and the length of some grams, given by their cells in `hashes`."""
            row, position = np.divmod(cells, size)
            return text.ids.take(position + np.arange(ORDER)[:, None], mode="clip"), row + 1

        counted, change = _net_changes(hashes, np.tile(signs, ORDER))
        now = _tally_of(stats.counts, *look_up(counted)).frequency
        # A gram that comes or goes changes the followers of its prefix, and likewise its suffix.
        comes = ((now > 0).astype(int) - (now > change)) * (counted >= size)
        ends = np.flatnonzero(comes)
        by_field = [
            (counted, change),
            (counted[ends] - size, comes[ends]),
            (counted[ends] - size + 1, comes[ends]),
        ]
        cells = np.concatenate([of_field for of_field, _ in by_field])
        distinct, first = np.unique(hashes[cells], return_index=True)
        tokens, length = look_up(cells[first])
        tally = _tally_of(stats.counts, tokens, length)
        before = Tally._make(
            column - np.bincount(find(distinct, hashes[of_field]), by, len(distinct)).astype(int)
            for column, (of_field, by) in zip(tally, by_field, strict=True)
        )
        growth = abs(int(signs.sum())) / max(sum(stats.lengths.values()), 1)
        return cls(distinct, tokens, length, before, tally, growth)

    @property
    def edited_tokens(self) -> int:
        """About how many tokens have come or gone."""
        return int(np.abs(self.now.frequency - self.before.frequency)[self.length == ORDER].sum())

    def largest(self, streams: Sequence[Stream]) -> Floats:
        """Return, for each of some unedited files, the most that one of its grams has changed.

        That is in bits: 1 if the other files have it twice as often as before, or half as often,
        or if twice as many distinct tokens stand beside it.
        """
        text, size = Text([stream.ids for stream in streams]), max(len(self.hashes), 1)
        grams = KeyIndex(self.hashes).find(_hashed_grams(text))
        rows, positions = np.nonzero(grams >= 0)
        pairs = np.sort(text.document[positions].astype(np.int64) * size + grams[rows, positions])
        first = np.flatnonzero(run_starts(pairs))
        (document, gram), in_file = np.divmod(pairs[first], size), gaps(first, len(pairs))
        before, now = (np.array(tally)[:, gram] for tally in (self.before, self.now))
        before[0], now[0] = before[0] - in_file, now[0] - in_file
        bits = np.abs(np.log2((now.clip(0) + 1) / (before.clip(0) + 1)))
        largest = np.full(len(streams), np.log2(1 + self.growth))
        np.maximum.at(largest, document, bits.max(axis=0))
        return largest


def _tally_of(counts: Counts, tokens: Hashes, length: Ints) -> Tally:
    """Return the tally of some grams, given as (ORDER, grams) tokens and their lengths."""
    columns, grams = np.zeros((len(Tally._fields), *tokens.shape), int), np.arange(len(length))
    for column, field in zip(columns, Tally._fields, strict=True):
        longest = ORDER if field == "frequency" else ORDER - 1
        column[:longest] = counts.of(tokens[:longest], field)
    return Tally(*columns[:, length - 1, grams])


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
