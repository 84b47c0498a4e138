"""The ranker's features that come from similar places, and from names that stood together."""

import numpy as np

from codenat.arrays import Array, Floats, Ints, count_each, find, first_distinct
from codenat.completion.analogies import ANTECEDENTS
from codenat.completion.candidates import CandidateTokens
from codenat.completion.context import CompletionContext
from codenat.completion.similar_places import MEASURES, SHARPNESS

_MOST_NAMES = 2000  # Of the buffer, in which the last names are sought again.
_LAST_NAMES, _DISTINCT_NAMES = 12, 8
_SOON = np.array([0, 1, 0.5, 0.25])  # By distance in names: how much a neighbour counts.
_LATER = np.array([0, *[0.25] * 12])


def _sums(column: Ints, values: Floats, size: int) -> Array:
    """Add up each row of values by candidate. A column of -1 is none of the `size` candidates."""
    bins = (size + 1) * np.arange(len(values))[:, None] + (column + 1)
    sums = np.bincount(bins.ravel(), values.ravel(), len(values) * (size + 1))
    return sums.reshape(-1, size + 1)[:, 1:]


def _maxima(column: Ints, values: Floats, size: int) -> Array:
    """Return each candidate's highest value in each row, or 0."""
    highest = np.zeros((len(values), size + 1), values.dtype)
    for row, own in zip(highest, values, strict=True):
        np.maximum.at(row, column, own)
    return highest[:, :-1]


def at_similar_places(context: CompletionContext, tokens: CandidateTokens) -> dict[str, Array]:
    """Return, by feature, how similar the places are that hold a candidate or vote for it."""
    size, features = len(tokens.ids), dict[str, Array]()
    voted_for = tokens.column[context.analogies.tokens]
    for source, similar in context.similar.sources.items():
        column, odds = find(tokens.ids, similar.ids), np.exp(SHARPNESS * similar.similarity)
        shares, votes = odds / odds.sum(axis=1, keepdims=True), context.votes[source].shares
        for group, names, rows in (
            ("best", MEASURES, 2 * _maxima(column, similar.similarity, size)),
            ("share", MEASURES, np.sqrt(_sums(column, shares, size))),
            ("analogy", ANTECEDENTS, np.sqrt(_sums(voted_for, votes, size))),
        ):
            features.update(zip((f"{source}.{group}.{name}" for name in names), rows, strict=True))
    places, closeness = context.similar.passages
    column = find(tokens.ids, context.view.index.concordance.text.ids[places])
    features["in_passages.count"] = np.log2(1 + count_each(column, size)) / 4
    [features["in_passages.best"]] = 2 * _maxima(column, closeness[None], size)
    return features


def near_last_names(context: CompletionContext, tokens: CandidateTokens) -> dict[str, Array]:
    """Return, by feature, how often each candidate stood near earlier uses of the last names."""
    names = context.names[-_MOST_NAMES:]
    ids, column, size = context.before.ids[names], tokens.column[names], len(tokens.ids)
    last = first_distinct(ids[::-1][:_LAST_NAMES], _DISTINCT_NAMES)
    is_same = ids[:-_LAST_NAMES, None] == last
    # For each name, and one more so that there is any: its weight as a use of one of the last.
    weight = np.zeros(len(ids) + 1)
    weight[: len(is_same)] = is_same @ (0.8 ** np.arange(len(last)) / (is_same.sum(axis=0) + 0.5))
    spread = {
        "soon_after_last_names": np.convolve(weight, _SOON),
        "after_last_names": np.convolve(weight, _LATER),
        "before_last_names": np.convolve(weight, _SOON[::-1])[len(_SOON) - 1 :],
    }
    rows = np.array([row[: len(ids)] for row in spread.values()])
    return dict(zip(spread, np.sqrt(_sums(column, rows, size)), strict=True))


def situation(context: CompletionContext) -> dict[str, float]:
    """Return, by feature, how similar the best places are, and how often their name was new."""
    features: dict[str, float] = {}
    for source, similar in context.similar.sources.items():
        highest = 2 * similar.similarity.max(axis=1, initial=0)
        features |= {f"{source}.{name}": most for name, most in zip(MEASURES, highest, strict=True)}
        features[f"{source}.new_name"] = context.votes[source].new
    return features
