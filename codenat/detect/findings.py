"""Write up the chosen candidates as findings: place, message, edits and fingerprint."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from codenat.detect.analyses.usages import Usages
from codenat.detect.candidates import Candidate
from codenat.detect.messages import message_of
from codenat.detect.registry import UNNATURAL
from codenat.detect.results import Edit, Finding
from codenat.detect.thresholds import confidence
from codenat.ngram.lines import Scored
from codenat.sources.embedded import as_written
from codenat.sources.places import Places
from codenat.storage.cache import digest
from codenat.syntax.stream import Stream

CONTENT_DIGITS = 16
"""A fingerprint's first digits stand for the line's content, and the rest for where it is."""


def finding_of(candidate: Candidate, usages: Usages, text: str, places: Places) -> Finding:
    """Write a candidate up, with the edits that repair it. `text` is that of its file."""
    from codenat.detect.repairs.editor import repair_of  # It loads the parser.

    path, stream, diagnosis = usages.path, usages.stream, candidate.diagnosis
    edits, suggestion, obstacle = repair_of(candidate, usages.module, text)
    if diagnosis and obstacle:
        diagnosis = diagnosis._replace(doubt=obstacle)
    message = message_of(candidate, suggestion, obstacle, usages, places)
    return replace(
        _located(path, stream, text, places, candidate.span, candidate.kind, candidate.suspicion),
        suggestion=suggestion or None,
        message=message.text,
        evidence=message.places,
        confidence=confidence(candidate),
        edits=[
            Edit(*_corners(path, stream, places, edit.start, edit.end), as_written(path, edit.text))
            for edit in edits
        ],
        _diagnosis=diagnosis,
    )


def unnatural_finding(
    path: str, file: Scored, text: str, places: Places, line: int, z: float, suspicion: float
) -> Finding:
    """Return the finding that `--max-z` asks for. It marks the line's most surprising token."""
    stream, tokens = file.stream, file.stream.on_line(line)
    token = tokens[int(np.argmax(file.bits[tokens]))]
    message = (
        f"This line is unusual for its kind (z = {z:.1f}); "
        f"`{stream.spelling(token)}` surprises most, at {file.bits[token]:.0f} bits."
    )
    finding = _located(path, stream, text, places, range(token, token + 1), UNNATURAL, suspicion)
    return replace(finding, message=message)


def fingerprinted(findings: list[Finding]) -> Iterator[Finding]:
    """Complete the fingerprints of one file's findings: distinct, and free of line numbers."""
    seen: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda finding: (finding.line, finding.column)):
        seen[finding.fingerprint] += 1
        place = digest(finding.path, str(seen[finding.fingerprint]))[:CONTENT_DIGITS]
        yield replace(finding, fingerprint=finding.fingerprint + place)


def content_of_line(marked: str, stream: Stream, line: int) -> str:
    """Return the first half of a fingerprint, for some marked text on a line of code."""
    return digest(marked.split()[0], *map(stream.spelling, stream.on_line(line)))[:CONTENT_DIGITS]


def _located(
    path: str, stream: Stream, text: str, places: Places, span: range, kind: str, suspicion: float
) -> Finding:
    """Return a finding on some tokens, with no message yet, and half of its fingerprint."""
    start, end = int(stream.start[span[0]]), int(stream.end[span[-1]])
    line = stream.position(start)[0]
    place = places.of(path, line)
    return Finding(
        path,
        *_corners(path, stream, places, start, end),
        kind=kind,
        found=text[start:end],
        suggestion=None,
        suspicion=round(suspicion, 4),
        message="",
        evidence=[],
        fingerprint=content_of_line(text[start:end], stream, line),
        cell=place.cell,
        cell_line=place.cell_line,
    )


def _corners(
    path: str, stream: Stream, places: Places, start: int, end: int
) -> tuple[int, int, int, int]:
    """Return the line and column, in the file, of both ends of a span of its stream."""
    cells = places.cells(path)
    return cells.span(start, end) if cells else (*stream.position(start), *stream.position(end))
