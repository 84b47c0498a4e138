"""Cut a change into hunks, and order them for a reviewer."""

from collections.abc import Iterator

import numpy as np

from codenat.arrays import Ints, run_starts
from codenat.detect.results import Finding
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.functions import priority
from codenat.pipeline.report import report_of
from codenat.pipeline.results import Hunk, Pointer, Review
from codenat.risk.functions import function_of, name_of
from codenat.risk.ranking import RISK_DIGITS, Ranked
from codenat.risk.reasons import in_words, reasons

_NEAR = 7  # Lines. Two changes that are nearer share their context in `git diff`.
_LONGEST = 60  # Lines of code.
_MOST_POINTERS, _LINES_A_POINTER = 3, 5


def _runs(file: Ranked, rows: Ints) -> Iterator[tuple[int, Ints]]:
    """Yield each hunk's function and rows. A hunk stays in one function."""
    own, numbers = function_of(file.scored)[rows], file.scored.numbers[rows]
    starts = np.flatnonzero(run_starts(own) | (np.diff(numbers, prepend=0) > _NEAR))
    for first, run in zip(starts, np.split(rows, starts[1:]), strict=False):
        for part in np.array_split(run, -(-len(run) // _LONGEST)):
            yield int(own[first]), part


def review_of(analysis: Analysis, findings: list[Finding], top: int | None) -> Review:
    runs = [
        (file, scope, rows)
        for path, file in analysis.files.items()
        for scope, rows in _runs(file, np.flatnonzero(analysis.judged(path)))
    ]
    totals = np.array([file.risk[rows].sum() for file, _, rows in runs])
    order = np.argsort(-priority(totals, np.array([len(n[2]) for n in runs])), kind="stable")
    report = report_of(analysis, findings, None, "risk", with_history=False)
    hunks = [_hunk(analysis, *runs[n]) for n in order[:top]]
    return Review(**vars(report), hunks=hunks, _hunks=len(runs))


def _hunk(analysis: Analysis, file: Ranked, scope: int, rows: Ints) -> Hunk:
    def pointer(row: int, why: list[str]) -> Pointer:
        place, risk = analysis.places.of(file.path, int(numbers[row])), float(file.risk[row])
        about = round(risk, RISK_DIGITS), in_words(why)
        return Pointer(file.path, place.line, *about, place.cell, place.cell_line)

    numbers, count = file.scored.numbers, min(-(-len(rows) // _LINES_A_POINTER), _MOST_POINTERS)
    first, last = (analysis.places.of(file.path, int(numbers[rows[n]])) for n in (0, -1))
    name, owner = name_of(file.scored.stream, scope) if scope else (None, None)
    best = rows[np.argsort(-file.risk[rows], kind="stable")[:count]].tolist()
    told = {row: reasons(file, row, None) for row in best}
    pointers = [pointer(row, why) for row, why in told.items() if why or row == best[0]]
    about = name, owner, len(rows), round(float(file.risk[rows].sum()), RISK_DIGITS)
    return Hunk(
        file.path,
        first.line,
        last.line,
        *about,
        pointers,
        first.cell,
        first.cell_line,
    )
