"""A scan in the terminal: its findings, the places worth reading, and a summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from rich.console import Console

from codenat.pipeline.analysis import Excerpt
from codenat.pipeline.results import File, Function, Line, Report, is_note
from codenat.reports.source import SURPRISING_BITS
from codenat.reports.summaries import (
    dependencies_of,
    findings_heading,
    history_of,
    name_of,
    names_of,
    sizes_of,
    tally_of,
    unread_dependencies_of,
    unread_of,
)
from codenat.reports.terminal import heading, say, show_findings, show_line
from codenat.risk.reasons import are_telling, in_words
from codenat.sources.exclusions import is_test
from codenat.sources.omissions import BY_DESIGN
from codenat.wording import counted

MOST_PLACES, _MOST_OF_A_FILE = 10, 2
_FILES_SHOWN = 5
_FEWEST_LINES = 50  # A short file has had no time to teach the model its own names.
_LEGEND = (
    "Risk is the chance of a fix within a year; "
    f"^ marks what is named, or {SURPRISING_BITS} bits or more."
)


def show_scan(console: Console, report: Report, sort: str | None, has_details: bool) -> None:
    """Print a scan. With a `sort`, all its lines are listed with their figures."""
    errors = [finding for finding in report.findings if not is_note(finding)]
    title, remark = findings_heading(replace(report, findings=errors))
    say(console, (title, "bold"), (f"  {remark}" if remark else "", "dim"))
    show_findings(console, report)
    if sort:
        _show_lines(console, report, sort)
    else:
        _show_places(console, report)
    if has_details:
        _show_files(console, report.files)
        _show_functions(console, report.functions)
        _show_details(console, report)
    console.print()
    say(console, _summary_line(report, has_details))


def _summary_line(report: Report, has_details: bool) -> str:
    """Count the findings and the code, and say how much could not be checked."""
    summary = report.summary
    parts = [f"{tally_of(report.findings).capitalize()} in {counted(summary.files, 'file')}"]
    gaps = {
        "dependency": ("dependencies", "not read", len(summary.unread_dependencies)),
        "file": (
            "files",
            "left out",
            len(report.skipped) + sum(one.files for one in summary.unread),
        ),
    }
    parts += (f"{counted(n, noun, plural)} {fate}" for noun, (plural, fate, n) in gaps.items() if n)
    steps = ["`codenat fix` offers repairs"] if report.findings else []
    steps += [] if has_details else ["--details says more"]
    return f"{'; '.join(parts)}. {', and '.join(steps)}{'.' * bool(steps)}".strip()


def _worth_reading(report: Report) -> Iterator[tuple[Line, Excerpt]]:
    """Yield the riskiest lines that have a reason and no finding, and few of any one file."""
    found, shown = {finding.place for finding in report.findings}, Counter[str]()
    lines = [line for line in report.lines if line.place not in found]
    excerpts = report._analysis.excerpts([line.place for line in lines])
    for line, excerpt in zip(lines, excerpts, strict=True):
        has_room = shown[line.path] < _MOST_OF_A_FILE or len(report.files) < MOST_PLACES
        if are_telling(excerpt.reasons) and has_room:
            shown[line.path] += 1
            yield line, excerpt


def _show_places(console: Console, report: Report) -> None:
    if places := list(islice(_worth_reading(report), MOST_PLACES)):
        heading(console, "Worth reading", "not findings, but where a later fix is likeliest")
    for line, excerpt in places:
        say(console, (str(line.place), "cyan"), f"  {in_words(excerpt.reasons)}")
        show_line(console, excerpt, None, is_plain=True)


def _show_lines(console: Console, report: Report, sort: str) -> None:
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


def _show_details(console: Console, report: Report) -> None:
    """Print what was read, and what was not."""
    summary = report.summary
    heading(console, sizes_of(summary), f"{summary.bits_per_token:.2f} bits per token")
    say(console, history_of(summary))
    say(console, names_of(summary))
    if summary.dependencies:
        say(console, dependencies_of(summary))
    for unread in unread_dependencies_of(summary):
        say(console, unread)
    _show_skipped(console, report)
    if summary.unread:
        say(console, unread_of(summary))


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
