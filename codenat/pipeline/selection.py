"""The select stage: choose the candidates that become findings, and put them into words.

The thresholds stand in `codenat.detect.thresholds`, and the rules for one file in
`codenat.detect.selection`. The rule that looks across files is here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from codenat.detect.analyses.usages import Usages
from codenat.detect.candidates import Candidate
from codenat.detect.findings import CONTENT_DIGITS, finding_of, fingerprinted, unnatural_finding
from codenat.detect.policy import silenced_lines
from codenat.detect.registry import UNNATURAL
from codenat.detect.results import Finding, finding_from_json, finding_to_json
from codenat.detect.selection import best_of_lines, choose_in_file, widespread_patterns
from codenat.detect.thresholds import is_guess
from codenat.pipeline.line_table import is_plain
from codenat.pipeline.ranking import Ranking
from codenat.pipeline.reading import Focus
from codenat.pipeline.scores import ProjectScores
from codenat.risk.ranking import Ranked
from codenat.sources.snapshot import read_texts
from codenat.storage.cache import Record


def select(
    scores: ProjectScores, ranking: Ranking, references: Sequence[Finding], max_z: float | None
) -> list[Finding]:
    """Return the findings, the best first. With `max_z`, each line above it is one too."""
    return joined(_stored_or_selected(scores, ranking, max_z), references)


def joined(findings: list[Finding], references: Sequence[Finding]) -> list[Finding]:
    """Add the findings in strings and resources to those of the detectors, and number them anew."""
    if not references:
        return findings
    from codenat.references.findings import without_twins

    by_path = defaultdict[str, list[Finding]](list)
    for finding in without_twins([*findings, *references]):
        content = finding.fingerprint[:CONTENT_DIGITS]
        by_path[finding.path].append(replace(finding, fingerprint=content))
    return _best_first(list(chain.from_iterable(map(fingerprinted, by_path.values()))))


def _stored_or_selected(
    scores: ProjectScores, ranking: Ranking, max_z: float | None
) -> list[Finding]:
    if scores.new or max_z is not None:
        return _select(scores, ranking, max_z)
    store = scores.store
    if stored := store.read("findings"):
        return list(map(finding_from_json, stored.facts["findings"]))
    findings = _select(scores, ranking, None)
    if store.key and not scores.streams.has_failures:
        store.write("findings", Record({"findings": list(map(finding_to_json, findings))}, {}))
    return findings


def select_by_line(scores: ProjectScores, new: Focus) -> list[Finding]:
    """Return the finding that each line would have alone, if the lines in `new` were new code.

    None gives way to that of another line or file. A baseline needs these, since a later change
    may hold any few of the lines.
    """
    chosen = {}
    for path in scores.with_findings(new):
        candidates, policy = scores.suspects(path).candidates, scores.policies.of(path)
        if best := list(best_of_lines(candidates, policy, new.get(path, ()))):
            chosen[path] = best
    findings: list[Finding] = []
    for path, text in read_texts(scores.streams.snapshot.tree, chosen).items():
        findings += fingerprinted(_described(scores, path, text, chosen[path]))
    return _best_first(findings)


def _select(scores: ProjectScores, ranking: Ranking, max_z: float | None) -> list[Finding]:
    chosen = _chosen(scores)
    findings: list[Finding] = []
    paths = chosen if max_z is None else scores.paths
    for path, text in read_texts(scores.streams.snapshot.tree, paths).items():
        of_file = _described(scores, path, text, chosen.get(path, []))
        if max_z is not None:
            of_file += list(_unnatural(scores, ranking.files[path], text, max_z, of_file))
        findings += fingerprinted(of_file)
    return _best_first(findings)


def _chosen(scores: ProjectScores) -> dict[str, list[Candidate]]:
    """Return the candidates that become findings, for each file that has any.

    A guess is dropped if many files have its pattern, which is then an idiom of the project.
    """
    chosen = {}
    for path in scores.with_findings(scores.new):
        candidates, policy = scores.suspects(path).candidates, scores.policies.of(path)
        if best := list(choose_in_file(candidates, policy, scores.new.get(path, ()))):
            chosen[path] = best
    if not any(map(is_guess, chain.from_iterable(chosen.values()))):
        return chosen
    usual = widespread_patterns(scores.suspects(path).candidates for path in scores.paths)

    def is_idiom(candidate: Candidate) -> bool:
        return is_guess(candidate) and candidate.pattern in usual

    return {
        path: [candidate for candidate in best if not is_idiom(candidate)]
        for path, best in chosen.items()
    }


def _described(
    scores: ProjectScores, path: str, text: str, candidates: Sequence[Candidate]
) -> list[Finding]:
    """Turn some candidates of one file into findings, with their messages and evidence."""
    family = scores.family(path)
    usages = Usages(family.files, family.stats, path, scores.stream(path))
    return [finding_of(candidate, usages, text, scores.places) for candidate in candidates]


def _unnatural(
    scores: ProjectScores, file: Ranked, text: str, max_z: float, findings: Sequence[Finding]
) -> Iterator[Finding]:
    """Yield a finding for each judged line above `max_z` that has none, and is not silenced."""
    scored, places = file.scored, scores.places
    settled = [places.line_of(finding.place) for finding in findings]
    settled += list(silenced_lines(scored.stream, UNNATURAL))
    is_unnatural = (file.z > max_z) & scores.in_focus(file.path, scored) & ~is_plain(scored)
    for row in np.flatnonzero(is_unnatural & ~np.isin(scored.numbers, settled)):
        line, z, suspicion = scored.numbers[row], file.z[row], file.suspects.suspicion[row]
        yield unnatural_finding(
            file.path, scored, text, places, int(line), float(z), float(suspicion)
        )


def _best_first(findings: list[Finding]) -> list[Finding]:
    def order(finding: Finding) -> tuple[bool, float, str, int, int]:
        return (
            finding.kind == UNNATURAL,
            -finding.suspicion,
            finding.path,
            finding.line,
            finding.column,
        )

    return sorted(findings, key=order)
