"""The phrases that several formats use to describe a scan or a review."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

from codenat.detect.results import Finding
from codenat.pipeline.analysis import Excerpt
from codenat.pipeline.results import Function, Hunk, Report, Review, Summary, is_note
from codenat.wording import counted, qualified

RISK = "A line's risk is the estimated chance that a small fix changes it within a year."
_VERDICTS = {"certain": "almost surely a bug", "likely": "likely a bug", "possible": "only a guess"}
_NAMED = 5
_REMEDIES = {
    "python": "Install the required versions in .venv, or activate the environment that has them.",
    "javascript": "Install the locked versions, and @types for those without declarations.",
    "go": "Run `go mod download`.",
    "rust": "Run `cargo fetch`.",
    "php": "Run `composer install`.",
    "ruby": "Run `bundle install`, and set GEM_HOME if that installs outside the project.",
}
"""For each family of languages whose dependencies are read, how to make them readable."""
_OPENING = re.compile(r"Did you mean `.*?`\?(?= |$)|(?:`[^`]*`|[^`])*?\.(?= |$)")
"""The first sentence of a message. A full stop in quoted code does not end it."""


def sizes_of(summary: Summary) -> str:
    """Say how much was read, as in "2 files, 30 lines of code, 200 tokens"."""
    files, lines = counted(summary.files, "file"), counted(summary.lines, "line")
    return f"{files}, {lines} of code, {counted(summary.tokens, 'token')}"


def tally_of(findings: Sequence[Finding]) -> str:
    """Count the findings and the notes apart, as in "1 finding and 2 notes"."""
    notes = sum(map(is_note, findings))
    counts = {"finding": len(findings) - notes, "note": notes}
    return (
        " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        or "no findings"
    )


def findings_heading(report: Report) -> tuple[str, str]:
    """Return the title over the findings, and a remark on those that a baseline hides."""
    if not report._hidden:
        return "Findings" if report.findings else "No findings", ""
    note = f"the baseline hides {counted(report._hidden, 'finding')}"
    return "New findings" if report.findings else "No new findings", note


def verdict_of(finding: Finding) -> str:
    """Say how sure a finding is."""
    return _VERDICTS[finding.confidence]


def next_steps(report: Report) -> dict[str, str]:
    """Return what can be done about a report's findings, by purpose. Commands are in backticks."""
    sources = report._analysis.sources
    if not report.findings:
        hook = "`codenat hook install` checks each commit from now on."
        return {} if isinstance(report, Review) else {"To keep it so": hook}
    options = sources.change.changeset.fix_options if sources.change else []
    command = shlex.join(["codenat", "fix", *(options or ())])
    fixing = f"`{command}` asks about each finding, and `{command} --diff` prints a patch."
    if sources.is_past or options is None:
        fixing = f"Check that commit out. Then {fixing}"
    return {
        "To fix": fixing,
        "To ignore": f"End the line with the comment `codenat: ignore[{report.findings[0].kind}]`, "
        "which names the finding's kind.",
        "To accept all": "Once the lines are committed, `codenat baseline` records their findings, "
        "and only new ones are shown.",
    }


def percent(share: float) -> str:
    """Return a share in whole percent, which is never rounded down to nothing."""
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def cut_of(review: Review) -> str:
    """Say how much of a change `--top` has left out, if any."""
    if not (more := review._hunks - len(review.hunks)):
        return ""
    share = 1 - review._share_of(*review.hunks)
    return f"`--top` leaves out {counted(more, 'more hunk')}, with {percent(share)} of the risk."


def change_of(review: Review) -> str:
    """Say how large a change is, in lines, hunks and files."""
    if not review._hunks:
        return "no new or changed lines of code"
    lines, files = review.summary.lines, sum(bool(file.lines) for file in review.files)
    where = f"{counted(review._hunks, 'hunk')} of {counted(files, 'file')}"
    return f"{counted(lines, 'new or changed line')} of code, in {where}"


def name_of(part: Hunk | Function) -> str:
    """Return the name of a function, or of the one around a hunk, with its owner."""
    return qualified(part.owner, part.name)


def range_of(hunk: Hunk) -> str:
    """Return a hunk's place, as in "app.py:3-9". In a notebook, that is its first line alone."""
    return str(hunk.place) + f"-{hunk.end_line}" * (hunk.end_line > hunk.line and not hunk.cell)


def share_of(hunk: Hunk, review: Review) -> str:
    """Say how long a hunk is, and what share of the change's risk it has."""
    share = review._share_of(hunk)
    return f"{counted(hunk.lines, 'line')}, {percent(share)} of the change's risk"


def history_of(summary: Summary) -> str:
    """Say how much history was read, or why none was."""
    read = f"{counted(summary.commits, 'commit')}, {counted(summary.fixes, 'fix', 'fixes')}"
    if summary.history == "off":
        return "History: not read, so risk rests on the code alone"
    if summary.history == "absent":
        return "History: absent (no commits, or not in git), so risk rests on the code alone"
    read = read if summary.commits else "no earlier change to read"
    if summary.history == "thin":
        return f"History: thin ({read}): a young repository, or a shallow or partial clone"
    return f"History: {read}"


def dependencies_of(summary: Summary) -> str:
    """Name the first few dependencies that were read."""
    return f"Dependencies read: {_first_few(summary.dependencies)}"


def _first_few(names: Sequence[str]) -> str:
    more = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + f" and {more:,} more" * (more > 0)


def names_of(summary: Summary) -> str:
    """Say how many of the names that the code uses could be checked."""
    resolved, total = summary.names.resolved, summary.names.resolved + summary.names.unknown
    checked = f"Names: {resolved:,} of {total:,} checked ({resolved * 100 // max(total, 1)}%)"
    return checked + "; the others are of unknown types or modules" * (resolved < total)


def unread_dependencies_of(summary: Summary) -> Iterator[str]:
    """Name the first few dependencies of each language that were not read, with the remedy."""
    for language, unread in groupby(summary.unread_dependencies, lambda one: one.language):
        names = _first_few([one.name for one in unread])
        yield f"Dependencies not read: {names}. {_REMEDIES[language]}"


def unread_of(summary: Summary) -> str:
    """Count the files in languages that codenat does not read."""
    total, more = sum(unread.files for unread in summary.unread), len(summary.unread) > _NAMED
    named = ", ".join(f"{unread.files:,} {unread.language}" for unread in summary.unread[:_NAMED])
    return f"Not read: {counted(total, 'file')} in other languages ({named}{', …' * more})"


def parts_of(finding: Finding) -> tuple[str, str]:
    """Return a message's question or claim, and its evidence."""
    opening = _OPENING.match(finding.message)
    end = opening.end() if opening else len(finding.message)
    return finding.message[:end], finding.message[end + 1 :]


def span_of(finding: Finding, excerpt: Excerpt) -> tuple[int, int]:
    """Return what a finding covers of its first line."""
    end = (
        excerpt.index(finding.end_column) if finding.end_line == finding.line else len(excerpt.text)
    )
    return excerpt.index(finding.column), end
