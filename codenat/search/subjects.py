"""Find the code that is to be described, or to be compared with other code."""

import re
from collections import Counter
from textwrap import dedent
from typing import NamedTuple

from codenat.errors import Error
from codenat.search.files import IndexedProject, read_snippets
from codenat.search.index import IndexedSnippet
from codenat.search.snippets import Snippet, snippets_in
from codenat.search.terms import terms
from codenat.sources.places import Places
from codenat.sources.text import with_line_feeds
from codenat.syntax.parser import parse

_WRAPPERS = ("{}", "class _ {{\n{}\n}}", "<?php\n{}", "<?php class _ {{\n{}\n}}")
"""What a definition may need around it in order to parse."""


class Subject(NamedTuple):
    """A piece of code that the user asks about."""

    entry: IndexedSnippet
    snippet: Snippet | None  # None unless it parses as a definition.
    family: str  # Of the language that it parses in, or "".
    text: str
    heading: str = ""  # That of its class, which names the bases.


def subject_at(indexed: IndexedProject, path: str, line: int) -> Subject:
    """Return the innermost definition around a line."""
    if not (language := indexed.snapshot.languages.get(path)):
        raise Error(f"{path} is not a source file that codenat reads: check the path")
    [(_, snippets, trouble)] = read_snippets(indexed.snapshot, [path])
    if trouble and not snippets:
        raise Error(f"{path} cannot be read: {trouble}")
    lines = Places(indexed.snapshot.tree).lines_at(path, line)
    around = [
        snippet
        for snippet in snippets
        if lines and snippet.first_line <= lines[-1] and lines[0] <= snippet.last_line
    ]
    if not around:
        raise Error(f"{path}:{line} is in no function or class: name a line in one")
    *outer, inner = around
    heading = re.split(r"[{:]\s*\n", outer[-1].body, maxsplit=1)[0] if outer else ""
    return Subject(IndexedSnippet.of(path, inner), inner, language.family, inner.body, heading)


def subject_of_text(indexed: IndexedProject, code: str) -> Subject:
    """Read code as a definition in one of the project's languages, or else as mere words.

    The commonest language is tried first, and those inside other files last.
    """
    code = dedent(with_line_feeds(code.removeprefix("\ufeff")))
    files = Counter(indexed.snapshot.languages.values())
    for language in sorted(
        files, key=lambda language: (bool(language.container), -files[language])
    ):
        for wrapper in _WRAPPERS:
            source = wrapper.format(code).encode(errors="replace")
            root = parse(language, source).root_node
            for snippet in [] if root.has_error else snippets_in(source, root, language):
                if snippet.name != "_":
                    entry = IndexedSnippet.of("", snippet)
                    return Subject(entry, snippet, language.family, snippet.body)
    entry = IndexedSnippet(
        path="",
        name="",
        owner="",
        kind="function",
        line=0,
        first_line=0,
        last_line=0,
        summary="",
        name_terms="",
        doc_terms="",
        body_terms=" ".join(terms(code)),
    )
    return Subject(entry, None, "", code)
