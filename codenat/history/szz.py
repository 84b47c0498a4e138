"""Trace the lines that fixes changed back to a snapshot and to their origin.

This is the SZZ method, with git's blame seeing through renames, white space and the commits of
`.git-blame-ignore-revs`.
"""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from codenat.history.diffs import FileDiff, follow_line, read_diffs
from codenat.history.fix_titles import FixTitles
from codenat.history.log import CommitMessage
from codenat.history.past import is_bulk
from codenat.sources.exclusions import is_test
from codenat.sources.git import Repository, unquoted

MOST_REMOVED_LINES = 30
_BLAMED = re.compile(rb"(?m)^([0-9a-f]{40,64}) (\d+) (\d+).*\n((?:[^\t].*\n)+)")
_FILENAME = re.compile(rb'(?m)^filename (?:"(.*)"|(.*))$')


class BugOrigin(NamedTuple):
    """The commit that wrote a line, with the path and the number that the line had there."""

    commit: str
    path: str
    line: int
    is_boundary: bool  # The line is older than the range that was searched.


@dataclass(frozen=True)
class Fix:
    """One file's part of a bug-fix commit."""

    message: CommitMessage
    change: FileDiff

    @property
    def removed(self) -> list[int]:
        """The lines that the fix removed, counted from 1 in the old version."""
        return [
            hunk.old_start + row + 1 for hunk in self.change.hunks for row in range(hunk.removed)
        ]

    @property
    def added(self) -> list[int]:
        """The lines that the fix added, counted from 1 in the new version."""
        return [hunk.new_start + row + 1 for hunk in self.change.hunks for row in range(hunk.added)]


def find_fixes(
    repository: Repository,
    messages: Sequence[CommitMessage],
    titles: FixTitles,
    discounted: set[str],
) -> tuple[list[Fix], set[str]]:
    """Of the commits that are fixes, return the changes that removed some shipped lines.

    Also return the fixes that cannot be read, as the clone lacks an object.
    """
    fixes = {
        message.commit: message
        for message in messages
        if len(message.parents) == 1
        and message.commit not in discounted
        and titles.is_fix(message.title)
    }
    changes = read_diffs(
        repository, [(message.commit, message.parents[0]) for message in fixes.values()]
    )
    shipped = (
        Fix(fixes[commit], change)
        for commit in changes
        if not is_bulk(changes[commit])
        for change in changes[commit]
        if change.old_path and change.path and not (change.is_cosmetic or is_test(change.old_path))
    )
    small = [fix for fix in shipped if 0 < len(fix.removed) <= MOST_REMOVED_LINES]
    return small, fixes.keys() - changes.keys()


class Tracer:
    """Follows lines back through history with `git blame`."""

    def __init__(self, repository: Repository, ignored: Iterable[str]) -> None:
        """Prepare to blame, seeing through the `ignored` commits."""
        self._repository = repository
        # Blame refuses an unknown commit, and a file in the user's settings that does not exist.
        known = filter(repository.find_commit, sorted(ignored))
        self._options = ["--no-ignore-revs-file", *(f"--ignore-rev={commit}" for commit in known)]
        self.gaps: set[str] = set()
        """The commits whose lines could not be traced, as the clone lacks an object."""
        self._changes = cache(lambda new, old: read_diffs(repository, [(new, old)]).get(new))

    def origins(self, revisions: str, path: str, lines: Iterable[int]) -> dict[int, BugOrigin]:
        """Return the origin of each of some lines, within a commit's history or a range.

        The result is empty if the clone lacks an object that blame needs.
        """
        options = [
            "-w",
            "--root",
            "--line-porcelain",
            "--no-textconv",
            *(f"-L{line},{line}" for line in lines),
        ]
        output, is_cut_short = self._repository.until_missing(
            "blame", *self._options, *options, revisions, "--", path
        )
        if is_cut_short:
            self.gaps.add(revisions.rpartition("..")[2])
        origins = {}
        for commit, old_line, line, headers in _BLAMED.findall(output):
            quoted, plain = _FILENAME.findall(headers)[0]
            name = os.fsdecode(plain) or unquoted(quoted)
            origins[int(line)] = BugOrigin(
                commit.decode(), name, int(old_line), b"\nboundary\n" in headers
            )
        return origins

    def onto(self, snapshot: str, fix: Fix) -> dict[int, tuple[str, int]]:
        """Return the path and line, in the snapshot, of each removed line that it had."""
        parent, path = fix.message.parents[0], fix.change.old_path or ""
        if self._repository.run("rev-list", "-1", f"{snapshot}..{parent}", "--"):
            origins = self.origins(f"{snapshot}..{parent}", path, fix.removed)
        else:  # Given an empty range, blame would read the work tree.
            origins = {line: BugOrigin(parent, path, line, True) for line in fix.removed}
        places = {
            line: self._forward(origin, snapshot)
            for line, origin in origins.items()
            if origin.is_boundary
        }
        return {line: place for line, place in places.items() if place}

    def _forward(self, origin: BugOrigin, snapshot: str) -> tuple[str, int] | None:
        """Return the path and line that an origin has in the snapshot, if it is still there.

        A branch that forked before the snapshot has its boundary at an older commit.
        """
        changes = [] if origin.commit == snapshot else self._changes(snapshot, origin.commit)
        if changes is None:
            self.gaps.add(origin.commit)
            return None
        for change in changes:
            if change.old_path == origin.path:
                line = follow_line(change.hunks, origin.line - 1)
                return (change.path, line + 1) if change.path and line is not None else None
        return origin.path, origin.line
