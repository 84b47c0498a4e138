"""What one training run is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.errors import Error
from codenat.executors.executor import Executor
from codenat.executors.progress import Progress
from codenat.lm.models.pairs import sides_of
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

    def closed(self) -> Self:
        """Return the job with only those tokens in its vocabulary that the recipe keeps."""
        recipe = self.recipe
        if recipe.vocabulary is None and recipe.min_count == 1:
            return self
        targets = sides_of(self.documents)[1] if recipe.reads_pairs else self.documents
        ids, count = np.unique(np.concatenate(targets), return_counts=True)
        size = min(recipe.vocabulary or len(ids), int((count >= recipe.min_count).sum()))
        if not size:
            raise Error(f"no token occurs {recipe.min_count} times: lower --min-count")
        if size + 1 >= len(self.vocabulary):
            return self
        kept = Vocabulary.of(ids[np.argsort(-count, kind="stable")[:size]], self.vocabulary.words)
        documents, dev = (list(map(kept.masked, part)) for part in (self.documents, self.dev))
        return replace(
            self, documents=documents, dev=dev, vocabulary=kept, shares=len(self.vocabulary)
        )

    def with_documents(self, documents: list[Hashes]) -> Self:
        """Return the job for other training documents, with their vocabulary."""
        vocabulary = Vocabulary.of(distinct(np.concatenate(documents)), self.vocabulary.words)
        return replace(self, documents=documents, vocabulary=vocabulary)
