"""What the resolver has looked at in other files, so that an edit need not undo all its answers.

A name that a file spells is not noted, since the file itself shows it. Take `basket.total` after
`basket = make_basket()`, where another file declares that `make_basket` returns a `Basket`. The
trace notes that the other file was read, and that `Basket` was looked up on the way.
`changes/interfaces.py` says which of these questions an edit may answer in another way.
"""

import posixpath
from collections import defaultdict
from types import TracebackType

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.semantics.name_index import IndexKey, entry_of
from codenat.syntax.stream import token_id

ANY = "*"
"""Stands for every name, or for every folder."""
CONFIGURATIONS = "/configurations"
"""Stands for the names of all files that configure JavaScript's tools."""


def stem_of_entry(entry: str) -> str:
    """Return a name of a folder's listing without its suffixes or its slash."""
    return entry.partition(".")[0].rstrip("/")


def about_module(path: str) -> int:
    """Return the hash of the question what a file defines."""
    return token_id(f"module {path}")


def about_name(name: str) -> int:
    """Return the hash of the question what a name is, in any file and in any case."""
    return token_id(f"name {name.lstrip('$').lower()}")


def about_entry(folder: str, stem: str) -> int:
    """Return the hash of the question which of a folder's entries have a stem."""
    return token_id(f"entry {folder}\0{stem}")


class Nesting:
    """A context that counts how deep it has been entered."""

    depth = 0

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.depth -= 1


class Trace:
    """The questions that were asked of a project's files while some of them were scored."""

    def __init__(self) -> None:
        self.modules: set[str] = set()  # The paths of those whose definitions were read.
        self.contents: set[str] = set()  # The paths of those that any edit matters in.
        self.entries: set[tuple[str, str]] = set()  # A folder and a stem. Either may be `ANY`.
        self.searches: set[tuple[IndexKey, str]] = set()  # Of the index of names.
        self.names: set[str] = set()  # Those that were looked up `indirectly`.
        self.indirectly = Nesting()
        """Entered while a definition is followed, whose names the asking file need not spell."""
        self.misses = defaultdict[str, set[str]](set)
        """By path: the names that were not found, and `ANY` if one is certainly absent."""
        self.receivers = defaultdict[str, set[str]](set)
        """By path: the untyped objects whose class is guessed from all their uses."""

    def note_content(self, path: str) -> None:
        """Note that an answer rests on more of a file than its definitions."""
        if not posixpath.isabs(path):
            self.contents.add(path)

    def questions(self) -> Hashes:
        """Return the hashes of the questions about modules, entries and names, in order."""
        hashes = [
            *map(about_module, self.modules),
            *map(about_name, self.names),
            *(about_entry(*entry) for entry in self.entries),
            *(entry_of(*search) for search in self.searches),
        ]
        return distinct(np.array(hashes, np.uint64))
