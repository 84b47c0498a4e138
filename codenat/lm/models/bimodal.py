"""The log-bilinear model of parse trees given words (Allamanis et al., 2015)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, combine, find, run_starts
from codenat.lm.models.protocol import Layout

TOKENS = ANCESTORS = 10
WORD = 1
"""The parent of the productions that spell a name or a literal, one sub-word each."""
_Vectors = TypeVar("_Vectors", bound=Any)  # Numpy's or torch's.


class Derivation(NamedTuple):
    """A tree as its productions, depth first."""

    parent: Hashes
    children: Hashes
    context: Hashes  # (productions, TOKENS + ANCESTORS): the nearest of each first, or 0.


class TermTable(NamedTuple):
    """The productions and the features of context that have a vector.

    Each parent has one more production, which stands for all its rare ones.
    """

    productions: Hashes  # Ascending keys.
    row: Ints  # Of each key. Rows go by parent, and a parent's first row is its rare one.
    parents: Hashes  # Of each row, ascending.
    features: Hashes  # Ascending. One more vector stands for any other.

    @property
    def words(self) -> Ints:
        """The rows of the sub-words, without the one for rare words."""
        return np.flatnonzero(self.parents == WORD)[1:]

    def rows(self, parent: Hashes, children: Hashes) -> Ints:
        """Return each production's row, or -1 where its parent is unknown."""
        at = find(self.productions, combine(parent, children))
        return np.where(at >= 0, self.row[at], find(self.parents, parent))

    def word_rows(self, words: Hashes) -> Ints:
        """Return the rows of those words that have a vector."""
        at = find(self.productions, combine(WORD, words))
        return self.row[at[at >= 0]]

    def feature_rows(self, context: Hashes) -> Ints:
        """Return each feature's row. All unknown ones get the last."""
        return find(self.features, context) % (len(self.features) + 1)

    @classmethod
    def of(cls, derivations: Sequence[Derivation], texts: Sequence[Hashes], words: int) -> Self:
        """Keep what at least two pairs of code and text have, and only the commonest `words`."""
        parents, keys = [], []
        for (parent, children, _), text in zip(derivations, texts, strict=True):
            parent = np.append(parent, np.full(len(text), WORD, np.uint64))
            pair_keys, first = np.unique(
                combine(parent, np.append(children, text)), return_index=True
            )
            parents.append(parent[first])
            keys.append(pair_keys)
        key, first, count = np.unique(np.concatenate(keys), return_index=True, return_counts=True)
        parent, is_kept = np.concatenate(parents)[first], count > 1
        by_count = np.argsort(-count, kind="stable")
        is_kept[by_count[parent[by_count] == WORD][words:]] = False
        by_row = np.append(rare := np.unique(parent), parent[is_kept])
        row = np.argsort(order := np.argsort(by_row, kind="stable"))
        seen = np.concatenate([np.unique(derivation.context) for derivation in derivations])
        features, count = np.unique(seen, return_counts=True)
        return cls(key[is_kept], row[len(rare) :], by_row[order], features[count > 1])


def joined(context: _Vectors, words: _Vectors, is_additive: bool) -> _Vectors:
    """Combine the vectors of a context and of some words, by their sum or their product.

    Words' vectors are kept as offsets from 1 in the product, so that no words change nothing.
    """
    both: _Vectors = context + (words if is_additive else context * words)
    return both


@dataclass(frozen=True, eq=False)
class Bimodal:
    """A trained model of parse trees given words."""

    lexicon: TermTable
    weights: dict[str, Floats]
    """`outputs` and `bias` by row; `features`; a diagonal matrix for each of the context's
    `places`; and the `scale` that makes a sub-word's output vector its vector in a query."""
    is_additive: bool
    families: list[str]
    for_search: float = 0.0  # The points that one bit a production is worth in a ranking.
    for_describe: float = 0.0

    @property
    def description(self) -> str:
        """The kind of model in a few words."""
        return f"bimodal ({'additive' if self.is_additive else 'multiplicative'})"

    def queries(self, texts: Sequence[Hashes]) -> Floats:
        """Return the mean vector of each text's known words."""
        rows = map(self.lexicon.word_rows, texts)
        means = [
            self.weights["outputs"][text_rows].sum(0) / max(len(text_rows), 1) for text_rows in rows
        ]
        return np.array(means, np.float32) * self.weights["scale"]

    def bits(self, derivation: Derivation, queries: Floats) -> Floats:
        """Return the cross-entropy per production given each query, exactly normalised."""
        lexicon, weights = self.lexicon, self.weights
        rows = lexicon.rows(derivation.parent, derivation.children)
        order = np.argsort(rows)[np.count_nonzero(rows < 0) :]
        vectors = weights["features"][lexicon.feature_rows(derivation.context[order])]
        context, rows = np.einsum("npd,pd->nd", vectors, weights["places"]), rows[order]
        starts = np.flatnonzero(run_starts(lexicon.parents[rows])).tolist()
        nats = np.zeros(len(queries))
        for start, stop in zip(starts, [*starts, len(rows)][1:], strict=True):
            parent = lexicon.parents[rows[start]]
            first, last = (lexicon.parents.searchsorted(parent, side) for side in ("left", "right"))
            both = joined(context[start:stop], queries[:, None], self.is_additive)
            scores = both.reshape(-1, both.shape[2]) @ weights["outputs"][first:last].T
            scores += weights["bias"][first:last]
            scores -= scores.max(1, keepdims=True)
            actual = scores[np.arange(len(scores)), np.tile(rows[start:stop] - first, len(queries))]
            normaliser = np.log(np.exp(scores, out=scores).sum(1))
            nats += (normaliser - actual).reshape(len(queries), -1).sum(1)
        bits: Floats = nats / np.log(2) / max(len(rows), 1)
        return bits

    def gains(self, derivation: Derivation, queries: Floats) -> Floats:
        """Return the bits a production that each query saves. Plain code is cheap under any."""
        bits = self.bits(derivation, np.vstack([np.zeros_like(queries[:1]), queries]))
        gains: Floats = bits[0] - bits[1:]
        return gains

    def layout(self) -> Layout:
        """Return what is stored of the model, besides its families."""
        facts = {"additive": self.is_additive, "search": self.for_search}
        lexicon = {f"lexicon/{name}": array for name, array in self.lexicon._asdict().items()}
        return Layout(facts | {"describe": self.for_describe}, self.weights | lexicon)

    @classmethod
    def from_layout(cls, layout: Layout, families: list[str]) -> Self:
        """Rebuild a model from its `layout`."""
        facts, arrays, _ = layout
        lexicon = TermTable(*(arrays.pop(f"lexicon/{name}") for name in TermTable._fields))
        return cls(lexicon, arrays, facts["additive"], families, facts["search"], facts["describe"])
