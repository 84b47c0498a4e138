"""The commands that look inside a network."""

from pathlib import Path

import click

from codenat.cli import lm_options, options
from codenat.cli.console import write
from codenat.lm import insight, load
from codenat.reports.data import to_json
from codenat.reports.networks import activity_svg, activity_text, neighbours_svg, neighbours_text

_model = click.argument("model", type=options.PATH)


@click.command()
@_model
@click.argument("token")
@options.number("--top", 20, 500, "How many to list.")
@options.plot("Also draw them in two dimensions, into an SVG file.")
@options.formats()
def neighbours(model: Path, token: str, top: int, plot: Path | None, form: str) -> None:
    """List the tokens whose embeddings are nearest to that of TOKEN.

    Example: codenat lm neighbours lstm.model ValueError --plot near.svg
    """
    lm_options.require_not_input(plot, model)
    neighbourhood = insight.neighbours(load(model), token, top)
    if plot:
        write(neighbours_svg(neighbourhood), plot)
    write(to_json(neighbourhood) if form == "json" else neighbours_text(neighbourhood))


@click.command()
@_model
@click.argument("file", type=options.PATH)
@options.number("--line", 1, None, "Show from this line on.")
@options.number("--count", 100, 2000, "How many tokens to show.")
@options.number("--layer", 1, None, "The layer to show.")
@click.option(
    "--unit",
    "units",
    type=click.IntRange(0),
    metavar="N",
    multiple=True,
    help=f"Show this unit.  [default: the {insight.SHOWN_UNITS} that hold a state longest]",
)
@lm_options.text
@options.plot("Also draw them into an SVG file.")
@options.formats()
def inspect(
    model: Path,
    file: Path,
    line: int,
    count: int,
    layer: int,
    units: tuple[int, ...],
    text: bool,
    plot: Path | None,
    form: str,
) -> None:
    """Show an LSTM's cells and gates as it reads FILE.

    Example: codenat lm inspect lstm.model src/app.py --line 40 --plot cells.svg
    """
    lm_options.require_not_input(plot, model, file)
    activity = insight.activity(load(model), file, text, line, count, layer, units)
    if plot:
        write(activity_svg(activity), plot)
    write(to_json(activity) if form == "json" else activity_text(activity))
