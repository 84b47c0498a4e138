"""Findings for a pull request: reviewdog's diagnostics, and a summary in Markdown."""

import re
from collections.abc import Iterator

from codenat.detect.results import Finding
from codenat.reports.data import indented_json
from codenat.reports.printable import printable
from codenat.reports.summaries import tally_of
from codenat.scan.results import Report
from codenat.scan.verdict import is_note, notes_last
from codenat.sources.documents import Document
from codenat.sources.embedded import as_written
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


def _position(document: Document, line: int, column: int) -> dict[str, int]:
    """Reviewdog counts a column in bytes, and lines as git does: a lone CR ends none."""
    at = document.byte_offset(document.offset(line, column))
    line = line if b"\n" in document.content else 1
    return {"line": line, "column": at - document.content.rfind(b"\n", 0, at)}


def _diagnostic(finding: Finding, document: Document) -> dict[str, object]:
    span = {
        "start": _position(document, finding.line, finding.column),
        "end": _position(document, finding.end_line, finding.end_column),
    }
    meant = finding.suggestion and as_written(finding.path, finding.suggestion)
    return {
        "message": prose(finding.message),  # It is posted as Markdown.
        "location": {"path": finding.path, "range": span},
        "severity": "INFO" if is_note(finding) else "WARNING",
        "code": {"value": finding.kind},
        "suggestions": [] if meant is None else [{"range": span, "text": meant}],
    }


def to_rdjson(report: Report) -> str:
    read = report._analysis.corpus.snapshot.tree.read({each.path for each in report.findings})
    documents = {path: Document(content) for path, content in read if isinstance(content, bytes)}
    diagnostics = [_diagnostic(each, documents[each.path]) for each in report.findings]
    return indented_json({"source": {"name": "codenat"}, "diagnostics": diagnostics})
