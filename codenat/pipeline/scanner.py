"""Analyse whole files, or a change, in the way that a project was opened."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from codenat.detect.thresholds import DESCRIBED
from codenat.errors import Error
from codenat.executors.executor import Executor
from codenat.executors.processes import Processes
from codenat.executors.progress import Progress
from codenat.history.changes import Changeset
from codenat.history.past import Past, read_past
from codenat.judge.asking import LOWEST
from codenat.judge.choice import Judges, Terms
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.check import Extent, Request, about_unstaged, earlier_modules, select
from codenat.pipeline.parsing import about_parsing
from codenat.pipeline.scorer import Focus, Options
from codenat.semantics import installed
from codenat.sources.location import Location
from codenat.sources.settings import SENSITIVITIES, Settings
from codenat.sources.snapshot import Snapshot, paths_within
from codenat.sources.stamps import recall_ids
from codenat.sources.trees import DiskTree
from codenat.storage.cache import Cache
from codenat.syntax.loader import Streams

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved


class Scanned(NamedTuple):
    """The judge has not been asked yet."""

    analysis: Analysis
    terms: Terms | None
    new: Focus  # The lines that count as new code.


@dataclass(frozen=True)
class Scanner:
    location: Location
    saved: "Saved | None"
    dependencies: bool
    judges: Judges
    progress: Progress
    sensitivity: str | None = None  # In place of the setting.
    executor: Executor = field(default_factory=Processes)
    cache: Cache = field(default_factory=Cache)

    def __post_init__(self) -> None:
        if self.sensitivity not in (None, *SENSITIVITIES):
            choices = ", ".join(SENSITIVITIES)
            raise Error(f"the sensitivity cannot be {self.sensitivity!r}: choose from {choices}")

    def options(self, corpus: Streams, series: str, terms: Terms | None = None) -> Options:
        project = installed.checkout_of(self.location.root, corpus.snapshot, self.dependencies)
        return Options(series, self.saved, project, LOWEST if terms else DESCRIBED)

    def open(
        self, parts: Sequence[str], rev: str | None, history: bool
    ) -> tuple[Streams, Past | None, str]:
        snapshot, commit = self.location.snapshot(parts, rev)
        snapshot.settings = self._adjusted(snapshot.settings)
        cache, repository = self.cache, self.location.repository
        if isinstance(snapshot.tree, DiskTree):
            recall_ids(snapshot.tree, self.location.root, list(snapshot.languages), cache)
        past = (
            read_past(repository, snapshot, commit, cache, self.progress)
            if history and repository
            else None
        )
        series = self.location.series(commit is not None)
        return Streams(snapshot, cache, self.progress, self.executor), past, series

    def files(self, parts: Sequence[str], rev: str | None, history: bool) -> Scanned:
        corpus, past, series = self.open(parts, rev, history)
        terms = self.judges.terms(corpus.snapshot.settings)
        analysis = Analysis.of(
            corpus, parts, self.options(corpus, series, terms), past, is_stored=True
        )
        analysis.require_source(", ".join(str(self.location.root / part) for part in parts))
        return Scanned(analysis, terms, {})

    def change(
        self, step: Changeset, named: Sequence[str], extent: Extent, is_past: bool
    ) -> Scanned:
        settings = self._adjusted(self.location.settings(otherwise=step.tree))
        corpus = Streams(snapshot := Snapshot(step.tree, settings), self.cache, self.progress)
        parts = named or [part for part in self.location.parts if part]
        focus, new, skipped = select(step, corpus, parts, extent)
        left_out = [each.path for each in snapshot.skipped if each.path in named]
        terms = self.judges.terms(settings)
        options = self.options(corpus, self.location.series(is_past), terms)
        earlier = earlier_modules(step, corpus)
        analysis = Analysis.of(corpus, left_out, options, None, focus, skipped, earlier)
        analysis.warnings.extend(about_parsing(step, corpus, new))
        return Scanned(analysis, terms, new)

    def check(self, request: Request) -> Scanned:
        """Analyse a change for `check`, which keeps no commit waiting long for the judge."""
        step, named, extent, is_staged, is_past = request
        analysis, terms, new = self.change(step, named, extent, is_past)
        if is_staged:
            snapshot, repository = analysis.corpus.snapshot, self.location.git("`check`")
            terms = terms and Terms(terms.judge, False, snapshot.settings.judge_seconds)
            paths = paths_within(named, snapshot.languages)
            analysis.warnings.extend(about_unstaged(repository, step, paths))
        return Scanned(analysis, terms, new)

    def _adjusted(self, settings: Settings) -> Settings:
        return replace(settings, sensitivity=self.sensitivity or settings.sensitivity)
