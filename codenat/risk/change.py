"""The risk of the lines of a change, which has signals and weights of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from codenat.arrays import Bools, Floats
from codenat.ngram.batch import Batch, batches
from codenat.ngram.cache_model import by_document, surprisal
from codenat.ngram.lines import Lines
from codenat.ngram.table import Counts
from codenat.risk.ranking import OF_CHANGE, Ranked, shipped_model
from codenat.risk.signals import Signals, is_use, repair_signals

_COMPARED, _LONGEST_LINE = 500, 200  # Lines with each other, and the characters of each.


def as_change(file: Ranked, novelty: Signals, text: str, is_new: Bools) -> Ranked:
    """Rank a file again, as part of a change. `novelty` is what `novelty_signals` gave for it.

    The suspicions are read again, so that a judge's opinion counts.
    """
    repeated = {"repeated": _repeated(file.scored, text, is_new)}
    signals = file.signals | novelty | repeated | repair_signals(file.suspects)
    return replace(file, signals=signals, model=shipped_model(OF_CHANGE))


def novelty_signals(files: Sequence[Lines], before: Counts) -> Iterator[Signals]:
    """Yield, for each file, how new its lines are to the counts as they were before a change."""
    for part in batches([len(file.stream) for file in files]):
        batch = Batch(before, [file.stream.ids for file in files[part]], counted=False)
        for file, bits in zip(files[part], by_document(batch, surprisal(batch)), strict=True):
            stream = file.stream
            is_new_name = (before.of(stream.word_ids[None])[0] == 0)[stream.word] & is_use(stream)
            yield {
                "sum_before": np.log1p(file.per_line(bits.mean(axis=0))),
                "new_names": np.log1p(file.per_line(is_new_name * 1.0)),
            }


def _repeated(file: Lines, text: str, is_new: Bools) -> Floats:
    """Return how like each new line is to the most similar other new line, from 0 to 1."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cdist

    lines, rows, closest = text.split("\n"), np.flatnonzero(is_new), np.zeros(len(is_new))
    for first in range(0, len(rows), _COMPARED):
        part = rows[first : first + _COMPARED]
        unspaced = [
            "".join(lines[number - 1].split())[:_LONGEST_LINE]
            for number in file.numbers[part].tolist()
        ]
        likeness = cdist(unspaced, unspaced, scorer=Indel.normalized_similarity)
        np.fill_diagonal(likeness, 0)
        closest[part] = likeness.max(axis=1)
    return closest
