"""What is added to a network's log-odds, for the slips that training injects at the wrong rate.

These are fitted coefficients: docs/benchmarks.md says on what.
"""

import numpy as np

from codenat.arrays import Floats, Ints

_BY_KIND = {"copy": 0.5}
# By kind, and then by the number of its rule.
_BY_RULE: dict[str, tuple[float, ...]] = {
    # scope, module, class, self, constructed, declared, import, keyword, macro
    "undefined": (0, 1, 1, 1, 0.5, 0, -0.5, 1.5, 4),
    # inherited, protocol, fellows
    "override": (3, 3, 1),
    # overwritten, unread, checks another, guards another
    "unused": (-1.2, -1.6, 1, 0),
    # operand, assignment, in a chain, key, item, condition, branch, method
    "repeat": (0, -1.2, 0.5, 0, 0, 0.5, -0.5, 0),
    # two values, null used, empty range, equal and ordered, bare literal, result, both ways
    "contradiction": (3, 3, 3, 1, 3, -0.8, 2.5),
    # await, result, wrapper, format, parentheses, pure
    "convention": (2, -0.5, 0, 0, 2, 2),
}


def offsets(kind: str, symbols: Ints) -> Floats:
    if kind in _BY_RULE:
        return np.array(_BY_RULE[kind])[symbols]
    return np.full(len(symbols), _BY_KIND.get(kind, 0.0))
