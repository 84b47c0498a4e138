"""Train the models that are made of counts."""

from dataclasses import replace

import numpy as np

from codenat.arrays import Floats
from codenat.lm.corpus import held_out, sample, texts
from codenat.lm.job import TrainingJob
from codenat.lm.models.backoff import Backoff
from codenat.lm.models.caches import CacheModel, FileCache
from codenat.lm.models.closed import Closed
from codenat.lm.models.fitting import BATCH, fit_mixer
from codenat.lm.models.mixture import Mixture, fit_fixed_gate
from codenat.lm.models.protocol import SpelledText, TokenModel
from codenat.lm.models.smoothing import discounting, good_turing, jelinek_mercer, simple
from codenat.lm.models.smoothing.estimate import assemble, count_grams
from codenat.ngram.batch import Batch, batches
from codenat.ngram.experts import ExpertCounts, count_for_experts
from codenat.ngram.grams import Text
from codenat.ngram.mixer import shipped_mixer
from codenat.ngram.shards import Numbered, sharded_table
from codenat.ngram.table import Counts
from codenat.storage.cache import Cache

_DEV_TOKENS = 200_000
_MIXER_TOKENS = 600_000
_MIXER_EPOCHS = 5


def _estimate(job: TrainingJob, weights: Floats | None) -> Backoff:
    """Count the job's n-grams and smooth them. `weights` are those of Jelinek-Mercer."""
    recipe, vocabulary = job.recipe, job.vocabulary
    counts = count_grams(Text(job.documents), vocabulary, recipe.order)
    floor = np.append(np.ones(len(vocabulary)), recipe.unknown)
    floor /= floor.sum()
    shares = job.shares
    match recipe.smoothing:
        case "mle":
            estimates = simple.maximum_likelihood(counts)
        case "add-k":
            estimates = simple.add_k(counts, recipe.k, floor)
        case "witten-bell":
            estimates = simple.witten_bell(counts)
        case "absolute":
            estimates = discounting.absolute(counts, recipe.discount, job.note)
        case "kneser-ney":
            estimates = discounting.kneser_ney(counts, job.note)
        case "jelinek-mercer":
            assert weights is not None
            estimates = jelinek_mercer.jelinek_mercer(counts, weights)
        case "good-turing":
            estimates = good_turing.good_turing(counts, job.note)
            if recipe.unknown and not job.is_closed:  # What is freed belongs to the unseen.
                floor, shares = np.append(np.zeros(len(vocabulary)), 1), len(vocabulary)
    katz = recipe.smoothing == "good-turing"
    cutoffs = [recipe.cutoff * (grams.length >= recipe.cutoff_order) for grams in counts]
    return assemble(counts, estimates, floor, vocabulary, katz=katz, shares=shares, cutoffs=cutoffs)


def train_ngram(job: TrainingJob) -> TokenModel:
    """Train a smoothed n-gram model, with a cache if the recipe asks for one.

    Weights are fitted on dev data. If that was split off, the counts then take it back in.
    """
    recipe = job.recipe
    weights = np.full((recipe.order, jelinek_mercer.BUCKETS), recipe.weight or 0.5)
    gate = np.array([1 - (recipe.cache_weight or 0), recipe.cache_weight or 0], np.float32)
    if recipe.needs_dev:
        job.progress("Fitting weights", 0, 1)
        trial, dev = job, job.dev
        if not dev:
            rest, dev = held_out(job.documents, recipe.seed, _DEV_TOKENS)
            trial = replace(job.with_documents(rest), note=lambda _: None)
        if recipe.smoothing == "jelinek-mercer" and not recipe.weight:
            counts = count_grams(Text(trial.documents), trial.vocabulary, recipe.order)
            weights = jelinek_mercer.fit_weights(counts, trial.vocabulary, Text(dev))
        if recipe.cache and not recipe.cache_weight:
            mixture = Mixture((_estimate(trial, weights), FileCache(recipe.cache_order)), gate)
            gate = fit_fixed_gate(map(mixture.read_parts, texts(dev)))
            job.note(f"the cache's weight was fitted to {gate[1]:.3f}")
    job.progress("Counting", 0, 1)
    model = _estimate(job, weights)
    if not recipe.cache:
        return model
    if job.is_closed:
        return Closed(
            Mixture((replace(model, shares=1), FileCache(recipe.cache_order)), gate), job.shares
        )
    return Mixture((model, FileCache(recipe.cache_order)), gate)


def train_cache(job: TrainingJob) -> TokenModel:
    """Train the model that a scan uses: count the documents, and fit the shipped mixer further.

    Without dev data, each training document is dev data for the counts of all the others.
    """
    job.progress("Counting", 0, 1)
    text = Text(job.documents)
    numbered = Numbered(text.vocabulary, text.token, text.starts)
    del text
    counts = Counts([sharded_table(numbered, Cache(), job.executor, job.progress)])
    mixer = shipped_mixer(False)
    if job.dev or len(job.documents) > 1:
        documents = sample(job.dev or job.documents, job.recipe.seed, _MIXER_TOKENS)
        parts = []
        for part in batches([len(ids) for ids in documents]):
            job.progress("Fitting the mixer", part.start, len(documents))
            batch = Batch(counts, documents[part], counted=not job.dev)
            parts.append(count_for_experts(batch, False).at(SpelledText(documents[part]).predicted))
        expert_counts = ExpertCounts(
            *(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True))
        )
        steps = len(expert_counts.previous) * _MIXER_EPOCHS // BATCH
        mixer = fit_mixer(expert_counts, steps, job.recipe.seed, start=mixer)
    model = CacheModel(job.vocabulary, counts, mixer)
    return Closed(model, job.shares) if job.is_closed else model
