"""The suspicion of each line of some scored files."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from codenat.arrays import Floats
from codenat.counts.batch import Batch
from codenat.counts.prior import shipped_prior
from codenat.counts.stats import RepositoryStats
from codenat.detect.context import DetectorContext
from codenat.detect.judge import FLOOR, Repair, judge
from codenat.detect.lines import Scored
from codenat.languages import Language
from codenat.sources.exclusions import is_test
from codenat.syntax.structure import Structure

TEST_LOG_ODDS = -1.0
"""Tests use odd values on purpose, and a slip in one seldom lives to be committed."""


@dataclass(frozen=True)
class Subject:
    path: str
    language: Language
    scored: Scored
    lines: Collection[int] | None  # Where to look: everywhere, if None.


@dataclass(frozen=True)
class Suspects:
    suspicion: Floats  # One for each line that holds code.
    repairs: dict[int, Repair]  # The best edit of the more suspect lines, by line number.


def suspect(
    batch: Batch, bits: Floats, stats: RepositoryStats, subjects: Sequence[Subject]
) -> list[Suspects]:
    """The batch holds the subjects' streams."""
    streams = [each.scored.stream for each in subjects]
    code = Structure(streams, stats.semantics)
    wanted = [
        np.ones(len(stream), bool) if each.lines is None else np.isin(stream.line, list(each.lines))
        for each, stream in zip(subjects, streams, strict=True)
    ]
    compiled = np.array([each.language.compiled for each in subjects])
    prior = shipped_prior(subjects[0].language.family)
    context = DetectorContext(batch, code, bits, compiled, code.spread(wanted, False), stats, prior)

    shift = TEST_LOG_ODDS * np.array([is_test(each.path) for each in subjects])[code.document]
    by_token = np.full(code.size, FLOOR)
    repairs: list[dict[int, Repair]] = [{} for _ in subjects]
    for verdicts in judge(context):
        np.maximum.at(by_token, verdicts.position, verdicts.suspicion + shift[verdicts.position])
        for position, repair in verdicts.repairs.items():
            document = int(code.document[position])
            line = int(streams[document].line[position - code.starts[document] - 1])
            shifted = replace(repair, suspicion=repair.suspicion + float(shift[position]))
            if (
                rival := repairs[document].get(line)
            ) is None or shifted.suspicion > rival.suspicion:
                repairs[document][line] = shifted
    return [
        Suspects(each.scored.per_line(by_token[start + 1 :], np.maximum), own)
        for each, start, own in zip(subjects, code.starts, repairs, strict=False)
    ]
