"""The snippets of many files in an SQLite database in memory, whose FTS5 gives BM25."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Self

from codenat.errors import Error
from codenat.search.prose import summary
from codenat.search.terms import terms
from codenat.sources.exclusions import is_test

if TYPE_CHECKING:
    from codenat.search.snippets import Kind, Snippet

_SCHEMA = """
CREATE TABLE files (path, key, trouble, is_test, first, stop);
CREATE TABLE counts (json);
CREATE TABLE snippets (file, name, owner, kind, line, first_line, last_line, summary);
CREATE INDEX by_file ON snippets (file);
CREATE INDEX by_name ON snippets (name COLLATE NOCASE);
CREATE TABLE terms (term PRIMARY KEY, count) WITHOUT ROWID;
CREATE VIRTUAL TABLE fields USING fts5(name_terms, doc_terms, body_terms, tokenize = ascii);
"""
_FORGET = (
    "DELETE FROM fields WHERE rowid IN (SELECT rowid FROM snippets WHERE file = ?)",
    "DELETE FROM snippets WHERE file = ?",
    "DELETE FROM files WHERE rowid = ?",
    "DELETE FROM counts WHERE rowid = ?",
)
_AMONG = "IN (SELECT value FROM json_each(?))"


class Entry(NamedTuple):
    """A snippet as it is stored. Each field's terms stand in order, apart by spaces."""

    path: str
    name: str
    owner: str
    kind: "Kind"
    line: int
    first_line: int
    last_line: int
    summary: str
    name_terms: str
    doc_terms: str
    body_terms: str

    @classmethod
    def of(cls, path: str, snippet: "Snippet") -> Self:
        name, doc, body = snippet.name, snippet.doc, f"{snippet.owner} {snippet.body}"
        fields = (" ".join(terms(each)) for each in (name, doc, body))
        return cls(path, *snippet[:6], summary(doc), *fields)


class IndexedFile(NamedTuple):
    path: str
    key: str  # A name for its content.
    entries: Sequence[Entry]
    trouble: str = ""  # What to tell the user about it.


class Weights(NamedTuple):
    """What a match in each field counts for."""

    name: float
    doc: float
    body: float


class _File(NamedTuple):
    row: int
    is_test: bool
    numbers: range  # Of its snippets.


class Index:
    """Not for two threads at once."""

    def __init__(self, image: bytes | memoryview | None = None) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        try:
            if image is None:
                self._db.executescript(_SCHEMA).connection.serialize()
            else:
                self._db.deserialize(image)
        except (AttributeError, sqlite3.OperationalError) as error:
            raise Error(
                f"search needs a Python with SQLite 3.36 or later and FTS5: {error}"
            ) from None
        self._read_totals()

    def __del__(self) -> None:
        self._db.close()

    def _read_totals(self) -> None:
        self._files: dict[str, _File] = {}
        self.keys: dict[str, str] = {}
        """By path: a name for the content that was indexed."""
        self.troubles: dict[str, str] = {}
        rows = self._db.execute("SELECT rowid, * FROM files")
        for row, stored, key, trouble, in_tests, *numbers in rows:
            path = stored.decode(errors="surrogatepass")
            self._files[path], self.keys[path] = _File(row, in_tests, range(*numbers)), key
            if trouble:
                self.troubles[path] = trouble
        self._paths = {file.row: path for path, file in self._files.items()}
        [(self.size,)] = self._db.execute("SELECT total(count) FROM terms")

    def image(self) -> bytes:
        return self._db.serialize()

    def update(self, gone: Iterable[str], new: Iterable[IndexedFile]) -> None:
        """Forget some paths, and then learn some files. All of it, or nothing."""
        change = Counter[str]()
        with self._db:
            for path in gone:
                change.subtract(self.file_counts(path))
                for statement in _FORGET:
                    self._db.execute(statement, (self._files[path].row,))
            for file in new:
                change.update(self._learn(*file))
            self._db.executemany(
                "INSERT INTO terms VALUES (?1,?2) ON CONFLICT (term) DO UPDATE SET count=count+?2",
                change.items(),
            )
            self._db.execute("DELETE FROM terms WHERE count = 0")
        self._read_totals()

    def _learn(self, path: str, key: str, entries: Sequence[Entry], trouble: str) -> Counter[str]:
        """Return the file's counts, in which its path has a share."""
        counts = Counter(" ".join(f"{e.doc_terms} {e.body_terms}" for e in entries).split())
        counts.update(terms(path) if entries else ())
        run, stored = self._db.execute, path.encode(errors="surrogatepass")
        file = run("INSERT INTO counts VALUES (?)", (json.dumps(counts),)).lastrowid
        [(first,)] = run("SELECT ifnull(max(rowid), 0) + 1 FROM snippets")
        run(
            "INSERT INTO files (rowid, path, key, trouble, is_test, first, stop) "
            "VALUES (?,?,?,?,?,?,?)",
            (file, stored, key, trouble, is_test(path), first, first + len(entries)),
        )
        for number, entry in enumerate(entries, first):
            run("INSERT INTO snippets VALUES (?,?,?,?,?,?,?,?)", (file, *entry[1:8]))
            run(
                "INSERT INTO fields (rowid, name_terms, doc_terms, body_terms) VALUES (?,?,?,?)",
                (number, *entry[8:]),
            )
        return counts

    def counts(self, wanted: Iterable[str]) -> dict[str, int]:
        """Return how often those of the terms that occur do so, in all files together."""
        asked = f"SELECT term, count FROM terms WHERE term {_AMONG}"
        return dict(self._db.execute(asked, (json.dumps(list(wanted)),)))

    def file_counts(self, path: str) -> Mapping[str, int]:
        [(text,)] = self._db.execute("SELECT * FROM counts WHERE rowid=?", (self._files[path].row,))
        counts: dict[str, int] = json.loads(text)
        return counts

    def bm25(self, phrases: Iterable[str], weights: Weights) -> dict[int, float]:
        """Score, by number, each snippet that has any of the phrases in a field that counts."""
        either = " OR ".join(f'"{each}"' for each in sorted(set(phrases)))
        asked = "SELECT rowid, -bm25(fields, ?, ?, ?) AS s FROM fields WHERE fields MATCH ? AND s>0"
        return dict(self._db.execute(asked, (*weights, either))) if either else {}

    def occurs(self, phrase: str) -> bool:
        asked = "SELECT 1 FROM fields WHERE fields MATCH ? LIMIT 1"
        return bool(self._db.execute(asked, (f'"{phrase}"',)).fetchone())

    def numbers(self, paths: Iterable[str] | None = None, *, tests: bool = True) -> set[int]:
        files = self._files.values() if paths is None else map(self._files.__getitem__, paths)
        return set(chain.from_iterable(each.numbers for each in files if tests or not each.is_test))

    def described(self) -> set[int]:
        return {n for (n,) in self._db.execute("SELECT rowid FROM snippets WHERE summary != ''")}

    def named(self, name: str) -> set[int]:
        asked = "SELECT rowid FROM snippets WHERE name = ? COLLATE NOCASE"
        return {number for (number,) in self._db.execute(asked, (name,))}

    def entries(self, numbers: Iterable[int]) -> dict[int, Entry]:
        rows = self._db.execute(
            "SELECT s.rowid, s.*, f.* FROM snippets s CROSS JOIN fields f ON f.rowid = s.rowid "
            f"WHERE s.rowid {_AMONG}",
            (json.dumps(list(numbers)),),
        )
        return {number: Entry(self._paths[file], *rest) for number, file, *rest in rows}

    def prose(self) -> str:
        """Return all names and summaries, as they are spelled."""
        [(text,)] = self._db.execute("SELECT group_concat(name||' '||summary, ' ') FROM snippets")
        return text or ""
