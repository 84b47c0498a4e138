"""Decide which repairs may be applied unasked. docs/fix.md gives the three conditions."""

from collections.abc import Mapping, Sequence

from codenat.detect.results import Cause, Finding
from codenat.fixes.trials import Attempt, FileVersion, failures
from codenat.fixes.typos import TypoCheck
from codenat.fixes.working_files import PendingFile
from codenat.pipeline.scores import ProjectScores
from codenat.semantics.answers import UNKNOWN
from codenat.sources.code import Unreadable
from codenat.sources.text import TextEdit
from codenat.syntax.stream import Role


def first_doubt(finding: Finding) -> str:
    """Say why a finding is not to be repaired unasked, from the finding alone, or return ""."""
    if finding._diagnosis and finding._diagnosis.doubt:
        return finding._diagnosis.doubt
    if not finding.edits:
        return "no repair is known"
    return "" if finding._diagnosis else "its repair is a guess"


def _leaves_a_member(file: FileVersion, offset: int, edits: Sequence[TextEdit]) -> bool:
    """Whether a rename would leave its line half done, with the old name on an unknown receiver."""
    stream, renamed = file.stream, file.token_at(offset)
    edited = {file.token_at(edit.start) for edit in edits}
    return any(
        token not in edited
        and stream.role[token] == Role.MEMBER
        and stream.ids[token] == stream.ids[renamed]
        and file.answer(token) is UNKNOWN
        for token in stream.on_line(stream.line.item(renamed))
    )


class RepairConditions:
    """Checks the repairs of one analysis against the files in the work tree."""

    def __init__(self, scores: ProjectScores) -> None:
        self._scores, self._typos = scores, dict[str, TypoCheck]()

    def _typos_of(self, path: str) -> TypoCheck:
        family = self._scores.family(path)
        if family.name not in self._typos:
            earlier = filter(None, self._scores.earlier.get(family.name, {}).values())
            self._typos[family.name] = TypoCheck(family.model, family.stats, earlier)
        return self._typos[family.name]

    def doubts(
        self,
        file: PendingFile,
        findings: Sequence[Finding],
        edits: Mapping[int, Sequence[TextEdit]],
    ) -> dict[int, str]:
        """Say why some repairs of one file fail. `edits` holds those to check, by their index."""
        edits = {index: edits[index] for index in edits if not findings[index]._subject}
        if not edits:  # A name in a string or a resource was checked when its repair was made.
            return {}
        files = self._scores.family(file.path).files
        try:
            before = FileVersion(files, file.path, file.original)
        except Unreadable as error:
            return dict.fromkeys(edits, f"the file in the work tree is {error}")
        doubts, attempts = dict[int, str](), dict[int, Attempt]()
        for index in edits:
            finding, offset = findings[index], file.offset_of(findings[index])
            assert finding._diagnosis
            cause, _, _, successor = finding._diagnosis
            if not before.is_parsed_around(before.token_at(offset)):
                doubts[index] = "the code around it did not parse"
            elif cause == Cause.TYPO and (doubt := self._typo_doubt(finding)):
                doubts[index] = doubt
            elif cause == Cause.RENAME and _leaves_a_member(before, offset, edits[index]):
                doubts[index] = "another member of that name on the line may need the new name too"
            else:
                attempts[index] = Attempt(offset, edits[index], cause, file.followed(successor))
        return doubts | failures(files, before, attempts)

    def _typo_doubt(self, finding: Finding) -> str:
        """Say why a finding's name may be more than a typo, or return ""."""
        scores, typos = self._scores, self._typos_of(finding.path)
        module = scores.family(finding.path).files.module(finding.path)
        assert module and finding.suggestion
        line = module.stream.on_line(scores.places.line_of(finding.place))
        tokens = [token for token in line if module.spelling(token) == finding.found]
        doubts = (typos.doubt(module, token, finding.suggestion) for token in tokens)
        return next(filter(None, doubts), "")
