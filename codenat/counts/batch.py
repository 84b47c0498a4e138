"""Some documents that are scored together, each with its own n-grams and those of the rest."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from codenat.arrays import Hashes, Ints, find
from codenat.counts.grams import Text, levels
from codenat.counts.table import Counts, Reader, Tally, descend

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
    def __init__(self, counts: Counts, documents: Sequence[Hashes], counted: bool = True) -> None:
        """`counted` says that the counts include these documents, so each must be left out."""
        self.counts = counts
        self.counted = counted
        self.text = Text(documents)
        self.levels = list(levels(self.text, counts.order, apart=True))

    @cached_property
    def own(self) -> list[Ints]:
        """By length from 0, then by gram: its count in its document, as a `Table` has it."""
        own: list[Ints] = [np.diff(self.text.starts) - 1]
        for level in self.levels:
            own.append(np.diff(np.flatnonzero(level.is_first), append=len(level.positions)))
        own[1][self.levels[0].gram_at[self.text.starts[:-1]]] = 1
        return own

    @cached_property
    def rest(self) -> list[Tally]:
        """By length from 0, then by gram: its tally in the other documents."""
        documents = len(self.text.starts) - 1
        reader = Reader(self.counts, self.text.vocabulary, documents)
        rest = [Tally(*(column.repeat(documents) for column in self.counts.total()))]
        rest += [reader.advance(level) for level in self.levels]
        if self.counted:
            for tally, own in zip(rest, self.own, strict=True):
                tally.frequency[:] -= own
            for level, shorter, tally in zip(self.levels, rest, rest[1:], strict=False):
                only_here = tally.frequency == 0
                size = len(shorter.frequency)
                shorter.followers[:] -= np.bincount(level.prefix[only_here], minlength=size)
                shorter.precursors[:] -= np.bincount(level.suffix[only_here], minlength=size)
        return rest

    def number(self, document: Ints, grams: Hashes) -> Ints:
        """Like `Counts.of`, but return each gram's number in a document, or -1."""
        numbers = np.empty(grams.shape, np.int64)
        gram = document
        for row, ids in enumerate(grams):
            gram = descend(self.levels[row].keys, gram, find(self.text.vocabulary, ids))
            numbers[row] = gram
        return numbers

    def occurrences(self, length: int, gram: Ints, first: Ints, stop: Ints) -> Ints:
        """Count the occurrences of numbered grams that start in `range(first, stop)`."""
        places, size = self._places[length - 1], len(self.text)
        low, high = (gram * size + np.clip(bound, 0, size) for bound in (first, stop))
        return np.searchsorted(places, high) - np.searchsorted(places, low)

    @cached_property
    def _places(self) -> list[Ints]:
        """For each level, ascending: gram * size + position."""
        size = np.int64(len(self.text))
        return [level.gram_at[level.positions] * size + level.positions for level in self.levels]
