"""The command that tests codenat on a repository's own past."""

from pathlib import Path

import click

from codenat.cli import options
from codenat.cli.console import progress_bar, show, warn, write
from codenat.reports.data import to_json

_NO_CURVES = "there are no curves to plot"


@click.command()
@click.argument("path", type=options.PATH, default=".")
@options.revision
@click.option(
    "--snapshots",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    metavar="N",
    help="Test the latest N snapshots.",
)
@click.option(
    "--days",
    type=click.IntRange(1),
    default=365,
    show_default=True,
    metavar="N",
    help="Take them N days apart.",
)
@click.option("--hook", is_flag=True, help="Replay `check` on the last commits instead.")
@click.option(
    "--commits",
    type=click.IntRange(1),
    default=100,
    show_default=True,
    metavar="N",
    help="With --hook, replay N commits.",
)
@options.model
@options.plot("Also draw the curves into an SVG file.")
@options.formats("html")
@options.output
def backtest(
    path: Path,
    rev: str | None,
    snapshots: int,
    days: int,
    hook: bool,
    commits: int,
    model: Path | None,
    plot: Path | None,
    form: str,
    output: Path | None,
) -> None:
    """Test the ranking, or the hook, on this repository's own past.

    Example: codenat backtest --hook --commits 200
    """
    options.check_output(form, output)
    if not hook and options.is_given("commits"):
        raise click.UsageError("--commits goes with --hook.")
    if hook and (form == "html" or any(map(options.is_given, ("snapshots", "days", "plot")))):
        raise click.UsageError("--hook takes no --snapshots, --days, --plot or --format html.")
    if hook:
        _replay_hook(path, rev, commits, model, form, output)
    else:
        _test_ranking(path, rev, snapshots, days, model, plot, form, output)


def _replay_hook(
    path: Path, rev: str | None, commits: int, model: Path | None, form: str, output: Path | None
) -> None:
    from codenat.project import Project
    from codenat.reports.replays import show_replay

    with progress_bar() as progress:
        replay = Project(path, model, progress=progress).replay_hook(rev=rev, commits=commits)
    warn(replay.warnings)
    if form == "json":
        write(to_json(replay), output)
    else:
        show(lambda console: show_replay(console, replay), output)


def _test_ranking(
    path: Path,
    rev: str | None,
    snapshots: int,
    days: int,
    model: Path | None,
    plot: Path | None,
    form: str,
    output: Path | None,
) -> None:
    from codenat.backtest.run import shortfall
    from codenat.project import Project
    from codenat.reports.curves import curves_svg, show_backtest, why_no_curves
    from codenat.sources.location import Location

    if reason := shortfall(Location.of([path]), rev, days, snapshots):
        if form == "text":
            write(f"{reason}\n", output)
            if plot:
                warn([_NO_CURVES])
            return
        warn([f"{reason} Going on, to list those that can be traced."])
    with progress_bar() as progress:
        project = Project(path, model, progress=progress)
        result = project.backtest(rev=rev, snapshots=snapshots, days=days)
    warn(result.warnings)
    if form == "json":
        write(to_json(result), output)
    elif form == "html":
        from codenat.reports.pages import backtest_page

        if not (result.scorers or reason):
            warn([why_no_curves(result)])
        write(backtest_page(result, project.root.name), output, form)
    else:
        show(lambda console: show_backtest(console, result), output)
    if plot and result.scorers:
        write(curves_svg(result), plot)
    elif plot:
        warn([_NO_CURVES])
