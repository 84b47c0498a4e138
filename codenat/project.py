"""The library's entry point."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from codenat.bugs.results import Report
from codenat.bugs.scan import Sort, scan_report
from codenat.bugs.survey import Survey
from codenat.cache import Cache
from codenat.errors import Error
from codenat.history.past import Past
from codenat.history.reading import read_past
from codenat.lexing.corpus import Corpus
from codenat.progress import Progress, silent
from codenat.sources.location import Location, StrPath

if TYPE_CHECKING:
    from codenat.bugs.backtest.run import Backtest
    from codenat.bugs.explain import Explanation
    from codenat.bugs.rerank import Alert, Json


class Project:
    """The git repository around `path` or, outside git, that path itself.

    The model learns from all of it. Paths given to the methods are relative to `root`, or
    absolute. Each call sees the files as they are then, and calls may come from several threads.
    `progress` is called with a stage's name, the work done and the work in all.
    """

    def __init__(self, path: StrPath = ".", *, progress: Progress | None = None) -> None:
        self._location = path if isinstance(path, Location) else Location.of([path])
        self._progress = progress or silent

    @property
    def root(self) -> Path:
        return self._location.root

    def scan(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        rev: str | None = None,
        top: int | None = None,
        sort: Sort = "risk",
        history: bool = True,
    ) -> Report:
        """Rank the lines of `paths`: by default, of the path that the project was opened with.

        `top` keeps the best lines, and takes imports, data and very short lines last.
        """
        if sort not in get_args(Sort):
            raise Error(f"cannot sort by {sort!r}: choose from {', '.join(get_args(Sort))}")
        if top is not None and top < 0:
            raise Error(f"top is {top}: give 0 or more, or None for every line")
        survey = self._survey(self._parts(paths), rev, history)
        return scan_report(survey, top, sort, history)

    def explain(
        self, path: StrPath, line: int, *, rev: str | None = None, history: bool = True
    ) -> "Explanation":
        """Give each token's bits on one line, and what the model expected there."""
        from codenat.bugs.explain import explain

        part = self._location.part(path)
        survey = self._survey([part], rev, history)
        if part not in survey.files:
            raise Error(f"{path} is a folder: name a file in it")
        return explain(survey, part, line)

    def backtest(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        rev: str | None = None,
        snapshots: int = 5,
        days: int = 365,
    ) -> "Backtest":
        """Rank snapshots `days` apart, and judge each by the fixes made before the next."""
        from codenat.bugs.backtest.run import backtest

        if min(snapshots, days) < 1:
            raise Error("a backtest needs at least 1 snapshot and 1 day")
        return backtest(self._location, self._parts(paths), rev, days, snapshots, self._progress)

    def _rerank(self, sarif: Path, rev: str | None, history: bool) -> tuple["Json", list["Alert"]]:
        from codenat.bugs import rerank

        log = rerank.read_sarif(sarif)
        runs = rerank.alerts_of(log, str(sarif))
        alerts = [alert for run in runs for alert in run]
        corpus, past, shelf = self._open([""], rev, history)
        known = set(corpus.snapshot.tree.paths)
        paths = {
            uri: next(
                (path for path in rerank.candidate_paths(uri, self.root) if path in known), None
            )
            for uri in {alert.uri for alert in alerts}
        }
        if any(paths) and not any(paths.values()):
            raise Error(
                f"no file named in {sarif} is in {self.root}: "
                "run codenat in the project that was linted"
            )
        for alert in alerts:
            alert.path = paths[alert.uri]
        rerank.reorder(
            log, runs, Survey.of(corpus, list(filter(None, paths.values())), shelf, past)
        )
        return log, [alert for run in runs for alert in run]

    def _parts(self, paths: StrPath | Iterable[StrPath]) -> Sequence[str]:
        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        return [self._location.part(path) for path in named] or self._location.parts

    def _open(
        self, parts: Sequence[str], rev: str | None, history: bool
    ) -> tuple[Corpus, Past | None, str]:
        snapshot, commit = self._location.snapshot(parts, rev)
        cache, repository = Cache(), self._location.repository
        past = (
            read_past(repository, snapshot, commit, cache, self._progress)
            if history and repository
            else None
        )
        return (
            Corpus(snapshot, cache, self._progress),
            past,
            self._location.shelf(commit is not None),
        )

    def _survey(self, parts: Sequence[str], rev: str | None, history: bool) -> Survey:
        corpus, past, shelf = self._open(parts, rev, history)
        survey = Survey.of(corpus, parts, shelf, past)
        survey.require_source(", ".join(str(self.root / part) for part in parts))
        return survey
