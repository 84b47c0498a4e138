"""The cache-augmented n-gram model, read in either direction."""

from itertools import pairwise

import numpy as np

from codenat.arrays import Floats, Hashes, Ints
from codenat.counts.batch import Batch
from codenat.models.evidence import gather, hits_for
from codenat.models.mixer import mix, shipped_mixer

DIRECTIONS = (False, True)
"""The values of `backward`."""


def surprisal(batch: Batch) -> Floats:
    """Return (2, positions) bits for the batch's text: read forwards, and read backwards."""
    forward = mix(shipped_mixer(False), gather(batch, False))
    # Mixing in reading order walks memory forwards.
    backward = mix(shipped_mixer(True), gather(batch, True).at(slice(None, None, -1)))[::-1]
    return -np.log2(np.minimum([forward, backward], 1))


def by_document(batch: Batch, values: Floats) -> list[Floats]:
    """Split the last axis into documents, and drop their boundaries."""
    return [values[..., first + 1 : stop - 1] for first, stop in pairwise(batch.text.starts)]


def probabilities(batch: Batch, backward: bool, positions: Ints, candidates: Hashes) -> Floats:
    """Return the probability of each candidate token at its position in the batch's text."""
    evidence = gather(batch, backward).at(positions)
    hits = hits_for(batch, backward, positions, candidates)
    return mix(shipped_mixer(backward), evidence._replace(hits=hits))
