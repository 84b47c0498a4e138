"""From the candidates at a cursor to their probabilities."""

from functools import cache
from pathlib import Path

import numpy as np

from codenat.arrays import Hashes
from codenat.completion.candidates import candidates
from codenat.completion.clues import clues
from codenat.completion.scene import Scene
from codenat.models.network import Network

WEIGHTS_FILE = Path(__file__).with_name("ranker.safetensors")


@cache
def _ranker() -> Network:
    return Network.load(WEIGHTS_FILE)


def predict(
    scene: Scene, allowed: Hashes | None = None, typed: int = 0, most: int = 0
) -> list[tuple[str, float]]:
    """Return spellings, the likeliest first, with their chances given that the token is allowed.

    The ranker corrects the cache model's log-probabilities, and keeps a share for other tokens.
    """
    found = candidates(scene, allowed, most)
    own = clues(scene, found, typed)
    logits = own.log_probability + _ranker()(own.features, own.symbols)[0]
    odds = np.exp(logits - logits.max())
    chances = dict(zip(found.spellings, (odds / odds.sum()).tolist(), strict=False))
    if loan := scene.view.index.loan:
        chances = loan.mixed(
            chances, float(found.probability.sum()) + found.others, scene, allowed, most
        )
    return sorted(chances.items(), key=lambda each: (-each[1], each[0]))
