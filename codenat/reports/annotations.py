"""Findings for CI systems: SARIF 2.1.0, GitHub workflow commands, GitLab code quality."""

import os
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from codenat import __version__
from codenat.detect.registry import PAGES
from codenat.detect.results import Edit, Finding
from codenat.pipeline.verdict import is_note
from codenat.reports.data import indented_json
from codenat.reports.printable import printable

_HELP = "Compare the line with the evidence. If it is as meant, add the comment `codenat: ignore`."


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets can make a link, and braces make a placeholder."""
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


def to_sarif(findings: Sequence[Finding]) -> str:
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
        "results": list(map(_result, findings)),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return indented_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _escaped(text: str, also: str = "") -> str:
    for character in "%\r\n" + also:
        text = text.replace(character, f"%{ord(character):02X}")
    return printable(text)


def to_github(findings: Sequence[Finding]) -> str:
    rows = []
    for each in findings:
        properties = {"file": each.path, "line": each.line, "endLine": each.end_line}
        if each.line == each.end_line:  # GitHub takes columns within one line only.
            properties |= {"col": each.column, "endColumn": each.end_column}
        properties["title"] = f"codenat: {PAGES[each.kind].title}"
        listed = ",".join(
            f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items()
        )
        level = "notice" if is_note(each) else "warning"
        rows.append(f"::{level} {listed}::{_escaped(each.message)}\n")
    return "".join(rows)


def to_gitlab(findings: Sequence[Finding]) -> str:
    issues = [
        {
            "description": printable(each.message),
            "check_name": f"codenat/{each.kind}",
            "fingerprint": each.fingerprint,
            "severity": "minor" if each.confidence == "possible" else "major",
            "location": {"path": each.path, "lines": {"begin": each.line, "end": each.end_line}},
        }
        for each in findings
    ]
    return indented_json(issues)


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "sarif": to_sarif,
    "github": to_github,
    "gitlab": to_gitlab,
}
