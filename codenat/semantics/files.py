"""The files in which names are looked up: a family's own, and those of its dependencies."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from weakref import WeakValueDictionary

from codenat.semantics.dependencies import Dependencies
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Module
from codenat.semantics.name_index import EditedIndex, IndexKey, NameIndex
from codenat.semantics.paths import is_configuration, is_declarations
from codenat.semantics.trace import ANY, CONFIGURATIONS, Trace, stem_of_entry
from codenat.sources.snapshot import read_texts
from codenat.storage.recent import Recent
from codenat.syntax.loader import TOKENS_A_FILE, Streams

_FEWEST_KEPT, _KEPT_A_FILE, _MOST_KEPT = 200_000, 300, 3_000_000
"""In tokens. The larger a project is, the more of its files does each batch read."""
_KEPT_TEXTS = 8  # Each absent name asks for the same manifests again.
MOST_FILES = 40
"""A name that more files than this define is too ambiguous to be worth reading them."""


def _listings_with(folders: Mapping[str, set[str]], paths: Iterable[str]) -> dict[str, set[str]]:
    """Return the names in each folder, with those that some paths add. Folders end in `/`."""
    added: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        folder, _, name = path.rpartition("/")
        is_new = folder not in added
        added[folder].add(name)
        while folder and is_new:
            folder, _, name = folder.rpartition("/")
            is_new = folder not in added
            added[folder].add(f"{name}/")
    return {
        **folders,
        **{parent: names.union(folders.get(parent, ())) for parent, names in added.items()},
    }


def listings_of(paths: Iterable[str]) -> dict[str, set[str]]:
    """Return the names in each folder of some paths."""
    return _listings_with({}, paths)


class _ModuleCache:
    """The modules that were read.

    A path has one module for as long as anything refers to it, and the latest stay anyway.
    """

    def __init__(self, room: int) -> None:
        self._alive = WeakValueDictionary[str, Module]()
        self._recent, self._missing = Recent[Module](room), set[str]()

    def get(self, path: str, read: Callable[[str], Module | None]) -> Module | None:
        if (module := self._recent.get(path)) or path in self._missing:
            return module
        if module := self._alive.get(path) or read(path):
            module = self._alive.setdefault(path, module)
            self._recent.put(path, module, len(module.stream) + TOKENS_A_FILE)
        else:
            self._missing.add(path)
        return module


class Files:
    """Reads, lists and searches the files of one language family.

    Paths are relative to the project, or absolute in a dependency.
    """

    def __init__(
        self,
        streams: Streams,
        family: str,
        readable: Collection[str],
        series: str,
        dependencies: Dependencies | None = None,
    ) -> None:
        """Open the family's files that have a stream, which `readable` lists.

        `series` names the stored index, which later states of the same project update.
        """
        self.streams, self.family, self.dependencies = streams, family, dependencies
        self._readable, self._rules = readable, rules_of(family)
        self._stored = NameIndex(streams, readable, f"{series} {family}")
        self._index: NameIndex | EditedIndex = self._stored
        self._edits: Mapping[str, Module | None] = {}
        room = min(max(_KEPT_A_FILE * len(readable), _FEWEST_KEPT), _MOST_KEPT)
        self._modules = _ModuleCache(room)
        self._holders: dict[str, list[str]] = {}
        self._by_stem: dict[str, Mapping[str, list[str]]] = {}
        self._read_texts = lru_cache(_KEPT_TEXTS)(partial(read_texts, streams.snapshot.tree))
        self.trace = Trace()
        """What has been asked. Whoever stores the answers starts a new one, and keeps it."""

    def edited(self, edits: Mapping[str, Module | None]) -> "Files":
        """Return the same files, but with some replaced, added or, for None, removed."""
        other = Files(self.streams, self.family, self._readable, "", self.dependencies)
        other._stored, other._index = self._stored, EditedIndex(self._stored, edits)
        other._edits, other._modules = edits, self._modules
        if "_folders" in vars(self) and all(edits.values()):
            other._folders = _listings_with(self._folders, edits)
        return other

    def prepare(self) -> None:
        """Do now what the first question would have to wait for."""
        self.paths(IndexKey.USES, "")
        self.listing("")

    def module(self, path: str) -> Module | None:
        """Return a file, or None if it is not of this family or cannot be read."""
        self.trace.modules.add(path)
        if path in self._edits:
            return self._edits[path]
        return self._modules.get(path, self._read)

    def _read(self, path: str) -> Module | None:
        if os.path.isabs(path):
            return self.dependencies.module(path) if self.dependencies else None
        stream = self.streams.load([path])[0].get(path) if path in self._readable else None
        if stream is None:
            return None
        return Module(path, stream, self.streams.snapshot.languages[path])

    def is_read(self, path: str) -> bool:
        """Whether a file of the project has a stream."""
        self.trace.modules.add(path)
        return self._edits[path] is not None if path in self._edits else path in self._readable

    def paths(self, key: IndexKey, name: str) -> list[str]:
        """Return the project's files that do something with a name, and rarely one too many."""
        search = key, name if key == IndexKey.USES else self._rules.key(name)
        self.trace.searches.add(search)
        return self._index.paths(*search)

    def modules(self, paths: list[str]) -> Iterator[Module]:
        """Yield those of some files that can be read."""
        return filter(None, map(self.module, paths))

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        gone = {path for path, module in self._edits.items() if not module}
        return listings_of({*self.streams.snapshot.tree.paths, *self._edits} - gone)

    def listing(self, folder: str) -> Collection[str]:
        """Return the names in a folder, in any language. Those of folders end in a slash."""
        self.trace.entries.add((folder, ANY))
        return self._listing(folder)

    def _listing(self, folder: str) -> Collection[str]:
        if os.path.isabs(folder):
            return self.dependencies.listing(folder) if self.dependencies else ()
        return self._folders.get(folder, ())

    def entries_named(self, folder: str, name: str) -> Collection[str]:
        """Return the part of a folder's listing that is spelled like a name, up to a first dot."""
        if folder not in self._by_stem:
            by_stem = defaultdict[str, list[str]](list)
            for entry in self._listing(folder):
                by_stem[stem_of_entry(entry)].append(entry)
            self._by_stem[folder] = by_stem
        self.trace.entries.add((folder, stem := stem_of_entry(name)))
        return self._by_stem[folder].get(stem, ())

    def exists(self, path: str) -> bool:
        """Whether there is such a file, in any language."""
        folder, _, name = path.rpartition("/")
        return name in self.entries_named(folder, name)

    def folders_with(self, name: str) -> list[str]:
        """Return the project's folders whose listing has a name."""
        self.trace.entries.add((ANY, stem_of_entry(name)))
        if name not in self._holders:
            self._holders[name] = sorted(
                folder for folder, names in self._folders.items() if name in names
            )
        return self._holders[name]

    def configurations(self, folder: str) -> list[str]:
        """Return the names of the files in a folder that configure JavaScript's tools, in order."""
        self.trace.entries.add((folder, CONFIGURATIONS))
        return sorted(filter(is_configuration, self._listing(folder)))

    def declaration_files(self) -> list[str]:
        """Return all of the project's TypeScript declarations, those that are left out too."""
        self.trace.entries.add((ANY, ANY))
        return list(filter(is_declarations, self.streams.snapshot.tree.paths))

    def text(self, path: str) -> str:
        """Return the text of a file in any language, which is empty if it cannot be read."""
        return self.texts([path]).get(path, "")

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        """Return the text of those files that can be read. A stored scan then depends on them."""
        tree, dependencies = self.streams.snapshot.tree, self.dependencies
        unsaved = {path for path in self._edits if path in paths and path not in tree.paths}
        tracked = {path for path in paths if not os.path.isabs(path)} - unsaved
        self.trace.contents |= tracked
        texts = dict(self._read_texts(tuple(sorted(tracked)))) if tracked else {}
        if dependencies:
            texts |= {path: dependencies.text(path) or "" for path in filter(os.path.isabs, paths)}
        return texts
