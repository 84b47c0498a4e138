"""Compare two versions of a text line by line, in time and memory that grow with their length.

Throughout, `a` is a line of the old text and `b` one of the new, both counted from 0.
"""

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
    """Return the hunks that turn the old lines into the new ones."""
    numbers: dict[str, int] = {}
    first = [numbers.setdefault(line, len(numbers)) for line in old]
    second = [numbers.setdefault(line, len(numbers)) for line in new]
    hunks, old_start, new_start = [], 0, 0
    for a, b, size in [*_equal_blocks(first, second), (len(old), len(new), 0)]:
        if a > old_start or b > new_start:
            hunks.append(DiffHunk(old_start, a - old_start, new_start, b - new_start))
        old_start, new_start = a + size, b + size
    return hunks


def _equal_blocks(old: list[int], new: list[int]) -> Iterator[_Block]:
    """Yield the runs of lines that both texts have, in order.

    Long texts are first cut at the lines that stand once in each, as in the patience diff.
    """
    anchors = _anchors(old, new) if len(old) * len(new) > MOST_CELLS else []
    for (a, b), (next_a, next_b) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        if next_a > a + 1 and next_b > b + 1:
            blocks = _between(old[a + 1 : next_a], new[b + 1 : next_b])
            yield from ((a + 1 + x, b + 1 + y, size) for x, y, size in blocks)
        if next_a < len(old):
            yield next_a, next_b, 1


def _between(old: list[int], new: list[int]) -> Iterator[_Block]:
    """Yield the runs of equal lines between two anchors.

    What is still too long is compared piece by piece, which may miss a few equal lines.
    """
    pieces = ceil(sqrt(len(old) * len(new) / MOST_CELLS))
    cuts = ((len(old) * n // pieces, len(new) * n // pieces) for n in range(pieces + 1))
    for (a, b), (next_a, next_b) in pairwise(cuts):
        blocks = Indel.editops(old[a:next_a], new[b:next_b]).as_matching_blocks()
        yield from ((a + block.a, b + block.b, block.size) for block in blocks if block.size)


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
    removed = {
        line for hunk in hunks for line in range(hunk.old_start, hunk.old_start + hunk.removed)
    }
    added = {line for hunk in hunks for line in range(hunk.new_start, hunk.new_start + hunk.added)}
    if removed and added:
        for old_run, new_run in list(_rewrapped(old, new, hunks)):
            removed.difference_update(old_run)
            added.difference_update(new_run)
    return sorted(removed), sorted(added)


def _rewrapped(
    old: Sequence[str], new: Sequence[str], hunks: Sequence[DiffHunk]
) -> Iterator[tuple[range, range]]:
    """Yield runs of old and of new lines that hold the same code, and begin in a hunk.

    A run may cross hunks, as one of its lines can happen to equal a line of the other text.
    """
    before, after = _without_brackets(old), _without_brackets(new)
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


def _without_brackets(lines: Sequence[str]) -> list[str]:
    """Return the lines without the brackets, separators and quotes that a formatter may change."""
    return [line.translate(_REWRAPPED) for line in lines]


def _common_end(old: list[str], a: int, new: list[str], b: int) -> tuple[int, int] | None:
    """Return where two runs of lines end that hold the same text, or None if they differ.

    It reads on from a line of each while they agree, until both end a line together.
    """
    old_rest, new_rest = old[a], new[b]
    while old_rest != new_rest:
        if new_rest.startswith(old_rest) and (a := a + 1) < len(old):
            old_rest, new_rest = old[a], new_rest[len(old_rest) :]
        elif old_rest.startswith(new_rest) and (b := b + 1) < len(new):
            old_rest, new_rest = old_rest[len(new_rest) :], new[b]
        else:
            return None
    return _past_brackets(old, a + 1), _past_brackets(new, b + 1)


def _past_brackets(lines: list[str], at: int) -> int:
    """Return the next line with more than brackets, which have been removed from `lines`."""
    while at < len(lines) and not lines[at]:
        at += 1
    return at


def _is_formatting(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether two runs of lines with the same code differ only as a formatter leaves them.

    Where no line break moved, a new bracket or comma is an edit like any other.
    """
    before, after = [line for line in old if line], [line for line in new if line]
    if _without_brackets(before) != _without_brackets(after):
        return True
    return before[0].translate(_REQUOTED).rstrip(",;") == after[0].translate(_REQUOTED).rstrip(",;")
