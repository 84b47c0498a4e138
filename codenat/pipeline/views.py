"""Whole files as a reader sees them: each token's bits, and what was expected in its place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from codenat.arrays import Floats, Ints, distinct
from codenat.executors.executor import Executor
from codenat.ngram.batch import Batch, batches
from codenat.ngram.likeliest import likeliest
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.explain import END_OF_FILE, EXPECTED
from codenat.pipeline.scoring import Family
from codenat.risk.ranking import Ranked
from codenat.sources.snapshot import read_texts

_BATCHES_A_WORKER = 2
_FORESEEN_BITS = 1
"""A token with fewer bits is likelier than all others together, so none is listed for it."""


@dataclass(frozen=True)
class View:
    file: Ranked
    text: str
    # One element an expectation, by token and then from the likeliest:
    token: Ints  # Index into the tokens of code.
    expected: list[str | None]  # None is the token that stands there.
    probability: Floats


_Expectations = tuple[Ints, list[str | None], Floats]


def views_of(analysis: Analysis, paths: Sequence[str], executor: Executor) -> Iterator[View]:
    """The expectations are those of the repository's own model, whatever is mixed in."""
    corpus, done = analysis.corpus, 0
    sources = read_texts(corpus.snapshot.tree, paths)
    for family in analysis.families.values():
        own = sorted(family.totals.keys() & sources.keys())
        tasks = [own[part] for part in batches([family.totals[path].length for path in own])]
        wanted = corpus.workers_for(len(tasks) // _BATCHES_A_WORKER)
        found = chain.from_iterable(executor.map(_expectations, family, tasks, wanted))
        for path, each in zip(own, found, strict=True):
            yield View(analysis.files[path], sources[path], *each)
            corpus.progress("Drawing", done := done + 1, len(sources))


def _expectations(family: Family, paths: list[str]) -> list[_Expectations]:
    files, stats = [family.files[path] for path in paths], family.stats
    batch = Batch(stats.counts, [file.stream.ids for file in files])
    places = [start + 1 + file.code for start, file in zip(batch.text.starts, files, strict=False)]
    forward = [file.directed_bits[0, file.code] for file in files]
    asked = np.concatenate(places)[np.concatenate(forward) >= _FORESEEN_BITS]
    row, ids, probability = likeliest(batch, asked, EXPECTED)
    position, words = asked[row], stats.words(distinct(ids)) | {0: END_OF_FILE}
    bounds, found = position.searchsorted(batch.text.starts), []
    for own, rows in zip(places, map(slice, bounds, bounds[1:]), strict=True):
        pairs = zip(ids[rows].tolist(), batch.text.ids[position[rows]].tolist(), strict=True)
        expected = [None if each == actual else words[each] for each, actual in pairs]
        found.append((own.searchsorted(position[rows]), expected, probability[rows]))
    return found
