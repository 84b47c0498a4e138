"""Which commits wrote each of today's lines, found by replaying the window's diffs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.executors.progress import Progress
from codenat.history.comparison import compare, squeezed
from codenat.history.diffs import DiffHunk, FileDiff
from codenat.history.fix_titles import FixTitles
from codenat.history.log import Commit, Log, ignored_revisions, read_log
from codenat.sources.exclusions import is_test
from codenat.sources.git import Repository
from codenat.sources.languages import language_of
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.trees import Tree, revision_tree
from codenat.storage.cache import Cache, Record, digest

BEFORE = -1
"""Stands for the commits before the window."""
MOST_FIXED_FILES, MOST_FIXED_LINES = 10, 300
"""A commit that changes more, tests aside, is a bulk change whatever it calls itself."""
DAY = 24 * 3600


@dataclass(frozen=True)
class FilePast:
    """Commits are indices into the window. One past its end stands for uncommitted changes."""

    commits: list[int]  # Those that changed the file.
    lines: list[tuple[int, ...]]  # For each line from the first: who wrote it, and its forerunners.

    def touches(self) -> tuple[Ints, Ints]:
        """Return (line, commit) pairs, by line and then by commit. Lines count from 0."""
        lengths = np.fromiter(map(len, self.lines), np.int64, len(self.lines))
        commit = np.fromiter(chain.from_iterable(self.lines), np.int64)
        return np.repeat(np.arange(len(lengths)), lengths), commit


def is_bulk(changes: Iterable[FileDiff]) -> bool:
    shipped = [
        each for each in changes if each.hunks and not is_test(each.path or each.old_path or "")
    ]
    lines = sum(hunk.removed + hunk.added for change in shipped for hunk in change.hunks)
    return len(shipped) > MOST_FIXED_FILES or lines > MOST_FIXED_LINES


class Past:
    def __init__(
        self, log: Log, snapshot: Snapshot, ignored: set[str], uncommitted: Sequence[FileDiff] = ()
    ) -> None:
        """`ignored` holds commits that only reformat."""
        self.log = log
        self._titles = FixTitles(snapshot.settings)
        self._reverted = {undone for commit in log.commits for undone in commit.reverts}
        self._ignored = [
            commit.id in ignored or (bool(commit.merged) and ignored.issuperset(commit.merged))
            for commit in log.commits
        ] + [False]
        self._uncommitted = list(uncommitted)
        self._files: dict[str, FilePast] = {}
        # By today's path: the commits that touched the file, each with its change's index.
        self._lineage: dict[str, dict[int, int]] = {}
        paths = [commit.paths for commit in log.commits]
        for number, pairs in enumerate([*paths, [list(change[:2]) for change in uncommitted]]):
            earlier = [self._lineage.pop(old, {}) if old else {} for old, _ in pairs]
            for index, ((_, new), steps) in enumerate(zip(pairs, earlier, strict=True)):
                if new:
                    steps[number] = index
                    self._lineage[new] = steps

    @cached_property
    def log_key(self) -> str:
        return digest(repr((self.log.time, self._ignored)), *(n.id for n in self.log.commits))

    @cached_property
    def key(self) -> str:
        """Names this past among those of one snapshot."""
        return digest(self.log_key, repr(self._uncommitted))

    @cached_property
    def is_fix(self) -> list[bool]:
        """For each commit, the uncommitted changes and `BEFORE`."""
        return [*map(self._is_fix, self.log.commits, self._ignored), False, False]

    def _is_fix(self, commit: Commit, ignored: bool) -> bool:
        return (
            not commit.is_cosmetic
            and not ignored
            and self._titles.is_merged_fix(commit.title, commit.merged_titles)
            and self._reverted.isdisjoint([commit.id, *commit.merged])
            and not is_bulk(commit.changes)
        )

    @cached_property
    def days_ago(self) -> Floats:
        """Indexed like `is_fix`, and counted from the newest commit, so that no clock matters."""
        times = np.array([*(commit.time for commit in self.log.commits), self.log.time], float)
        days = np.maximum(self.log.time - times, 0) / DAY
        return np.append(days, days.max() + 365)

    def commits_of(self, path: str) -> list[int]:
        """Return the commits that touched a file, across renames."""
        return list(self._lineage.get(path, ()))

    def hunks(self, path: str, commit: int) -> list[DiffHunk]:
        commits = self.log.commits
        changes = commits[commit].changes if commit < len(commits) else self._uncommitted
        return changes[self._lineage[path][commit]].hunks

    def file(self, path: str, length: int) -> FilePast:
        if not (found := self._files.get(path)):
            self._files = {path: (found := self._replay(path, length))}  # Callers go file by file.
        return found

    def _replay(self, path: str, length: int) -> FilePast:
        """A changed line inherits the past of the line that it replaces."""
        lines: list[tuple[int, ...]] = []
        commits: list[int] = []
        for number in self.commits_of(path):
            hunks = self.hunks(path, number)
            mark = () if self._ignored[number] else (number,)
            commits += mark if hunks else ()
            for start, removed, _, added in reversed(hunks):
                lines += [(BEFORE,)] * (start + removed - len(lines))
                if gone := lines[start : start + removed]:
                    lines[start : start + removed] = [
                        gone[n * removed // added] + mark for n in range(added)
                    ]
                else:
                    lines[start:start] = [
                        mark or (lines[start - 1] if start else (BEFORE,))
                    ] * added
        return FilePast(commits, (lines + [(BEFORE,)] * (length - len(lines)))[:length])


_SOON_CLASSIFIED = 500  # Commits.
IGNORE_REVS = ".git-blame-ignore-revs"


def ignored_commits(tree: Tree) -> set[str]:
    names = [IGNORE_REVS] if IGNORE_REVS in tree.paths else []
    return ignored_revisions(read_texts(tree, names).get(IGNORE_REVS, ""))


def read_past(
    repository: Repository, snapshot: Snapshot, commit: str | None, cache: Cache, progress: Progress
) -> Past | None:
    """`commit` is the snapshot's, or None for the work tree. Without commits there is no past."""
    if not (head := commit or repository.find_commit("HEAD")):
        return None
    log = read_log(repository, head, snapshot.settings.history_commits, cache, progress)
    uncommitted = [] if commit else list(_differences(revision_tree(repository, head), snapshot))
    past, settings = (
        Past(log, snapshot, ignored_commits(snapshot.tree), uncommitted),
        snapshot.settings,
    )
    if len(log.commits) > _SOON_CLASSIFIED:
        name = digest("fixes", str(repository.git_folder))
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
    old = read_texts(committed, filter(None, differing.values()))
    for path, text in read_texts(now, differing).items():
        source = differing[path]
        yield FileDiff(source, path, compare(squeezed(old.get(source or "", "")), squeezed(text)))
