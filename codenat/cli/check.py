"""The command that judges a change, which the hook and CI jobs run."""

import math
import os
import sys
from pathlib import Path

import click

from codenat.cli import complain, options
from codenat.cli.console import exit_status, progress_bar, show, warn, write
from codenat.reports.formats import FORMATS, render


class _TakesFileNames(click.Command):
    """A command that takes a word with a leading dash for a file, if such a file exists.

    pre-commit appends the staged names with no `--` before them. The hook's definition cannot
    supply one, as the user's own `args` come after it.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        takes_value = {
            name: not parameter.is_flag
            for parameter in self.get_params(ctx)
            if isinstance(parameter, click.Option)
            for name in parameter.opts
        }
        marked, is_value = [], False
        for word in args:
            is_option = word == "--" or word.partition("=")[0] in takes_value
            is_file = word[:1] == "-" and not (is_option or is_value) and os.path.lexists(word)
            marked.append(f"./{word}" if is_file else word)
            is_value = not is_value and takes_value.get(word, False)
        return super().parse_args(ctx, marked)


@click.command(cls=_TakesFileNames)
@click.argument("files", nargs=-1, type=options.PATH)
@click.option("--base", metavar="REF", help="Judge what HEAD adds to its merge base with REF.")
@click.option("--commit", metavar="REV", help="Judge what one commit adds, or a range A..B.")
@click.option("--worktree", is_flag=True, help="Judge all that differs from HEAD, staged or not.")
@options.sensitivity
@click.option("--max-z", type=float, metavar="Z", help="Also flag lines whose z is above Z.")
@options.fail_on
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if there are findings.")
@click.option("--advisory", is_flag=True, help="Exit with 0 whatever happens, a failure included.")
@options.no_dependencies
@options.model
@options.judge
@options.baseline
@options.report_format
@options.output
def check(
    files: tuple[Path, ...],
    base: str | None,
    commit: str | None,
    worktree: bool,
    sensitivity: str | None,
    max_z: float | None,
    fail_on: str | None,
    exit_zero: bool,
    advisory: bool,
    no_dependencies: bool,
    model: Path | None,
    judge: str | None,
    baseline: Path | None,
    no_baseline: bool,
    form: str,
    output: Path | None,
) -> int:
    """Look for slips in the staged lines. FILES narrow that down.

    A named file in which nothing is staged is checked whole. Exits with 1 if a finding is certain
    or likely.

    Example: codenat check --base origin/main
    """
    if worktree and (base is not None or commit is not None):
        raise click.UsageError("--worktree compares with HEAD: give neither --base nor --commit.")
    if max_z is not None and math.isnan(max_z):
        raise click.UsageError("--max-z must be a number.")
    options.check_output(form, output)
    known = options.chosen_baseline(baseline, no_baseline)
    try:
        from codenat.hook.shortcut import has_nothing_to_judge
        from codenat.sources.location import Location

        location, paths = Location.holding(files), list(map(Path.absolute, files))
        is_staged = base is None and commit is None and not worktree
        # What else the options name must be opened, if only to say that it is wrong.
        is_plain = form == "text" and not (output or model or judge or baseline)
        if is_staged and is_plain and has_nothing_to_judge(location, paths):
            return 0
        from codenat.hook import framework
        from codenat.pipeline.reading import change_to_check
        from codenat.project import Project
        from codenat.sources.omissions import omission_warnings

        with progress_bar() as progress:
            project = Project(
                location, model, progress=progress, dependencies=not no_dependencies, judge=judge
            )
            if advisory:
                project._tolerate_judge_failure()
            if is_staged:
                request = framework.request_from(location, paths, advisory)
            else:
                request = change_to_check(location, paths, base, commit, worktree)
            has_lines = form in FORMATS and FORMATS[form].has_lines
            report = project._check(request, known, sensitivity, max_z, ranks=has_lines)
        warn(report.warnings)
        warn(omission_warnings(report.skipped))
        if form != "text":
            write(render(report, form, project.root, "suspicion"), output, form)
        elif report.findings:
            from codenat.reports.terminal import show_findings

            show(lambda console: show_findings(console, report), output)
            sys.stdout.flush()
            warn(["if a line is as you meant it, add the comment `codenat: ignore`"])
        else:
            write("", output)
    except Exception as error:
        if not advisory:
            raise
        complain(error)
        return 0
    return 0 if exit_zero or advisory else exit_status(report, fail_on)
