"""Lines that have the shape of another line, as copies do, and the renames between the two.

A rename that was made elsewhere in the copy but not in one place suggests a repair there
(compare Li et al., CP-Miner, 2004).
"""

from dataclasses import dataclass

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, combine, distinct, gaps, ranges, run_starts
from codenat.detect.analyses.context import DetectorContext
from codenat.syntax.stream import Kind, Role

_REACH = 24  # Tokens on either side of a line that may belong to the same copy.
_SHORTEST_LINE, _LONGEST_LINE = 4, 60  # Tokens.
_WORD, _OPERATOR, _LAYOUT = 1, 2, 3  # The shapes that stand for many tokens.


@dataclass(frozen=True)
class ClonePairs:
    """The best clone of each line, either before it or after it.

    The arrays by line end in an element of zeros, which the row -1 finds.
    """

    row: Ints  # By position: its line's index here, or -1.
    shift: Ints  # From a token to its counterpart.
    first: Ints  # The stretch around the line whose shape matches.
    stop: Ints
    differing: Ints  # Tokens in that stretch that differ from their counterpart,
    differing_in_line: Ints  # and in the line itself.
    renamed_row: Ints  # All those tokens: their line's index, ascending,
    renamed: Ints  # and their position.

    def lengths(self) -> Ints:
        """Return, by position, how many tokens the matching stretch around its line has."""
        lengths: Ints = (self.stop - self.first)[self.row]
        return lengths


def _shapes(context: DetectorContext) -> Hashes:
    """Return a hash for each token, in which all names, literals and operators are alike."""
    code = context.code
    varies = (code.kind == Kind.NAME) | (code.kind == Kind.STRING) | (code.kind == Kind.NUMBER)
    varies |= code.spelled(*code.keywords.booleans)
    shape = np.where(varies, np.uint64(_WORD), code.ids)
    shape[code.role == Role.BINARY] = _OPERATOR
    shape[code.kind == Kind.LAYOUT] = _LAYOUT
    shape[code.ids == 0] = combine(np.flatnonzero(code.ids == 0))
    return shape


def find_clones(context: DetectorContext) -> tuple[ClonePairs, ClonePairs]:
    """Return each line's best clone among the lines before it, and among those after it."""
    code, shape = context.code, _shapes(context)
    starts = np.flatnonzero(run_starts(code.line) | (code.ids == 0))
    lengths = gaps(starts, code.size)
    line, position = ranges(starts, starts + lengths)
    line_shape = np.add.reduceat(combine(shape, position - starts[line]), starts)
    previous, following = np.roll(line_shape, 1), np.roll(line_shape, -1)
    usable = np.flatnonzero((lengths >= _SHORTEST_LINE) & (lengths <= _LONGEST_LINE))

    # The nearest line of the same shape is a candidate, as are those whose neighbours match too.
    pairs = []
    for around in ((), (previous,), (following,), (previous, following)):
        key = combine(code.document[starts], line_shape, *around)[usable]
        order = np.argsort(key, kind="stable")
        alike = ~run_starts(key[order])[1:]
        pairs.append(usable[order[:-1]][alike] * len(starts) + usable[order[1:]][alike])
    earlier, later = np.divmod(distinct(np.concatenate(pairs)), len(starts))
    before, after = (
        _best_clones(context, shape, starts[one], lengths[one], starts[other] - starts[one])
        for one, other in ((later, earlier), (earlier, later))
    )
    return before, after


def _best_clones(
    context: DetectorContext, shape: Hashes, start: Ints, length: Ints, shift: Ints
) -> ClonePairs:
    """Choose the best of each line's possible clones, each given by the line and a shift.

    A clone is the better the more tokens it matches, and the nearer it is.
    """
    code = context.code
    start, length, shift = (column[context.wanted[start]] for column in (start, length, shift))
    room = np.abs(shift) - length  # A copy does not overlap its original.
    back = np.minimum(_matching(shape, start - 1, shift, -1), room)
    ahead = np.minimum(_matching(shape, start + length, shift, 1), room - back)
    first, stop = start - back, start + length + ahead
    pair, position = ranges(first, stop)
    varies = shape[position] <= _OPERATOR
    pair, position = pair[varies], position[varies]
    differs = code.word[position] != code.word[position + shift[pair]]
    score = np.bincount(pair, np.where(differs, -0.5, 1), len(start)) - np.log(np.abs(shift)) / 2
    order = np.lexsort((shift, -score, start))
    chosen = order[run_starts(start[order])]

    index = np.full(len(start), -1)
    index[chosen] = np.arange(len(chosen))
    kept = differs & (index[pair] >= 0)
    by_row = np.argsort(index[pair[kept]], kind="stable")
    renamed_row, renamed = index[pair[kept]][by_row], position[kept][by_row]
    in_line: Bools = code.line[renamed] == code.line[start[chosen]][renamed_row]
    row = np.full(code.size, -1)
    owner, tokens = ranges(start[chosen], start[chosen] + length[chosen])
    row[tokens] = owner
    return ClonePairs(
        row,
        np.append(shift[chosen], 0),
        np.append(first[chosen], 0),
        np.append(stop[chosen], 0),
        np.bincount(renamed_row, minlength=len(chosen) + 1),
        np.bincount(renamed_row[in_line], minlength=len(chosen) + 1),
        renamed_row,
        renamed,
    )


def _matching(shape: Hashes, origin: Ints, shift: Ints, step: int) -> Ints:
    """Count the tokens from each origin on whose shape is that of their counterpart."""
    count = np.zeros(len(origin), np.int64)
    alive = np.arange(len(origin))
    for distance in range(_REACH):
        at = origin[alive] + step * distance
        alive = alive[shape[at] == shape[at + shift[alive]]]
        count[alive] += 1
    return count


def renames_at(clones: ClonePairs, positions: Ints) -> tuple[Ints, Ints]:
    """List the renamed tokens around each position: its index, and their positions."""
    row = clones.row[positions]
    owner, index = ranges(*clones.renamed_row.searchsorted([row, row + 1]))
    return owner, clones.renamed[index]
