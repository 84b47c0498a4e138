"""The whole text of each file that a change touches, with its removed and its added lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.process import cdist

from codenat.history.changes import Changeset
from codenat.history.comparison import compare, squeezed
from codenat.sources.embedded import lexed_text
from codenat.sources.omissions import Skipped
from codenat.sources.text import decode
from codenat.sources.trees import GitTree

_MOST_PAIRS = 40_000  # Of a removed and an added line, or of a deleted and a new file.
_LEAST_LIKENESS = 60  # In percent, of a line and the one that it replaces.
_LEAST_KEPT = 0.5  # The share of its lines that a renamed file keeps.
_COMPARED = 200  # Characters of a line.
_BINARY_PROBE = 8000
_WORD = re.compile(r"\w+|\s+|.")

Spans = tuple[tuple[int, int], ...]


class DiffLine(NamedTuple):
    """A line of a diff. Numbers count from 1, and are 0 on the side that lacks the line."""

    old: int
    new: int
    text: str
    near: int = 0  # Of a removed line: the added one that takes its place, if any does.
    edited: Spans = ()  # Where it differs from the line that it is paired with.

    @property
    def is_changed(self) -> bool:
        """Whether it was added or removed."""
        return not (self.old and self.new)


class LineDiff(NamedTuple):
    """One file of a change. A path is None on the side that lacks the file."""

    old_path: str | None
    new_path: str | None
    lines: list[DiffLine]  # Those that did not change too.

    @property
    def path(self) -> str:
        """The file's name, which for a deleted one is its last."""
        return self.new_path or self.old_path or ""


def line_diffs(changeset: Changeset, paths: Sequence[str]) -> tuple[list[LineDiff], list[Skipped]]:
    """Compare some touched files with the first parent's. Return those that cannot be, too."""
    parent = changeset.parents[0] if changeset.parents else None
    old, unread_before = _texts(parent, paths) if parent else ({}, {})
    new, unread_now = _texts(changeset.tree, paths)
    unread = unread_before | unread_now
    old, new = ({path: side[path] for path in side if path not in unread} for side in (old, new))
    sources = _renames(old, new)
    diffs = []
    for path in sorted(new.keys() | (old.keys() - sources.values())):
        source = sources.get(path, path)
        lines = list(_compared(old.get(source, []), new.get(path, [])))
        diffs.append(
            LineDiff(source if source in old else None, path if path in new else None, lines)
        )
    return diffs, list(unread.values())


def _texts(tree: GitTree, paths: Sequence[str]) -> tuple[dict[str, list[str]], dict[str, Skipped]]:
    """Return the lines of those files that a tree has, and the files that are not text."""
    present = [path for path in paths if path in tree.entries]
    unread = {path: Skipped(path, "a submodule") for path in filter(tree.is_submodule, present)}
    texts = {}
    for path, content in tree.read(path for path in present if path not in unread):
        if isinstance(content, Skipped):
            unread[path] = content
        elif "\0" in (text := decode(content))[:_BINARY_PROBE]:
            unread[path] = Skipped(path, "binary")
        else:
            text = lexed_text(path, text)
            texts[path] = text.removesuffix("\n").split("\n") if text else []
    return texts, unread


def _renames(old: Mapping[str, list[str]], new: Mapping[str, list[str]]) -> dict[str, str]:
    """Return, for each new file that is mostly a deleted one, that one's path."""
    deleted, added = (
        {path: set(squeezed("\n".join(one[path]))) for path in sorted(one.keys() - other.keys())}
        for one, other in ((old, new), (new, old))
    )
    if len(deleted) * len(added) > _MOST_PAIRS:  # Then only a file that keeps its name is followed.
        by_name = {path.rpartition("/")[2]: path for path in deleted}
        pairs = [(path, by_name.get(path.rpartition("/")[2])) for path in added]
    else:
        pairs = [(path, source) for path in added for source in deleted]

    def kept(path: str, source: str) -> float:
        now, before = added[path], deleted[source]
        return len(now & before) / max(len(now), len(before), 1)

    shares = [(kept(path, source), path, source) for path, source in pairs if source]
    sources: dict[str, str] = {}
    for share, path, source in sorted(shares, reverse=True):
        if share >= _LEAST_KEPT and path not in sources and source in deleted:
            sources[path] = source
            del deleted[source]
    return sources


def _compared(old: list[str], new: list[str]) -> Iterator[DiffLine]:
    """Yield the lines of both texts as a unified diff has them."""
    a = b = 0
    for old_start, removed, new_start, added in [*compare(old, new), (len(old), 0, len(new), 0)]:
        yield from (DiffLine(a + n + 1, b + n + 1, new[b + n]) for n in range(old_start - a))
        a, b = old_start + removed, new_start + added
        gone, come = old[old_start:a], new[new_start:b]
        pairs, partner = _paired(gone, come), 0
        edits = {row: _edits(gone[row], come[other]) for row, other in pairs.items()}
        for row, text in enumerate(gone):
            partner = pairs.get(row, partner)
            near = new_start + partner + 1 if added else 0
            yield DiffLine(
                old_start + row + 1, 0, text, near, edits[row][0] if row in edits else ()
            )
        of_added = {pairs[row]: edit[1] for row, edit in edits.items()}
        for row, text in enumerate(come):
            yield DiffLine(0, new_start + row + 1, text, edited=of_added.get(row, ()))


def _paired(removed: list[str], added: list[str]) -> dict[int, int]:
    """Return, for each removed line that was only edited, the added line that it has become."""
    if not 0 < len(removed) * len(added) <= _MOST_PAIRS:
        return {}
    sides = ([line.strip()[:_COMPARED] for line in side] for side in (removed, added))
    likeness = cdist(next(sides), next(sides), scorer=fuzz.ratio)
    best_added, best_removed = likeness.argmax(axis=1).tolist(), likeness.argmax(axis=0).tolist()
    return {
        row: other
        for row, other in enumerate(best_added)
        if best_removed[other] == row and likeness[row, other] >= _LEAST_LIKENESS
    }


def _edits(old: str, new: str) -> tuple[Spans, Spans]:
    """Return the spans of the words in which two lines differ: in the old, and in the new."""
    before, after = (list(_WORD.finditer(line, 0, _COMPARED)) for line in (old, new))
    hunks = compare([word[0] for word in before], [word[0] for word in after])

    def span(words: list[re.Match[str]], first: int, count: int) -> tuple[int, int]:
        return words[first].start(), words[first + count - 1].end()

    return (
        tuple(span(before, hunk.old_start, hunk.removed) for hunk in hunks if hunk.removed),
        tuple(span(after, hunk.new_start, hunk.added) for hunk in hunks if hunk.added),
    )
