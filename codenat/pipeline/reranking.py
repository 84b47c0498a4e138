"""Find the files that another linter's warnings name, and order the warnings by their risk."""

from pathlib import Path

from codenat.errors import Error
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.scanner import Scanner
from codenat.risk import rerank
from codenat.risk.sarif import Json


def reranked(
    sarif: Path, scanner: Scanner, rev: str | None, history: bool
) -> tuple[Json, list[rerank.Alert]]:
    log, root = rerank.read_sarif(sarif), scanner.location.root
    runs = rerank.alerts_of(log, str(sarif))
    alerts = [alert for run in runs for alert in run]
    corpus, past, series = scanner.open([""], rev, history)
    known = set(corpus.snapshot.tree.paths)
    paths = {
        uri: next((path for path in rerank.candidate_paths(uri, root) if path in known), None)
        for uri in {alert.uri for alert in alerts}
    }
    if any(paths) and not any(paths.values()):
        raise Error(
            f"no file named in {sarif} is in {root}: run codenat in the project that was linted"
        )
    for alert in alerts:
        alert.path = paths[alert.uri]
    parts = list(filter(None, paths.values()))
    analysis = Analysis.of(corpus, parts, scanner.options(corpus, series), past)
    rerank.reorder(log, runs, analysis.files, analysis.places)
    return log, [alert for run in runs for alert in run]
