"""Mix a saved model into a repository's own, reading forwards."""

from collections.abc import Sequence

import numpy as np

from codenat.arrays import Floats, distinct
from codenat.lm.models.caches import CacheModelPredictions
from codenat.lm.models.files import Saved
from codenat.lm.models.mixture import (
    ComponentPredictions,
    Gate,
    MixturePredictions,
    fit_fixed_gate,
    fit_gate,
    shares_for,
)
from codenat.lm.models.protocol import SpelledText
from codenat.ngram.batch import Batch
from codenat.ngram.experts import UNSEEN
from codenat.ngram.table import Counts
from codenat.syntax.stream import Stream


class Interpolation:
    """The weights are fitted on the `sample` documents that the saved model has not seen.

    The repository's counts leave each document out, so those are held out from both.
    """

    def __init__(self, saved: Saved, counts: Counts, sample: Sequence[Stream]) -> None:
        self.saved = saved
        own = distinct(np.concatenate([table.vocabulary for table in counts.tables]))
        own, theirs = own[counts.of(own[None])[0] > 0], saved.model.vocabulary.ids
        self.tokens = distinct(np.append(own, theirs))
        sizes = [(len(own), UNSEEN), (len(theirs), saved.model.shares)]
        self._shares = shares_for(len(self.tokens), sizes)
        is_seen = saved.origin.has_seen([each.ids for each in sample])
        unseen = [each for each, seen in zip(sample, is_seen, strict=True) if not seen]
        self._held_out = (
            [self._read_parts(Batch(counts, [each.ids for each in unseen]), unseen)]
            if unseen
            else []
        )
        self._gate: Gate = fit_gate(self._held_out) if unseen else np.full(2, 0.5, np.float32)

    @property
    def weight(self) -> float:
        """The saved model's share, if that has to be the same in every context."""
        return float(fit_fixed_gate(self._held_out)[1]) if self._held_out else 0.5

    def _read_parts(self, batch: Batch, streams: Sequence[Stream]) -> ComponentPredictions:
        words: dict[int, str] = {}
        for each in streams:
            words.update(zip(each.word_ids.tolist(), each.words, strict=True))
        text = SpelledText([stream.ids for stream in streams], words)
        parts = [CacheModelPredictions(batch), self.saved.model.read(text)]
        return ComponentPredictions(text, parts, self.tokens, self._shares)

    def read(self, batch: Batch, streams: Sequence[Stream]) -> MixturePredictions:
        return MixturePredictions(self._read_parts(batch, streams), self._gate, self._shares)

    def probabilities(self, batch: Batch, streams: Sequence[Stream]) -> Floats:
        predictions = self.read(batch, streams)
        return np.maximum(predictions.probability(predictions.rest / self._shares), 1e-30)
