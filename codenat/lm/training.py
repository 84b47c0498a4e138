"""Train a model, or mix some."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from codenat.arrays import Floats, combine, distinct
from codenat.errors import Error
from codenat.executors.processes import executor_for
from codenat.executors.progress import Progress, labelled, silent
from codenat.lm.corpus import Corpus, Documents, StrPath, corpus_of, sample, texts
from codenat.lm.count_training import train_cache, train_ngram
from codenat.lm.job import TrainingJob
from codenat.lm.language_model import Model
from codenat.lm.models import protocol
from codenat.lm.models.files import Saved
from codenat.lm.models.folds import Folds
from codenat.lm.models.mixture import ComponentPredictions, Gate, Mixture, fit_fixed_gate, fit_gate
from codenat.lm.models.origin import Origin, digests
from codenat.lm.models.vocabulary import Vocabulary
from codenat.lm.recipe import Recipe
from codenat.wording import counted

METHODS = ("gated", "linear")
_MOST_DEV_TOKENS = 1_000_000
_ROUNDING = 0.011  # So that three weights may be 0.33 each.


def _unseen(dev: Corpus, origin: Origin, notes: list[str]) -> Corpus:
    """Return the dev documents that were not trained on.

    Weights fitted on training data would trust whatever has memorised it.
    """
    is_seen = origin.has_seen(dev._require("dev")._documents)
    if is_seen.all():
        raise Error("all of the dev data was trained on: give --dev data that was held out")
    if is_seen.any():
        notes.append(f"left out {counted(int(is_seen.sum()), 'dev document')} seen in training")
    return dev._where(~is_seen)


def train(
    corpus: Documents,
    model: str = "ngram",
    *,
    dev: Documents | None = None,
    checkpoint: StrPath | None = None,
    progress: Progress | None = None,
    cluster: str | None = None,
    **options: Any,
) -> Model:
    """Train a model of tokens on a corpus.

    The options are those of `codenat lm train`: see docs/models.md and docs/neural.md. A network's
    training keeps its state in the `checkpoint` file, and resumes from it. The workers of a dask
    `cluster` count the n-grams of a cache model.
    """
    recipe = Recipe.of({"model": model, **options})
    if recipe.model == "bimodal":
        raise Error("a bimodal model reads parse trees, not tokens: use `codenat lm train`")
    if dev is not None and not recipe.needs_dev:
        raise Error(f"a {recipe.description} has nothing to fit on --dev: leave it out")
    if checkpoint is not None and not recipe.is_neural:
        raise Error("only a network's training has a checkpoint: leave it out")
    if cluster is not None and recipe.model != "cache":
        raise Error(f"a {recipe.description} is trained on one machine: leave out the cluster")
    is_read = isinstance(corpus, Corpus)  # Then the caller has its warnings already.
    corpus = corpus_of(corpus, progress)._require("training")
    if recipe.reads_pairs and not corpus._has_pairs:
        raise Error("an encoder-decoder learns from pairs: add --pairs, or use `Corpus.of_pairs`")
    started, words = time.perf_counter(), corpus._words
    documents = corpus._documents if recipe.reads_pairs else corpus._targets
    notes = [] if is_read else list(corpus.warnings)
    if sum(map(len, documents)) == 1:
        notes.append("the corpus is one token: if that is meant as a path, no file has that name")
    origin = Origin.of(recipe.description, corpus._families, corpus._documents)
    if len(corpus._families) > 1:
        notes.append(f"one model for {', '.join(corpus._families)}: --language would choose one")
    vocabulary, held_out = Vocabulary.of(distinct(np.concatenate(corpus._targets)), words), []
    if dev is not None:
        dev = _unseen(corpus_of(dev, progress), origin, notes)
        held_out, words = dev._documents if recipe.reads_pairs else dev._targets, words | dev._words
    with (executor := executor_for(cluster)).running():
        job = TrainingJob(
            recipe=recipe,
            documents=documents,
            dev=held_out,
            vocabulary=vocabulary,
            shares=1,
            note=notes.append,
            progress=progress or silent,
            words=words,
            checkpoint=None if checkpoint is None else Path(checkpoint),
            executor=executor,
        )
        saved = _folded(job, origin) if recipe.folds else Saved(_trained(job), origin)
    return Model(saved, list(dict.fromkeys(notes)), time.perf_counter() - started)


def _trained(job: TrainingJob) -> protocol.TokenModel:
    if job.recipe.is_neural:
        from codenat.lm.network_training import train_network

        return train_network(job)
    trainer = train_ngram if job.recipe.model == "ngram" else train_cache
    return trainer(job.closed())


def checkpoints(path: Path, recipe: Recipe) -> list[Path]:
    """Return the files in which a run keeps its state: one for each fold."""
    return [path.with_name(f"{path.name}{n + 1}") for n in range(recipe.folds or 0)] or [path]


def _folded(job: TrainingJob, origin: Origin) -> Saved:
    """Train one model for each fold, on all the other folds.

    Duplicates share a fold. Only what every part has seen counts as seen.
    """
    count = job.recipe.folds or 0
    keys = combine(job.recipe.seed, 2, digests(job.documents))
    fold = np.unique(keys, return_inverse=True)[1] % count
    kept = [
        [job.documents[n] for n in np.flatnonzero(fold != left_out)] for left_out in range(count)
    ]
    if fold.max() < count - 1 or not all(any(map(len, documents)) for documents in kept):
        raise Error(f"the corpus has too few distinct documents for {count} folds: give more")
    parts = []
    for number, documents in enumerate(kept):
        label = f"fold {number + 1} of {count}"

        def note(text: str, label: str = label) -> None:
            job.note(f"{label}: {text}")

        staged = labelled(job.progress, label.capitalize())
        file = job.checkpoint and checkpoints(job.checkpoint, job.recipe)[number]
        fold_job = replace(
            job.with_documents(documents), note=note, progress=staged, checkpoint=file
        )
        parts.append(_trained(fold_job))
    marks = [Origin.of("", [], documents).marks for documents in kept]
    return Saved(Folds(tuple(parts), marks), replace(origin, marks=reduce(np.intersect1d, marks)))


def mix(
    models: Sequence[Model],
    dev: Documents | None = None,
    *,
    method: str | None = None,
    weights: Sequence[float] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Model:
    """Interpolate models. The weights of the "gated" method depend on the context.

    Those of the "linear" one are the same everywhere. They are given, or else fitted on `dev`.
    """
    if not all(isinstance(model, Model) for model in models):
        raise Error("a mixture is made of models: open each file with `lm.load`")
    if len(models) < 2:
        raise Error("a mixture needs at least two models: name another")
    if method not in (None, *METHODS):
        raise Error(f"the method cannot be {method!r}: choose from {', '.join(METHODS)}")
    if (dev is None) == (weights is None) or (weights is not None and method == "gated"):
        raise Error("give either --dev to fit the weights on, or --weights for a linear mixture")
    seed, started, notes = Recipe.of({"seed": seed}).seed, time.perf_counter(), list[str]()
    origin = Origin.union("", [model._saved.origin for model in models])
    parts = tuple(model._saved.model for model in models)
    gate: Gate
    if dev is None:
        gate = _checked_weights(weights or (), len(models))
    else:
        held_out = _unseen(corpus_of(dev, progress), origin, notes)
        predictions = _predictions(Mixture(parts, np.zeros(0)), held_out, seed, progress or silent)
        gate = fit_fixed_gate(predictions) if method == "linear" else fit_gate(predictions, seed)
    names = [model.description for model in models]
    if isinstance(gate, np.ndarray):
        names = [f"{weight:.3f} {name}" for weight, name in zip(gate.tolist(), names, strict=True)]
    origin = replace(origin, description=f"mixture of {' and '.join(names)}")
    times = [time.perf_counter() - started, *(model.training_seconds for model in models)]
    seconds = None if None in times else sum(filter(None, times))
    return Model(Saved(Mixture(parts, gate), origin), notes, seconds)


def _checked_weights(weights: Sequence[float], models: int) -> Floats:
    if len(weights) != models or not (min(weights) > 0 and abs(sum(weights) - 1) < _ROUNDING):
        raise Error(f"give {models} weights, each above 0, that sum to 1")
    return np.array([weight / sum(weights) for weight in weights], np.float32)


def _predictions(
    ungated: Mixture, dev: Corpus, seed: int, progress: Progress
) -> Iterator[ComponentPredictions]:
    """Yield what a mixture's parts make of the dev data, or of a sample of it."""
    chosen = sample(texts(dev._documents, dev._words), seed, _MOST_DEV_TOKENS)
    for done, text in enumerate(chosen):
        progress("Reading dev data", done, len(chosen))
        yield ungated.read_parts(text)
