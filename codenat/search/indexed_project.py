"""A project's index, kept in the cache and in step with the files."""

import sqlite3
from collections.abc import Iterator

import numpy as np

from codenat.executors.progress import Progress
from codenat.search.files import read_snippets
from codenat.search.index import IndexedFile, IndexedSnippet, SnippetIndex
from codenat.sources.location import Location
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.watching import Watcher, changed_paths
from codenat.storage.cache import Cache, Record, digest
from codenat.syntax.loader import Streams


def _keys(snapshot: Snapshot, cache: Cache) -> dict[str, str]:
    corpus = Streams(snapshot, cache)
    return {path: digest(str(corpus.key(path))) for path in snapshot.languages}


def _read(snapshot: Snapshot, keys: dict[str, str], progress: Progress) -> Iterator[IndexedFile]:
    for done, (path, snippets, trouble) in enumerate(read_snippets(snapshot, keys), 1):
        yield IndexedFile(
            path, keys[path], [IndexedSnippet.of(path, each) for each in snippets], trouble
        )
        progress("Indexing", done, len(keys))


class IndexedProject:
    index: SnippetIndex
    snapshot: Snapshot

    def __init__(self, location: Location, progress: Progress) -> None:
        self.location, self.progress = location, progress
        self._watcher = Watcher(location)
        self._name = digest("snippets", sqlite3.sqlite_version, location.series(False))

    def refresh(self) -> None:
        """Read the files that are not as the index has them."""
        if self._watcher.is_watching and not self._watcher.have_changed():
            return
        with self._watcher.refresh(lambda snapshot: snapshot.languages) as snapshot:
            keys = _keys(snapshot, cache := Cache())
            if not hasattr(self, "index"):
                record = cache.read(self._name)
                self.index = SnippetIndex(record and record.arrays["image"].data)
            dropped, added = changed_paths(self.index.keys, keys)
            if dropped or added:
                new = {path: keys[path] for path in added}
                self.index.update(dropped, _read(snapshot, new, self.progress))
                image = np.frombuffer(self.index.image(), np.uint8)
                cache.write(self._name, Record({}, {"image": image}))
                cache.trim()
            self.snapshot = snapshot

    def text(self, path: str) -> str:
        return read_texts(self.snapshot.tree, [path]).get(path, "")
