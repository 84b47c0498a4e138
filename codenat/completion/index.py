"""What completion knows of one language family in a repository."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from codenat.arrays import Hashes
from codenat.completion.code import TypedCode, ids_of, keywords
from codenat.completion.matching import SortedSpellings
from codenat.completion.relations import Relations, pairs_of
from codenat.completion.spacing import Gaps, gaps_of
from codenat.completion.weighted_model import WeightedModel
from codenat.ngram.facts import shipped_prior
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.table import Counts
from codenat.semantics.files import Files
from codenat.sources.languages import Language
from codenat.syntax.stream import Stream


class LearnedFile(NamedTuple):
    """What is kept of a file until it changes."""

    ids: Hashes
    pairs: Hashes
    gaps: Gaps

    @classmethod
    def of(cls, path: str, stream: Stream, language: Language) -> "LearnedFile":
        code = TypedCode.of(stream, language)
        return cls(
            code.ids,
            pairs_of(path, stream, code, language),
            gaps_of(code, stream.start, stream.end),
        )


class CompletionIndex:
    def __init__(
        self,
        language: Language,
        stats: RepositoryStats,
        entries: Mapping[str, LearnedFile],
        saved_model: WeightedModel | None = None,
        files: Files | None = None,
    ) -> None:
        """The stats are those of the entries' files. Without `files`, no name is resolved."""
        self.files, self.prior = files, shipped_prior(language.family)
        self.entries, self.saved_model, self._counts = entries, saved_model, stats.counts
        self.relations = Relations([each.pairs for each in entries.values()])
        self.gaps = Gaps.sum([each.gaps for each in entries.values()])
        spelled = sorted(keywords(language))
        self.keywords = np.sort(ids := ids_of(spelled))
        words = stats.words() | dict(zip(ids.tolist(), spelled, strict=True))
        self.lexicon = SortedSpellings(
            {**saved_model.model.vocabulary.words, **words} if saved_model else words
        )
        ids = np.sort(np.fromiter(words, np.uint64))
        self.commonest: Hashes = ids[np.argsort(-stats.frequency(ids), kind="stable")]

    def view(self, path: str) -> "BufferView":
        if path not in self.entries:
            return BufferView(self, path, self._counts, -1, (self.gaps,))
        ids, _, gaps = self.entries[path]
        counts, number = self._counts.changed([], [ids]), list(self.entries).index(path)
        return BufferView(
            self, path, counts, number, (self.gaps, gaps._replace(counts=-gaps.counts))
        )


@dataclass(frozen=True, eq=False)
class BufferView:
    """An index with the stored version of one file left out."""

    index: CompletionIndex
    path: str
    counts: Counts
    file: int  # Its number in the relations.
    gaps: tuple[Gaps, ...]  # To be summed.
