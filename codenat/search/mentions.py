"""The sections of a project's docs that name a definition, and say in other words what it does."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Floats
from codenat.references.regions import fenced_blocks
from codenat.search.terms import content_terms
from codenat.search.vectors import cosines_with, shipped_vectors, stored

_SCHEMA = """
CREATE TABLE pages (path PRIMARY KEY, key);
CREATE TABLE sections (page, names, vector);
CREATE VIRTUAL TABLE words USING fts5(terms, tokenize = ascii);
"""
_NAME = r"[^\W\d][\w$]*(?:(?:\.|::|#)[^\W\d][\w$]*)*"
_MENTION = re.compile(
    rf"`[~@.]*(?:[^`<\n]*<[~@.]*)?({_NAME})(?:\([^`]*\))?>?`"  # In a code span.
    rf"|(?<![\w$])({_NAME})\(|@({_NAME})"  # Called, or as a decorator.
    r"|\b([A-Z]+[a-z\d]+(?:[A-Z][a-z\d]*)+)\b"  # Such a word is a name without marks.
)
_OPENING = re.compile(
    r"^#{1,6} +(?P<markdown>.+)"
    r"|^(?P<underlined>\S.*)\n[=*#~^\"+-]{3,}[ \t\r]*$"
    rf"|^[ \t]*\.\. [\w:]*(?P<kind>class|exception|function|method|decorator):: +(?P<name>{_NAME})",
    re.MULTILINE,
)
_PARAGRAPH = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)
_SEPARATOR = re.compile(r"\.|::|#")
_LONGEST_PARAGRAPH = 2000  # Characters.
_MOST_TERMS = 60  # A longer section is cut after a paragraph.
_HEADING_WEIGHT = 3  # So many times a heading's words and names count.
_VECTOR_TERMS = 40


class Section(NamedTuple):
    """What stands under one heading, or under a directive that declares a name."""

    names: Counter[str]  # Each as `name` or `owner.name`.
    terms: list[str]  # Those of the heading come first, and then those of the page's title.


def sections_in(text: str) -> Iterator[Section]:
    """Cut a page of Markdown or reStructuredText into the sections that mention some name."""
    title = None
    for heading, body in _under_headings(text):
        title = title or heading
        opening = _HEADING_WEIGHT * content_terms(heading) + content_terms(title)
        in_heading, names, terms = _HEADING_WEIGHT * _names_in(heading), list[str](), list[str]()
        paragraphs = [match[0][:_LONGEST_PARAGRAPH] for match in _PARAGRAPH.finditer(body)]
        for number, paragraph in enumerate(paragraphs, 1):
            names += _names_in(paragraph)
            terms += content_terms(paragraph)
            if len(terms) >= _MOST_TERMS or number == len(paragraphs):
                if in_heading or names:
                    yield Section(Counter(in_heading + names), opening + terms)
                names, terms = [], []


def _under_headings(text: str) -> Iterator[tuple[str, str]]:
    """Yield each heading with the text under it. A declaration reads as its name in a code span."""
    fences, heading, owner, start = list(fenced_blocks(text))[::-1], "", "", 0
    for opening in _OPENING.finditer(text):
        while fences and fences[-1].end <= opening.start():
            fences.pop()
        if fences and fences[-1].start <= opening.start():
            continue
        yield heading[:_LONGEST_PARAGRAPH], text[start : opening.start()]
        name, start = opening["name"], opening.end()
        if opening["kind"] in ("class", "exception"):
            owner = name
        elif opening["kind"] == "method" and owner and "." not in name:
            name = f"{owner}.{name}"
        heading = opening["markdown"] or opening["underlined"] or f"`{name}`"
    yield heading[:_LONGEST_PARAGRAPH], text[start:]


def _names_in(text: str) -> list[str]:
    mentions = map("".join, _MENTION.findall(text))
    return [".".join(_SEPARATOR.split(mention)[-2:]) for mention in mentions]


class MentionIndex:
    """The sections of many pages, by *number*. It starts empty, or from an earlier `image`."""

    def __init__(self, image: bytes | memoryview | None = None) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._vectors: tuple[list[int], Array] | None = None
        if image is None:
            self._db.executescript(_SCHEMA)
        else:
            self._db.deserialize(image)

    def __del__(self) -> None:
        self._db.close()

    @property
    def keys(self) -> dict[str, str]:
        """By path: a name for the content that was indexed."""
        rows = self._db.execute("SELECT path, key FROM pages")
        return {path.decode(errors="surrogatepass"): key for path, key in rows}

    def image(self) -> bytes:
        """Return the whole database as bytes."""
        return self._db.serialize()

    def update(self, gone: Iterable[str], new: Iterable[tuple[str, str, str]]) -> None:
        """Forget some paths, and then learn some pages, each given by its path, key and text."""
        self._vectors = None
        with self._db as db:
            paths = [(path.encode(errors="surrogatepass"),) for path in gone]
            db.executemany("DELETE FROM pages WHERE path = ?", paths)
            db.execute("DELETE FROM sections WHERE page NOT IN (SELECT path FROM pages)")
            db.execute("DELETE FROM words WHERE rowid NOT IN (SELECT rowid FROM sections)")
            for path, key, text in new:
                page = path.encode(errors="surrogatepass")
                db.execute("INSERT INTO pages VALUES (?,?)", (page, key))
                for names, terms in sections_in(text):
                    vector = stored(shipped_vectors().direction(terms[:_VECTOR_TERMS]))
                    row = page, json.dumps(names), vector
                    number = db.execute("INSERT INTO sections VALUES (?,?,?)", row).lastrowid
                    words = number, " ".join(terms)
                    db.execute("INSERT INTO words (rowid, terms) VALUES (?,?)", words)

    def bm25(self, terms: Iterable[str]) -> dict[int, float]:
        """Score, by number, each section that has any of the terms."""
        either = " OR ".join(f'"{term}"' for term in sorted(set(terms)))
        sql = "SELECT rowid, -rank FROM words WHERE words MATCH ?"
        return dict(self._db.execute(sql, (either,))) if either else {}

    def cosines(self, vector: Floats) -> dict[int, float]:
        """Return, by number, how near each section is in meaning to a unit vector."""
        if self._vectors is None:
            rows = dict(self._db.execute("SELECT rowid, vector FROM sections"))
            self._vectors = list(rows), np.frombuffer(b"".join(rows.values()), np.int8)
        numbers, table = self._vectors
        return dict(zip(numbers, cosines_with(vector, table), strict=True))

    def names(self, number: int) -> Mapping[str, int]:
        """Return how often a section mentions each name."""
        [(text,)] = self._db.execute("SELECT names FROM sections WHERE rowid = ?", (number,))
        names: dict[str, int] = json.loads(text)
        return names
