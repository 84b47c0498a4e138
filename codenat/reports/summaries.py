"""What several reports say about a scan."""

from collections.abc import Sequence

from codenat.detect.results import Finding
from codenat.pipeline.analysis import Excerpt
from codenat.pipeline.results import Function, Hunk, Report, Review, Summary
from codenat.pipeline.verdict import is_note
from codenat.wording import counted, qualified

_NAMED = 5


def sizes_of(summary: Summary) -> str:
    files, lines = counted(summary.files, "file"), counted(summary.lines, "line")
    return f"{files}, {lines} of code, {counted(summary.tokens, 'token')}"


def tally_of(findings: Sequence[Finding]) -> str:
    """Count the findings and the notes apart, as in "1 finding and 2 notes"."""
    notes = sum(map(is_note, findings))
    counts = {"finding": len(findings) - notes, "note": notes}
    return " and ".join(counted(n, noun) for noun, n in counts.items() if n) or "no findings"


def findings_heading(report: Report) -> tuple[str, str]:
    """Return a title, and a note."""
    if not report._hidden:
        return "Findings" if report.findings else "No findings", ""
    note = f"the baseline hides {counted(report._hidden, 'finding')}"
    return "New findings" if report.findings else "No new findings", note


def change_of(review: Review) -> str:
    if not review._hunks:
        return "no new or changed lines of code"
    lines, files = review.summary.lines, sum(bool(each.lines) for each in review.files)
    where = f"{counted(review._hunks, 'hunk')} of {counted(files, 'file')}"
    return f"{counted(lines, 'new or changed line')} of code, in {where}"


def name_of(found: Hunk | Function) -> str:
    return qualified(found.owner, found.name)


def range_of(hunk: Hunk) -> str:
    return str(hunk.place) + f"-{hunk.end_line}" * (hunk.end_line > hunk.line and not hunk.cell)


def share_of(hunk: Hunk, review: Review) -> str:
    share = hunk.risk / (sum(each.risk for each in review.files) or 1)
    return f"{counted(hunk.lines, 'line')}, {share:.0%} of the change's risk"


def history_of(summary: Summary) -> str:
    read = f"{counted(summary.commits, 'commit')}, {counted(summary.fixes, 'fix', 'fixes')}"
    if summary.history == "off":
        return "History: not read, so risk rests on the code alone"
    if summary.history == "absent":
        return "History: absent (no commits, or not in git), so risk rests on the code alone"
    if summary.history == "thin":
        return f"History: thin ({read}): a young repository, or a shallow or partial clone"
    return f"History: {read}"


def dependencies_of(summary: Summary) -> str:
    named, more = summary.dependencies[:_NAMED], len(summary.dependencies) - _NAMED
    return f"Dependencies read: {', '.join(named)}" + f" and {more:,} more" * (more > 0)


def unread_of(summary: Summary) -> str:
    total, more = sum(each.files for each in summary.unread), len(summary.unread) > _NAMED
    named = ", ".join(f"{each.files:,} {each.language}" for each in summary.unread[:_NAMED])
    return f"Not read: {counted(total, 'file')} in other languages ({named}{', …' * more})"


def parts_of(finding: Finding) -> tuple[str, str]:
    """Return a message's question or claim, and its evidence."""
    question, mark, evidence = finding.message.partition(
        ". " if finding.suggestion is None else "`? "
    )
    return question + mark.rstrip(), evidence


def span_of(finding: Finding, excerpt: Excerpt) -> tuple[int, int]:
    """Return what a finding covers of its first line."""
    end = (
        excerpt.index(finding.end_column) if finding.end_line == finding.line else len(excerpt.text)
    )
    return excerpt.index(finding.column), end
