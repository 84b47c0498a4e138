"""Training documents, cut into the batches of truncated backpropagation through time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints, distinct, ranges
from codenat.lm.models.neural.lexicon import Lexicon
from codenat.lm.models.protocol import SpelledText
from codenat.lm.models.vocabulary import Vocabulary

HIDDEN_SHARE = 0.7
"""A token that only one document has is what an unknown token will be like. In each epoch this
share of them is read and predicted as unknown, which teaches the network when to expect one."""
_FEWEST_STEPS = 100  # In an epoch: a small corpus gets smaller batches.


def _local_tokens(text: SpelledText, closed: bool) -> Bools:
    """Mark the distinct tokens that stand in one document or, if there is no other, only once."""
    size = len(text.vocabulary)
    owner = text.document if len(text.starts) > 2 else np.arange(len(text))
    spread = np.bincount(distinct(owner.astype(np.int64) * size + text.token) % size)
    is_local: Bools = (spread == 1) & (not closed)
    return is_local


def expected_counts(documents: Sequence[Hashes], vocabulary: Vocabulary, closed: bool) -> Floats:
    """Return how often an epoch predicts each token, the unknown one last."""
    text = SpelledText(documents)
    count = np.bincount(text.token[text.predicted])
    hidden = count * HIDDEN_SHARE * _local_tokens(text, closed)
    counts = np.bincount(vocabulary.number(text.vocabulary), count - hidden, len(vocabulary) + 1)
    counts[-1] += hidden.sum()
    return counts.astype(np.float32)


class TrainingStep(NamedTuple):
    """The next piece of each document of a batch.

    A document's last piece is padded, so that the next one begins with a fresh state.
    """

    rows: Ints  # (steps, documents, rows a token)
    targets: Ints  # (steps, documents), and -1 for padding.
    goes_on: Bools  # (documents,): whether the piece follows the one before.
    sources: list[Ints]  # For an encoder: the rows of each document's source.


class Feed:
    """Cuts documents into pieces of `unroll` tokens, and deals them out to `batch` rows.

    An epoch has `steps` steps. A small corpus gets fewer rows than were asked for.
    """

    def __init__(
        self,
        documents: Sequence[Hashes],
        words: Mapping[int, str],
        lexicon: Lexicon,
        closed: bool,
        unroll: int,
        batch: int,
    ) -> None:
        self._text = text = SpelledText(documents)
        self._unknown, self._is_local = lexicon.unknown, _local_tokens(text, closed)
        self._rows = lexicon.rows(text.vocabulary, words)
        self._numbers = lexicon.vocabulary.number(text.vocabulary)
        has_encoder = lexicon.sources is not None
        self._sources = list(map(lexicon.source_rows, text.sources)) if has_encoder else []
        lengths = np.diff(text.starts) - 1
        self._unroll = min(unroll, int(lengths.max()))
        self._pieces = -(-lengths // self._unroll)
        self.batch = int(np.clip(self._pieces.sum() // _FEWEST_STEPS, 1, batch))
        self.steps = -(-int(self._pieces.sum()) // self.batch)

    def epoch(self, rng: np.random.Generator) -> Iterator[TrainingStep]:
        """Yield the steps of one pass over the documents, in a random order."""
        text, order = self._text, rng.permutation(len(self._pieces))
        hidden = self._is_local & (rng.random(len(self._is_local)) < HIDDEN_SHARE)
        rows, numbers = self._rows.copy(), np.where(hidden, self._unknown, self._numbers)
        rows[hidden, 0] = self._unknown
        owner, piece = ranges(0 * order, self._pieces[order])
        first = text.starts[order[owner]] + piece * self._unroll
        last = text.starts[order[owner] + 1] - 1
        columns = np.zeros((3, self.batch * self.steps), np.int64)
        columns[:, : len(first)] = first, last, piece
        for starts, ends, pieces in columns.reshape(3, self.batch, self.steps).transpose(2, 0, 1):
            at = starts + np.arange(self._unroll)[:, None]
            read, predicted = (
                text.token[np.minimum(positions, ends)] for positions in (at, at + 1)
            )
            targets = np.where(at < ends, numbers[predicted], -1)
            sources = [self._sources[n] for n in text.document[starts]] if self._sources else []
            yield TrainingStep(rows[read], targets, pieces > 0, sources)
