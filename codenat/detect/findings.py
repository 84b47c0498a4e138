"""Decide which repairs are worth a person's attention, and write them up."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from codenat.cache import digest
from codenat.detect.evidence import Witness
from codenat.detect.judge import FLOOR, Repair
from codenat.detect.lines import Scored
from codenat.detect.results import Finding
from codenat.detect.scoring import Family
from codenat.detect.suppression import ignored_lines
from codenat.settings import Settings
from codenat.sources.snapshot import texts
from codenat.sources.text import UNDECODED
from codenat.syntax.corpus import Corpus
from codenat.syntax.stream import Stream
from codenat.syntax.words import bare

OLD_CODE, NEW_CODE = 0.0, -2.5
"""The suspicion that makes a finding. New code holds more slips than code that has been run."""
_NEW_CODE_BY_KIND = {"swap": -3.5, "literal": -3.5, "negation": -3.5}
"""Ordinary commits seldom look like a swap, and the other two are reported only on request."""
SENSITIVITY = {"low": 1.0, "normal": 0.0, "high": -1.0}
CONTENT_DIGITS = 16
"""A fingerprint's first digits stand for the line's content, and the rest for where it is."""


def threshold(settings: Settings, kind: str, is_new: bool) -> float:
    usual = _NEW_CODE_BY_KIND.get(kind, NEW_CODE) if is_new else OLD_CODE
    return usual + SENSITIVITY[settings.sensitivity]


def is_allowed(settings: Settings, stream: Stream, repair: Repair) -> bool:
    spelling = stream.spelling(repair.token)
    return spelling in settings.allow or bare(spelling) in settings.allow


def silence(family: Family, corpus: Corpus) -> None:
    """Clear the suspicion of would-be findings that a comment or the settings wave through."""
    settings = corpus.snapshot.settings
    lowest = min((threshold(settings, kind, is_new=True) for kind in settings.kinds), default=0)
    loud = {
        path: each
        for path, each in family.suspects.items()
        if each.suspicion.max(initial=FLOOR) >= lowest
    }
    for path, text in texts(corpus.snapshot.tree, loud).items():
        file, suspects = family.files[path], loud[path]
        quiet = ignored_lines(file.stream, text)
        quiet |= {
            line
            for line, repair in suspects.repairs.items()
            if is_allowed(settings, file.stream, repair) or _is_misread(file.stream, text, repair)
        }
        suspects.suspicion[np.isin(file.numbers, list(quiet))] = FLOOR
        for line in quiet:
            suspects.repairs.pop(line, None)


def distinct_repairs(repairs: list[Repair]) -> list[Repair]:
    """An unused variable is put to use by one edit, so only the best of those is kept."""
    best: dict[object, Repair] = {}
    for repair in sorted(repairs, key=lambda each: -each.suspicion):
        is_rival = "meant_unread" in repair.clues and "found_bound" in repair.clues
        best.setdefault(repair.definition if is_rival else repair, repair)
    return list(best.values())


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def _edit(stream: Stream, text: str, repair: Repair) -> Edit:
    token = repair.token
    if repair.kind == "swap":
        (a, b), (c, d) = (
            (int(stream.start[each[0]]), int(stream.end[each[-1]])) for each in repair.arguments
        )
        return Edit(a, d, text[c:d] + text[b:c] + text[a:b])
    start = int(stream.start[token])
    if repair.kind != "negation":
        return Edit(start, int(stream.end[token]), repair.word)
    operand = token + (not repair.word)
    negation = repair.word + " " * repair.word.isalpha()
    return Edit(start, int(stream.end[operand]), negation + stream.spelling(operand))


def _is_misread(stream: Stream, text: str, repair: Repair) -> bool:
    """An edit that holds or touches a byte that is not UTF-8 cannot be trusted, nor applied."""
    start, end, new = _edit(stream, text, repair)
    return UNDECODED in new + text[max(start - 1, 0) : end + 1]


def _finding(
    path: str, stream: Stream, text: str, start: int, end: int, kind: str, suspicion: float
) -> Finding:
    (line, column), (end_line, end_column) = stream.position(start), stream.position(end)
    content = digest(text[start:end].split()[0], *map(stream.spelling, stream.on_line(line)))
    return Finding(
        path,
        line,
        column,
        end_line,
        end_column,
        kind,
        text[start:end],
        None,
        round(suspicion, 4),
        "",
        [],
        content[:CONTENT_DIGITS],
    )


def repair_finding(
    path: str, stream: Stream, text: str, repair: Repair, witness: Witness
) -> Finding:
    edit, clauses = _edit(stream, text, repair), witness.clauses(repair)
    evidence, meant = "; ".join(clause.text for clause in clauses), " ".join(edit.text.split())
    return replace(
        _finding(path, stream, text, edit.start, edit.end, repair.kind, repair.suspicion),
        suggestion=edit.text,
        message=f"Did you mean `{meant}`? {evidence[0].upper()}{evidence[1:]}.",
        evidence=[clause.place for clause in clauses if clause.place],
    )


def unnatural_finding(
    path: str, file: Scored, text: str, line: int, z: float, suspicion: float
) -> Finding:
    stream, tokens = file.stream, file.stream.on_line(line)
    token = tokens[int(np.argmax(file.bits[tokens]))]
    span = int(stream.start[token]), int(stream.end[token])
    message = (
        f"This line is unusual for its kind (z = {z:.1f}); "
        f"`{stream.spelling(token)}` surprises most, at {file.bits[token]:.0f} bits."
    )
    return replace(_finding(path, stream, text, *span, "unnatural", suspicion), message=message)


def fingerprinted(findings: list[Finding]) -> Iterator[Finding]:
    """Complete the fingerprints of one file's findings: distinct, and free of line numbers."""
    seen: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda each: each.line):
        seen[finding.fingerprint] += 1
        place = digest(finding.path, str(seen[finding.fingerprint]))[:CONTENT_DIGITS]
        yield replace(finding, fingerprint=finding.fingerprint + place)
