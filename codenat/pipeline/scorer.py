"""Score batches of one family's files. A worker has a copy, and reads the rest from the cache."""

import gc
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from codenat.arrays import Floats
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.suspects import Suspects, detect
from codenat.detect.thresholds import DESCRIBED
from codenat.errors import isolated
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import by_document, surprisal
from codenat.ngram.facts import shipped_prior
from codenat.ngram.lines import Scored
from codenat.ngram.shared_indexes import adopt_hashes
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.stored_counts import load_stats, sample_of
from codenat.pipeline.scores import record_of
from codenat.semantics.dependencies import Dependencies, Observation
from codenat.semantics.files import Files
from codenat.semantics.installed import Checkout
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.storage.cache import Record, digest
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream
from codenat.syntax.structure import AnalysedBatch

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved
    from codenat.lm.models.interpolation import Interpolation
    from codenat.semantics.changes.stale_uses import StaleUse

Focus = dict[str, Collection[int] | None]
"""The files to judge, each with the lines that matter. None stands for all of them."""


class Options(NamedTuple):
    series: str  # Names snapshots that resemble each other, and so share stored counts.
    saved: "Saved | None" = None
    project: Checkout | None = None  # Whose dependencies are read, if any are.
    lowest: float = DESCRIBED  # The suspicion from which a proposal becomes a candidate.


class Totals(NamedTuple):
    """Of a file's lines in the focus."""

    lines: int
    tokens: int
    bits: float
    is_misread: bool
    length: int  # Of the whole stream.


class Outcome(NamedTuple):
    totals: dict[str, Totals]
    failures: list[tuple[str, str]]  # Each file that could not be scored, and why.
    unstored: Record | None  # The scores, unless they are in the cache.
    # What this scorer has looked at outside the family's files, since its last outcome:
    texts: list[str]
    observed: list[Observation]
    dependencies: list[str]


def score(batch: Batch, streams: Sequence[Stream], interpolation: "Interpolation | None") -> Floats:
    return surprisal(batch, interpolation.probabilities(batch, streams) if interpolation else None)


@dataclass(eq=False)
class Scorer:
    corpus: Streams
    family: str
    focus: Focus
    options: Options
    stale: Sequence["StaleUse"] = ()
    slot: str = ""  # Names the place in the cache for its scores, if they are stored,
    key: str = ""  # and all that they depend on.
    hashes: str = ""  # Names those that are stored for the workers.

    def __getstate__(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def name_of(self, part: object) -> str:
        return digest(self.slot, str(part))

    @cached_property
    def stats(self) -> RepositoryStats:
        return load_stats(self.corpus, self.family, self.options.series)

    @cached_property
    def dependencies(self) -> Dependencies | None:
        project = self.options.project
        return Dependencies(project, self.family, self.corpus.cache) if project else None

    @cached_property
    def files(self) -> Files:
        readable, series = self.stats.lengths, self.options.series
        return Files(self.corpus, self.family, readable, series, self.dependencies)

    @property
    def is_mixed(self) -> bool:
        saved = self.options.saved
        return bool(saved and self.family in (saved.origin.families or [self.family]))

    @cached_property
    def interpolation(self) -> "Interpolation | None":
        if not (self.options.saved and self.is_mixed):
            return None
        from codenat.lm.models.interpolation import Interpolation

        streams, _ = self.corpus.load(sample_of(self.stats.lengths))
        return Interpolation(self.options.saved, self.stats.counts, list(streams.values()))

    def sample(self) -> list[Scored]:
        """Score the files that say what is usual."""
        found: list[Scored] = []

        def together(paths: list[str]) -> None:
            streams = list(self.corpus.load(paths)[0].values())
            batch = Batch(self.stats.counts, [each.ids for each in streams])
            bits = by_document(batch, score(batch, streams, self.interpolation))
            found.extend(map(Scored, streams, bits))

        isolated(together, sample_of(self.stats.lengths))
        return found

    def outcome(self, task: tuple[int, list[str]], stores: bool = True) -> Outcome:
        """Score a numbered batch."""
        (number, paths), cache = task, self.corpus.cache
        if self.hashes:
            adopt_hashes(self.stats, cache, self.hashes)
            self.hashes = ""
        found: dict[str, tuple[Scored, Suspects]] = {}
        failures = isolated(lambda own: found.update(self._together(own)), paths)
        bits = [file.directed_bits for file, _ in found.values()]
        record = record_of(list(found), bits, [each for _, each in found.values()])
        is_stored = stores and self.slot and cache.write_for(self.name_of(number), self.key, record)
        cache.note_writes()
        if number:
            gc.collect(0)  # A semantic model is full of cycles, and our commands run no collector.
        texts, self.files.texts_read = sorted(self.files.texts_read), set()
        observed, read = [], []
        if own := self.dependencies:
            observed, own.observed, read = own.observed, [], sorted(own.read)
        totals = {path: self._totals(path, file) for path, (file, _) in found.items()}
        return Outcome(totals, failures, None if is_stored else record, texts, observed, read)

    def _totals(self, path: str, file: Scored) -> Totals:
        lines = self.focus[path]
        rows = slice(None) if lines is None else np.isin(file.numbers, list(lines))
        tokens = file.tokens[rows]
        bits = float((file.entropy[rows] * tokens).sum())
        return Totals(len(tokens), int(tokens.sum()), bits, file.stream.misread, len(file.stream))

    def _together(self, paths: list[str]) -> dict[str, tuple[Scored, Suspects]]:
        if not (modules := list(self.files.modules(paths))):
            return {}
        streams = [each.stream for each in modules]
        batch = Batch(self.stats.counts, [each.ids for each in streams])
        bits = score(batch, streams, self.interpolation)
        # The networks are trained on the figures of the repository's own model.
        context = self._context(batch, surprisal(batch) if self.interpolation else bits, modules)
        suspects = detect(context, self.corpus.snapshot.settings, self.options.lowest)
        scored = zip(map(Scored, streams, by_document(batch, bits)), suspects, strict=True)
        return dict(zip((each.path for each in modules), scored, strict=True))

    def _context(self, batch: Batch, bits: Floats, modules: list[Module]) -> DetectorContext:
        """Each batch has a semantic model of its own, so no answer depends on who scored what."""
        code = AnalysedBatch([each.stream for each in modules], self.stats.language)
        wanted = [
            np.ones(len(each.stream), bool)
            if (lines := self.focus[each.path]) is None
            else np.isin(each.stream.line, list(lines))
            for each in modules
        ]
        return DetectorContext(
            batch,
            code,
            modules,
            bits,
            code.spread(wanted, False),
            self.stats,
            shipped_prior(self.family),
            SemanticModel(self.files),
            self.stale,
        )
