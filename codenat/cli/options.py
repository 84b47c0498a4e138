"""Options and argument types that several commands share."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from codenat.cli.console import warn
from codenat.reports.formats import FORMATS
from codenat.storage.files import is_stream

_Command = TypeVar("_Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def formats(*names: str) -> Callable[[_Command], _Command]:
    """Return the option `--format`, which offers text, JSON and the formats that are named."""
    choices = click.Choice(list(dict.fromkeys(["text", "json", *names])))
    return click.option(
        "--format", "form", type=choices, default="text", show_default=True, help="Output format."
    )


def is_given(parameter: str) -> bool:
    """Whether the user gave a value for a parameter of the running command."""
    return click.get_current_context().get_parameter_source(parameter) != ParameterSource.DEFAULT


def is_page(form: str) -> bool:
    """Whether a value of `--format` makes a page for a browser."""
    return form in FORMATS and FORMATS[form].is_page


def require_place_for_report(output: Path | None) -> None:
    """Raise if a report would replace a file that holds anything but an earlier report."""
    if output:
        from codenat.cli.outputs import REPORT, require_replaceable

        require_replaceable(output, REPORT)


def check_output(form: str, output: Path | None) -> None:
    """Check where a report is to go: that nothing is lost there, and that its format suits it."""
    require_place_for_report(output)
    if is_page(form) and not output and sys.stdout.isatty():
        raise click.UsageError("A page is for a browser: add -o report.html.")
    meant = output.suffix[1:].lower() if output else ""
    if meant in ("html", "json", "sarif") and not is_given("form"):
        warn([f"{output} gets plain text: did you mean to add --format {meant}?"])


def _writable(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse an output that cannot or must not be written, before the work and not after it."""
    if path and (path.is_dir() or not path.absolute().parent.is_dir()):
        raise click.BadParameter(f"{path} must be a file in a folder that exists.")
    if path:
        from codenat.cli.outputs import require_harmless

        require_harmless(path)
    return _unshared(context, option, path)


def _unshared(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a file that two options name, as writing the one would destroy the other."""
    if path and not is_stream(path):
        flags = context.meta.setdefault("codenat.files", {})
        if (first := flags.setdefault(os.path.realpath(path), option.opts[0])) != option.opts[0]:
            raise click.UsageError(f"{first} and {option.opts[0]} both name {path}: change one.")
    return path


def _input_file(name: str, text: str) -> Callable[[_Command], _Command]:
    """Return an option that names a file to read, which no other option may name."""
    return click.option(name, type=PATH, metavar="FILE", callback=_unshared, help=text)


def file_option(*names: str, text: str, required: bool = False) -> Callable[[_Command], _Command]:
    """Return an option that names a file to write. `text` is its help.

    It refuses source code and misleading links. Only the command knows what kind of file it writes,
    so that must still call `outputs.require_replaceable`.
    """
    return click.option(
        *names, required=required, type=PATH, metavar="FILE", callback=_writable, help=text
    )


def plot(text: str) -> Callable[[_Command], _Command]:
    """Return the option `--plot`, which names an SVG file to write. `text` is its help."""

    def svg(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() != ".svg":
            raise click.UsageError(f"--plot writes SVG: name a file such as {path.stem}.svg.")
        if _writable(context, option, path):
            from codenat.cli.outputs import PLOT, require_replaceable

            require_replaceable(path, PLOT)
        return path

    return click.option("--plot", type=PATH, metavar="FILE", callback=svg, help=text)


def number(name: str, default: int, most: int | None, text: str) -> Callable[[_Command], _Command]:
    """Return an option that takes a whole number from 1 to `most`. `text` is its help."""
    kind = click.IntRange(1, most)
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=text)


report_format = formats(*FORMATS)
output = file_option("-o", "--output", text="Write to FILE instead of standard output.")
revision = click.option(
    "--rev", metavar="REV", help="Read this commit, and nothing later, instead of the work tree."
)
sensitivity = click.option(
    "--sensitivity",
    type=click.Choice(["low", "normal", "high"]),
    help="Report fewer findings, or more, in place of the setting.",
)
fail_on = click.option(
    "--fail-on",
    type=click.Choice(["certain", "likely", "possible"]),
    help="The lowest confidence that fails, in place of the setting.  [default: likely]",
)
model = _input_file("--model", "Mix in a model saved by `codenat lm train`.")
judge = click.option(
    "--judge",
    metavar="MODEL",
    envvar="CODENAT_JUDGE",
    help="Ask a pretrained model, from Hugging Face or a folder, about the best repairs; or `off`.",
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run the batches on the dask cluster with this scheduler."
)
no_dependencies = click.option(
    "--no-dependencies", is_flag=True, help="Read no installed package or system header."
)
no_history = click.option("--no-history", is_flag=True, help="Rank by the code alone.")


def baseline(command: _Command) -> _Command:
    """Add the options `--baseline` and `--no-baseline`."""
    text = "Hide the findings in this baseline or JSON report, in place of the setting's."
    command = click.option("--no-baseline", is_flag=True, help="Hide no known finding.")(command)
    return _input_file("--baseline", text)(command)


def chosen_baseline(baseline: Path | None, no_baseline: bool) -> Path | bool | None:
    """Return those two options as `Project` takes them: a file, False for none, or else None."""
    if baseline and no_baseline:
        raise click.UsageError("Give either --baseline or --no-baseline.")
    return False if no_baseline else baseline


def file_and_line(context: object, option: object, text: str) -> tuple[Path, int]:
    """Parse FILE:LINE. A column or a colon may follow, as people paste what tools print."""
    parts = text.rstrip(":").rsplit(":", 2)
    if len(parts) == 3 and parts[1].isdecimal() and parts[2].isdecimal():
        parts.pop()
    if len(parts) < 2 or not parts[0] or not parts[-1].isdecimal():
        raise click.BadParameter(f"{text!r} is not a place such as src/app.py:12.")
    return Path(":".join(parts[:-1])), int(parts[-1])
