"""Findings for CI systems: SARIF 2.1.0, GitHub's annotations, GitLab's code quality, reviewdog."""

import os
import re
from dataclasses import replace
from typing import TypeVar
from urllib.parse import quote

from codenat import __version__
from codenat.detect.registry import PAGES
from codenat.detect.results import Edit, Finding
from codenat.pipeline.results import Report, is_note, notes_last
from codenat.reports.data import indented_json
from codenat.reports.escaping import printable
from codenat.reports.markdown import prose
from codenat.sources.documents import Document

_HELP = "Compare the line with the evidence. If it is as meant, add the comment `codenat: ignore`."
_Span = TypeVar("_Span", Finding, Edit)


def _documents_of(report: Report) -> dict[str, Document]:
    """Return the files that have findings, as they were judged."""
    paths = {finding.path for finding in report.findings}
    contents = report._analysis.snapshot.tree.read(paths)
    return {path: Document(content) for path, content in contents if isinstance(content, bytes)}


def _on_git_lines(report: Report) -> list[Finding]:
    """Return a report's findings, with the notes last, and their lines numbered as git does.

    codenat and editors read a lone CR as a line's end in a file that has no line feed. To git,
    reviewdog and SARIF, such a file is one long line.
    """
    documents, findings = _documents_of(report), []
    for finding in notes_last(report.findings):
        if (document := documents.get(finding.path)) and b"\n" not in document.content:
            edits = [_on_first_line(edit, document) for edit in finding.edits]
            edits = [replace(edit, text=edit.text.replace("\n", "\r")) for edit in edits]
            finding = replace(_on_first_line(finding, document), edits=edits)
        findings.append(finding)
    return findings


def _on_first_line(span: _Span, document: Document) -> _Span:
    """Return a finding or an edit with its place counted as if the file were one line."""
    start = document.offset(span.line, span.column)
    end = document.offset(span.end_line, span.end_column)
    return replace(span, line=1, column=start + 1, end_line=1, end_column=end + 1)


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}


def _message(text: str) -> dict[str, str]:
    """Return a SARIF message. There, square brackets can make a link, and braces a placeholder."""
    text = printable(text)
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _region(span: Finding | Edit) -> dict[str, int]:
    return {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }


def _result(finding: Finding) -> dict[str, object]:
    """Return a finding as a SARIF result."""
    artifact, region = _artifact(finding.path), _region(finding)
    result: dict[str, object] = {
        "ruleId": finding.kind,
        "ruleIndex": list(PAGES).index(finding.kind),
        "level": "note" if is_note(finding) else "warning",
        "message": _message(finding.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "relatedLocations": [
            {
                "id": number,
                "physicalLocation": {
                    "artifactLocation": _artifact(place.path),
                    "region": {"startLine": place.line},
                },
            }
            for number, place in enumerate(finding.evidence, 1)
        ],
        "partialFingerprints": {"codenat/v1": finding.fingerprint},
        "properties": {"suspicion": finding.suspicion, "confidence": finding.confidence},
    }
    if finding.edits:
        replacements = [
            {"deletedRegion": _region(edit), "insertedContent": {"text": edit.text}}
            for edit in finding.edits
        ]
        change = {"artifactLocation": artifact, "replacements": replacements}
        result["fixes"] = [
            {"description": _message("Apply the repair"), "artifactChanges": [change]}
        ]
    return result


def to_sarif(report: Report) -> str:
    """Return the findings as a SARIF log, which has a rule for every kind."""
    rules = [
        {
            "id": kind,
            "shortDescription": _message(short),
            "fullDescription": _message(full),
            "help": _message(f"{full} {_HELP}"),
        }
        for kind, (short, full, _) in PAGES.items()
    ]
    run = {
        "tool": {"driver": {"name": "codenat", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, _on_git_lines(report))),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return indented_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _escaped(text: str, also: str = "") -> str:
    """Escape text for a workflow command of GitHub's, with the characters in `also` too."""
    for character in "%\r\n" + also:
        text = text.replace(character, f"%{ord(character):02X}")
    return printable(text)


def to_github(report: Report) -> str:
    """Return the findings as workflow commands, which GitHub shows as annotations."""
    rows = []
    for finding in _on_git_lines(report):
        properties = {"file": finding.path, "line": finding.line, "endLine": finding.end_line}
        if finding.line == finding.end_line:  # GitHub takes columns within one line only.
            properties |= {"col": finding.column, "endColumn": finding.end_column}
        properties["title"] = f"codenat: {PAGES[finding.kind].title}"
        listed = ",".join(
            f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items()
        )
        level = "notice" if is_note(finding) else "warning"
        rows.append(f"::{level} {listed}::{_escaped(finding.message)}\n")
    return "".join(rows)


def to_gitlab(report: Report) -> str:
    """Return the findings as a report for GitLab's code quality widget."""
    issues = [
        {
            "description": printable(finding.message),
            "check_name": f"codenat/{finding.kind}",
            "fingerprint": finding.fingerprint,
            "severity": "minor" if finding.confidence == "possible" else "major",
            "location": {
                "path": finding.path,
                "lines": {"begin": finding.line, "end": finding.end_line},
            },
        }
        for finding in _on_git_lines(report)
    ]
    return indented_json(issues)


def _position(document: Document, line: int, column: int) -> dict[str, int]:
    """Return a place as reviewdog takes it, with the column counted in bytes."""
    at = document.byte_offset(document.offset(line, column))
    return {"line": line, "column": at - document.content.rfind(b"\n", 0, at)}


def _range(span: Finding | Edit, document: Document) -> dict[str, dict[str, int]]:
    return {
        "start": _position(document, span.line, span.column),
        "end": _position(document, span.end_line, span.end_column),
    }


def _suggested(finding: Finding) -> list[Edit]:
    """Return a repair's edit, if it is the only one and lies on the finding's lines.

    A click applies one suggestion, which would leave a longer repair half done. And reviewdog
    cannot post one for a line outside the diff, where an import would usually go.
    """
    lines = [(edit.line, edit.end_line) for edit in finding.edits]
    return finding.edits if lines == [(finding.line, finding.end_line)] else []


def _diagnostic(finding: Finding, document: Document) -> dict[str, object]:
    """Return a finding as a diagnostic of reviewdog's."""
    return {
        "message": prose(finding.message),  # It is posted as Markdown.
        "location": {"path": finding.path, "range": _range(finding, document)},
        "severity": "INFO" if is_note(finding) else "WARNING",
        "code": {"value": finding.kind},
        "suggestions": [
            {"range": _range(edit, document), "text": edit.text} for edit in _suggested(finding)
        ],
    }


def to_rdjson(report: Report) -> str:
    """Return the findings as reviewdog's diagnostics, which it posts as review comments."""
    documents = _documents_of(report)
    diagnostics = [
        _diagnostic(finding, documents[finding.path]) for finding in _on_git_lines(report)
    ]
    return indented_json({"source": {"name": "codenat"}, "diagnostics": diagnostics})
