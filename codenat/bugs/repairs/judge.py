"""Weigh every proposed edit, and keep the best of each line."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Ints, run_starts
from codenat.bugs.repairs.candidates import Candidates, Slot
from codenat.bugs.repairs.negations import Negations
from codenat.bugs.repairs.replacements import Replacements
from codenat.bugs.repairs.scene import Features, Scene, prefixed, stacked
from codenat.bugs.repairs.swaps import Swaps
from codenat.lexing.stream import Role
from codenat.models.network import Network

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
    twin: int | None = None  # For a copy: the token's counterpart,
    renamed: int | None = None  # and a token that was renamed in the same way.
    definition: int | None = None  # Of the word, in this file.
    clues: frozenset[str] = frozenset()  # The features that are not zero.


class Verdicts(NamedTuple):
    """The best edit of each line, for one kind of proposal."""

    position: Ints
    suspicion: Floats
    repairs: dict[int, Repair]  # By position, for the likelier ones.


def weights_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.safetensors")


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


def judge(scene: Scene) -> Iterator[Verdicts]:
    yield _judge_replacements(scene)
    yield _judge_swaps(scene)
    yield _judge_negations(scene)


def _best(scene: Scene, position: Ints, odds: Floats) -> tuple[Ints, list[int]]:
    """Return the best row of each line, and those of them that deserve a description."""
    line = scene.sheet.line[position]
    order = np.lexsort((position, -odds, line))
    best = order[run_starts(line[order])]
    return best, best[odds[best] >= DESCRIBED].tolist()


def _clues(features: Features, row: int) -> frozenset[str]:
    return frozenset(name for name, column in features.items() if column[row])


def _offset(scene: Scene, position: int) -> int:
    return int(scene.sheet.starts[scene.sheet.document[position]]) + 1


def _looks_deliberate(scene: Scene, pairs: Candidates) -> Bools:
    """An underscore marks a variable as unused, and a wrapper is not meant to call itself."""
    sheet, words, at = scene.sheet, pairs.words, pairs.position
    found = sheet.word[at]
    is_unused = sheet.has_role(Role.PARAMETER, Role.VARIABLE)[at] & (words.underscored[found] > 0)
    is_unused &= words.plain[found] == words.plain[pairs.word]
    function = sheet.word[sheet.function_name[sheet.function[sheet.scope[at]]]]
    is_own = (sheet.role[at] != Role.MEMBER) | sheet.spelled(*sheet.semantics.receivers)[at - 2]
    marks: Bools = is_unused | (sheet.calls.is_callee[at] & is_own & (pairs.word == function))
    return marks


def _judge_replacements(scene: Scene) -> Verdicts:
    replacements = Replacements(scene)
    rows, features = screened(replacements)
    pairs = replacements.pairs.where(rows)
    odds = log_odds("replacement", stacked(features), replacements.symbols[rows])
    odds += _DELIBERATE * _looks_deliberate(scene, pairs)
    best, described = _best(scene, pairs.position, odds)
    kinds: dict[int, RepairKind] = {
        Slot.STRING: "key",
        Slot.OPERATOR: "operator",
        Slot.LITERAL: "literal",
    }
    repairs = {}
    for row in described:
        at = int(pairs.position[row])
        offset, clues = _offset(scene, at), _clues(features, row)
        twin, renamed = replacements.copied_from(at, int(pairs.word[row]))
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
            twin=twin - offset if twin else None,
            renamed=renamed - offset if renamed else None,
            definition=first - offset if (first := replacements.definition(rows[row])) else None,
            clues=clues,
        )
    return Verdicts(pairs.position[best], odds[best], repairs)


def _judge_swaps(scene: Scene) -> Verdicts:
    swaps, calls = Swaps(scene), scene.sheet.calls
    features = swaps.features()
    odds = log_odds("swap", stacked(features), swaps.symbols)
    best, described = _best(scene, swaps.position, odds)
    repairs = {}
    for row in described:
        at, both = int(swaps.position[row]), (swaps.one[row], swaps.other[row])
        offset = _offset(scene, at)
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


def _judge_negations(scene: Scene) -> Verdicts:
    negations = Negations(scene)
    features = negations.features()
    odds = log_odds("negation", stacked(features), negations.symbols)
    best, described = _best(scene, negations.position, odds)
    repairs = {}
    for row in described:
        at = int(negations.position[row])
        word = "" if negations.present[row] else scene.sheet.semantics.negation
        repairs[at] = Repair(
            "negation", float(odds[row]), at - _offset(scene, at), word, clues=_clues(features, row)
        )
    return Verdicts(negations.position[best], odds[best], repairs)
