"""Run every detector over a batch: propose, guard, score, and suppress. Runners-up are kept."""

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
from codenat.detect.policy import silenced, silenced_lines
from codenat.detect.protocol import Detector, Proposals
from codenat.detect.registry import DETECTORS
from codenat.detect.thresholds import DESCRIBED, FLOOR, TEST_LOG_ODDS
from codenat.ngram.lines import Lines
from codenat.sources.settings import Settings
from codenat.sources.text import UNDECODED
from codenat.syntax.stream import Stream
from codenat.syntax.words import bare

_NEVER = -30.0
_MOST_ON_A_LINE = 3  # For each detector.


class ProposalOdds(NamedTuple):
    """What the proposals that make no finding say of each line or position, in log-odds."""

    together: Floats  # Of all that no guard stops.
    guarded: Floats  # Of the best that one does.
    copy: Floats  # Of the best that takes the line for a half-edited copy.


@dataclass(frozen=True)
class Suspects:
    suspicion: Floats  # One for each line that holds code.
    proposal_odds: ProposalOdds
    clone_length: (
        Ints  # In tokens: the stretch around it that has the shape of another in its file.
    )
    candidates: dict[int, list[Candidate]]  # Of the more suspect lines, by number. The best first.


def unguarded(proposals: Proposals) -> Bools:
    marks: Bools = np.ones(len(proposals.position), bool)
    for guard in proposals.guards.values():
        marks &= ~guard
    return marks


def _scores(context: DetectorContext, detector: Detector, proposals: Proposals) -> Floats:
    odds: Floats = TEST_LOG_ODDS * context.in_test[proposals.position] + proposals.offset
    if detector.NETWORK:
        odds += log_odds(detector.NETWORK, proposals.features, proposals.symbols)
    return odds


def _is_misread(stream: Stream, candidate: Candidate) -> bool:
    """An edit that holds or touches a byte that is not UTF-8 cannot be trusted, nor applied."""
    start, end = stream.start[candidate.span[0]], stream.end[candidate.span[-1]]
    touches = ((stream.undecoded >= start - 1) & (stream.undecoded <= end)).any()
    return bool(touches) or any(UNDECODED in str(each) for each in candidate.edit or ())


def _is_allowed(settings: Settings, spelling: str) -> bool:
    return spelling in settings.allow or bare(spelling) in settings.allow


def _is_suppressed(settings: Settings, stream: Stream, candidate: Candidate) -> bool:
    return _is_allowed(settings, stream.spelling(candidate.token)) or _is_misread(stream, candidate)


def _described(
    context: DetectorContext,
    detector: Detector,
    settings: Settings,
    silent: Bools,
    by_token: Floats,
    weaker: ProposalOdds,
    lowest: float,
) -> Iterator[tuple[int, Candidate]]:
    """Yield the likelier candidates with their positions, and note the scores of the rest."""
    proposals, code = detector.propose(context), context.code
    if not len(proposals.position):
        return
    every, is_open = _scores(context, detector, proposals), unguarded(proposals)
    is_heard = ~silent[proposals.position]
    np.maximum.at(
        weaker.guarded, proposals.position[is_heard & ~is_open], every[is_heard & ~is_open]
    )
    rows = np.flatnonzero(is_open & is_heard)
    at, odds = proposals.position[rows], every[rows]
    np.logaddexp.at(weaker.together, at, odds)
    if detector.KIND == copy.KIND:
        np.maximum.at(weaker.copy, at, odds)
    is_weak = odds < lowest
    np.maximum.at(by_token, at[is_weak], odds[is_weak])
    strong = np.flatnonzero(~is_weak)
    for n in strong[highest(code.line[at[strong]], odds[strong], _MOST_ON_A_LINE)].tolist():
        candidate = replace(proposals.candidate(int(rows[n])), suspicion=float(odds[n]))
        if context.modules[code.document[at[n]]].damage.doubtful[candidate.token]:
            candidate = replace(candidate, is_certain=False)  # The parser may have misread it.
        if not _is_suppressed(settings, code.streams[code.document[at[n]]], candidate):
            by_token[at[n]] = max(by_token[at[n]], odds[n])
            yield int(at[n]), candidate


def detect(
    context: DetectorContext, settings: Settings, lowest: float = DESCRIBED
) -> list[Suspects]:
    """Proposals from `lowest` up become candidates.

    A kind that the settings leave out still counts towards a line's suspicion.
    """
    code = context.code
    silent = np.zeros(code.size, bool)
    for stream, start in zip(code.streams, code.starts, strict=False):
        if lines := silenced_lines(stream):
            silent[start + 1 :][: len(stream)] = np.isin(stream.line, list(lines))
    if settings.allow:
        silent |= np.array([_is_allowed(settings, n) for n in code.words.spellings])[code.word]
    by_token = np.full(code.size, FLOOR)
    weaker = ProposalOdds(*np.full((len(ProposalOdds._fields), code.size), _NEVER))
    found: list[dict[int, list[Candidate]]] = [{} for _ in code.streams]
    for detector in DETECTORS:
        for position, candidate in _described(
            context, detector, settings, silent, by_token, weaker, lowest
        ):
            document, token = code.locate(position)
            found[document].setdefault(int(code.streams[document].line[token]), []).append(
                candidate
            )
    clone_length = np.maximum(*((n.stop - n.first)[n.row] for n in context.shared(find_clones)))
    context.release()
    for stream, start, own in zip(code.streams, code.starts, found, strict=False):
        for line in own.keys() & set().union(*stream.ignored_kinds.values()):
            gone = silenced(stream, line, own[line])
            by_token[[start + 1 + each.token for each in gone]] = FLOOR
            own[line] = [each for each in own[line] if each not in gone]
    files, combined = map(Lines, code.streams), (np.logaddexp, np.maximum, np.maximum)
    return [
        Suspects(
            file.per_line(by_token[start + 1 :], np.maximum),
            ProposalOdds(
                *(file.per_line(n[start + 1 :], by) for n, by in zip(weaker, combined, strict=True))
            ),
            file.per_line(clone_length[start + 1 :], np.maximum),
            {line: sorted(own[line], key=lambda each: -each.suspicion) for line in sorted(own)},
        )
        for file, start, own in zip(files, code.starts, found, strict=False)
    ]
