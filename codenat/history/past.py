"""Which commits wrote each of today's lines, found by replaying the window's diffs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.history.diffs import DiffHunk, FileDiff
from codenat.history.log import Commit, Log
from codenat.history.messages import FixTitles
from codenat.sources.exclusions import is_test
from codenat.sources.snapshot import Snapshot
from codenat.storage.cache import digest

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
