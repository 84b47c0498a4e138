"""An analysis as a report: the summary, and findings, lines and files in order."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from codenat.arrays import Array, Bools, Floats
from codenat.detect.evidence import Evidence
from codenat.detect.findings import finding_of, fingerprinted, unnatural_finding
from codenat.detect.lines import Scored
from codenat.detect.protocol import Candidate
from codenat.detect.registry import UNNATURAL
from codenat.detect.results import Finding
from codenat.detect.scoring import Focus
from codenat.detect.selection import selected
from codenat.detect.silencing import silenced_lines
from codenat.languages import is_notebook
from codenat.risk.analysis import Analysis
from codenat.risk.ranking import RISK_DIGITS, Ranked
from codenat.scan.results import File, Line, Report, Summary, Unread
from codenat.sources.snapshot import texts
from codenat.syntax.stream import DATA_LINE, IMPORT_LINE

Sort = Literal["risk", "suspicion", "entropy"]
FEWEST_COMMITS = 30
_FEWEST_TOKENS, _MOST_TOKENS = 4, 150


def rounded(values: Array, digits: int = 4) -> Floats:
    return values.astype(np.float64).round(digits) + 0.0  # The sum turns -0.0 into 0.0.


def _is_plain(file: Scored) -> Bools:
    """Imports, data, scraps and packed lines are often surprising, and seldom worth a look."""
    is_odd_size = (file.tokens < _FEWEST_TOKENS) | (file.tokens > _MOST_TOKENS)
    return file.of_type(IMPORT_LINE) | file.of_type(DATA_LINE) | is_odd_size


def findings_of(
    analysis: Analysis,
    new: Focus | None = None,
    max_z: float | None = None,
    choose: Callable[..., Iterable[Candidate]] = selected,
) -> list[Finding]:
    """Return the findings, the best first. `new` holds the lines that are judged as new code."""
    snapshot, policies, new = analysis.corpus.snapshot, analysis.policies, new or {}
    places = analysis.places
    chosen = {
        path: list(choose(file.suspects.candidates, policies.of(path), new.get(path, ())))
        for path, file in analysis.files.items()
    }
    found: list[Finding] = []
    for path, text in texts(
        snapshot.tree, (n for n in chosen if chosen[n] or max_z is not None)
    ).items():
        file, family = analysis.files[path], analysis.family(path)
        evidence = Evidence(family.model.files, family.stats, path, file.scored.stream)
        own = [finding_of(each, evidence, text, places) for each in chosen[path]]
        if max_z is not None:
            told = [places.line_of(each.place) for each in own]
            told += list(silenced_lines(evidence.stream, UNNATURAL))
            is_unnatural = (file.z > max_z) & analysis.judged(path) & ~_is_plain(file.scored)
            for row in np.flatnonzero(is_unnatural & ~np.isin(file.scored.numbers, told)):
                figures = float(file.z[row]), float(file.suspects.suspicion[row])
                own.append(
                    unnatural_finding(
                        path, file.scored, text, places, int(file.scored.numbers[row]), *figures
                    )
                )
        found += fingerprinted(own)
    return sorted(found, key=lambda n: (n.kind == UNNATURAL, -n.suspicion, n.path, n.line))


def _in_file(line: Line, analysis: Analysis) -> Line:
    place = analysis.places.of(line.path, line.line)
    return replace(line, line=place.line, cell=place.cell, cell_line=place.cell_line)


def report_of(
    analysis: Analysis, findings: list[Finding], top: int | None, sort: Sort, with_history: bool
) -> Report:
    files = list(analysis.files.values())
    judged = [analysis.judged(file.path) for file in files]
    sizes = [int(each.sum()) for each in judged]
    owner = np.repeat(np.arange(len(files)), sizes)

    def column(of: Callable[[Ranked], Array], dtype: type = float) -> Array:
        parts = (of(file)[rows] for file, rows in zip(files, judged, strict=True))
        return np.concatenate([np.zeros(0, dtype), *parts])

    numbers, tokens = (
        column(lambda file: file.scored.numbers, int),
        column(lambda file: file.scored.tokens, int),
    )
    exact = column(lambda file: file.scored.entropy)
    figures = {
        "entropy": rounded(exact),
        "z": rounded(column(lambda file: file.z)),
        "suspicion": rounded(column(lambda file: file.suspects.suspicion)),
        "risk": rounded(column(lambda file: file.risk), RISK_DIGITS),
    }
    order = np.argsort(-figures[sort], kind="stable")
    if top is not None:
        last = column(lambda file: _is_plain(file.scored), bool)[order] & (sort != "suspicion")
        order = order[np.sort(np.argsort(last, kind="stable")[:top])]
    paths = [files[each].path for each in owner[order].tolist()]
    lines = list(
        map(Line, paths, *(each[order].tolist() for each in (numbers, tokens, *figures.values())))
    )
    if notebooks := set(filter(is_notebook, set(paths))):
        analysis.places.load(notebooks)
        lines = [_in_file(each, analysis) if each.path in notebooks else each for each in lines]

    bits, size, total = (
        np.bincount(owner, each, len(files)) for each in (exact * tokens, tokens, figures["risk"])
    )
    columns = (
        sizes,
        rounded(bits / np.maximum(size, 1)).tolist(),
        rounded(total, RISK_DIGITS).tolist(),
    )
    languages = analysis.corpus.snapshot.languages
    rows = [
        File(file.path, languages[file.path].name_for(file.path), *values)
        for file, *values in zip(files, *columns, strict=True)
    ]
    rows.sort(key=lambda row: -(row.entropy if sort == "entropy" else row.risk))

    past = analysis.past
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
        dependencies=analysis.dependencies,
        unread=tuple(Unread(*each) for each in analysis.unread.most_common()),
    )
    return Report(summary, findings, lines, rows, analysis.skipped, analysis.warnings, analysis)
