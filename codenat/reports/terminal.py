"""Reports for people. Every figure and mark can be read without colour."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from codenat.detect.results import Finding
from codenat.pipeline.analysis import Excerpt
from codenat.pipeline.results import File, Function, Report, is_note, notes_last
from codenat.reports.escaping import printable
from codenat.reports.source import SURPRISING_BITS, source_lines, style_for
from codenat.reports.summaries import (
    dependencies_of,
    findings_heading,
    history_of,
    name_of,
    names_of,
    parts_of,
    sizes_of,
    span_of,
    tally_of,
    unread_dependencies_of,
    unread_of,
)
from codenat.risk.reasons import in_words
from codenat.sources.embedded import in_cell
from codenat.sources.exclusions import is_test
from codenat.sources.omissions import BY_DESIGN
from codenat.wording import counted

if TYPE_CHECKING:
    from codenat.pipeline.explain import Explanation

_FILES_SHOWN = 5
_CONTEXT = 24  # Characters.
_LEAST_SHOWN = 0.02  # The probability from which an expected token is listed after the first.
_LEGEND = (
    "Risk is the chance of a fix within a year; "
    f"^ marks what is named, or {SURPRISING_BITS} bits or more."
)
_NOTES = "only a guess: the code may well be right"
_FEWEST_LINES = 50  # A short file has had no time to teach the model its own names.


def say(console: Console, *parts: str | tuple[str, str] | Text) -> None:
    """Print one line. It is never wrapped, so that a path stays whole and can be clicked."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    safe = [part if isinstance(part, Text) else (printable(part[0]), part[1]) for part in styled]
    console.print(Text.assemble(*safe), soft_wrap=True)


def heading(console: Console, title: str, note: str = "") -> None:
    """Print an empty line, and then a title with a dim note beside it."""
    console.print()
    say(console, (title, "bold"), (f"  {note}" if note else "", "dim"))


def show_scan(console: Console, report: Report, sort: str) -> None:
    """Print a scan: what was read, the findings, and the riskiest files, functions and lines."""
    summary = report.summary
    say(console, (sizes_of(summary), "bold"), f", {summary.bits_per_token:.2f} bits per token")
    say(console, history_of(summary))
    say(console, names_of(summary))
    if summary.dependencies:
        say(console, dependencies_of(summary))
    for unread in unread_dependencies_of(summary):
        say(console, unread)
    _show_skipped(console, report)
    if summary.unread:
        say(console, unread_of(summary))
    errors = [finding for finding in report.findings if not is_note(finding)]
    heading(console, *findings_heading(replace(report, findings=errors)))
    show_findings(console, report)
    _show_files(console, report.files)
    _show_functions(console, report.functions)
    if not report.lines:
        return
    heading(console, f"Top lines by {sort}", "an order to review in, not alarms")
    say(console, (_LEGEND, "dim"))
    findings = {finding.place: finding for finding in report.findings}
    excerpts = report._analysis.excerpts([line.place for line in report.lines])
    for line, excerpt in zip(report.lines, excerpts, strict=True):
        figures = f"  risk {line.risk:.1%}  entropy {line.entropy:.1f}  z {line.z:+.1f}"
        figures += f"  suspicion {line.suspicion:+.1f}" * (sort == "suspicion")
        say(console, (str(line.place), "cyan"), figures)
        show_line(console, excerpt, findings.get(line.place))
        if excerpt.reasons:
            say(console, (f"    {'; '.join(excerpt.reasons)}", "dim"))
    if report.findings:
        heading(console, f"{tally_of(report.findings)}, listed at the top")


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


def _show_skipped(console: Console, report: Report) -> None:
    """Count the files that were left out by design, and name the first of the others."""
    if causes := Counter(file.reason for file in report.skipped if file.reason in BY_DESIGN):
        counts = ", ".join(f"{count:,} {reason}" for reason, count in causes.most_common())
        say(console, f"Left out: {counts}")
    troubled = [file for file in report.skipped if file.reason not in BY_DESIGN]
    for file in troubled[:_FILES_SHOWN]:
        say(console, f"Left out: {file.path} ({file.reason})")
    if len(troubled) > _FILES_SHOWN:
        say(console, f"Left out: {len(troubled) - _FILES_SHOWN:,} more, which --format json lists")


def _show_files(console: Console, files: Sequence[File]) -> None:
    """Print the least natural files, and the riskiest."""
    if len(files := [file for file in files if file.lines]) < 2:
        return
    heading(console, "Least natural files", "bits per token")
    representative = sorted(
        files, key=lambda file: (file.lines < _FEWEST_LINES, is_test(file.path), -file.entropy)
    )
    for file in sorted(representative[:_FILES_SHOWN], key=lambda file: -file.entropy):
        say(
            console,
            f"{file.entropy:7.2f}  ",
            (file.path, "cyan"),
            (f"  {counted(file.lines, 'line')}", "dim"),
        )
    heading(console, "Riskiest files", "share of all risk; `exclude` in codenat.toml drops a file")
    total = sum(file.risk for file in files) or 1
    for file in sorted(files, key=lambda file: -file.risk)[:_FILES_SHOWN]:
        say(
            console,
            f"{file.risk / total:7.1%}  ",
            (file.path, "cyan"),
            (f"  {counted(file.lines, 'line')}", "dim"),
        )


def _show_functions(console: Console, functions: Sequence[Function]) -> None:
    if len(functions) < 2:
        return
    heading(
        console,
        "Riskiest functions",
        "lines to be fixed in a year; ordered by that over √length",
    )
    for function in functions[:_FILES_SHOWN]:
        about = f"  {counted(function.lines, 'line')}"
        say(
            console,
            f"{function.risk:7.2f}  ",
            (str(function.place), "cyan"),
            f" {name_of(function)}",
            (about, "dim"),
        )


def show_explanation(console: Console, explanation: "Explanation") -> None:
    """Print one line's figures, its reasons and finding, the judge's opinions, and its tokens."""
    figures = (
        f"  risk {explanation.risk:.1%}  entropy {explanation.entropy:.1f}  z {explanation.z:+.1f}"
    )
    kind = f" among lines of type {explanation.type}"
    cell = in_cell(explanation.cell, explanation.cell_line)
    say(console, (f"{explanation.path}:{explanation.line}{cell}", "cyan"), figures, kind)
    show_line(console, explanation._excerpt, finding := explanation.finding)
    others = [
        reason for reason in explanation.reasons if not (finding and reason in finding.message)
    ]
    if others or not explanation.reasons:
        say(console, f"    {in_words(others)}")

    if finding:
        about = f"    {finding.kind}: ", (finding.message, "bold")
        say(console, *about, (f"  [{finding.confidence}]", "dim"))

    if explanation.opinions:
        heading(console, "counts   judge  together  repair")
    for opinion in explanation.opinions:
        edit = " → ".join(" ".join(text.split()) for text in (opinion.found, opinion.suggestion))
        say(
            console,
            f"{opinion.counts:+6.1f}  {opinion.judge:+6.1f}  {opinion.suspicion:+8.1f}  {edit}",
        )

    _show_tokens(console, explanation)


def _show_tokens(console: Console, explanation: "Explanation") -> None:
    """Print each token's bits, what was expected in its place, and where that is used."""
    width = min(max(5, *(len(token.text) for token in explanation.tokens)), 32)
    heading(console, f"{'token':{width}}   bits  forward  backward  expected, reading forwards")
    for token in explanation.tokens:
        runners_up = [guess for guess in token.expected[1:] if guess.probability >= _LEAST_SHOWN]
        likely = [*token.expected[:1], *runners_up]
        say(
            console,
            (f"{token.text:{width}}  {token.bits:5.1f}", style_for(token.bits)),
            f"  {token.forward_bits:7.1f}  {token.backward_bits:8.1f}  ",
            "   ".join(f"{guess.text} {guess.probability:.0%}" for guess in likely),
        )
        has_example = likely and token.text != likely[0].text != likely[0].usage
        if has_example and (place := likely[0].place):
            usage = f"`{likely[0].usage}` appears {counted(likely[0].count, 'time')}"
            say(console, " " * (width + 28), (f"{usage}, e.g. {place}", "dim"))
