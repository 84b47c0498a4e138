"""Read source files into snippets, and say why where that cannot be done."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from codenat.errors import isolated
from codenat.executors.progress import Progress
from codenat.search.index import IndexedFile, IndexedSnippet, SnippetIndex
from codenat.sources.content import code_to_read
from codenat.sources.location import Location
from codenat.sources.omissions import Skipped, encoding_warnings, omission_warnings
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.text import decode, is_decodable
from codenat.sources.watching import Watcher, changed_paths
from codenat.storage.cache import Cache, Record, digest
from codenat.syntax.loader import Streams

if TYPE_CHECKING:
    from codenat.search.snippets import Snippet

_NOT_UTF8 = "not UTF-8"


class SourceFile(NamedTuple):
    path: str
    snippets: list["Snippet"]
    trouble: str  # Why it has no snippets, or that it is not UTF-8, or "".


def read_snippets(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[SourceFile]:
    """Yield the files in any order."""
    for path, content in snapshot.tree.read(paths):
        if isinstance(content, Skipped):
            yield SourceFile(path, [], content.reason)
        else:
            yield _read(snapshot, path, content)


def _read(snapshot: Snapshot, path: str, content: bytes) -> SourceFile:
    from codenat.search.snippets import snippets_of_code
    from codenat.syntax.limits import Refusal

    text, language = decode(content), snapshot.languages[path]
    code = code_to_read(text, language, snapshot.exclusions.vouches_for(path))
    if isinstance(code, str):
        return SourceFile(path, [], code)
    found: list[Snippet] = []
    try:
        for _, cause in isolated(lambda _: found.extend(snippets_of_code(code)), [path]):
            return SourceFile(path, [], f"reading failed on it ({cause})")
    except Refusal as refusal:
        return SourceFile(path, [], refusal.reason)
    return SourceFile(path, found, "" if is_decodable(content) else _NOT_UTF8)


def warnings_about(troubles: Iterable[tuple[str, str]]) -> list[str]:
    """Take paths, each with its `trouble`."""
    rows = [Skipped(*each) for each in sorted(troubles) if each[1]]
    misread = [each.path for each in rows if each.reason == _NOT_UTF8]
    return omission_warnings(each for each in rows if each.reason != _NOT_UTF8) + encoding_warnings(
        misread
    )


def _keys(snapshot: Snapshot, cache: Cache) -> dict[str, str]:
    corpus = Streams(snapshot, cache)
    return {path: digest(str(corpus.key(path))) for path in snapshot.languages}


def _indexed_files(
    snapshot: Snapshot, keys: dict[str, str], progress: Progress
) -> Iterator[IndexedFile]:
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
                self.index.update(dropped, _indexed_files(snapshot, new, self.progress))
                image = np.frombuffer(self.index.image(), np.uint8)
                cache.write(self._name, Record({}, {"image": image}))
                cache.trim()
            self.snapshot = snapshot

    def text(self, path: str) -> str:
        return read_texts(self.snapshot.tree, [path]).get(path, "")
