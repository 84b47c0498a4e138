"""The figures of all judged lines and functions as columns, which are stored beside the scores."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Bools, Floats, Ints, ranges
from codenat.ngram.lines import Scored
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.ranking import Ranker
from codenat.risk.functions import function_of
from codenat.risk.ranking import RISK_DIGITS, Ranked
from codenat.storage.cache import Record, digest
from codenat.syntax.stream import DATA_LINE, IMPORT_LINE

DIGITS = {"entropy": 4, "z": 4, "suspicion": 4, "risk": RISK_DIGITS}
_FEWEST_TOKENS, _MOST_TOKENS = 4, 150
_BATCHES_A_WORKER = 4


def is_plain(file: Scored) -> Bools:
    """Imports, data, scraps and packed lines are often surprising, and seldom worth a look."""
    is_odd_size = (file.tokens < _FEWEST_TOKENS) | (file.tokens > _MOST_TOKENS)
    return file.of_type(IMPORT_LINE) | file.of_type(DATA_LINE) | is_odd_size


class RankedLines(NamedTuple):
    """Files come in order of path."""

    # One element a file:
    lines: Ints
    functions: Ints
    # One element a line. The four figures are whole numbers of their last digit.
    number: Ints
    tokens: Ints
    is_plain: Bools
    entropy: Ints
    z: Ints
    suspicion: Ints
    risk: Ints
    # One element a function, whatever part of it is judged:
    scope: Ints
    size: Ints
    total: Floats  # Of its lines' risks.

    def figure(self, name: str, rows: Ints) -> list[float]:
        values: list[float] = (getattr(self, name)[rows] / 10 ** DIGITS[name]).tolist()
        return values

    @staticmethod
    def joined(parts: Iterable[Iterable[Array]]) -> "RankedLines":
        kinds = {"is_plain": np.bool_, "total": np.float64}
        empty: list[Array] = [
            np.zeros(0, kinds.get(name, np.int32)) for name in RankedLines._fields
        ]
        columns = zip(empty, *parts, strict=True)
        return RankedLines._make(
            np.concatenate(n, dtype=n[0].dtype, casting="unsafe") for n in columns
        )

    def reordered(self, files: Ints) -> "RankedLines":
        lines, functions = (
            ranges((ends := np.cumsum(each))[files] - each[files], ends[files])[1]
            for each in (self.lines, self.functions)
        )
        first, stop = map(self._fields.index, ("number", "scope"))
        rows = [files] * first + [lines] * (stop - first) + [functions] * (len(self) - stop)
        return RankedLines._make(column[own] for column, own in zip(self, rows, strict=True))


def _columns(file: Ranked, rows: Bools | slice) -> Iterator[Array]:
    scored, own = file.scored, function_of(file.scored)
    sizes, numbers = np.bincount(own), scored.numbers[rows]
    scopes = np.flatnonzero(sizes[1:]) + 1
    yield from np.array([[len(numbers)], [len(scopes)]])
    yield from (numbers, scored.tokens[rows], is_plain(scored)[rows])
    figures = scored.entropy, file.z, file.suspects.suspicion, file.risk
    for values, digits in zip(figures, DIGITS.values(), strict=True):
        yield np.rint(values[rows].astype(np.float64) * 10**digits)
    yield from (scopes, sizes[scopes], np.bincount(own, file.risk)[scopes])


def ranked_lines(analysis: Analysis) -> RankedLines:
    if not analysis.key:
        paths, parts = list(analysis.files), []
        for done, path in enumerate(paths, 1):
            parts.append(list(_columns(analysis.files[path], analysis.judged(path))))
            analysis.corpus.progress("Ranking", done, len(paths))
        return RankedLines.joined(parts)
    families = list(map(_of_family, analysis.rankers.values()))
    if len(families) == 1:
        return families[0]
    paths = [path for each in analysis.rankers.values() for path in each.family.totals]
    return RankedLines.joined(families).reordered(
        np.array(sorted(range(len(paths)), key=paths.__getitem__), int)
    )


def _of_family(ranker: Ranker) -> RankedLines:
    family, cache = ranker.family, ranker.family.scorer.corpus.cache
    name = family.scorer.name_of(f"ranked {bool(ranker.past)}")
    key = digest(family.key, ranker.past.key if ranker.past else "")
    record = cache.read_or_make(name, key, lambda: Record({}, _of_batches(ranker)._asdict()))
    return RankedLines(**record.arrays)


def _of_batches(ranker: Ranker) -> RankedLines:
    family, corpus = ranker.family, ranker.family.scorer.corpus
    tasks = [[path for path in paths if path in family.totals] for paths in family.batches]
    parts, done = [], 0
    wanted = corpus.workers_for(len(tasks) // _BATCHES_A_WORKER)
    for part in corpus.executor.map(_of_batch, ranker, tasks, wanted):
        parts.append(part)
        corpus.progress("Ranking", done := done + len(part.lines), len(family.totals))
    return RankedLines.joined(parts)


def _of_batch(ranker: Ranker, paths: list[str]) -> RankedLines:
    return RankedLines.joined(list(_columns(ranker.ranked(path), slice(None))) for path in paths)
