"""The cache model: an n-gram model that mixes the repository's counts with the file's own."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, find
from codenat.ngram.batch import Batch
from codenat.ngram.experts import (
    FILE,
    RECENT,
    REST,
    UNIFORM,
    WINDOW,
    WINDOW_ORDER,
    ExpertCounts,
    count_for_experts,
)
from codenat.ngram.grams import TOKEN_MASK
from codenat.ngram.mixer import expert_weights, mix, shipped_mixer
from codenat.ngram.table import ORDER, continuations

DIRECTIONS = (False, True)
"""The values of `backward`."""


def surprisal(batch: Batch, forward: Floats | None = None) -> Floats:
    """Return (2, positions) bits for the batch's text: read forwards, and read backwards.

    `forward` holds the probabilities of a mixture that takes this model's place in that direction.
    """
    if forward is None:
        forward = mix(shipped_mixer(False), count_for_experts(batch, False))
    # Mixing in reading order walks memory forwards.
    backward = mix(shipped_mixer(True), count_for_experts(batch, True).at(slice(None, None, -1)))[
        ::-1
    ]
    return -np.log2(np.minimum([forward, backward], 1))


def by_document(batch: Batch, values: Floats) -> list[Floats]:
    """Split the last axis into documents, and drop their boundaries."""
    return [values[..., first + 1 : stop - 1] for first, stop in pairwise(batch.text.starts)]


def shipped_weights(expert_counts: ExpertCounts) -> Floats:
    """Return the experts' (EXPERTS, positions) weights from the shipped forward mixer."""
    return expert_weights(shipped_mixer(False), expert_counts)


class CachePredictions:
    """What the model expects at each position of a batch, reading forwards.

    `weigh` gives the experts' weights.
    """

    def __init__(
        self, batch: Batch, weigh: Callable[[ExpertCounts], Floats] = shipped_weights
    ) -> None:
        self._batch = batch
        self._expert_counts = count_for_experts(batch, backward=False)
        self._per_hit = self._expert_counts.per_hit(weigh(self._expert_counts))

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        """Return (positions, tokens) probabilities. The ids in `tokens` must ascend.

        A token that stands in no other file, and not earlier in this one, gets its position's
        `share`.
        """
        batch, text, per_hit = self._batch, self._batch.text, self._per_hit[:, positions]
        # The last column, which -1 finds, takes the tokens that were not asked for.
        frequency = np.append(batch.counts.of(tokens[None])[0], 0)
        table = np.outer(per_hit[REST], frequency.astype(np.float32))
        is_known = np.tile(frequency > 0, (len(positions), 1))
        column_of = find(tokens, text.vocabulary)
        for n in range(ORDER):  # `n` tokens of context.
            rows = np.flatnonzero(positions - n >= text.starts[text.document[positions]])
            start = positions[rows] - n
            context = batch.context(positions[rows], n)
            # First what follows the context in all files, and then in this one.
            for owner, ids, count in batch.followers(n, context) if n else ():
                table[rows[owner], find(tokens, ids)] += per_hit[REST + n, rows][owner] * count
            owner, gram = continuations(batch.levels[n].keys, context)
            row, start = rows[owner], start[owner]
            column = column_of[batch.levels[n].keys[gram] & TOKEN_MASK]
            earlier, recent = batch.occurrences(n + 1, gram, start, WINDOW)
            left_out = batch.in_file[n + 1][gram] * batch.counted
            added = per_hit[FILE + n, row] * earlier - per_hit[REST + n, row] * left_out
            if n < WINDOW_ORDER:
                added += per_hit[RECENT + n, row] * recent
            table[row, column] += added
            if not n:
                is_known[row, column] = frequency[column] - left_out + earlier > 0
        table += per_hit[UNIFORM][:, None]
        return np.where(is_known, table, share[:, None])[:, :-1]
