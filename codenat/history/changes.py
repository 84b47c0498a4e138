"""The lines that a change brings: the staged one, a branch's, or one commit's."""

import os
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from codenat.errors import Error
from codenat.history.comparison import edited_lines, squeezed
from codenat.sources.embedded import lexed_text
from codenat.sources.git import Repository
from codenat.sources.languages import language_of, suffix_of
from codenat.sources.snapshot import Snapshot, texts
from codenat.sources.text import decode
from codenat.sources.trees import MISSING, SYMLINK, GitTree, Skipped, index_tree, revision_tree

_DEEPEN = "run `git fetch --unshallow`, or check out with full history (fetch-depth: 0)"
_MERGED = re.compile(r"GITHEAD_([0-9a-fA-F]{40,64})")


@dataclass(frozen=True)
class Step:
    tree: GitTree
    parents: list[GitTree]

    @cached_property
    def touched(self) -> set[str]:
        """The paths that differ from some parent's, if only in their mode."""
        now = self.tree.entries.items()
        if not self.parents:
            return set(self.tree.entries)
        return {path for each in self.parents for path, _ in each.entries.items() ^ now}


def staged(repository: Repository) -> Step:
    if repository.bare:
        raise Error(f"{repository.root} is bare, so nothing is staged: give --commit or --base")
    merging = repository.git_folder / "MERGE_HEAD"
    if merging.exists():
        others = merging.read_text().split()
    else:  # `git merge` runs its hook before it writes that file, but names the commits here.
        others = [match[1] for match in map(_MERGED.fullmatch, sorted(os.environ)) if match]
    parents = filter(None, map(repository.find_commit, ["HEAD", *others]))
    return Step(index_tree(repository), [revision_tree(repository, each) for each in parents])


def uncommitted(repository: Repository) -> Step:
    from codenat.sources.edited import EditedTree

    if repository.bare:
        raise Error(f"{repository.root} is bare, so it has no work tree: name another repository")
    step = staged(repository)
    return Step(EditedTree(repository, step.tree), step.parents)


def chosen(repository: Repository, base: str | None, commit: str | None, worktree: bool) -> Step:
    """By default, what is staged. A commit may be a range, which git's two forms both spell."""
    if worktree:
        if base is not None or commit is not None:
            raise Error("the work tree is compared with HEAD: give neither a base nor a commit")
        return uncommitted(repository)
    if commit and (ends := re.fullmatch(r"([^:{]*?)\.{2,3}(.*)", commit)):
        if base is not None:
            raise Error(f"the range {commit} has a base of its own: give no other")
        base, commit = ends[1] or "HEAD", ends[2] or "HEAD"
    if base is not None:
        return since(repository, base, "HEAD" if commit is None else commit)
    return staged(repository) if commit is None else of_commit(repository, commit)


def since(repository: Repository, base: str, tip: str) -> Step:
    commits = repository.commit(base), repository.commit(tip)
    if not (fork := repository.optional("merge-base", *commits)):
        raise Error(f"{base} and {tip} have no merge base in this clone: {_DEEPEN}")
    return Step(revision_tree(repository, commits[1]), [revision_tree(repository, fork)])


def of_commit(repository: Repository, revision: str) -> Step:
    commit = repository.commit(revision)
    # The object itself still names the parents that a shallow clone hides.
    header = repository.text("cat-file", "commit", commit).partition("\n\n")[0]
    parents = re.findall(r"(?m)^parent (\w+)$", header)
    if not all(map(repository.find_commit, parents)):
        raise Error(f"the parent of {revision} is not in this clone: {_DEEPEN}")
    return Step(
        revision_tree(repository, commit), [revision_tree(repository, each) for each in parents]
    )


def new_lines(
    step: Step, snapshot: Snapshot, readable: Callable[[list[str]], Container[str]]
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
    chosen = readable(changed)
    new = texts(step.tree, (path for path in changed if path in chosen))
    unknown: dict[str, Skipped] = {}
    found = [_added(step, each, new, unknown) for each in step.parents] if new else []
    lines: dict[str, set[int] | None] = {
        path: set.intersection(*(each[path] for each in found)) if path in new else None
        for path in changed
        if path not in unknown
    }
    return lines, list(unknown.values())


def _added(
    step: Step, parent: GitTree, new: dict[str, str], unknown: dict[str, Skipped]
) -> dict[str, set[int]]:
    """A line that was removed anywhere else in the change has only moved."""
    deleted = [
        path
        for path in sorted(parent.entries.keys() - step.tree.entries.keys())
        if not parent.is_submodule(path) and (language_of(path) or not suffix_of(path))
    ]
    old = _earlier(parent, [path for path in new if path in parent.entries], unknown)
    # A merge deletes a file without reading it, so a partial clone need not have it.
    old |= _earlier(parent, deleted, {}) if len(step.parents) == 1 else texts(parent, deleted)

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
