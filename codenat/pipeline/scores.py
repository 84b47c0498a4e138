"""What the detect stage returns: each token's bits, and each line's suspicion and candidates."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Bools
from codenat.detect.candidates import Candidate
from codenat.detect.policy import Policies
from codenat.detect.suspects import Suspects
from codenat.detect.thresholds import FLOOR, WEAKEST_CANDIDATE
from codenat.errors import Error
from codenat.judge.questions import Question
from codenat.ngram.lines import Scored
from codenat.pipeline.batches import BatchScorer, BatchScores, Totals, among
from codenat.pipeline.families import Family
from codenat.pipeline.parsing import Earlier, Parsed
from codenat.pipeline.reading import Focus
from codenat.pipeline.store import ResultStore, joint_store
from codenat.sources.omissions import Skipped
from codenat.sources.places import Places
from codenat.storage.recent import Recent
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream

_BATCHES_KEPT = 4


def batch_label(number: int) -> str:
    """Return the label of a batch's scores in the store."""
    return f"batch {number}"


@dataclass(frozen=True, eq=False)
class FamilyScores:
    """The scores of one family's files. They are read, a batch at a time, when asked for."""

    scorer: BatchScorer
    store: ResultStore
    batches: list[list[str]]  # The paths in each.
    totals: dict[str, Totals]  # For each file that was scored, in order of path.
    dependencies: Sequence[str] = ()  # The name and version of each that was read.
    unread: Sequence[str] = ()  # The names of those that could not be.
    failed: Sequence[Skipped] = ()  # The files that could not be scored.
    unstored: Mapping[int, BatchScores] = field(default_factory=dict)  # By the batch's number.
    _recent: Recent[BatchScores] = field(default_factory=lambda: Recent(_BATCHES_KEPT))

    @property
    def family(self) -> Family:
        """The counts and names that the files were scored with."""
        return self.scorer.family

    def stream(self, path: str) -> Stream:
        """Return the stream of a file that was scored."""
        streams, skipped = self.family.streams.load([path])
        if skipped:
            raise Error(f"{path} is {skipped[0].reason}: run the command again")
        return streams[path]

    def scored(self, path: str) -> Scored:
        """Return a file's stream with the bits of its tokens."""
        return Scored(self.stream(path), self._batch_with(path).bits(path))

    def suspects(self, path: str) -> Suspects:
        """Return what the detectors say of each line of a file. This needs no stream."""
        return self._batch_with(path).suspects(path)

    @cached_property
    def _batch_numbers(self) -> dict[str, int]:
        return {path: number for number, paths in enumerate(self.batches) for path in paths}

    def _batch_with(self, path: str) -> BatchScores:
        number = self._batch_numbers[path]
        label = batch_label(number)
        if scores := self.unstored.get(number) or self._recent.get(label):
            return scores
        # If another run has taken the batch's place in the cache, it is scored again.
        record = self.store.read(label)
        scores = BatchScores(record) if record else self.scorer.score(self.batches[number]).scores
        assert scores
        self._recent.put(label, scores, 1)
        return scores


class Opinions(NamedTuple):
    """What a judge had to say."""

    candidates: dict[str, dict[int, list[Candidate]]]  # Scored anew, by path and line.
    unanswered: list[Question]
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class ProjectScores:
    """The scores of all files that are judged. Line numbers are those of the streams."""

    streams: Streams
    families: dict[str, FamilyScores]
    totals: dict[str, Totals]  # For each file that was scored, in order of path.
    focus: Focus  # The lines that were judged,
    new: Focus  # and those that count as new code.
    earlier: Earlier
    policies: Policies
    places: Places
    opinions: Opinions | None = None

    @classmethod
    def of(cls, parsed: Parsed, families: Sequence[FamilyScores]) -> Self:
        """Join the scores of the families that had any file to score."""
        snapshot, focus = parsed.streams.snapshot, dict(parsed.focus)
        for scores in families:
            focus |= scores.scorer.focus
        return cls(
            parsed.streams,
            {scores.family.name: scores for scores in families if scores.batches},
            dict(sorted(item for scores in families for item in scores.totals.items())),
            focus,
            parsed.new,
            parsed.earlier,
            Policies(snapshot.settings),
            Places(snapshot.tree),
        )

    @property
    def paths(self) -> Collection[str]:
        """The files that were scored, in order."""
        return self.totals.keys()

    @property
    def store(self) -> ResultStore:
        """The store for what follows from these scores. With a judge's opinions, nothing does."""
        stores = [] if self.opinions else [scores.store for scores in self.families.values()]
        return joint_store(self.streams.cache, stores)

    def of_family_with(self, path: str) -> FamilyScores:
        """Return the scores of the family that a file belongs to."""
        return self.families[self.streams.snapshot.languages[path].family]

    def family(self, path: str) -> Family:
        """Return the counts and names that a file was scored with."""
        return self.of_family_with(path).family

    def stream(self, path: str) -> Stream:
        """Return a file's stream."""
        return self.of_family_with(path).stream(path)

    def scored(self, path: str) -> Scored:
        """Return a file's stream with the bits of its tokens."""
        return self.of_family_with(path).scored(path)

    def suspects(self, path: str) -> Suspects:
        """Return what the detectors say of each line of a file, as any judge has revised it.

        The weak candidates, which were made only for the judge, go if it has not seen them.
        """
        suspects = self.of_family_with(path).suspects(path)
        if not self.opinions:
            return suspects
        suspicion = suspects.suspicion.copy()
        if revised := self.opinions.candidates.get(path, {}):
            rows = np.searchsorted(self.scored(path).numbers, list(revised))
            suspicion[rows] = [max(of_line[0].suspicion, FLOOR) for of_line in revised.values()]
        candidates = {
            line: list(filter(_is_worth_keeping, of_line))
            for line, of_line in (suspects.candidates | revised).items()
        }
        return replace(suspects, suspicion=suspicion, candidates=candidates)

    def in_focus(self, path: str, file: Scored) -> Bools:
        """Mark the lines of a file that were judged."""
        return among(file.numbers, self.focus[path])


def _is_worth_keeping(candidate: Candidate) -> bool:
    return candidate.suspicion >= WEAKEST_CANDIDATE or bool(candidate.opinions)
