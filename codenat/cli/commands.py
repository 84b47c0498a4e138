"""The command group, and the two commands that need no project."""

from pathlib import Path

import click

from codenat import __version__
from codenat.cli import options
from codenat.cli.backtest import backtest
from codenat.cli.baseline import baseline
from codenat.cli.check import check
from codenat.cli.console import write
from codenat.cli.editors import complete, lsp
from codenat.cli.fixes import fix
from codenat.cli.hooks import hook
from codenat.cli.review import review
from codenat.cli.scan import explain, rerank, scan
from codenat.cli.search import describe, search
from codenat.reports.data import to_json


class _Commands(click.Group):
    """The group of all commands, which imports those of `lm` only when they are wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, "lm"])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name != "lm":
            return self.commands.get(cmd_name)
        from codenat.cli.lm import lm

        return lm


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="codenat %(version)s")
def codenat() -> None:
    """Learn how a repository's code is usually written, and point at what does not fit.

    Example: codenat scan .
    """


codenat.add_command(scan)
codenat.add_command(explain)
codenat.add_command(backtest)
codenat.add_command(rerank)
codenat.add_command(check)
codenat.add_command(review)
codenat.add_command(fix)
codenat.add_command(baseline)
codenat.add_command(hook)
codenat.add_command(complete)
codenat.add_command(lsp)
codenat.add_command(search)
codenat.add_command(describe)


@codenat.command()
@click.argument("kind", required=False)
def kinds(kind: str | None) -> None:
    """Say what each kind of finding means. Name one for an example.

    Example: codenat kinds copy
    """
    from codenat.reports.listings import kind_text, kinds_text

    write(kinds_text() if kind is None else kind_text(kind))


@codenat.command()
@click.argument("file", type=options.PATH)
@options.formats()
def tokens(file: Path, form: str) -> None:
    """Show the token stream that the models read.

    Example: codenat tokens src/app.py
    """
    from codenat.reports.listings import tokens_text
    from codenat.syntax.listing import list_tokens

    write((to_json if form == "json" else tokens_text)(list_tokens(file)))
