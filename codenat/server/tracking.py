"""Findings that stay with their lines while a buffer is edited."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codenat.detect.results import Finding
from codenat.sources.drafts import DraftText
from codenat.sources.text import line_starts


class TrackedFinding(NamedTuple):
    """A finding with the text of its lines, by which it is found again after an edit."""

    finding: Finding
    lines: str  # The whole lines that it is about, as the editor has them.
    offset: int  # Where they start.
    span: tuple[int, int]  # Of the finding, in them.
    judged: str  # The whole text in which it was found.

    @property
    def start(self) -> int:
        """The offset in the editor's text at which the finding starts."""
        return self.offset + self.span[0]

    @property
    def end(self) -> int:
        """The offset in the editor's text at which the finding ends."""
        return self.offset + self.span[1]


def tracked(findings: Iterable[Finding], draft: DraftText, text: str) -> Iterator[TrackedFinding]:
    """Yield findings of a draft with their lines in `text`, the buffer that it was made from."""
    starts = [*line_starts(draft.text), len(draft.text) + 1]
    for finding in findings:
        first, last = starts[finding.line - 1], starts[finding.end_line - 1]
        inward = (
            first,
            first + finding.column - 1,
            last + finding.end_column - 1,
            starts[finding.end_line] - 1,
        )
        offset, start, end, stop = map(draft.outward, inward)
        yield TrackedFinding(
            finding, text[offset:stop], offset, (start - offset, end - offset), draft.text
        )


def relocated(findings: Iterable[TrackedFinding], text: str) -> Iterator[TrackedFinding]:
    """Move each finding to the nearest lines that still read as its own did, or else drop it.

    If lines that read alike have a finding each, those keep their order.
    """
    alike: dict[tuple[str, tuple[int, int]], list[TrackedFinding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: finding.offset):
        alike[finding.lines, finding.span].append(finding)
    for (lines, _), group in alike.items():
        pattern = rf"(?<![^\r\n\ufeff]){re.escape(lines)}(?![^\r\n])"
        offsets = [match.start() for match in re.finditer(pattern, text)]
        for later, finding in zip(range(len(group) - 1, -1, -1), group, strict=True):
            if choices := offsets[: max(len(offsets) - later, 1)]:
                offset = min(choices, key=lambda choice: abs(choice - finding.offset))
                offsets = offsets[offsets.index(offset) + 1 :]
                yield finding._replace(offset=offset)
