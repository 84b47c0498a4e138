"""Give the candidates at a cursor their probabilities."""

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
from codenat.semantics.answers import Basis

WEIGHTS_FILE = Path(__file__).with_name("ranker.safetensors")

RankedTokens = list[tuple[str, float]]
"""Spellings with their probabilities, the likeliest first."""


@cache
def _ranker(feature_names: tuple[str, ...]) -> Network:
    """Load the shipped network, and check once that it was trained on these features."""
    return Network.load(WEIGHTS_FILE, feature_names)


def predict(
    context: CompletionContext, allowed: Hashes | None = None, typed: int = 0, most: int = 0
) -> RankedTokens:
    """Predict the token at the cursor, given that it is one of the `allowed` ids, if any are given.

    `typed` is how many of its characters are there, and at least `most` words are ranked. The
    ranker corrects the cache model's log-probabilities, and keeps a share for all other tokens.
    """
    tokens = candidates(context, allowed, most)
    features = features_of(context, tokens, typed)
    ranker = _ranker(features.names)
    logits = features.log_probability + ranker(features.values, features.symbols)[0]
    odds = np.exp(logits - logits.max())
    chances = dict(zip(tokens.spellings, (odds / odds.sum())[:-1].tolist(), strict=True))
    if saved_model := context.view.index.saved_model:
        mass = float(tokens.probability.sum()) + tokens.others
        chances = saved_model.mixed(
            chances, mass, context.before.ids, context.spelling, allowed, most
        )
    ranked = sorted(chances.items(), key=lambda prediction: (-prediction[1], prediction[0]))
    return _without_absent_members(context, ranked)


def _without_absent_members(context: CompletionContext, ranked: RankedTokens) -> RankedTokens:
    """Drop the leading words that are certainly no members of the receiver.

    Finding that out may take a while, so it is asked only until the first word that may exist.
    """
    resolution = context.resolution
    if not resolution or not resolution.receiver:
        return ranked
    words = (word for word, _ in ranked if category_of(word, context.language) <= Category.KEYWORD)
    planned = _planned_members(context) if resolution.receiver.basis == Basis.SELF else set()
    absent = set(
        takewhile(lambda word: word.lstrip("_") not in planned and resolution.excludes(word), words)
    )
    return [(spelling, chance) for spelling, chance in ranked if spelling not in absent]


def _planned_members(context: CompletionContext) -> set[str]:
    """Return the names, without leading underscores, that the cursor's class may be about to get.

    They are those that the function already asks of `self` and, where `self.name = name` may be
    beginning, its other names too.
    """
    may_assign = len(context.statement.ids) == 2 and not context.language.compiled
    tokens = context.names if may_assign else context.receiver_members
    ids = context.before.ids[tokens[tokens >= context.function_start]]
    return {context.spelling(token).lstrip("_") for token in ids.tolist()}
