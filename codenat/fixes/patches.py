"""Differences between contents, as `git apply` takes them."""

import os
import re
from collections.abc import Iterator
from io import BytesIO

from codenat.history.comparison import compare
from codenat.history.diffs import DiffHunk

_NO_LINE_END = b"\n\\ No newline at end of file\n"
_CONTEXT = 3  # Lines.
_QUOTED = re.compile(rb'[\x00-\x1f"\\\x7f-\xff]')


def _name(side: str, path: str) -> bytes:
    """Git quotes an unusual name as C does."""
    name = os.fsencode(f"{side}/{path}")
    if _QUOTED.search(name):
        return b'"%s"' % _QUOTED.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name


def _groups(hunks: list[DiffHunk]) -> list[list[DiffHunk]]:
    """Join the hunks whose contexts would touch."""
    groups: list[list[DiffHunk]] = []
    for hunk in hunks:
        last = groups[-1][-1] if groups else None
        if not last or hunk.old_start - last.old_start - last.removed > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(hunk)
    return groups


def _unified(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    """Difflib would take quadratic time for a file with many edits."""
    hunks = compare(*([line.decode("latin-1") for line in lines] for lines in (old, new)))
    for group in _groups(hunks):
        first = done = max(group[0].old_start - _CONTEXT, 0)
        lines = []
        for hunk in group:
            lines += [b" " + line for line in old[done : hunk.old_start]]
            done = hunk.old_start + hunk.removed
            lines += [b"-" + line for line in old[hunk.old_start : done]]
            lines += [b"+" + line for line in new[hunk.new_start : hunk.new_start + hunk.added]]
        lines += [b" " + line for line in old[done : done + _CONTEXT]]
        before, after = (sum(line[0] != mark for line in lines) for mark in b"+-")
        moved = first + group[0].new_start - group[0].old_start
        yield b"@@ -%d,%d +%d,%d @@\n" % (first + bool(before), before, moved + bool(after), after)
        yield from lines


def patch(path: str, old: bytes, new: bytes) -> Iterator[bytes]:
    """Lines are bytes up to a line feed, so that no encoding or line end is changed."""
    if old != new:
        names = _name("a", path), _name("b", path)
        yield b"diff --git %s %s\n" % names
        one, other = (each + b"\t" * (b" " in each) for each in names)
        yield b"--- %s\n+++ %s\n" % (one, other)
        for line in _unified(list(BytesIO(old)), list(BytesIO(new))):
            yield line if line.endswith(b"\n") else line + _NO_LINE_END
