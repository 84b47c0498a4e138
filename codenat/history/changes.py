"""The lines that a change brings: the staged one, a branch's, or one commit's."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from codenat.errors import Error
from codenat.history.reading import compare, squeezed
from codenat.languages import language_of, suffix_of
from codenat.sources.git import Repository
from codenat.sources.snapshot import Snapshot, texts
from codenat.sources.trees import GitTree, index_tree, revision_tree

_DEEPEN = "run `git fetch --unshallow`, or check out with full history (fetch-depth: 0)"


@dataclass(frozen=True)
class Step:
    tree: GitTree
    parents: list[GitTree]


def staged(repository: Repository) -> Step:
    if repository.bare:
        raise Error(f"{repository.root} is bare, so nothing is staged: give --commit or --base")
    merging = repository.git_folder / "MERGE_HEAD"
    others = merging.read_text().split() if merging.exists() else []
    parents = filter(None, [repository.find_commit("HEAD"), *others])
    return Step(index_tree(repository), [revision_tree(repository, each) for each in parents])


def since(repository: Repository, base: str, tip: str) -> Step:
    commits = repository.commit(base), repository.commit(tip)
    if not (fork := repository.attempt("merge-base", *commits).stdout.decode().strip()):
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


def new_lines(snapshot: Snapshot, parents: Sequence[GitTree]) -> dict[str, set[int] | None]:
    """Return, for each file that differs from every parent, its lines that are new against all.

    None stands for every line.
    """
    if not parents:
        return dict.fromkeys(snapshot.languages)
    found = [_added(snapshot, parent) for parent in parents]
    shared = (path for path in found[0] if all(path in each for each in found))
    return {path: set.intersection(*(each[path] for each in found)) for path in shared}


def _added(snapshot: Snapshot, parent: GitTree) -> dict[str, set[int]]:
    """A line that was removed anywhere else in the change has only moved."""
    tree = snapshot.tree
    before, now = ({path: each.blob(path) for path in each.paths} for each in (parent, tree))
    changed = [path for path in snapshot.languages if before.get(path) != now[path]]
    if not changed:
        return {}
    left = (
        path
        for path in before
        if before[path] != now.get(path) and (language_of(path) or not suffix_of(path))
    )
    old, new = texts(parent, left), texts(tree, changed)

    removed: Counter[str] = Counter()
    added: dict[str, list[tuple[int, str]]] = {path: [] for path in changed}
    for path in old.keys() | new.keys():
        first, second = (squeezed(each.get(path, "")) for each in (old, new))
        for old_start, gone, new_start, come in compare(first, second):
            removed.update(first[old_start : old_start + gone])
            if come:
                added[path] += enumerate(second[new_start : new_start + come], new_start + 1)
    found: dict[str, set[int]] = {path: set() for path in changed}
    for path, lines in added.items():
        for number, line in lines:
            removed[line] -= 1
            if removed[line] < 0:
                found[path].add(number)
    return found
