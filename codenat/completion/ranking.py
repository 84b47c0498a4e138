"""From the candidates at a cursor to their probabilities."""

from functools import cache
from itertools import takewhile
from pathlib import Path

import numpy as np

from codenat.arrays import Hashes
from codenat.completion.candidates import candidates
from codenat.completion.context import CompletionContext
from codenat.completion.features import features_of
from codenat.completion.lexical import Category, category_of
from codenat.ngram.network import Network

WEIGHTS_FILE = Path(__file__).with_name("ranker.safetensors")


@cache
def _ranker(features: tuple[str, ...]) -> Network:
    """The names are the same at every cursor, so they are checked once."""
    return Network.load(WEIGHTS_FILE, features)


def predict(
    context: CompletionContext, allowed: Hashes | None = None, typed: int = 0, most: int = 0
) -> list[tuple[str, float]]:
    """Return spellings, the likeliest first, with their chances given that the token is allowed.

    The ranker corrects the cache model's log-probabilities, and keeps a share for other tokens.
    """
    found = candidates(context, allowed, most)
    features = features_of(context, found, typed)
    ranker = _ranker(features.names)
    logits = features.log_probability + ranker(features.values, features.symbols)[0]
    odds = np.exp(logits - logits.max())
    chances = dict(zip(found.spellings, (odds / odds.sum()).tolist(), strict=False))
    if saved_model := context.view.index.saved_model:
        mass = float(found.probability.sum()) + found.others
        chances = saved_model.mixed(
            chances, mass, context.before.ids, context.spelling, allowed, most
        )
    ranked = sorted(chances.items(), key=lambda each: (-each[1], each[0]))
    if not (offer := context.offer) or not offer.receiver:
        return ranked
    # Finding that out may take a while, so it is asked only until the first name that may exist.
    words = (each for each, _ in ranked if category_of(each, context.language) <= Category.KEYWORD)
    absent = set(takewhile(offer.excludes, words))
    return [each for each in ranked if each[0] not in absent]
