"""Hide the findings that a baseline has accepted, wherever they have moved, but no copy of one.

An entry hides one finding on a line with its tokens. A run that judges only some lines cannot
tell a move from a copy by those alone, so it also judges the other lines with the same tokens.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from codenat.detect.results import Finding
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.baseline import Baseline, Entry, content_of
from codenat.pipeline.report import findings_of
from codenat.pipeline.scorer import Focus
from codenat.semantics.name_index import IndexKey
from codenat.sources.git import sparse_paths
from codenat.sources.location import Location
from codenat.syntax.stream import Kind

_Record = TypeVar("_Record", Entry, Finding)


def unaccepted(
    baseline: Baseline, findings: list[Finding], location: Location, analysis: Analysis, new: Focus
) -> list[Finding]:
    """Return the findings that no entry hides. `new` holds the lines that are new code."""
    entries, reported = _by_content(baseline.entries), _by_content(findings)
    hidden: set[str] = set()
    disputed: list[str] = []
    for content in sorted(entries.keys() & reported.keys()):
        alike = reported[content]
        is_in_place = _paths(alike) <= _paths(entries[content])
        if is_in_place and not any(is_among(new, finding, analysis) for finding in alike):
            hidden.update(finding.fingerprint for finding in alike)
        else:
            disputed.append(content)
    if disputed:
        rivals = _by_content(_rivals(analysis, [n for each in disputed for n in reported[each]]))
        present = sparse_paths(location.repository).union(analysis.corpus.snapshot.tree.paths)
        for content in disputed:
            # A file that exists, and was not read, must be taken to have its findings still.
            is_read = analysis.family(reported[content][0].path).scorer.files.is_read
            free = [n for n in entries[content] if n.path not in present or is_read(n.path)]
            ranked = _ranked(free, reported[content], rivals[content], analysis, new)
            served = _served(free, ranked)
            hidden.update(each.fingerprint for each in reported[content] if id(each) in served)
    return [finding for finding in findings if finding.fingerprint not in hidden]


def _by_content(records: Iterable[_Record]) -> defaultdict[str, list[_Record]]:
    groups = defaultdict[str, list[_Record]](list)
    for record in records:
        groups[content_of(record.fingerprint)].append(record)
    return groups


def _paths(records: Iterable[Entry | Finding]) -> Counter[str]:
    return Counter(record.path for record in records)


def is_among(focus: Focus, finding: Finding, analysis: Analysis) -> bool:
    """Whether a finding stands on one of the lines of a focus."""
    lines = focus.get(finding.path, ())
    return lines is None or (bool(lines) and analysis.places.line_of(finding.place) in lines)


def _ranked(
    entries: Sequence[Entry],
    reported: Sequence[Finding],
    rivals: Sequence[Finding],
    analysis: Analysis,
    new: Focus,
) -> list[Finding]:
    """Order findings of one content by how likely each is to be one that was accepted."""
    places = {(entry.path, entry.line) for entry in entries}
    names = {posixpath.basename(entry.path) for entry in entries}
    unreported = set(map(id, rivals))

    def doubts(finding: Finding) -> tuple[object, ...]:
        is_too_weak = id(finding) in unreported and is_among(analysis.focus, finding, analysis)
        return (
            (finding.path, finding.line) not in places,
            is_among(new, finding, analysis),
            is_too_weak,
            posixpath.basename(finding.path) not in names,
            finding.path,
            finding.line,
            finding.column,
        )

    return sorted([*reported, *rivals], key=doubts)


def _served(entries: Sequence[Entry], ranked: Sequence[Finding]) -> set[int]:
    """Return the ids of the findings that get an entry. Each file first gets its own entries."""
    left, served, moved = _paths(entries), set[int](), list[int]()
    for finding in ranked:
        if left[finding.path]:
            left[finding.path] -= 1
            served.add(id(finding))
        else:
            moved.append(id(finding))
    return served.union(moved[: left.total()])


def _rivals(analysis: Analysis, findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings, as in new code, of all other lines that have the tokens of these."""
    twins = defaultdict[str, set[int]](set)
    for first, *_ in _by_content(findings).values():
        for path, line in _lines_like(analysis, first):
            twins[path].add(line)
    for finding in findings:
        twins[finding.path].discard(analysis.places.line_of(finding.place))
    focus: Focus = {path: lines for path, lines in twins.items() if lines}
    if not focus:
        return []
    options = analysis.family(findings[0].path).scorer.options
    others = Analysis.of(analysis.corpus, [], options, None, focus)
    return findings_of(others, focus, line_by_line=True)


def _lines_like(analysis: Analysis, finding: Finding) -> Iterator[tuple[str, int]]:
    """Yield the path and number of each line in the project with the tokens of a finding's line."""
    stream, files = analysis.stream(finding.path), analysis.family(finding.path).scorer.files
    tokens = stream.on_line(analysis.places.line_of(finding.place))
    words = (stream.spelling(token) for token in tokens if stream.kind[token] <= Kind.STRING)
    users = [set(files.paths(IndexKey.USES, word)) for word in words] or [{finding.path}]
    ids = stream.ids[tokens].tolist()
    for module in files.modules(sorted(set.intersection(*users))) if ids else ():
        other = module.stream
        for line in np.unique(other.line[other.ids == ids[0]]).tolist():
            if other.ids[other.on_line(line)].tolist() == ids:
                yield module.path, line
