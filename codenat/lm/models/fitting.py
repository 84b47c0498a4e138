"""Fit a network that gives interpolation weights: the cache model's mixer, or a mixture's gate."""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Ints
from codenat.ngram.experts import EXPERTS, FEATURE_NAMES, FEATURES, ExpertCounts
from codenat.ngram.mixer import TOKEN_BUCKETS, bucket_of, features_of, softmax
from codenat.ngram.network import Network

BATCH = 1024  # Tokens in one step.
_MIXER_UNITS = 32


class Examples(NamedTuple):
    """The tokens that interpolation weights are fitted on."""

    features: Floats  # (features, tokens)
    symbols: Ints  # (tokens,): the bucket of the token before.
    estimates: Floats  # (experts, tokens): each expert's probability of the token,
    active: Bools  # and whether it has an opinion.


def fit_weights(
    network: Network, examples: Examples, steps: int, rate: float, rng: "np.random.Generator"
) -> Network:
    """Train the network in place, to maximise the likelihood of the tokens, and return it."""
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
    expert_counts: ExpertCounts, steps: int, seed: int = 0, start: Network | None = None
) -> Network:
    """Fit a new mixer, or go on from a copy of `start` in smaller steps."""
    rng, totals = np.random.default_rng(seed), expert_counts.totals
    examples = Examples(
        features_of(expert_counts),
        bucket_of(expert_counts.previous),
        expert_counts.hits / np.maximum(totals, 1),
        totals > 0,
    )
    if start:
        return fit_weights(Network(start.weights, start.features), examples, steps, 0.005, rng)
    mixer = Network.random((FEATURES, _MIXER_UNITS, EXPERTS), TOKEN_BUCKETS, rng, FEATURE_NAMES)
    return fit_weights(mixer, examples, steps, 0.01, rng)
