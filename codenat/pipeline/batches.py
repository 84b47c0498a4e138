"""Score one batch of a family's files, in whichever process is given it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from codenat.arrays import Bools, Floats, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import decode_candidates, encode_candidates
from codenat.detect.suspects import ProposalOdds, Suspects, run_detectors
from codenat.errors import isolated
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import by_document, surprisal
from codenat.ngram.facts import shipped_prior
from codenat.ngram.lines import Scored
from codenat.pipeline.families import Family
from codenat.pipeline.reading import Focus
from codenat.semantics.dependencies import Observation
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.storage.cache import Record
from codenat.syntax.structure import AnalysedBatch

if TYPE_CHECKING:
    from codenat.semantics.changes.stale_uses import StaleUse

_ScoredFiles = dict[str, tuple[Scored, Suspects, tuple[int, int]]]


def among(numbers: Ints, lines: Collection[int] | None) -> Bools:
    """Mark those of a file's line numbers that a focus has for it."""
    return np.ones(len(numbers), bool) if lines is None else np.isin(numbers, list(lines))


class Totals(NamedTuple):
    """The sums over a file's lines in the focus. These alone stay in memory for every file."""

    lines: int
    tokens: int
    bits: float
    is_misread: bool  # The file has bytes that are not in its encoding.
    length: int  # The tokens of the whole stream.
    resolved_names: int
    unknown_names: int

    @classmethod
    def of(cls, file: Scored, lines: Collection[int] | None, names: tuple[int, int]) -> Self:
        """Add up some lines of a file. `names` counts their resolved and their unknown names."""
        rows = among(file.numbers, lines)
        tokens = file.tokens[rows]
        bits = float((file.entropy[rows] * tokens).sum())
        stream = file.stream
        return cls(len(tokens), int(tokens.sum()), bits, stream.misread, len(stream), *names)


class BatchScores(NamedTuple):
    """The bits and the suspects of a batch's files, joined into one record for the cache.

    Its facts give, for each file, its span of tokens, its span of lines, and its candidates.
    """

    record: Record

    @classmethod
    def of(cls, files: _ScoredFiles) -> Self:
        """Join the scores of some files."""
        if not files:
            return cls(Record({"files": {}}, {}))
        entries, token, line = {}, 0, 0
        for path, (scored, suspects, _) in files.items():
            token_stop = token + scored.directed_bits.shape[1]
            line_stop = line + len(suspects.suspicion)
            candidates = encode_candidates(suspects.candidates)
            entries[path] = [token, token_stop, line, line_stop, candidates]
            token, line = token_stop, line_stop
        all_suspects = [suspects for _, suspects, _ in files.values()]
        arrays = {
            "bits": np.hstack([scored.directed_bits for scored, _, _ in files.values()]),
            "odds": np.hstack([[file.suspicion, *file.proposal_odds] for file in all_suspects]),
            "clones": np.concatenate([file.clone_length for file in all_suspects]),
        }
        return cls(Record({"files": entries}, arrays))

    def bits(self, path: str) -> Floats:
        """Return the surprisal of each token of a file, read forwards and backwards."""
        first, stop, *_ = self.record.facts["files"][path]
        return self.record.arrays["bits"][:, first:stop]

    def suspects(self, path: str) -> Suspects:
        """Return what the detectors say of each line of a file."""
        _, _, first, stop, candidates = self.record.facts["files"][path]
        suspicion, *proposal_odds = self.record.arrays["odds"][:, first:stop]
        clones = self.record.arrays["clones"][first:stop]
        return Suspects(
            suspicion, ProposalOdds(*proposal_odds), clones, decode_candidates(candidates)
        )


class Reads(NamedTuple):
    """What scoring has looked at outside the family's own files. Stored scores depend on it."""

    texts: list[str]  # The paths of other files of the project, such as manifests.
    observed: list[Observation]  # The answers about dependencies,
    dependencies: list[str]  # and the name and version of each that was read.
    unread: list[str]  # The names of those that could not be.


def _take_reads(files: Files) -> Reads:
    """Return what has been looked at since the last call, so that a worker reports it once."""
    texts, files.texts_read = sorted(files.texts_read), set()
    if not (dependencies := files.dependencies):
        return Reads(texts, [], [], [])
    observed, dependencies.observed = dependencies.observed, []
    return Reads(texts, observed, sorted(dependencies.read), sorted(dependencies.unread))


class BatchResult(NamedTuple):
    """What comes of scoring a batch."""

    scores: BatchScores | None  # None once they are stored, so that a worker need not send them.
    totals: dict[str, Totals]
    failures: list[tuple[str, str]]  # Each file that could not be scored, and why.
    reads: Reads


@dataclass(frozen=True, eq=False)
class BatchScorer:
    """Scores batches of one family's files. Each worker has a copy."""

    family: Family
    focus: Focus
    stale: Sequence["StaleUse"] = ()

    def score(self, paths: list[str]) -> BatchResult:
        """Score some files together. A file on which that fails spoils no other."""
        files: _ScoredFiles = {}
        failures = isolated(lambda some: files.update(self._score_together(some)), paths)
        totals = {
            path: Totals.of(scored, self.focus[path], names)
            for path, (scored, _, names) in files.items()
        }
        return BatchResult(BatchScores.of(files), totals, failures, _take_reads(self.family.files))

    def _score_together(self, paths: list[str]) -> _ScoredFiles:
        family = self.family
        if not (modules := list(family.files.modules(paths))):
            return {}
        streams = [module.stream for module in modules]
        batch = Batch(family.stats.counts, [stream.ids for stream in streams])
        bits = family.bits(batch, streams)
        # The networks are trained on the figures of the repository's own model.
        context = self._context(batch, surprisal(batch) if family.interpolation else bits, modules)
        suspects = run_detectors(context, family.streams.snapshot.settings, family.options.lowest)
        scored = map(Scored, streams, by_document(batch, bits))
        files = zip(scored, suspects, context.names.tally(context.wanted), strict=True)
        return dict(zip((module.path for module in modules), files, strict=True))

    def _context(self, batch: Batch, bits: Floats, modules: list[Module]) -> DetectorContext:
        """Gather what the detectors see.

        Each batch has a semantic model of its own, so no answer depends on who scored what.
        """
        family = self.family
        code = AnalysedBatch([module.stream for module in modules], family.stats.language)
        wanted = [among(module.stream.line, self.focus[module.path]) for module in modules]
        return DetectorContext(
            batch,
            code,
            modules,
            bits,
            code.spread(wanted, False),
            family.stats,
            shipped_prior(family.name),
            SemanticModel(family.files),
            self.stale,
        )
