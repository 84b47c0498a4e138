"""All that is known of a language family in one snapshot: n-grams, facts and spellings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from codenat.arrays import Array, Hashes, Ints, under_prefix
from codenat.ngram.batch import batches
from codenat.ngram.facts import all_facts
from codenat.ngram.spellings import Spellings
from codenat.ngram.table import Counts, Table
from codenat.sources.languages import Language
from codenat.syntax.stream import Stream
from codenat.syntax.structure import AnalysedBatch

_FACTS = "facts."


@dataclass(frozen=True, eq=False)
class RepositoryStats:
    language: Language  # The first of the family.
    counts: Counts = field(default_factory=Counts)
    facts: Counts = field(default_factory=lambda: Counts(order=1))
    spellings: tuple[Spellings, ...] = ()  # For each table of `counts`.
    lengths: dict[str, int] = field(default_factory=dict)  # Each file's tokens, in order of path.
    base: str = ""  # Names the files that the first table counts.

    def changed(self, added: Sequence[Stream], removed: Sequence[Stream] = ()) -> "RepositoryStats":
        if not added and not removed:
            return self
        counts = self.counts.changed([each.ids for each in added], [each.ids for each in removed])
        facts = self.facts.changed(self._facts(added), self._facts(removed))
        spellings = Spellings.of(set().union(*(each.words for each in (*added, *removed))))
        return RepositoryStats(self.language, counts, facts, (*self.spellings, spellings))

    def _facts(self, streams: Sequence[Stream]) -> list[Hashes]:
        parts = batches([len(each) for each in streams])
        return [all_facts(AnalysedBatch(streams[part], self.language)) for part in parts]

    def frequency(self, ids: Hashes) -> Ints:
        found: Ints = self.counts.of(ids[None])[0]
        return found

    def count(self, facts: Hashes) -> Ints:
        found: Ints = self.facts.of(facts.reshape(1, -1)).reshape(facts.shape)
        return found

    def words(self, ids: Hashes | None = None) -> dict[int, str]:
        """Return, by id, the spelling of those tokens that the snapshot has: by default, of all."""
        return self._words(
            np.arange(len(table.vocabulary)) if ids is None else table.numbers.find(ids)
            for table in self.counts.tables
        )

    def near(self, bucket: int, signatures: Hashes, edits: Ints) -> list[str]:
        """Return in order the spellings that `Spellings.near` does not rule out."""
        found = self._words(each.near(bucket, signatures, edits) for each in self.spellings)
        return sorted(found.values())

    def _words(self, numbers: Iterable[Ints]) -> dict[int, str]:
        found: dict[int, str] = {}
        for table, spellings, own in zip(self.counts.tables, self.spellings, numbers, strict=True):
            present = own[own > 0]
            if len(self.spellings) > 1:  # Another table may have taken a word away.
                present = present[self.frequency(table.vocabulary[present]) > 0]
            found.update(
                zip(table.vocabulary[present].tolist(), spellings.at(present), strict=True)
            )
        return found

    def last_arrays(self) -> dict[str, Array]:
        """Return what the last change added."""
        facts = {_FACTS + name: each for name, each in self.facts.tables[-1].to_arrays().items()}
        return self.counts.tables[-1].to_arrays() | facts | self.spellings[-1].to_arrays()

    def plus(self, arrays: Mapping[str, Array]) -> "RepositoryStats":
        """Repeat a change, from the `last_arrays` that it left."""
        return RepositoryStats(
            self.language,
            Counts([*self.counts.tables, Table.from_arrays(arrays)]),
            Counts([*self.facts.tables, Table.from_arrays(under_prefix(_FACTS, arrays))], order=1),
            (*self.spellings, Spellings.from_arrays(arrays)),
        )
