"""How the repository sets two tokens apart: not at all, by a space, or by a line end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, combine, find
from codenat.completion.lexical import Category, LexicalCode, opens, shapes
from codenat.syntax.brackets import enclosing_brackets

JOINED, SPACED, BROKEN = range(3)
_UNINFORMED = np.array([0.45, 0.5, 0.05])
_SAMPLED_TOKENS = 2000  # Of each file.


def _keys(code: LexicalCode, at: Ints, right: Hashes) -> Hashes:
    """Return (contexts, gaps) keys for the gaps after some tokens, the narrowest context last.

    The token before tells `-x` from `a - x`, and the bracket `f(a=1)` from `a = 1`. Where commas
    are spaced in both ways, one call tends to keep to one. Key 0 stands for no context.
    """
    shape = np.append(shapes(code.ids, code.category), np.uint64(0))
    opener = enclosing_brackets(opens(code.category), code.category == Category.CLOSER)[at]
    left, earlier, bracket = shape[at], shape[at - 1], shape[opener]
    callee, first = code.ids.take([opener - 1, opener + 1], mode="clip")
    is_comma = code.among([","])[at]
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


_BLIND = slice(1, 4)  # The contexts that do not hold the token after the gap.


class Gaps(NamedTuple):
    keys: Hashes  # Ascending.
    counts: Floats  # (keys, 3)

    @classmethod
    def sum(cls, parts: Sequence["Gaps"]) -> "Gaps":
        keys = np.concatenate([np.zeros(0, np.uint64), *(each.keys for each in parts)])
        counts = np.concatenate([np.zeros((0, 3), np.float32), *(each.counts for each in parts)])
        keys, number = np.unique(keys, return_inverse=True)
        sums = [np.bincount(number, column, len(keys)) for column in counts.T]
        return cls(keys, np.array(sums, np.float32).T)

    def of(self, keys: Hashes) -> Floats:
        at = find(self.keys, keys)
        found = np.zeros((len(keys), 3))
        found[at >= 0] = self.counts[at[at >= 0]]
        return found


def gaps_of(code: LexicalCode, start: Ints, end: Ints) -> Gaps:
    """A line end that is a token is no gap: the model predicts it."""
    code, is_code = (
        code.at(slice(_SAMPLED_TOKENS)),
        code.category[:_SAMPLED_TOKENS] != Category.LAYOUT,
    )
    at = np.flatnonzero(is_code[:-1] & is_code[1:])
    gap = np.where(code.margin[at + 1] >= 0, BROKEN, start[at + 1] > end[at])
    every = _keys(code, at, shapes(code.ids, code.category)[at + 1])
    keys, number = np.unique(every.ravel(), return_inverse=True)
    cells = number * 3 + np.tile(gap, len(every))
    counts = np.bincount(cells, minlength=3 * len(keys)).reshape(-1, 3).astype(np.float32)
    return Gaps(keys[keys > 0], counts[keys > 0])


class Spacing:
    def __init__(self, *sources: Gaps) -> None:
        self._sources = sources

    def _odds(self, code: LexicalCode, right: Hashes, contexts: slice) -> Floats:
        """Each context is interpolated with the broader one before it."""
        keys = _keys(code, np.array([len(code.ids) - 1]), right)[contexts, 0]
        odds = _UNINFORMED
        for count in sum((each.of(keys) for each in self._sources), np.zeros((len(keys), 3))):
            odds = (count + odds / 2) / (count.sum() + 1 / 2)
        return odds

    def line_end(self, code: LexicalCode) -> float:
        """Return the chance that the line ends after the code, though no token says so."""
        return float(self._odds(code, code.ids[-1:], _BLIND)[BROKEN])

    def gap(self, code: LexicalCode) -> str:
        """Return what stands before the last token, if that is on the same line."""
        if (code.category[-2:] <= Category.NUMBER).all():
            return " "
        odds = self._odds(
            code.at(slice(-1)), shapes(code.ids[-1:], code.category[-1:]), slice(None)
        )
        return " " * bool(odds[SPACED] > odds[JOINED])
