"""Whole files as a reader sees them: each token's bits, and what was expected in its place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from codenat.arrays import Floats, Ints, distinct
from codenat.cores import in_threads
from codenat.counts.batch import Batch, batches
from codenat.models.likeliest import likeliest
from codenat.risk.analysis import Analysis
from codenat.risk.ranking import Ranked
from codenat.scan.explain import END_OF_FILE, EXPECTED
from codenat.sources.snapshot import texts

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


def views_of(analysis: Analysis, paths: Sequence[str]) -> Iterator[View]:
    """The expectations are those of the repository's own model, whatever is mixed in."""
    sources, tasks = texts(analysis.corpus.snapshot.tree, paths), []
    for family in analysis.families.values():
        own = [analysis.files[path] for path in sorted(family.totals.keys() & sources.keys())]
        tasks += [own[part] for part in batches([len(file.scored.stream) for file in own])]

    def work(files: list[Ranked]) -> Iterator[View]:
        stats = analysis.family(files[0].path).stats
        batch = Batch(stats.counts, [file.scored.stream.ids for file in files])
        places = [
            start + 1 + file.scored.code
            for start, file in zip(batch.text.starts, files, strict=False)
        ]
        forward = [file.scored.directed_bits[0, file.scored.code] for file in files]
        asked = np.concatenate(places)[np.concatenate(forward) >= _FORESEEN_BITS]
        row, ids, probability = likeliest(batch, asked, EXPECTED)
        position, words = asked[row], stats.words(distinct(ids)) | {0: END_OF_FILE}
        bounds = position.searchsorted(batch.text.starts)
        for file, own, rows in zip(files, places, map(slice, bounds, bounds[1:]), strict=True):
            pairs = zip(ids[rows].tolist(), batch.text.ids[position[rows]].tolist(), strict=True)
            expected = [None if each == actual else words[each] for each, actual in pairs]
            token = own.searchsorted(position[rows])
            yield View(file, sources[file.path], token, expected, probability[rows])

    for done, views in enumerate(in_threads(lambda files: list(work(files)), tasks), 1):
        yield from views
        analysis.corpus.progress("Drawing", done, len(tasks))
