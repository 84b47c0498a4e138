"""The mixer: a network that weighs the experts by their context (see Neubig and Dyer, 2016).

training/mixer.py fits the shipped weights.
"""

from functools import cache
from pathlib import Path

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints
from codenat.ngram.experts import FEATURE_NAMES, ExpertCounts
from codenat.ngram.network import Network

TOKEN_BUCKETS = 2048
_CHUNK = 4000
_LARGEST_LOGIT = 12  # So that no expert's weight, the uniform one's above all, reaches zero.


def weights_file(backward: bool) -> Path:
    """Return the path of the shipped weights for one direction of reading."""
    return Path(__file__).with_name(f"mixer-{'backward' if backward else 'forward'}.safetensors")


@cache
def shipped_mixer(backward: bool) -> Network:
    """Load the mixer for one direction of reading, once."""
    return Network.load(weights_file(backward), FEATURE_NAMES)


def bucket_of(tokens: Hashes) -> Ints:
    """Hash token ids to the rows of a mixer's embedding."""
    return (tokens & np.uint64(TOKEN_BUCKETS - 1)).astype(np.intp)


def features_of(expert_counts: ExpertCounts) -> Floats:
    """Return the mixer's (FEATURES, positions) inputs: the counts, on a logarithmic scale."""
    features = np.add(expert_counts.context, 1, order="C")
    np.log2(features, out=features)
    features *= 0.125
    return features


def softmax(logits: Floats, active: Bools) -> Floats:
    """Turn (experts, positions) logits into weights that sum to one, in place.

    An expert that is not `active` has never seen the context, and gets no weight.
    """
    logits -= logits[-1].copy()
    weights = np.exp(np.clip(logits, -2 * _LARGEST_LOGIT, _LARGEST_LOGIT, out=logits), out=logits)
    weights *= active
    weights /= weights.sum(axis=0)
    return weights


def expert_weights(mixer: Network, expert_counts: ExpertCounts) -> Floats:
    """Return (EXPERTS, positions) weights. They sum to one, and never see the position's token."""
    return softmax(
        mixer(features_of(expert_counts), bucket_of(expert_counts.previous)),
        expert_counts.totals > 0,
    )


def mix(mixer: Network, expert_counts: ExpertCounts) -> Floats:
    """Return the probability of each position's token."""
    probability = np.empty(len(expert_counts.previous), np.float32)
    for first in range(0, len(probability), _CHUNK):
        part = expert_counts.at(slice(first, first + _CHUNK))
        weights = expert_weights(mixer, part)
        weights *= part.hits
        weights /= np.maximum(part.totals, 1)
        weights.sum(axis=0, out=probability[first : first + _CHUNK])
    return probability
