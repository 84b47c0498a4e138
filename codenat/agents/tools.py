"""The tools that an agent may call. Their docstrings are what it reads about them."""

import os
from pathlib import Path

from codenat.agents import replies
from codenat.agents.members import MemberLister
from codenat.errors import Error
from codenat.history.changes import uncommitted
from codenat.pipeline.families import count, resolve
from codenat.pipeline.parsing import parse
from codenat.pipeline.reading import ChangeTarget, Extent, FilesTarget, Target
from codenat.pipeline.results import Report
from codenat.project import Project
from codenat.reports import summaries
from codenat.reports.escaping import printable
from codenat.sources.location import Location
from codenat.sources.omissions import omission_warnings
from codenat.sources.settings import CONFIDENCES
from codenat.wording import counted, qualified

MOST_FINDINGS, MOST_LISTED = 20, 50
_LONGEST_LINE = _LONGEST_NAME = 200  # Characters.


class Tools:
    """The tools of the repository around a folder or, outside git, of that folder."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise Error(f"{folder} is no folder: name that of the repository")
        self._location = Location.whole(folder)
        self._project = Project(self._location)

    def warm_up(self) -> None:
        """Lex and count the project's code, so that the first call need not."""
        environment = self._project._environment()
        with environment.working():
            parsed = parse(FilesTarget([""]).read(environment), environment)
            for family in parsed.families:
                resolve(parsed, family, count(parsed, family)).files.prepare()

    def check(self, paths: list[str] | None = None) -> replies.CheckReply:
        """Find slips in the uncommitted changes, staged or not. Call it after you edit code.

        It finds names, members, keywords, keys and paths that do not exist, uses that a rename has
        left behind, and swapped or repeated operands. With `paths`, it checks all of those files
        or folders, changed or not. A finding that is only "possible" is a guess.
        """
        location, parts = self._location, [self._part(path) for path in paths or ()]
        target: Target
        if location.repository or not parts:
            changeset = uncommitted(location.git("`check` without `paths`"))
            extent = Extent.WHOLE_FILES if parts else Extent.NEW_LINES
            target = ChangeTarget(changeset, parts, extent)
        else:
            target = FilesTarget(parts)
        report = self._project._check(target, baseline=None, sensitivity=None)
        subject = "those files" if parts else report._analysis.sources.subject
        return _checked(report, f"{subject} ({counted(report.summary.lines, 'line')} of code)")

    def review(self, base: str | None = None, top: int = 10) -> replies.ReviewReply:
        """Order a change for review: its findings, and its `top` hunks with the most risk.

        With `base`, such as "main", the change is what the commits of this branch add to it.
        Otherwise it is all that is not committed. A high risk does not say that a hunk is wrong.
        """
        _require_top(top)
        review = self._project.review(base=base, worktree=base is None, top=top)
        hunks = [
            replies.HunkToRead(
                printable(summaries.range_of(hunk)),
                printable(summaries.name_of(hunk)),
                round(review._share_of(hunk), 2),
                [printable(f"line {line.line}: {line.reason}") for line in hunk.read_first],
            )
            for hunk in review.hunks
        ]
        subject = f"{review._analysis.sources.subject} ({summaries.change_of(review)})"
        checked = _checked(review, subject)
        return replies.ReviewReply(checked.summary, checked.findings, checked.warnings, hunks)

    def search(self, query: str, top: int = 5) -> replies.SearchReply:
        """Find the functions and classes that some words describe, such as "retry with backoff".

        Call it before you write a helper that the repository may have already.
        """
        _require_top(top)
        found = self._project._finder.search(query, top, None, [""], None)
        matches = [
            replies.Match(
                printable(f"{hit.path}:{hit.line}"),
                printable(qualified(hit.owner, hit.name)),
                printable((hit.summary or "")[:_LONGEST_LINE]),
            )
            for hit in found.hits
        ]
        return replies.SearchReply(matches, list(map(printable, found.warnings)))

    def members(
        self, name: str, path: str = "", line: int = 0, like: str = ""
    ) -> replies.MembersReply:
        """Say what members, parameters or keys a name really has. Call it in place of guessing.

        `name` is a class, module, function or variable, such as "Basket", "os.path", "self.client"
        or "settings.get", or the path of a JSON, YAML or TOML file. Give the `path`, and the
        `line`, of the code that uses a variable or an import. `like` lists the names nearest to
        the one that you have in mind.
        """
        if max(len(name), len(like)) > _LONGEST_NAME:
            raise Error(f"a name is over {_LONGEST_NAME} characters: give one name")
        if line < 0 or (line and not path):
            raise Error("a `line` counts from 1, and needs a `path`")
        environment = self._project._environment()
        with environment.working():
            lister = MemberLister(environment, like)
            return replies.MembersReply(lister.listings(name, path and self._part(path), line))

    def _part(self, path: str) -> str:
        """Return the name in the project of a path that must exist there."""
        part = self._location.part(path)
        if not os.path.lexists(self._location.root / part):
            raise Error(f"{path} does not exist: give a path from {self._location.root}")
        return part


def _require_top(top: int) -> None:
    if not 1 <= top <= MOST_LISTED:
        raise Error(f"top is {top}: give 1 to {MOST_LISTED}")


def _checked(report: Report, subject: str) -> replies.CheckReply:
    """Return the surest findings of a report, each with its line of code and its repair."""
    findings = sorted(report.findings, key=lambda one: CONFIDENCES.index(one.confidence))
    shown = findings[:MOST_FINDINGS]
    excerpts = report._analysis.excerpts([finding.place for finding in shown], with_reasons=False)
    slips = [
        replies.Slip(
            printable(str(finding.place)),
            finding.kind,
            finding.confidence,
            printable(excerpt.text.strip()[:_LONGEST_LINE]),
            printable(finding.message),
            finding.edits,
        )
        for finding, excerpt in zip(shown, excerpts, strict=True)
    ]
    summary = f"{summaries.tally_of(findings).capitalize()} in {subject}."
    summary += f" These are the first {len(shown)}." * (len(findings) > len(shown))
    warnings = [*report.warnings, *omission_warnings(report.skipped)]
    return replies.CheckReply(printable(summary), slips, list(map(printable, warnings)))
