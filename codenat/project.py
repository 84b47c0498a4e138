"""The library's entry point."""

import os
from collections.abc import Container, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from codenat.baselines.file import Baseline, baseline_of
from codenat.detect.results import Finding
from codenat.errors import Error
from codenat.executors.processes import executor_for
from codenat.executors.progress import Progress, silent
from codenat.history import changes
from codenat.judge.choice import Judges
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.environment import Environment
from codenat.pipeline.reading import ChangeTarget, FilesTarget, Focus, Target, change_to_check
from codenat.pipeline.report import Sort, report_of
from codenat.pipeline.results import Report, Review
from codenat.pipeline.run import RunPlan, run
from codenat.pipeline.scores import ProjectScores
from codenat.sources.location import Location, StrPath

if TYPE_CHECKING:
    from codenat.backtest.hook import HookReplay
    from codenat.backtest.run import Backtest
    from codenat.completion.completer import Completer
    from codenat.completion.results import Completion
    from codenat.fixes.fixer import Fixer, Fixes
    from codenat.lm.models.bimodal import Bimodal
    from codenat.lm.models.files import Saved
    from codenat.pipeline.drafts import CheckedDraft
    from codenat.pipeline.explain import Explanation
    from codenat.risk.rerank import Alert
    from codenat.risk.sarif import Json
    from codenat.search.finder import Finder
    from codenat.search.results import Description, Hit
    from codenat.sources.drafts import Draft


def _require_top(top: int | None) -> None:
    if top is not None and top < 0:
        raise Error(f"top is {top}: give 0 or more, or None for all")


def _as_several(paths: StrPath | Iterable[StrPath]) -> Iterable[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def _all_lines(scores: ProjectScores) -> Focus:
    return scores.focus


def _unaccepted(
    analysis: Analysis, environment: Environment, given: Baseline | None, is_past: bool = False
) -> list[Finding]:
    """Return the findings that the given baseline does not hide, or else that of the settings."""
    baseline = given or baseline_of(environment.location, analysis.snapshot, is_past)
    if not baseline.entries:
        return analysis.findings
    from codenat.baselines.hiding import unaccepted

    return unaccepted(baseline, analysis.findings, analysis, environment, analysis.scores.new)


class Project:
    """The git repository around `path` or, outside git, that path itself.

    The model learns from all of it. Paths given to the methods are relative to `root`, or
    absolute. Each call sees the files as they are then, and calls may come from several threads.
    `model` names a file from `codenat lm train`, which is mixed in.
    With `dependencies` false, no installed dependency is read.
    `judge` names a causal model on Hugging Face, or its folder, in place of that in the settings.
    `progress` is called with a stage's name, the work done and the work in all.
    """

    def __init__(
        self,
        path: StrPath = ".",
        model: StrPath | None = None,
        *,
        progress: Progress | None = None,
        dependencies: bool = True,
        judge: StrPath | None = None,
    ) -> None:
        self._location = path if isinstance(path, Location) else Location.of([path])
        self._progress, self._dependencies = progress or silent, dependencies
        self._judges = Judges(None if judge is None else os.fspath(judge), self.root)
        self._model: tuple[Saved | Bimodal, Path] | None = None
        if model is not None:
            from codenat.lm.models.files import load_any

            self._model = load_any(Path(model)), Path(model)

    @property
    def root(self) -> Path:
        """The folder that all paths in the results are relative to."""
        return self._location.root

    def scan(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        rev: str | None = None,
        top: int | None = None,
        sort: Sort = "risk",
        history: bool = True,
        baseline: StrPath | bool | None = None,
        sensitivity: str | None = None,
        findings_only: bool = False,
        cluster: str | None = None,
    ) -> Report:
        """Rank the lines of `paths`: by default, of the path that the project was opened with.

        `top` keeps the best lines, and takes imports, data and very short or long lines last.
        Without it, a judge reads about 3% of all lines, and not only those near a finding.
        `baseline` and `sensitivity` replace the settings, and a `baseline` of False hides nothing.
        With `findings_only`, no line or file is ranked. `cluster` is a dask scheduler's address.
        """
        if sort not in get_args(Sort):
            raise Error(f"cannot sort by {sort!r}: choose from {', '.join(get_args(Sort))}")
        _require_top(top)
        if findings_only:
            top, history = 0, False
        given, environment = Baseline.given(baseline), self._environment(sensitivity, cluster)
        plan = RunPlan(ranks=not findings_only, also_judged=_all_lines if top is None else None)
        with environment.working():
            analysis = run(FilesTarget(self._parts(paths), rev, history), environment, plan)
            findings = _unaccepted(analysis, environment, given, is_past=rev is not None)
            report = report_of(analysis, findings, sort, top, with_functions=True)
        hidden = 0 if findings_only else len(analysis.findings) - len(findings)
        return replace(report, _hidden=hidden)

    def check(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        base: str | None = None,
        commit: str | None = None,
        max_z: float | None = None,
        baseline: StrPath | bool | None = None,
        worktree: bool = False,
        sensitivity: str | None = None,
        findings_only: bool = False,
    ) -> Report:
        """Judge the lines that are staged, or new since the merge base with `base`, or in `commit`.

        Given both, or a `commit` such as "A..B", judge what is new in the one since the other.
        With `worktree`, judge all that differs from HEAD. `paths` narrow that down. By default, a
        named path in which nothing is staged is judged whole. `findings_only` is as in `scan`.
        """
        change = change_to_check(self._location, _as_several(paths), base, commit, worktree)
        return self._check(change, baseline, sensitivity, max_z, ranks=not findings_only)

    def review(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        base: str | None = None,
        commit: str | None = None,
        worktree: bool = False,
        top: int | None = None,
        baseline: StrPath | bool | None = None,
        sensitivity: str | None = None,
    ) -> Review:
        """Rank the lines of the change that `check` would judge, and give its `top` hunks."""
        from codenat.pipeline.hunks import review_of

        _require_top(top)
        given, repository = Baseline.given(baseline), self._location.git("`review`")
        changeset = changes.choose_changeset(repository, base, commit, worktree)
        named, environment = self._named(paths, changeset.touched), self._environment(sensitivity)
        change = ChangeTarget(changeset, named, is_past=commit is not None)
        analysis = run(change, environment, RunPlan(ranks=True, also_judged=_all_lines))
        return review_of(analysis, _unaccepted(analysis, environment, given), top)

    def fix(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        diff: bool = False,
        staged: bool = False,
        base: str | None = None,
        baseline: StrPath | bool | None = None,
        sensitivity: str | None = None,
    ) -> "Fixes":
        """Repair, in the work tree, the typos, renames and imports that leave no doubt.

        With `diff`, change nothing, and make a patch of every known repair. The findings are those
        of the work tree or, with `staged` or `base`, those of `check`.
        """
        from codenat.fixes.fixer import in_passes

        first = self._fixer(self._parts(paths), staged, base, sensitivity, baseline)
        if diff:
            return first.together(write=False)
        again = partial(
            self._fixer, staged=False, base=None, sensitivity=sensitivity, baseline=baseline
        )
        return in_passes(first, again, is_change=staged or base is not None)

    def check_text(self, path: StrPath, text: str) -> Report:
        """Judge an editor's buffer. Lines that are not committed yet are judged as by `check`."""
        return self._check_text(path, text, waits=True).report

    def complete(self, path: StrPath, text: str, offset: int, k: int = 10) -> list["Completion"]:
        """Return the `k` likeliest names or keywords at an offset of an editor's buffer.

        `text` takes the place of the stored file, which need not exist.
        """
        if k < 0:
            raise Error(f"k is {k}: give 0 or more")
        return self._completer.complete(self._indexed(path, text), offset, k)

    def complete_line(self, path: StrPath, text: str, offset: int) -> "Completion | None":
        """Return the rest of the line, or None when unsure."""
        return self._completer.complete_line(self._indexed(path, text), offset)

    def search(
        self,
        query: str,
        k: int = 10,
        encoder: StrPath | None = None,
        *,
        paths: StrPath | Iterable[StrPath] = (),
        language: str | None = None,
    ) -> list["Hit"]:
        """Return the `k` functions and classes that best fit some words, or none if none does.

        `encoder` names a sentence encoder on Hugging Face, or its folder.
        """
        return self._finder.search(query, k, encoder, self._parts(paths), language).hits

    def search_like(
        self,
        path: StrPath,
        line: int,
        k: int = 10,
        *,
        paths: StrPath | Iterable[StrPath] = (),
        language: str | None = None,
    ) -> list["Hit"]:
        """Return up to `k` functions and classes that are much like the one around a line."""
        place = self._location.part(path), line
        return self._finder.like(place, k, self._parts(paths), language).hits

    def describe(self, code: str, k: int = 5) -> list["Description"]:
        """Return up to `k` descriptions of other code in the project that fit this code too."""
        return self._finder.describe(code, k).descriptions

    def explain(
        self, path: StrPath, line: int, *, rev: str | None = None, history: bool = True
    ) -> "Explanation":
        """Give each token's bits on one line, and what the model expected there."""
        from codenat.pipeline.explain import explain

        part = self._location.part(path)

        def named_line(scores: ProjectScores) -> Focus:
            return {part: scores.places.lines_at(part, line)}

        target = FilesTarget([part], rev, history)
        analysis = run(target, self._environment(), RunPlan(also_judged=named_line))
        if part not in analysis.scores.paths:
            raise Error(f"{path} is a folder: name a file in it")
        return explain(analysis, part, line)

    def backtest(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        rev: str | None = None,
        snapshots: int = 5,
        days: int = 365,
    ) -> "Backtest":
        """Rank snapshots `days` apart, and judge each by the fixes made before the next."""
        from codenat.backtest.run import backtest

        if min(snapshots, days) < 1:
            raise Error("a backtest needs at least 1 snapshot and 1 day")
        return backtest(
            self._location, self._parts(paths), rev, days, snapshots, self._saved, self._progress
        )

    def replay_hook(self, *, rev: str | None = None, commits: int = 100) -> "HookReplay":
        """Run `check` on each of the last commits, and see which lines were later mended."""
        from codenat.backtest.hook import replay_hook

        if commits < 1:
            raise Error(f"commits is {commits}: give 1 or more")
        repository, quiet = self._location.git("`backtest --hook`"), copy(self)
        quiet._progress = silent

        def check(commit: str) -> Report:
            return quiet.check(commit=commit, findings_only=True)

        return replay_hook(repository, rev, commits, check, self._progress)

    @property
    def _saved(self) -> "Saved | None":
        if not self._model:
            return None
        from codenat.lm.models.files import of_tokens

        return of_tokens(*self._model)

    @cached_property
    def _finder(self) -> "Finder":
        from codenat.lm.models.files import of_trees
        from codenat.search.finder import Finder

        model = of_trees(*self._model) if self._model else None
        return Finder(self._location, model, self._progress)

    @cached_property
    def _completer(self) -> "Completer":
        from codenat.completion.completer import Completer
        from codenat.completion.index import ProjectIndexes

        return Completer(ProjectIndexes(self._location, self._saved, self._dependencies))

    def _tolerate_judge_failure(self) -> None:
        """Make the failure of a judge that was asked for a warning, as an advisory hook needs."""
        self._judges.is_required = False

    def _check(
        self,
        target: Target,
        baseline: StrPath | bool | None,
        sensitivity: str | None,
        max_z: float | None = None,
        ranks: bool = False,
    ) -> Report:
        """Judge a target as `check` does. Ranking takes time, so the hook goes without it."""
        given, environment = Baseline.given(baseline), self._environment(sensitivity)
        analysis = run(target, environment, RunPlan(ranks=ranks, max_z=max_z))
        return report_of(analysis, _unaccepted(analysis, environment, given))

    def _check_text(self, path: StrPath, text: str, waits: bool) -> "CheckedDraft":
        """Judge a buffer. Unless it `waits` for the judge, only stored answers are used."""
        from codenat.pipeline.drafts import CheckedDraft, DraftTarget, unanswered
        from codenat.sources.drafts import DraftText

        target = DraftTarget(DraftText(self._location.part(path), text), waits)
        report = self._check(target, baseline=None, sensitivity=None, ranks=True)
        return CheckedDraft(report, unanswered(report._analysis, self._environment()))

    def _indexed(self, path: StrPath, text: str) -> "Draft":
        """Return a buffer as a draft, once the index for completing its language is up to date."""
        from codenat.sources.drafts import Draft

        draft, indexes = Draft(self._location.part(path), text), self._completer.indexes
        if draft.language.family not in indexes or indexes.is_stale(but_for=draft.path):
            indexes.learn([draft.language.family], self._progress)
        return draft

    def _rerank(self, sarif: Path, rev: str | None, history: bool) -> tuple["Json", list["Alert"]]:
        from codenat.pipeline.alerts import reranked

        return reranked(sarif, self._environment(), rev, history)

    def _environment(
        self, sensitivity: str | None = None, cluster: str | None = None
    ) -> Environment:
        return Environment(
            self._location,
            self._progress,
            self._saved,
            self._dependencies,
            self._judges,
            sensitivity,
            executor_for(cluster, self.root),
        )

    def _fixer(
        self,
        parts: Sequence[str],
        staged: bool,
        base: str | None,
        sensitivity: str | None,
        baseline: StrPath | bool | None,
    ) -> "Fixer":
        from codenat.fixes.fixer import Fixer, target_to_fix

        target = target_to_fix(self._location, parts, staged, base)
        return Fixer(self._check(target, baseline, sensitivity), self.root)

    def _named(self, paths: StrPath | Iterable[StrPath], links: Container[str] = ()) -> list[str]:
        """Return the paths relative to the root. A link among `links` is not followed."""
        return [self._location.part(path, links) for path in _as_several(paths)]

    def _parts(self, paths: StrPath | Iterable[StrPath]) -> Sequence[str]:
        """Return the named paths or, if there are none, those that the project was opened with."""
        return self._named(paths) or self._location.parts
