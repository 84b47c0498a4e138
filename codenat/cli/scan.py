"""The commands that rank a whole repository's lines: scan, explain and rerank."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codenat.cli import options
from codenat.cli.console import exit_status, progress_bar, show, warn, write
from codenat.reports.data import indented_json, to_json
from codenat.reports.formats import FORMATS, render

if TYPE_CHECKING:
    from codenat.pipeline.report import Sort

DEFAULT_TOP, PAGE_TOP = 20, 1000
_CANDIDATE_PLACES = 40  # The lines among which the text chooses those worth reading.


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@options.revision
@click.option(
    "--top",
    type=click.IntRange(0),
    metavar="N",
    help=f"List N lines with figures.  [default: {DEFAULT_TOP} in JSON, {PAGE_TOP} in a page]",
)
@click.option(
    "--all", "lists_all", is_flag=True, help="List every line; a page gets every file's source."
)
@click.option(
    "--sort",
    type=click.Choice(["risk", "suspicion", "entropy"]),
    default="risk",
    show_default=True,
    help="Order of the lines.",
)
@click.option(
    "--details", is_flag=True, help="Add files, functions, and what was read or left out."
)
@click.option("--findings-only", is_flag=True, help="Rank no line or file, and read no history.")
@click.option("--exit-code", is_flag=True, help="Exit with 1 if a finding is certain or likely.")
@options.fail_on
@options.sensitivity
@options.no_history
@options.no_dependencies
@options.model
@options.judge
@options.cluster
@options.baseline
@options.report_format
@options.output
def scan(
    paths: tuple[Path, ...],
    rev: str | None,
    top: int | None,
    lists_all: bool,
    sort: "Sort",
    details: bool,
    findings_only: bool,
    exit_code: bool,
    fail_on: str | None,
    sensitivity: str | None,
    no_history: bool,
    no_dependencies: bool,
    model: Path | None,
    judge: str | None,
    cluster: str | None,
    baseline: Path | None,
    no_baseline: bool,
    form: str,
    output: Path | None,
) -> int:
    """Find likely slips in PATHS, and rank their lines.

    The whole repository is learned from.

    Example: codenat scan src/ --top 10
    """
    from codenat.project import Project
    from codenat.sources.location import Location
    from codenat.sources.omissions import omission_warnings

    if lists_all and top is not None:
        raise click.UsageError("Give either --top or --all.")
    if fail_on and not exit_code:
        raise click.UsageError("--fail-on says when to exit with 1: add --exit-code.")
    options.check_output(form, output)
    flags = {"--top": top is not None, "--all": lists_all, "--sort": options.is_given("sort")}
    ranking = [flag for flag in flags if flags[flag]]
    if findings_only and (ranking or options.is_page(form)):
        flag = ranking[0] if ranking else f"--format {form}"
        raise click.UsageError(f"--findings-only ranks no line: leave out {flag}.")
    if details and (findings_only or form != "text"):
        raise click.UsageError("--details adds to the text of a full scan: leave it out.")
    if form in FORMATS and not FORMATS[form].has_lines:
        warn(
            f"{flag} has no effect: --format {form} lists every finding, and no other line"
            for flag in ranking
        )
        findings_only = True
    if top is None and not lists_all:
        top = PAGE_TOP if options.is_page(form) else DEFAULT_TOP
        top = _CANDIDATE_PLACES if form == "text" and not ranking else top
    with progress_bar() as progress:
        project = Project(
            Location.of(paths or ["."]),
            model,
            progress=progress,
            dependencies=not no_dependencies,
            judge=judge,
        )
        report = project.scan(
            rev=rev,
            top=top,
            sort=sort,
            history=not no_history,
            baseline=options.chosen_baseline(baseline, no_baseline),
            sensitivity=sensitivity,
            findings_only=findings_only,
            cluster=cluster,
        )
        document = "" if form == "text" else render(report, form, project.root, sort, lists_all)
    warn(report.warnings)
    if findings_only or (form == "text" and not details):
        warn(omission_warnings(report.skipped))
    if form == "text":
        from codenat.reports.scans import show_scan
        from codenat.reports.terminal import show_findings

        if findings_only:
            show(partial(show_findings, report=report), output)
        else:
            order = sort if ranking else None
            show(partial(show_scan, report=report, sort=order, has_details=details), output)
    else:
        write(document, output, form)
    return exit_status(report, fail_on) if exit_code else 0


@click.command()
@click.argument("place", metavar="FILE:LINE", callback=options.file_and_line)
@options.revision
@options.no_history
@options.no_dependencies
@options.model
@options.judge
@options.formats()
def explain(
    place: tuple[Path, int],
    rev: str | None,
    no_history: bool,
    no_dependencies: bool,
    model: Path | None,
    judge: str | None,
    form: str,
) -> None:
    """Say what is odd about a line, and what is usual there.

    Example: codenat explain src/app.py:12
    """
    from codenat.project import Project
    from codenat.sources.location import Location

    location, path = Location.around_file(place[0])
    with progress_bar() as progress:
        project = Project(
            location, model, progress=progress, dependencies=not no_dependencies, judge=judge
        )
        explanation = project.explain(path, place[1], rev=rev, history=not no_history)
    warn(explanation.warnings)
    if form == "json":
        write(to_json(explanation))
    else:
        from codenat.reports.explanations import show_explanation

        show(lambda console: show_explanation(console, explanation))


@click.command()
@click.argument("sarif", metavar="WARNINGS.sarif", type=options.PATH)
@options.revision
@options.no_history
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif"]),
    help="json and sarif both give SARIF.  [default: sarif with -o, otherwise text]",
)
@options.output
def rerank(
    sarif: Path, rev: str | None, no_history: bool, form: str | None, output: Path | None
) -> None:
    """Order another linter's warnings by risk, within each severity.

    Example: codenat rerank ruff.sarif -o ranked.sarif
    """
    from codenat.project import Project
    from codenat.reports.listings import alerts_text

    options.require_place_for_report(output)
    with progress_bar() as progress:
        log, alerts = Project(progress=progress)._rerank(sarif, rev, not no_history)
    as_text = form == "text" or not (form or output)
    write(alerts_text(alerts) if as_text else indented_json(log), output)
