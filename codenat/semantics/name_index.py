"""Which files use, define or extend a name: a stored index, and the files that differ from it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cached_property
from itertools import chain

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.semantics.modules import Module
from codenat.storage.cache import Record, digest
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.tables import Flag, ScopeKind

_MOST_UNSTORED = 150  # Files.
_FILES_A_TASK, _TASKS_A_WORKER = 50, 5
_FILE_BITS = 24
_FILE = (1 << _FILE_BITS) - 1


class IndexKey(IntEnum):
    """What a file does with a name, and so what the index can be asked."""

    USES = 0
    DEFINES = 1  # Outside any function, or as a member.
    DECLARES = 2  # At its top level, or as a class.
    SETS = 3  # As a member of some other object, or as a macro or a global.
    EXTENDS = 4  # As a base class.
    ADDS_TO = 5  # As the class of a method that stands outside it.


def _keys(key: IndexKey, ids: Hashes) -> Hashes:
    """Join a key with names' ids, and leave the low bits free for a file's number.

    The results may collide, which only brings up a file too many.
    """
    keys: Hashes = ((ids >> np.uint64(_FILE_BITS)) + np.uint64(key)) << np.uint64(_FILE_BITS)
    return keys


def entry_of(key: IndexKey, name: str) -> int:
    """Do what `_keys` does, for one name."""
    return ((token_id(name) >> _FILE_BITS) + key << _FILE_BITS) % 2**64


def entries_of(module: Module) -> Hashes:
    """Return a file's entries for the index, without the file's number."""
    stream, table = module.stream, module.stream.definitions
    ids = stream.definition_ids
    if module.rules.folded:
        names = map(module.rules.key, map(stream.name, table.name.tolist()))
        ids = np.fromiter(map(token_id, names), np.uint64, len(ids))
    kind = stream.scopes.kind[table.scope]
    is_defined = (
        (table.scope >= 0) & (table.role != Role.IMPORT) & (table.flags & Flag.EXTENSION == 0)
    )
    is_top = (table.scope == 0) & (table.owner_stop == 0)
    is_class = (table.role == Role.CLASS) & (table.body > 0)

    def named(names: Iterable[str]) -> Hashes:
        return np.array([token_id(module.rules.key(name)) for name in names], np.uint64)

    by_key = {
        IndexKey.USES: stream.word_ids[stream.word[stream.kind <= Kind.STRING]],
        IndexKey.DEFINES: ids[is_defined & (kind <= ScopeKind.CLASS)],
        IndexKey.DECLARES: ids[is_defined & (is_top | is_class)],
        IndexKey.SETS: ids[(table.scope < 0) | (table.role == Role.GLOBAL) & (table.scope == 0)],
        IndexKey.EXTENDS: named(_base_names(module)),
        IndexKey.ADDS_TO: named(module.methods),
    }
    return distinct(np.concatenate([_keys(key, name_ids) for key, name_ids in by_key.items()]))


def _base_names(module: Module) -> Iterable[str]:
    """Yield every word of a base, and the original name of one imported under another."""
    for spans in module.bases.values():
        for token in (at for span in spans for at in range(*span) if module.is_word(at)):
            yield module.spelling(token)
            if (binding := module.stream.binding.item(token)) >= 0:
                yield from (named.member or "" for named in module.imports.get(binding, ()))


def _keys_in(streams: Streams, paths: list[str]) -> list[Hashes]:
    """Return the entries of each of some files. This is a worker's task."""
    loaded, languages = streams.load(paths)[0], streams.snapshot.languages
    return [
        entries_of(Module(path, loaded[path], languages[path]))
        if path in loaded
        else np.zeros(0, np.uint64)
        for path in paths
    ]


class _Postings:
    """A sorted array of entries, each a key and a name with a file's number in the low bits."""

    def __init__(self, entries: Hashes, paths: list[list[str]]) -> None:
        """`paths` lists the copies of each numbered file. One that is gone has none."""
        self.entries, self._paths = entries, paths

    @classmethod
    def of(cls, keys: Iterable[Hashes], paths: list[list[str]]) -> "_Postings":
        entries = np.concatenate(
            [
                np.zeros(0, np.uint64),
                *(of_file | np.uint64(number) for number, of_file in enumerate(keys)),
            ]
        )
        entries.sort()
        return cls(entries, paths)

    def paths(self, key: IndexKey, name: str) -> list[str]:
        low = entry_of(key, name)
        first = bisect_left(entries := self.entries.data, low)
        matches = entries[first : bisect_right(entries, low | _FILE, first)]
        return [path for entry in matches for path in self._paths[entry & _FILE]]


class NameIndex:
    """Says which files of a family do something with a name, without reading them."""

    def __init__(self, streams: Streams, paths: Iterable[str], series: str) -> None:
        """`paths` are the files of one family that have a stream."""
        self._streams, self._paths, self._series = streams, list(paths), series

    @cached_property
    def _layers(self) -> list[_Postings]:
        """The stored index, and one of the files that it lacks. If those are many, it is remade."""
        streams, by_content = self._streams, dict[str, list[str]]()
        for path in self._paths:
            by_content.setdefault(str(streams.key(path)), []).append(path)
        name = digest("names", self._series)
        record = streams.cache.read(name)
        stored: list[str] = record.facts["files"] if record else []
        new = sorted(by_content.keys() - stored)
        if not record or len(new) > _MOST_UNSTORED:
            whole = self._postings(by_content.values())
            streams.cache.write(name, Record({"files": [*by_content]}, {"entries": whole.entries}))
            return [whole]
        base = _Postings(record.arrays["entries"], [by_content.get(key, []) for key in stored])
        return [base, self._postings(by_content[key] for key in new)]

    def _postings(self, copies: Iterable[list[str]]) -> _Postings:
        """Index some files. Each is a list of paths with the same content."""
        groups, streams = list(copies), self._streams
        firsts = range(0, len(groups), _FILES_A_TASK)
        tasks = [[paths[0] for paths in groups[first : first + _FILES_A_TASK]] for first in firsts]
        keys = streams.executor.map(
            _keys_in, streams, tasks, streams.workers_for(len(tasks) // _TASKS_A_WORKER)
        )
        return _Postings.of(chain.from_iterable(keys), groups)

    def paths(self, key: IndexKey, name: str) -> list[str]:
        """Return the files that do what a key says with a name, in order."""
        return sorted(path for layer in self._layers for path in layer.paths(key, name))


class EditedIndex:
    """An index in which some files have other streams, or none."""

    def __init__(self, index: NameIndex, edits: Mapping[str, Module | None]) -> None:
        self._index, self._edits = index, edits

    @cached_property
    def _postings(self) -> _Postings:
        present = {path: module for path, module in self._edits.items() if module}
        return _Postings.of(map(entries_of, present.values()), [[path] for path in present])

    def paths(self, key: IndexKey, name: str) -> list[str]:
        """Like `NameIndex.paths`, with the edited files as they are now."""
        kept = [path for path in self._index.paths(key, name) if path not in self._edits]
        return sorted(kept + self._postings.paths(key, name))
