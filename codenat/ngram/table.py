"""How often each n-gram occurs, as a sum of tables whose counts may be negative."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Array, Hashes, Ints, KeyIndex, distinct, ranges
from codenat.ngram.grams import TOKEN_BITS, TOKEN_MASK, Level, Text, levels
from codenat.ngram.small_counts import column_from_arrays, column_to_arrays

ORDER = 6


class Tally(NamedTuple):
    """For each of some grams: its count, and how many distinct tokens follow and precede it."""

    frequency: Ints
    followers: Ints
    precursors: Ints


def descend(keys: KeyIndex, prefix: Ints, token: Ints) -> Ints:
    """Return the number of each gram in a level, or -1, given its prefix's and its last token's."""
    gram = np.full(len(prefix), -1, np.int64)
    alive = np.flatnonzero((prefix >= 0) & (token >= 0))
    gram[alive] = keys.find(prefix[alive].astype(np.int64) << TOKEN_BITS | token[alive])
    return gram


def continuations(keys: Ints, prefix: Ints) -> tuple[Ints, Ints]:
    """List the grams of a level that have each prefix. Return the prefix's index, and the gram."""
    wide = prefix.astype(np.int64)
    return ranges(*(keys.searchsorted(edge << TOKEN_BITS) for edge in (wide, wide + 1)))


def add_counts(
    sums: Ints, keys: Sequence[KeyIndex], counts: Sequence[Ints], prefix: Ints, tokens: Ints
) -> None:
    """Add to (n, m) `sums` the counts of m prefixes, each followed by 1 to n of its `tokens`.

    `tokens` is (n, m) too. `keys` and `counts` go by level, from the one that follows the prefixes.
    """
    alive = np.flatnonzero((prefix >= 0) & (tokens[0] >= 0))
    gram: Ints = prefix[alive]
    for row, token in enumerate(tokens):
        # An absent token is -1, which makes the whole key -1.
        gram = keys[row].find(gram.astype(np.int64) << TOKEN_BITS | token[alive])
        present = np.flatnonzero(gram >= 0)
        alive, gram = alive[present], gram[present]
        sums[row][alive] += counts[row][gram]


@dataclass(frozen=True)
class Table:
    """A trie of n-grams with their tallies. Lists go by the grams' length, from the empty gram up.

    Each column of a tally ends in an extra 0, which is what the number -1 finds.
    """

    vocabulary: Hashes
    keys: list[Ints]
    tallies: list[Tally]

    @cached_property
    def numbers(self) -> KeyIndex:
        """The index that finds a token's number from its id."""
        return KeyIndex(self.vocabulary)

    @cached_property
    def grams(self) -> list[KeyIndex]:
        """By length: the index that finds a gram's number from its key."""
        return list(map(KeyIndex, self.keys))

    def to_arrays(self) -> dict[str, Array]:
        """Return the table as named arrays, for storage."""
        arrays: dict[str, Array] = {"vocabulary": self.vocabulary}
        for length, (keys, tally) in enumerate(zip(self.keys, self.tallies, strict=True)):
            for name, column in {"keys": keys, **tally._asdict()}.items():
                arrays |= column_to_arrays(f"{name}{length}", column)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """Rebuild a table from `to_arrays`. Arrays of other names are ignored."""
        lengths = range(sum(name.startswith("keys") for name in arrays))
        tallies = [
            Tally(*(column_from_arrays(f"{name}{length}", arrays) for name in Tally._fields))
            for length in lengths
        ]
        return cls(arrays["vocabulary"], [arrays[f"keys{length}"] for length in lengths], tallies)


class Counts:
    """The n-gram counts of some documents, as a sum of tables.

    Each change adds a table, and leaves the others as they are. What it removes has negative counts
    there.
    """

    def __init__(self, tables: Sequence[Table] = (), order: int = ORDER) -> None:
        self.tables = tuple(tables)
        self.order = order

    def changed(self, added: Sequence[Hashes], removed: Sequence[Hashes] = ()) -> "Counts":
        """Return the counts with some documents added, and some that they include removed."""
        if not added and not removed:
            return self
        text = Text([*added, *removed])
        weight = np.where(text.document < len(added), np.int32(1), np.int32(-1))
        reader = LevelReader(self, text.vocabulary)
        keys: list[Ints] = [np.zeros(1, np.int64)]
        tallies: list[Tally] = []
        shorter = np.array([weight.sum() - len(added) + len(removed), 0], np.int32)
        for length, level in enumerate(levels(text, self.order), 1):
            count = np.zeros(len(level.keys) + 1, np.int32)
            np.add.reduceat(weight[level.positions], np.flatnonzero(level.is_first), out=count[:-1])
            if length == 1:
                count[0] //= 2  # Either way of reading meets one of a document's two boundaries.
            before = reader.advance(level).frequency
            # 1 for a gram that is new, and -1 for one that is gone.
            appeared = (before + count[:-1] > 0).astype(np.int8) - (before > 0)
            followers, precursors = (
                np.bincount(context, appeared, len(shorter)).astype(np.int32)
                for context in (level.prefix, level.suffix)
            )
            keys.append(level.keys)
            tallies.append(Tally(shorter, followers, precursors))
            shorter = count
        tallies.append(Tally(shorter, np.zeros(1, np.int32), np.zeros(1, np.int32)))
        return Counts([*self.tables, Table(text.vocabulary, keys, tallies)], self.order)

    def total(self) -> Tally:
        """Return the tally of the empty gram: all tokens, and the distinct ones."""
        return self.tally(0, [np.zeros(1, np.int64)] * len(self.tables), 1)

    def tally(self, length: int, grams: Sequence[Ints], size: int) -> Tally:
        """Return the tally of `size` grams of one length, given their numbers in each table.

        The longest grams have only a count.
        """
        sums = Tally(*np.zeros((3, size), np.int32))
        columns = 1 if length == self.order else 3
        for table, gram in zip(self.tables, grams, strict=True):
            for total, column in zip(sums[:columns], table.tallies[length], strict=False):
                total += column[gram]
        return sums

    def of(self, grams: Hashes, field: str = "frequency") -> Ints:
        """Given (n, m) token ids, return (n, m) counts: of each column's first 1 to n tokens.

        `field` is one of a `Tally`. The longest grams have no other than the first.
        """
        counts = np.zeros(grams.shape, np.int32)
        for table in self.tables:
            tokens = table.numbers.find(grams)
            columns = [getattr(tally, field) for tally in table.tallies[1:]]
            counts[0] += columns[0][tokens[0]]  # A unigram's number is its token's.
            if len(grams) > 1:
                add_counts(counts[1:], table.grams[2:], columns[1:], tokens[0], tokens[1:])
        return counts

    def followers(self, context: Hashes) -> Hashes:
        """Return the ids of the tokens that follow some others in any of the tables."""
        followers = [np.zeros(0, np.uint64)]
        for table in self.tables:
            gram, *tokens = table.numbers.find(context)[:, None]
            for length, token in enumerate(tokens, 2):
                gram = descend(table.grams[length], gram, token)
            keys = table.keys[len(context) + 1]
            followers.append(table.vocabulary[keys[continuations(keys, gram)[1]] & TOKEN_MASK])
        return distinct(np.concatenate(followers))


class LevelReader:
    """Looks up the levels of a text in the counts, from the shortest up.

    `grams` holds, for each table, the numbers there of the last level's grams.
    """

    def __init__(self, counts: Counts, vocabulary: Hashes, documents: int = 1) -> None:
        self._counts = counts
        self._length = 0
        self._tokens = [table.numbers.find(vocabulary) for table in counts.tables]
        self.grams: list[Ints] = [np.zeros(documents, np.int64) for _ in counts.tables]

    def advance(self, level: Level) -> Tally:
        """Go on to the text's next level, and return the tally of its grams."""
        self._length += 1
        prefix, token = level.prefix, level.keys & TOKEN_MASK
        self.grams = [
            descend(table.grams[self._length], grams[prefix], tokens[token])
            for table, grams, tokens in zip(
                self._counts.tables, self.grams, self._tokens, strict=True
            )
        ]
        return self._counts.tally(self._length, self.grams, len(level.keys))
