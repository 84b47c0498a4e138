"""Hide the findings that a baseline has accepted, wherever they have moved, but no copy of one.

An entry hides one finding on a line with its tokens. A run that judges only some lines cannot
tell a move from a copy by those alone, so it also judges the other lines with the same tokens.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from codenat.baselines.file import Baseline, Entry, content_of
from codenat.detect.results import Finding
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.environment import Environment
from codenat.pipeline.reading import Focus, Sources
from codenat.pipeline.run import RunPlan, run
from codenat.pipeline.scores import ProjectScores
from codenat.pipeline.selection import joined, select_by_line
from codenat.semantics.name_index import IndexKey
from codenat.sources.git import sparse_paths
from codenat.sources.places import Places
from codenat.sources.snapshot import read_texts
from codenat.syntax.stream import Kind

_Fingerprinted = TypeVar("_Fingerprinted", Entry, Finding)


def unaccepted(
    baseline: Baseline,
    findings: list[Finding],
    analysis: Analysis,
    environment: Environment,
    new: Focus,
) -> list[Finding]:
    """Return the findings that no entry hides. `new` holds the lines that are new code."""
    scores = analysis.scores
    entries, reported = _by_content(baseline.entries), _by_content(findings)
    hidden: set[str] = set()
    disputed: list[str] = []  # The contents whose findings may be moved ones, or copies.
    for content in sorted(entries.keys() & reported.keys()):
        alike = reported[content]
        is_in_place = _paths(alike) <= _paths(entries[content])
        if is_in_place and not any(is_among(new, finding, scores.places) for finding in alike):
            hidden.update(finding.fingerprint for finding in alike)
        else:
            disputed.append(content)
    if disputed:
        doubtful = [finding for content in disputed for finding in reported[content]]
        homes = {entry.path for content in disputed for entry in entries[content]}
        twins = _by_content(_twins(doubtful, homes, analysis, environment))
        present = sparse_paths(environment.location.repository).union(analysis.snapshot.tree.paths)
        for content in disputed:
            alike = reported[content]
            # A file that exists, and was not read, must be taken to have its findings still.
            available = [
                entry
                for entry in entries[content]
                if entry.path not in present or _is_read(entry.path, alike[0], scores)
            ]
            claimants = _likeliest_accepted(available, alike, twins[content], scores, new)
            matched = _matched(available, claimants)
            hidden.update(finding.fingerprint for finding in alike if id(finding) in matched)
    return [finding for finding in findings if finding.fingerprint not in hidden]


def _is_read(path: str, finding: Finding, scores: ProjectScores) -> bool:
    """Whether a file is one in which the like of a finding is looked for."""
    if not finding._subject:
        return scores.family(finding.path).files.is_read(path)
    snapshot = scores.streams.snapshot
    return path in snapshot.resources or path in snapshot.languages


def is_among(focus: Focus, finding: Finding, places: Places) -> bool:
    """Whether a finding stands on one of the lines of a focus."""
    lines = focus.get(finding.path, ())
    return lines is None or (bool(lines) and places.line_of(finding.place) in lines)


def _by_content(records: Iterable[_Fingerprinted]) -> defaultdict[str, list[_Fingerprinted]]:
    groups = defaultdict[str, list[_Fingerprinted]](list)
    for record in records:
        groups[content_of(record.fingerprint)].append(record)
    return groups


def _paths(records: Iterable[Entry | Finding]) -> Counter[str]:
    return Counter(record.path for record in records)


def _likeliest_accepted(
    entries: Sequence[Entry],
    reported: Sequence[Finding],
    twins: Sequence[Finding],
    scores: ProjectScores,
    new: Focus,
) -> list[Finding]:
    """Order findings of one content by how likely each is to be one that was accepted."""
    accepted_places = {(entry.path, entry.line) for entry in entries}
    file_names = {posixpath.basename(entry.path) for entry in entries}
    unreported = set(map(id, twins))

    def doubts(finding: Finding) -> tuple[object, ...]:
        is_too_weak = id(finding) in unreported and is_among(scores.focus, finding, scores.places)
        return (
            (finding.path, finding.line) not in accepted_places,
            is_among(new, finding, scores.places),
            is_too_weak,
            posixpath.basename(finding.path) not in file_names,
            finding.path,
            finding.line,
            finding.column,
        )

    return sorted([*reported, *twins], key=doubts)


def _matched(entries: Sequence[Entry], claimants: Sequence[Finding]) -> set[int]:
    """Return the ids of the findings that get an entry. Each file first gets its own entries."""
    left, in_place, moved = _paths(entries), set[int](), list[int]()
    for finding in claimants:
        if left[finding.path]:
            left[finding.path] -= 1
            in_place.add(id(finding))
        else:
            moved.append(id(finding))
    return in_place.union(moved[: left.total()])


def _twins(
    findings: Sequence[Finding], homes: set[str], analysis: Analysis, environment: Environment
) -> list[Finding]:
    """Return the findings, as in new code, of all other lines that have the tokens of these.

    A resource has no tokens to go by, so for a reference the `homes` of the entries are judged.
    """
    twin_lines = defaultdict[str, set[int]](set)
    for first, *_ in _by_content(findings).values():
        lines = (
            _lines_with(first, homes, analysis)
            if first._subject
            else _lines_like(first, analysis.scores)
        )
        for path, line in lines:
            twin_lines[path].add(line)
    for finding in findings:
        twin_lines[finding.path].discard(analysis.places.line_of(finding.place))
    focus: Focus = {path: lines for path, lines in twin_lines.items() if lines}
    if not focus:
        return []
    sources = Sources(analysis.snapshot, lines=focus, new=focus, is_past=analysis.sources.is_past)
    others = run(sources, replace(environment, judges=None), RunPlan(selects=False))
    return joined(select_by_line(others.scores, new=focus), others.findings)


def _lines_with(finding: Finding, paths: set[str], analysis: Analysis) -> Iterator[tuple[str, int]]:
    """Yield the path and number of each line of some files that has a finding's marked text."""
    tree = analysis.snapshot.tree
    for path, text in read_texts(tree, paths.intersection(tree.paths)).items():
        for number, line in enumerate(text.split("\n"), 1):
            if finding.found in line:
                yield path, number


def _lines_like(finding: Finding, scores: ProjectScores) -> Iterator[tuple[str, int]]:
    """Yield the path and number of each line in the project with the tokens of a finding's line."""
    stream, files = scores.stream(finding.path), scores.family(finding.path).files
    tokens = stream.on_line(scores.places.line_of(finding.place))
    if not (ids := stream.ids[tokens].tolist()):
        return
    words = (stream.spelling(token) for token in tokens if stream.kind[token] <= Kind.STRING)
    users = [set(files.paths(IndexKey.USES, word)) for word in words] or [{finding.path}]
    for module in files.modules(sorted(set.intersection(*users))):
        other = module.stream
        for line in np.unique(other.line[other.ids == ids[0]]).tolist():
            if other.ids[other.on_line(line)].tolist() == ids:
                yield module.path, line
