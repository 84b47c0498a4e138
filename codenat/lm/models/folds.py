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
    """A document is read by the part that has seen least of it, so an edit changes nothing."""

    parts: tuple[TokenModel, ...]
    marks: list[Hashes]  # Of each part's training documents, as an `Origin` has them.

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.union(each.vocabulary for each in self.parts)

    @property
    def shares(self) -> int:
        return max(each.shares + len(self.vocabulary) - len(each.vocabulary) for each in self.parts)

    def read(self, text: SpelledText) -> "FoldsPredictions":
        documents = text.documents()
        choice = np.argmin([familiarity(marks, documents) for marks in self.marks], axis=0)
        components = []
        for number in np.unique(choice):
            own = SpelledText([documents[n] for n in np.flatnonzero(choice == number)], text.words)
            at = np.flatnonzero(choice[text.document] == number)
            components.append((at, self.parts[number].read(own)))
        return FoldsPredictions(components)

    def layout(self) -> Layout:
        return Layout({}, {f"marks{n}": each for n, each in enumerate(self.marks)}, self.parts)

    @classmethod
    def from_layout(cls, layout: Layout, vocabulary: Vocabulary) -> Self:
        return cls(layout.parts, [layout.arrays[f"marks{n}"] for n in range(len(layout.parts))])


class FoldsPredictions:
    def __init__(self, components: Sequence[tuple[Ints, Predictions]]) -> None:
        """Each fold's predictions come with the positions that they cover."""
        self._components = components
        self._order = np.argsort(np.concatenate([at for at, _ in components]))
        self.known: Ints = self._joined(lambda _, each: each.known)
        self.rest: Floats = self._joined(lambda _, each: each.rest)

    def _joined(self, take: Callable[[Ints, Predictions], Array]) -> Array:
        return np.concatenate([take(*each) for each in self._components], axis=-1)[..., self._order]

    @property
    def features(self) -> Floats:
        return self._joined(lambda _, each: each.features)

    def probability(self, share: Floats, tokens: Hashes | None = None) -> Floats:
        return self._joined(
            lambda at, each: each.probability(share[at], None if tokens is None else tokens[at])
        )

    def distribution(self, share: Floats, positions: Ints, tokens: Hashes) -> Floats:
        table = np.zeros((len(positions), len(tokens)), np.float32)
        for at, predictions in self._components:
            own = find(at, positions)
            if len(rows := np.flatnonzero(own >= 0)):
                table[rows] = predictions.distribution(share[rows], own[rows], tokens)
        return table
