"""Accept today's findings into a baseline."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from codenat.baselines.file import Baseline, Entry, content_of, file_in_checkout, is_sparse
from codenat.baselines.hiding import is_among, unaccepted
from codenat.detect.findings import fingerprinted
from codenat.detect.results import Finding
from codenat.errors import Error
from codenat.history import changes
from codenat.history.new_lines import new_lines, new_resource_lines
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.environment import Environment
from codenat.pipeline.reading import FilesTarget, Focus
from codenat.pipeline.run import RunPlan, run
from codenat.pipeline.scores import ProjectScores
from codenat.pipeline.selection import joined, select_by_line
from codenat.sources.git import sparse_paths
from codenat.sources.location import Location, escape_of
from codenat.sources.omissions import BY_DESIGN, omission_warnings
from codenat.sources.snapshot import Snapshot, paths_within
from codenat.storage.files import is_stream

DEFAULT_NAME = "codenat-baseline.json"


class Renewal(NamedTuple):
    """What became of a baseline."""

    file: Path
    entries: int
    added: list[Finding]
    uncommitted: list[Finding]  # These were left out.
    dropped: int
    setting: str | None  # What the settings must say to find the file, if they can and do not.
    warnings: list[str]


def renew(
    environment: Environment, parts: Sequence[str], file: Path | None, takes_uncommitted: bool
) -> Renewal:
    """Write a baseline with every finding that a line in the parts could have.

    That is as new code or as old, and with a judge or without. Other files keep their entries.
    """
    location = environment.location
    setting = location.snapshot([], None)[0].settings.baseline
    file = file or file_in_checkout(location, setting or DEFAULT_NAME)
    old = _present(location, file)
    analysis = run(FilesTarget(parts, is_new=True), environment, RunPlan(selects=False))
    findings = _every_finding(analysis.scores, analysis.findings)
    uncommitted = {} if takes_uncommitted else _uncommitted_lines(location, analysis.snapshot)
    added, refused = list[Finding](), list[Finding]()
    for finding in unaccepted(old, findings, analysis, environment, uncommitted):
        (refused if is_among(uncommitted, finding, analysis.places) else added).append(finding)
    omitted = {finding.fingerprint for finding in refused}
    accepted = _numbered([finding for finding in findings if finding.fingerprint not in omitted])
    unjudged = _unjudged(location, analysis, parts)
    kept = [entry for entry in old.entries if entry.path in unjudged]
    renewed = Baseline([*kept, *map(Entry.of, accepted)])
    renewed.write(file)
    return Renewal(
        file,
        len(renewed.entries),
        added,
        refused,
        max(len(old.entries) + len(added) - len(renewed.entries), 0),
        _missing_setting(location, setting, file),
        [*analysis.notices.warnings, *omission_warnings(analysis.notices.skipped)],
    )


def _present(location: Location, file: Path) -> Baseline:
    """Return the baseline that is to be renewed. Any other file must not be overwritten."""
    if is_sparse(location, file):
        raise Error(f"the sparse checkout leaves out {file}: add it with `git sparse-checkout add`")
    has_content = not is_stream(file) and file.exists() and file.stat().st_size
    return Baseline.read(file) if has_content else Baseline()


def _every_finding(scores: ProjectScores, references: list[Finding]) -> list[Finding]:
    """Return each line's findings as old code and as new code, in order of place.

    A change may hold any few of a file's lines, so no finding gives way to that of another line.
    """
    variants = [replace(scores, opinions=None), scores] if scores.opinions else [scores]
    distinct = {}
    for variant in variants:
        for new in (dict.fromkeys(scores.paths), {}):
            for finding in joined(select_by_line(variant, new), references):
                place = finding.path, finding.line, finding.cell or 0, finding.cell_line or 0
                distinct[place, content_of(finding.fingerprint)] = finding
    return _numbered([distinct[key] for key in sorted(distinct)])


def _numbered(findings: Sequence[Finding]) -> list[Finding]:
    """Give findings, which are in order of path, the fingerprints that they have as one report."""
    bare = (replace(finding, fingerprint=content_of(finding.fingerprint)) for finding in findings)
    files = groupby(bare, lambda finding: finding.path)
    return [finding for _, of_file in files for finding in fingerprinted(list(of_file))]


def _uncommitted_lines(location: Location, snapshot: Snapshot) -> Focus:
    """Return what `check --worktree` judges. Before the first commit, the code is all there is."""
    repository = location.repository
    if not repository or repository.bare or not repository.find_commit("HEAD"):
        return {}
    changeset = changes.uncommitted(repository)
    lines, _ = new_lines(changeset, Snapshot(changeset.tree, snapshot.settings), set)
    resources = list(filter(snapshot.resource_type, sorted(changeset.touched)))
    return {**new_resource_lines(changeset, resources), **lines}


def _unjudged(location: Location, analysis: Analysis, parts: Sequence[str]) -> set[str]:
    """Return the source files of which this run cannot say whether their findings are gone."""
    sources = analysis.snapshot.languages | analysis.snapshot.resources
    unread = {file.path for file in analysis.notices.skipped if file.reason not in BY_DESIGN}
    outside = sources.keys() - paths_within(parts, sources)
    return outside | unread | sparse_paths(location.repository)


def _missing_setting(location: Location, setting: str, file: Path) -> str | None:
    """Return the value that the setting `baseline` needs, unless it has that or none would do."""
    name = Path(os.path.relpath(file.absolute(), location.root)).as_posix()
    if is_stream(file) or escape_of(file, location.root, location.repository):
        return None
    is_named = setting and os.path.realpath(location.root / setting) == os.path.realpath(file)
    return None if is_named else json.dumps(name)
