"""Bring the model, history and risk together for the files of a snapshot."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from codenat.arrays import Floats, sigmoid
from codenat.detect.lines import Scored
from codenat.detect.pipeline import Suspects
from codenat.detect.scoring import Family
from codenat.history.past import Past
from codenat.risk.model import RiskModel
from codenat.risk.signals import (
    Signals,
    entropy_signals,
    history_signals,
    repair_signals,
    shape_signals,
)
from codenat.syntax.corpus import Corpus

RISK_DIGITS = 8


@dataclass(frozen=True, eq=False)
class Ranked:
    """Arrays have an element for each line of `scored`."""

    path: str
    scored: Scored
    suspects: Suspects
    z: Floats
    signals: Signals
    model: RiskModel

    @cached_property
    def risk(self) -> Floats:
        return sigmoid(self.model.log_odds(self.path, self.signals))


def rank_family(
    family: Family, corpus: Corpus, past: Past | None, model: RiskModel
) -> Iterator[Ranked]:
    if not family.files:
        return
    # A small project surprises the model everywhere. What counts is a line's excess.
    usual = list(map(entropy_signals, family.sample))
    count = max(sum(len(each.numbers) for each in family.sample), 1)
    baseline = {name: sum(each[name].sum() for each in usual) / count for name in ("mean", "sum")}
    for done, (path, scored) in enumerate(family.files.items(), 1):
        z, suspects = family.norms.z(scored), family.suspects[path]
        signals = {
            name: each - baseline.get(name, 0) for name, each in entropy_signals(scored).items()
        }
        signals |= repair_signals(suspects) | shape_signals(scored, family.name)
        if past:
            signals |= history_signals(scored, past, past.file(path, len(scored.stream.line_start)))
        signals = {name: each.astype(np.float32) for name, each in signals.items()}
        yield Ranked(path, scored, suspects, z, signals, model)
        corpus.progress("Ranking", done, len(family.files))
