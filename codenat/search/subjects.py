"""The code that is to be described, or to be compared with other code."""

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
from codenat.syntax.grammar import parse

_FRAMES = ("{}", "class _ {{\n{}\n}}", "<?php\n{}", "<?php class _ {{\n{}\n}}")


class Subject(NamedTuple):
    entry: IndexedSnippet
    snippet: Snippet | None  # If it parses as a definition,
    family: str  # in this language.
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
        s for s in snippets if lines and s.first_line <= lines[-1] and lines[0] <= s.last_line
    ]
    if not around:
        raise Error(f"{path}:{line} is in no function or class: name a line in one")
    *outer, own = around
    heading = re.split(r"[{:]\s*\n", outer[-1].body, maxsplit=1)[0] if outer else ""
    return Subject(IndexedSnippet.of(path, own), own, language.family, own.body, heading)


def subject_of_text(indexed: IndexedProject, code: str) -> Subject:
    """Read code as a definition in one of the project's languages, or else as mere words."""
    code = dedent(with_line_feeds(code.removeprefix("\ufeff")))
    spoken = Counter(indexed.snapshot.languages.values())
    for language in sorted(spoken, key=lambda each: (bool(each.container), -spoken[each])):
        for frame in _FRAMES:
            source = frame.format(code).encode(errors="replace")
            root = parse(language, source).root_node
            found = [] if root.has_error else snippets_in(source, root, language)
            if snippet := next((each for each in found if each.name != "_"), None):
                return Subject(
                    IndexedSnippet.of("", snippet), snippet, language.family, snippet.body
                )
    return Subject(
        IndexedSnippet("", "", "", "function", 0, 0, 0, "", "", "", " ".join(terms(code))),
        None,
        "",
        code,
    )
