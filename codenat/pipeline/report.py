"""An analysis as a report: the summary, and findings, lines and files in order."""

from dataclasses import replace
from itertools import chain
from typing import Literal

import numpy as np

from codenat.detect.analyses.usages import Usages
from codenat.detect.candidates import Candidate
from codenat.detect.findings import finding_of, fingerprinted, unnatural_finding
from codenat.detect.policy import silenced_lines
from codenat.detect.registry import UNNATURAL
from codenat.detect.results import Finding, finding_from_json, finding_to_json
from codenat.detect.selection import best_of_lines, selected, widespread_patterns
from codenat.detect.thresholds import is_guess
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.functions import functions_of
from codenat.pipeline.ranked_lines import DIGITS, RankedLines, is_plain, ranked_lines
from codenat.pipeline.results import File, Line, Report, Summary, Unread
from codenat.pipeline.scorer import Focus
from codenat.risk.ranking import RISK_DIGITS
from codenat.sources.languages import is_notebook
from codenat.sources.snapshot import read_texts
from codenat.storage.cache import Record

Sort = Literal["risk", "suspicion", "entropy"]
FEWEST_COMMITS = 30


def _chosen(analysis: Analysis, new: Focus, line_by_line: bool) -> dict[str, list[Candidate]]:
    """Return the candidates that become findings, for each file that has any."""
    choose, chosen = best_of_lines if line_by_line else selected, {}
    for path in analysis.files:
        candidates, policy = analysis.suspects(path).candidates, analysis.policies.of(path)
        if best := list(choose(candidates, policy, new.get(path, ()))):
            chosen[path] = best
    if line_by_line or not any(map(is_guess, chain.from_iterable(chosen.values()))):
        return chosen
    usual = widespread_patterns(analysis.suspects(path).candidates for path in analysis.files)
    return {
        path: [each for each in best if not (is_guess(each) and each.pattern in usual)]
        for path, best in chosen.items()
    }


def findings_of(
    analysis: Analysis,
    new: Focus | None = None,
    max_z: float | None = None,
    line_by_line: bool = False,
) -> list[Finding]:
    """Return the findings, the best first. `new` holds the lines that are judged as new code.

    With `line_by_line`, no finding gives way to that of another line or file.
    """
    snapshot, places = analysis.corpus.snapshot, analysis.places
    chosen = _chosen(analysis, new or {}, line_by_line)
    if max_z is not None:
        chosen = {path: chosen.get(path, []) for path in analysis.files}
    found: list[Finding] = []
    for path, text in read_texts(snapshot.tree, chosen).items():
        file, family = analysis.files[path], analysis.family(path)
        usages = Usages(family.scorer.files, family.stats, path, file.scored.stream)
        own = [finding_of(each, usages, text, places) for each in chosen[path]]
        if max_z is not None:
            told = [places.line_of(each.place) for each in own]
            told += list(silenced_lines(usages.stream, UNNATURAL))
            is_unnatural = (file.z > max_z) & analysis.judged(path) & ~is_plain(file.scored)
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


def old_findings(analysis: Analysis) -> list[Finding]:
    """Like `findings_of` with no new line. They are stored beside the scores."""
    cache, name = analysis.corpus.cache, analysis.name_of("findings")
    if stored := analysis.key and cache.read_if(name, analysis.key):
        return list(map(finding_from_json, stored.facts["findings"]))
    found = findings_of(analysis)
    if analysis.key and not analysis.corpus.has_failures:
        cache.write_for(
            name, analysis.key, Record({"findings": list(map(finding_to_json, found))}, {})
        )
    return found


def _lines(analysis: Analysis, ranked: RankedLines, top: int | None, sort: Sort) -> list[Line]:
    order = np.argsort(-getattr(ranked, sort), kind="stable")
    if top is not None:
        last = ranked.is_plain[order] & (sort != "suspicion")
        order = order[np.sort(np.argsort(last, kind="stable")[:top])]
    owners = np.cumsum(ranked.lines).searchsorted(order, "right").tolist()
    paths = list(map(list(analysis.files).__getitem__, owners))
    figures = (ranked.figure(name, order) for name in DIGITS)
    lines = list(
        map(Line, paths, ranked.number[order].tolist(), ranked.tokens[order].tolist(), *figures)
    )
    if notebooks := set(filter(is_notebook, set(paths))):
        analysis.places.load(notebooks)
        lines = [_in_file(each, analysis) if each.path in notebooks else each for each in lines]
    return lines


def _files(analysis: Analysis, ranked: RankedLines, sort: Sort) -> list[File]:
    edges = np.append(0, np.cumsum(ranked.lines))
    sums = np.append(0, np.cumsum(ranked.risk, dtype=np.int64))[edges]
    languages, rows = analysis.corpus.snapshot.languages, []
    for path, risk in zip(analysis.files, (np.diff(sums) / 10**RISK_DIGITS).tolist(), strict=True):
        own = analysis.family(path).totals[path]
        entropy = round(own.bits / max(own.tokens, 1), DIGITS["entropy"])
        rows.append(File(path, languages[path].name_for(path), own.lines, entropy, risk))
    return sorted(rows, key=lambda row: -(row.entropy if sort == "entropy" else row.risk))


def unranked_report(
    analysis: Analysis, findings: list[Finding], with_history: bool = False
) -> Report:
    totals = [own for each in analysis.families.values() for own in each.totals.values()]
    tokens = sum(each.tokens for each in totals)
    past = analysis.past
    commits = len(past.log.commits) if past else 0
    if not past:
        history = "absent" if with_history else "off"
    else:
        history = "thin" if commits < FEWEST_COMMITS or past.log.incomplete else "full"
    summary = Summary(
        files=len(totals),
        lines=sum(each.lines for each in totals),
        tokens=tokens,
        bits_per_token=round(sum(each.bits for each in totals) / max(tokens, 1), 4),
        history=history,
        commits=commits,
        fixes=sum(past.is_fix) if past else 0,
        dependencies=analysis.dependencies,
        unread=tuple(Unread(*each) for each in analysis.unread.most_common()),
    )
    return Report(summary, findings, [], [], analysis.skipped, analysis.warnings, analysis)


def report_of(
    analysis: Analysis,
    findings: list[Finding],
    top: int | None,
    sort: Sort,
    with_history: bool,
    with_functions: bool = False,
) -> Report:
    ranked = ranked_lines(analysis)
    return replace(
        unranked_report(analysis, findings, with_history),
        lines=_lines(analysis, ranked, top, sort),
        files=_files(analysis, ranked, sort),
        functions=functions_of(analysis, ranked, top) if with_functions else [],
    )
