"""Which commits wrote each of today's lines, found by replaying the window's diffs."""

import re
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
from codenat.history.log import Commit, Log, read_log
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
_SOON_CLASSIFIED = 500  # Up to this many commits, the fixes are found too quickly to be stored.
_IGNORE_REVS = ".git-blame-ignore-revs"


@dataclass(frozen=True)
class FilePast:
    """The commits that changed one file, and each of its lines.

    Commits are indices into the window, oldest first. One past its end stands for uncommitted
    changes.
    """

    commits: list[int]  # Those that changed the file.
    lines: list[tuple[int, ...]]  # For each line: those that wrote it or one that it replaced.

    def touches(self) -> tuple[Ints, Ints]:
        """Return (line, commit) pairs, by line and then by commit. Lines count from 0."""
        lengths = np.fromiter(map(len, self.lines), np.int64, len(self.lines))
        commit = np.fromiter(chain.from_iterable(self.lines), np.int64)
        return np.repeat(np.arange(len(lengths)), lengths), commit


def is_bulk(changes: Iterable[FileDiff]) -> bool:
    """Whether a commit changes too much, outside its tests, to be taken for one bug's fix."""
    shipped = [
        change
        for change in changes
        if change.hunks and not is_test(change.path or change.old_path or "")
    ]
    lines = sum(hunk.removed + hunk.added for change in shipped for hunk in change.hunks)
    return len(shipped) > MOST_FIXED_FILES or lines > MOST_FIXED_LINES


class Past:
    """The recent history of a snapshot's files, in which a commit is its index in the log."""

    def __init__(
        self, log: Log, snapshot: Snapshot, ignored: set[str], uncommitted: Sequence[FileDiff] = ()
    ) -> None:
        """Follow each file through its renames. `ignored` holds commits that only reformat."""
        self.log = log
        self._titles = FixTitles(snapshot.settings)
        self._reverted = {undone for commit in log.commits for undone in commit.reverts}
        self._ignored = [
            commit.id in ignored or (bool(commit.merged) and ignored.issuperset(commit.merged))
            for commit in log.commits
        ]
        self._ignored.append(False)  # For the uncommitted changes.
        self._uncommitted = list(uncommitted)
        self._files: dict[str, FilePast] = {}
        # By today's path: the commits that touched the file, each with its change's index.
        self._lineage: dict[str, dict[int, int]] = {}
        paths = [commit.paths for commit in log.commits]
        paths.append([[change.old_path, change.path] for change in uncommitted])
        for number, pairs in enumerate(paths):
            earlier = [self._lineage.pop(old, {}) if old else {} for old, _ in pairs]
            for index, ((_, new), lineage) in enumerate(zip(pairs, earlier, strict=True)):
                if new:
                    lineage[number] = index
                    self._lineage[new] = lineage

    @cached_property
    def log_key(self) -> str:
        """A name for the window of commits, to store results under."""
        return digest(
            repr((self.log.time, self._ignored)), *(commit.id for commit in self.log.commits)
        )

    @cached_property
    def key(self) -> str:
        """A name for the window together with the uncommitted changes."""
        return digest(self.log_key, repr(self._uncommitted))

    def uncommitted_in(self, path: str) -> str:
        """Return a name for a file's uncommitted changes, which is empty if it has none."""
        index = self._lineage.get(path, {}).get(len(self.log.commits))
        return "" if index is None else digest(repr(self._uncommitted[index]))

    @cached_property
    def is_fix(self) -> list[bool]:
        """Whether each commit is a bug fix. Then come the uncommitted changes, and `BEFORE`."""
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
        """Each commit's age, indexed like `is_fix`.

        It is counted from the newest commit, so that no clock matters.
        """
        times = np.array([*(commit.time for commit in self.log.commits), self.log.time], float)
        days = np.maximum(self.log.time - times, 0) / DAY
        return np.append(days, days.max() + 365)

    def _commits_of(self, path: str) -> list[int]:
        """Return the commits that touched a file, across renames."""
        return list(self._lineage.get(path, ()))

    def hunks(self, path: str, commit: int) -> list[DiffHunk]:
        """Return what a commit changed in the file that has this path today."""
        commits = self.log.commits
        changes = commits[commit].changes if commit < len(commits) else self._uncommitted
        return changes[self._lineage[path][commit]].hunks

    def file(self, path: str, length: int) -> FilePast:
        """Return the past of a file that has `length` lines today."""
        if not (file := self._files.get(path)):
            file = self._replay(path, length)
            self._files = {path: file}  # Callers go file by file, so one is enough.
        return file

    def _replay(self, path: str, length: int) -> FilePast:
        """Apply a file's hunks in order. A new line inherits the past of the one it replaces."""
        lines: list[tuple[int, ...]] = []
        commits: list[int] = []
        for number in self._commits_of(path):
            hunks = self.hunks(path, number)
            mark = () if self._ignored[number] else (number,)
            if hunks:
                commits += mark
            for start, removed, _, added in reversed(hunks):
                lines += [(BEFORE,)] * (start + removed - len(lines))
                if replaced := lines[start : start + removed]:
                    lines[start : start + removed] = [
                        replaced[n * removed // added] + mark for n in range(added)
                    ]
                else:
                    above = lines[start - 1] if start else (BEFORE,)
                    lines[start:start] = [mark or above] * added
        return FilePast(commits, (lines + [(BEFORE,)] * (length - len(lines)))[:length])


def ignored_commits(tree: Tree) -> set[str]:
    """Return the commits that a tree's `.git-blame-ignore-revs` lists as only reformatting."""
    names = [_IGNORE_REVS] if _IGNORE_REVS in tree.paths else []
    text = read_texts(tree, names).get(_IGNORE_REVS, "")
    return set(re.findall(r"(?m)^\s*([0-9a-f]{40,64})\b", text.lower()))


def read_past(
    repository: Repository, snapshot: Snapshot, commit: str | None, cache: Cache, progress: Progress
) -> Past | None:
    """Return the history that leads to a snapshot, or None if there are no commits.

    `commit` is the snapshot's, or None for the work tree.
    """
    if not (head := commit or repository.find_commit("HEAD")):
        return None
    log = read_log(repository, head, snapshot.settings.history_commits, cache, progress)
    uncommitted = [] if commit else list(_differences(revision_tree(repository, head), snapshot))
    past = Past(log, snapshot, ignored_commits(snapshot.tree), uncommitted)
    if len(log.commits) > _SOON_CLASSIFIED:
        name = digest("fixes", str(repository.git_folder))
        key = digest(past.log_key, repr(snapshot.settings))
        record = cache.read_or_make(name, key, lambda: Record({"is_fix": past.is_fix}, {}))
        past.is_fix = record.facts["is_fix"]
    return past


def _differences(committed: Tree, snapshot: Snapshot) -> Iterator[FileDiff]:
    """Yield the diff of each source file that is not as it was committed.

    `git diff` would do, but on a work tree it runs the filters that a repository configures.
    """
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
