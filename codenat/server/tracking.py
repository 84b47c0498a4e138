"""Findings that stay with their lines while a buffer is edited."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codenat.detect.results import Finding
from codenat.sources.drafts import Draft


class TrackedFinding(NamedTuple):
    finding: Finding
    lines: str  # The whole lines that it is about, as the editor has them.
    offset: int  # Where they start.
    span: tuple[int, int]  # Of the finding, in them.
    judged: str  # The whole text in which it was found.

    @property
    def start(self) -> int:
        return self.offset + self.span[0]

    @property
    def end(self) -> int:
        return self.offset + self.span[1]


def tracked(findings: Iterable[Finding], draft: Draft, text: str) -> Iterator[TrackedFinding]:
    starts = [0, *(each.end() for each in re.finditer("\n", draft.text)), len(draft.text) + 1]
    for each in findings:
        first, last = starts[each.line - 1], starts[each.end_line - 1]
        inward = (
            first,
            first + each.column - 1,
            last + each.end_column - 1,
            starts[each.end_line] - 1,
        )
        offset, start, end, stop = map(draft.outward, inward)
        yield TrackedFinding(
            each, text[offset:stop], offset, (start - offset, end - offset), draft.text
        )


def relocated(findings: Iterable[TrackedFinding], text: str) -> Iterator[TrackedFinding]:
    """Move each finding to the nearest lines that still read as its own did, or else drop it.

    If lines that read alike have a finding each, those keep their order.
    """
    alike: dict[tuple[str, tuple[int, int]], list[TrackedFinding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda each: each.offset):
        alike[finding.lines, finding.span].append(finding)
    for (lines, _), own in alike.items():
        pattern = rf"(?<![^\r\n\ufeff]){re.escape(lines)}(?![^\r\n])"
        offsets = [each.start() for each in re.finditer(pattern, text)]
        for later, finding in zip(range(len(own) - 1, -1, -1), own, strict=True):
            if choices := offsets[: max(len(offsets) - later, 1)]:
                offset = min(choices, key=lambda each: abs(each - finding.offset))
                offsets = offsets[offsets.index(offset) + 1 :]
                yield finding._replace(offset=offset)
