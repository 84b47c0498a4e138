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
    places = [each.place for hunk in review.hunks for each in hunk.read_first]
    excerpts = iter(review._analysis.excerpts(places))
    return ((hunk, [(n, next(excerpts)) for n in hunk.read_first]) for hunk in review.hunks)


def _rest(review: Review) -> str:
    more = review._hunks - len(review.hunks)
    return f"{counted(more, 'more hunk')} with less risk: raise --top to list them." * bool(more)


def show_review(console: Console, review: Review) -> None:
    say(console, (summaries.change_of(review), "bold"))
    if review.findings:
        heading(console, "Findings")
        show_findings(console, review)
    if review.hunks:
        heading(console, "Hunks by risk", _ORDER)
    findings = {each.place: each for each in review.findings}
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
    if rest := _rest(review):
        console.print()
        say(console, rest)


def review_markdown(review: Review) -> str:
    blocks = [f"### codenat: {summaries.change_of(review)}", *markdown.findings_markdown(review)]
    listed = list(with_excerpts(review))[: markdown.MOST_LISTED]
    blocks += [f"The hunks by risk are {_ORDER}."] * bool(listed)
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
