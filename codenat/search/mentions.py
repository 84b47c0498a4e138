"""The passages of a project's docs that name a definition, and say in other words what it does."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codenat.references.regions import fenced_blocks
from codenat.search.terms import content_terms

_SCHEMA = """
CREATE TABLE pages (path PRIMARY KEY, key);
CREATE VIRTUAL TABLE passages USING fts5(page UNINDEXED, names UNINDEXED, terms, tokenize = ascii);
"""
_BEST = "SELECT names, -rank FROM passages WHERE passages MATCH ? ORDER BY rank, names LIMIT ?"
_NAME = r"[^\W\d][\w$]*(?:(?:\.|::|#)[^\W\d][\w$]*)*"
_IN_PROSE = re.compile(
    rf"`[~@.]*(?:[^`<]*<[~@.]*)?({_NAME})(?:\([^`]*\))?>?`|^\s*\.\. [\w:-]+:: +({_NAME})",
    re.MULTILINE,
)
_COMPOUND = re.compile(
    r"\b[A-Z]+[a-z\d]+(?:[A-Z][a-z\d]*)+\b"
)  # Such a word is a name without marks.
_CODE_SPAN = re.compile(r"`[^`]*`")
_DECLARED_CLASS = re.compile(rf"\.\. (?:auto)?(?:class|exception):: +({_NAME})")
_CALLED = re.compile(rf"({_NAME})\(")
_HEADING = re.compile(r"#+ +(.+)|(?:[=*#~^-]{3,}\n)?(.+)\n[=*#~^-]{3,}\s*")
_OPENS_CODE = re.compile(r"(?:\.\. (?:code-block|code|sourcecode)::.*|::)\s*\Z", re.DOTALL)
_PARAGRAPH = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)
_SEPARATOR = re.compile(r"\.|::|#")
_LONGEST_LINE, _MOST_TERMS, _MOST_NAMES = 2000, 80, 12


class Passage(NamedTuple):
    """A paragraph under its heading, with the names in it and in the example that follows it."""

    names: list[str]  # Each as `name` or `owner.name`.
    terms: list[str]


def passages_in(text: str) -> Iterator[Passage]:
    """Cut a page of Markdown or reStructuredText into the passages that mention some name."""
    fences, heading, names, prose = list(fenced_blocks(text)), "", list[str](), ""
    in_heading: list[str] = []  # These are what the whole section is about.
    code_below = None  # The margin beyond which a paragraph is an example.
    for match in _PARAGRAPH.finditer(text):
        paragraph = match[0][:_LONGEST_LINE]
        margin = len(paragraph) - len(paragraph.lstrip())
        while fences and fences[0].end <= match.start():
            fences.pop(0)
        is_fenced = bool(fences) and fences[0].start < match.end()
        if is_fenced or (code_below is not None and margin > code_below):
            names += _CALLED.findall(paragraph)
            continue
        code_below = margin if _OPENS_CODE.search(paragraph) else None
        if code_below is not None and paragraph.lstrip().startswith(".."):
            continue
        mentioned = [inline or declared for inline, declared in _IN_PROSE.findall(paragraph)]
        mentioned += _COMPOUND.findall(_CODE_SPAN.sub("", paragraph))
        if prose.lstrip().startswith("..") and margin > len(prose) - len(prose.lstrip()):
            prose, names = paragraph, names + mentioned  # It describes what a directive declares.
            continue
        yield from _passage(names, f"{heading} {prose}")
        if title := _HEADING.fullmatch(paragraph.strip()):
            heading = title[1] or title[2]
            in_heading = mentioned
        elif declared := _DECLARED_CLASS.match(paragraph):
            in_heading = [declared[1]]
        names, prose = [*in_heading, *mentioned], "" if title else paragraph
    yield from _passage(names, f"{heading} {prose}")


def _passage(names: list[str], prose: str) -> Iterator[Passage]:
    short = dict.fromkeys(".".join(_SEPARATOR.split(name)[-2:]) for name in names)
    if 0 < len(short) <= _MOST_NAMES and (terms := content_terms(prose)[:_MOST_TERMS]):
        yield Passage(list(short), terms)


class MentionIndex:
    """The passages of many pages. It starts empty, or from the `image` of an earlier one."""

    def __init__(self, image: bytes | memoryview | None = None) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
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
        with self._db as db:
            paths = [(path.encode(errors="surrogatepass"),) for path in gone]
            db.executemany("DELETE FROM pages WHERE path = ?", paths)
            db.execute("DELETE FROM passages WHERE page NOT IN (SELECT path FROM pages)")
            for path, key, text in new:
                page = path.encode(errors="surrogatepass")
                db.execute("INSERT INTO pages VALUES (?,?)", (page, key))
                rows = (
                    (page, " ".join(names), " ".join(terms)) for names, terms in passages_in(text)
                )
                db.executemany("INSERT INTO passages VALUES (?,?,?)", rows)

    def best(self, terms: Iterable[str], most: int) -> list[tuple[list[str], float]]:
        """Return the names and the BM25 of the `most` passages that best fit some terms."""
        either = " OR ".join(f'"{term}"' for term in sorted(set(terms)))
        rows = self._db.execute(_BEST, (either, most)) if either else ()
        return [(names.split(), bm25) for names, bm25 in rows]
