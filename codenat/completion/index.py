"""What completion knows of a repository, kept in step with the files on disk."""

import threading
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from codenat.arrays import Hashes
from codenat.completion.concordance import Concordance, ShapedText
from codenat.completion.lexical import LexicalCode, ids_of, reserved_words
from codenat.completion.matching import SortedSpellings
from codenat.completion.relations import Relations, related_pairs
from codenat.completion.spacing import GapCounts, count_gaps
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

# A look at the disk that takes over a millisecond is followed by a pause 200 times as long.
_QUICK_LOOK_SECONDS, _PAUSE_FACTOR = 0.001, 200


class LearnedFile(NamedTuple):
    """What is kept of a file until it changes."""

    text: ShapedText
    pairs: Hashes  # For `Relations`.
    gaps: GapCounts

    @classmethod
    def of(cls, path: str, stream: Stream, language: Language) -> "LearnedFile":
        """Learn a lexed file's tokens, its related names and its spacing."""
        code = LexicalCode.of(stream, language)
        pairs = related_pairs(path, stream, code, language)
        return cls(ShapedText.of(code), pairs, count_gaps(code, stream.start, stream.end))


class CompletionIndex:
    """What is known of one language family in a repository. An edit makes a new index.

    `stats` are those of the `learned` files. Without `files`, no name is resolved.
    """

    def __init__(
        self,
        language: Language,
        stats: RepositoryStats,
        learned: Mapping[str, LearnedFile],
        saved_model: WeightedModel | None = None,
        files: Files | None = None,
    ) -> None:
        self.files, self.prior = files, shipped_prior(language.family)
        self.learned, self.saved_model, self._counts = learned, saved_model, stats.counts
        self.words_after = stats.words_after
        self.relations = Relations([file.pairs for file in learned.values()])
        self.concordance = Concordance([file.text for file in learned.values()])
        self.gaps = GapCounts.sum([file.gaps for file in learned.values()])
        keywords = sorted(reserved_words(language))
        keyword_ids = ids_of(keywords)
        self.keywords = np.sort(keyword_ids)
        words = stats.words() | dict(zip(keyword_ids.tolist(), keywords, strict=True))
        self.lexicon = SortedSpellings(
            {**saved_model.model.vocabulary.words, **words} if saved_model else words
        )
        ids = np.sort(np.fromiter(words, np.uint64))
        self.commonest: Hashes = ids[np.argsort(-stats.frequency(ids), kind="stable")]

    def view(self, path: str) -> "BufferView":
        """Return the index as a buffer with this path sees it."""
        if path not in self.learned:
            return BufferView(self, path, self._counts, -1, (self.gaps,))
        file = self.learned[path]
        counts, number = self._counts.changed([], [file.text.ids]), list(self.learned).index(path)
        subtracted = file.gaps._replace(counts=-file.gaps.counts)
        return BufferView(self, path, counts, number, (self.gaps, subtracted))


@dataclass(frozen=True, eq=False)
class BufferView:
    """An index with the stored version of one file left out, since a buffer takes its place."""

    index: CompletionIndex
    path: str
    counts: Counts
    file: int  # Its number in the relations, or -1 if it is not stored.
    gaps: tuple[GapCounts, ...]  # To be summed.


class ProjectIndexes:
    """A project's indexes, by language family. Reading one never waits for `learn`."""

    def __init__(self, location: Location, saved: "Saved | None", dependencies: bool) -> None:
        self._location, self._saved, self._dependencies = location, saved, dependencies
        self._built: dict[str, CompletionIndex] = {}
        self._blank: dict[str, CompletionIndex] = {}
        self._keys: dict[str, dict[str, object]] = {}  # By family and path: the stream's key.
        self._watcher, self._next_look = Watcher(location), 0.0
        self._lock = threading.Lock()

    def __contains__(self, family: str) -> bool:
        """Whether a family has been learned."""
        return family in self._built

    def __getitem__(self, family: str) -> CompletionIndex:
        """Return a family's index. Until the family is learned, that knows the keywords alone."""
        if family not in self._built and family not in self._blank:
            language = languages()[family]
            self._blank[family] = CompletionIndex(language, RepositoryStats(language), {})
        return self._built.get(family) or self._blank[family]

    def is_stale(self, but_for: str = "") -> bool:
        """Whether any file but one has changed, as far as is known without looking too often."""
        if (started := time.monotonic()) < self._next_look:
            return False
        is_stale = self._watcher.have_changed(but_for)
        if (spent := time.monotonic() - started) > _QUICK_LOOK_SECONDS and not is_stale:
            self._next_look = started + _PAUSE_FACTOR * spent
        return is_stale

    def learn(self, families: Iterable[str], progress: Progress) -> bool:
        """Add the families, and update all. Return whether any index is different now."""
        with self._lock:
            before = dict(self._built)
            wanted = sorted({*families, *before})

            def watched(snapshot: Snapshot) -> list[str]:
                files = snapshot.languages.items()
                return [path for path, language in files if language.family in wanted]

            with self._watcher.refresh(watched) as snapshot:
                streams = Streams(snapshot, Cache(), progress)
                for family in wanted:
                    keys: dict[str, object] = {
                        path: streams.key(path) for path in streams.family(family)
                    }
                    dropped, added = changed_paths(self._keys.get(family, {}), keys)
                    if dropped or added or family not in before:
                        self._built[family] = self._build(streams, family, set(dropped))
                        self._keys[family] = keys
            streams.cache.trim()
            return self._built != before

    def _build(self, streams: Streams, family: str, dropped: Collection[str]) -> CompletionIndex:
        """Return a family's new index. Only the files that the old one lacks or drops are read."""
        stats = load_stats(streams, family, self._location.series(False))
        old = self[family].learned
        learned = {path: old[path] for path in stats.lengths if path in old and path not in dropped}
        new, _ = streams.load(path for path in stats.lengths if path not in learned)
        for done, (path, stream) in enumerate(new.items(), 1):
            learned[path] = LearnedFile.of(path, stream, streams.snapshot.languages[path])
            streams.progress("Indexing", done, len(new))
        saved_model = self[family].saved_model or self._weighted_model(streams, family, stats)
        files = self._files(streams, stats)
        return CompletionIndex(languages()[family], stats, learned, saved_model, files)

    def _files(self, streams: Streams, stats: RepositoryStats) -> Files:
        """Return a family's files as the semantic model reads them."""
        # A loader of their own keeps only the streams that a cursor leads to.
        streams = Streams(streams.snapshot, streams.cache)
        family, series = stats.language.family, self._location.series(False)
        checkout = installed.checkout_of(self._location.root, streams.snapshot, self._dependencies)
        dependencies = Dependencies(checkout, family, streams.cache) if checkout else None
        files = Files(streams, family, stats.lengths, series, dependencies)
        files.prepare()
        streams.release()
        return files

    def _weighted_model(
        self, streams: Streams, family: str, stats: RepositoryStats
    ) -> WeightedModel | None:
        """Return the saved model, if it knows the family, with a weight fitted on a sample."""
        if not self._saved or family not in (self._saved.origin.families or [family]):
            return None
        from codenat.lm.models.interpolation import Interpolation

        loaded, _ = streams.load(sample_of(stats.lengths))
        sample = list(loaded.values())
        weight = Interpolation(self._saved, stats.counts, sample).weight if sample else 0.5
        return WeightedModel(self._saved.model, weight)
