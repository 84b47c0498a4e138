"""Which names stand in which groups of which files: a stored index, corrected for each run."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Array, Bools, Hashes, Ints, distinct
from codenat.references.occurrences import Group, GroupKind, Occurrence, group_id, name_id
from codenat.references.project_files import ProjectFiles
from codenat.storage.cache import Record, digest

_MOST_UNSTORED = 8  # Files.
_FILES_A_TASK, _TASKS_A_WORKER = 100, 3


def among(ids: Hashes, wanted: Hashes | Iterable[int]) -> Bools:
    """Mark the ids that are wanted. Unlike `np.isin`, this does not sort the many to find a few."""
    ordered = distinct(wanted if isinstance(wanted, np.ndarray) else np.fromiter(wanted, np.uint64))
    if not len(ordered):
        return np.zeros(len(ids), bool)
    marks: Bools = ordered.take(ordered.searchsorted(ids), mode="clip") == ids
    return marks


class Rows(NamedTuple):
    """The distinct occurrences of some files. Each array has an element for each."""

    name: Hashes
    group: Hashes
    kind: Ints
    file: Ints  # An index into `OccurrenceIndex.paths`,
    spelling: Ints  # and one into its `spellings`.

    def where(self, selection: Bools | Ints) -> "Rows":
        """Return some of the rows."""
        columns: list[Array] = [column[selection] for column in self]
        return Rows(*columns)


class OccurrenceIndex(NamedTuple):
    """The occurrences of many files, without their places."""

    rows: Rows
    paths: list[str]
    spellings: list[str]

    @classmethod
    def of(cls, files: Iterable[tuple[str, Iterable[Occurrence]]]) -> Self:
        """Index some files, each given with its occurrences."""
        paths, spellings, groups = list[str](), dict[str, int](), dict[Group, int]()
        cells: list[tuple[int, int, int]] = []
        for file, (path, occurrences) in enumerate(files):
            paths.append(path)
            cells += (
                (
                    spellings.setdefault(name, len(spellings)),
                    groups.setdefault(group, len(groups)),
                    file,
                )
                for group, name in {occurrence[:2] for occurrence in occurrences}
            )
        spelling, group, file_of_row = np.array(cells, np.int32).reshape(-1, 3).T
        rows = Rows(
            np.array(list(map(name_id, spellings)), np.uint64)[spelling],
            np.array(list(map(group_id, groups)), np.uint64)[group],
            np.array([of_group.kind for of_group in groups], np.uint8)[group],
            file_of_row,
            spelling,
        )
        return cls(rows, paths, list(spellings))

    @classmethod
    def joined(cls, indexes: Iterable["OccurrenceIndex"]) -> Self:
        """Join some indexes. A file may then have several numbers."""
        parts, paths, spellings = [cls.of(()).rows], list[str](), list[str]()
        for index in indexes:
            file, spelling = index.rows.file + len(paths), index.rows.spelling + len(spellings)
            parts.append(index.rows._replace(file=file, spelling=spelling))
            paths += index.paths
            spellings += index.spellings
        return cls(Rows(*map(np.concatenate, zip(*parts, strict=True))), paths, spellings)

    def paths_of(self, marks: Bools) -> list[str]:
        """Return the files of some rows, in order."""
        return sorted({self.paths[file] for file in set(self.rows.file[marks].tolist())})

    def named(self, names: Iterable[str]) -> Bools:
        """Mark the rows of some names."""
        return among(self.rows.name, map(name_id, names))

    def paths_with(self, kind: GroupKind, names: Iterable[str]) -> list[str]:
        """Return the files in which one of some names stands in a group of one kind."""
        marks: Bools = self.rows.kind == kind
        marks[marks] = among(self.rows.name[marks], map(name_id, names))
        return self.paths_of(marks)

    def names_in(self, group: int) -> list[str]:
        """Return the names in a group as they are spelled, in order."""
        numbers = self.rows.spelling[self.rows.group == np.uint64(group)].tolist()
        return sorted(set(map(self.spellings.__getitem__, numbers)))


class Indexes:
    """The indexes of one snapshot, each loaded when it is first needed."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self.of = lru_cache(None)(partial(_load_index, files))
        """Gives that of one family's code or, for None, that of the resources and the paths."""
        self.seen_from = lru_cache(2)(self._seen_from)

    def _seen_from(self, family: str | None) -> OccurrenceIndex:
        """Return what a family's code is compared with: itself and the resources.

        A resource, for which `family` is None, is compared with everything.
        """
        families = [family] if family else self._files.families
        return OccurrenceIndex.joined(map(self.of, [None, *families]))


def _load_index(files: ProjectFiles, family: str | None) -> OccurrenceIndex:
    """Return an index as it is for a snapshot.

    Only the files that differ from the stored index are read. If they are many, it is replaced.
    """
    streams, versions = files.streams, files.versions(family)
    record = streams.cache.read(name := digest("occurrences", files.series, repr(family)))
    stored: dict[str, str] = record.facts["versions"] if record else {}
    new = [path for path in versions if stored.get(path) != versions[path]]
    if family:  # Lexing shares its work out too.
        streams.lengths(path for path in new if not streams.cache.has(str(streams.key(path))))
    tasks = [new[first : first + _FILES_A_TASK] for first in range(0, len(new), _FILES_A_TASK)]
    workers = streams.workers_for(len(tasks) // _TASKS_A_WORKER)
    parts = list(streams.executor.map(_index_of, (files, family), tasks, workers))
    index = OccurrenceIndex.joined([_still_current(record, versions), *parts] if record else parts)
    if (len(new) > _MOST_UNSTORED or not record) and not streams.has_failures:
        streams.cache.write(name, _as_record(index, versions))
    return index


def _index_of(shared: tuple[ProjectFiles, str | None], paths: Sequence[str]) -> OccurrenceIndex:
    """Read some files of one index. This is a worker's task."""
    files, family = shared
    return OccurrenceIndex.of(files.indexed_occurrences(family, list(paths)))


def _as_record(index: OccurrenceIndex, versions: Mapping[str, str]) -> Record:
    """Return an index as the cache stores it, without what no row refers to."""
    numbers = {path: number for number, path in enumerate(versions)}
    file = np.array([numbers.get(path, -1) for path in index.paths], np.int32)[index.rows.file]
    used, spelling = np.unique(index.rows.spelling, return_inverse=True)
    text = "\0".join(map(index.spellings.__getitem__, used.tolist())).encode(errors="surrogatepass")
    arrays = index.rows._replace(file=file, spelling=spelling.astype(np.int32))._asdict()
    return Record({"versions": versions}, arrays | {"text": np.frombuffer(text, np.uint8)})


def _still_current(record: Record, versions: Mapping[str, str]) -> OccurrenceIndex:
    """Return a stored index, without the rows of the files that have changed or gone."""
    stored: dict[str, str] = record.facts["versions"]
    is_current = np.array([versions.get(path) == stored[path] for path in stored], bool)
    rows = Rows(*(record.arrays[column] for column in Rows._fields))
    spellings = record.arrays["text"].tobytes().decode(errors="surrogatepass").split("\0")
    return OccurrenceIndex(rows.where(is_current[rows.file]), list(stored), spellings)
