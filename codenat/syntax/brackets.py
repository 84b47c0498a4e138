"""Match brackets without a stack."""

import numpy as np

from codenat.arrays import Bools, Ints

CLOSER_OF = {"(": ")", "[": "]", "{": "}", "${": "}", "#{": "}"}
OPENERS, CLOSERS = frozenset(CLOSER_OF), frozenset(CLOSER_OF.values())


def enclosing_brackets(opens: Bools, closes: Bools) -> Ints:
    """Return the innermost bracket that is open just after each token, or -1."""
    brackets = np.flatnonzero(opens | closes)
    opening = opens[brackets]
    depth = np.cumsum(np.where(opening, 1, -1))
    # In order of depth and then of position, a bracket's answer is the latest opener.
    order = np.argsort(depth, kind="stable")
    latest = order[np.maximum.accumulate(np.arange(len(order)) * opening[order])]
    innermost = np.full(len(order) + 1, -1)
    innermost[order + 1] = np.where(
        opening[latest] & (depth[latest] == depth[order]), brackets[latest], -1
    )
    return innermost[np.cumsum(opens | closes)]
