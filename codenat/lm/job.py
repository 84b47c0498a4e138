"""What one training run is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.executors.executor import Executor
from codenat.executors.progress import Progress
from codenat.lm.models.vocabulary import Vocabulary
from codenat.lm.recipe import Recipe


@dataclass(frozen=True)
class TrainingJob:
    """The options, the data and the callbacks of one training run.

    In a closed vocabulary, the documents have the unknown token in place of the others.
    """

    recipe: Recipe
    documents: list[Hashes]
    dev: list[Hashes]
    vocabulary: Vocabulary
    shares: int  # In a closed vocabulary, the number of distinct training tokens. Otherwise 1.
    note: Callable[[str], None]
    progress: Progress
    words: dict[int, str]  # The spellings of the dev data too.
    checkpoint: Path | None
    executor: Executor

    @property
    def is_closed(self) -> bool:
        """Whether the vocabulary leaves out some of the training tokens."""
        return self.shares > 1

    def closed(self, size: int | None) -> Self:
        """Return the job with only the `size` commonest tokens in its vocabulary."""
        if size is None or size + 1 >= len(self.vocabulary):
            return self
        ids, count = np.unique(np.concatenate(self.documents), return_counts=True)
        kept = Vocabulary.of(ids[np.argsort(-count, kind="stable")[:size]], self.vocabulary.words)
        documents, dev = (list(map(kept.masked, part)) for part in (self.documents, self.dev))
        return replace(
            self, documents=documents, dev=dev, vocabulary=kept, shares=len(self.vocabulary)
        )

    def with_documents(self, documents: list[Hashes]) -> Self:
        """Return the job for other training documents, with their vocabulary."""
        vocabulary = Vocabulary.of(distinct(np.concatenate(documents)), self.vocabulary.words)
        return replace(self, documents=documents, vocabulary=vocabulary)
