"""Rank functions, which are what a person opens."""

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.ranked_lines import RankedLines
from codenat.pipeline.results import Function
from codenat.risk.functions import name_of
from codenat.risk.ranking import RISK_DIGITS


def priority(total: Floats, lines: Ints) -> Floats:
    """The total risk would favour what is long, and the mean what is one line."""
    found: Floats = total / np.sqrt(lines)
    return found


def functions_of(analysis: Analysis, ranked: RankedLines, top: int | None) -> list[Function]:
    order = np.argsort(-priority(ranked.total, ranked.size), kind="stable")[:top]
    owners, paths = np.cumsum(ranked.functions).searchsorted(order, "right"), list(analysis.files)
    found = {}
    for row, owner in sorted(zip(order.tolist(), owners.tolist(), strict=True)):
        path, scope = paths[owner], ranked.scope.item(row)
        stream = analysis.stream(path)
        tokens = (
            stream.definitions.token[stream.scopes.definition[scope]],
            stream.scopes.stop[scope] - 1,
        )
        place, end = (analysis.places.of(path, int(stream.line[each])) for each in tokens)
        about = (
            *name_of(stream, scope),
            ranked.size.item(row),
            round(ranked.total.item(row), RISK_DIGITS),
        )
        found[row] = Function(path, place.line, end.line, *about, place.cell, place.cell_line)
    return [found[row] for row in order.tolist()]
