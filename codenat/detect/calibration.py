"""What is added to a network's log-odds, for the slips that training injects at the wrong rate.

These are fitted coefficients: docs/benchmarks.md says on what.
"""

import numpy as np

from codenat.arrays import Floats, Ints

_BY_RULE: dict[str, tuple[float, ...]] = {
    # scope, module, class, self, constructed, declared, import, keyword, macro
    "undefined": (0, 0, 0, 0, 0, 0, 0, 1.5, 4),
    "override": (3, 3, 1),
    "unused": (0, 0, 0, 0),
    "repeat": (0, 0, 0, 0, 0, 0, 0, 0),
    "contradiction": (3, 3, 3, 1, 3, 1, 3),
    "convention": (2, 0, 0, 0, 2, 2),
}
"""By kind, and then by the number of its rule."""


def offsets(kind: str, symbols: Ints) -> Floats:
    if kind in _BY_RULE:
        return np.array(_BY_RULE[kind])[symbols]
    return np.zeros(len(symbols))
