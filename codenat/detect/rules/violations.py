"""For detectors whose rules match few places: one record a place, and the features all share."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, SupportsFloat

import numpy as np

from codenat.arrays import Bools, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.evidence import Evidence
from codenat.detect.messages import quote
from codenat.detect.networks import Features, scaled
from codenat.detect.protocol import Proposals
from codenat.detect.results import Diagnosis

# For each number of tokens to the left, the numbers of tokens to the right that are counted.
_WINDOWS = {0: (0, 2), 2: (0, 2), 4: (0,)}


class Violation(NamedTuple):
    """Positions are those of the batch."""

    rule: int
    position: int  # The token that is most to blame.
    span: range
    claim: str
    evidence: list[Evidence]
    edit: tuple[str | slice, ...] | None = None
    measures: Mapping[str, SupportsFloat] = {}  # Features. Those that it leaves out are 0.
    counts: Mapping[str, float] = {}  # Likewise, and these are scaled.
    guards: Mapping[str, bool | np.bool_] = {}
    is_certain: bool = False
    kind: str | None = None  # If it is not the detector's own.
    unused_variable: int | None = None
    diagnosis: Diagnosis | None = None


def quoted(context: DetectorContext, span: range) -> str:
    document, first = context.code.locate(span.start)
    return quote(context.code.streams[document], range(first, first + len(span)))


def source_of(context: DetectorContext, span: range) -> slice:
    document, first = context.code.locate(span.start)
    stream = context.code.streams[document]
    return slice(int(stream.start[first]), int(stream.end[first + len(span) - 1]))


def _shared_features(context: DetectorContext, at: Ints) -> Features:
    """How usual the token is where it stands."""
    code, features = context.code, Features()
    tokens = context.following(at, range(3))
    for left, rights in _WINDOWS.items():
        rest, own = context.batch.spanning(at, left, code.words.ids, tokens[: rights[-1] + 1])
        for right in rights:
            features[f"rest_{left}_{right}"] = scaled(rest[right])
            features[f"file_{left}_{right}"] = scaled(own[right] - 1)
    return features | {
        "forward_bits": context.bits[0, at] / 8,
        "backward_bits": context.bits[1, at] / 8,
        "compiled": context.compiled[code.document[at]],
        "line_size": scaled(np.bincount(code.line)[code.line[at]]),
        "repository_size": scaled(context.batch.rest[0].frequency[code.document[at]]),
    }


def proposals_of(
    context: DetectorContext,
    kind: str,
    found: Iterable[Violation],
    offsets: Mapping[int, float],
    measures: str = "",
    counts: str = "",
) -> Proposals:
    """`measures` and `counts` name every feature that hits may have, separated by white space."""
    hits = [each for each in found if context.wanted[each.position]]
    at = np.array([each.position for each in hits], int)
    features = _shared_features(context, at) if hits else {}
    if unknown := {n for each in hits for n in (*each.measures, *each.counts)}.difference(
        measures.split(), counts.split()
    ):
        raise KeyError(f"{kind} does not declare the features {sorted(unknown)}")
    for name in measures.split():
        features[name] = np.array([each.measures.get(name, 0) for each in hits], np.float32)
    for name in counts.split():
        features[name] = scaled(np.array([each.counts.get(name, 0) for each in hits]))
    guards: dict[str, Bools] = {
        name: np.array([each.guards.get(name, False) for each in hits], bool)
        for name in {name for each in hits for name in each.guards}
    }

    def candidate(row: int) -> Candidate:
        hit = hits[row]
        offset = hit.position - context.code.locate(hit.position)[1]
        return Candidate(
            hit.kind or kind,
            hit.position - offset,
            range(hit.span.start - offset, hit.span.stop - offset),
            hit.edit,
            hit.claim,
            hit.evidence,
            hit.is_certain,
            hit.unused_variable,
            diagnosis=hit.diagnosis,
        )

    rules = np.array([each.rule for each in hits], int)
    offset = np.array([offsets[each.rule] for each in hits], float)
    return Proposals(at, features, rules, candidate, guards, offset)
