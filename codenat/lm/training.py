"""Train a model, or mix some."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.errors import Error
from codenat.lm.corpus import Corpus, texts
from codenat.lm.counting import train_cache, train_ngram
from codenat.lm.job import Job
from codenat.lm.model import Documents, Model, corpus_of
from codenat.lm.recipe import Recipe
from codenat.models.files import Saved
from codenat.models.mixture import Mixture, Panel, fit_gate
from codenat.models.origin import Origin
from codenat.models.vocabulary import Vocabulary
from codenat.progress import Progress, silent
from codenat.wording import counted

_MOST_DEV_TOKENS = 1_000_000


def _unseen(dev: Corpus, origin: Origin, notes: list[str]) -> list[Hashes]:
    """Weights fitted on training data would trust whatever has memorised it."""
    is_seen = origin.has_seen(dev._require("dev")._documents)
    if is_seen.all():
        raise Error("all of the dev data was trained on: give --dev data that was held out")
    if is_seen.any():
        notes.append(f"left out {counted(int(is_seen.sum()), 'dev document')} seen in training")
    return dev._where(~is_seen)._documents


def train(
    corpus: Documents,
    model: str = "ngram",
    *,
    dev: Documents | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Model:
    """The options are those of `codenat lm train`: see docs/models.md."""
    recipe = Recipe.of({"model": model, **options})
    if dev is not None and not recipe.needs_dev:
        raise Error(f"a {recipe.description} has nothing to fit on --dev: leave it out")
    corpus = corpus_of(corpus)._require("training")
    documents, notes = corpus._documents, list[str]()
    origin = Origin.of(recipe.description, corpus._families, documents)
    if len(corpus._families) > 1:
        notes.append(f"one model for {', '.join(corpus._families)}: --language would choose one")
    vocabulary = Vocabulary.of(distinct(np.concatenate(documents)), corpus._words)
    held = [] if dev is None else _unseen(corpus_of(dev), origin, notes)
    job = Job(recipe, documents, held, vocabulary, 1, notes.append, progress or silent)
    trainer = train_ngram if recipe.model == "ngram" else train_cache
    return Model(Saved(trainer(job.closed(recipe.vocabulary)), origin), list(dict.fromkeys(notes)))


def mix(
    models: Sequence[Model], dev: Documents, *, seed: int = 0, progress: Progress | None = None
) -> Model:
    """Interpolate models, with weights that depend on the context and are fitted on `dev`."""
    if len(models) < 2:
        raise Error("a mixture needs at least two models: name another")
    seed = Recipe.of({"seed": seed}).seed
    description = "mixture of " + " and ".join(each.description for each in models)
    origin, notes = Origin.union(description, [each._saved.origin for each in models]), list[str]()
    parts = tuple(each._saved.model for each in models)
    draft, tasks = Mixture(parts, np.zeros(0)), texts(_unseen(corpus_of(dev), origin, notes))
    order = np.random.default_rng(seed).permutation(len(tasks))
    sizes = np.array([len(tasks[n]) for n in order])
    chosen = order[np.cumsum(sizes) - sizes < _MOST_DEV_TOKENS]

    def read(done: int, number: int) -> Panel:
        (progress or silent)("Reading dev data", done, len(chosen))
        return draft.panel(tasks[number])

    gate = fit_gate(map(read, range(len(chosen)), chosen), seed)
    return Model(Saved(Mixture(parts, gate), origin), notes)
