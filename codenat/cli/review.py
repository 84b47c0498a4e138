"""The command that tells a reviewer where to look."""

from pathlib import Path

import click

from codenat.cli import options
from codenat.cli.console import progress_bar, show, warn, write
from codenat.reports.formats import render

DEFAULT_TOP = 10


@click.command()
@click.argument("files", nargs=-1, type=options.PATH)
@click.option("--base", metavar="REF", help="Review what HEAD adds to its merge base with REF.")
@click.option("--commit", metavar="REV", help="Review what one commit adds, or a range A..B.")
@click.option("--worktree", is_flag=True, help="Review all that differs from HEAD, staged or not.")
@click.option(
    "--top",
    type=click.IntRange(0),
    metavar="N",
    help=f"List N hunks.  [default: {DEFAULT_TOP}, and all in JSON or a page]",
)
@options.sensitivity
@options.no_dependencies
@options.model
@options.judge
@options.baseline
@options.formats("markdown", "html")
@options.output
def review(
    files: tuple[Path, ...],
    base: str | None,
    commit: str | None,
    worktree: bool,
    top: int | None,
    sensitivity: str | None,
    no_dependencies: bool,
    model: Path | None,
    judge: str | None,
    baseline: Path | None,
    no_baseline: bool,
    form: str,
    output: Path | None,
) -> None:
    """Order the hunks of the staged change by risk. FILES narrow that down.

    Each has the lines to read first, and why.

    Example: codenat review --base origin/main
    """
    from codenat.project import Project
    from codenat.sources.location import Location
    from codenat.sources.omissions import omission_warnings

    options.check_output(form, output)
    location = Location.holding(files)
    with progress_bar() as progress:
        project = Project(
            location, model, progress=progress, dependencies=not no_dependencies, judge=judge
        )
        result = project.review(
            map(Path.absolute, files),
            base=base,
            commit=commit,
            worktree=worktree,
            top=DEFAULT_TOP if top is None and form in ("text", "markdown") else top,
            baseline=options.chosen_baseline(baseline, no_baseline),
            sensitivity=sensitivity,
        )
    warn([*result.warnings, *omission_warnings(result.skipped)])
    if not (result.summary.lines or worktree) and base is None and commit is None:
        warn(
            ["only staged changes are read: add --worktree for the others, or --base for a branch"]
        )
    if form in ("json", "html"):
        write(render(result, form, project.root, "risk"), output, form)
        return
    from codenat.reports.hunks import review_markdown, show_review

    if form == "markdown":
        write(review_markdown(result), output)
    else:
        show(lambda console: show_review(console, result), output)
