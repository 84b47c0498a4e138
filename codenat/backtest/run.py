"""Rank past snapshots with what was known then, and judge them by the fixes that followed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from codenat.arrays import Array, Floats, Ints
from codenat.backtest.contrast import Contrast, FixedLine, contrasts, score_pairs
from codenat.backtest.curves import BUDGETS, Costs, Credit, areas_by_bug, costs, judge
from codenat.backtest.periods import Labeller, Period, Traced, most_fixes, periods
from codenat.backtest.verdict import Verdict, verdict_of
from codenat.executors.cores import in_threads
from codenat.executors.progress import Progress
from codenat.history.fix_titles import FixTitles
from codenat.history.past import ignored_commits, read_past
from codenat.history.szz import Tracer
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.environment import Environment
from codenat.pipeline.ranking import Ranking
from codenat.pipeline.reading import Sources
from codenat.pipeline.run import RunPlan, run
from codenat.risk.model import SMALL_FIX_LINES
from codenat.risk.signals import HISTORY
from codenat.sources.exclusions import is_test
from codenat.sources.location import Location
from codenat.sources.snapshot import Snapshot, paths_within
from codenat.sources.trees import revision_tree
from codenat.storage.cache import Cache
from codenat.wording import counted, date

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved

FEWEST_BUGS = 20
_PRIOR_LINES = 200  # A type with few lines is taken to be as buggy as any line.


@dataclass(frozen=True)
class BuggyLine:
    path: str
    line: int
    fixed_by: str
    introduced_by: str | None


@dataclass(frozen=True)
class RankedSnapshot:
    commit: str
    date: str
    lines: int
    bugs: int  # Fixes that changed at least one of its lines.
    buggy: list[BuggyLine]


@dataclass(frozen=True)
class Backtest:
    """With fewer than `FEWEST_BUGS` bugs, there are no `scorers`, `entropy` or `verdict`."""

    days: int
    bugs: int
    snapshots: list[RankedSnapshot]
    scorers: list[Credit]
    entropy: list[Contrast]
    warnings: list[str]
    verdict: Verdict | None = None


class TypeRates:
    """How often each type of line was buggy in the periods so far."""

    def __init__(self) -> None:
        self._lines: Counter[str] = Counter()
        self._bugs: Counter[str] = Counter()

    def learn(self, types: Sequence[str], buggy: Ints) -> None:
        self._lines.update(types)
        self._bugs.update(types[index] for index in buggy)

    def weights(self, types: Sequence[str]) -> Floats:
        """Ray et al. divide by the sum over types, which leaves the order as it is."""
        overall = (self._bugs.total() + 1) / (self._lines.total() + 1)
        rates = {
            name: (self._bugs[name] + _PRIOR_LINES * overall) / (self._lines[name] + _PRIOR_LINES)
            for name in set(types)
        }
        return np.array([rates[name] for name in types])


def shortfall(location: Location, rev: str | None, days: int, most: int) -> str | None:
    """Say, from the commits' titles alone, if a backtest is sure to have too few bugs."""
    repository = location.git("a backtest")
    today, commit = location.snapshot([], rev)
    head = commit or repository.find_commit("HEAD")
    chosen = periods(repository, head, days, most) if head else []
    if (fixes := most_fixes(repository, chosen, FixTitles(today.settings))) >= FEWEST_BUGS:
        return None
    if not chosen:
        return too_few(days, has_snapshots=False)
    found = f"The history has {counted(fixes, 'fix', 'fixes')} since {date(chosen[0].time)}."
    return f"{too_few(days, has_snapshots=True)} {found}"


def too_few(days: int, has_snapshots: bool) -> str:
    remedy = "try more --snapshots, or set `fix-pattern` to match this project's fixes"
    if not has_snapshots:
        remedy = f"the history of this code spans under {counted(days, 'day')}; "
        remedy += (
            "try fewer --days, or " * (days > 1)
            + "run `git fetch --unshallow` if the clone is shallow"
        )
    return f"Too few fixes to measure anything ({FEWEST_BUGS} are needed): {remedy}."


def backtest(
    location: Location,
    parts: Sequence[str],
    rev: str | None,
    days: int,
    most: int,
    saved: "Saved | None",
    progress: Progress,
) -> Backtest:
    repository = location.git("a backtest")
    today, commit = location.snapshot(parts, rev)
    head = commit or repository.find_commit("HEAD")
    # One period more, where there is one, only teaches the first its types' bug rates.
    chosen = periods(repository, head, days, most + 1) if head else []
    cache, rates, rng = Cache(), TypeRates(), np.random.default_rng(0)
    trials: list[RankedSnapshot] = []
    reached: dict[str, list[Costs]] = defaultdict(list)
    pairs: list[FixedLine] = []
    warnings: list[str] = []
    clean = [np.zeros(0)]

    for number, period in enumerate(chosen):

        def staged(
            stage: str,
            done: int,
            total: int,
            label: str = f"Snapshot {number + 1} of {len(chosen)}",
        ) -> None:
            progress(f"{label}: {stage.lower()}", done, total)

        snapshot = Snapshot(revision_tree(repository, period.snapshot), today.settings)
        traceable = (path for path, each in snapshot.languages.items() if each.has_history)
        shipped = [path for path in paths_within(parts, traceable) if not is_test(path)]
        past = read_past(repository, snapshot, period.snapshot, cache, staged)
        sources = Sources(snapshot, shipped, is_past=True, past=past)
        analysis = run(
            sources, Environment(location, staged, saved, cache=cache), RunPlan(selects=False)
        )
        warnings += [f"at {date(period.time)}, {each}" for each in analysis.notices.warnings]
        # Each file is looked at several times, and is to be ranked once.
        analysis = replace(analysis, ranking=Ranking(dict(analysis.ranking.files), None))
        files = list(analysis.ranking.files.values())
        places = [(file.path, line) for file in files for line in file.scored.numbers.tolist()]
        if not places:
            continue
        labeller = Labeller(
            repository, FixTitles(today.settings), ignored_commits(today.tree), staged
        )
        traced = labeller.trace(period, analysis.ranking.files)
        if gaps := labeller.tracer.gaps:
            warnings.append(
                f"at {date(period.time)}, {len(gaps):,} of the fixes could not be traced, "
                "as this clone lacks their files: use a full clone"
            )
        bugs = _bugs(traced, {place: index for index, place in enumerate(places)})
        buggy = np.unique(np.concatenate([np.zeros(0, int), *bugs.values()]))
        types = [
            file.scored.stream.line_types[each]
            for file in files
            for each in file.scored.types.tolist()
        ]
        if number >= len(chosen) - most:
            scores = _scores(analysis, rates.weights(types))
            for name, score in scores.items():
                reached[name] += costs(score, scores["tokens"], list(bugs.values()), rng)
            pairs += score_pairs(repository, analysis, traced)
            clean.append(np.delete(scores["entropy"], buggy))
            lines = [
                BuggyLine(*places[int(index)], fix, None) for fix in bugs for index in bugs[fix]
            ]
            origins = list(_with_origins(labeller.tracer, period, lines))
            trials.append(
                RankedSnapshot(period.snapshot, date(period.time), len(places), len(bugs), origins)
            )
        rates.learn(types, buggy)

    total = sum(trial.bugs for trial in trials)
    if total < FEWEST_BUGS:
        return Backtest(days, total, trials, [], [], warnings)
    scorers = [judge(name, each) for name, each in reached.items()]
    entropy = list(contrasts(pairs, np.concatenate(clean)))
    areas = {
        name: areas_by_bug([bug.lines for bug in each], BUDGETS[0])
        for name, each in reached.items()
    }
    return Backtest(days, total, trials, scorers, entropy, warnings, verdict_of(areas))


def _bugs(traced: Sequence[Traced], index: dict[tuple[str, int], int]) -> dict[str, Ints]:
    """Return, by fix, the indices of the lines of code that it changed in a small way."""
    found: dict[str, set[int]] = defaultdict(set)
    for each in traced:
        if len(each.fix.removed) <= SMALL_FIX_LINES:
            places = ((each.path, line) for line in each.lines.values())
            found[each.fix.message.commit].update(
                index[place] for place in places if place in index
            )
    return {commit: np.array(sorted(lines)) for commit, lines in found.items() if lines}


def _scores(analysis: Analysis, type_weights: Floats) -> dict[str, Array]:
    files = analysis.ranking.files.values()
    z = np.concatenate([file.z for file in files])
    return {
        "random": np.zeros(len(z)),
        "tokens": np.concatenate([file.scored.tokens for file in files]),
        "history": np.concatenate([file.model.terms(file.signals, HISTORY) for file in files]),
        "entropy": np.concatenate([file.scored.entropy for file in files]),
        "z": z,
        "weighted z": z * type_weights,
        "risk": np.concatenate([file.risk for file in files]),
    }


def _with_origins(
    tracer: Tracer, period: Period, lines: Sequence[BuggyLine]
) -> Iterator[BuggyLine]:
    by_path: dict[str, list[BuggyLine]] = defaultdict(list)
    for each in sorted(lines, key=lambda each: (each.path, each.line)):
        by_path[each.path].append(each)
    blamed = in_threads(
        lambda path: tracer.origins(period.snapshot, path, (each.line for each in by_path[path])),
        list(by_path),
    )
    for own, origins in zip(by_path.values(), blamed, strict=True):
        for each in own:
            yield (
                replace(each, introduced_by=origins[each.line].commit)
                if each.line in origins
                else each
            )
