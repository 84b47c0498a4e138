"""All that is known of a language family in one snapshot: n-grams, facts and spellings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from codenat.arrays import Array, Hashes, Ints, inside
from codenat.cores import in_threads
from codenat.counts.batch import batches
from codenat.counts.facts import all_facts
from codenat.counts.table import Counts, Table
from codenat.languages import Semantics
from codenat.lexing.stream import Stream, token_id
from codenat.lexing.structure import Structure

_FACTS = "facts."


@dataclass(frozen=True, eq=False)
class Knowledge:
    semantics: Semantics
    counts: Counts = field(default_factory=Counts)
    facts: Counts = field(default_factory=lambda: Counts(order=1))
    # For each table of `counts`, the spellings of its vocabulary, a line each, in UTF-8.
    spellings: tuple[Array, ...] = ()

    def changed(self, added: Sequence[Stream], removed: Sequence[Stream] = ()) -> "Knowledge":
        if not added and not removed:
            return self
        counts = self.counts.changed([each.ids for each in added], [each.ids for each in removed])
        facts = self.facts.changed(self._facts(added), self._facts(removed))
        words = sorted(set().union(*(each.words for each in (*added, *removed))), key=token_id)
        text = np.frombuffer("\n".join(["", *words]).encode(), np.uint8)
        return Knowledge(self.semantics, counts, facts, (*self.spellings, text))

    def _facts(self, streams: Sequence[Stream]) -> list[Hashes]:
        parts = list(batches([len(each) for each in streams]))
        return list(
            in_threads(lambda part: all_facts(Structure(streams[part], self.semantics)), parts)
        )

    def frequency(self, ids: Hashes) -> Ints:
        found: Ints = self.counts.of(ids[None])[0]
        return found

    def stated(self, facts: Hashes) -> Ints:
        found: Ints = self.facts.of(facts.reshape(1, -1)).reshape(facts.shape)
        return found

    @cached_property
    def vocabulary(self) -> dict[int, str]:
        """The spelling of every token that the snapshot has, by id."""
        found: dict[int, str] = {}
        for table, text in zip(self.counts.tables, self.spellings, strict=True):
            present = np.flatnonzero(self.frequency(table.vocabulary))[1:]
            words = text.tobytes().decode().split("\n")
            found.update(
                zip(
                    table.vocabulary[present].tolist(),
                    map(words.__getitem__, present.tolist()),
                    strict=True,
                )
            )
        return found

    def to_arrays(self) -> dict[str, Array]:
        """For knowledge that was learned in one step."""
        [counts], [facts], [spellings] = self.counts.tables, self.facts.tables, self.spellings
        prefixed = {_FACTS + name: array for name, array in facts.to_arrays().items()}
        return counts.to_arrays() | prefixed | {"spellings": spellings}

    @classmethod
    def from_arrays(cls, semantics: Semantics, arrays: dict[str, Array]) -> "Knowledge":
        facts = inside(_FACTS, arrays)
        tables = Counts([Table.from_arrays(arrays)]), Counts([Table.from_arrays(facts)], order=1)
        return cls(semantics, *tables, (arrays["spellings"],))
