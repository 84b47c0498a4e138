"""The `codenat` command: arguments go in, and output and an exit status come out.

Take `codenat check --format sarif -o out.sarif`. `main` hands the arguments to the group in
`commands`, which finds it in `check`. Its flags come from `options`, and `outputs` makes sure
that nothing is lost in out.sarif. The command asks a `Project` for a report, has `reports.formats`
render it, and gives the text to `console`, which writes it and works out the exit status. An error
anywhere on the way ends in `main`, as one line and status 2.

The other modules each hold a few related commands. A command's docstring is its `--help`. That
loads all of them, so each imports what it needs inside its function.
"""

import gc
import io
import os
import sys
from typing import NoReturn

from codenat.errors import Error
from codenat.executors.cores import SINGLE_THREADED, tune_memory

HAS_FINDINGS, FAILURE, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141


def main() -> NoReturn:
    """Run the command and exit. This is the one place where an exception becomes an exit status."""
    for name, value in SINGLE_THREADED.items():
        os.environ.setdefault(name, value)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe or a file its code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    tune_memory()
    try:
        status = _run()
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = CLOSED_PIPE
    except Exception as error:
        status = FAILURE
        complain(error)
    if status in (INTERRUPTED, CLOSED_PIPE, FAILURE):
        # Python flushes once more on its way out, which may fail in the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()
    sys.exit(status)


def complain(error: Exception) -> None:
    """Print an error as one line on standard error, after its traceback if CODENAT_DEBUG is set."""
    from codenat.cli.console import warn

    if os.environ.get("CODENAT_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
    if isinstance(error, Error | OSError):
        message = str(error)
    else:
        message = f"internal error: {error!r}. Set CODENAT_DEBUG=1 for a traceback, and report it"
    warn([message])


def _run() -> int:
    """Run the command that the arguments name, and return its exit status."""
    import click

    from codenat.cli.commands import codenat

    try:
        with codenat.make_context("codenat", sys.argv[1:] or ["--help"]) as context:
            return int(codenat.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "codenat"
        message = error.format_message()
        raise Error(f"{message}{'.' * message.endswith(')')} See `{command} --help`.") from None
