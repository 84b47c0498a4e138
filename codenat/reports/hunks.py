"""A review in the terminal and in Markdown."""

from collections.abc import Iterator

from rich.console import Console

from codenat.pipeline.analysis import Excerpt
from codenat.pipeline.results import Hunk, Pointer, Review
from codenat.reports import markdown, summaries
from codenat.reports.terminal import heading, say, show_findings, show_line
from codenat.wording import counted

_ORDER = "an order to read in, not alarms"


def with_excerpts(review: Review) -> Iterator[tuple[Hunk, list[tuple[Pointer, Excerpt]]]]:
    """Yield each hunk with its lines to read first, each of them beside its source."""
    places = [pointer.place for hunk in review.hunks for pointer in hunk.read_first]
    excerpts = iter(review._analysis.excerpts(places))
    for hunk in review.hunks:
        yield hunk, [(pointer, next(excerpts)) for pointer in hunk.read_first]


def show_review(console: Console, review: Review) -> None:
    """Print a change's findings, and then its hunks by risk."""
    say(console, (summaries.change_of(review), "bold"), f": {review._analysis.sources.subject}")
    if review.findings:
        heading(console, "Findings")
        show_findings(console, review)
    if review.hunks:
        heading(console, "Hunks by risk", _ORDER)
    findings = {finding.place: finding for finding in review.findings}
    for number, (hunk, pointers) in enumerate(with_excerpts(review), 1):
        console.print()
        name = f" in {name}" if (name := summaries.name_of(hunk)) else ""
        about = f"  {summaries.share_of(hunk, review)}"
        say(
            console,
            f"{number}. ",
            (summaries.range_of(hunk), "cyan"),
            (name, "bold"),
            (about, "dim"),
        )
        for pointer, excerpt in pointers:
            say(console, f"  line {pointer.cell_line or pointer.line}: {pointer.reason}")
            show_line(console, excerpt, findings.get(pointer.place), is_plain=True)
    if more := review._hunks - len(review.hunks):
        console.print()
        say(console, f"{counted(more, 'more hunk')} with less risk: raise --top to list them.")


def review_markdown(review: Review) -> str:
    """Return a change's findings and its hunks by risk, as a comment for a pull request."""
    blocks = [f"### codenat: {summaries.change_of(review)}", *markdown.findings_markdown(review)]
    listed = list(with_excerpts(review))[: markdown.MOST_LISTED]
    if listed:
        blocks.append(f"The hunks by risk are {_ORDER}.")
    for number, (hunk, pointers) in enumerate(listed, 1):
        name = f" in {markdown.code(name)}" if (name := summaries.name_of(hunk)) else ""
        place = markdown.code(summaries.range_of(hunk))
        blocks.append(f"#### {number}. {place}{name}: {summaries.share_of(hunk, review)}")
        for pointer, excerpt in pointers:
            reason = markdown.prose(pointer.reason)
            blocks += (
                f"Line {pointer.cell_line or pointer.line}: {reason}",
                markdown.block(excerpt.text),
            )
    if more := review._hunks - len(listed):
        blocks.append(f"{counted(more, 'more hunk')} with less risk.")
    return "\n\n".join(blocks) + "\n"
