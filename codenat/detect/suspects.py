"""Run the detectors on a batch, score its proposals, and keep the likelier ones as candidates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Ints, highest
from codenat.detect.analyses.clones import find_clones
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.detectors import copy
from codenat.detect.networks import log_odds
from codenat.detect.policy import Policies, is_allowed, silenced_candidates, silenced_lines
from codenat.detect.protocol import Detector, Proposals
from codenat.detect.registry import ALWAYS_RUN, DETECTORS
from codenat.detect.thresholds import FLOOR, TEST_OFFSET, WEAKEST_CANDIDATE
from codenat.ngram.lines import Lines
from codenat.sources.settings import Settings
from codenat.sources.text import UNDECODED
from codenat.syntax.stream import Stream

_NEVER = -30.0  # The log-odds of a position at which nothing is proposed.
_MOST_ON_A_LINE = 3  # Candidates of one detector.


class ProposalOdds(NamedTuple):
    """The log-odds of all the proposals of each line, however weak. They are signals for risk."""

    together: Floats  # The summed odds of those that no guard stops.
    guarded: Floats  # Of the best that one does stop.
    copy: Floats  # Of the best that takes the line for a half-edited copy.


@dataclass(frozen=True)
class Suspects:
    """What the detectors say of one file. Arrays have an element for each line that holds code."""

    suspicion: Floats  # That of the line's best proposal.
    proposal_odds: ProposalOdds
    clone_length: Ints  # The tokens around the line that have the shape of others in its file.
    candidates: dict[int, list[Candidate]]  # Of the more suspect lines, by number. The best first.


def run_detectors(
    context: DetectorContext, settings: Settings, lowest: float = WEAKEST_CANDIDATE
) -> list[Suspects]:
    """Run the detectors on a batch, and return each file's suspects.

    Only proposals that score `lowest` or more become candidates. A kind that is off for every file
    is left out, unless it is one of `ALWAYS_RUN`.
    """
    tally, kinds = _Tally(context, settings, lowest), Policies(settings).kinds | ALWAYS_RUN
    for detector in DETECTORS:
        if detector.KIND in kinds:
            tally.add(detector, detector.propose(context))
    suspects = list(tally.by_file())
    context.release()
    return suspects


def unguarded(proposals: Proposals) -> Bools:
    """Mark the proposals that no guard stops."""
    marks: Bools = np.ones(len(proposals.position), bool)
    for guard in proposals.guards.values():
        marks &= ~guard
    return marks


def _suspicions(context: DetectorContext, detector: Detector, proposals: Proposals) -> Floats:
    """Return the log-odds that each proposal is a real slip."""
    odds = np.zeros(len(proposals.position)) + proposals.offset
    if detector.NETWORK:
        odds += log_odds(detector.NETWORK, proposals.features, proposals.symbols)
    raised: Floats = np.maximum(odds, proposals.least)
    return raised + TEST_OFFSET * context.in_test[proposals.position]


class _Tally:
    """Gathers the scores and the candidates of one batch. Arrays have an element a position."""

    def __init__(self, context: DetectorContext, settings: Settings, lowest: float) -> None:
        self._context, self._settings, self._lowest = context, settings, lowest
        self._is_silenced = _silenced_positions(context, settings)
        self._suspicion = np.full(context.code.size, FLOOR)
        self._together, self._guarded, self._copy = np.full((3, context.code.size), _NEVER)
        self._candidates: list[dict[int, list[Candidate]]] = [{} for _ in context.modules]

    def add(self, detector: Detector, proposals: Proposals) -> None:
        """Note the scores of one detector's proposals, and describe the best of each line."""
        if not len(proposals.position):
            return
        scores = _suspicions(self._context, detector, proposals)
        is_unguarded, is_silenced = unguarded(proposals), self._is_silenced[proposals.position]
        guarded = np.flatnonzero(~is_unguarded & ~is_silenced)
        np.maximum.at(self._guarded, proposals.position[guarded], scores[guarded])

        rows = np.flatnonzero(is_unguarded & ~is_silenced)
        np.logaddexp.at(self._together, proposals.position[rows], scores[rows])
        if detector.KIND == copy.KIND:
            np.maximum.at(self._copy, proposals.position[rows], scores[rows])

        is_weak = scores[rows] < self._lowest
        weak, strong = rows[is_weak], rows[~is_weak]
        np.maximum.at(self._suspicion, proposals.position[weak], scores[weak])
        lines = self._context.code.line[proposals.position[strong]]
        for row in strong[highest(lines, scores[strong], _MOST_ON_A_LINE)].tolist():
            candidate = replace(proposals.candidate(row), suspicion=float(scores[row]))
            self._keep(int(proposals.position[row]), candidate)

    def _keep(self, position: int, candidate: Candidate) -> None:
        """File a candidate under its line, unless its word is allowed or its text was misread."""
        document, token = self._context.code.locate(position)
        module = self._context.modules[document]
        if is_allowed(self._settings, module.spelling(candidate.token)):
            return
        if _touches_undecoded(module.stream, candidate):
            return
        if module.damage.doubtful[candidate.token]:  # The parser may have misread it.
            candidate = replace(candidate, is_certain=False)
        self._suspicion[position] = max(self._suspicion[position], candidate.suspicion)
        self._candidates[document].setdefault(module.stream.line.item(token), []).append(candidate)

    def by_file(self) -> Iterator[Suspects]:
        """Yield each file's suspects, with the figures of its positions combined by line."""
        code = self._context.code
        before, after = self._context.shared(find_clones)
        clone_length = np.maximum(before.lengths(), after.lengths())
        for document, stream in enumerate(code.streams):
            tokens, lines = slice(code.starts[document] + 1, None), Lines(stream)
            suspicion, by_line = self._suspicion[tokens], self._candidates[document]
            _drop_ignored_kinds(stream, by_line, suspicion)
            yield Suspects(
                lines.per_line(suspicion, np.maximum),
                ProposalOdds(
                    lines.per_line(self._together[tokens], np.logaddexp),
                    lines.per_line(self._guarded[tokens], np.maximum),
                    lines.per_line(self._copy[tokens], np.maximum),
                ),
                lines.per_line(clone_length[tokens], np.maximum),
                {
                    line: sorted(by_line[line], key=lambda candidate: -candidate.suspicion)
                    for line in sorted(by_line)
                },
            )


def _silenced_positions(context: DetectorContext, settings: Settings) -> Bools:
    """Mark the lines that a comment silences for all kinds, and the words that are allowed."""
    code = context.code
    marks: Bools = np.zeros(code.size, bool)
    for stream, start in zip(code.streams, code.starts, strict=False):
        if lines := silenced_lines(stream):
            marks[start + 1 :][: len(stream)] = np.isin(stream.line, list(lines))
    if settings.allow:
        marks |= np.array([is_allowed(settings, word) for word in code.words.spellings])[code.word]
    return marks


def _drop_ignored_kinds(
    stream: Stream, by_line: dict[int, list[Candidate]], suspicion: Floats
) -> None:
    """Remove the candidates that an `ignore[KIND]` comment silences, and clear their tokens."""
    for line in by_line.keys() & set().union(*stream.ignored_kinds.values()):
        silenced = silenced_candidates(stream, line, by_line[line])
        suspicion[[candidate.token for candidate in silenced]] = FLOOR
        by_line[line] = [candidate for candidate in by_line[line] if candidate not in silenced]


def _touches_undecoded(stream: Stream, candidate: Candidate) -> bool:
    """Whether an edit holds or touches a byte that is not UTF-8, and so cannot be trusted."""
    start, end = stream.start[candidate.span[0]], stream.end[candidate.span[-1]]
    touches = ((stream.undecoded >= start - 1) & (stream.undecoded <= end)).any()
    return bool(touches) or any(UNDECODED in str(part) for part in candidate.edit or ())
