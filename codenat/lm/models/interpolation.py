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
    """A mixture of the repository's cache model and a saved one. `tokens` are those of both.

    The weights are fitted on the `sample` documents that the saved model has not seen. The
    repository's counts leave each document out, so those are held out from both.
    """

    def __init__(self, saved: Saved, counts: Counts, sample: Sequence[Stream]) -> None:
        self.saved = saved
        counted_ids = distinct(np.concatenate([table.vocabulary for table in counts.tables]))
        counted_ids, saved_ids = (
            counted_ids[counts.of(counted_ids[None])[0] > 0],
            saved.model.vocabulary.ids,
        )
        self.tokens = distinct(np.append(counted_ids, saved_ids))
        sizes = [(len(counted_ids), UNSEEN), (len(saved_ids), saved.model.shares)]
        self._shares = shares_for(len(self.tokens), sizes)
        is_seen = saved.origin.has_seen([stream.ids for stream in sample])
        unseen = [stream for stream, seen in zip(sample, is_seen, strict=True) if not seen]
        self._held_out: list[ComponentPredictions] = []
        self._gate: Gate = np.full(2, 0.5, np.float32)
        if unseen:
            batch = Batch(counts, [stream.ids for stream in unseen])
            self._held_out = [self._read_parts(batch, unseen)]
            self._gate = fit_gate(self._held_out)

    @property
    def weight(self) -> float:
        """The saved model's share, if that has to be the same in every context."""
        return float(fit_fixed_gate(self._held_out)[1]) if self._held_out else 0.5

    def _read_parts(self, batch: Batch, streams: Sequence[Stream]) -> ComponentPredictions:
        words: dict[int, str] = {}
        for stream in streams:
            words.update(zip(stream.word_ids.tolist(), stream.words, strict=True))
        text = SpelledText([stream.ids for stream in streams], words)
        parts = [CacheModelPredictions(batch), self.saved.model.read(text)]
        return ComponentPredictions(text, parts, self.tokens, self._shares)

    def read(self, batch: Batch, streams: Sequence[Stream]) -> MixturePredictions:
        """Predict every position of a batch, whose documents are the `streams`."""
        return MixturePredictions(self._read_parts(batch, streams), self._gate, self._shares)

    def probabilities(self, batch: Batch, streams: Sequence[Stream]) -> Floats:
        """Return the probability of each token of the batch, which is never quite 0."""
        predictions = self.read(batch, streams)
        return np.maximum(predictions.probability(predictions.rest / self._shares), 1e-30)
