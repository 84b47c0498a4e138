"""Findings for a pull request: reviewdog's diagnostics, and a summary in Markdown."""

import re
from collections.abc import Iterator

from codenat.pipeline.results import Report
from codenat.pipeline.verdict import is_note, notes_last
from codenat.reports.escaping import printable
from codenat.reports.summaries import tally_of
from codenat.wording import counted

MOST_LISTED = 100
"""With the longest line below, a summary stays under the 1 MiB that GitHub takes."""
_LONGEST_LINE, _LONGEST_MESSAGE = 300, 1000


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(each) + 1 for each in re.findall("`+", text))])


def code(text: str) -> str:
    """Return a code span, in which nothing is markup, a link or a mention."""
    fence, text = _fence(text, 1), printable(text)
    padding = " " * (fence != "`" or not text)
    return f"{fence}{padding}{text}{padding}{fence}"


def block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}\n{printable(text.strip()[:_LONGEST_LINE])}\n{fence}"


def prose(message: str) -> str:
    """A message quotes code in backticks. If that code has some too, all of it is shown as code."""
    parts = (message := message[:_LONGEST_MESSAGE]).split("`")
    words = "".join(parts[::2])
    if len(parts) % 2 == 0 or not all(parts[1:-1]) or re.search(r"@|#\d|://|www\.", words):
        return code(message)
    return "".join(
        code(each) if n % 2 else re.sub(r"[\\*_\[\]<>&~|$!#]", r"\\\g<0>", printable(each))
        for n, each in enumerate(parts)
    )


def findings_markdown(report: Report) -> Iterator[str]:
    listed = notes_last(report.findings)[:MOST_LISTED]
    excerpts = report._analysis.excerpts([each.place for each in listed], with_reasons=False)
    for each, excerpt in zip(listed, excerpts, strict=True):
        level = "##### Note:" if is_note(each) else "####"
        yield f"{level} {code(str(each.place))} {each.kind}, {each.confidence}"
        yield block(excerpt.text)
        yield prose(each.message)
    if more := len(report.findings) - len(listed):
        yield f"The other formats list {counted(more, 'more finding')}."
    if listed:
        yield "If a line is as you meant it, add the comment `codenat: ignore`."


def to_markdown(report: Report) -> str:
    title = f"### codenat: {tally_of(report.findings)} in {counted(report.summary.lines, 'line')}"
    return "\n\n".join([title, *findings_markdown(report)]) + "\n"
