"""Bring the model, history and risk together for the files of a snapshot."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, sigmoid
from codenat.detect.suspects import Suspects
from codenat.history.past import Past
from codenat.ngram.lines import EntropyNorms, Scored
from codenat.pipeline.scoring import Family
from codenat.risk.model import OF_SNAPSHOT, RiskModel, shipped_model
from codenat.risk.signals import (
    Signals,
    entropy_signals,
    history_signals,
    repair_signals,
    shape_signals,
)
from codenat.storage.cache import Record

RISK_DIGITS = 8


@dataclass(frozen=True, eq=False)
class Ranked:
    """Arrays have an element for each line of `scored`. A finding needs none of the figures."""

    path: str
    scored: Scored
    suspects: Suspects
    model: RiskModel
    norms: Callable[[], EntropyNorms]
    measure: Callable[[], Signals]

    @cached_property
    def z(self) -> Floats:
        return self.norms().z(self.scored)

    @cached_property
    def signals(self) -> Signals:
        return self.measure()

    @cached_property
    def risk(self) -> Floats:
        return sigmoid(self.model.log_odds(self.path, self.signals))


class _Usual(NamedTuple):
    norms: EntropyNorms
    signals: dict[str, float]  # The means of those that count by their excess.


@dataclass(eq=False)
class Ranker:
    family: Family
    past: Past | None

    def __getstate__(self) -> dict[str, object]:
        """What is usual is worked out once, and not in each worker."""
        return {"family": self.family, "past": self.past, "usual": self.usual}

    @cached_property
    def usual(self) -> _Usual:
        """A small project surprises the model everywhere. What counts is a line's excess."""
        scorer = self.family.scorer
        cache, name = scorer.corpus.cache, scorer.name_of("usual")
        facts = cache.read_or_make(name, self.family.key, self._of_sample).facts
        return _Usual(EntropyNorms(*facts["norms"]), facts["signals"])

    def _of_sample(self) -> Record:
        sample = self.family.scorer.sample() or list(self.family.files.values())
        signals = list(map(entropy_signals, sample))
        count = max(sum(len(each.numbers) for each in sample), 1)
        means = {n: float(sum(each[n].sum() for each in signals)) / count for n in ("mean", "sum")}
        norms = EntropyNorms.of(sample)
        return Record({"norms": [norms.by_type, norms.overall], "signals": means}, {})

    def ranked(self, path: str) -> Ranked:
        scored, suspects = self.family.files[path], self.family.suspects[path]
        measure = partial(self._signals, path, scored, suspects)
        return Ranked(
            path, scored, suspects, shipped_model(OF_SNAPSHOT), lambda: self.usual.norms, measure
        )

    def _signals(self, path: str, scored: Scored, suspects: Suspects) -> Signals:
        usual, past = self.usual.signals, self.past
        signals = {
            name: each - usual.get(name, 0) for name, each in entropy_signals(scored).items()
        }
        signals |= repair_signals(suspects) | shape_signals(scored, self.family.name)
        if past:
            signals |= history_signals(scored, past, past.file(path, len(scored.stream.line_start)))
        return {name: each.astype(np.float32) for name, each in signals.items()}
