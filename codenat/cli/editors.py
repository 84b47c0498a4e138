"""The commands for editors and agents: one completion, and the two servers."""

import gc
import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from codenat.cli import options
from codenat.cli.console import progress_bar, warn, write
from codenat.errors import Error
from codenat.reports.data import to_json
from codenat.reports.escaping import printable


def _place(context: click.Context, option: click.Parameter, text: str) -> tuple[Path, int, int]:
    """Parse FILE:LINE:COLUMN."""
    file, *numbers = text.rstrip(":").rsplit(":", 2)
    if not file or len(numbers) < 2 or not all(map(str.isdecimal, numbers)):
        raise click.BadParameter(f"{text!r} is not a place such as src/app.py:12:9.")
    return Path(file), int(numbers[0]), int(numbers[1])


@click.command()
@click.argument("place", metavar="FILE:LINE:COLUMN", callback=_place)
@click.option("--line", "whole", is_flag=True, help="Predict the rest of the line, not one token.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="List N tokens.  [default: 10]")
@options.model
@options.formats()
def complete(
    place: tuple[Path, int, int], whole: bool, top: int | None, model: Path | None, form: str
) -> None:
    """Predict what is typed at a place, as if the line ended there.

    Example: codenat complete src/app.py:12:9
    """
    from codenat.completion.results import Completions
    from codenat.project import Project
    from codenat.sources.location import Location
    from codenat.sources.text import decode
    from codenat.storage.files import read_file

    if whole and top:
        raise click.UsageError("Give either --line or --top.")
    file, number, column = place
    location, path = Location.around_file(file)
    lines = decode(read_file(location.root / path)).split("\n")
    if not 1 <= number <= len(lines):
        raise Error(f"{path} has no line {number}: give one from 1 to {len(lines)}")
    if not 1 <= column <= (most := len(lines[number - 1]) + 1):
        raise Error(f"{path}:{number} has no column {column}: give one from 1 to {most}")
    before = "\n".join([*lines[: number - 1], lines[number - 1][: column - 1]])
    text, offset = "\n".join([before, *lines[number:]]), len(before)
    with progress_bar() as progress:
        project = Project(location, model, progress=progress)
        if whole:
            line = project.complete_line(path, text, offset)
            completions = [line] if line else []
        else:
            completions = project.complete(path, text, offset, k=top or 10)
    if form == "json":
        write(to_json(Completions(completions)))
    elif not completions:
        warn(["no line is likely enough" if whole else "nothing fits, or this is not code"])
    else:
        for completion in completions:
            write(f"{completion.probability:4.0%}  {printable(completion.text)}\n")


@click.command()
@options.model
@options.judge
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Use standard input and output.  [default]"
)
@click.option(
    "--clientProcessId",
    "client",
    type=click.IntRange(1, 2**31 - 1),
    metavar="PID",
    help="Exit when that process has ended.",
)
def lsp(model: Path | None, judge: str | None, client: int | None) -> None:
    """Serve completions and findings to an editor.

    This is a language server, on standard input and output. It has no other transport.

    Example: codenat lsp
    """
    from codenat.server.handlers import Handlers
    from codenat.server.lifetime import exit_with, is_running

    if model:
        from codenat.lm.models.files import load

        load(model := model.absolute())  # Fail now, and not for each file that is opened.
    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if client and is_running(client):
        exit_with(client)
    elif client:  # As in a container, which does not see the editor's processes.
        warn([f"there is no process {client} here: the server ends when its input does"])
    was_shut_down = Handlers(model, judge).serve(sys.stdin.buffer, sys.stdout.buffer)
    os._exit(0 if was_shut_down else 1)  # Indexing is not waited for: it loses nothing.


@click.command()
@click.argument("folder", type=options.PATH, default=".")
def mcp(folder: Path) -> None:
    """Serve checks, search and the members of names to a coding agent.

    This is a server of the Model Context Protocol, on standard input and output. It reads the
    repository around FOLDER, and changes nothing in it.

    Example: codenat mcp path/to/repo
    """
    if not find_spec("mcp"):
        raise Error("this command needs the SDK: run `pip install 'codenat[mcp]'`")
    from codenat.agents.server import serve
    from codenat.agents.tools import Tools

    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(Tools(folder))
    os._exit(0)  # Indexing is not waited for: it loses nothing.
