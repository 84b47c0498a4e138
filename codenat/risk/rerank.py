"""Order another linter's SARIF results by risk within each severity, as Ray et al. do."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import numpy as np

from codenat.errors import Error
from codenat.risk.ranking import RISK_DIGITS, Ranked
from codenat.risk.sarif import LEVELS, Json, SarifRules, get
from codenat.sources.places import Places

PROPERTY = "codenatRisk"  # Added to each result whose risk is known.
MAX_BYTES = 512 << 20


@dataclass
class Alert:
    """What is read of one SARIF result."""

    result: Json
    level: str
    rule: str
    message: str
    uri: str
    line: int | None
    path: str | None = None  # In the project, if it is one of its source files.
    risk: float | None = None


def read_sarif(path: Path) -> Json:
    """Read a SARIF 2.1.0 log. Refuse any JSON that could not be written back as it was."""

    def unique(pairs: list[tuple[str, Any]]) -> Json:
        if len(members := dict(pairs)) < len(pairs):
            raise ValueError("an object has the same key twice")
        return members

    def finite(text: str) -> float:
        if not np.isfinite(number := float(text)):
            raise ValueError(f"{text} is not a finite number")
        return number

    try:
        with path.open("rb") as file:
            if path.stat().st_size > MAX_BYTES:
                raise Error(f"{path} is larger than {MAX_BYTES >> 20} MiB: split the linter's run")
            log = json.load(
                file, object_pairs_hook=unique, parse_float=finite, parse_constant=finite
            )
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Error(f"{path} is not valid JSON ({error}): give a linter's SARIF output") from None
    if not isinstance(log, dict) or not isinstance(log.get("runs"), list):
        raise Error(
            f"{path} is not SARIF, as it has no list of `runs`: give a linter's SARIF output"
        )
    if (version := log.get("version", "2.1.0")) != "2.1.0":
        raise Error(f"{path} is SARIF {version}: only 2.1.0 is read")
    return log


def alerts_of(log: Json, name: str) -> list[list[Alert]]:
    """Return each run's results. `name` is the log's, for the error if it is malformed."""
    runs = []
    for number, run in enumerate(log["runs"]):
        place = f"runs[{number}]"
        try:
            rules, alerts = SarifRules(run), []
            for index, result in enumerate(get(run, "results", kind=list) or []):
                place = f"runs[{number}].results[{index}]"
                alerts.append(_alert(result, run, rules))
        except ValueError as error:
            raise Error(f"{name} is not valid SARIF at {place}: {error}") from None
        runs.append(alerts)
    return runs


def _alert(result: Any, run: Json, rules: SarifRules) -> Alert:
    """Read one result, and resolve its first location against the run's base folders."""
    if not isinstance(result, dict):
        raise ValueError("expected an object")
    get(result, "properties", kind=dict)  # Only checks the type, for `reorder`.
    rule = rules.of(result)
    physical = get(result, "locations", 0, "physicalLocation", kind=dict)
    artifact = get(physical, "artifactLocation", kind=dict)
    if get(artifact, "uri") is None and (index := get(artifact, "index", kind=int)) is not None:
        artifact = get(run, "artifacts", index, "location", kind=dict)
    uri, seen = get(artifact, "uri") or "", set()
    while (base := get(artifact, "uriBaseId")) and base not in seen:
        seen.add(base)
        artifact = get(run, "originalUriBaseIds", base, kind=dict)
        uri = urljoin(get(artifact, "uri") or "", uri)
    return Alert(
        result,
        rules.level(result, rule),
        rule.id,
        rules.message(result, rule),
        unquote(urlsplit(uri).path if uri.startswith("file:") else uri, errors="surrogateescape"),
        get(physical, "region", "startLine", kind=int),
    )


def candidate_paths(uri: str, root: Path) -> Iterator[str]:
    """Yield the paths in the project that a result's URI may mean, the likeliest first.

    A report may come from another checkout, so the leading folders are dropped one by one.
    """
    path = Path(uri.replace("\\", "/"))
    if "\0" not in uri and (local := path.resolve()).is_relative_to(root):
        yield local.relative_to(root).as_posix()
        if local.exists():
            return
    yield from ("/".join(path.parts[first:]) for first in range(len(path.parts)))


def reorder(
    log: Json, runs: list[list[Alert]], files: Mapping[str, Ranked], places: Places
) -> None:
    """Sort the alerts and the log's results in place. An unknown risk goes last in its level."""
    risks = {
        path: dict(zip(file.scored.numbers.tolist(), file.risk.tolist(), strict=True))
        for path, file in files.items()
    }
    for run, alerts in zip(log["runs"], runs, strict=True):
        for alert in alerts:
            by_line = risks.get(path := alert.path or "", {})
            lines = places.lines_at(path, alert.line) if by_line and alert.line else ()
            if known := [by_line[line] for line in lines if line in by_line]:
                alert.risk = round(max(known), RISK_DIGITS)
                properties = alert.result.get("properties") or {}
                alert.result["properties"] = properties | {PROPERTY: alert.risk}
        alerts.sort(
            key=lambda alert: (LEVELS.index(alert.level), alert.risk is None, -(alert.risk or 0))
        )
        if alerts:
            run["results"] = [alert.result for alert in alerts]
