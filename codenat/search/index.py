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
from codenat.search.vectors import cosines_with, shipped_vectors, stored, unit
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
_MOST_TERMS = 60  # Of a snippet's documentation and body, for its vector.
_MOST_CALLERS = 8
_AMONG = "IN (SELECT value FROM json_each(?))"


class IndexedSnippet(NamedTuple):
    """A `Snippet` as it is stored. Each field's terms stand in order, separated by spaces."""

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
        """Turn a snippet's text into terms. The name of its class counts as part of its body."""
        return cls(
            path=path,
            name=snippet.name,
            owner=snippet.owner,
            kind=snippet.kind,
            line=snippet.line,
            first_line=snippet.first_line,
            last_line=snippet.last_line,
            summary=summary(snippet.doc),
            name_terms=" ".join(terms(snippet.name)),
            doc_terms=" ".join(terms(snippet.doc)),
            body_terms=" ".join(terms(f"{snippet.owner} {snippet.body}")),
            calls=tuple(sorted(set(_CALLED.findall(snippet.body)) - {snippet.name})),
        )

    @property
    def summary_terms(self) -> list[str]:
        """The terms of its summary, without filler."""
        return content_terms(self.summary)

    @property
    def term_groups(self) -> tuple[list[str], list[str], list[str]]:
        """The terms that give its meaning: of its name, of its summary, and the first of all."""
        distinct = dict.fromkeys(f"{self.doc_terms} {self.body_terms}".split())
        return self.name_terms.split(), self.summary_terms, list(distinct)[:_MOST_TERMS]

    @property
    def vector(self) -> Floats:
        """Its meaning as a unit vector, in which each group of terms has the same weight."""
        directions = [shipped_vectors().direction(group) for group in self.term_groups]
        return unit(np.sum(directions, axis=0))


class IndexedFile(NamedTuple):
    """A file as it is given to the index."""

    path: str
    key: str  # A name for its content.
    entries: Sequence[IndexedSnippet]
    trouble: str = ""  # What to tell the user about it.


class FieldWeights(NamedTuple):
    """What a match in each field counts for."""

    name: float
    doc: float
    body: float


class _FileRow(NamedTuple):
    row: int
    is_test: bool
    numbers: range  # Of its snippets.


class SnippetIndex:
    """The snippets of many files, each known by a *number*. It is not for two threads at once.

    It starts empty, or from the `image` of an earlier one.
    """

    def __init__(self, image: bytes | memoryview | None = None) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        try:
            if image is None:
                self._db.executescript(_SCHEMA)
                self._db.serialize()  # An SQLite that is too old must fail before any work is done.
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
        """Read what is kept outside the database: the table of files, and the number of terms."""
        self._files: dict[str, _FileRow] = {}
        self._vectors: tuple[list[int], Array] | None = None
        self.keys: dict[str, str] = {}
        """By path: a name for the content that was indexed."""
        self.troubles: dict[str, str] = {}
        rows = self._db.execute("SELECT rowid, * FROM files")
        for row, encoded_path, key, trouble, in_tests, first, stop in rows:
            path = encoded_path.decode(errors="surrogatepass")
            self._files[path], self.keys[path] = _FileRow(row, in_tests, range(first, stop)), key
            if trouble:
                self.troubles[path] = trouble
        self._paths = {file.row: path for path, file in self._files.items()}
        [(self.size,)] = self._db.execute("SELECT total(count) FROM terms")

    def image(self) -> bytes:
        """Return the whole database as bytes."""
        return self._db.serialize()

    def update(self, gone: Iterable[str], new: Iterable[IndexedFile]) -> None:
        """Forget some paths, and then learn some files. If that fails, nothing changes."""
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
        """Store one file, and return the counts of its terms, which include those of its path."""
        text = " ".join(f"{entry.doc_terms} {entry.body_terms}" for entry in entries)
        counts = Counter(text.split())
        counts.update(terms(path) if entries else ())
        run, encoded_path = self._db.execute, path.encode(errors="surrogatepass")
        row = json.dumps(counts), stored(np.array([entry.vector for entry in entries]))
        file = run("INSERT INTO counts VALUES (?,?)", row).lastrowid
        [(first,)] = run("SELECT ifnull(max(rowid), 0) + 1 FROM snippets")
        run(
            "INSERT INTO files (rowid, path, key, trouble, is_test, first, stop) "
            "VALUES (?,?,?,?,?,?,?)",
            (file, encoded_path, key, trouble, is_test(path), first, first + len(entries)),
        )
        for number, entry in enumerate(entries, first):
            lines = entry.line, entry.first_line, entry.last_line
            run(
                "INSERT INTO snippets VALUES (?,?,?,?,?,?,?,?)",
                (file, entry.name, entry.owner, entry.kind, *lines, entry.summary),
            )
            run(
                "INSERT INTO fields (rowid, name_terms, doc_terms, body_terms) VALUES (?,?,?,?)",
                (number, entry.name_terms, entry.doc_terms, entry.body_terms),
            )
            self._db.executemany("INSERT INTO calls VALUES (?,?)", zip(repeat(number), entry.calls))
        return counts

    def counts(self, wanted: Iterable[str]) -> dict[str, int]:
        """Return how often each of the terms occurs in all files, if it does at all."""
        sql = f"SELECT term, count FROM terms WHERE term {_AMONG}"
        return dict(self._db.execute(sql, (json.dumps(list(wanted)),)))

    def file_counts(self, path: str) -> Mapping[str, int]:
        """Return how often each term occurs in one file."""
        sql = "SELECT json FROM counts WHERE rowid=?"
        [(text,)] = self._db.execute(sql, (self._files[path].row,))
        counts: dict[str, int] = json.loads(text)
        return counts

    def bm25(self, phrases: Iterable[str], weights: FieldWeights) -> dict[int, float]:
        """Score, by number, each snippet that has any of the phrases in a field that counts."""
        either = " OR ".join(f'"{phrase}"' for phrase in sorted(set(phrases)))
        sql = "SELECT rowid, -bm25(fields, ?, ?, ?) AS s FROM fields WHERE fields MATCH ? AND s>0"
        return dict(self._db.execute(sql, (*weights, either))) if either else {}

    def cosines(self, vector: Floats) -> dict[int, float]:
        """Return, by number, how near each snippet is in meaning to a unit vector."""
        if self._vectors is None:
            rows = self._db.execute("SELECT rowid, vectors FROM counts").fetchall()
            files = (self._files[self._paths[row]] for row, _ in rows)
            numbers = list(chain.from_iterable(file.numbers for file in files))
            table = np.frombuffer(b"".join(vectors for _, vectors in rows), np.int8)
            self._vectors = numbers, table
        numbers, table = self._vectors
        return dict(zip(numbers, cosines_with(vector, table), strict=True))

    def neighbours(self, numbers: Collection[int]) -> dict[int, list[int]]:
        """Return each snippet's callers and callees. A name that many call is left out.

        A call leads to the definition of that name in its own file, or else to the only one.
        """
        sql = (
            f"WITH names AS (SELECT name FROM calls WHERE caller {_AMONG} "
            f"UNION SELECT name FROM snippets WHERE rowid {_AMONG}), "
            "rare AS (SELECT name FROM names n WHERE NOT EXISTS "
            f"(SELECT 1 FROM calls WHERE name = n.name LIMIT 1 OFFSET {_MOST_CALLERS})) "
            "SELECT c.caller, c.name, a.file = b.file, b.rowid FROM rare "
            "CROSS JOIN calls c ON c.name = rare.name CROSS JOIN snippets a ON a.rowid = c.caller "
            "CROSS JOIN snippets b ON b.name = c.name COLLATE NOCASE AND b.name = c.name"
        )
        # By caller and name: the definitions in other files, and those in the caller's.
        targets: dict[tuple[int, str], tuple[list[int], list[int]]] = {}
        for caller, name, is_near, callee in self._db.execute(sql, [json.dumps([*numbers])] * 2):
            far, near = targets.setdefault((caller, name), ([], []))
            (near if is_near else far).append(callee)
        neighbours: dict[int, list[int]] = {number: [] for number in numbers}
        for (caller, _), (far, near) in targets.items():
            if len(callees := near or far) == 1:
                [callee] = callees
                if callee in neighbours:
                    neighbours[callee].append(caller)
                if caller in neighbours:
                    neighbours[caller].append(callee)
        return neighbours

    def occurs(self, phrase: str) -> bool:
        """Whether some terms stand in a row in any snippet."""
        sql = "SELECT 1 FROM fields WHERE fields MATCH ? LIMIT 1"
        return bool(self._db.execute(sql, (f'"{phrase}"',)).fetchone())

    def numbers(self, paths: Iterable[str] | None = None, *, tests: bool = True) -> set[int]:
        """Return the snippets of some files or of all, with or without the files of tests."""
        files = self._files.values() if paths is None else map(self._files.__getitem__, paths)
        return set(chain.from_iterable(file.numbers for file in files if tests or not file.is_test))

    def described(self) -> set[int]:
        """Return the snippets that have a summary."""
        sql = "SELECT rowid FROM snippets WHERE summary != ''"
        return {number for (number,) in self._db.execute(sql)}

    def named(self, name: str) -> set[int]:
        """Return the snippets that have a name, in any case."""
        sql = "SELECT rowid FROM snippets WHERE name = ? COLLATE NOCASE"
        return {number for (number,) in self._db.execute(sql, (name,))}

    def entries(self, numbers: Iterable[int]) -> dict[int, IndexedSnippet]:
        """Read some snippets back, by number."""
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
