"""The command that accepts today's findings."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codenat.cli import options
from codenat.cli.console import progress_bar, warn
from codenat.reports.escaping import printable
from codenat.wording import counted

if TYPE_CHECKING:
    from codenat.detect.results import Finding

_LONGEST_CODE = 60


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@click.option("--uncommitted", is_flag=True, help="Also accept findings on uncommitted lines.")
@options.sensitivity
@options.no_dependencies
@options.model
@options.judge
@options.file_option("-o", "--output", text="Write to FILE.  [default: the setting `baseline`]")
def baseline(
    paths: tuple[Path, ...],
    uncommitted: bool,
    sensitivity: str | None,
    no_dependencies: bool,
    model: Path | None,
    judge: str | None,
    output: Path | None,
) -> None:
    """Accept today's findings, so that only new ones are reported.

    It lists what it adds: all that `scan` or `check` could say of a committed line. PATHS renew
    only their own entries.

    Example: codenat baseline
    """
    from codenat.baselines.renewal import renew
    from codenat.cli.outputs import tell
    from codenat.project import Project
    from codenat.sources.location import Location

    with progress_bar() as progress:
        location = Location.of(paths or ["."])
        project = Project(
            location, model, progress=progress, dependencies=not no_dependencies, judge=judge
        )
        parts = location.parts if paths else [""]
        renewal = renew(project._environment(sensitivity), parts, output, uncommitted)
    warn(renewal.warnings)
    held = f"{os.path.relpath(renewal.file)} holds {counted(renewal.entries, 'finding')}"
    summary = f"{held}: {len(renewal.added):,} added, {renewal.dropped:,} dropped."
    lines = [*(f"Accepted {_described(finding)}" for finding in renewal.added), summary]
    tell("".join(f"{printable(line)}\n" for line in lines), beside=renewal.file)
    warn(f"left out {_described(finding)}" for finding in renewal.uncommitted)
    if renewal.uncommitted:
        warn(["findings on uncommitted lines are left out: mend them, or add --uncommitted"])
    if renewal.setting:
        warn([f"to use it, add `baseline = {renewal.setting}` to the settings, as in codenat.toml"])


def _described(finding: "Finding") -> str:
    """Return a finding in one short line."""
    repair = f", perhaps for {_quoted(finding.suggestion)}" if finding.suggestion else ""
    subject = f"{finding.place} {finding.kind}: {_quoted(finding.found)}"
    return f"{subject}{repair}  [{finding.confidence}]"


def _quoted(code: str) -> str:
    """Return code on one line, in backticks, cut if it is long."""
    line = " ".join(code.split())
    return f"`{line[:_LONGEST_CODE]}{'…' * (len(line) > _LONGEST_CODE)}`"
