"""How common a fact is in other people's code. Facts are hashed: no code is shipped."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from codenat.arrays import Array, Hashes, Ints, find
from codenat.sources.languages import FOLDER


@dataclass(frozen=True)
class Prior:
    keys: Array  # The facts' low 32 bits, ascending.
    counts: Ints

    def count(self, facts: Hashes) -> Ints:
        at = find(self.keys, facts.astype(np.uint32))
        return np.where(at >= 0, self.counts[at], 0)


def prior_file(family: str) -> Path:
    return FOLDER / family / "prior.safetensors"


@cache
def shipped_prior(family: str) -> Prior:
    if not prior_file(family).exists():  # A language works before anyone has built its prior.
        return Prior(np.zeros(1, np.uint32), np.zeros(1, np.uint8))
    return Prior(**load_file(prior_file(family)))
