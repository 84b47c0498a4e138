"""Interpolation weights that depend on the context (compare Neubig and Dyer, 2016)."""

from functools import cache
from pathlib import Path

import numpy as np

from codenat.arrays import Floats, Ints
from codenat.models.evidence import EXPERTS, FEATURES, Evidence
from codenat.models.network import Network

HIDDEN = 32
TOKEN_BUCKETS = 2048
_CHUNK = 4000
_LARGEST_LOGIT = 12  # So that no expert's weight, the uniform one's above all, reaches zero.


def weights_file(backward: bool) -> Path:
    return Path(__file__).with_name(f"mixer-{'backward' if backward else 'forward'}.safetensors")


@cache
def shipped_mixer(backward: bool) -> Network:
    return Network.load(weights_file(backward))


def _inputs(evidence: Evidence) -> tuple[Floats, Ints]:
    features = np.add(evidence.context, 1, order="C")
    np.log2(features, out=features)
    features *= 0.125
    return features, (evidence.previous & np.uint64(TOKEN_BUCKETS - 1)).astype(np.intp)


def _softmax(logits: Floats, totals: Floats) -> Floats:
    """An expert that has never seen the context has no opinion, and gets no weight."""
    logits -= logits[-1].copy()
    weights = np.exp(np.clip(logits, -2 * _LARGEST_LOGIT, _LARGEST_LOGIT, out=logits), out=logits)
    weights *= totals > 0
    weights /= weights.sum(axis=0)
    return weights


def mix(mixer: Network, evidence: Evidence) -> Floats:
    """Return the probability of each position's token.

    The weights sum to one and never see that token, so the mixture is a distribution.
    """
    probability = np.empty(len(evidence.previous), np.float32)
    for first in range(0, len(probability), _CHUNK):
        part = evidence.at(slice(first, first + _CHUNK))
        weights = _softmax(mixer(*_inputs(part)), part.totals)
        weights *= part.hits
        weights /= np.maximum(part.totals, 1)
        weights.sum(axis=0, out=probability[first : first + _CHUNK])
    return probability


def fit_mixer(evidence: Evidence, steps: int, seed: int = 0) -> Network:
    """Maximise the likelihood of the tokens."""
    rng = np.random.default_rng(seed)
    features, symbols = _inputs(evidence)
    estimates = (evidence.hits / np.maximum(evidence.totals, 1)).T.copy()
    examples = features.T.copy()

    def gradient(logits: Floats, chosen: Ints) -> Floats:
        weights = _softmax(logits, examples[chosen, :EXPERTS].T)
        posterior = weights * estimates[chosen].T
        slope: Floats = weights - posterior / posterior.sum(axis=0)
        return slope

    mixer = Network.random((FEATURES, HIDDEN, EXPERTS), TOKEN_BUCKETS, rng)
    draws = rng.integers(len(symbols), size=(steps, 1024))
    mixer.fit(examples, symbols, gradient, draws, rate=0.01)
    return mixer
