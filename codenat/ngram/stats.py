"""All that is known of a language family in one snapshot: n-grams, facts and spellings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from codenat.arrays import Array, Hashes, Ints, distinct, under_prefix
from codenat.ngram.batch import batches
from codenat.ngram.facts import all_facts
from codenat.ngram.spellings import NearQuery, Spellings
from codenat.ngram.table import Counts, Table
from codenat.sources.languages import Language
from codenat.syntax.stream import Stream, token_id
from codenat.syntax.structure import AnalysedBatch

_FACTS = "facts."


@dataclass(frozen=True, eq=False)
class RepositoryStats:
    """The counts of a language family's n-grams and facts, and the spellings of its tokens.

    Each change adds a layer: a table of n-grams, a table of facts, and their spellings.
    """

    language: Language  # The first of the family.
    counts: Counts = field(default_factory=Counts)
    facts: Counts = field(default_factory=lambda: Counts(order=1))
    spellings: tuple[Spellings, ...] = ()  # For each table of `counts`.
    lengths: dict[str, int] = field(default_factory=dict)  # Each file's tokens, in order of path.
    base: str = ""  # Names the files that the first table counts.

    def changed(self, added: Sequence[Stream], removed: Sequence[Stream] = ()) -> "RepositoryStats":
        """Return the statistics with some files added, and some that they include removed."""
        if not added and not removed:
            return self
        counts = self.counts.changed(
            [stream.ids for stream in added], [stream.ids for stream in removed]
        )
        facts = self.facts.changed(self._facts(added), self._facts(removed))
        spellings = Spellings.of(set().union(*(stream.words for stream in (*added, *removed))))
        return RepositoryStats(self.language, counts, facts, (*self.spellings, spellings))

    def _facts(self, streams: Sequence[Stream]) -> list[Hashes]:
        parts = batches([len(stream) for stream in streams])
        return [all_facts(AnalysedBatch(streams[part], self.language)) for part in parts]

    def frequency(self, ids: Hashes) -> Ints:
        """Return how often each token occurs."""
        frequency: Ints = self.counts.of(ids[None])[0]
        return frequency

    def count(self, facts: Hashes) -> Ints:
        """Return how often each fact is stated, in an array of the same shape."""
        count: Ints = self.facts.of(facts.reshape(1, -1)).reshape(facts.shape)
        return count

    def words(self, ids: Hashes | None = None) -> dict[int, str]:
        """Return, by id, the spelling of those tokens that the snapshot has: by default, of all."""
        return self._words(
            np.arange(len(table.vocabulary)) if ids is None else table.numbers.find(ids)
            for table in self.counts.tables
        )

    def words_after(self, spellings: Sequence[str]) -> dict[str, int]:
        """Return how often each token follows a run of others."""
        context = np.array(list(map(token_id, spellings)), np.uint64)
        ids = self.counts.followers(context)
        grams = np.vstack((np.repeat(context[:, None], len(ids), axis=1), ids))
        counts, words = self.counts.of(grams)[-1].tolist(), self.words(ids)
        return {
            words[id_]: n for id_, n in zip(ids.tolist(), counts, strict=True) if n and id_ in words
        }

    def near(self, queries: Sequence[NearQuery]) -> list[list[str]]:
        """Return for each query the sorted spellings that `Spellings.near` does not rule out."""
        by_layer = [[layer.near(*query) for query in queries] for layer in self.spellings]
        none = np.zeros(0, np.int32)
        words = self._words(distinct(np.concatenate([none, *found])) for found in by_layer)
        near = [set[str]() for _ in queries]
        for table, found in zip(self.counts.tables, by_layer, strict=True):
            for spellings, numbers in zip(near, found, strict=True):
                spellings.update(filter(None, map(words.get, table.vocabulary[numbers].tolist())))
        return list(map(sorted, near))

    def _words(self, numbers: Iterable[Ints]) -> dict[int, str]:
        """Return spellings by id, given the tokens' numbers in each table."""
        words: dict[int, str] = {}
        for table, spellings, in_table in zip(
            self.counts.tables, self.spellings, numbers, strict=True
        ):
            present = in_table[in_table > 0]
            if len(self.spellings) > 1:  # Another table may have taken a word away.
                present = present[self.frequency(table.vocabulary[present]) > 0]
            words.update(
                zip(table.vocabulary[present].tolist(), spellings.at(present), strict=True)
            )
        return words

    def last_layer(self) -> dict[str, Array]:
        """Return what the last change added, as named arrays."""
        facts = {_FACTS + name: array for name, array in self.facts.tables[-1].to_arrays().items()}
        return self.counts.tables[-1].to_arrays() | facts | self.spellings[-1].to_arrays()

    def with_layer(self, arrays: Mapping[str, Array]) -> "RepositoryStats":
        """Repeat a change, from the `last_layer` that it left."""
        return RepositoryStats(
            self.language,
            Counts([*self.counts.tables, Table.from_arrays(arrays)]),
            Counts([*self.facts.tables, Table.from_arrays(under_prefix(_FACTS, arrays))], order=1),
            (*self.spellings, Spellings.from_arrays(arrays)),
        )
