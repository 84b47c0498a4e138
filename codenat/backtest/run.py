"""Rank past snapshots with what was known then, and measure them by the fixes that followed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from codenat.arrays import Array, Floats, Ints
from codenat.backtest.contrast import Contrast, FixEntropy, contrasts, score_pairs
from codenat.backtest.curves import BUDGETS, Costs, Credit, areas_by_bug, costs, credit_of
from codenat.backtest.periods import Labeller, Period, TracedFix, most_fixes, periods
from codenat.backtest.verdict import Verdict, verdict_of
from codenat.executors.cores import in_threads
from codenat.executors.progress import Progress, labelled
from codenat.history.fix_titles import FixTitles
from codenat.history.past import Past, ignored_commits, read_past
from codenat.history.szz import Tracer
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.environment import Environment
from codenat.pipeline.ranking import Ranking
from codenat.pipeline.reading import Sources
from codenat.pipeline.run import RunPlan, run
from codenat.risk.ranking import SMALL_FIX_LINES
from codenat.risk.signals import HISTORY
from codenat.sources.exclusions import is_test
from codenat.sources.git import Repository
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
    """A line of a snapshot that was later fixed, with the commits that fixed and wrote it."""

    path: str
    line: int
    fixed_by: str
    introduced_by: str | None


@dataclass(frozen=True)
class RankedSnapshot:
    """A past commit whose lines were ranked, and those of them that were later fixed."""

    commit: str
    date: str
    lines: int
    bugs: int  # Fixes that changed at least one of its lines.
    buggy: list[BuggyLine]


@dataclass(frozen=True)
class Backtest:
    """The result of a backtest.

    With fewer than `FEWEST_BUGS` bugs, there are no `scorers`, `entropy` or `verdict`.
    """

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
        """Count one period's lines, given the type of each and the indices of the buggy ones."""
        self._lines.update(types)
        self._bugs.update(types[index] for index in buggy)

    def weights(self, types: Sequence[str]) -> Floats:
        """Return the bug rate of each line's type.

        Ray et al. divide by the sum over types, which leaves the order as it is.
        """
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
    history = f"The history has {counted(fixes, 'fix', 'fixes')} since {date(chosen[0].time)}."
    return f"{too_few(days, has_snapshots=True)} {history}"


def too_few(days: int, has_snapshots: bool) -> str:
    """Return the message for a backtest with too few bugs, with its remedy."""
    remedy = "try more --snapshots, or set `fix-pattern` to match this project's fixes"
    if not has_snapshots:
        remedy = f"the history of this code spans under {counted(days, 'day')}; "
        if days > 1:
            remedy += "try fewer --days, or "
        remedy += "run `git fetch --unshallow` if the clone is shallow"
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
    """Rank up to `most` snapshots, `days` apart, and measure each by the fixes of its period."""
    repository = location.git("a backtest")
    today, commit = location.snapshot(parts, rev)
    head = commit or repository.find_commit("HEAD")
    # One period more, where there is one, only teaches the first its types' bug rates.
    chosen = periods(repository, head, days, most + 1) if head else []
    cache, rates, measurements = Cache(), TypeRates(), _Measurements(repository)
    warnings: list[str] = []

    for number, period in enumerate(chosen):
        staged = labelled(progress, f"Snapshot {number + 1} of {len(chosen)}")
        snapshot = Snapshot(revision_tree(repository, period.snapshot), today.settings)
        environment = Environment(location, staged, saved, cache=cache)
        past = read_past(repository, snapshot, period.snapshot, cache, staged)
        analysis = _ranked(snapshot, parts, past, environment)
        warnings += [f"at {date(period.time)}, {warning}" for warning in analysis.notices.warnings]
        if not any(len(file.scored.numbers) for file in analysis.ranking.files.values()):
            continue
        titles, ignored = FixTitles(today.settings), ignored_commits(today.tree)
        labeller = Labeller(repository, titles, ignored, staged)
        labels = _Labels.of(analysis, labeller.trace(period, analysis.ranking.files))
        if gaps := labeller.tracer.gaps:
            warnings.append(
                f"at {date(period.time)}, {len(gaps):,} of the fixes could not be traced, "
                "as this clone lacks their files: use a full clone"
            )
        if number >= len(chosen) - most:
            measurements.add(period, analysis, labels, rates.weights(labels.types), labeller.tracer)
        rates.learn(labels.types, labels.buggy)
    return measurements.result(days, warnings)


def _ranked(
    snapshot: Snapshot, parts: Sequence[str], past: Past | None, environment: Environment
) -> Analysis:
    """Rank the lines of a snapshot that can be traced, and are not in tests."""
    traceable = (path for path, language in snapshot.languages.items() if language.has_history)
    shipped = [path for path in paths_within(parts, traceable) if not is_test(path)]
    sources = Sources(snapshot, shipped, is_past=True, past=past)
    analysis = run(sources, environment, RunPlan(checks_references=False, selects=False))
    # Each file is looked at several times, and is to be ranked once.
    return replace(analysis, ranking=Ranking(dict(analysis.ranking.files), None))


class _Labels(NamedTuple):
    """Which lines of a snapshot were later fixed. Lines are indexed across all of its files."""

    places: list[tuple[str, int]]  # By line: its path and its number,
    types: list[str]  # and its syntactic type.
    fixes: list[TracedFix]
    bugs: dict[str, Ints]  # By the commit of a small fix: its lines.
    buggy: Ints  # The lines of all bugs.

    @classmethod
    def of(cls, analysis: Analysis, fixes: list[TracedFix]) -> Self:
        places, types = [], []
        for file in analysis.ranking.files.values():
            scored = file.scored
            places += [(file.path, line) for line in scored.numbers.tolist()]
            types += [scored.stream.line_types[index] for index in scored.types.tolist()]
        bugs = _bugs(fixes, {place: index for index, place in enumerate(places)})
        buggy = np.unique(np.concatenate([np.zeros(0, int), *bugs.values()]))
        return cls(places, types, fixes, bugs, buggy)


class _Measurements:
    """Collects what each snapshot shows, and sums it up."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._rng = np.random.default_rng(0)
        self._snapshots: list[RankedSnapshot] = []
        self._costs: dict[str, list[Costs]] = defaultdict(list)  # By scorer, then by bug.
        self._fix_entropy: list[FixEntropy] = []
        self._other_entropy: list[Floats] = []  # Of the lines that no fix changed.

    def add(
        self,
        period: Period,
        analysis: Analysis,
        labels: _Labels,
        type_weights: Floats,
        tracer: Tracer,
    ) -> None:
        """Measure every scorer on one snapshot."""
        places, bugs, scores = labels.places, labels.bugs, _scores(analysis, type_weights)
        for name, score in scores.items():
            self._costs[name] += costs(score, scores["tokens"], list(bugs.values()), self._rng)
        self._fix_entropy += score_pairs(self._repository, analysis, labels.fixes)
        self._other_entropy.append(np.delete(scores["entropy"], labels.buggy))
        lines = [BuggyLine(*places[int(index)], fix, None) for fix in bugs for index in bugs[fix]]
        lines = list(_with_origins(tracer, period, lines))
        self._snapshots.append(
            RankedSnapshot(period.snapshot, date(period.time), len(places), len(bugs), lines)
        )

    def result(self, days: int, warnings: list[str]) -> Backtest:
        """Sum up all snapshots, if they have enough bugs."""
        bugs = sum(snapshot.bugs for snapshot in self._snapshots)
        if bugs < FEWEST_BUGS:
            return Backtest(days, bugs, self._snapshots, [], [], warnings)
        scorers = [credit_of(name, by_bug) for name, by_bug in self._costs.items()]
        entropy = list(contrasts(self._fix_entropy, np.concatenate(self._other_entropy)))
        areas = {
            name: areas_by_bug([bug.lines for bug in by_bug], BUDGETS[0])
            for name, by_bug in self._costs.items()
        }
        return Backtest(days, bugs, self._snapshots, scorers, entropy, warnings, verdict_of(areas))


def _bugs(fixes: Sequence[TracedFix], index: dict[tuple[str, int], int]) -> dict[str, Ints]:
    """Return, by fix, the indices of the lines of code that it changed in a small way."""
    by_commit: dict[str, set[int]] = defaultdict(set)
    for traced in fixes:
        if len(traced.fix.removed) <= SMALL_FIX_LINES:
            places = ((traced.path, line) for line in traced.lines.values())
            by_commit[traced.fix.message.commit].update(
                index[place] for place in places if place in index
            )
    return {commit: np.array(sorted(lines)) for commit, lines in by_commit.items() if lines}


def _scores(analysis: Analysis, type_weights: Floats) -> dict[str, Array]:
    """Return each scorer's value for every line. `verdict.RANKS_BY` describes them."""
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
    """Yield the lines in order of place, each with the commit that blame gives for it."""
    by_path: dict[str, list[BuggyLine]] = defaultdict(list)
    for buggy in sorted(lines, key=lambda buggy: (buggy.path, buggy.line)):
        by_path[buggy.path].append(buggy)
    blamed = in_threads(
        lambda path: tracer.origins(period.snapshot, path, (buggy.line for buggy in by_path[path])),
        list(by_path),
    )
    for in_file, origins in zip(by_path.values(), blamed, strict=True):
        for buggy in in_file:
            if buggy.line in origins:
                yield replace(buggy, introduced_by=origins[buggy.line].commit)
            else:
                yield buggy
