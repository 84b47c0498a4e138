"""The report on a change."""

from codenat.pipeline.baseline import Baseline, baseline_of
from codenat.pipeline.hiding import unaccepted
from codenat.pipeline.opinions import judged
from codenat.pipeline.report import findings_of, report_of, unranked_report
from codenat.pipeline.results import Report
from codenat.pipeline.scanner import Scanned
from codenat.risk.change import as_change
from codenat.sources.location import Location


def change_report(
    location: Location,
    scanned: Scanned,
    known: Baseline | None,
    max_z: float | None = None,
    is_ranked: bool = False,
) -> Report:
    """The risk of a change takes time, so the hook goes without it."""
    known = known or baseline_of(location, scanned.analysis)
    analysis = judged(scanned.analysis, scanned.terms, scanned.new, {}).analysis
    findings = findings_of(analysis, scanned.new, max_z)
    findings = unaccepted(known, findings, location, analysis, scanned.new)
    if is_ranked:
        return report_of(as_change(analysis), findings, None, "suspicion", with_history=False)
    return unranked_report(analysis, findings)
