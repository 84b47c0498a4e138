"""Which findings fail a check, and which are only notes."""

from collections.abc import Iterable

from codenat.detect.registry import UNNATURAL
from codenat.detect.results import Finding
from codenat.pipeline.results import Report
from codenat.sources.settings import CONFIDENCES


def is_note(finding: Finding) -> bool:
    """Whether a finding is shown at the lower level. One that `--max-z` asked for never is."""
    return finding.confidence == "possible" and finding.kind != UNNATURAL


def notes_last(findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings with the notes at the end, and otherwise in their order."""
    return sorted(findings, key=is_note)


def failing(report: Report, fail_on: str | None = None) -> list[Finding]:
    """Return the findings that fail a check: by default, as the setting `fail-on` says.

    A line above `--max-z` always does, since the user has set that limit.
    """
    lowest = CONFIDENCES.index(fail_on or report._analysis.snapshot.settings.fail_on)
    return [
        finding
        for finding in report.findings
        if finding.kind == UNNATURAL or CONFIDENCES.index(finding.confidence) <= lowest
    ]
