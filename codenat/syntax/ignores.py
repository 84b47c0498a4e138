"""The lines that `codenat: ignore` comments silence."""

import re
from dataclasses import replace

import numpy as np

from codenat.arrays import Bools, Ints
from codenat.syntax.brackets import CLOSERS, OPENERS, enclosing_brackets
from codenat.syntax.stream import Kind, Stream

IGNORE = re.compile(
    r"codenat\s*:\s*ignore(?P<file>[-_ ]file)?\b(?: ?\[(?P<kinds>[\w, -]+)\])?", re.IGNORECASE
)
"""The words of a comment that silences findings."""
_EVERY_KIND = ""


def with_ignores(stream: Stream, text: str) -> Stream:
    """Return the stream with the lines noted that its comments silence.

    A comment silences its own line or, standing alone, the next one with code. If that line is
    part of a wrapped statement, or of a wrapped item of a list, the whole of that is silenced: a
    formatter leaves the comment on its first line or its last.
    """
    if "codenat" not in text.lower() or not (marks := list(IGNORE.finditer(text))):
        return stream
    code = np.flatnonzero(stream.kind != Kind.LAYOUT)
    if not len(code):
        return stream
    lines, (start, end) = stream.line[code], stream.comments.T
    statements, by_kind = _Statements(stream), dict[str, set[int]]()
    for match in marks:
        comment = start.searchsorted(match.start(), "right") - 1
        first = lines.searchsorted(stream.position(match.start())[0])
        if comment < 0 or match.end() > end[comment] or (first == len(code) and not match["file"]):
            continue
        low, high = code[[0, -1]]
        if not match["file"]:
            last = lines.searchsorted(lines[first], "right") - 1
            low, high = statements.around(int(code[first]), int(code[last]))
        for kind in (match["kinds"] or "").lower().replace(",", " ").split() or [_EVERY_KIND]:
            by_kind.setdefault(kind, set()).update(range(stream.line[low], stream.line[high] + 1))
    ignored = np.array(sorted(by_kind.pop(_EVERY_KIND, ())), np.int32)
    ignored_kinds = {kind: sorted(kind_lines) for kind, kind_lines in by_kind.items()}
    return replace(stream, ignored=ignored, ignored_kinds=ignored_kinds)


class _Statements:
    """Where a stream's statements and the items of its lists end, as the tokens show it."""

    def __init__(self, stream: Stream) -> None:
        def spelled(*spellings: str) -> Bools:
            marks: Bools = stream.among(spellings) & (stream.kind != Kind.STRING)
            return marks

        opens, closes = spelled(*OPENERS), spelled(*CLOSERS)
        inside = enclosing_brackets(opens, closes)
        outside = np.append(-1, inside[:-1])  # For a closer, its opener.
        ends = (stream.kind == Kind.LAYOUT) & ~np.roll(closes, -1)
        ends |= spelled(";") & ~np.append(spelled("("), False)[inside]
        # Braces with a statement in them are a block, and no statement reaches across either.
        so_far = np.cumsum(ends)
        braces = np.flatnonzero(spelled("}") & (outside >= 0))
        blocks = braces[so_far[braces] > so_far[outside[braces]]]
        self._after = ends.copy()  # Whether a statement ends with each token.
        self._after[outside[blocks]] = self._after[blocks - 1] = True
        is_last = np.roll(stream.line, -1) > stream.line
        self._after[braces] |= (is_last & np.roll(stream.kind <= Kind.KEYWORD, -1))[braces]
        self._after[-1] = True
        self._ends: Ints = np.flatnonzero(self._after)
        self._depth: Ints = np.cumsum(opens.astype(np.int32) - closes) - opens
        self._commas, self._opens, self._closes = spelled(","), opens, closes

    def around(self, first: int, last: int) -> tuple[int, int]:
        """Widen a run of tokens to whole statements, or to whole items where it is in a list."""
        before, after = self._ends.searchsorted([first, last])
        start = int(self._ends[before - 1]) + 1 if before else 0
        stop = int(self._ends[after]) + 1
        level = self._depth[first : last + 1].min()
        depth = self._depth[start:stop]
        # A comma at the statement's own level, as in `a, b = c`, does not end an item.
        is_listed = level > depth.min() or self._opens[start - 1]
        parts = (depth < level) | (self._commas[start:stop] & (depth == level) & is_listed)
        borders = start + np.flatnonzero(parts)
        earlier, later = borders[borders < first], borders[borders >= last]
        low = int(earlier[-1]) + 1 if len(earlier) else start
        high = int(later[0]) - int(self._closes[later[0]]) if len(later) else stop - 1
        return low, max(high, last)
