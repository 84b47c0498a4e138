"""What the detect stage returns: each token's bits, and each line's suspicion and candidates."""

from collections.abc import Collection, Sequence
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
from codenat.pipeline.batches import BatchScorer, FileScores, Totals, among
from codenat.pipeline.catalogue import Catalogue, read_scores
from codenat.pipeline.families import Family
from codenat.pipeline.parsing import Earlier, Parsed
from codenat.pipeline.reading import Focus
from codenat.pipeline.store import ResultStore, joint_store
from codenat.sources.omissions import Skipped
from codenat.sources.places import Places
from codenat.storage.recent import Recent
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream

_FILES_KEPT = 8


@dataclass(frozen=True, eq=False)
class FamilyScores:
    """The scores of one family's files. Each file's are read when they are asked for."""

    scorer: BatchScorer
    store: ResultStore
    catalogue: Catalogue
    failed: Sequence[Skipped] = ()  # The files that could not be scored.
    unstored: dict[str, FileScores] = field(default_factory=dict)
    _recent: Recent[FileScores] = field(default_factory=lambda: Recent(_FILES_KEPT))

    @property
    def family(self) -> Family:
        """The counts and names that the files were scored with."""
        return self.scorer.family

    @cached_property
    def totals(self) -> dict[str, Totals]:
        """The sums of each file that was scored, in order of path."""
        return {path: entry.totals for path, entry in self.catalogue.files.items()}

    @property
    def dependencies(self) -> list[str]:
        """The name and version of each dependency that was read."""
        all_batches = self.catalogue.batches.values()
        return sorted({title for batch in all_batches for title in batch.dependencies})

    @property
    def unread(self) -> list[str]:
        """The names of the dependencies that could not be read."""
        return sorted({name for batch in self.catalogue.batches.values() for name in batch.unread})

    def stream(self, path: str) -> Stream:
        """Return the stream of a file that was scored."""
        streams, skipped = self.family.streams.load([path])
        if skipped:
            raise Error(f"{path} is {skipped[0].reason}: run the command again")
        return streams[path]

    def scored(self, path: str) -> Scored:
        """Return a file's stream with the bits of its tokens."""
        return Scored(self.stream(path), self._of_file(path).bits)

    def suspects(self, path: str) -> Suspects:
        """Return what the detectors say of each line of a file. This needs no stream."""
        return self._of_file(path).suspects

    def _of_file(self, path: str) -> FileScores:
        if scores := self.unstored.get(path) or self._recent.get(path):
            return scores
        entries = self.catalogue.files
        if not (scores := read_scores(self.store, path, entries[path].version)):
            # Another run has taken its place in the cache. Its batch gives the same figures again.
            batch = [other for other in entries if entries[other].batch == entries[path].batch]
            self.unstored.update(self.scorer.score(batch).scores)
            return self.unstored[path]
        self._recent.put(path, scores, 1)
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
            {scores.family.name: scores for scores in families if scores.totals or scores.failed},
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
        families = [] if self.opinions else self.families.values()
        stores = [scores.store.depending_on(scores.catalogue.key) for scores in families]
        return joint_store(self.streams.cache, stores)

    def with_findings(self, new: Focus) -> list[str]:
        """Return the files in which a candidate may reach its threshold, if some lines are new."""
        return [
            path
            for path, totals in self.totals.items()
            if self.opinions or totals.margin(path in new) >= 0
        ]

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
