"""A project's index, kept in the cache and in step with the files."""

import sqlite3
from collections.abc import Iterator

import numpy as np

from codenat.cache import Cache, Record, code_version, digest
from codenat.languages import FOLDER, Language
from codenat.progress import Progress
from codenat.search.files import read_snippets
from codenat.search.index import Entry, Index, IndexedFile
from codenat.search.terms import WORDS_FILE
from codenat.sources.location import Location
from codenat.sources.snapshot import Snapshot, texts
from codenat.sources.stamps import Stamps
from codenat.syntax.corpus import Corpus


def _reader_version(language: Language) -> str:
    return digest(*((FOLDER / name).read_text("utf-8") for name in language.snippets))


def _keys(snapshot: Snapshot, cache: Cache) -> dict[str, str]:
    corpus = Corpus(snapshot, cache)
    versions = {each: _reader_version(each) for each in set(snapshot.languages.values())}
    keys = ((path, corpus.key(path)) for path in snapshot.languages)
    return {path: digest(str(key), versions[snapshot.languages[path]]) for path, key in keys}


def _read(snapshot: Snapshot, keys: dict[str, str], progress: Progress) -> Iterator[IndexedFile]:
    for done, (path, snippets, trouble) in enumerate(read_snippets(snapshot, keys), 1):
        yield IndexedFile(path, keys[path], [Entry.of(path, each) for each in snippets], trouble)
        progress("Indexing", done, len(keys))


class IndexedProject:
    index: Index
    snapshot: Snapshot

    def __init__(self, location: Location, progress: Progress) -> None:
        self.location, self.progress = location, progress
        self._stamps: Stamps | None = None
        words = WORDS_FILE.read_text("utf-8")
        self._name = digest(
            code_version("search"), words, sqlite3.sqlite_version, location.series(False)
        )

    def refresh(self) -> None:
        """Read the files that are not as the index has them."""
        if self._stamps and not self._stamps.have_changed():
            return
        snapshot, commit = self.location.snapshot([], None)
        watched = [] if commit else snapshot.languages
        stamps = Stamps(self.location.root, watched, snapshot.tree.paths)
        keys = _keys(snapshot, cache := Cache())
        if not hasattr(self, "index"):
            record = cache.read(self._name)
            self.index = Index(record and record.arrays["image"].data)
        if keys != (old := self.index.keys):
            new = {path: key for path, key in keys.items() if old.get(path) != key}
            gone = [path for path, key in old.items() if keys.get(path) != key]
            self.index.update(gone, _read(snapshot, new, self.progress))
            image = np.frombuffer(self.index.image(), np.uint8)
            cache.write(self._name, Record({}, {"image": image}))
            cache.trim()
        self.snapshot, self._stamps = snapshot, None if commit else stamps

    def text(self, path: str) -> str:
        return texts(self.snapshot.tree, [path]).get(path, "")
