"""Choose the trees that a change lies between: the staged one, a branch's, or one commit's."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from codenat.errors import Error
from codenat.sources.git import Repository, blob_id, sparse_paths
from codenat.sources.languages import may_be_source
from codenat.sources.omissions import Skipped
from codenat.sources.resources import resource_type
from codenat.sources.trees import DiskTree, GitTree, index_tree, revision_tree, work_tree

_DEEPEN = "run `git fetch --unshallow`, or check out with full history (fetch-depth: 0)"
_SHORT_ID = 10
_FILE_MODE = "100644"
_RANGE = re.compile(r"([^:{]*?)\.{2,3}(.*)")
_MERGED = re.compile(r"GITHEAD_([0-9a-fA-F]{40,64})")


@dataclass(frozen=True)
class Changeset:
    """A change, as the tree that it leads to and the trees that it starts from.

    A first commit has no parent, and a merge has several.
    """

    tree: GitTree
    parents: list[GitTree]
    subject: str = "the change"  # What a report calls it.
    fix_options: Sequence[str] | None = None  # With which `codenat fix` takes it, if it can.

    @cached_property
    def touched(self) -> set[str]:
        """The paths that differ from some parent's, if only in their mode."""
        entries = self.tree.entries.items()
        if not self.parents:
            return set(self.tree.entries)
        return {path for parent in self.parents for path, _ in parent.entries.items() ^ entries}


def name_of_commit(commit: str) -> str:
    """Return what a report calls the commit with an id."""
    return f"commit {commit[:_SHORT_ID]}"


def choose_changeset(
    repository: Repository, base: str | None, commit: str | None, worktree: bool
) -> Changeset:
    """Return the change that a command's options name. By default that is what is staged.

    `commit` may be a range. `a..b` and `a...b` both mean what `b` adds since it left `a`.
    """
    if worktree:
        if base is not None or commit is not None:
            raise Error("the work tree is compared with HEAD: give neither a base nor a commit")
        return uncommitted(repository)
    if commit and (ends := _RANGE.fullmatch(commit)):
        if base is not None:
            raise Error(f"the range {commit} has a base of its own: give no other")
        base, commit = ends[1] or "HEAD", ends[2] or "HEAD"
    if base is not None:
        return _since(repository, base, "HEAD" if commit is None else commit)
    return _staged(repository) if commit is None else _of_commit(repository, commit)


def _staged(repository: Repository) -> Changeset:
    """Return the index against HEAD and, during a merge, against the merged commits too."""
    if repository.bare:
        raise Error(f"{repository.root} is bare, so nothing is staged: give --commit or --base")
    merging = repository.git_folder / "MERGE_HEAD"
    if merging.exists():
        others = merging.read_text().split()
    else:  # `git merge` runs its hook before it writes that file, but names the commits here.
        others = [match[1] for match in map(_MERGED.fullmatch, sorted(os.environ)) if match]
    parents = filter(None, map(repository.find_commit, ["HEAD", *others]))
    trees = [revision_tree(repository, commit) for commit in parents]
    return Changeset(index_tree(repository), trees, "the staged change", ["--staged"])


def uncommitted(repository: Repository) -> Changeset:
    """Return the work tree against HEAD, whether its edits are staged or not."""
    if repository.bare:
        raise Error(f"{repository.root} is bare, so it has no work tree: name another repository")
    staged = _staged(repository)
    tree = _EditedTree(repository, staged.tree)
    return Changeset(tree, staged.parents, "the uncommitted changes", [])


def _since(repository: Repository, base: str, tip: str) -> Changeset:
    """Return what `tip` has changed since it forked from `base`."""
    commits = repository.commit(base), repository.commit(tip)
    if not (fork := repository.optional("merge-base", *commits)):
        raise Error(f"{base} and {tip} have no merge base in this clone: {_DEEPEN}")
    is_head = tip == "HEAD"
    branch = (is_head and repository.optional("symbolic-ref", "-q", "--short", "HEAD")) or tip
    newest, shared = commits[1][:_SHORT_ID], fork[:_SHORT_ID]
    return Changeset(
        revision_tree(repository, commits[1]),
        [revision_tree(repository, fork)],
        f"what {branch} ({newest}) adds to {base}, which it left at {shared}",
        ["--base", base] if is_head else None,
    )


def _of_commit(repository: Repository, revision: str) -> Changeset:
    """Return one commit against its parents."""
    commit = repository.commit(revision)
    # The object itself still names the parents that a shallow clone hides.
    header, _, message = repository.text("cat-file", "commit", commit).partition("\n\n")
    parents = re.findall(r"(?m)^parent (\w+)$", header)
    if not all(map(repository.find_commit, parents)):
        raise Error(f"the parent of {revision} is not in this clone: {_DEEPEN}")
    title, trees = message.partition("\n")[0], [revision_tree(repository, one) for one in parents]
    return Changeset(
        revision_tree(repository, commit), trees, f'{name_of_commit(commit)}, "{title}"'
    )


def unstaged_paths(
    repository: Repository, index: GitTree, disk: DiskTree, paths: Iterable[str]
) -> list[str]:
    """Return those of the paths whose content on disk is not what is staged.

    Line ends that a checkout has converted do not count. Git is not asked, since it might run the
    repository's filters to find out.
    """

    def is_staged(path: str, content: bytes | Skipped) -> bool:
        if path not in index.entries:
            return False
        if isinstance(content, Skipped):
            return True
        forms = content, content.replace(b"\r\n", b"\n")
        return any(blob_id(form, repository.algorithm) == index.blob(path) for form in forms)

    return [path for path, content in disk.read(paths) if not is_staged(path, content)]


class _EditedTree(GitTree):
    """What `git add --all` would stage of code and resources: the index, with the edits on disk."""

    def __init__(self, repository: Repository, index: GitTree) -> None:
        self._disk = disk = work_tree(repository)
        sources = {path for path in disk.paths if may_be_source(path) or resource_type(path)}
        untracked = set(disk.paths) - index.entries.keys()
        self._on_disk = untracked.union(
            unstaged_paths(repository, index, disk, sources - untracked)
        )
        sparse = sparse_paths(repository)
        kept = (
            (mode, blob, path)
            for path, (mode, blob) in index.entries.items()
            if path in sparse or os.path.lexists(f"{repository.root}/{path}")
        )
        # An empty id differs from that of any parent, and costs no reading.
        super().__init__(repository, [*kept, *((_FILE_MODE, "", path) for path in self._on_disk)])

    def blob(self, path: str) -> str | Skipped:
        return self._disk.blob(path) if path in self._on_disk else super().blob(path)

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        wanted = list(paths)
        yield from self._disk.read(path for path in wanted if path in self._on_disk)
        yield from super().read(path for path in wanted if path not in self._on_disk)
