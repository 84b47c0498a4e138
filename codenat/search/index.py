"""The snippets of many files in an SQLite database in memory, whose FTS5 gives BM25."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from codenat.arrays import Array, Floats
from codenat.errors import Error
from codenat.search.prose import summary
from codenat.search.terms import content_terms, terms
from codenat.search.vectors import shipped_vectors, unit
from codenat.sources.exclusions import is_test

if TYPE_CHECKING:
    from codenat.search.snippets import Snippet, SnippetKind

_SCHEMA = """
CREATE TABLE files (path, key, trouble, is_test, first, stop);
CREATE TABLE counts (json, vectors);
CREATE TABLE calls (caller, name, PRIMARY KEY (caller, name)) WITHOUT ROWID;
CREATE INDEX by_callee ON calls (name);
CREATE TABLE snippets (file, name, owner, kind, line, first_line, last_line, summary);
CREATE INDEX by_file ON snippets (file);
CREATE INDEX by_name ON snippets (name COLLATE NOCASE);
CREATE TABLE terms (term PRIMARY KEY, count) WITHOUT ROWID;
CREATE VIRTUAL TABLE fields USING fts5(name_terms, doc_terms, body_terms, tokenize = ascii);
"""
_FORGET = (
    "DELETE FROM fields WHERE rowid IN (SELECT rowid FROM snippets WHERE file = ?)",
    "DELETE FROM calls WHERE caller IN (SELECT rowid FROM snippets WHERE file = ?)",
    "DELETE FROM snippets WHERE file = ?",
    "DELETE FROM files WHERE rowid = ?",
    "DELETE FROM counts WHERE rowid = ?",
)
_CALLED = re.compile(r"(?<![\w$])([^\W\d][\w$]{2,80})\(")
_MOST_TERMS, _MOST_CALLERS, _SCALE = 60, 8, 255
_AMONG = "IN (SELECT value FROM json_each(?))"


class IndexedSnippet(NamedTuple):
    """A snippet as it is stored. Each field's terms stand in order, separated by spaces."""

    path: str
    name: str
    owner: str
    kind: "SnippetKind"
    line: int
    first_line: int
    last_line: int
    summary: str
    name_terms: str
    doc_terms: str
    body_terms: str
    calls: tuple[str, ...] = ()  # The names that it calls. They are not read back.

    @classmethod
    def of(cls, path: str, snippet: "Snippet") -> Self:
        name, doc, body = snippet.name, snippet.doc, f"{snippet.owner} {snippet.body}"
        named, told, coded = (" ".join(terms(each)) for each in (name, doc, body))
        calls = tuple(sorted(set(_CALLED.findall(snippet.body)) - {name}))
        return cls(path, *snippet[:6], summary(doc), named, told, coded, calls)

    @property
    def words(self) -> tuple[list[str], list[str], list[str]]:
        """The terms of its name, those of its summary that tell, and the first of all others."""
        rest = dict.fromkeys(f"{self.doc_terms} {self.body_terms}".split())
        return self.name_terms.split(), content_terms(self.summary), list(rest)[:_MOST_TERMS]

    @property
    def vector(self) -> Floats:
        return unit(np.sum([shipped_vectors().text(each) for each in self.words], axis=0))


class IndexedFile(NamedTuple):
    path: str
    key: str  # A name for its content.
    entries: Sequence[IndexedSnippet]
    trouble: str = ""  # What to tell the user about it.


class FieldWeights(NamedTuple):
    """What a match in each field counts for."""

    name: float
    doc: float
    body: float


class _File(NamedTuple):
    row: int
    is_test: bool
    numbers: range  # Of its snippets.


class SnippetIndex:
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
        self._vectors: tuple[list[int], Array] | None = None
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

    def _learn(
        self, path: str, key: str, entries: Sequence[IndexedSnippet], trouble: str
    ) -> Counter[str]:
        """Return the file's counts, in which its path has a share."""
        counts = Counter(" ".join(f"{e.doc_terms} {e.body_terms}" for e in entries).split())
        counts.update(terms(path) if entries else ())
        run, stored = self._db.execute, path.encode(errors="surrogatepass")
        vectors = np.rint(_SCALE * np.array([each.vector for each in entries])).clip(-127, 127)
        row = json.dumps(counts), vectors.astype(np.int8).tobytes()
        file = run("INSERT INTO counts VALUES (?,?)", row).lastrowid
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
                (number, *entry[8:11]),
            )
            self._db.executemany("INSERT INTO calls VALUES (?,?)", zip(repeat(number), entry.calls))
        return counts

    def counts(self, wanted: Iterable[str]) -> dict[str, int]:
        """Return how often those of the terms that occur do so, in all files together."""
        asked = f"SELECT term, count FROM terms WHERE term {_AMONG}"
        return dict(self._db.execute(asked, (json.dumps(list(wanted)),)))

    def file_counts(self, path: str) -> Mapping[str, int]:
        [(text,)] = self._db.execute(
            "SELECT json FROM counts WHERE rowid=?", (self._files[path].row,)
        )
        counts: dict[str, int] = json.loads(text)
        return counts

    def bm25(self, phrases: Iterable[str], weights: FieldWeights) -> dict[int, float]:
        """Score, by number, each snippet that has any of the phrases in a field that counts."""
        either = " OR ".join(f'"{each}"' for each in sorted(set(phrases)))
        asked = "SELECT rowid, -bm25(fields, ?, ?, ?) AS s FROM fields WHERE fields MATCH ? AND s>0"
        return dict(self._db.execute(asked, (*weights, either))) if either else {}

    def cosines(self, vector: Floats) -> dict[int, float]:
        """Return, by number, how near each snippet is in meaning."""
        if self._vectors is None:
            rows = self._db.execute("SELECT rowid, vectors FROM counts").fetchall()
            numbers = [n for row, _ in rows for n in self._files[self._paths[row]].numbers]
            table = np.frombuffer(b"".join(each for _, each in rows), np.int8)
            self._vectors = numbers, table.reshape(-1, len(vector))
        numbers, table = self._vectors
        # Whole numbers add up exactly, so the order of the rows changes nothing.
        products = table.astype(np.float32) @ np.rint(vector * _SCALE).astype(np.float32)
        return dict(zip(numbers, (products / _SCALE**2).tolist(), strict=True))

    def neighbours(self, numbers: Collection[int]) -> dict[int, list[int]]:
        """Return each snippet's callers and callees. A name that many call is left out.

        A call leads to the definition of that name in its own file, or else to the only one.
        """
        asked = (
            f"WITH names AS (SELECT name FROM calls WHERE caller {_AMONG} "
            f"UNION SELECT name FROM snippets WHERE rowid {_AMONG}), "
            "rare AS (SELECT name FROM names n WHERE NOT EXISTS "
            f"(SELECT 1 FROM calls WHERE name = n.name LIMIT 1 OFFSET {_MOST_CALLERS})) "
            "SELECT c.caller, c.name, a.file = b.file, b.rowid FROM rare "
            "CROSS JOIN calls c ON c.name = rare.name CROSS JOIN snippets a ON a.rowid = c.caller "
            "CROSS JOIN snippets b ON b.name = c.name COLLATE NOCASE AND b.name = c.name"
        )
        targets: dict[tuple[int, str], tuple[list[int], list[int]]] = {}
        for caller, name, is_near, callee in self._db.execute(asked, [json.dumps([*numbers])] * 2):
            targets.setdefault((caller, name), ([], []))[is_near].append(callee)
        found: dict[int, list[int]] = {number: [] for number in numbers}
        for (caller, _), (far, near) in targets.items():
            if len(callees := near or far) == 1:
                found.get(callees[0], []).append(caller)
                found.get(caller, []).extend(callees)
        return found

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

    def entries(self, numbers: Iterable[int]) -> dict[int, IndexedSnippet]:
        rows = self._db.execute(
            "SELECT s.rowid, s.*, f.* FROM snippets s CROSS JOIN fields f ON f.rowid = s.rowid "
            f"WHERE s.rowid {_AMONG}",
            (json.dumps(list(numbers)),),
        )
        return {number: IndexedSnippet(self._paths[file], *rest) for number, file, *rest in rows}

    def prose(self) -> str:
        """Return all names and summaries, as they are spelled."""
        [(text,)] = self._db.execute("SELECT group_concat(name||' '||summary, ' ') FROM snippets")
        return text or ""
