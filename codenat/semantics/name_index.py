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
    """What a file does with a name."""

    USES = 0
    DEFINES = 1  # Outside any function, or as a member.
    DECLARES = 2  # At its top level, or as a class.
    SETS = 3  # As a member of some other object, or as a macro or a global.
    EXTENDS = 4  # As a base class.
    ADDS_TO = 5  # As the class of a method that stands outside it.


def _keys(key: IndexKey, ids: Hashes) -> Hashes:
    """Keys may collide, which only brings up a file too many."""
    found: Hashes = ((ids >> np.uint64(_FILE_BITS)) + np.uint64(key)) << np.uint64(_FILE_BITS)
    return found


def keys_of(module: Module) -> Hashes:
    stream, table = module.stream, module.stream.definitions
    ids = stream.definition_ids
    if module.rules.folded:
        names = map(module.rules.key, map(stream.name, table.name.tolist()))
        ids = np.fromiter(map(token_id, names), np.uint64, len(ids))
    kind = stream.scopes.kind[table.scope]
    is_own = (table.scope >= 0) & (table.role != Role.IMPORT) & (table.flags & Flag.EXTENSION == 0)
    is_top = (table.scope == 0) & (table.owner_stop == 0)
    is_class = (table.role == Role.CLASS) & (table.body > 0)

    def named(names: Iterable[str]) -> Hashes:
        return np.array([token_id(module.rules.key(each)) for each in names], np.uint64)

    found = {
        IndexKey.USES: stream.word_ids[stream.word[stream.kind <= Kind.STRING]],
        IndexKey.DEFINES: ids[is_own & (kind <= ScopeKind.CLASS)],
        IndexKey.DECLARES: ids[is_own & (is_top | is_class)],
        IndexKey.SETS: ids[(table.scope < 0) | (table.role == Role.GLOBAL) & (table.scope == 0)],
        IndexKey.EXTENDS: named(_base_names(module)),
        IndexKey.ADDS_TO: named(module.methods),
    }
    return distinct(np.concatenate([_keys(key, each) for key, each in found.items()]))


def _base_names(module: Module) -> Iterable[str]:
    """Every word of a base, and the original name of one that is imported under another."""
    for spans in module.bases.values():
        for token in (n for span in spans for n in range(*span) if module.is_word(n)):
            yield module.spelling(token)
            if (binding := module.stream.binding.item(token)) >= 0:
                yield from (each.member or "" for each in module.imports.get(binding, ()))


def _keys_in(corpus: Streams, paths: list[str]) -> list[Hashes]:
    streams, languages = corpus.load(paths)[0], corpus.snapshot.languages
    return [
        keys_of(Module(path, streams[path], languages[path]))
        if path in streams
        else np.zeros(0, np.uint64)
        for path in paths
    ]


class _Postings:
    def __init__(self, entries: Hashes, paths: list[list[str]]) -> None:
        """An entry is a key with a file's number in its low bits. A file may have no path now."""
        self.entries, self._paths = entries, paths

    @classmethod
    def of(cls, keys: Iterable[Hashes], paths: list[list[str]]) -> "_Postings":
        entries = np.concatenate(
            [np.zeros(0, np.uint64), *(n | np.uint64(f) for f, n in enumerate(keys))]
        )
        entries.sort()
        return cls(entries, paths)

    def paths(self, key: IndexKey, name: str) -> list[str]:
        low = ((token_id(name) >> _FILE_BITS) + key << _FILE_BITS) % 2**64
        first = bisect_left(entries := self.entries.data, low)
        own = entries[first : bisect_right(entries, low | _FILE, first)]
        return [path for entry in own for path in self._paths[entry & _FILE]]


class NameIndex:
    def __init__(self, corpus: Streams, paths: Iterable[str], series: str) -> None:
        """`paths` are the files of one family that have a stream."""
        self._corpus, self._paths, self._series = corpus, list(paths), series

    @cached_property
    def _layers(self) -> list[_Postings]:
        corpus, by_content = self._corpus, dict[str, list[str]]()
        for path in self._paths:
            by_content.setdefault(str(corpus.key(path)), []).append(path)
        name = digest("names", self._series)
        record = corpus.cache.read(name)
        stored: list[str] = record.facts["files"] if record else []
        new = sorted(by_content.keys() - stored)
        if not record or len(new) > _MOST_UNSTORED:
            whole = self._postings(by_content.values())
            corpus.cache.write(name, Record({"files": [*by_content]}, {"entries": whole.entries}))
            return [whole]
        base = _Postings(record.arrays["entries"], [by_content.get(key, []) for key in stored])
        return [base, self._postings(by_content[key] for key in new)]

    def _postings(self, copies: Iterable[list[str]]) -> _Postings:
        groups, corpus = list(copies), self._corpus
        firsts = range(0, len(groups), _FILES_A_TASK)
        tasks = [[each[0] for each in groups[n : n + _FILES_A_TASK]] for n in firsts]
        found = corpus.executor.map(
            _keys_in, corpus, tasks, corpus.workers_for(len(tasks) // _TASKS_A_WORKER)
        )
        return _Postings.of(chain.from_iterable(found), groups)

    def paths(self, key: IndexKey, name: str) -> list[str]:
        return sorted(path for layer in self._layers for path in layer.paths(key, name))


class EditedIndex:
    """An index in which some files have other streams, or none."""

    def __init__(self, index: NameIndex, edits: Mapping[str, Module | None]) -> None:
        self._index, self._edits = index, edits

    @cached_property
    def _postings(self) -> _Postings:
        present = {path: each for path, each in self._edits.items() if each}
        return _Postings.of(map(keys_of, present.values()), [[path] for path in present])

    def paths(self, key: IndexKey, name: str) -> list[str]:
        kept = [path for path in self._index.paths(key, name) if path not in self._edits]
        return sorted(kept + self._postings.paths(key, name))
