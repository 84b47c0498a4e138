"""Weigh every proposed edit, and keep the best of each line."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Ints, run_starts
from codenat.detect.context import DetectorContext, Features, prefixed, stacked
from codenat.detect.detectors.negation import Negations
from codenat.detect.detectors.swap import Swaps
from codenat.detect.replacements.candidates import Candidates, Slot
from codenat.detect.replacements.pairs import Replacements
from codenat.models.network import Network
from codenat.syntax.stream import Role

RepairKind = Literal["name", "key", "copy", "swap", "operator", "literal", "negation"]
FLOOR = -12.0
"""The suspicion of a line for which no edit is worth a thought."""
SCREEN = -8.0
"""A replacement is described thoroughly if its quick log-odds reach this."""
_DELIBERATE = -2.0
DESCRIBED = -4.5
"""Below this no threshold makes a finding, so only the figure is kept."""


@dataclass(frozen=True)
class Repair:
    """Tokens are indices into the file's stream."""

    kind: RepairKind
    suspicion: float
    token: int
    word: str = ""  # What replaces the token. For a negation, what is put before it, if anything.
    arguments: tuple[range, ...] = ()  # For a swap: the two to exchange. `token` is the callee.
    heads: tuple[int, ...] = ()
    index: tuple[int, ...] = ()
    clone: int | None = None  # For a copy: the token's counterpart,
    renamed: int | None = None  # and a token that was renamed in the same way.
    definition: int | None = None  # Of the word, in this file.
    clues: frozenset[str] = frozenset()  # The features that are not zero.


class Verdicts(NamedTuple):
    """The best edit of each line, for one kind of proposal."""

    position: Ints
    suspicion: Floats
    repairs: dict[int, Repair]  # By position, for the likelier ones.


def weights_file(name: str) -> Path:
    return Path(__file__).with_name("weights") / f"{name}.safetensors"


@cache
def classifier(name: str) -> Network:
    return Network.load(weights_file(name))


def log_odds(name: str, features: Floats, symbols: Ints) -> Floats:
    odds: Floats = classifier(name)(features, symbols)[0]
    return odds


def screened(replacements: Replacements) -> tuple[Ints, Features]:
    """Return the pairs that pass the quick look, with all their features."""
    quick = replacements.quick()
    rows = np.flatnonzero(log_odds("screen", stacked(quick), replacements.symbols) >= SCREEN)
    return rows, prefixed("", quick, rows) | replacements.thorough(rows)


def judge(context: DetectorContext) -> Iterator[Verdicts]:
    yield _judge_replacements(context)
    yield _judge_swaps(context)
    yield _judge_negations(context)


def _best(context: DetectorContext, position: Ints, odds: Floats) -> tuple[Ints, list[int]]:
    """Return the best row of each line, and those of them that deserve a description."""
    line = context.code.line[position]
    order = np.lexsort((position, -odds, line))
    best = order[run_starts(line[order])]
    return best, best[odds[best] >= DESCRIBED].tolist()


def _clues(features: Features, row: int) -> frozenset[str]:
    return frozenset(name for name, column in features.items() if column[row])


def _offset(context: DetectorContext, position: int) -> int:
    return int(context.code.starts[context.code.document[position]]) + 1


def _looks_deliberate(context: DetectorContext, pairs: Candidates) -> Bools:
    """An underscore marks a variable as unused, and a wrapper is not meant to call itself."""
    code, words, at = context.code, pairs.words, pairs.position
    found = code.word[at]
    is_unused = code.has_role(Role.PARAMETER, Role.VARIABLE)[at] & (words.underscored[found] > 0)
    is_unused &= words.plain[found] == words.plain[pairs.word]
    function = code.word[code.function_name[code.function[code.scope[at]]]]
    is_own = (code.role[at] != Role.MEMBER) | code.spelled(*code.semantics.receivers)[at - 2]
    marks: Bools = is_unused | (code.calls.is_callee[at] & is_own & (pairs.word == function))
    return marks


def _judge_replacements(context: DetectorContext) -> Verdicts:
    replacements = Replacements(context)
    rows, features = screened(replacements)
    pairs = replacements.pairs.where(rows)
    odds = log_odds("replacement", stacked(features), replacements.symbols[rows])
    odds += _DELIBERATE * _looks_deliberate(context, pairs)
    best, described = _best(context, pairs.position, odds)
    kinds: dict[int, RepairKind] = {
        Slot.STRING: "key",
        Slot.OPERATOR: "operator",
        Slot.LITERAL: "literal",
    }
    repairs = {}
    for row in described:
        at = int(pairs.position[row])
        offset, clues = _offset(context, at), _clues(features, row)
        clone, renamed = replacements.copied_from(at, int(pairs.word[row]))
        is_misspelled = not clues & {
            "found_bound",
            "found_defined_count",
            "found_rest_0_0",
            "found_file_0_0",
        }
        repairs[at] = Repair(
            "copy" if renamed and not is_misspelled else kinds.get(replacements.slot[at], "name"),
            float(odds[row]),
            at - offset,
            pairs.words.spellings[pairs.word[row]],
            clone=clone - offset if clone else None,
            renamed=renamed - offset if renamed else None,
            definition=first - offset if (first := replacements.definition(rows[row])) else None,
            clues=clues,
        )
    return Verdicts(pairs.position[best], odds[best], repairs)


def _judge_swaps(context: DetectorContext) -> Verdicts:
    swaps, calls = Swaps(context), context.code.calls
    features = swaps.features()
    odds = log_odds("swap", stacked(features), swaps.symbols)
    best, described = _best(context, swaps.position, odds)
    repairs = {}
    for row in described:
        at, both = int(swaps.position[row]), (swaps.one[row], swaps.other[row])
        offset = _offset(context, at)
        repairs[at] = Repair(
            "swap",
            float(odds[row]),
            int(calls.callee[both[0]]) - offset,
            arguments=tuple(
                range(calls.first[each] - offset, calls.stop[each] - offset) for each in both
            ),
            heads=tuple(int(calls.head[each]) - offset for each in both),
            index=tuple(int(calls.index[each]) for each in both),
            clues=_clues(features, row),
        )
    return Verdicts(swaps.position[best], odds[best], repairs)


def _judge_negations(context: DetectorContext) -> Verdicts:
    negations = Negations(context)
    features = negations.features()
    odds = log_odds("negation", stacked(features), negations.symbols)
    best, described = _best(context, negations.position, odds)
    repairs = {}
    for row in described:
        at = int(negations.position[row])
        word = "" if negations.present[row] else context.code.semantics.negation
        repairs[at] = Repair(
            "negation",
            float(odds[row]),
            at - _offset(context, at),
            word,
            clues=_clues(features, row),
        )
    return Verdicts(negations.position[best], odds[best], repairs)
