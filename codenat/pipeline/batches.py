"""Score one batch of a family's files, in whichever process is given it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import decode_candidates, encode_candidates
from codenat.detect.policy import Policies, Policy
from codenat.detect.selection import margin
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
from codenat.semantics.trace import Trace
from codenat.storage.cache import Record
from codenat.syntax.structure import AnalysedBatch

if TYPE_CHECKING:
    from codenat.semantics.changes.stale_uses import StaleUse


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
    # How far its best candidate is above the threshold, or else below it:
    margin_if_old: float
    margin_if_new: float

    @classmethod
    def of(
        cls,
        file: Scored,
        lines: Collection[int] | None,
        names: tuple[int, int],
        margins: tuple[float, float],
    ) -> Self:
        """Add up some lines of a file. `names` counts their resolved and their unknown names."""
        rows, stream = among(file.numbers, lines), file.stream
        sums = int(rows.sum()), int(file.tokens[rows].sum()), file.total_bits(rows)
        return cls(*sums, stream.misread, len(stream), *names, *margins)

    def margin(self, has_new_lines: bool) -> float:
        """Return the best margin of a candidate. Below 0, the file has no finding."""
        return max(self.margin_if_old, self.margin_if_new if has_new_lines else -inf)


def _margins(suspects: Suspects, policy: Policy) -> tuple[float, float]:
    """Return the best margin of a file's candidates in old code, and in new code."""
    candidates = [candidate for on_line in suspects.candidates.values() for candidate in on_line]
    if_old, if_new = (
        max((margin(policy, candidate, is_new) for candidate in candidates), default=-inf)
        for is_new in (False, True)
    )
    return if_old, if_new


class FileScores(NamedTuple):
    """The bits and the suspects of one file, as a record for the cache."""

    record: Record

    @classmethod
    def of(cls, bits: Floats, suspects: Suspects) -> Self:
        """Pack a file's scores."""
        arrays = {
            "bits": bits.astype(np.float32),
            "odds": np.array([suspects.suspicion, *suspects.proposal_odds], np.float32),
            "clones": suspects.clone_length.astype(np.int32),
        }
        return cls(Record({"candidates": encode_candidates(suspects.candidates)}, arrays))

    def with_bits(self, bits: Floats) -> "FileScores":
        """Return the same suspects with other bits."""
        facts, arrays = self.record
        return FileScores(Record(facts, {**arrays, "bits": bits.astype(np.float32)}))

    @property
    def bits(self) -> Floats:
        """The surprisal of each token, read forwards and backwards."""
        return self.record.arrays["bits"]

    @property
    def suspects(self) -> Suspects:
        """What the detectors say of each line."""
        facts, arrays = self.record
        suspicion, *proposal_odds = arrays["odds"].astype(np.float64)
        candidates = decode_candidates(facts["candidates"])
        return Suspects(suspicion, ProposalOdds(*proposal_odds), arrays["clones"], candidates)


class Reads(NamedTuple):
    """What scoring a batch has looked at outside its own files. `Trace` explains the fields."""

    questions: Hashes
    contents: list[str]
    misses: dict[str, list[str]]
    receivers: dict[str, list[str]]
    observed: list[Observation]  # The answers about dependencies that no earlier batch had,
    dependencies: list[str]  # the name and version of each that was read,
    unread: list[str]  # and the names of those that could not be.


def _take_reads(files: Files) -> Reads:
    """Return what has been looked at since the trace was started."""
    trace, observed, titles, unread = files.trace, [], set[str](), []
    if dependencies := files.dependencies:
        observed, dependencies.observed = dependencies.observed, []
        titles.update(*(dependencies.titles.get(path, ()) for path in trace.modules))
        unread = sorted(dependencies.unread)
        dependencies.unread.clear()
    misses, receivers = (
        {path: sorted(names) for path, names in by_path.items()}
        for by_path in (trace.misses, trace.receivers)
    )
    contents = sorted(trace.contents)
    return Reads(trace.questions(), contents, misses, receivers, observed, sorted(titles), unread)


class BatchResult(NamedTuple):
    """What comes of scoring a batch."""

    scores: dict[str, FileScores]  # A worker leaves out those that it has stored.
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
        files = self.family.files
        files.trace = Trace()
        results: dict[str, tuple[FileScores, Totals]] = {}
        failures = isolated(lambda some: results.update(self._score_together(some)), paths)
        scores = {path: of_file for path, (of_file, _) in results.items()}
        totals = {path: sums for path, (_, sums) in results.items()}
        return BatchResult(scores, totals, failures, _take_reads(files))

    def _score_together(self, paths: list[str]) -> dict[str, tuple[FileScores, Totals]]:
        family, results = self.family, {}
        if not (modules := list(family.files.modules(paths))):
            return {}
        streams, settings = [module.stream for module in modules], family.streams.snapshot.settings
        batch = Batch(family.stats.counts, [stream.ids for stream in streams])
        bits = family.bits(batch, streams)
        # The networks are trained on the figures of the repository's own model.
        context = self._context(batch, surprisal(batch) if family.interpolation else bits, modules)
        all_suspects = run_detectors(context, settings, family.options.lowest)
        tallies, policies = context.names.tally(context.wanted), Policies(settings)
        for module, file_bits, suspects, names in zip(
            modules, by_document(batch, bits), all_suspects, tallies, strict=True
        ):
            path, scores = module.path, FileScores.of(file_bits, suspects)
            scored, margins = (
                Scored(module.stream, scores.bits),
                _margins(suspects, policies.of(path)),
            )
            results[path] = scores, Totals.of(scored, self.focus[path], names, margins)
        return results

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
