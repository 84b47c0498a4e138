"""The exit status of the commands that can fail a build, and the option that decides it."""

import sys
from typing import TYPE_CHECKING

import click

from codenat.cli import HAS_FINDINGS
from codenat.cli.console import warn

if TYPE_CHECKING:
    from codenat.pipeline.results import Report

fail_on = click.option(
    "--fail-on",
    type=click.Choice(["certain", "likely", "possible"]),
    help="The lowest confidence that fails, in place of the setting.  [default: likely]",
)


def of(report: "Report", lowest: str | None) -> int:
    """Return the exit status for a report, and say why if only notes make it a failure."""
    from codenat.pipeline.verdict import failing, is_note

    if not (findings := failing(report, lowest)):
        return 0
    if all(map(is_note, findings)):
        sys.stdout.flush()
        warn(["a note fails this check, because fail-on is `possible`"])
    return HAS_FINDINGS
