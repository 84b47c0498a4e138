"""Cut a change into hunks, and order them for a reviewer."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Ints, run_starts
from codenat.detect.results import Finding
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.line_table import function_of, name_of
from codenat.pipeline.report import priority, report_of
from codenat.pipeline.results import Hunk, Pointer, Review
from codenat.risk.ranking import RISK_DIGITS, Ranked
from codenat.risk.reasons import in_words, reasons
from codenat.sources.places import Places

_NEAR = 7  # Lines. Two changes that are nearer share their context in `git diff`.
_LONGEST = 60  # Lines of code.
_MOST_POINTERS, _LINES_A_POINTER = 3, 5


class _HunkRows(NamedTuple):
    """The lines of one hunk, as rows of its file's figures."""

    file: Ranked
    scope: int  # Of the function around them, or else 0.
    rows: Ints

    @property
    def lines(self) -> range:
        """The numbers of the stream's lines, from the hunk's first to its last."""
        first, last = self.file.scored.numbers[self.rows[[0, -1]]].tolist()
        return range(first, last + 1)


def review_of(analysis: Analysis, findings: list[Finding], top: int | None) -> Review:
    """Return the report on a ranked change, with the `top` hunks that most need reading."""
    hunks = [
        hunk
        for path, file in analysis.ranking.files.items()
        for hunk in _cut(file, analysis.scores.in_focus(path, file.scored))
    ]
    risks = np.array([hunk.file.risk[hunk.rows].sum() for hunk in hunks])
    sizes = np.array([len(hunk.rows) for hunk in hunks])
    order = np.argsort(-priority(risks, sizes), kind="stable")
    listed = [_hunk(hunks[index], analysis.places) for index in order[:top]]
    spans = [(hunks[index].file.path, hunks[index].lines) for index in order]
    return Review(**vars(report_of(analysis, findings, "risk")), hunks=listed, _spans=spans)


def _cut(file: Ranked, is_changed: Bools) -> Iterator[_HunkRows]:
    """Group a file's changed lines. A hunk stays in one function, and a long one is split."""
    rows = np.flatnonzero(is_changed)
    scopes, numbers = function_of(file.scored)[rows], file.scored.numbers[rows]
    starts = np.flatnonzero(run_starts(scopes) | (np.diff(numbers, prepend=0) > _NEAR))
    for start, nearby in zip(starts, np.split(rows, starts[1:]), strict=False):
        for part in np.array_split(nearby, ceil(len(nearby) / _LONGEST)):
            yield _HunkRows(file, int(scopes[start]), part)


def _hunk(hunk: _HunkRows, places: Places) -> Hunk:
    file, scope, rows = hunk
    first = places.of(file.path, int(file.scored.numbers[rows[0]]))
    last = places.of(file.path, int(file.scored.numbers[rows[-1]]))
    name, owner = name_of(file.scored.stream, scope) if scope else (None, None)
    return Hunk(
        file.path,
        first.line,
        last.line,
        name,
        owner,
        len(rows),
        round(float(file.risk[rows].sum()), RISK_DIGITS),
        list(_pointers(file, rows, places)),
        first.cell,
        first.cell_line,
    )


def _pointers(file: Ranked, rows: Ints, places: Places) -> Iterator[Pointer]:
    """Yield a hunk's riskiest line, and those of the next few for which there is a reason."""
    count = min(ceil(len(rows) / _LINES_A_POINTER), _MOST_POINTERS)
    riskiest = rows[np.argsort(-file.risk[rows], kind="stable")[:count]].tolist()
    for row in riskiest:
        if (why := reasons(file, row, None)) or row == riskiest[0]:
            place = places.of(file.path, int(file.scored.numbers[row]))
            risk = round(float(file.risk[row]), RISK_DIGITS)
            yield Pointer(file.path, place.line, risk, in_words(why), place.cell, place.cell_line)
