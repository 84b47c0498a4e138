"""Read from git what commits changed in source files, white space aside."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from codenat.sources.git import Repository
from codenat.sources.languages import containers, languages

# Plumbing, with everything spelled out that a setting or an attribute could change.
_DIFF_OPTIONS = (
    "-r", "-z", "--raw", "--patch", "--full-index", "--unified=0", "--text", "--indent-heuristic",
    "--find-renames", "-l1000", "--ignore-all-space", "--no-ext-diff", "--no-textconv",
)  # fmt: skip
_RAW = re.compile(rb":\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]+)|\w)\0([^\0]+)\0")
_PATCH = re.compile(
    rb"\nindex (\w+\.\.\w+)|\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*"
    rb"((?:\n-.*)*)(?:\n\\.*)?((?:\n\+.*)*)"
)
_BLANKS = b" \t\r\f\v"
MOST_FAILURES = 3
"""Reading history ends at this many commits that need an object which the clone lacks."""


class DiffHunk(NamedTuple):
    """A run of removed lines, and the run of added lines that takes its place.

    Lines count from 0. With no lines on a side, its start is where they would be.
    """

    old_start: int
    removed: int
    new_start: int
    added: int


class FileDiff(NamedTuple):
    """What a commit, or the uncommitted edits, changed in one file."""

    old_path: str | None  # None for a new file.
    path: str | None  # None for a deleted one.
    hunks: list[DiffHunk]
    blobs: tuple[str, str] | None = None  # Before and after.
    is_cosmetic: bool = False  # Nothing but white space and line breaks changed.


def source_pathspecs() -> list[str]:
    """Return git's patterns for the files whose history is read."""
    return [
        f":(top,icase)*{ending}"
        for language in (languages() | containers()).values()
        if language.has_history
        for ending in language.suffixes + language.filenames
    ]


def _parse_diff(output: bytes) -> list[FileDiff]:
    """Read one diff made with `_DIFF_OPTIONS`.

    Names come from its raw part, where they are never quoted, and meet their patch by blob id.
    """
    entries = []
    offset = 0
    while match := _RAW.match(output, offset):
        entries.append(match.groups())
        offset = match.end()
    patches: dict[bytes, list[DiffHunk]] = {}
    hunks: list[DiffHunk] = []
    edited, current = set[bytes](), b""
    for blobs, old, removed, new, added, minus, plus in _PATCH.findall(output, offset):
        if blobs:
            current, hunks = blobs, []
            patches[blobs] = hunks
        else:
            if current not in edited and _squeezed(minus, b"\n-") != _squeezed(plus, b"\n+"):
                edited.add(current)
            removed_count, added_count = int(removed or 1), int(added or 1)
            hunks.append(
                DiffHunk(
                    int(old) - bool(removed_count),
                    removed_count,
                    int(new) - bool(added_count),
                    added_count,
                )
            )
    # The id of a side that does not exist is all zeros.
    return [
        FileDiff(
            old_path=os.fsdecode(renamed or path) if before.strip(b"0") else None,
            path=os.fsdecode(path) if after.strip(b"0") else None,
            hunks=patches.get(before + b".." + after, []),
            blobs=(before.decode(), after.decode()),
            is_cosmetic=before + b".." + after not in edited,
        )
        for before, after, renamed, path in entries
    ]


def _squeezed(lines: bytes, marker: bytes) -> bytes:
    """Return one side of a hunk without its `+` or `-` marks, white space and line breaks."""
    return lines.replace(marker, b"").translate(None, _BLANKS)


def read_diffs(
    repository: Repository, pairs: Sequence[tuple[str, str]]
) -> dict[str, list[FileDiff]]:
    """Diff each (commit, parent) in one process. Commits with missing objects are left out."""
    diffs = {}
    for _ in range(MOST_FAILURES):
        if not pairs:
            break
        request = "".join(f"{commit} {parent}\n" for commit, parent in pairs).encode()
        options = ("--stdin", "--always", *_DIFF_OPTIONS, "--", *source_pathspecs())
        output, is_cut_short = repository.until_missing("diff-tree", *options, stdin=request)
        starts: list[int] = []
        for commit, _ in pairs:
            if (start := output.find(commit.encode() + b"\0", starts[-1] if starts else 0)) < 0:
                break
            starts.append(start)
        ends = starts[1:] if is_cut_short else [*starts[1:], len(output)]
        for (commit, _), start, end in zip(pairs, starts, ends, strict=False):
            diffs[commit] = _parse_diff(output[start + len(commit) + 1 : end])
        pairs = pairs[max(len(ends), 1) :]
    return diffs


def follow_line(hunks: Sequence[DiffHunk], line: int) -> int | None:
    """Return the new number of an old line, both from 0, or None if a hunk changed it."""
    shift = 0
    for hunk in hunks:
        if line < hunk.old_start:
            break
        if line < hunk.old_start + hunk.removed:
            return None
        shift += hunk.added - hunk.removed
    return line + shift
