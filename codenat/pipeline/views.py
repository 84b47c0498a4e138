"""The data of the HTML page: whole files, with each token's bits and what was expected there."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from codenat.arrays import Floats, Ints, distinct
from codenat.executors.executor import Executor
from codenat.ngram.batch import Batch, batches
from codenat.ngram.likeliest import likeliest
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.batches import among
from codenat.pipeline.explain import END_OF_FILE, EXPECTED
from codenat.pipeline.reading import Focus
from codenat.pipeline.results import Report
from codenat.pipeline.scores import FamilyScores
from codenat.risk.ranking import Ranked
from codenat.sources.snapshot import read_texts
from codenat.storage.cache import Record

_BATCHES_A_WORKER = 2
_FORESEEN_BITS = 1
"""A token with fewer bits is likelier than all others together, so none is listed for it."""
MOST_EXPLAINED = 30_000
"""Of a page with more tokens, only the riskiest lines list what was expected, up to so many."""


@dataclass(frozen=True)
class View:
    """A file as the page shows it, with the tokens that the model expected."""

    file: Ranked
    text: str
    # One element for each expectation, by token and then from the likeliest:
    token: Ints  # An index into the tokens of code.
    expected: list[str | None]  # None is the token that stands there.
    probability: Floats


_Expectations = tuple[Ints, list[str | None], Floats]
"""The last three fields of a view."""
_NO_EXPECTATIONS: _Expectations = np.zeros(0, int), [], np.zeros(0)


def stored_page(report: Report, options: object, draw: Callable[[], str]) -> str:
    """Return the page that `draw` makes of a report with some options, drawing it only once.

    It is stored beside the scores, since the tokens that were expected take long to work out.
    """
    store, past = report._analysis.scores.store, report._analysis.sources.past
    if not store.key:
        return draw()
    subject = report._analysis.sources.subject
    store = store.depending_on(
        past.key if past else "", repr((options, report, report._hidden, subject))
    )
    record = store.read_or_make(
        "page", lambda: Record({}, {"page": np.frombuffer(draw().encode(), np.uint8)})
    )
    store.cache.trim()
    return record.arrays["page"].tobytes().decode()


def views_of(analysis: Analysis, paths: Sequence[str], executor: Executor) -> Iterator[View]:
    """Yield a view of each file, family by family.

    The expectations are those of the repository's own model, whatever is mixed in.
    """
    streams, done = analysis.scores.streams, 0
    texts = read_texts(analysis.snapshot.tree, paths)
    explained = _explained_lines(analysis, texts)
    for scores in analysis.scores.families.values():
        shown = sorted(scores.totals.keys() & texts.keys())
        wanted = [path for path in shown if path in explained]
        parts = batches([scores.totals[path].length for path in wanted])
        tasks = [{path: explained[path] for path in wanted[part]} for part in parts]
        workers = streams.workers_for(len(tasks) // _BATCHES_A_WORKER)
        by_file = chain.from_iterable(executor.map(_expectations, scores, tasks, workers))
        for path in shown:
            expectations = next(by_file) if path in explained else _NO_EXPECTATIONS
            yield View(analysis.ranking.files[path], texts[path], *expectations)
            done += 1
            streams.progress("Drawing", done, len(texts))


def _explained_lines(analysis: Analysis, paths: Collection[str]) -> Focus:
    """Choose the lines of some files for which the page lists what was expected."""
    totals, table = analysis.scores.totals, analysis.ranking.lines
    if not table or sum(totals[path].length for path in paths) <= MOST_EXPLAINED:
        return dict.fromkeys(paths)
    file = np.repeat(np.arange(len(totals)), table.lines)
    rows = np.flatnonzero(np.array([path in paths for path in totals], bool)[file])
    rows = rows[np.argsort(-table.risk[rows], kind="stable")]
    rows = rows[np.cumsum(table.tokens[rows]) <= MOST_EXPLAINED]
    lines, all_paths = defaultdict[str, set[int]](set), list(totals)
    for number, line in zip(file[rows].tolist(), table.number[rows].tolist(), strict=True):
        lines[all_paths[number]].add(line)
    for finding in analysis.findings:
        lines[finding.path].add(analysis.places.line_of(finding.place))
    return dict(lines)


def _expectations(scores: FamilyScores, focus: Focus) -> list[_Expectations]:
    """Find the likeliest tokens at each surprising place on some lines of a batch of files."""
    files, stats = list(map(scores.scored, focus)), scores.family.stats
    batch = Batch(stats.counts, [file.stream.ids for file in files])
    starts = batch.text.starts
    code_positions = [start + 1 + file.code for start, file in zip(starts, files, strict=False)]
    is_asked = [
        ((file.directed_bits[0] >= _FORESEEN_BITS) & among(file.stream.line, lines))[file.code]
        for file, lines in zip(files, focus.values(), strict=True)
    ]
    asked = np.concatenate(code_positions)[np.concatenate(is_asked)]
    row, ids, probability = likeliest(batch, asked, EXPECTED)
    position, words = asked[row], stats.words(distinct(ids)) | {0: END_OF_FILE}
    bounds, by_file = position.searchsorted(starts), []
    for positions, rows in zip(code_positions, map(slice, bounds, bounds[1:]), strict=True):
        pairs = zip(ids[rows].tolist(), batch.text.ids[position[rows]].tolist(), strict=True)
        expected = [None if likely == actual else words[likely] for likely, actual in pairs]
        by_file.append((positions.searchsorted(position[rows]), expected, probability[rows]))
    return by_file
