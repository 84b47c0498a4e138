"""The commands that install and remove the hook."""

from pathlib import Path

import click

from codenat.cli.console import write
from codenat.reports.escaping import printable


@click.group()
def hook() -> None:
    """Run `codenat check` before each commit.

    This needs no pre-commit framework.

    Example: codenat hook install
    """


@hook.command()
@click.option("--strict", is_flag=True, help="Stop a commit that fails `codenat check`.")
def install(strict: bool) -> None:
    """Write this repository's pre-commit hook. Another tool's hook is never replaced.

    Example: codenat hook install --strict
    """
    from codenat.hook import script
    from codenat.sources.location import Location

    write(printable(script.install(Location.whole(Path()).git("a hook"), strict)) + "\n")


@hook.command()
def uninstall() -> None:
    """Remove the hook that `codenat hook install` wrote.

    Example: codenat hook uninstall
    """
    from codenat.hook import script
    from codenat.sources.location import Location

    write(printable(script.uninstall(Location.whole(Path()).git("a hook"))) + "\n")
