"""Findings and lines of source in the terminal. Every mark can be read without colour."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from codenat.detect.results import Finding
from codenat.pipeline.analysis import Excerpt
from codenat.pipeline.results import Report, is_note, notes_last
from codenat.reports.escaping import printable
from codenat.reports.source import source_lines
from codenat.reports.summaries import (
    parts_of,
    span_of,
)
from codenat.sources.embedded import in_cell
from codenat.wording import counted

_CONTEXT = 24  # Characters.
_NOTES = "only a guess: the code may well be right"


def say(console: Console, *parts: str | tuple[str, str] | Text) -> None:
    """Print one line. It is never wrapped, so that a path stays whole and can be clicked."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    safe = [part if isinstance(part, Text) else (printable(part[0]), part[1]) for part in styled]
    console.print(Text.assemble(*safe), soft_wrap=True)


def heading(console: Console, title: str, note: str = "") -> None:
    """Print an empty line, and then a title with a dim note beside it."""
    console.print()
    say(console, (title, "bold"), (f"  {note}" if note else "", "dim"))


def show_findings(console: Console, report: Report) -> None:
    """Print the findings, and then the notes under a heading of their own."""
    groups = _grouped(report.findings)
    errors = [group for group in groups if not is_note(group[0])]
    _show_with_evidence(console, report, errors)
    if notes := [group for group in groups if is_note(group[0])]:
        if errors:
            console.print()
        say(console, (counted(sum(map(len, notes)), "note"), "bold"), (f"  {_NOTES}", "dim"))
        _show_with_evidence(console, report, notes)


def _grouped(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Put all mentions of one removed name together, the surest first. Other findings are alone."""
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(notes_last(findings)):
        is_mention = finding.kind == "stale" and finding._subject
        groups.setdefault(finding._subject if is_mention else number, []).append(finding)
    return list(groups.values())


def _show_with_evidence(
    console: Console, report: Report, groups: Sequence[Sequence[Finding]]
) -> None:
    """Print the first finding of each group in full, and each of the others on one line."""
    places = [finding.place for group in groups for finding in group]
    excerpts = iter(report._analysis.excerpts(places, with_reasons=False))
    for first, *others in groups:
        question, evidence = parts_of(first)
        confidence = f"  [{first.confidence}]", "dim"
        say(console, _place_of(first), f" {first.kind}: ", (question, "bold"), confidence)
        show_line(console, next(excerpts), first)
        if evidence:
            say(console, f"    {evidence}")
        for other in others:
            text = _around(other, next(excerpts))
            say(
                console, _place_of(other), f" also here: {text}", (f"  [{other.confidence}]", "dim")
            )


def _place_of(finding: Finding) -> tuple[str, str]:
    place = f"{finding.path}:{finding.line}:{finding.column}"
    return place + in_cell(finding.cell, finding.cell_line), "cyan"


def _around(finding: Finding, excerpt: Excerpt) -> str:
    """Return the marked text with a little of its line on either side."""
    start, end = span_of(finding, excerpt)
    before, after = excerpt.text[:start].lstrip(), excerpt.text[end:].rstrip()
    before = f"…{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before
    after = f"{after[:_CONTEXT]}…" if len(after) > _CONTEXT else after
    return before + excerpt.text[start:end] + after


def show_line(
    console: Console, excerpt: Excerpt, finding: Finding | None, is_plain: bool = False
) -> None:
    """Print a line of source, with carets under the finding or else under what a reason names.

    With neither, they mark the surprising tokens, unless the line `is_plain`.
    """
    span = span_of(finding, excerpt) if finding else excerpt.named
    unnamed: list[tuple[int, int]] | None = [] if is_plain else None
    marked = [span] if span else unnamed
    for row in source_lines(excerpt, console.width, marked):
        say(console, row)
