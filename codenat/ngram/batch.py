"""Score documents together, each against its own n-grams and those of all other documents."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from codenat.arrays import Hashes, Ints, KeyIndex, gaps
from codenat.ngram.grams import TOKEN_MASK, Text, levels
from codenat.ngram.table import Counts, LevelReader, Tally, add_counts, continuations, descend

BATCH_TOKENS = 40_000  # Small enough for the processor's cache.


def batches(lengths: Sequence[int]) -> Iterator[slice]:
    """Cut a list of documents into runs of about `BATCH_TOKENS`."""
    first = tokens = 0
    for number, length in enumerate(lengths, 1):
        tokens += length
        if tokens >= BATCH_TOKENS or number == len(lengths):
            yield slice(first, number)
            first, tokens = number, 0


class Batch:
    """Some documents, with their n-grams looked up in the counts.

    `levels` numbers the grams of each document apart from those of the others. So every gram has a
    count `in_file`, and a tally in the `rest` of the documents.
    """

    def __init__(self, counts: Counts, documents: Sequence[Hashes], counted: bool = True) -> None:
        """`counted` says that the counts include these documents, so each must be left out."""
        self.counts = counts
        self.counted = counted
        self.text = Text(documents)
        self._numbers: list[list[Ints]] = []  # By length and table: each gram's number there.
        self.levels = list(levels(self.text, counts.order, apart=True))
        self._grams = [KeyIndex(level.keys) for level in self.levels]

    @cached_property
    def in_file(self) -> list[Ints]:
        """By length from 0, then by gram: its count in its own document, as a `Table` has it."""
        counts: list[Ints] = [np.diff(self.text.starts) - 1]
        for level in self.levels:
            counts.append(gaps(np.flatnonzero(level.is_first), len(level.positions)))
        counts[1][self.levels[0].gram_at[self.text.starts[:-1]]] = 1
        return counts

    @cached_property
    def rest(self) -> list[Tally]:
        """By length from 0, then by gram: its tally in the other documents."""
        documents = len(self.text.starts) - 1
        reader = LevelReader(self.counts, self.text.vocabulary, documents)
        rest = [Tally(*(column.repeat(documents) for column in self.counts.total()))]
        self._numbers = [reader.grams]
        for level in self.levels:
            rest.append(reader.advance(level))
            self._numbers.append(reader.grams)
        if self.counted:
            for tally, in_file in zip(rest, self.in_file, strict=True):
                tally.frequency[:] -= in_file
            for level, shorter, tally in zip(self.levels, rest, rest[1:], strict=False):
                only_here = tally.frequency == 0
                size = len(shorter.frequency)
                shorter.followers[:] -= np.bincount(level.prefix[only_here], minlength=size)
                shorter.precursors[:] -= np.bincount(level.suffix[only_here], minlength=size)
        return rest

    def context(self, positions: Ints, length: int) -> Ints:
        """Return the number of the gram of that length before each position, or -1."""
        if not length:
            return self.text.document[positions]
        return np.where(
            positions >= length, self.levels[length - 1].gram_at[positions - length], -1
        )

    def spanning(self, positions: Ints, left: int, ids: Hashes, tokens: Ints) -> tuple[Ints, Ints]:
        """Count the `left` tokens before each position, followed by 1 to n of its (n, m) `tokens`.

        These are indices into `ids`. Return (n, m) counts in the other documents, and in its own.
        """
        prefix, in_file = self.context(positions, left), np.zeros(tokens.shape, np.int32)
        keys = self._grams[left:]
        add_counts(
            in_file, keys, self.in_file[left + 1 :], prefix, self.text.numbers.find(ids)[tokens]
        )
        return self._in_tables(prefix, left, ids, tokens) - in_file * self.counted, in_file

    def _in_tables(self, prefix: Ints, left: int, ids: Hashes, tokens: Ints) -> Ints:
        """Count as `spanning` does, from the numbers of the contexts, and leave no document out."""
        assert self.rest  # Working it out fills `_numbers`.
        total = np.zeros(tokens.shape, np.int32)
        for table, numbers in zip(self.counts.tables, self._numbers[left], strict=True):
            counts = [tally.frequency for tally in table.tallies[left + 1 :]]
            start = np.where(prefix < 0, -1, numbers[prefix])
            add_counts(
                total, table.grams[left + 1 :], counts, start, table.numbers.find(ids)[tokens]
            )
        return total

    def followers(self, length: int, grams: Ints) -> Iterator[tuple[Ints, Hashes, Ints]]:
        """For each table, list what follows numbered grams: the gram's index, a token, its count.

        The scored documents are not left out, and the tables' counts may cancel.
        """
        assert self.rest  # Working it out fills `_numbers`.
        for table, numbers in zip(self.counts.tables, self._numbers[length], strict=True):
            keys = table.keys[length + 1]
            owner, gram = continuations(keys, numbers[grams])
            count = table.tallies[length + 1].frequency[gram]
            yield owner, table.vocabulary[keys[gram] & TOKEN_MASK], count

    def ending_in(self, positions: Ints, left: int, ids: Hashes) -> tuple[Ints, Ints]:
        """Look up the gram made of the `left` tokens before each position and its one of `ids`.

        Return that gram's number in the document, or -1, and its count in the other documents.
        """
        prefix = self.context(positions, left)
        gram = descend(self._grams[left], prefix, self.text.numbers.find(ids))
        [total] = self._in_tables(prefix, left, ids, np.arange(len(ids))[None])
        return gram, total - np.append(self.in_file[left + 1], 0)[gram] * self.counted

    def occurrences(self, length: int, gram: Ints, stop: Ints, window: int) -> Ints:
        """Return (2, grams) counts of their starts before `stop`: in all, and within the window."""
        places, first = self._places[length - 1], gram * np.int64(len(self.text))
        order = (first + stop).argsort()  # Ascending searches stay in the processor's cache.
        first, stop = first[order], stop[order]
        last, counts = places.searchsorted(first + stop), np.empty((2, len(gram)), np.intp)
        counts[0, order] = last - places.searchsorted(first)
        counts[1, order] = last - places.searchsorted(first + np.maximum(stop - window, 0))
        return counts

    @cached_property
    def _places(self) -> list[Ints]:
        """For each level, ascending: gram * size + position."""
        size = np.int64(len(self.text))
        return [level.gram_at[level.positions] * size + level.positions for level in self.levels]
