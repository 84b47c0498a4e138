"""A bounded window of the main line of history. Each commit is diffed once, and then cached."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from codenat.executors.cores import in_threads
from codenat.executors.progress import Progress
from codenat.history.diffs import MOST_FAILURES, DiffHunk, FileDiff, changes_of, source_pathspecs
from codenat.sources.git import Repository
from codenat.storage.cache import Cache, Record, digest

_COMMITS_A_PROCESS = 100


_MERGE = re.compile(r"Merge (?:pull request|(?:remote-tracking )?branch|tag|commit)\b")


_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{40,64})")


class Message(NamedTuple):
    commit: str
    time: int
    parents: list[str]
    title: str
    reverts: list[str]


def read_messages(repository: Repository, *revisions: str, stdin: bytes = b"") -> list[Message]:
    """List commits, children first. A merge's title is that of its pull request, if it has one."""
    form = "--format=%ct %P%x00%s%x00%b%x00"
    output = repository.run(
        "rev-list", "--topo-order", "--encoding=UTF-8", form, *revisions, "--", stdin=stdin
    )
    fields = output.decode(errors="replace").split("\0")
    messages = []
    for header, subject, body in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        _, commit, time, *parents = header.split()
        if len(parents) > 1 and _MERGE.match(subject):
            first = body.strip().partition("\n")[0]
            subject = "" if first.startswith(("#", "*", "Conflicts")) else first
        messages.append(Message(commit, int(time), parents, subject, _REVERTED.findall(body)))
    return messages


@dataclass(frozen=True)
class Commit:
    """A merge stands for all that it brings: its changes are against its first parent."""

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
        return [
            FileDiff(old, new, [DiffHunk(*hunk) for hunk in hunks])
            for (old, new), hunks in zip(self.paths, json.loads(self.encoded_hunks), strict=True)
        ]


@dataclass(frozen=True)
class Log:
    commits: list[Commit]  # Oldest first. The commit before them is not read: all in it is old.
    time: int  # Of the newest commit.
    incomplete: bool  # Whether the clone, not the window, ends it.
    gaps: int  # Commits in the window that were passed over, as the clone lacks an object.


def read_log(
    repository: Repository, head: str, window: int, cache: Cache, progress: Progress
) -> Log:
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
    ends = [number for number, commit in enumerate(parents) if commit not in known][
        MOST_FAILURES - 1 :
    ]
    readable = list(parents)[: ends[0]] if ends else list(parents)
    commits = [Commit(*known[commit]) for commit in reversed(readable) if commit in known]
    return Log(commits, int(rows[0][0]), shallow or bool(ends), len(readable) - len(commits))


def _read_commits(
    repository: Repository, pairs: list[tuple[str, str]], progress: Progress
) -> list[Commit]:
    """`pairs` holds commits of one main line with their first parents, newest first."""
    listed = read_messages(repository, pairs[0][0], f"^{pairs[-1][1]}")
    messages = {message.commit: message for message in listed}
    merged = _merged_by(pairs[0][0], messages)
    chunks = [pairs[n : n + _COMMITS_A_PROCESS] for n in range(0, len(pairs), _COMMITS_A_PROCESS)]
    commits = []
    for done, found in enumerate(
        in_threads(lambda chunk: changes_of(repository, chunk), chunks), 1
    ):
        for commit, changes in found.items():
            message, brought = messages[commit], merged[commit]
            commits.append(
                Commit(
                    commit,
                    message.time,
                    message.title,
                    [each.commit for each in brought],
                    [each.title for each in brought],
                    [undone for each in (message, *brought) for undone in each.reverts],
                    [[change.old_path, change.path] for change in changes],
                    all(change.is_cosmetic for change in changes),
                    json.dumps([change.hunks for change in changes], separators=(",", ":")),
                )
            )
        progress("Reading history", done, len(chunks))
    return commits


def _merged_by(newest: str, messages: dict[str, Message]) -> dict[str, list[Message]]:
    """Give each commit of a side branch to the first commit of the main line that reaches it."""
    unclaimed = dict(messages)
    main_line = []
    while message := unclaimed.pop(newest, None):
        main_line.append(message)
        newest = message.parents[0] if message.parents else ""
    merged: dict[str, list[Message]] = {}
    for merge in reversed(main_line):
        brought = merged[merge.commit] = []
        waiting = merge.parents[1:]
        while waiting:
            if message := unclaimed.pop(waiting.pop(), None):
                waiting += message.parents
                brought += [message] * (len(message.parents) == 1)
    return merged


def ignored_revisions(text: str) -> set[str]:
    """Read a `.git-blame-ignore-revs`."""
    return set(re.findall(r"(?m)^\s*([0-9a-f]{40,64})\b", text.lower()))
