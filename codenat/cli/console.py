"""What a command gives back: its result, its warnings, its progress and its exit status."""

import io
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from codenat.cli import HAS_FINDINGS
from codenat.executors.progress import Progress, silent
from codenat.reports.escaping import inert_text, printable
from codenat.reports.formats import FORMATS
from codenat.storage.files import write_file

if TYPE_CHECKING:
    from rich.console import Console

    from codenat.pipeline.results import Report

_SECONDS_BEFORE_BAR = 0.7


def write(text: str, output: Path | None = None, form: str = "text") -> None:
    """Print a result, or replace a file with it: whole, or not at all.

    What is printed may go to a CI log, so it holds no runner's command, unless `form` needs it.
    """
    if output is None:
        is_verbatim = form in FORMATS and FORMATS[form].is_verbatim
        sys.stdout.write(text if is_verbatim else inert_text(text))
        return
    write_file(output, text.encode())


def warn(messages: Iterable[str]) -> None:
    """Print each message as one line on standard error."""
    for message in messages:
        print(inert_text(f"codenat: {printable(message)}"), file=sys.stderr)


def show(draw: Callable[["Console"], None], output: Path | None = None) -> None:
    """Print what `draw` puts on a console, or write it to a file. None of it is read as markup."""
    from rich.console import Console

    console = Console(
        file=io.StringIO() if output else None, markup=False, emoji=False, highlight=False
    )
    if not console.is_terminal:
        console.width = max(console.width, 120)
    with console.capture() as capture:
        draw(console)
    write(inert_text(capture.get()), output)


def exit_status(report: "Report", lowest: str | None) -> int:
    """Return the exit status for a report, and say why if only notes make it a failure."""
    from codenat.pipeline.results import failing, is_note

    if not (findings := failing(report, lowest)):
        return 0
    if all(map(is_note, findings)):
        sys.stdout.flush()
        warn(["a note fails this check, because fail-on is `possible`"])
    return HAS_FINDINGS


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress]:
    """Show the stage of long work on standard error, if that is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield silent
        return
    started = time.monotonic()
    updaters: list[Callable[[str, int, int], None]] = []

    with ExitStack() as stack:

        def report(stage: str, done: int, total: int) -> None:
            if not updaters and time.monotonic() - started > _SECONDS_BEFORE_BAR:
                updaters.append(_start_bar(stack))
            for update in updaters:
                update(stage, done, total)

        yield report


def _start_bar(stack: ExitStack) -> Progress:
    """Show a bar until the stack is closed, and return the function that moves it."""
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
    )
    bar = stack.enter_context(
        progress.Progress(
            *columns, console=Console(stderr=True), transient=True, speed_estimate_period=inf
        )
    )
    task = bar.add_task("", visible=False)

    def update(stage: str, done: int, total: int) -> None:
        """Move the bar. The time left is that of the stage, at the speed that it has had."""
        [shown] = bar.tasks
        if stage != shown.description or done < shown.completed:
            bar.reset(task, description=stage, completed=done, total=total)
        bar.update(task, completed=done, total=total, visible=True)

    return update
