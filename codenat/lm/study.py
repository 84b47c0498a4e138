"""Models side by side: how well each predicts, how sure that is, and what each costs."""

import math
import timeit
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from codenat.arrays import Floats
from codenat.errors import Error
from codenat.executors.progress import Progress, silent
from codenat.lm.comparison import compared
from codenat.lm.corpus import Documents, corpus_of
from codenat.lm.language_model import Model
from codenat.lm.models import files

_RESAMPLES = 1000
_QUERIES, _CONTEXT = 9, 50  # Predictions that are timed, and the tokens before each.


@dataclass(frozen=True, slots=True)
class StudiedModel:
    """One model's figures. The intervals hold 95% of the bootstrap's resamples of documents."""

    file: str
    model: str
    bits_per_token: float
    bits_low: float
    bits_high: float
    difference: float  # In bits, from the first model, on the same resamples.
    difference_low: float
    difference_high: float
    perplexity: float
    mrr: float | None
    bytes: int
    train_seconds: float | None  # Known only on the machine that trained it.
    tokens_per_second: float
    predict_ms: float


@dataclass(frozen=True)
class Study:
    """The result of `compare`."""

    documents: int
    tokens: int
    models: list[StudiedModel]
    warnings: list[str]


def compare(
    models: Mapping[str, Model],
    test: Documents,
    *,
    mrr: bool = True,
    any_vocabulary: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Study:
    """Measure some models, each given by a name, on one corpus. `seed` seeds the bootstrap."""
    if not models:
        raise Error("there is no model to compare: give some")
    corpus = corpus_of(test, progress)
    comparison = compared(models, corpus, mrr, any_vocabulary, progress or silent)
    lengths = np.array([len(target) + 1 for target in corpus._targets])
    logs = np.array([entry.scores.log_probability for entry in comparison.entries])
    bits = np.add.reduceat(-logs / math.log(2), np.cumsum(lengths) - lengths, axis=1)
    rng = np.random.default_rng(seed)
    draws = (rng.integers(len(lengths), size=len(lengths)) for _ in range(_RESAMPLES))
    resampled = np.array([bits[:, drawn].sum(1) / lengths[drawn].sum() for drawn in draws]).T
    context, rows = max(corpus, key=len)[:_CONTEXT], []
    for entry, means in zip(comparison.entries, resampled, strict=True):
        model, figures = models[entry.file], entry.evaluation
        with np.errstate(invalid="ignore"):  # A model may find a token impossible.
            intervals = _interval(means), _interval(means - resampled[0])
        rows.append(
            StudiedModel(
                entry.file,
                entry.description,
                figures.bits_per_token,
                *intervals[0],
                figures.bits_per_token - comparison.entries[0].evaluation.bits_per_token,
                *intervals[1],
                figures.perplexity,
                figures.mrr,
                len(files.as_bytes(model._saved)),
                model.training_seconds,
                figures.tokens / _seconds(partial(model.score, corpus), 1),
                1000 * _seconds(partial(model.predict, context), _QUERIES),
            )
        )
    few = ["the intervals rest on fewer than ten documents, and say little"] * (len(corpus) < 10)
    return Study(len(corpus), int(lengths.sum()), rows, comparison.warnings + few)


def _interval(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, [0.025, 0.975], method="nearest").tolist()
    return low, high


def _seconds(work: Callable[[], object], times: int) -> float:
    """Return the median time that some work takes."""
    return float(np.median(timeit.repeat(work, number=1, repeat=times)))
