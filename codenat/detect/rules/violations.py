"""A `Violation` is one place where a rule is broken. `proposals_of` turns many into `Proposals`."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import NamedTuple, SupportsFloat

import numpy as np

from codenat.arrays import Bools, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate, EditParts
from codenat.detect.evidence import Evidence
from codenat.detect.messages import quote
from codenat.detect.networks import Features, scaled
from codenat.detect.protocol import Proposals
from codenat.detect.results import Diagnosis

Guards = Mapping[str, bool | np.bool_]
"""The reasons not to report a violation, each with whether it holds."""

# For each number of tokens to the left, the numbers of tokens to the right that are counted.
_WINDOWS = {0: (0, 2), 2: (0, 2), 4: (0,)}


class Violation(NamedTuple):
    """One place where a rule is broken.

    Most fields become those of a `Candidate`, but here positions are those of the batch.
    """

    rule: int  # Which of its detector's rules.
    position: int  # The token that is most to blame.
    span: range  # The tokens that the finding covers.
    claim: str  # What is wrong, in a few words.
    evidence: list[Evidence]
    edit: EditParts | None = None  # What replaces the span, if a repair is known.
    measures: Mapping[str, SupportsFloat] = {}  # Features. Those that it leaves out are 0.
    counts: Mapping[str, float] = {}  # Likewise, and these are scaled.
    guards: Mapping[str, bool | np.bool_] = {}  # The reasons not to report it.
    is_certain: bool = False  # The code cannot be right, whatever was meant.
    kind: str | None = None  # If it is not the detector's own.
    unused_variable: int | None = None  # As in `Candidate`: a token of the file's stream.
    diagnosis: Diagnosis | None = None
    is_learned: bool = False
    is_dependable: bool = False
    least: float = -inf  # The suspicion that it has, however little the network makes of it.

    def with_guards(self, guards: Guards) -> "Violation":
        """Return it with more guards, which replace any of the same name."""
        return self._replace(guards={**self.guards, **guards})


def proposals_of(
    context: DetectorContext,
    kind: str,
    violations: Iterable[Violation],
    offsets: Mapping[int, float],
    measures: str = "",
    counts: str = "",
) -> Proposals:
    """Return a proposal for each violation at a position that is wanted.

    `offsets` gives the log-odds that each rule adds. `measures` and `counts` name every feature
    that a violation may have, separated by white space.
    """
    wanted = [violation for violation in violations if context.wanted[violation.position]]
    used = {name for violation in wanted for name in (*violation.measures, *violation.counts)}
    if unknown := used.difference(measures.split(), counts.split()):
        raise KeyError(f"{kind} does not declare the features {sorted(unknown)}")

    positions = np.array([violation.position for violation in wanted], int)
    features = _shared_features(context, positions) if wanted and (measures or counts) else {}
    for name in measures.split():
        column = [violation.measures.get(name, 0) for violation in wanted]
        features[name] = np.array(column, np.float32)
    for name in counts.split():
        features[name] = scaled(np.array([violation.counts.get(name, 0) for violation in wanted]))
    guards: dict[str, Bools] = {
        name: np.array([violation.guards.get(name, False) for violation in wanted], bool)
        for name in {name for violation in wanted for name in violation.guards}
    }
    return Proposals(
        positions,
        features,
        symbols=np.array([violation.rule for violation in wanted], int),
        candidate=lambda row: _candidate(context, kind, wanted[row]),
        guards=guards,
        offset=np.array([offsets[violation.rule] for violation in wanted], float),
        least=np.array([violation.least for violation in wanted], float),
    )


def quoted(context: DetectorContext, span: range) -> str:
    """Return the tokens at some positions in backticks, for a claim or a clause."""
    module, first = context.locate(span.start)
    return quote(module.stream, range(first, first + len(span)))


def _candidate(context: DetectorContext, kind: str, violation: Violation) -> Candidate:
    token = context.locate(violation.position)[1]
    file_start = violation.position - token
    return Candidate(
        violation.kind or kind,
        token,
        range(violation.span.start - file_start, violation.span.stop - file_start),
        violation.edit,
        violation.claim,
        violation.evidence,
        violation.is_certain,
        violation.unused_variable,
        is_learned=violation.is_learned,
        is_dependable=violation.is_dependable,
        diagnosis=violation.diagnosis,
    )


def _shared_features(context: DetectorContext, at: Ints) -> Features:
    """Return the features that all rules have: how usual each token is where it stands."""
    code, features = context.code, Features()
    tokens = context.following(at, range(3))
    for left, rights in _WINDOWS.items():
        rest, in_file = context.batch.spanning(at, left, code.words.ids, tokens[: rights[-1] + 1])
        for right in rights:
            features[f"rest_{left}_{right}"] = scaled(rest[right])
            features[f"file_{left}_{right}"] = scaled(in_file[right] - 1)
    return features | {
        "forward_bits": context.bits[0, at] / 8,
        "backward_bits": context.bits[1, at] / 8,
        "compiled": context.compiled[code.document[at]],
        "line_size": scaled(np.bincount(code.line)[code.line[at]]),
        "repository_size": scaled(context.batch.rest[0].frequency[code.document[at]]),
    }
