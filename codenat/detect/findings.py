"""Write up the chosen candidates as findings, with fingerprints."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from codenat.detect.candidates import Candidate
from codenat.detect.evidence import Clause, Evidence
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
_MOST_CLAUSES = 2


def _corners(
    path: str, stream: Stream, places: Places, start: int, end: int
) -> tuple[int, int, int, int]:
    """Return the line and column, in the file, of both ends of a span of its stream."""
    cells = places.cells(path)
    return cells.span(start, end) if cells else (*stream.position(start), *stream.position(end))


def _finding(
    path: str,
    stream: Stream,
    text: str,
    places: Places,
    span: tuple[int, int],
    kind: str,
    suspicion: float,
) -> Finding:
    (start, end), line = span, stream.position(span[0])[0]
    place, corners = places.of(path, line), _corners(path, stream, places, start, end)
    content = digest(text[start:end].split()[0], *map(stream.spelling, stream.on_line(line)))
    return Finding(
        path,
        *corners,
        kind,
        text[start:end],
        None,
        round(suspicion, 4),
        "",
        [],
        content[:CONTENT_DIGITS],
        cell=place.cell,
        cell_line=place.cell_line,
    )


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""


def finding_of(candidate: Candidate, evidence: Evidence, text: str, places: Places) -> Finding:
    """Write a candidate up, with the edits that repair it."""
    from codenat.detect.repairs.editor import repair_of  # It loads the parser.

    path, stream, diagnosis = evidence.path, evidence.stream, candidate.diagnosis
    edits, suggestion, obstacle = repair_of(candidate, evidence.module, text)
    clauses = [
        each.moved(places.of(each.place.path, each.place.line)) if each.place else each
        for each in islice(candidate.explain(evidence), _MOST_CLAUSES)
    ]
    if obstacle:
        clauses = [Clause(obstacle), *(each for each in clauses if each.text != candidate.claim)]
        diagnosis = diagnosis and diagnosis._replace(doubt=obstacle)
    opening = (
        _sentence(candidate.claim)
        if suggestion is None
        else f"Did you mean `{' '.join(str(suggestion).split())}`?"
    )
    span = int(stream.start[candidate.span[0]]), int(stream.end[candidate.span[-1]])
    return replace(
        _finding(path, stream, text, places, span, candidate.kind, candidate.suspicion),
        suggestion=suggestion or None,
        message=f"{opening} {_sentence('; '.join(each.text for each in clauses))}".rstrip(),
        evidence=list(dict.fromkeys(each.place for each in clauses if each.place)),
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
    stream, tokens = file.stream, file.stream.on_line(line)
    token = tokens[int(np.argmax(file.bits[tokens]))]
    span = int(stream.start[token]), int(stream.end[token])
    message = (
        f"This line is unusual for its kind (z = {z:.1f}); "
        f"`{stream.spelling(token)}` surprises most, at {file.bits[token]:.0f} bits."
    )
    return replace(
        _finding(path, stream, text, places, span, UNNATURAL, suspicion), message=message
    )


def fingerprinted(findings: list[Finding]) -> Iterator[Finding]:
    """Complete the fingerprints of one file's findings: distinct, and free of line numbers."""
    seen: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda each: (each.line, each.column)):
        seen[finding.fingerprint] += 1
        place = digest(finding.path, str(seen[finding.fingerprint]))[:CONTENT_DIGITS]
        yield replace(finding, fingerprint=finding.fingerprint + place)
