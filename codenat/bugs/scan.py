"""A survey as a report: the summary, and lines and files in order."""

from typing import Literal

import numpy as np

from codenat.arrays import Array, Bools, Floats
from codenat.bugs.lines import Scored
from codenat.bugs.results import File, Line, Report, Summary
from codenat.bugs.survey import Survey
from codenat.lexing.stream import DATA_LINE, IMPORT_LINE

Sort = Literal["risk", "entropy"]
RISK_DIGITS = 8
FEWEST_COMMITS = 30
_FEWEST_TOKENS = 4


def rounded(values: Array, digits: int = 4) -> Floats:
    return values.astype(np.float64).round(digits) + 0.0  # The sum turns -0.0 into 0.0.


def _is_plain(file: Scored) -> Bools:
    """Imports, data and lines of a token or two are often surprising, and seldom worth a look."""
    return file.of_type(IMPORT_LINE) | file.of_type(DATA_LINE) | (file.tokens < _FEWEST_TOKENS)


def scan_report(survey: Survey, top: int | None, sort: Sort, with_history: bool) -> Report:
    files = list(survey.files.values())
    owner = np.repeat(np.arange(len(files)), [len(file.z) for file in files])
    numbers = np.concatenate([file.scored.numbers for file in files])
    tokens = np.concatenate([file.scored.tokens for file in files])
    exact = np.concatenate([file.scored.entropy for file in files])
    entropy = rounded(exact)
    z = rounded(np.concatenate([file.z for file in files]))
    risk = rounded(np.concatenate([file.risk for file in files]), RISK_DIGITS)

    order = np.argsort(-{"risk": risk, "entropy": entropy}[sort], kind="stable")
    if top is not None:
        plain = np.concatenate([_is_plain(file.scored) for file in files])
        best = np.argsort(plain[order], kind="stable")[:top]
        order = order[np.sort(best)]
    paths = [files[each].path for each in owner[order].tolist()]
    lines = list(
        map(Line, paths, *(each[order].tolist() for each in (numbers, tokens, entropy, z, risk)))
    )

    bits, size, total = (
        np.bincount(owner, each, len(files)) for each in (exact * tokens, tokens, risk)
    )
    columns = (rounded(bits / np.maximum(size, 1)).tolist(), rounded(total, RISK_DIGITS).tolist())
    languages = survey.corpus.snapshot.languages
    rows = [
        File(file.path, languages[file.path].name_for(file.path), len(file.z), *figures)
        for file, *figures in zip(files, *columns, strict=True)
    ]
    rows.sort(key=lambda row: -getattr(row, sort))

    past = survey.past
    commits = len(past.log.commits) if past else 0
    if not past:
        history = "absent" if with_history else "off"
    else:
        history = "thin" if commits < FEWEST_COMMITS or past.log.incomplete else "full"
    summary = Summary(
        files=len(files),
        lines=len(owner),
        tokens=int(tokens.sum()),
        bits_per_token=round(float(bits.sum() / max(size.sum(), 1)), 4),
        history=history,
        commits=commits,
        fixes=sum(past.is_fix) if past else 0,
        adapted=any(file.model.adapted for file in files),
    )
    return Report(summary, lines, rows, survey.skipped, survey.excerpts)
