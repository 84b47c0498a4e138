"""How well a model predicts a corpus."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints
from codenat.executors.cores import in_threads
from codenat.executors.progress import Progress
from codenat.lm.models.protocol import Predictions, SpelledText, TokenModel

TOP = 10
_CELLS = 1_000_000  # Of one table of positions by tokens.


@dataclass(frozen=True)
class Evaluation:
    """The figures of one model on one corpus.

    Where a token is `impossible`, the three figures of likelihood are infinite.
    """

    tokens: int
    unknown: int
    unknown_rate: float
    impossible: int
    log_likelihood: float  # Natural.
    bits_per_token: float
    perplexity: float
    vocabulary: int
    documents: int
    seen_documents: int
    mrr: float | None = None
    top_1: float | None = None
    top_5: float | None = None
    top_10: float | None = None
    mean_abs_log_z: float | None = None  # Of a network trained by NCE.


class Scores(NamedTuple):
    """What a model gave each token of a corpus, each document's end marker included."""

    probability: Floats
    log_probability: Floats  # Natural. It holds a probability that is too small for a float.
    is_unknown: Bools
    rank: Ints  # 0 beyond `TOP`. Empty unless asked for.
    log_normaliser: Floats  # Empty but for NCE.


def _ranks(predictions: Predictions, text: SpelledText, tokens: Hashes) -> Ints:
    """Return the rank of each of the text's tokens among `tokens`, or 0 beyond `TOP`.

    A token that the model cannot offer is a miss. Equally likely ones go in a fixed order.
    """
    positions, step, ranks = text.predicted, _CELLS // len(tokens) + 1, []
    for first in range(0, len(positions), step):
        part = positions[first : first + step]
        table = predictions.distribution(np.zeros(len(part), np.float32), part, tokens)
        column = tokens.searchsorted(text.ids[part])
        actual = table[np.arange(len(part)), column]
        rank = np.count_nonzero(table > actual[:, None], axis=1) + 1
        close = np.flatnonzero((rank <= TOP) & (actual > 0))
        ties = (table[close] == actual[close, None]) & (
            np.arange(len(tokens)) < column[close, None]
        )
        rank[close] += np.count_nonzero(ties, axis=1)
        ranks.append(rank * ((rank <= TOP) & (actual > 0)))
    return np.concatenate(ranks)


def score(
    model: TokenModel, tasks: Sequence[SpelledText], ranked: bool, progress: Progress
) -> Scores:
    """Score the texts in threads. Only with `ranked` are the ranks found, which is slow."""

    def work(text: SpelledText) -> Scores:
        predictions, at = model.read(text), text.predicted
        rank = at[:0]
        if ranked:
            rank = _ranks(predictions, text, np.union1d(model.vocabulary.ids, text.vocabulary))
        is_unknown = ~model.vocabulary.holds(text.vocabulary)[text.token[at]]
        probability = predictions.probability(predictions.rest / np.float32(model.shares))[at]
        log_z = getattr(predictions, "log_normaliser", None)
        with np.errstate(divide="ignore"):
            log = np.log(np.maximum(probability, 0), dtype=float)
        log_z = probability[:0] if log_z is None else log_z[at]
        return Scores(probability, log, is_unknown, rank, log_z)

    parts = []
    for part in in_threads(work, tasks):
        parts.append(part)
        progress("Scoring", len(parts), len(tasks))
    return Scores(*map(np.concatenate, zip(*parts, strict=True)))


def summary(scores: Scores, vocabulary: int, is_seen: Bools) -> Evaluation:
    """Sum the scores up. `is_seen` marks the documents that the model was trained on."""
    log, rank, tokens = scores.log_probability, scores.rank, len(scores.log_probability)
    impossible, likelihood = int(np.count_nonzero(np.isneginf(log))), float(log.sum())
    ranked = {}
    if len(rank):
        ranked = {f"top_{k}": float(np.mean((rank > 0) & (rank <= k))) for k in (1, 5, TOP)}
        ranked["mrr"] = float((1 / rank[rank > 0]).sum() / tokens)
    return Evaluation(
        tokens=tokens,
        unknown=int(scores.is_unknown.sum()),
        unknown_rate=float(scores.is_unknown.mean()),
        impossible=impossible,
        log_likelihood=likelihood,
        bits_per_token=-likelihood / tokens / math.log(2) + 0.0,
        perplexity=math.exp(-likelihood / tokens),
        vocabulary=vocabulary,
        documents=len(is_seen),
        seen_documents=int(is_seen.sum()),
        mean_abs_log_z=float(np.abs(log_z).mean()) if len(log_z := scores.log_normaliser) else None,
        **ranked,
    )
