"""New."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence

from codenat.errors import Error
from codenat.history.changes import Changeset
from codenat.history.comparison import edited_lines, squeezed
from codenat.sources.embedded import lexed_text
from codenat.sources.languages import language_of, suffix_of
from codenat.sources.omissions import MISSING, SYMLINK, Skipped
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.text import decode
from codenat.sources.trees import GitTree


def new_lines(
    step: Changeset, snapshot: Snapshot, readable: Callable[[list[str]], Container[str]]
) -> tuple[dict[str, set[int] | None], list[Skipped]]:
    """Return, for each file that differs from every parent, its lines that are new against all.

    None stands for every line. `readable` picks the files that are worth comparing. Also return
    those that cannot be compared.
    """
    if not step.parents:
        return dict.fromkeys(snapshot.languages), []
    changed = [
        path
        for path in sorted(step.touched & snapshot.languages.keys())
        if all(path not in each.entries or each.blob(path) != step.tree.blob(path)
               for each in step.parents)
    ]  # fmt: skip
    choose_changeset = readable(changed)
    new = read_texts(step.tree, (path for path in changed if path in choose_changeset))
    unknown: dict[str, Skipped] = {}
    found = [_added(step, each, new, unknown) for each in step.parents] if new else []
    lines: dict[str, set[int] | None] = {
        path: set.intersection(*(each[path] for each in found)) if path in new else None
        for path in changed
        if path not in unknown
    }
    return lines, list(unknown.values())


def _added(
    step: Changeset, parent: GitTree, new: dict[str, str], unknown: dict[str, Skipped]
) -> dict[str, set[int]]:
    """A line that was removed anywhere else in the change has only moved."""
    deleted = [
        path
        for path in sorted(parent.entries.keys() - step.tree.entries.keys())
        if not parent.is_submodule(path) and (language_of(path) or not suffix_of(path))
    ]
    old = _earlier(parent, [path for path in new if path in parent.entries], unknown)
    # A merge deletes a file without reading it, so a partial clone need not have it.
    old |= _earlier(parent, deleted, {}) if len(step.parents) == 1 else read_texts(parent, deleted)

    removed: Counter[str] = Counter()
    added: dict[str, list[tuple[int, str]]] = {}
    renamed = _renames([path for path in new if path not in old], deleted)
    for path in [*new, *(path for path in deleted if path not in renamed.values())]:
        first, second = squeezed(old.get(renamed.get(path, path), "")), squeezed(new.get(path, ""))
        gone, come = edited_lines(first, second)
        removed.update(first[n] for n in gone)
        added[path] = [(n + 1, second[n]) for n in come]
    found: dict[str, set[int]] = {path: set() for path in new}
    for path, lines in added.items():
        for number, line in lines:
            removed[line] -= 1
            if removed[line] < 0:
                found[path].add(number)
    return found


def _renames(added: Sequence[str], deleted: Sequence[str]) -> dict[str, str]:
    """Pair a new file with the deleted one of its name, so that a wrapped line can be followed."""
    by_name = {path.rpartition("/")[2]: path for path in deleted}
    pairs = ((path, by_name.pop(path.rpartition("/")[2], None)) for path in added)
    return {path: source for path, source in pairs if source}


def _earlier(parent: GitTree, paths: Iterable[str], unknown: dict[str, Skipped]) -> dict[str, str]:
    found = {}
    for path, content in parent.read(paths):
        if isinstance(content, bytes):
            found[path] = lexed_text(path, decode(content))
        elif content.reason == MISSING:
            raise Error(
                f"this partial clone lacks the earlier version of {path}, so old lines cannot be "
                "told from new ones: run `git diff --stat` on the same commits, which fetches it"
            )
        elif content.reason != SYMLINK:
            unknown[path] = Skipped(path, f"its earlier version is {content.reason}")
    return found
