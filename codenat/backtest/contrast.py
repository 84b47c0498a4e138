"""The first result of Ray et al.: the entropy of buggy lines, other lines and fixes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats
from codenat.backtest.periods import TracedFix
from codenat.executors.cores import in_threads
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import by_document
from codenat.ngram.lines import Scored
from codenat.pipeline.analysis import Analysis
from codenat.sources.git import Repository
from codenat.sources.settings import Settings
from codenat.sources.snapshot import Snapshot
from codenat.sources.trees import GitTree
from codenat.syntax.loader import Streams

SIZES = {"1": (1, 1), "2-3": (2, 3), "4-10": (4, 10), "11-30": (11, 30), "all": (1, 30)}
_FEWEST_LINES = 10


class FixEntropy(NamedTuple):
    """The entropy of the lines that one fix removed from a file, and of those that it added."""

    size: int  # Lines that the fix removed from the file.
    buggy: Floats
    fixed: Floats


@dataclass(frozen=True)
class Contrast:
    """Mean entropies in bits, and Cohen's d of the buggy lines against each of the others."""

    fix_size: str
    buggy_lines: int
    buggy: float
    other: float
    d_other: float
    fixed: float
    d_fixed: float


def score_pairs(
    repository: Repository, analysis: Analysis, fixes: Sequence[TracedFix]
) -> Iterator[FixEntropy]:
    """Score each file before and after its fix, by the snapshot's model without that file."""
    entries = [
        ("100644", blob, f"{number}/{side}/{traced.path}")
        for number, traced in enumerate(fixes)
        for side, blob in enumerate(traced.fix.change.blobs or ())
    ]
    versions = Snapshot(GitTree(repository, entries), Settings(include=("*",)))
    streams, _ = Streams(versions, analysis.scores.streams.cache).load(versions.languages)

    def pair(number: int) -> FixEntropy | None:
        traced = fixes[number]
        both = [
            stream for side in (0, 1) if (stream := streams.get(f"{number}/{side}/{traced.path}"))
        ]
        if len(both) < 2:
            return None
        family = analysis.scores.family(traced.path)
        in_snapshot = analysis.ranking.files[traced.path].scored.stream.ids
        counts = family.stats.counts.changed([], [in_snapshot])
        batch = Batch(counts, [stream.ids for stream in both], counted=False)
        before, after = map(Scored, both, by_document(batch, family.bits(batch, both)))
        return FixEntropy(
            len(traced.fix.removed),
            before.entropy[np.isin(before.numbers, list(traced.lines))],
            after.entropy[np.isin(after.numbers, traced.fix.added)],
        )

    return filter(None, in_threads(pair, range(len(fixes))))


def cohens_d(first: Floats, second: Floats) -> float:
    """Return the difference of two samples' means, in pooled standard deviations."""
    squares = first.var() * len(first) + second.var() * len(second)
    pooled = squares / (len(first) + len(second) - 2)
    return float((first.mean() - second.mean()) / np.sqrt(pooled)) if pooled else 0.0


def contrasts(pairs: Sequence[FixEntropy], other: Floats) -> Iterator[Contrast]:
    """Yield a contrast for each size of fix that has enough lines.

    `other` is the entropy of the lines that no fix changed.
    """
    for name, (least, most) in SIZES.items():
        chosen = [pair for pair in pairs if least <= pair.size <= most]
        buggy = np.concatenate([other[:0], *(pair.buggy for pair in chosen)])
        fixed = np.concatenate([other[:0], *(pair.fixed for pair in chosen)])
        if min(len(buggy), len(fixed), len(other)) >= _FEWEST_LINES:
            figures = (
                buggy.mean(),
                other.mean(),
                cohens_d(buggy, other),
                fixed.mean(),
                cohens_d(buggy, fixed),
            )
            yield Contrast(name, len(buggy), *(round(float(figure), 3) for figure in figures))
