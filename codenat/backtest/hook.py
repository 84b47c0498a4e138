"""Replay the hook on past commits, and see which of its lines the authors later mended."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from codenat.detect.results import Finding
from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.pipeline.results import Report, failing
from codenat.sources.git import MissingObject, Repository
from codenat.sources.text import decode

_LEAST_ALIKE = 0.6  # A line, and the one that mends it.
_LOG = ("log", "--no-merges", "--no-show-signature", "--no-notes", "--no-color", "--no-follow")
_PATCHES = ("-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-renames", "--reverse")
_HEADER = "--format=%x00%H %cs %s"


@dataclass(frozen=True)
class PastCommit:
    """A commit, as people are shown it."""

    commit: str
    date: str
    title: str


@dataclass(frozen=True)
class PastFinding:
    """A finding in a past commit, and the later commit that mended its line, if one did."""

    finding: Finding
    mended_by: PastCommit | None


@dataclass(frozen=True)
class JudgedCommit:
    """What the hook would have said on one commit."""

    commit: str
    date: str
    title: str
    fails: bool
    findings: list[PastFinding]


@dataclass(frozen=True)
class HookReplay:
    """What `codenat backtest --hook` found. The fields are those of its JSON."""

    commits: int  # How many were judged.
    flagged: list[JudgedCommit]  # Those with a finding, the latest first.
    warnings: list[str]


def replay_hook(
    repository: Repository,
    revision: str | None,
    count: int,
    check: Callable[[str], Report],
    progress: Progress,
) -> HookReplay:
    """Judge the last commits up to a revision, each with `check`. Merges are left out."""
    tip = repository.commit(revision or "HEAD")
    log = repository.text(*_LOG, _HEADER, "--min-parents=1", f"--max-count={count}", tip, "--")
    commits, flagged, causes = [commit for commit, _ in _entries(log)], [], []
    # The oldest comes first, so that each finds the counts of the one before it in the cache.
    for done, past in enumerate(reversed(commits)):
        progress("Replaying", done, len(commits))
        try:
            report = check(past.commit)
        except Error as error:
            causes.append(f"{past.commit[:10]} is left out: {error}")
            continue
        if findings := [
            PastFinding(finding, _mended_by(repository, past.commit, tip, finding))
            for finding in report.findings
        ]:
            flagged.append(
                JudgedCommit(past.commit, past.date, past.title, bool(failing(report)), findings)
            )
    if causes and len(causes) == len(commits):
        raise Error(f"no commit could be judged. {causes[-1]}")
    return HookReplay(len(commits) - len(causes), flagged[::-1], causes)


def _entries(log: str) -> Iterator[tuple[PastCommit, str]]:
    """Yield each commit of a log, with its patch."""
    for entry in log.split("\0")[1:]:
        header, _, patch = entry.partition("\n")
        if re.match(r"[0-9a-f]{40,} \S+ ", header):
            yield PastCommit(*header.split(" ", 2)), patch


def _mended_by(
    repository: Repository, commit: str, tip: str, finding: Finding
) -> PastCommit | None:
    """Return the commit that first replaces a finding's line, if it takes the marked text out.

    The new line must be much like the old. One that is only deleted was not mended.
    """
    try:
        text = decode(repository.run("cat-file", "blob", f"{commit}:{finding.path}"))
        arguments = f"{commit}..{tip}", "--", f":(literal){finding.path}"
        log = decode(repository.run(*_LOG, *_PATCHES, _HEADER, *arguments))
    except MissingObject:
        return None
    line, marked = text.split("\n")[finding.line - 1].strip(), finding.found.split("\n")[0]
    for later, patch in _entries(log):
        for hunk in patch.split("\n@@")[1:]:
            rows = hunk.split("\n")[1:]
            old, new = ([row[1:].strip() for row in rows if row[:1] == sign] for sign in "-+")
            if line in old and line not in new:
                alike = (
                    row for row in new if Indel.normalized_similarity(line, row) >= _LEAST_ALIKE
                )
                return later if any(_lacks(row, line, marked) for row in alike) else None
    return None


def _lacks(new: str, old: str, marked: str) -> bool:
    """Whether a line has some marked text less often than before, not counting longer words."""
    pattern = re.compile(rf"(?<!\w){re.escape(marked)}(?!\w)")
    return len(pattern.findall(new)) < len(pattern.findall(old))
