"""The command that accepts today's findings."""

import os
from pathlib import Path

import click

from codenat.cli import options
from codenat.cli.console import progress_bar, warn, write
from codenat.reports.printable import printable
from codenat.wording import counted


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@options.sensitivity
@options.no_dependencies
@options.model
@options.judge
@options.file_option("-o", "--output", text="Write to FILE.  [default: the setting `baseline`]")
def baseline(
    paths: tuple[Path, ...],
    sensitivity: str | None,
    no_dependencies: bool,
    model: Path | None,
    judge: str | None,
    output: Path | None,
) -> None:
    """Accept today's findings, so that only new ones are reported.

    It covers all that `scan` or `check` could say of a line. PATHS renew only their own entries.

    Example: codenat baseline
    """
    from codenat.project import Project
    from codenat.scan.baseline import renew
    from codenat.sources.location import Location

    with progress_bar() as progress:
        location = Location.of(paths or ["."])
        project = Project(
            location, model, progress=progress, dependencies=not no_dependencies, judge=judge
        )
        renewal = renew(project._scanner(sensitivity), location.parts if paths else [""], output)
    warn(renewal.warnings)
    shown = Path(os.path.relpath(renewal.file))
    held = f"{shown} holds {counted(renewal.entries, 'finding')}"
    write(printable(f"{held}: {renewal.added:,} added, {renewal.dropped:,} dropped.") + "\n")
    if renewal.setting:
        warn([f"to use it, add `baseline = {renewal.setting}` to the settings, as in codenat.toml"])
