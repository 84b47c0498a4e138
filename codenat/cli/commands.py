"""The command group, and the two commands that need no project."""

from importlib import import_module
from pathlib import Path

import click

from codenat import __version__
from codenat.cli import options
from codenat.cli.console import write

_MODULES = {
    "backtest": ["backtest"],
    "baseline": ["baseline"],
    "check": ["check"],
    "editors": ["complete", "lsp", "mcp"],
    "fixes": ["fix"],
    "hooks": ["hook"],
    "lm": ["lm"],
    "review": ["review"],
    "scan": ["explain", "rerank", "scan"],
    "search": ["describe", "search"],
}
"""The commands in each module of this package."""
_HOMES = {command: module for module, commands in _MODULES.items() for command in commands}


class _Commands(click.Group):
    """The group of all commands, which imports each only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_HOMES])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _HOMES:
            return self.commands.get(cmd_name)
        command: click.Command = getattr(import_module(f"codenat.cli.{_HOMES[cmd_name]}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.list_commands(ctx):  # Click suggests only those that it holds.
            self.commands.update((name, click.Command(name)) for name in _HOMES)
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="codenat %(version)s")
def codenat() -> None:
    """Learn how a repository's code is usually written, and point at what does not fit.

    Example: codenat scan .
    """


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
    from codenat.reports.data import to_json
    from codenat.reports.listings import tokens_text
    from codenat.syntax.listing import list_tokens

    write((to_json if form == "json" else tokens_text)(list_tokens(file)))
