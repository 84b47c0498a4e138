"""Turn the broken references that the user wants to hear of into findings."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

from codenat.detect.findings import CONTENT_DIGITS, content_of_line
from codenat.detect.messages import composed
from codenat.detect.policy import Policy, is_allowed, silenced_lines
from codenat.detect.registry import PAGES
from codenat.detect.results import Cause, Diagnosis, Edit, Finding
from codenat.detect.thresholds import THRESHOLDS, confidence_of
from codenat.references.project_files import ProjectFiles
from codenat.references.results import BrokenReference
from codenat.sources.embedded import as_written
from codenat.sources.places import Places
from codenat.sources.resources import Purpose, ResourceType
from codenat.sources.text import UNDECODED, line_starts
from codenat.storage.cache import digest
from codenat.syntax.ignores import IGNORE

_ONLY_A_COMMENT = re.compile(r"\s*(?:#|;|//|<!--|\{#|\{\{--|<%#|@\*|\{/\*|\.\. |\[//\]:)")


def silenced_in_resource(text: str, resource: ResourceType, kind: str) -> Collection[int]:
    """Return the lines of a resource that comments silence for a kind of finding.

    A comment silences its own line or, standing alone, the next one that is not blank. In docs
    that is the next paragraph, since no comment can stand inside a block of code.
    """
    lines, silenced = text.split("\n") if "codenat" in text.lower() else [], set[int]()
    for number, line in enumerate(lines, 1):
        if not (match := IGNORE.search(line)):
            continue
        named = (match["kinds"] or "").lower().replace(",", " ").split()
        if named and kind not in named and all(word in PAGES for word in named):
            continue
        if match["file"]:
            return range(1, len(lines) + 1)
        silenced.add(number)
        if _ONLY_A_COMMENT.match(line):
            silenced.update(_lines_after(lines, number, resource.purpose is Purpose.DOCS))
    return silenced


def _lines_after(lines: Sequence[str], number: int, is_paragraph: bool) -> range:
    """Return the number of the first line with text after one, or those of its paragraph."""
    first = next((at for at in range(number, len(lines)) if lines[at].strip()), len(lines))
    stop = first + 1
    while is_paragraph and stop < len(lines) and lines[stop].strip():
        stop += 1
    return range(first + 1, stop + 1)


class FileFindings:
    """Writes up the broken references of one file."""

    def __init__(self, files: ProjectFiles, path: str, places: Places) -> None:
        self._path, self._places, self._text = path, places, files.text(path)
        self._settings, self._starts = files.snapshot.settings, line_starts(self._text)
        self._module, self._resource = files.module(path), files.snapshot.resources.get(path)

    def line_at(self, offset: int) -> int:
        """Return the number of the line that holds an offset."""
        return bisect_right(self._starts, offset)

    def of(
        self, references: Sequence[BrokenReference], policy: Policy, new: Collection[int] | None
    ) -> Iterator[Finding]:
        """Yield a finding for each reference that passes. `new` holds the new lines, or is None."""
        silenced = {kind: self._silenced(kind) for kind in {found.kind for found in references}}
        for reference in references:
            line, least = self.line_at(reference.start), THRESHOLDS[reference.proof]
            is_new = new is None or line in new or reference.kind == "stale"
            threshold = (least.possible if is_new else least.old_code) + policy.shift
            words = (reference.subject, self._text[reference.start : reference.end])
            is_wanted = reference.kind in policy.kinds and line not in silenced[reference.kind]
            is_wanted &= not any(is_allowed(self._settings, word) for word in words)
            if is_wanted and reference.suspicion >= threshold:
                yield self._finding(reference, line)

    def _silenced(self, kind: str) -> set[int]:
        lines = silenced_lines(self._module.stream, kind) if self._module else set()
        if self._resource:
            lines.update(silenced_in_resource(self._text, self._resource, kind))
        return lines

    def _finding(self, reference: BrokenReference, line: int) -> Finding:
        path, start, end, suggestion = (
            self._path,
            reference.start,
            reference.end,
            reference.suggestion,
        )
        cells, place = self._places.cells(path), self._places.of(path, line)
        column = start - self._starts[line - 1] + 1
        corners = cells.span(start, end) if cells else (line, column, line, column + end - start)
        if suggestion and UNDECODED in suggestion:
            suggestion = None
        message = composed(reference.claim, suggestion, reference.evidence, self._places)
        return Finding(
            path,
            *corners,
            kind=reference.kind,
            found=self._text[start:end],
            suggestion=suggestion,
            suspicion=round(reference.suspicion, 4),
            message=message.text,
            evidence=message.places,
            fingerprint=self._content(start, end, line),
            confidence=confidence_of(reference.proof, reference.suspicion),
            cell=place.cell,
            cell_line=place.cell_line,
            edits=[Edit(*corners, as_written(path, suggestion))] if suggestion else [],
            _diagnosis=Diagnosis(Cause.MENTION, reference.doubt) if suggestion else None,
            _subject=reference.subject,
        )

    def _content(self, start: int, end: int, line: int) -> str:
        """Return half of a fingerprint. In code, it is that of any finding on the token."""
        if self._module:
            stream = self._module.stream
            token = int(stream.end.searchsorted(start, "right"))
            if token < len(stream) and stream.start[token] <= start:
                marked = self._text[stream.start[token] : stream.end[token]]
                return content_of_line(marked, stream, stream.line.item(token))
        stop = self._starts[line] if line < len(self._starts) else None
        words = re.findall(r"\w+", self._text[self._starts[line - 1] : stop])
        return digest(self._text[start:end], *words)[:CONTENT_DIGITS]


def without_twins(findings: Sequence[Finding]) -> list[Finding]:
    """Keep one of the findings that mark the same text: the surest, or the one that knows most.

    What a change did says more than a table, and a table more than the counts.
    """

    def merit(finding: Finding) -> tuple[bool, ...]:
        is_stale, is_sure = finding.kind == "stale", finding.confidence != "possible"
        has_repair = is_stale and is_sure and bool(finding.edits)
        return (
            is_stale,
            has_repair,
            finding.confidence == "certain",
            is_sure,
            bool(finding._subject),
        )

    kept: dict[tuple[str, int], list[Finding]] = {}
    for finding in sorted(findings, key=merit, reverse=True):
        on_line = kept.setdefault((finding.path, finding.line), [])
        if not any(_are_twins(finding, other) for other in on_line):
            on_line.append(finding)
    return [finding for on_line in kept.values() for finding in on_line]


def _are_twins(one: Finding, other: Finding) -> bool:
    is_apart = one.end_column <= other.column or other.end_column <= one.column
    return bool(one._subject or other._subject) and not is_apart
