"""Read a project's files into snippets, and keep its index in step with them."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from codenat.errors import isolated
from codenat.executors.progress import Progress
from codenat.references.regions import is_historical
from codenat.search.index import IndexedFile, IndexedSnippet, SnippetIndex
from codenat.search.mentions import MentionIndex
from codenat.sources.content import code_to_read
from codenat.sources.location import Location
from codenat.sources.omissions import Skipped, encoding_warnings, omission_warnings
from codenat.sources.resources import Purpose, read_resources
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.text import decode, is_decodable
from codenat.sources.watching import Watcher, changed_paths
from codenat.storage.cache import Cache, Record, digest
from codenat.syntax.loader import Streams

if TYPE_CHECKING:
    from codenat.search.snippets import Snippet

_NOT_UTF8 = "not UTF-8"


class SourceFile(NamedTuple):
    """A file's snippets, as they were just read."""

    path: str
    snippets: list["Snippet"]
    trouble: str  # Why it has no snippets, or that it is not UTF-8, or "".


def read_snippets(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[SourceFile]:
    """Read and parse some files, and yield them in any order."""
    for path, content in snapshot.tree.read(paths):
        if isinstance(content, Skipped):
            yield SourceFile(path, [], content.reason)
        else:
            yield _parsed(snapshot, path, content)


def _parsed(snapshot: Snapshot, path: str, content: bytes) -> SourceFile:
    from codenat.search.snippets import snippets_of_code
    from codenat.syntax.limits import Refusal

    text, language = decode(content), snapshot.languages[path]
    code = code_to_read(text, language, snapshot.exclusions.vouches_for(path))
    if isinstance(code, str):
        return SourceFile(path, [], code)
    snippets: list[Snippet] = []
    try:
        for _, cause in isolated(lambda _: snippets.extend(snippets_of_code(code)), [path]):
            return SourceFile(path, [], f"reading failed on it ({cause})")
    except Refusal as refusal:
        return SourceFile(path, [], refusal.reason)
    return SourceFile(path, snippets, "" if is_decodable(content) else _NOT_UTF8)


def warnings_about(troubles: Iterable[tuple[str, str]]) -> list[str]:
    """Return the warnings for some paths, each given with its `SourceFile.trouble`."""
    troubled = [Skipped(path, trouble) for path, trouble in sorted(troubles) if trouble]
    skipped = [file for file in troubled if file.reason != _NOT_UTF8]
    misread = [file.path for file in troubled if file.reason == _NOT_UTF8]
    return omission_warnings(skipped) + encoding_warnings(misread)


def _docs(snapshot: Snapshot) -> list[str]:
    """Return the pages of docs, but not those that tell of the past, as a changelog does."""
    pages = (path for path, kind in snapshot.resources.items() if kind.purpose is Purpose.DOCS)
    return [path for path in pages if not is_historical(path, is_docs=True)]


class IndexedProject:
    """A project's files and their index, which is kept in the cache. `refresh` sets both."""

    index: SnippetIndex
    mentions: MentionIndex
    snapshot: Snapshot

    def __init__(self, location: Location, progress: Progress) -> None:
        self.location, self.progress = location, progress
        self._watcher = Watcher(location)
        self._name = digest("snippets", sqlite3.sqlite_version, location.series(False))

    def refresh(self) -> None:
        """Read the files that are not as the index has them."""
        if self._watcher.is_watching and not self._watcher.have_changed():
            return
        with self._watcher.refresh(lambda state: [*state.languages, *_docs(state)]) as snapshot:
            cache = Cache()
            streams = Streams(snapshot, cache)
            keys = {path: digest(str(streams.key(path))) for path in snapshot.languages}
            if not hasattr(self, "index"):
                record = cache.read(self._name)
                self.index = SnippetIndex(record and record.arrays["image"].data)
            dropped, added = changed_paths(self.index.keys, keys)
            if dropped or added:
                new_keys = {path: keys[path] for path in added}
                self.index.update(dropped, self._read(snapshot, new_keys))
                image = np.frombuffer(self.index.image(), np.uint8)
                cache.write(self._name, Record({}, {"image": image}))
                cache.trim()
            self._refresh_mentions(snapshot, cache)
            self.snapshot = snapshot

    def _refresh_mentions(self, snapshot: Snapshot, cache: Cache) -> None:
        name, tree = digest("mentions", self._name), snapshot.tree
        if not hasattr(self, "mentions"):
            record = cache.read(name)
            self.mentions = MentionIndex(record and record.arrays["image"].data)
        keys = {path: str(tree.blob(path)) for path in _docs(snapshot)}
        dropped, added = changed_paths(self.mentions.keys, keys)
        if dropped or added:
            texts = dict(read_resources(tree, added))
            self.mentions.update(dropped, ((one, keys[one], texts.get(one, "")) for one in added))
            cache.write(name, Record({}, {"image": np.frombuffer(self.mentions.image(), np.uint8)}))

    def _read(self, snapshot: Snapshot, keys: dict[str, str]) -> Iterator[IndexedFile]:
        for done, (path, snippets, trouble) in enumerate(read_snippets(snapshot, keys), 1):
            entries = [IndexedSnippet.of(path, snippet) for snippet in snippets]
            yield IndexedFile(path, keys[path], entries, trouble)
            self.progress("Indexing", done, len(keys))

    def text(self, path: str) -> str:
        """Return the text whose lines a snippet's numbers count, or "" if the file is gone."""
        return read_texts(self.snapshot.tree, [path]).get(path, "")
