"""Where a command's result and its progress go."""

import io
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from codenat.executors.progress import Progress, silent
from codenat.reports.logs import inert_text
from codenat.reports.printable import printable
from codenat.storage.files import write_file

if TYPE_CHECKING:
    from rich.console import Console

    from codenat.pipeline.report import Sort
    from codenat.pipeline.results import Report

_VERBATIM = ("github", "html")
_PATIENCE = 0.7  # Seconds before a progress bar appears.


def write(text: str, output: Path | None = None, form: str = "text") -> None:
    """Print a result, or replace a file with it: whole, or not at all.

    What is printed may go to a CI log, so it holds no runner's command, unless `form` needs it.
    """
    if output is None:
        sys.stdout.write(text if form in _VERBATIM else inert_text(text))
        return
    write_file(output, text.encode())


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(inert_text(f"codenat: {printable(message)}"), file=sys.stderr)


def render(report: "Report", form: str, root: Path, sort: "Sort", whole: bool = False) -> str:
    """Return a report in any format but text."""
    from codenat.pipeline.verdict import notes_last
    from codenat.reports.annotations import FORMATS
    from codenat.reports.data import to_json
    from codenat.reports.git_lines import on_git_lines
    from codenat.reports.reviews import to_markdown, to_rdjson

    if form == "html":
        from codenat.reports.pages import report_page

        return report_page(report, root.name, sort, whole)
    if form == "json":
        return to_json(report)
    report = replace(report, findings=notes_last(report.findings))
    if form == "markdown":
        return to_markdown(report)
    report = on_git_lines(report)
    return to_rdjson(report) if form == "rdjson" else FORMATS[form](report.findings)


def show(draw: Callable[["Console"], None], output: Path | None = None) -> None:
    """Nothing that is printed is read as markup."""
    from rich.console import Console

    console = Console(
        file=io.StringIO() if output else None, markup=False, emoji=False, highlight=False
    )
    if not console.is_terminal:
        console.width = max(console.width, 120)
    with console.capture() as capture:
        draw(console)
    write(inert_text(capture.get()), output)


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
            if not updaters and time.monotonic() - started > _PATIENCE:
                updaters.append(_start_bar(stack))
            for update in updaters:
                update(stage, done, total)

        yield report


def _start_bar(stack: ExitStack) -> Progress:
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
        """The time left is that of the stage, at the speed that it has had."""
        [shown] = bar.tasks
        if stage != shown.description or done < shown.completed:
            bar.reset(task, description=stage, completed=done, total=total)
        bar.update(task, completed=done, total=total, visible=True)

    return update
