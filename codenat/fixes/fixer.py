"""Answer findings in the work tree: repair them, or silence them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from codenat.detect.results import Cause, Finding
from codenat.errors import Error
from codenat.fixes.safety import RepairConditions, first_doubt
from codenat.fixes.working_files import PendingFile
from codenat.history import changes
from codenat.pipeline.reading import ChangeTarget, Extent, FilesTarget, Target
from codenat.pipeline.results import Report
from codenat.sources.location import Location
from codenat.sources.omissions import Skipped, omission_warnings
from codenat.sources.text import TextEdit, decode

_MOST_PASSES = 5


@dataclass(frozen=True)
class Fixes:
    """What `codenat fix` did. The fields are those of its JSON, in docs/reference.md."""

    fixed: list[Finding]
    left: list[Finding]
    refused: list[Skipped]
    patch: str  # A byte that is not UTF-8 stands as Python's `surrogateescape` has it.
    warnings: list[str]
    reasons: list[str]  # Why each of `left` was left.


def target_to_fix(
    location: Location, parts: Sequence[str], staged: bool, base: str | None
) -> Target:
    """Return what `fix` judges: by default all of the work tree, where uncommitted code is new."""
    if staged and base is not None:
        raise Error("give either the staged change or a base")
    if location.repository and location.repository.bare:
        raise Error(f"{location.root} is bare, so it has no files to fix: name a work tree")
    is_whole = not staged and base is None
    if is_whole and not location.repository:
        return FilesTarget(parts)
    changeset = changes.choose_changeset(
        location.git("fixing a change"), base, None, worktree=is_whole
    )
    return ChangeTarget(changeset, parts, Extent.WHOLE_FILES if is_whole else Extent.NEW_LINES)


def in_passes(first: "Fixer", again: Callable[[list[str]], "Fixer"], is_change: bool) -> Fixes:
    """Write the safe repairs, and then those that they bring out: a line shows one at a time.

    `again` judges some files of the work tree, and all that their edits leave behind in others.
    If only a change was asked for, later passes take only the uses of names that were just mended.
    """
    total = last = first.together(write=True)
    for _ in range(_MOST_PASSES - 1):
        if not last.fixed:
            break
        edited = {finding.path for finding in last.fixed}
        fixer = again(sorted(edited))
        if is_change:
            fixer.findings = _caused_by(total, fixer.findings)
        last = fixer.together(write=True)
        total = _merged(total, last, rejudged=set() if is_change else edited)
    return total


def _caused_by(fixes: Fixes, findings: list[Finding]) -> list[Finding]:
    """Return the findings that are new stale uses of the names which some fixes have mended."""
    mended = {finding.found for finding in fixes.fixed}
    # A mention that was left may only have waited for the mending of an import.
    known = {(finding.path, finding.found) for finding in fixes.left if not finding._subject}
    return [
        finding
        for finding in findings
        if finding.kind == "stale" and finding.found in mended
        if (finding.path, finding.found) not in known
    ]


def _merged(earlier: Fixes, later: Fixes, rejudged: set[str]) -> Fixes:
    """Join two passes. The later one alone says what is left in the files `rejudged`."""
    seen = {finding.fingerprint for finding in later.fixed + later.left}
    left = [
        (finding, reason)
        for finding, reason in zip(earlier.left, earlier.reasons, strict=True)
        if finding.path not in rejudged and finding.fingerprint not in seen
    ]
    left += zip(later.left, later.reasons, strict=True)
    left.sort(key=lambda pair: (pair[0].path, pair[0].line))
    return replace(
        earlier,
        fixed=earlier.fixed + later.fixed,
        left=[finding for finding, _ in left],
        refused=list(dict.fromkeys(earlier.refused + later.refused)),
        patch=earlier.patch + later.patch,
        reasons=[reason for _, reason in left],
    )


class Fixer:
    """Answers the findings of one report, one by one or all together.

    Each method that edits raises `Error`, and changes nothing, if it is not safe to go on.
    """

    def __init__(self, report: Report, root: Path) -> None:
        self.report, self.root = report, root
        self.warnings = [*report.warnings, *omission_warnings(report.skipped)]
        self.findings = sorted(report.findings, key=attrgetter("path", "line"))
        self._conditions = RepairConditions(report._analysis.scores)
        self._files: dict[str, PendingFile | Error] = {}
        paths = {finding.path for finding in self.findings}
        # They are read before the first question, which may wait for long.
        for path, judged in report._analysis.snapshot.tree.read(paths):
            try:
                if isinstance(judged, Skipped):
                    raise Error(f"{path} is {judged.reason}: run the command again")
                self._files[path] = PendingFile(root, path, decode(judged))
            except Error as error:
                self._files[path] = error

    def _file(self, path: str) -> PendingFile:
        """Return a file's edits, or raise the reason why it cannot be edited."""
        if isinstance(file := self._files[path], Error):
            raise file
        return file

    def _write(self, finding: Finding, edits: list[TextEdit]) -> None:
        """Add the edits that answer a finding, and save the file."""
        file = self._file(finding.path)
        if any(map(file.collides, edits)):
            raise Error(f"{finding.place} is changed by an earlier answer: run `codenat fix` again")
        file.add(edits)
        file.save()

    def is_answered(self, finding: Finding) -> bool:
        """Whether an earlier repair has mended this too, as an import mends each use."""
        try:
            file = self._file(finding.path)
            return bool(finding.edits) and all(map(file.has, file.repair(finding)))
        except Error:
            return False

    def can_ignore(self, finding: Finding) -> bool:
        """Whether a comment that silences the finding has a safe place."""
        try:
            return self._file(finding.path).comment(finding) is not None
        except Error:
            return False

    def apply(self, finding: Finding) -> None:
        """Write a finding's repair."""
        self._write(finding, self._file(finding.path).repair(finding))

    def ignore(self, finding: Finding) -> None:
        """Write a comment that silences a finding."""
        if not (edit := self._file(finding.path).comment(finding)):
            raise Error(f"no comment can safely go at {finding.place}: add one yourself")
        self._write(finding, [edit])

    def together(self, write: bool) -> Fixes:
        """Write the safe repairs, or else only make a patch of all that are known."""
        fixed, left, reasons = list[Finding](), list[Finding](), list[str]()
        refused, patches = list[Skipped](), list[bytes]()
        for path, group in groupby(self.findings, attrgetter("path")):
            findings = list(group)
            doubts = self._repair_all(findings, write, refused)
            if len(doubts) < len(findings):
                try:
                    if write:
                        self._file(path).save()
                    patches.append(self._file(path).patch())
                except Error as error:
                    refused.append(Skipped(path, str(error)))
                    doubts = dict.fromkeys(range(len(findings)), str(error)) | doubts
            fixed += [finding for index, finding in enumerate(findings) if index not in doubts]
            left += [findings[index] for index in sorted(doubts)]
            reasons += [doubts[index] for index in sorted(doubts)]
        text = b"".join(patches).decode(errors="surrogateescape")
        return Fixes(fixed, left, list(dict.fromkeys(refused)), text, self.warnings, reasons)

    def _repair_all(
        self, findings: list[Finding], only_safe: bool, refused: list[Skipped]
    ) -> dict[int, str]:
        """Add the repairs of one file's findings. Say, by index, why any is left out.

        A file that cannot be edited is added to `refused`.
        """
        doubts, edits = dict[int, str](), dict[int, list[TextEdit]]()
        for index, finding in enumerate(findings):
            if (doubt := first_doubt(finding)) and (only_safe or not finding.edits):
                doubts[index] = doubt
                continue
            try:
                edits[index] = self._file(finding.path).repair(finding)
            except Error as error:
                doubts[index] = str(error)
                refused.append(Skipped(finding.path, str(error)))
        if not edits:
            return doubts
        file = self._file(findings[0].path)
        doubts |= dict.fromkeys(_premature(findings, edits), "another repair may define it")
        if only_safe:
            edits = {index: edits[index] for index in edits if index not in doubts}
            doubts |= self._conditions.doubts(file, findings, edits)
        for index in edits:
            if index in doubts:
                continue
            if any(map(file.collides, edits[index])):
                doubts[index] = "another repair changes the same text"
            else:
                file.add(edits[index])
        return doubts


def _premature(findings: list[Finding], indices: Iterable[int]) -> list[int]:
    """Return the repairs that would import a name which the mending of an import will bring."""
    coming = {finding.suggestion for finding in findings}
    diagnoses = {index: findings[index]._diagnosis for index in indices}
    return [
        index
        for index, diagnosis in diagnoses.items()
        if diagnosis and diagnosis.cause == Cause.IMPORT and findings[index].found in coming
    ]
