"""A project before a change and after it, and what became of the files and words that it lost."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from codenat.history.changes import Changeset
from codenat.history.comparison import squeezed
from codenat.references.project_files import ProjectFiles
from codenat.semantics.modules import Module
from codenat.sources.git import blob_id
from codenat.sources.languages import suffix_of
from codenat.sources.snapshot import read_texts

_LEAST_ALIKE, _SURELY_ALIKE = 0.6, 0.9  # The lines of a file, and of the one that it became.
_MOST_COMPARED = 400  # Pairs of files.
_MOST_LINES = 2000  # That a file gains. With more, no word of it is followed.
_EMPTY = {blob_id(text, hashed) for text in (b"", b"\n") for hashed in ("sha1", "sha256")}
_TOKEN = re.compile(r"[\w-]+|\S")


class Move(NamedTuple):
    """Where a file or a folder went."""

    path: str
    is_sure: bool  # It is the same file, and not only one much like it.


class Versions:
    """The two sides of a change that has one parent."""

    def __init__(
        self,
        files: ProjectFiles,
        changeset: Changeset,
        earlier: Mapping[str, Mapping[str, Module | None]],
    ) -> None:
        """`earlier` holds, by family, the changed files of code as they were."""
        self.files, self.earlier, self.touched = files, earlier, changeset.touched
        self.old_modules = {
            path: old for of_family in earlier.values() for path, old in of_family.items() if old
        }
        self._tree, [self._parent] = changeset.tree, changeset.parents
        self._old_texts: dict[str, str] = {}
        self._edited_lines = lru_cache(None)(self._lines_of)

    @cached_property
    def old_paths(self) -> set[str]:
        """All files before the change."""
        return set(self._parent.paths)

    @cached_property
    def removed(self) -> list[str]:
        """The files that the change deletes or moves."""
        return sorted((self.touched & self.old_paths) - self._tree.entries.keys())

    def old_texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the earlier texts of some files. That of a new one is empty."""
        wanted = list(paths)
        unread = [path for path in wanted if path not in self._old_texts]
        self._old_texts |= dict.fromkeys(unread, "")
        self._old_texts |= read_texts(self._parent, self.old_paths.intersection(unread))
        return {path: self._old_texts[path] for path in wanted}

    def old_text(self, path: str) -> str:
        """Return the earlier text of a file, from under its old name if it has moved."""
        source = self._origins.get(path, path)
        return self.old_texts([source])[source]

    @cached_property
    def _origins(self) -> dict[str, str]:
        return {move.path: old for old, move in self._moves.items()}

    @cached_property
    def _moves(self) -> dict[str, Move]:
        """Where each file went: to a new one with the same content, or else with much the same."""
        added = sorted((self.touched & self.files.paths) - self.old_paths)
        if not (added and self.removed):
            return {}
        same = _paired(self.removed, self._parent.blob, added, self._tree.blob)
        # Two empty files have nothing in common, unless it is their name.
        same = [
            (old, new)
            for old, new in same
            if self._parent.blob(old) not in _EMPTY
            or posixpath.basename(old) == posixpath.basename(new)
        ]
        moves = {old: Move(new, is_sure=True) for old, new in same}
        left = [path for path in self.removed if path not in moves]
        free = set(added).difference(new for _, new in same)
        for likeness, old, new in sorted(self._likenesses(left, sorted(free)), reverse=True):
            if likeness >= _LEAST_ALIKE and old not in moves and new in free:
                moves[old] = Move(new, likeness >= _SURELY_ALIKE)
                free.remove(new)
        return moves

    def _likenesses(self, gone: list[str], added: list[str]) -> list[tuple[float, str, str]]:
        """Compare files of one suffix or, if those are too many, of one name."""
        if len(gone) * len(added) > _MOST_COMPARED:
            pairs = _paired(gone, posixpath.basename, added, posixpath.basename)
        else:
            pairs = [
                (old, new) for old in gone for new in added if suffix_of(old) == suffix_of(new)
            ]
        texts = self.old_texts({old for old, _ in pairs}) | self.files.texts(
            [new for _, new in pairs]
        )
        lines = {path: squeezed(text) for path, text in texts.items()}
        return [
            (Indel.normalized_similarity(lines[old], lines[new]), old, new)
            for old, new in pairs
            if any(lines[old])
        ]

    def move_of(self, path: str) -> Move | None:
        """Return where a file went, or a folder whose moved files all agree on that."""
        if path in self.old_paths:
            return self._moves.get(path)
        inside = [old for old in self._moves if old.startswith(f"{path}/")]
        pairs = [(self._moves[old].path, old.removeprefix(path)) for old in inside]
        places = {new.removesuffix(inner) if new.endswith(inner) else "" for new, inner in pairs}
        if len(places) != 1 or "" in places:
            return None
        held = sum(old.startswith(f"{path}/") for old in self.removed)
        return Move(places.pop(), 2 * len(inside) > held)

    def new_path(self, path: str) -> str | None:
        """Return the path that a file of the earlier version has now, if it has any."""
        return path if path in self.files.paths else (move := self.move_of(path)) and move.path

    def new_word(self, path: str, word: str) -> str | None:
        """Return what a word of a changed file became, if a line differs in nothing else."""
        removed, added = self._edited_lines(path)
        pairs = ((old, new) for old in removed if word in old for new in added.get(len(old), ()))
        words = {_replacement(word, old, new) for old, new in pairs} - {"", word}
        return words.pop() if len(words) == 1 else None

    def _lines_of(self, path: str) -> tuple[list[list[str]], dict[int, list[list[str]]]]:
        """Return the tokens of the lines that a file has lost, and by length of those it gained."""
        new_path = self.new_path(path)
        before = _lines_in(self.old_texts([path])[path])
        after = _lines_in(self.files.text(new_path)) if new_path else set()
        added = defaultdict[int, list[list[str]]](list)
        for line in after - before if len(after - before) <= _MOST_LINES else ():
            added[len(tokens := _TOKEN.findall(line))].append(tokens)
        return list(map(_TOKEN.findall, before - after)), added


def _lines_in(text: str) -> set[str]:
    """Return a text's lines without final commas, which an item loses when it becomes the last."""
    return {line.rstrip(", \t\r") for line in text.split("\n")}


def _replacement(word: str, old: list[str], new: list[str]) -> str:
    """Return what stands for a word in a line whose other tokens are the same, or else ""."""
    other = new[old.index(word)]
    is_same = all(
        was == now or (was, now) == (word, other) for was, now in zip(old, new, strict=True)
    )
    return other if is_same and len(old) > 1 else ""


def _paired(
    gone: Iterable[str],
    old_key: Callable[[str], object],
    added: Iterable[str],
    new_key: Callable[[str], object],
) -> list[tuple[str, str]]:
    """Pair each removed file with the added one that has its key, if both are alone with it."""
    sides = defaultdict[object, tuple[list[str], list[str]]](lambda: ([], []))
    for path in gone:
        sides[old_key(path)][0].append(path)
    for path in added:
        sides[new_key(path)][1].append(path)
    return [(old[0], new[0]) for old, new in sides.values() if len(old) == len(new) == 1]
