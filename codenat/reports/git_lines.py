"""Number the lines of findings as git does, for the tools that lay them over a diff.

codenat and editors read a lone CR as a line's end in a file that has no line feed. To git,
reviewdog and SARIF, such a file is one long line.
"""

from dataclasses import replace
from typing import TypeVar

from codenat.detect.results import Edit, Finding
from codenat.pipeline.results import Report
from codenat.sources.documents import Document

_Span = TypeVar("_Span", Finding, Edit)


def documents_of(report: Report) -> dict[str, Document]:
    """Return the files that have findings, as they were judged."""
    paths = {finding.path for finding in report.findings}
    contents = report._analysis.corpus.snapshot.tree.read(paths)
    return {path: Document(content) for path, content in contents if isinstance(content, bytes)}


def on_git_lines(report: Report) -> Report:
    """Return the report with the findings of each file without a line feed on its first line."""
    documents, findings = documents_of(report), []
    for finding in report.findings:
        if (document := documents.get(finding.path)) and b"\n" not in document.content:
            edits = [_on_first_line(edit, document) for edit in finding.edits]
            edits = [replace(edit, text=edit.text.replace("\n", "\r")) for edit in edits]
            finding = replace(_on_first_line(finding, document), edits=edits)
        findings.append(finding)
    return replace(report, findings=findings)


def _on_first_line(span: _Span, document: Document) -> _Span:
    start = document.offset(span.line, span.column)
    end = document.offset(span.end_line, span.end_column)
    return replace(span, line=1, column=start + 1, end_line=1, end_column=end + 1)
