"""Cut history into periods, and label the snapshot that opens each with the fixes made in it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from codenat.executors.cores import in_threads
from codenat.executors.progress import Progress
from codenat.history.fix_titles import FixTitles
from codenat.history.log import read_messages
from codenat.history.past import DAY
from codenat.history.szz import Fix, Tracer, find_fixes
from codenat.sources.git import Repository


@dataclass(frozen=True)
class Period:
    """A stretch of the main line, from the commit `snapshot`, which was made at `time`."""

    snapshot: str
    time: int
    end: str  # The next snapshot. So one period's labels are known when the next begins.


@dataclass(frozen=True)
class TracedFix:
    """The lines that a fix changed in one file, traced back to a snapshot."""

    fix: Fix
    path: str  # In the snapshot.
    lines: dict[int, int]  # From the line's number before the fix, to its number in the snapshot.


def periods(repository: Repository, head: str, days: int, most: int) -> list[Period]:
    """Return the latest complete periods of the main line, oldest first."""
    listing = repository.text("rev-list", "--first-parent", "--timestamp", head, "--")
    marks: list[tuple[str, int]] = []
    for time, commit in map(str.split, listing.split("\n")):
        if len(marks) <= most and (not marks or int(time) <= marks[-1][1] - days * DAY):
            marks.append((commit, int(time)))
    return [Period(*start, end[0]) for start, end in pairwise(reversed(marks))]


def most_fixes(repository: Repository, chosen: Sequence[Period], titles: FixTitles) -> int:
    """Count the commits whose titles call them fixes. No more than those can be traced."""
    if not chosen:
        return 0
    messages = read_messages(repository, chosen[-1].end, f"^{chosen[0].snapshot}")
    return sum(len(message.parents) == 1 and titles.is_fix(message.title) for message in messages)


class Labeller:
    """Finds the lines of a snapshot that later fixes changed."""

    def __init__(
        self, repository: Repository, titles: FixTitles, ignored: set[str], progress: Progress
    ) -> None:
        self.tracer = Tracer(repository, ignored)
        self._repository = repository
        self._titles = titles
        self._ignored = ignored
        self._progress = progress

    def trace(self, period: Period, paths: Container[str]) -> list[TracedFix]:
        """Trace each fix of a period back to those `paths` of the period's snapshot."""
        messages = read_messages(self._repository, period.end, f"^{period.snapshot}")
        reverted = {undone for message in messages for undone in message.reverts}
        discounted = self._ignored | reverted
        fixes, unread = find_fixes(self._repository, messages, self._titles, discounted)
        self.tracer.gaps |= unread
        traced = []
        places_by_fix = in_threads(lambda fix: self.tracer.onto(period.snapshot, fix), fixes)
        for done, (fix, places) in enumerate(zip(fixes, places_by_fix, strict=True), 1):
            for path in sorted({path for path, _ in places.values() if path in paths}):
                lines = {line: there for line, (file, there) in places.items() if file == path}
                traced.append(TracedFix(fix, path, lines))
            self._progress("Tracing fixes", done, len(fixes))
        return traced
