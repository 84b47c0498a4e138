"""Find the files that another linter's warnings name, and order the warnings by their risk."""

from dataclasses import replace
from pathlib import Path

from codenat.errors import Error
from codenat.pipeline.environment import Environment
from codenat.pipeline.reading import FilesTarget
from codenat.pipeline.run import RunPlan, run
from codenat.risk import rerank
from codenat.risk.sarif import Json


def reranked(
    sarif: Path, environment: Environment, rev: str | None, history: bool
) -> tuple[Json, list[rerank.Alert]]:
    """Return a SARIF file's log with its results in their new order, and those as alerts."""
    log, root = rerank.read_sarif(sarif), environment.location.root
    by_run = rerank.alerts_of(log, str(sarif))
    alerts = [alert for of_run in by_run for alert in of_run]
    sources = FilesTarget([""], rev, history).read(environment)
    known = set(sources.snapshot.tree.paths)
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
    named = list(filter(None, paths.values()))
    sources = replace(sources, parts=named, required_in="", stores_results=False)
    analysis = run(
        sources, replace(environment, judges=None), RunPlan(checks_references=False, selects=False)
    )
    rerank.reorder(log, by_run, analysis.ranking.files, analysis.places)
    return log, [alert for of_run in by_run for alert in of_run]
