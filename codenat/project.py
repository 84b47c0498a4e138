"""The library's entry point."""

import os
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from codenat.errors import Error
from codenat.executors.processes import executor_for
from codenat.executors.progress import Progress, silent
from codenat.history import changes
from codenat.judge.choice import Judges
from codenat.pipeline.baseline import Baseline, baseline_of
from codenat.pipeline.change import change_report, ranked_as_change
from codenat.pipeline.check import Extent, request_for
from codenat.pipeline.hiding import unaccepted
from codenat.pipeline.opinions import judged
from codenat.pipeline.report import Sort, findings_of, old_findings, report_of, unranked_report
from codenat.pipeline.results import Report, Review
from codenat.pipeline.scanner import Scanner
from codenat.sources.location import Location, StrPath

if TYPE_CHECKING:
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


def _each(paths: StrPath | Iterable[StrPath]) -> Iterable[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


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
        known, scanner = Baseline.given(baseline), self._scanner(sensitivity, cluster)
        with scanner.cache.held(), scanner.executor.running():
            analysis, terms, _ = scanner.files(self._parts(paths), rev, history)
            known = known or baseline_of(self._location, analysis, is_past=rev is not None)
            analysis = judged(analysis, terms, {}, analysis.focus if top is None else {}).analysis
            every = old_findings(analysis)
            findings = unaccepted(known, every, self._location, analysis, {})
            if findings_only:
                return unranked_report(analysis, findings)
            report = report_of(analysis, findings, top, sort, history, with_functions=True)
            return replace(report, _hidden=len(every) - len(findings))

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
        known, named = Baseline.given(baseline), _each(paths)
        request = request_for(self._location, named, base, commit, worktree)
        scanned = self._scanner(sensitivity).check(request)
        return change_report(self._location, scanned, known, max_z, is_ranked=not findings_only)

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
        known = Baseline.given(baseline)
        step = changes.choose_changeset(self._location.git("`review`"), base, commit, worktree)
        named, scanner = self._named(paths, step.touched), self._scanner(sensitivity)
        analysis, terms, new = scanner.change(step, named, Extent.NEW_LINES, commit is not None)
        known = known or baseline_of(self._location, analysis)
        analysis = ranked_as_change(judged(analysis, terms, new, analysis.focus).analysis)
        findings = unaccepted(known, findings_of(analysis, new), self._location, analysis, new)
        return review_of(analysis, findings, top)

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
        analysis, terms, _ = self._scanner().files([part], rev, history)
        if part not in analysis.files:
            raise Error(f"{path} is a folder: name a file in it")
        lines = analysis.places.lines_at(part, line)
        return explain(judged(analysis, terms, {}, {part: lines}).analysis, part, line)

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

    def _check_text(self, path: StrPath, text: str, waits: bool) -> "CheckedDraft":
        """Unless it waits for the judge, it uses the answers that are stored."""
        from codenat.pipeline.drafts import check_draft

        return check_draft(self._scanner(), path, text, waits)

    def _indexed(self, path: StrPath, text: str) -> "Draft":
        from codenat.sources.drafts import Draft

        draft, indexes = Draft(self._location.part(path), text), self._completer.indexes
        if draft.language.family not in indexes or indexes.is_stale(but_for=draft.path):
            indexes.learn([draft.language.family], self._progress)
        return draft

    def _rerank(self, sarif: Path, rev: str | None, history: bool) -> tuple["Json", list["Alert"]]:
        from codenat.pipeline.reranking import reranked

        return reranked(sarif, self._scanner(), rev, history)

    def _scanner(self, sensitivity: str | None = None, cluster: str | None = None) -> Scanner:
        return Scanner(
            self._location,
            self._saved,
            self._dependencies,
            self._judges,
            self._progress,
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
        from codenat.fixes.fixer import Fixer, scanned_for_fixes

        known = Baseline.given(baseline)
        scanned = scanned_for_fixes(self._scanner(sensitivity), parts, staged, base)
        return Fixer(change_report(self._location, scanned, known), self.root)

    def _named(self, paths: StrPath | Iterable[StrPath], links: Container[str] = ()) -> list[str]:
        return [self._location.part(path, links) for path in _each(paths)]

    def _parts(self, paths: StrPath | Iterable[StrPath]) -> Sequence[str]:
        return self._named(paths) or self._location.parts
