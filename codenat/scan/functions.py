"""Rank functions, which are what a person opens."""

from itertools import repeat

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.risk.analysis import Analysis
from codenat.risk.functions import function_of, name_of
from codenat.risk.ranking import RISK_DIGITS
from codenat.scan.results import Function


def priority(total: Floats, lines: Ints) -> Floats:
    """The total risk would favour what is long, and the mean what is one line."""
    found: Floats = total / np.sqrt(lines)
    return found


def functions_of(analysis: Analysis, top: int | None) -> list[Function]:
    ranked: list[tuple[float, str, int, int, float]] = []
    for path, file in analysis.files.items():
        own = function_of(file.scored)
        sizes, totals = np.bincount(own), np.bincount(own, file.risk).astype(float)
        scopes = np.flatnonzero(sizes[1:]) + 1
        sizes, totals = sizes[scopes], totals[scopes]
        keys = (-priority(totals, sizes)).tolist()
        ranked += zip(keys, repeat(path), scopes.tolist(), sizes.tolist(), totals.tolist())
    found = []
    for _, path, scope, lines, total in sorted(ranked)[:top]:
        stream = analysis.files[path].scored.stream
        tokens = (
            stream.definitions.token[stream.scopes.definition[scope]],
            stream.scopes.stop[scope] - 1,
        )
        place, end = (analysis.places.of(path, int(stream.line[each])) for each in tokens)
        about = *name_of(stream, scope), lines, round(total, RISK_DIGITS)
        found.append(Function(path, place.line, end.line, *about, place.cell, place.cell_line))
    return found
