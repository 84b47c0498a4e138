"""Cut the diff of a change into the parts that a reviewer reads: its hunks, and then all else."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codenat.history.line_diffs import DiffLine, LineDiff, line_diffs
from codenat.pipeline.results import Hunk, Review
from codenat.sources.omissions import Skipped
from codenat.sources.snapshot import paths_within

CONTEXT = 3  # Lines around a change.
MOST_OTHER_LINES = 400  # Of one file, outside its hunks.
_REACH = 15  # Lines. So many comments or moved lines beside a hunk are shown with it.
_NO_HUNK = -1


class DiffPart(NamedTuple):
    """Some lines of one file's diff."""

    file: LineDiff
    runs: list[list[DiffLine]]  # Lines that follow each other.
    own: set[DiffLine]  # The changed ones that are read here. Any others are only context.
    hunk: Hunk | None = None
    hidden: int = 0  # The changed lines that there is no room for.


class ReadingOrder(NamedTuple):
    """All of a change, in the order in which to read it."""

    hunks: list[DiffPart]  # Those that the review lists.
    others: list[DiffPart]  # By file: the changes that have no risk.
    left_out: list[Skipped]


def reading_order(review: Review) -> ReadingOrder:
    """Return the parts of a review's diff. A hunk that `top` has cut off is in none of them."""
    diffs, left_out = _diffs(review)
    by_path = defaultdict[str, dict[int, range]](dict)
    for number, (path, lines) in enumerate(review._spans):
        by_path[path][number] = lines
    hunks, others = {}, []
    for diff in diffs:
        spans = by_path[diff.path]
        rows = defaultdict[int, list[int]](list)
        for row, owner in _owners(diff.lines, spans):
            rows[owner].append(row)
        for number in spans.keys() & range(len(review.hunks)):
            hunks[number] = _part(diff, rows[number])._replace(hunk=review.hunks[number])
        if (rest := rows[_NO_HUNK]) or (diff.old_path != diff.new_path and not spans):
            hidden = len(rest[MOST_OTHER_LINES:])
            others.append(_part(diff, rest[:MOST_OTHER_LINES])._replace(hidden=hidden))
        elif not spans:
            left_out.append(Skipped(diff.path, "only its mode, its encoding or its outputs differ"))
    return ReadingOrder(
        [hunks[number] for number in sorted(hunks)],
        others,
        sorted(left_out, key=lambda file: file.path),
    )


def _diffs(review: Review) -> tuple[list[LineDiff], list[Skipped]]:
    """Return the diff of each file that is touched or has a hunk, and the files left out."""
    sources = review._analysis.sources
    assert sources.change
    changeset, reason = sources.change.changeset, sources.snapshot.exclusions.reason
    entries = changeset.tree.entries
    # A merge leaves the files of either side as they were reviewed there.
    touched = [
        path
        for path in paths_within(sources.parts or [""], sorted(changeset.touched))
        if all(parent.entries.get(path) != entries.get(path) for parent in changeset.parents)
    ]
    left_out = {
        file.path: file for file in review.skipped if file.reason in ("generated", "minified")
    }
    left_out |= {path: Skipped(path, why) for path in touched if (why := reason(path))}
    paths = {*touched, *(path for path, _ in review._spans)} - left_out.keys()
    diffs, unread = line_diffs(changeset, sorted(paths))
    return diffs, [*left_out.values(), *unread]


def _owners(lines: Sequence[DiffLine], spans: dict[int, range]) -> Iterator[tuple[int, int]]:
    """Yield each row of a diff that is changed or in a hunk, with its hunk's number if it has one.

    An added line outside any hunk, such as a comment, goes with the next hunk of its run of added
    lines, or else with the last. A removed line goes with the line that takes its place.
    """
    owner = {line: number for number, span in spans.items() for line in span}
    added = {line.new for line in lines if not line.old}
    for step in (-1, 1):
        for number, span in spans.items():
            edge = span[0] if step < 0 else span[-1]
            for beside in range(edge + step, edge + step * (_REACH + 1), step):
                if beside not in added or beside in owner or edge not in added:
                    break
                owner[beside] = number
    last = 0
    for row, line in enumerate(lines):
        last = line.new or last
        if line.new or line.near:
            number = owner.get(line.new or line.near, _NO_HUNK)
        else:  # Nothing takes its place, so it is a hunk's only if it stood inside that.
            number = owner[last] if owner.get(last, -2) == owner.get(last + 1) else _NO_HUNK
        if line.is_changed or number != _NO_HUNK:
            yield row, number


def _part(diff: LineDiff, rows: list[int]) -> DiffPart:
    """Return some rows of a diff with their context, without the removed lines of other parts."""
    lines, own, runs = diff.lines, set(rows), list[list[int]]()
    visible = [row for row, line in enumerate(lines) if line.new or row in own]
    places = (bisect_left(visible, row) for row in rows)
    shown = {near for at in places for near in range(max(at - CONTEXT, 0), at + CONTEXT + 1)}
    for at in sorted(shown.intersection(range(len(visible)))):
        if not runs or at - 1 not in shown:
            runs.append([])
        runs[-1].append(visible[at])
    changed = {lines[row] for row in rows if lines[row].is_changed}
    return DiffPart(diff, [[lines[row] for row in run] for run in runs], changed)
