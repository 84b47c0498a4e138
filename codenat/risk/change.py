"""The risk of the lines of a change, which has signals and weights of its own."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from codenat.arrays import Bools, Floats
from codenat.ngram.batch import Batch, batches
from codenat.ngram.cache_model import by_document, surprisal
from codenat.ngram.lines import Lines
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.scoring import Family
from codenat.risk.model import OF_CHANGE, shipped_model
from codenat.risk.signals import Signals, is_use, repair_signals
from codenat.sources.snapshot import read_texts

_COMPARED, _LONGEST_LINE = 500, 200  # Lines with each other, and the characters of each.


def as_change(analysis: Analysis) -> Analysis:
    """The suspicions are read again, so that a judge's opinion counts."""
    files, sources = {}, read_texts(analysis.corpus.snapshot.tree, analysis.files)
    for family in analysis.families.values():
        for path, signals in _against_earlier(analysis, family):
            file, is_new = analysis.files[path], analysis.judged(path)
            signals["repeated"] = _repeated(file.scored, sources.get(path, ""), is_new)
            signals = file.signals | signals | repair_signals(file.suspects)
            files[path] = replace(file, measure=signals.copy, model=shipped_model(OF_CHANGE))
    return analysis.with_files(dict(sorted(files.items())))


def _against_earlier(analysis: Analysis, family: Family) -> Iterator[tuple[str, Signals]]:
    """Score each file with the counts as they were. Without its earlier version, with the rest."""
    paths, stats, earlier = list(family.files), family.stats, analysis.earlier.get(family.name, {})
    now, _ = analysis.corpus.load(sorted({*paths, *earlier} & stats.lengths.keys()))
    old = [each.stream.ids for each in earlier.values() if each]
    # A file that the change does not touch is judged whole, and so must be left out as well.
    counts = stats.counts.changed(old, [each.ids for each in now.values()])
    for part in batches([len(now[path]) for path in paths]):
        batch = Batch(counts, [now[path].ids for path in paths[part]], counted=False)
        for path, bits in zip(paths[part], by_document(batch, surprisal(batch)), strict=True):
            file, stream = family.files[path], now[path]
            is_new = (counts.of(stream.word_ids[None])[0] == 0)[stream.word] & is_use(stream)
            sums = (np.log1p(file.per_line(each)) for each in (bits.mean(axis=0), is_new * 1.0))
            yield path, dict(zip(("sum_before", "new_names"), sums, strict=True))


def _repeated(file: Lines, text: str, is_new: Bools) -> Floats:
    """Return how like each new line is to the likest other one, from 0 to 1."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cdist

    lines, rows, found = text.split("\n"), np.flatnonzero(is_new), np.zeros(len(is_new))
    for first in range(0, len(rows), _COMPARED):
        part = rows[first : first + _COMPARED]
        own = ["".join(lines[n - 1].split())[:_LONGEST_LINE] for n in file.numbers[part].tolist()]
        likeness = cdist(own, own, scorer=Indel.normalized_similarity)
        np.fill_diagonal(likeness, 0)
        found[part] = likeness.max(axis=1)
    return found
