"""The cache model as `lm train` makes it."""

from dataclasses import dataclass
from functools import partial
from typing import Self

from codenat.arrays import inside
from codenat.lm.models.protocol import Layout
from codenat.lm.models.vocabulary import Vocabulary
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import CachePredictions
from codenat.ngram.experts import UNSEEN
from codenat.ngram.grams import Text
from codenat.ngram.mixer import expert_weights
from codenat.ngram.network import Network
from codenat.ngram.table import Counts, Table


@dataclass(frozen=True, eq=False)
class CacheModel:
    """The model of `scan` with counts and a mixer of its own."""

    vocabulary: Vocabulary
    counts: Counts  # Of one table.
    mixer: Network
    shares = UNSEEN

    def read(self, text: Text) -> CachePredictions:
        batch = Batch(self.counts, text.documents(), counted=False)
        return CachePredictions(batch, partial(expert_weights, self.mixer))

    def layout(self) -> Layout:
        [table] = self.counts.tables
        mixer = {f"mixer.{name}": array for name, array in self.mixer.weights.items()}
        return Layout({}, table.to_arrays() | mixer)

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        counts = Counts([Table.from_arrays(layout.arrays)])
        return cls(vocabulary, counts, Network(inside("mixer.", layout.arrays)))
