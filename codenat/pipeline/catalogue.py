"""The list of a family's stored scores, which says what each was made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from codenat.pipeline.batches import FileScores, Totals
from codenat.pipeline.store import ResultStore
from codenat.semantics.dependencies import Observation
from codenat.storage.cache import Record, digest

_LABEL = "catalogue"


class FileEntry(NamedTuple):
    """One file's row in a catalogue."""

    totals: Totals
    version: str  # The key of its stored scores. Each run that writes any has one of its own.
    batch: str  # The one in which the detectors last ran on it,
    state: str  # and the state of the family then. Empty if stale uses had a part in it.
    lag: float = 0.0  # The most that one of its n-grams has changed since its bits were worked out.


class BatchEntry(NamedTuple):
    """A batch's row in a catalogue. Its trace is stored apart, as only an edit calls for that."""

    contents: dict[str, str]  # The blob of each file whose whole content it rests on, by path.
    dependencies: list[str]
    unread: list[str]


class FamilyState(NamedTuple):
    """The files that a family's scores depend on."""

    keys: dict[str, str]  # Of the streams of all the family's files, by path.
    paths: list[str]  # All files of the project that an import may lead to.

    @property
    def name(self) -> str:
        """A hash of the state."""
        return digest(*self.keys, *self.keys.values(), "", *self.paths)


@dataclass(frozen=True)
class Catalogue:
    """Says where the scores of each file are stored, and what they depended on."""

    state: FamilyState
    origin: str  # The version of the last run that scored every file,
    edited_tokens: int = 0  # and how much has been edited since.
    files: dict[str, FileEntry] = field(default_factory=dict)  # In order of path.
    batches: dict[str, BatchEntry] = field(default_factory=dict)
    observed: list[Observation] = field(default_factory=list)  # Of the dependencies.

    @cached_property
    def key(self) -> str:
        """A hash that stands for all the scores, and for the state of the family."""
        return digest(self.state.name, *(entry.version for entry in self.files.values()))

    @classmethod
    def read(cls, store: ResultStore) -> Self | None:
        """Return the catalogue of a store, if it has one."""
        if not (record := store.read(_LABEL)):
            return None
        facts = record.facts
        return cls(
            FamilyState(*facts["state"]),
            facts["origin"],
            facts["edited"],
            {path: FileEntry(Totals(*row[0]), *row[1:]) for path, row in facts["files"].items()},
            {name: BatchEntry(*row) for name, row in facts["batches"].items()},
            list(map(tuple, facts["observed"])),
        )

    def write(self, store: ResultStore, former: "Catalogue | None") -> None:
        """Store the catalogue, and remove what only the `former` one refers to."""
        facts = {
            "state": self.state,
            "origin": self.origin,
            "edited": self.edited_tokens,
            "files": self.files,
            "batches": self.batches,
            "observed": self.observed,
        }
        if store.write(_LABEL, Record(facts, {})) and former:
            for path in former.files.keys() - self.files.keys():
                store.remove(label_of_file(path))
            for batch in former.batches.keys() - self.batches.keys():
                store.remove(label_of_batch(batch))


def label_of_file(path: str) -> str:
    """Return the label of a file's scores in the store."""
    return f"file {path}"


def label_of_batch(batch: str) -> str:
    """Return the label of a batch's trace in the store."""
    return f"batch {batch}"


def read_scores(store: ResultStore, path: str, version: str) -> FileScores | None:
    """Return a file's scores, unless they are lost or another run has replaced them."""
    record = store.depending_on(version).read(label_of_file(path))
    return FileScores(record) if record else None


def write_scores(
    store: ResultStore, scores: Mapping[str, FileScores], version: str
) -> dict[str, FileScores]:
    """Store the scores of some files, and return those that the store would not take."""
    versioned = store.depending_on(version)
    return {
        path: of_file
        for path, of_file in scores.items()
        if not versioned.write(label_of_file(path), of_file.record)
    }
