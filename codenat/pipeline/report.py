"""Turn an analysis into a report: the summary, and its lines, functions and files in order."""

from dataclasses import replace
from typing import Literal

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.detect.results import Finding
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.line_table import DIGITS, LineTable, name_of
from codenat.pipeline.results import (
    File,
    Function,
    Line,
    NameCounts,
    Report,
    Summary,
    Unread,
    UnreadDependency,
)
from codenat.pipeline.scores import ProjectScores
from codenat.risk.ranking import RISK_DIGITS
from codenat.sources.languages import is_notebook
from codenat.sources.places import Places

Sort = Literal["risk", "suspicion", "entropy"]
FEWEST_COMMITS = 30
"""A history with fewer is called thin."""


def report_of(
    analysis: Analysis,
    findings: list[Finding],
    sort: Sort = "suspicion",
    top: int | None = None,
    with_functions: bool = False,
) -> Report:
    """Return the report with some findings. It lists lines and files only if all were ranked."""
    scores, ranked, notices = analysis.scores, analysis.ranking.lines, analysis.notices
    return Report(
        _summary(analysis),
        findings,
        _lines(scores, ranked, sort, top) if ranked else [],
        _files(scores, ranked, sort) if ranked else [],
        notices.skipped,
        notices.warnings,
        analysis,
        functions=_functions(scores, ranked, top) if ranked and with_functions else [],
    )


def priority(total_risk: Floats, lines: Ints) -> Floats:
    """Return the figure by which functions and hunks are ordered.

    The total risk would favour what is long, and the mean what is one line.
    """
    priorities: Floats = total_risk / np.sqrt(lines)
    return priorities


def _summary(analysis: Analysis) -> Summary:
    families, past = analysis.scores.families.values(), analysis.sources.past
    totals = [sums for family in families for sums in family.totals.values()]
    tokens = sum(sums.tokens for sums in totals)
    commits = len(past.log.commits) if past else 0
    if not past:
        history = "absent" if analysis.sources.wants_history else "off"
    else:
        history = "thin" if commits < FEWEST_COMMITS or past.log.incomplete else "full"
    return Summary(
        files=len(totals),
        lines=sum(sums.lines for sums in totals),
        tokens=tokens,
        bits_per_token=round(sum(sums.bits for sums in totals) / max(tokens, 1), 4),
        history=history,
        commits=commits,
        fixes=sum(past.is_fix) if past else 0,
        dependencies=tuple(sorted({name for family in families for name in family.dependencies})),
        unread=tuple(Unread(*item) for item in analysis.notices.unread.most_common()),
        names=NameCounts(
            sum(sums.resolved_names for sums in totals), sum(sums.unknown_names for sums in totals)
        ),
        unread_dependencies=tuple(
            UnreadDependency(name, scores.family.name)
            for scores in families
            for name in scores.unread
        ),
    )


def _paths_of(rows: Ints, rows_by_file: Ints, scores: ProjectScores) -> list[str]:
    """Return the file that each of some rows of a table belongs to."""
    paths = list(scores.paths)
    return [paths[file] for file in np.cumsum(rows_by_file).searchsorted(rows, "right").tolist()]


def _lines(scores: ProjectScores, ranked: LineTable, sort: Sort, top: int | None) -> list[Line]:
    """Return the lines in order. Plain ones are among the `top` only if the others are too few."""
    rows = np.argsort(-getattr(ranked, sort), kind="stable")
    if top is not None:
        comes_last = ranked.is_plain[rows] & (sort != "suspicion")
        rows = rows[np.sort(np.argsort(comes_last, kind="stable")[:top])]
    paths = _paths_of(rows, ranked.lines, scores)
    numbers, tokens = ranked.number[rows].tolist(), ranked.tokens[rows].tolist()
    figures = (ranked.figure(name, rows) for name in DIGITS)
    lines = list(map(Line, paths, numbers, tokens, *figures))
    if notebooks := set(filter(is_notebook, set(paths))):
        scores.places.load(notebooks)
        return [_in_cell(line, scores.places) if line.path in notebooks else line for line in lines]
    return lines


def _in_cell(line: Line, places: Places) -> Line:
    """Give a line of a notebook's stream its place in the file and in its cell."""
    place = places.of(line.path, line.line)
    return replace(line, line=place.line, cell=place.cell, cell_line=place.cell_line)


def _files(scores: ProjectScores, ranked: LineTable, sort: Sort) -> list[File]:
    edges = np.append(0, np.cumsum(ranked.lines))
    running_risk = np.append(0, np.cumsum(ranked.risk, dtype=np.int64))
    risks = (np.diff(running_risk[edges]) / 10**RISK_DIGITS).tolist()
    languages, files = scores.streams.snapshot.languages, []
    for (path, sums), risk in zip(scores.totals.items(), risks, strict=True):
        entropy = round(sums.bits / max(sums.tokens, 1), DIGITS["entropy"])
        files.append(File(path, languages[path].name_for(path), sums.lines, entropy, risk))
    return sorted(files, key=lambda file: -(file.entropy if sort == "entropy" else file.risk))


def _functions(scores: ProjectScores, ranked: LineTable, top: int | None) -> list[Function]:
    rows = np.argsort(-priority(ranked.total, ranked.size), kind="stable")[:top]
    paths = dict(zip(rows.tolist(), _paths_of(rows, ranked.functions, scores), strict=True))
    # In the table's own order, each file's stream is read only once.
    functions = {row: _function(scores, ranked, paths[row], row) for row in sorted(paths)}
    return [functions[row] for row in paths]


def _function(scores: ProjectScores, ranked: LineTable, path: str, row: int) -> Function:
    stream, scope = scores.stream(path), ranked.scope.item(row)
    name_token = stream.definitions.token[stream.scopes.definition[scope]]
    first = scores.places.of(path, int(stream.line[name_token]))
    last = scores.places.of(path, int(stream.line[stream.scopes.stop[scope] - 1]))
    name, owner = name_of(stream, scope)
    size, risk = ranked.size.item(row), round(ranked.total.item(row), RISK_DIGITS)
    return Function(
        path, first.line, last.line, name, owner, size, risk, first.cell, first.cell_line
    )
