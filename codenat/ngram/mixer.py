"""Interpolation weights that depend on the context (compare Neubig and Dyer, 2016)."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints
from codenat.ngram.experts import EXPERTS, FEATURE_NAMES, FEATURES, ExpertCounts
from codenat.ngram.network import Network

HIDDEN = 32
TOKEN_BUCKETS = 2048
BATCH = 1024
_CHUNK = 4000
_LARGEST_LOGIT = 12  # So that no expert's weight, the uniform one's above all, reaches zero.


def weights_file(backward: bool) -> Path:
    return Path(__file__).with_name(f"mixer-{'backward' if backward else 'forward'}.safetensors")


@cache
def shipped_mixer(backward: bool) -> Network:
    return Network.load(weights_file(backward), FEATURE_NAMES)


def bucket_of(tokens: Hashes) -> Ints:
    return (tokens & np.uint64(TOKEN_BUCKETS - 1)).astype(np.intp)


def features_of(evidence: ExpertCounts) -> Floats:
    features = np.add(evidence.context, 1, order="C")
    np.log2(features, out=features)
    features *= 0.125
    return features


def softmax(logits: Floats, active: Bools) -> Floats:
    """An expert that has never seen the context has no opinion, and gets no weight."""
    logits -= logits[-1].copy()
    weights = np.exp(np.clip(logits, -2 * _LARGEST_LOGIT, _LARGEST_LOGIT, out=logits), out=logits)
    weights *= active
    weights /= weights.sum(axis=0)
    return weights


def expert_weights(mixer: Network, evidence: ExpertCounts) -> Floats:
    """Return (EXPERTS, positions) weights. They sum to one, and never see the position's token."""
    return softmax(mixer(features_of(evidence), bucket_of(evidence.previous)), evidence.totals > 0)


def mix(mixer: Network, evidence: ExpertCounts) -> Floats:
    """Return the probability of each position's token."""
    probability = np.empty(len(evidence.previous), np.float32)
    for first in range(0, len(probability), _CHUNK):
        part = evidence.at(slice(first, first + _CHUNK))
        weights = expert_weights(mixer, part)
        weights *= part.hits
        weights /= np.maximum(part.totals, 1)
        weights.sum(axis=0, out=probability[first : first + _CHUNK])
    return probability


class Examples(NamedTuple):
    """What interpolation weights are fitted on. The last axis goes by token."""

    features: Floats
    symbols: Ints
    estimates: Floats  # Each expert's probability of the token,
    active: Bools  # and whether it has an opinion.


def fit_weights(
    network: Network, examples: Examples, steps: int, rate: float, rng: "np.random.Generator"
) -> Network:
    """Maximise the likelihood of the tokens."""
    estimates, active = examples.estimates.T.copy(), examples.active.T.copy()

    def gradient(logits: Floats, chosen: Ints) -> Floats:
        weights = softmax(logits, active[chosen].T)
        posterior = weights * estimates[chosen].T
        slope: Floats = weights - posterior / posterior.sum(axis=0)
        return slope

    draws = rng.integers(len(estimates), size=(steps, BATCH))
    network.fit(examples.features.T.copy(), examples.symbols, gradient, draws, rate=rate)
    return network


def fit_mixer(
    evidence: ExpertCounts, steps: int, seed: int = 0, start: Network | None = None
) -> Network:
    """Fit a new mixer, or go on from a copy of `start` in smaller steps."""
    rng, totals = np.random.default_rng(seed), evidence.totals
    examples = Examples(
        features_of(evidence),
        bucket_of(evidence.previous),
        evidence.hits / np.maximum(totals, 1),
        totals > 0,
    )
    if start:
        return fit_weights(Network(start.weights, start.features), examples, steps, 0.005, rng)
    mixer = Network.random((FEATURES, HIDDEN, EXPERTS), TOKEN_BUCKETS, rng, FEATURE_NAMES)
    return fit_weights(mixer, examples, steps, 0.01, rng)
