"""Bring the model, history and risk together for the files of a snapshot."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from codenat.arrays import Floats
from codenat.detect.lines import Scored
from codenat.detect.pipeline import Suspects
from codenat.detect.scoring import Family
from codenat.history.past import Past
from codenat.risk.logistic import sigmoid
from codenat.risk.model import RiskModel, adapt
from codenat.risk.signals import entropy_signals, history_signals, repair_signals, shape_signals
from codenat.syntax.corpus import Corpus

RISK_DIGITS = 8


@dataclass(frozen=True, eq=False)
class Ranked:
    """Arrays have an element for each line of `scored`."""

    path: str
    scored: Scored
    suspects: Suspects
    z: Floats
    signals: Floats  # (signals, lines). Without history, its rows are missing.
    model: RiskModel

    @property
    def risk(self) -> Floats:
        return sigmoid(self.model.log_odds(self.path, self.signals))


def rank_family(
    family: Family, corpus: Corpus, past: Past | None, model: RiskModel
) -> Iterator[Ranked]:
    if not family.files:
        return
    if past:
        model = adapt(model, past, corpus, list(family.stats.lengths))
    # A small project surprises the model everywhere. What counts is a line's excess.
    usual = np.hstack([entropy_signals(each, family.norms.z(each)) for each in family.sample])
    baseline = usual.sum(axis=1, keepdims=True) / max(usual.shape[1], 1)
    for done, (path, scored) in enumerate(family.files.items(), 1):
        z, suspects = family.norms.z(scored), family.suspects[path]
        signals = [
            entropy_signals(scored, z) - baseline,
            repair_signals(suspects.suspicion),
            shape_signals(scored),
        ]
        if past:
            signals.append(
                history_signals(scored, past, past.file(path, len(scored.stream.line_start)))
            )
        yield Ranked(path, scored, suspects, z, np.vstack(signals, dtype=np.float32), model)
        corpus.progress("Ranking", done, len(family.files))
