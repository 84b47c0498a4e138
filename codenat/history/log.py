"""Read the latest commits of the main line of history. Each is diffed once, and then stored."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from codenat.executors.cores import in_threads
from codenat.executors.progress import Progress
from codenat.history.diffs import MOST_FAILURES, DiffHunk, FileDiff, read_diffs, source_pathspecs
from codenat.sources.git import Repository
from codenat.storage.cache import Cache, Record, digest

_COMMITS_A_PROCESS = 100
_MERGE = re.compile(r"Merge (?:pull request|(?:remote-tracking )?branch|tag|commit)\b")
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{40,64})")


class CommitMessage(NamedTuple):
    """What a commit says of itself, without its diff."""

    commit: str
    time: int
    parents: list[str]
    title: str
    reverts: list[str]  # The ids of the commits that it undoes.


def read_messages(repository: Repository, *revisions: str) -> list[CommitMessage]:
    """List commits, children first. A merge's title is that of its pull request, if it has one."""
    form = "--format=%ct %P%x00%s%x00%b%x00"
    output = repository.run("rev-list", "--topo-order", "--encoding=UTF-8", form, *revisions, "--")
    fields = output.decode(errors="replace").split("\0")
    messages = []
    for header, subject, body in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        _, commit, time, *parents = header.split()
        if len(parents) > 1 and _MERGE.match(subject):
            first = body.strip().partition("\n")[0]
            subject = "" if first.startswith(("#", "*", "Conflicts")) else first
        messages.append(CommitMessage(commit, int(time), parents, subject, _REVERTED.findall(body)))
    return messages


@dataclass(frozen=True)
class Commit:
    """A commit of the main line, with its diff.

    A merge stands for all that it brings: its changes are against its first parent.
    """

    id: str
    time: int
    title: str
    merged: list[str]  # The ids of the commits that it brings, merges aside.
    merged_titles: list[str]
    reverts: list[str]
    paths: list[list[str | None]]  # The old and the new path of each change.
    is_cosmetic: bool  # It changes no source file, or only white space and line breaks.
    encoded_hunks: str  # Most runs look at few commits, so these are decoded on demand.

    @cached_property
    def changes(self) -> list[FileDiff]:
        """The diff of each source file, in the order of `paths`."""
        return [
            FileDiff(old, new, [DiffHunk(*hunk) for hunk in hunks])
            for (old, new), hunks in zip(self.paths, json.loads(self.encoded_hunks), strict=True)
        ]


@dataclass(frozen=True)
class Log:
    """The window of history: the latest commits of the main line, as many as the settings say."""

    commits: list[Commit]  # Oldest first. The commit before them is not read: all in it is old.
    time: int  # Of the newest commit.
    incomplete: bool  # Whether the clone, not the window, ends it.
    gaps: int  # Commits in the window that were passed over, as the clone lacks an object.


def read_log(
    repository: Repository, head: str, window: int, cache: Cache, progress: Progress
) -> Log:
    """Return up to `window` commits that lead to `head`, following first parents."""
    # Each row holds a commit's time, its id and its parents, and the newest comes first.
    listing = ("rev-list", "--first-parent", "--parents", "--timestamp", f"--max-count={window}")
    rows = [row.split() for row in repository.text(*listing, head, "--").split("\n")]
    parents = {row[1]: row[2] for row in rows if len(row) > 2}
    name = digest("log", str(repository.git_folder), *source_pathspecs())
    stored = cache.read(name)
    known = stored.facts if stored else {}
    shallow = (
        len(parents) < len(rows)
        and repository.text("rev-parse", "--is-shallow-repository") == "true"
    )

    if new := [(commit, parent) for commit, parent in parents.items() if commit not in known]:
        fresh = _read_commits(repository, new, progress)
        known = {
            commit: known[commit]
            for commit in list(known)[-2 * window :] + list(parents)
            if commit in known
        }
        known |= {commit.id: list(vars(commit).values()) for commit in fresh}
        if fresh:
            cache.write(name, Record(known, {}))
    # A commit or two with a missing object is passed over. More, and the clone ends the window.
    unread = [number for number, commit in enumerate(parents) if commit not in known]
    is_cut_short = len(unread) >= MOST_FAILURES
    reached = list(parents)[: unread[MOST_FAILURES - 1]] if is_cut_short else list(parents)
    commits = [Commit(*known[commit]) for commit in reversed(reached) if commit in known]
    return Log(commits, int(rows[0][0]), shallow or is_cut_short, len(reached) - len(commits))


def _read_commits(
    repository: Repository, pairs: list[tuple[str, str]], progress: Progress
) -> list[Commit]:
    """Diff some commits of one main line. `pairs` has each with its parent, newest first."""
    listed = read_messages(repository, pairs[0][0], f"^{pairs[-1][1]}")
    messages = {message.commit: message for message in listed}
    merged = _merged_by(pairs[0][0], messages)
    chunks = [pairs[n : n + _COMMITS_A_PROCESS] for n in range(0, len(pairs), _COMMITS_A_PROCESS)]
    commits = []
    diffed = in_threads(lambda chunk: read_diffs(repository, chunk), chunks)
    for done, diffs in enumerate(diffed, 1):
        for commit, changes in diffs.items():
            commits.append(_commit_of(messages[commit], merged[commit], changes))
        progress("Reading history", done, len(chunks))
    return commits


def _commit_of(
    message: CommitMessage, merged: list[CommitMessage], changes: list[FileDiff]
) -> Commit:
    return Commit(
        id=message.commit,
        time=message.time,
        title=message.title,
        merged=[side.commit for side in merged],
        merged_titles=[side.title for side in merged],
        reverts=[undone for part in (message, *merged) for undone in part.reverts],
        paths=[[change.old_path, change.path] for change in changes],
        is_cosmetic=all(change.is_cosmetic for change in changes),
        encoded_hunks=json.dumps([change.hunks for change in changes], separators=(",", ":")),
    )


def _merged_by(newest: str, messages: dict[str, CommitMessage]) -> dict[str, list[CommitMessage]]:
    """Give each commit of a side branch to the first commit of the main line that reaches it."""
    unclaimed = dict(messages)
    main_line = []
    while message := unclaimed.pop(newest, None):
        main_line.append(message)
        newest = message.parents[0] if message.parents else ""
    merged: dict[str, list[CommitMessage]] = {}
    for merge in reversed(main_line):
        brought = merged[merge.commit] = []
        waiting = merge.parents[1:]
        while waiting:
            if message := unclaimed.pop(waiting.pop(), None):
                waiting += message.parents
                if len(message.parents) == 1:
                    brought.append(message)
    return merged
