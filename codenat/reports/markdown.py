"""Findings as Markdown, for a pull request or the summary of a CI job."""

import re
from collections.abc import Iterator

from codenat.pipeline.results import Report, is_note, notes_last
from codenat.reports.escaping import printable
from codenat.reports.summaries import tally_of
from codenat.wording import counted

MOST_LISTED = 100
"""With the longest line below, a summary stays under the 1 MiB that GitHub takes."""
_LONGEST_LINE, _LONGEST_MESSAGE = 300, 1000


def _fence(text: str, least: int) -> str:
    """Return a run of at least `least` backticks, longer than any in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    """Return a code span, in which nothing is markup, a link or a mention."""
    fence, text = _fence(text, 1), printable(text)
    padding = " " * (fence != "`" or not text)
    return f"{fence}{padding}{text}{padding}{fence}"


def block(text: str) -> str:
    """Return a line of source as a fenced block, cut if it is long."""
    fence = _fence(text, 3)
    return f"{fence}\n{printable(text.strip()[:_LONGEST_LINE])}\n{fence}"


def prose(message: str) -> str:
    """Return a message as Markdown, in which only what it quotes in backticks is markup.

    If the quoted code has backticks too, or the words could make a link or a mention, all of it is
    shown as code.
    """
    parts = (message := message[:_LONGEST_MESSAGE]).split("`")
    words = "".join(parts[::2])
    if len(parts) % 2 == 0 or not all(parts[1:-1]) or re.search(r"@|#\d|://|www\.", words):
        return code(message)
    return "".join(
        code(part) if index % 2 else re.sub(r"[\\*_\[\]<>&~|$!#]", r"\\\g<0>", printable(part))
        for index, part in enumerate(parts)
    )


def findings_markdown(report: Report) -> Iterator[str]:
    """Yield the paragraphs that list the first findings, with the notes last."""
    listed = notes_last(report.findings)[:MOST_LISTED]
    excerpts = report._analysis.excerpts([finding.place for finding in listed], with_reasons=False)
    for finding, excerpt in zip(listed, excerpts, strict=True):
        level = "##### Note:" if is_note(finding) else "####"
        yield f"{level} {code(str(finding.place))} {finding.kind}, {finding.confidence}"
        yield block(excerpt.text)
        yield prose(finding.message)
    if more := len(report.findings) - len(listed):
        yield f"The other formats list {counted(more, 'more finding')}."
    if listed:
        yield "If a line is as you meant it, add the comment `codenat: ignore`."


def to_markdown(report: Report) -> str:
    """Return the findings under a heading that counts them."""
    title = f"### codenat: {tally_of(report.findings)} in {counted(report.summary.lines, 'line')}"
    return "\n\n".join([title, *findings_markdown(report)]) + "\n"
