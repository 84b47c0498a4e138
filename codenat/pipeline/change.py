"""The report on a change."""

from codenat.pipeline.analysis import Analysis
from codenat.pipeline.baseline import Baseline, baseline_of
from codenat.pipeline.hiding import unaccepted
from codenat.pipeline.opinions import judged
from codenat.pipeline.report import findings_of, report_of, unranked_report
from codenat.pipeline.results import Report
from codenat.pipeline.scanner import Scanned
from codenat.risk.change import as_change, novelty_signals
from codenat.sources.location import Location
from codenat.sources.snapshot import read_texts


def ranked_as_change(analysis: Analysis) -> Analysis:
    files, sources = {}, read_texts(analysis.corpus.snapshot.tree, analysis.files)
    for family in analysis.families.values():
        paths, stats = list(family.files), family.stats
        earlier = analysis.earlier.get(family.name, {})
        now, _ = analysis.corpus.load(sorted({*paths, *earlier} & stats.lengths.keys()))
        old = [module.stream.ids for module in earlier.values() if module]
        before = stats.counts.changed(old, [stream.ids for stream in now.values()])
        novelties = novelty_signals([family.files[path] for path in paths], before)
        for path, novelty in zip(paths, novelties, strict=True):
            text, is_new = sources.get(path, ""), analysis.judged(path)
            files[path] = as_change(analysis.files[path], novelty, text, is_new)
    return analysis.with_files(dict(sorted(files.items())))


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
        return report_of(
            ranked_as_change(analysis), findings, None, "suspicion", with_history=False
        )
    return unranked_report(analysis, findings)
