"""For `argument`: what its three rules share."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Evidence
from codenat.semantics.modules import Module
from codenat.syntax.stream import Role


class PairRule(IntEnum):
    """What lacks its counterpart."""

    PLACEHOLDER = 0
    KEYWORD = 1  # All that the callee does with its keywords is known.
    KEYWORD_HANDED_ON = 2  # It also gives them to code that was not read.
    DECORATOR = 3


class Unpaired(NamedTuple):
    """A token of the batch that lacks its counterpart."""

    rule: PairRule
    position: int
    claim: str
    evidence: list[Evidence]
    meant: str = ""  # What should stand there, if that is known.


class Call(NamedTuple):
    """One call of a file, with the tokens of its arguments."""

    callee: int
    positional: list[range]
    keywords: dict[str, int]  # The token of each.
    spread: list[range]
    stop: int


def call_at(module: Module, row: int) -> Call:
    """Return one row of a file's table of calls."""
    stream, arguments = module.stream, module.stream.arguments
    call = Call(stream.calls.callee_token.item(row), [], {}, [], stream.calls.stop.item(row))
    for at in range(*arguments.call.searchsorted([row, row + 1]).tolist()):
        tokens = range(arguments.first.item(at), arguments.stop.item(at))
        if arguments.is_spread.item(at):
            call.spread.append(tokens)
        elif stream.role.item(tokens.start) == Role.KEY:
            call.keywords[module.spelling(tokens.start)] = tokens.start
        else:
            call.positional.append(tokens)
    return call


def calls_among(context: DetectorContext, callees: Bools) -> Iterator[tuple[Module, int, Call]]:
    """Yield the calls whose callee is marked, each with its file and that file's first position."""
    for module, start in zip(context.modules, context.code.starts.tolist(), strict=False):
        tokens = module.stream.calls.callee_token
        for row in np.flatnonzero(callees[start + 1 + tokens] & (tokens >= 0)).tolist():
            yield module, start + 1, call_at(module, row)
