"""What completion knows of one language family in a repository."""

import threading
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from codenat.arrays import Hashes
from codenat.completion.lexical import LexicalCode, ids_of, keywords
from codenat.completion.matching import SortedSpellings
from codenat.completion.relations import Relations, pairs_of
from codenat.completion.spacing import Gaps, gaps_of
from codenat.completion.weighted_model import WeightedModel
from codenat.executors.progress import Progress
from codenat.ngram.facts import shipped_prior
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.stored_counts import load_stats, sample_of
from codenat.ngram.table import Counts
from codenat.semantics import installed
from codenat.semantics.dependencies import Dependencies
from codenat.semantics.files import Files
from codenat.sources.languages import Language, languages
from codenat.sources.location import Location
from codenat.sources.snapshot import Snapshot
from codenat.sources.watching import Watcher, changed_paths
from codenat.storage.cache import Cache
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved


class LearnedFile(NamedTuple):
    """What is kept of a file until it changes."""

    ids: Hashes
    pairs: Hashes
    gaps: Gaps

    @classmethod
    def of(cls, path: str, stream: Stream, language: Language) -> "LearnedFile":
        code = LexicalCode.of(stream, language)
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


_QUICK_LOOK, _REST_FACTOR = 0.001, 200
"""A look at the disk that takes more seconds than this is followed by so many times as long."""


class ProjectIndexes:
    """One for each language family that was asked for. Reading one never waits."""

    def __init__(self, location: Location, saved: "Saved | None", dependencies: bool) -> None:
        self._location, self._saved, self._dependencies = location, saved, dependencies
        self._built: dict[str, CompletionIndex] = {}
        self._blank: dict[str, CompletionIndex] = {}
        self._keys: dict[str, dict[str, object]] = {}  # By family and path: the stream's.
        self._watcher, self._next_look = Watcher(location), 0.0
        self._lock = threading.Lock()

    def __contains__(self, family: str) -> bool:
        return family in self._built

    def __getitem__(self, family: str) -> CompletionIndex:
        """Until a family is learned, its index knows the keywords alone."""
        if family not in self._built and family not in self._blank:
            language = languages()[family]
            self._blank[family] = CompletionIndex(language, RepositoryStats(language), {})
        return self._built.get(family) or self._blank[family]

    def is_stale(self, but_for: str = "") -> bool:
        """Whether files have changed, as far as is known without looking too often."""
        if (started := time.monotonic()) < self._next_look:
            return False
        is_stale = self._watcher.have_changed(but_for)
        if (spent := time.monotonic() - started) > _QUICK_LOOK and not is_stale:
            self._next_look = started + _REST_FACTOR * spent
        return is_stale

    def learn(self, families: Iterable[str], progress: Progress) -> bool:
        """Add the families, and update all. Return whether any is different now."""
        with self._lock:
            before = dict(self._built)
            wanted = sorted({*families, *before})

            def watched(snapshot: Snapshot) -> list[str]:
                return [path for path, each in snapshot.languages.items() if each.family in wanted]

            with self._watcher.refresh(watched) as snapshot:
                corpus = Streams(snapshot, Cache(), progress)
                for family in wanted:
                    keys: dict[str, object] = {
                        path: corpus.key(path) for path in corpus.family(family)
                    }
                    dropped, added = changed_paths(self._keys.get(family, {}), keys)
                    if dropped or added or family not in before:
                        self._built[family] = self._index(corpus, family, set(dropped))
                        self._keys[family] = keys
            corpus.cache.trim()
            return self._built != before

    def _index(self, corpus: Streams, family: str, dropped: Collection[str]) -> CompletionIndex:
        stats, old = load_stats(corpus, family, self._location.series(False)), self[family].entries
        entries = {path: old[path] for path in stats.lengths if path in old and path not in dropped}
        streams, _ = corpus.load(path for path in stats.lengths if path not in entries)
        for done, (path, stream) in enumerate(streams.items(), 1):
            entries[path] = LearnedFile.of(path, stream, corpus.snapshot.languages[path])
            corpus.progress("Indexing", done, len(streams))
        saved_model = self[family].saved_model or self._weighted_model(corpus, family, stats)
        return CompletionIndex(
            languages()[family], stats, entries, saved_model, self._files(corpus, stats)
        )

    def _files(self, corpus: Streams, stats: RepositoryStats) -> Files:
        """They get a corpus of their own, which keeps only the streams that a cursor leads to."""
        corpus = Streams(corpus.snapshot, corpus.cache)
        family, series = stats.language.family, self._location.series(False)
        project = installed.checkout_of(self._location.root, corpus.snapshot, self._dependencies)
        dependencies = Dependencies(project, family, corpus.cache) if project else None
        files = Files(corpus, family, stats.lengths, series, dependencies)
        files.prepare()
        corpus.release()
        return files

    def _weighted_model(
        self, corpus: Streams, family: str, stats: RepositoryStats
    ) -> WeightedModel | None:
        if not self._saved or family not in (self._saved.origin.families or [family]):
            return None
        from codenat.lm.models.interpolation import Interpolation

        sample = list(corpus.load(sample_of(stats.lengths))[0].values())
        weight = Interpolation(self._saved, stats.counts, sample).weight if sample else 0.5
        return WeightedModel(self._saved.model, weight)
