"""Learn how the repository sets two tokens apart: not at all, by a space, or by a line end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, combine, find
from codenat.completion.lexical import Category, LexicalCode, opens, shapes
from codenat.syntax.brackets import enclosing_brackets

JOINED, SPACED, BROKEN = range(3)
"""The three kinds of gap."""
_UNINFORMED = np.array([0.45, 0.5, 0.05])  # Their probabilities where nothing was counted.
_SAMPLED_TOKENS = 2000  # Of each file.
_LEFT_CONTEXTS = slice(1, 4)  # Those of `_context_keys` that need no token after the gap.


def _context_keys(code: LexicalCode, tokens: Ints, right: Hashes) -> Hashes:
    """Return (contexts, gaps) keys for the gaps after some tokens, the narrowest context last.

    `right` has the shape that follows each gap. The token before the left one tells `-x` from
    `a - x`, and the bracket tells `f(a=1)` from `a = 1`. Where commas are spaced in both ways, one
    call tends to keep to one. Key 0 stands for no context.
    """
    shape = np.append(shapes(code.ids, code.category), np.uint64(0))
    opener = enclosing_brackets(opens(code.category), code.category == Category.CLOSER)[tokens]
    left, earlier, bracket = shape[tokens], shape[tokens - 1], shape[opener]
    callee, first = code.ids.take([opener - 1, opener + 1], mode="clip")
    is_comma = code.among([","])[tokens]
    return np.array(
        np.broadcast_arrays(
            combine(0, right),
            combine(1, left),
            combine(2, left, bracket),
            combine(3, left, bracket, earlier),
            combine(4, left, right),
            combine(5, left, right, bracket),
            combine(6, left, right, bracket, earlier),
            combine(7, callee) * is_comma,
            combine(8, callee, first) * is_comma,
        )
    )


class GapCounts(NamedTuple):
    """How often each kind of gap stands in each context."""

    keys: Hashes  # Ascending.
    counts: Floats  # (keys, 3)

    @classmethod
    def sum(cls, parts: Sequence["GapCounts"]) -> "GapCounts":
        """Add up the counts of several files."""
        keys = np.concatenate([np.zeros(0, np.uint64), *(part.keys for part in parts)])
        counts = np.concatenate([np.zeros((0, 3), np.float32), *(part.counts for part in parts)])
        keys, number = np.unique(keys, return_inverse=True)
        sums = [np.bincount(number, column, len(keys)) for column in counts.T]
        return cls(keys, np.array(sums, np.float32).T)

    def of(self, keys: Hashes) -> Floats:
        """Return the (keys, 3) counts of some contexts, with zeros for those never seen."""
        rows = find(self.keys, keys)
        counts = np.zeros((len(keys), 3))
        counts[rows >= 0] = self.counts[rows[rows >= 0]]
        return counts


def count_gaps(code: LexicalCode, start: Ints, end: Ints) -> GapCounts:
    """Count the gaps between the first tokens of some code, given their offsets.

    A line end that is a token is no gap, since the ranker predicts it.
    """
    code = code.at(slice(_SAMPLED_TOKENS))
    is_code = code.category != Category.LAYOUT
    left = np.flatnonzero(is_code[:-1] & is_code[1:])
    gap = np.where(start[left + 1] > end[left], SPACED, JOINED)
    gap[code.margin[left + 1] >= 0] = BROKEN
    contexts = _context_keys(code, left, shapes(code.ids, code.category)[left + 1])
    keys, number = np.unique(contexts.ravel(), return_inverse=True)
    cells = number * 3 + np.tile(gap, len(contexts))
    counts = np.bincount(cells, minlength=3 * len(keys)).reshape(-1, 3).astype(np.float32)
    return GapCounts(keys[keys > 0], counts[keys > 0])


class Spacing:
    """Predicts a gap from the sum of some counts."""

    def __init__(self, *sources: GapCounts) -> None:
        self._sources = sources

    def _chances(self, code: LexicalCode, right: Hashes, contexts: slice) -> Floats:
        """Return the probability of each kind of gap after the code.

        Each context is interpolated with the broader one before it.
        """
        keys = _context_keys(code, np.array([len(code.ids) - 1]), right)[contexts, 0]
        chances = _UNINFORMED
        for count in sum((source.of(keys) for source in self._sources), np.zeros((len(keys), 3))):
            chances = (count + chances / 2) / (count.sum() + 1 / 2)
        return chances

    def line_end(self, code: LexicalCode) -> float:
        """Return the chance that the line ends after the code, though no token says so."""
        return float(self._chances(code, code.ids[-1:], _LEFT_CONTEXTS)[BROKEN])

    def gap(self, code: LexicalCode) -> str:
        """Return the space, or nothing, that belongs before the last token on its line."""
        if (code.category[-2:] <= Category.NUMBER).all():
            return " "
        last = shapes(code.ids[-1:], code.category[-1:])
        chances = self._chances(code.at(slice(-1)), last, slice(None))
        return " " if chances[SPACED] > chances[JOINED] else ""
