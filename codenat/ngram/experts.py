"""The cache model's experts, and the features by which the mixer weighs them.

An expert is the relative frequency of the token after a context of 0 to 5 tokens, in one scope:
the other files, this file so far, or its last `WINDOW` tokens. The last expert is uniform.
`evidence.py` counts for every position of a text at once, and `position.py` for a single one.
"""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Bools, Floats, Hashes, Ints
from codenat.ngram.table import ORDER

WINDOW = 64
WINDOW_ORDER = 3
UNSEEN = 1024
"""The uniform expert covers the tokens known so far, and this many that nobody has seen yet."""


def _by_length(name: str, lengths: int = ORDER) -> tuple[str, ...]:
    return tuple(f"{name}.{n}" for n in range(lengths))


EXPERT_NAMES = (
    *_by_length("rest"),
    *_by_length("file"),
    *_by_length("recent", WINDOW_ORDER),
    "uniform",
)
FEATURE_NAMES = (
    *EXPERT_NAMES,
    *_by_length("rest_kinds"),
    *_by_length("file_kinds"),
    *_by_length("distance"),
)
EXPERTS, FEATURES, UNIFORM = len(EXPERT_NAMES), len(FEATURE_NAMES), EXPERT_NAMES.index("uniform")
# The rows for the empty context. That for `n` tokens is `n` further on.
REST, FILE, RECENT, REST_KINDS, FILE_KINDS, DISTANCE = (
    FEATURE_NAMES.index(f"{name}.0")
    for name in ("rest", "file", "recent", "rest_kinds", "file_kinds", "distance")
)


class ContextCounts(NamedTuple):
    """What is counted of a context of one length: at one position, or at each of many."""

    rest: Array | int  # How often it occurs in the other files,
    rest_kinds: Array | int  # and how many distinct tokens follow it there.
    file: Array | int  # The same two in this file so far.
    file_kinds: Array | int
    recent: Array | int  # How often it occurs in the window.
    distance: Array | int  # How many tokens ago it last occurred, or 0.

    def store(self, context: Floats, n: int) -> None:
        """Fill the rows of `Evidence.context` for a context of `n` tokens."""
        context[REST + n], context[REST_KINDS + n] = self.rest, self.rest_kinds
        context[FILE + n], context[FILE_KINDS + n] = self.file, self.file_kinds
        context[DISTANCE + n] = self.distance
        if n < WINDOW_ORDER:
            context[RECENT + n] = self.recent


def store_uniform(context: Floats, novel: Array | int) -> None:
    """Fill the last row to be counted. `novel` tokens were read that no other file has."""
    context[UNIFORM] = context[REST_KINDS] + novel + UNSEEN


def blank_hits(tokens: int) -> Floats:
    """Return `Evidence.hits` before any counting, when only the uniform expert has any."""
    hits = np.zeros((EXPERTS, tokens), np.float32)
    hits[UNIFORM] = 1
    return hits


def has_occurred(hits: Floats) -> Bools:
    """Whether each token is in another file, or in this one so far."""
    found: Bools = hits[REST] + hits[FILE] > 0
    return found


class ExpertCounts(NamedTuple):
    """Columns are the positions of a text. Nothing but `hits` depends on the token there."""

    hits: Floats  # (EXPERTS, positions): the context's count when followed by the token.
    context: Floats  # (FEATURES, positions): its count for each expert, then further facts.
    previous: Hashes  # The token read before.

    @property
    def totals(self) -> Floats:
        return self.context[:EXPERTS]

    def at(self, positions: Ints | slice) -> "ExpertCounts":
        return ExpertCounts(
            self.hits[:, positions], self.context[:, positions], self.previous[positions]
        )

    def per_hit(self, weights: Floats) -> Floats:
        """Return the probability that one hit adds, for experts of these weights."""
        unit: Floats = weights / np.maximum(self.totals, 1)
        return unit
