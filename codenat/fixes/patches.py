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
    """Return a path as a patch's header has it. Git quotes an unusual name as C does."""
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
    """Yield the lines of a unified diff. Difflib would take quadratic time for many edits."""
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
        before = sum(not line.startswith(b"+") for line in lines)
        after = sum(not line.startswith(b"-") for line in lines)
        moved = first + group[0].new_start - group[0].old_start
        yield b"@@ -%d,%d +%d,%d @@\n" % (first + bool(before), before, moved + bool(after), after)
        yield from lines


def patch(path: str, old: bytes, new: bytes) -> Iterator[bytes]:
    """Yield the lines of the patch that turns one content of a file into another.

    Lines are bytes up to a line feed, so that no encoding or line end is changed.
    """
    if old != new:
        names = _name("a", path), _name("b", path)
        yield b"diff --git %s %s\n" % names
        for mark, name in zip((b"---", b"+++"), names, strict=True):
            yield b"%s %s%s\n" % (mark, name, b"\t" if b" " in name else b"")
        for line in _unified(list(BytesIO(old)), list(BytesIO(new))):
            yield line if line.endswith(b"\n") else line + _NO_LINE_END
