"""Models that each left out a part of one corpus, so that any of it can be scored as new."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from codenat.arrays import Array, Floats, Hashes, Ints, find
from codenat.lm.models.origin import familiarity
from codenat.lm.models.protocol import Layout, Predictions, SpelledText, TokenModel
from codenat.lm.models.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Folds:
    """A `TokenModel` that has each document read by the part that has seen least of it.

    So a small edit to a training document does not change which part reads it.
    """

    parts: tuple[TokenModel, ...]
    marks: list[Hashes]  # Of each part's training documents, as an `Origin` has them.

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.union(part.vocabulary for part in self.parts)

    @property
    def shares(self) -> int:
        return max(part.shares + len(self.vocabulary) - len(part.vocabulary) for part in self.parts)

    def read(self, text: SpelledText) -> "FoldsPredictions":
        documents = text.documents()
        choice = np.argmin([familiarity(marks, documents) for marks in self.marks], axis=0)
        components = []
        for number in np.unique(choice):
            fold_text = SpelledText(
                [documents[n] for n in np.flatnonzero(choice == number)], text.words
            )
            at = np.flatnonzero(choice[text.document] == number)
            components.append((at, self.parts[number].read(fold_text)))
        return FoldsPredictions(components)

    def layout(self) -> Layout:
        return Layout({}, {f"marks{n}": marks for n, marks in enumerate(self.marks)}, self.parts)

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        return cls(layout.parts, [layout.arrays[f"marks{n}"] for n in range(len(layout.parts))])


class FoldsPredictions:
    """The `Predictions` of several folds, put back in the order of the text."""

    def __init__(self, components: Sequence[tuple[Ints, Predictions]]) -> None:
        """Each fold's predictions come with the positions that they cover."""
        self._components = components
        self._order = np.argsort(np.concatenate([at for at, _ in components]))
        self.known: Ints = self._joined(lambda _, fold: fold.known)
        self.rest: Floats = self._joined(lambda _, fold: fold.rest)

    def _joined(self, take: Callable[[Ints, Predictions], Array]) -> Array:
        """Take an array from each fold, given its positions, and join them by position."""
        return np.concatenate([take(*component) for component in self._components], axis=-1)[
            ..., self._order
        ]

    @property
    def features(self) -> Floats:
        return self._joined(lambda _, fold: fold.features)

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        return self._joined(
            lambda at, fold: fold.probability(share[at], None if tokens is None else tokens[at])
        )

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        table = np.zeros((len(positions), len(tokens)), np.float32)
        for at, predictions in self._components:
            in_fold = find(at, positions)
            if len(rows := np.flatnonzero(in_fold >= 0)):
                table[rows] = predictions.distribution(share[rows], in_fold[rows], tokens)
        return table
