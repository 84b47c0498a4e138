"""Find the lines that a change brings, leaving out those that it only moves or reformats."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence

from codenat.errors import Error
from codenat.history.changes import Changeset
from codenat.history.comparison import edited_lines, squeezed
from codenat.sources.embedded import lexed_text
from codenat.sources.languages import may_be_source
from codenat.sources.omissions import MISSING, SYMLINK, Skipped
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.text import decode
from codenat.sources.trees import GitTree


def new_lines(
    changeset: Changeset, snapshot: Snapshot, readable: Callable[[list[str]], Container[str]]
) -> tuple[dict[str, set[int] | None], list[Skipped]]:
    """Return the new lines of each changed file, and the files that cannot be compared.

    Lines count from 1, and None stands for every line. In a merge, a file or a line must be new
    against all parents. `readable` picks the changed files that are worth comparing.
    """
    if not changeset.parents:
        return dict.fromkeys(snapshot.languages), []
    touched = sorted(changeset.touched & snapshot.languages.keys())
    changed = [path for path in touched if _differs_from_all_parents(changeset, path)]
    wanted = readable(changed)
    new_texts = read_texts(changeset.tree, (path for path in changed if path in wanted))
    skipped: dict[str, Skipped] = {}
    by_parent = []
    for parent in changeset.parents if new_texts else ():
        kept = [path for path in new_texts if path in parent.entries]
        old_texts, unreadable = _earlier_texts(parent, kept)
        skipped |= unreadable
        by_parent.append(_added_lines(changeset, parent, old_texts, new_texts))
    lines: dict[str, set[int] | None] = {
        path: set.intersection(*(added[path] for added in by_parent)) if path in new_texts else None
        for path in changed
        if path not in skipped
    }
    return lines, list(skipped.values())


def new_resource_lines(changeset: Changeset, paths: Sequence[str]) -> dict[str, set[int]]:
    """Return the new lines of some changed resources: those that none of them had in any parent."""
    old = set[str]()
    for parent in changeset.parents:
        for text in read_texts(parent, parent.entries.keys() & paths).values():
            old.update(squeezed(text))
    texts = read_texts(changeset.tree, changeset.tree.entries.keys() & paths)
    lines = {
        path: {number for number, line in enumerate(squeezed(text), 1) if line and line not in old}
        for path, text in sorted(texts.items())
    }
    return {path: numbers for path, numbers in lines.items() if numbers}


def _differs_from_all_parents(changeset: Changeset, path: str) -> bool:
    return all(
        path not in parent.entries or parent.blob(path) != changeset.tree.blob(path)
        for parent in changeset.parents
    )


def _added_lines(
    changeset: Changeset, parent: GitTree, old_texts: dict[str, str], new_texts: dict[str, str]
) -> dict[str, set[int]]:
    """Return the lines that each new text adds to one parent.

    A line that was removed anywhere else in the change has only moved.
    """
    deleted = [
        path
        for path in sorted(parent.entries.keys() - changeset.tree.entries.keys())
        if not parent.is_submodule(path) and may_be_source(path)
    ]
    if len(changeset.parents) == 1:
        deleted_texts, _ = _earlier_texts(parent, deleted)
    else:  # A merge deletes a file without reading it, so a partial clone need not have it.
        deleted_texts = read_texts(parent, deleted)
    old_texts = old_texts | deleted_texts

    removed: Counter[str] = Counter()
    added: dict[str, list[tuple[int, str]]] = {}
    renamed = _renames([path for path in new_texts if path not in old_texts], deleted)
    for path in [*new_texts, *(path for path in deleted if path not in renamed.values())]:
        old = squeezed(old_texts.get(renamed.get(path, path), ""))
        new = squeezed(new_texts.get(path, ""))
        removed_rows, added_rows = edited_lines(old, new)
        removed.update(old[row] for row in removed_rows)
        added[path] = [(row + 1, new[row]) for row in added_rows]
    unmoved: dict[str, set[int]] = {path: set() for path in new_texts}
    for path, lines in added.items():
        for number, line in lines:
            removed[line] -= 1
            if removed[line] < 0:
                unmoved[path].add(number)
    return unmoved


def _renames(added: Sequence[str], deleted: Sequence[str]) -> dict[str, str]:
    """Pair a new file with the deleted one of its name, so that a wrapped line can be followed."""
    by_name = {path.rpartition("/")[2]: path for path in deleted}
    pairs = ((path, by_name.pop(path.rpartition("/")[2], None)) for path in added)
    return {path: source for path, source in pairs if source}


def _earlier_texts(
    parent: GitTree, paths: Iterable[str]
) -> tuple[dict[str, str], dict[str, Skipped]]:
    """Return the texts that some files have in a parent, and the files that cannot be read."""
    texts, unreadable = {}, {}
    for path, content in parent.read(paths):
        if isinstance(content, bytes):
            texts[path] = lexed_text(path, decode(content))
        elif content.reason == MISSING:
            raise Error(
                f"this partial clone lacks the earlier version of {path}, so old lines cannot be "
                "told from new ones: run `git diff --stat` on the same commits, which fetches it"
            )
        elif content.reason != SYMLINK:
            unreadable[path] = Skipped(path, f"its earlier version is {content.reason}")
    return texts, unreadable
