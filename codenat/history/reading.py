"""Join a snapshot to its history."""

from collections.abc import Iterator

from codenat.executors.progress import Progress
from codenat.history.comparison import compare, squeezed
from codenat.history.diffs import FileDiff
from codenat.history.log import ignored_revisions, read_log
from codenat.history.past import Past
from codenat.sources.git import Repository
from codenat.sources.languages import language_of
from codenat.sources.snapshot import Snapshot, texts
from codenat.sources.trees import Tree, revision_tree
from codenat.storage.cache import Cache, Record, code_version, digest

_SOON_CLASSIFIED = 500  # Commits.
IGNORE_REVS = ".git-blame-ignore-revs"


def ignored_in(tree: Tree) -> set[str]:
    names = [IGNORE_REVS] if IGNORE_REVS in tree.paths else []
    return ignored_revisions(texts(tree, names).get(IGNORE_REVS, ""))


def read_past(
    repository: Repository, snapshot: Snapshot, commit: str | None, cache: Cache, progress: Progress
) -> Past | None:
    """`commit` is the snapshot's, or None for the work tree. Without commits there is no past."""
    if not (head := commit or repository.find_commit("HEAD")):
        return None
    log = read_log(repository, head, snapshot.settings.history_commits, cache, progress)
    uncommitted = [] if commit else list(_differences(revision_tree(repository, head), snapshot))
    past, settings = Past(log, snapshot, ignored_in(snapshot.tree), uncommitted), snapshot.settings
    if len(log.commits) > _SOON_CLASSIFIED:
        name = digest("fixes", code_version("history", "sources"), str(repository.git_folder))
        key = digest(past.log_key, repr(settings))
        record = cache.read_or_make(name, key, lambda: Record({"is_fix": past.is_fix}, {}))
        past.is_fix = record.facts["is_fix"]
    return past


def _differences(committed: Tree, snapshot: Snapshot) -> Iterator[FileDiff]:
    """`git diff` would do, but on a work tree it runs the filters that a repository configures."""
    now = snapshot.tree
    before = {path: committed.blob(path) for path in committed.paths}
    moved = {
        before[path]: path for path in sorted(before.keys() - set(now.paths)) if language_of(path)
    }
    differing = {
        path: path if path in before else moved.pop(now.blob(path), None)
        for path in snapshot.languages
        if before.get(path) != now.blob(path)
    }
    old = texts(committed, filter(None, differing.values()))
    for path, text in texts(now, differing).items():
        source = differing[path]
        yield FileDiff(source, path, compare(squeezed(old.get(source or "", "")), squeezed(text)))
