"""Compare two versions of a text line by line, in time and memory that grow with their length."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, sqrt

from rapidfuzz.distance import Indel

from codenat.history.diffs import DiffHunk

MOST_CELLS = 10**8
"""An exact comparison takes a bit for each pair of lines."""
_Block = tuple[int, int, int]  # Where equal lines start in the old text and the new, and how many.
_REQUOTED = str.maketrans("'", '"')
_REWRAPPED = str.maketrans("", "", "(){},;\\'\"")  # What a formatter adds as it breaks a line.
_NEAREST = 16


def squeezed(text: str) -> list[str]:
    """Return a text's lines without their white space."""
    return ["".join(line.split()) for line in text.removesuffix("\n").split("\n")] if text else []


def compare(old: Sequence[str], new: Sequence[str]) -> list[DiffHunk]:
    numbers: dict[str, int] = {}
    first, second = (
        [numbers.setdefault(line, len(numbers)) for line in each] for each in (old, new)
    )
    hunks, old_start, new_start = [], 0, 0
    for a, b, size in [*_equal_blocks(first, second), (len(old), len(new), 0)]:
        if a > old_start or b > new_start:
            hunks.append(DiffHunk(old_start, a - old_start, new_start, b - new_start))
        old_start, new_start = a + size, b + size
    return hunks


def _equal_blocks(old: list[int], new: list[int]) -> Iterator[_Block]:
    """Long texts are cut at the lines that stand once in each, as in the patience diff."""
    anchors = _anchors(old, new) if len(old) * len(new) > MOST_CELLS else []
    for (a, b), (next_a, next_b) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        if next_a > a + 1 and next_b > b + 1:
            blocks = _between(old[a + 1 : next_a], new[b + 1 : next_b])
            yield from ((a + 1 + x, b + 1 + y, size) for x, y, size in blocks)
        if next_a < len(old):
            yield next_a, next_b, 1


def _between(old: list[int], new: list[int]) -> Iterator[_Block]:
    """What is still too long is compared piece by piece, which may miss a few equal lines."""
    pieces = ceil(sqrt(len(old) * len(new) / MOST_CELLS))
    cuts = ((len(old) * n // pieces, len(new) * n // pieces) for n in range(pieces + 1))
    for (a, b), (next_a, next_b) in pairwise(cuts):
        blocks = Indel.editops(old[a:next_a], new[b:next_b]).as_matching_blocks()
        yield from ((a + each.a, b + each.b, each.size) for each in blocks if each.size)


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """Return the longest series of unique lines that the two have in the same order."""
    before, after = Counter(old), Counter(new)
    places = {line: b for b, line in enumerate(new) if before[line] == after[line] == 1}
    pairs = [(a, places[line]) for a, line in enumerate(old) if line in places]
    ends: list[int] = []  # By length: the lowest new line that ends a series so long.
    lengths = []
    for _, b in pairs:
        lengths.append(length := bisect_left(ends, b))
        ends[length : length + 1] = [b]
    series: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(series):
            series.append(pair)
    return series[::-1]


def edited_lines(old: Sequence[str], new: Sequence[str]) -> tuple[list[int], list[int]]:
    """Return the `squeezed` lines that were removed, and those that were added, both from 0.

    Lines that a formatter only wrapped, joined or requoted are neither.
    """
    hunks = compare(old, new)
    removed = {n for each in hunks for n in range(each.old_start, each.old_start + each.removed)}
    added = {n for each in hunks for n in range(each.new_start, each.new_start + each.added)}
    if removed and added:
        for gone, come in list(_rewrapped(old, new, hunks)):
            removed.difference_update(gone)
            added.difference_update(come)
    return sorted(removed), sorted(added)


def _rewrapped(
    old: Sequence[str], new: Sequence[str], hunks: Sequence[DiffHunk]
) -> Iterator[tuple[range, range]]:
    """Yield runs of old and of new lines that hold the same code, and begin in a hunk.

    A run may cross hunks, as one of its lines can happen to equal a line of the other text.
    """
    before, after = ([line.translate(_REWRAPPED) for line in each] for each in (old, new))
    starts: dict[str, list[int]] = defaultdict(list)
    for hunk in hunks:
        for a in range(hunk.old_start, hunk.old_start + hunk.removed):
            starts[before[a][:1]].append(a)
    taken, done = set[int](), 0
    for hunk in hunks:
        drift = hunk.old_start - hunk.new_start
        for b in range(hunk.new_start, hunk.new_start + hunk.added):
            if b < done or not after[b]:
                continue
            alike = starts[after[b][:1]]
            at = bisect_left(alike, b + drift)
            near = alike[max(at - _NEAREST, 0) : at + _NEAREST]
            for a in sorted(near, key=lambda a: abs(a - b - drift)):
                ends = a not in taken and _common_end(before, a, after, b)
                if ends and _is_formatting(old[a : ends[0]], new[b : ends[1]]):
                    yield range(a, ends[0]), range(b, ends[1])
                    taken.update(range(a, ends[0]))
                    done, drift = ends[1], ends[0] - ends[1]
                    break


def _common_end(old: list[str], a: int, new: list[str], b: int) -> tuple[int, int] | None:
    """Read on from a line of each while they agree, until both end a line together."""
    ours, theirs = old[a], new[b]
    while ours != theirs:
        if theirs.startswith(ours) and (a := a + 1) < len(old):
            ours, theirs = old[a], theirs[len(ours) :]
        elif ours.startswith(theirs) and (b := b + 1) < len(new):
            ours, theirs = ours[len(theirs) :], new[b]
        else:
            return None
    return _past_brackets(old, a + 1), _past_brackets(new, b + 1)


def _past_brackets(lines: list[str], at: int) -> int:
    while at < len(lines) and not lines[at]:
        at += 1
    return at


def _is_formatting(old: Sequence[str], new: Sequence[str]) -> bool:
    """Where no line break moved, a new bracket or comma is an edit like any other."""
    before, after = ([line for line in each if line] for each in (old, new))
    plain = ([line.translate(_REWRAPPED) for line in each] for each in (before, after))
    if next(plain) != next(plain):
        return True
    return before[0].translate(_REQUOTED).rstrip(",;") == after[0].translate(_REQUOTED).rstrip(",;")
