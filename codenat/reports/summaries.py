"""What several reports say about a scan."""

from codenat.detect.results import Finding
from codenat.risk.analysis import Excerpt
from codenat.scan.results import Summary
from codenat.wording import counted


def sizes_of(summary: Summary) -> str:
    files, lines = counted(summary.files, "file"), counted(summary.lines, "line")
    return f"{files}, {lines} of code, {counted(summary.tokens, 'token')}"


def history_of(summary: Summary) -> str:
    read = f"{counted(summary.commits, 'commit')}, {counted(summary.fixes, 'fix', 'fixes')}"
    if summary.history == "off":
        return "History: not read, so risk rests on the code alone"
    if summary.history == "absent":
        return "History: absent (no commits, or not in git), so risk rests on the code alone"
    if summary.history == "thin":
        return f"History: thin ({read}): a young repository, or a shallow or partial clone"
    return f"History: {read}" + ("; risk is adapted to them" if summary.adapted else "")


def parts_of(finding: Finding) -> tuple[str, str]:
    """Return a message's question, and its evidence."""
    question, mark, evidence = finding.message.partition("`? ")
    return question + mark.rstrip(), evidence


def span_of(finding: Finding, excerpt: Excerpt) -> tuple[int, int]:
    """Return what a finding covers of its first line."""
    end = finding.end_column - 1 if finding.end_line == finding.line else len(excerpt.text)
    return finding.column - 1, end
