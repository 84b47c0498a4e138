"""The command that answers findings: it repairs or silences them."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codenat.cli import FAILURE, options
from codenat.cli.console import progress_bar, show, warn, write
from codenat.errors import Error
from codenat.reports.data import to_json
from codenat.reports.escaping import printable
from codenat.wording import counted

if TYPE_CHECKING:
    from codenat.detect.results import Finding
    from codenat.fixes.fixer import Fixer, Fixes

_ANSWERS = {
    "a": "[a]pply",
    "s": "[s]kip",
    "i": "[i]gnore this line",
    "l": "a[l]low this name",
    "q": "[q]uit",
}


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH)
@click.option("--diff", is_flag=True, help="Print a patch of every repair, and change nothing.")
@click.option("--yes", is_flag=True, help="Apply the repairs that leave no doubt.")
@click.option("--staged", is_flag=True, help="Take the findings of `codenat check`.")
@click.option("--base", metavar="REF", help="Take those of `codenat check --base REF`.")
@options.sensitivity
@options.no_dependencies
@options.model
@options.judge
@options.baseline
@options.formats()
def fix(
    paths: tuple[Path, ...],
    diff: bool,
    yes: bool,
    staged: bool,
    base: str | None,
    sensitivity: str | None,
    no_dependencies: bool,
    model: Path | None,
    judge: str | None,
    baseline: Path | None,
    no_baseline: bool,
    form: str,
) -> int:
    """Show each finding in PATHS, and ask what to do about it.

    Only the work tree is edited. Lines that are not committed yet are judged as by `check`.

    Example: codenat fix src/
    """
    from codenat.fixes.fixer import Fixes
    from codenat.project import Project
    from codenat.sources.location import Location

    if diff and yes:
        raise click.UsageError("Give either --diff or --yes.")
    if form == "json" and not (diff or yes):
        raise click.UsageError("--format json goes with --diff or --yes.")
    with progress_bar() as progress:
        location = Location.of(paths or ["."])
        project = Project(
            location, model, progress=progress, dependencies=not no_dependencies, judge=judge
        )
        known = options.chosen_baseline(baseline, no_baseline)
        outcome = (
            project.fix(
                diff=diff, staged=staged, base=base, baseline=known, sensitivity=sensitivity
            )
            if diff or yes
            else project._fixer(location.parts, staged, base, sensitivity, known)
        )
    warn(outcome.warnings)
    if isinstance(outcome, Fixes):
        warn(refusal.reason for refusal in outcome.refused)
        if form == "json":
            write(to_json(outcome))
        elif yes:
            _print_summary(outcome)
        else:
            _print_patch(outcome)
        has_edited, has_failed = yes and bool(outcome.fixed), bool(outcome.refused)
    else:
        has_edited, has_failed = _ask_about_each(outcome)
    if has_edited and staged:
        warn(["the edits are in the work tree alone: stage them with `git add` or `git add -p`"])
    return FAILURE if has_failed else 0


def _print_patch(fixes: "Fixes") -> None:
    """Print the repairs as a patch: byte for byte, unless it goes to a terminal."""
    if sys.stdout.isatty():
        write(printable(fixes.patch.replace("\r\n", "\n"), kept="\n\t"))
    else:
        sys.stdout.buffer.write(fixes.patch.encode(errors="surrogateescape"))
    if fixes.left:
        warn([f"the patch leaves out {counted(len(fixes.left), 'finding')}: see `codenat fix`"])


def _print_summary(fixes: "Fixes") -> None:
    """Print what was repaired, and why each other finding was left."""
    for finding in fixes.fixed:
        done = f"{finding.found} → {finding.suggestion}"
        if finding.suggestion is None:
            done = f"imported {finding.found}"
        elif len(finding.edits) > 1:
            done += f", in {len(finding.edits):,} places"
        write(printable(f"{finding.place}: {done}") + "\n")
    for finding, reason in zip(fixes.left, fixes.reasons, strict=True):
        marked = " ".join(finding.found.split())
        write(printable(f"{finding.place}: left `{marked}`: {reason}") + "\n")
    left = f" {len(fixes.left):,} left: `codenat fix` asks about each." * bool(fixes.left)
    write(f"Fixed {counted(len(fixes.fixed), 'finding')}.{left}\n")


def _ask(finding: "Finding", name: str | None, can_ignore: bool) -> str:
    """Ask what to do about a finding until the reply is valid, and return its key in `_ANSWERS`.

    `name` is the one that could be allowed. An empty reply skips the finding.
    """
    is_possible = {"a": bool(finding.edits), "i": can_ignore, "l": name is not None}
    offered = {key: text for key, text in _ANSWERS.items() if is_possible.get(key, True)}
    keys = {}  # By what may be typed: the letter, or the whole word.
    for letter, text in offered.items():
        word = text.split()[0].replace("[", "").replace("]", "")
        keys[letter] = keys[word] = letter
    while True:
        try:
            reply = input(f"{', '.join(offered.values())}? ").strip().lower()
        except EOFError:
            write("\n")
            sys.stdout.flush()
            raise Error("the input ended with a question open: give --yes or --diff") from None
        if key := keys.get(reply or "s"):
            return key


def _ask_about_each(fixer: "Fixer") -> tuple[bool, bool]:
    """Show each finding, and do at once what the user answers.

    Return whether any file was edited, and whether any edit was refused.
    """
    from codenat.fixes.allow_list import allow, name_to_allow
    from codenat.reports.terminal import show_findings

    fixed, ignored, allowed, has_failed = 0, 0, set[str](), False
    for finding in fixer.findings:
        if (name := name_to_allow(finding)) in allowed:
            continue
        if fixer.is_answered(finding):
            fixed += 1
            continue
        show(partial(show_findings, report=replace(fixer.report, findings=[finding])))
        if (answer := _ask(finding, name, fixer.can_ignore(finding))) == "q":
            break
        try:
            if answer == "a":
                fixer.apply(finding)
                fixed += 1
            elif answer == "i":
                fixer.ignore(finding)
                ignored += 1
            elif answer == "l" and name:
                write(printable(f"{allow(fixer.root, name)} now allows `{name}`.") + "\n")
                allowed.add(name)
        except Error as error:
            sys.stdout.flush()
            warn([str(error)])
            has_failed = True
        write("\n")
    done = f": fixed {fixed:,}, ignored {ignored:,}, allowed {counted(len(allowed), 'name')}"
    write(f"{counted(len(fixer.findings), 'finding')}{done * bool(fixer.findings)}.\n")
    return bool(fixed or ignored or allowed), has_failed
