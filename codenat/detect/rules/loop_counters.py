"""For `variable`: an inner `for (...; ...; ...)` that steps or tests the outer loop's counter."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from codenat.arrays import Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause
from codenat.detect.rules.violations import Violation
from codenat.detect.rules.wrong_variables import VariableRule, wrong_variable
from codenat.syntax.stream import Kind, Role
from codenat.syntax.structure import AnalysedBatch

_STEPS = ("++", "--")
_ASSIGNMENTS = ("=", ":=", "+=", "-=", "*=", "/=", "<<=", ">>=", "|=", "&=", "^=", "%=")
_LONGEST_HEADING = 60  # Tokens.


class _Loop(NamedTuple):
    """A loop with one counter. All are positions."""

    counter: int  # Where it gets its first value.
    condition: range
    step: range
    stop: int  # Of the body.


def _loops(code: AnalysedBatch) -> Iterator[_Loop]:
    """Yield the loops whose heading has three parts, and assigns one variable in the first."""
    closer_of = np.zeros(code.size + 1, int)
    closer_of[code.bracket[code.closes]] = np.flatnonzero(code.closes)
    ends, braces = np.flatnonzero(code.spelled(";")), np.flatnonzero(code.spelled("{"))
    keywords = np.flatnonzero(code.spelled("for") & (code.kind == Kind.KEYWORD))
    for keyword, first in zip(keywords.tolist(), ends.searchsorted(keywords).tolist(), strict=True):
        if code.spelling(keyword + 1) == "(":
            level, last = keyword + 1, int(closer_of[keyword + 1])
            body = last + 1
        else:  # Go has no brackets around it.
            level, last = code.bracket[keyword], _next(braces, keyword)
            body = last
        parts = [at for at in ends[first : first + 3].tolist() if at < last]
        if len(parts) != 2 or last - keyword > _LONGEST_HEADING or body >= code.size:
            continue
        assigned = [at - 1 for at in range(keyword, parts[0]) if code.spelling(at) in _ASSIGNMENTS]
        if len(assigned) != 1 or code.bracket[parts[0]] != level:
            continue
        if code.spelling(body) == "{":
            stop = closer_of[body]
        else:
            later = ends[first + 2 : first + _LONGEST_HEADING]
            stop = later[code.bracket[later] == code.bracket[keyword]][:1].max(initial=body)
            brace = _next(braces, body)  # The one statement may end in a block.
            stop = closer_of[brace] if body < brace and (brace < stop or stop == body) else stop
        if code.spelling(assigned[0] - 1) not in (*code.semantics.accessors, ","):
            condition, step = range(parts[0] + 1, parts[1]), range(parts[1] + 1, last)
            yield _Loop(assigned[0], condition, step, int(stop))


def _next(positions: Ints, after: int) -> int:
    """Return the first of some ascending positions from one on, or 0."""
    return int(positions[positions.searchsorted(after) :][:1].sum())


def _may_change(code: AnalysedBatch, word: int, span: range) -> bool:
    """Whether some tokens assign a variable, step it, or hand it on by reference."""
    return any(
        code.spelling(at + 1) in (*_STEPS, *_ASSIGNMENTS)
        or code.spelling(at - 1) in (*_STEPS, "&", "ref", "out")
        or code.role[at] in (Role.ASSIGNED, Role.VARIABLE)
        for at in (span.start + np.flatnonzero(code.word[span.start : span.stop] == word)).tolist()
    )


def wrong_counters(context: DetectorContext) -> Iterator[Violation]:
    """Yield the outer counter in the heading of each inner loop that then cannot end as meant."""
    code, around = context.code, list[_Loop]()
    for loop in _loops(code):
        around = [outer for outer in around if loop.counter < outer.stop]
        counters = {int(code.word[outer.counter]): outer.counter for outer in around}
        around.append(loop)
        if not (counters and loop.condition and loop.step):
            continue
        if (blamed := _outer_counter(code, loop, counters)) is not None:
            position, verb = blamed
            name, meant = code.spelling(position), code.spelling(loop.counter)
            place = context.place_of(counters[int(code.word[position])])
            reason = Clause("`{}` is the counter of the loop on {line}", [name], place)
            claim = f"this loop starts `{meant}`, and {verb} `{name}`"
            yield wrong_variable(context, VariableRule.COUNTER, position, meant, claim, reason)


def _outer_counter(
    code: AnalysedBatch, loop: _Loop, outer: dict[int, int]
) -> tuple[int, str] | None:
    """Return where a heading has an `outer` counter for its own, and what it does to it."""
    stepped = loop.step.start + (code.spelling(loop.step.start) in _STEPS)
    counter, tested = code.word[loop.counter], code.word[loop.condition].tolist()
    is_compared = code.spelling(loop.condition.start + 1) in ("<", "<=", ">", ">=", "!=")
    if code.word[stepped] == counter and tested[0] in outer and counter not in tested:
        blamed, fixed = (loop.condition.start, "tests"), tested
    elif code.word[stepped] in outer and tested[0] == counter not in code.word[loop.step]:
        blamed, fixed = (stepped, "steps"), [counter]
    else:
        return None
    rest = range(loop.condition.start, loop.stop)
    may_end = any(_may_change(code, word, rest) for word in fixed)
    return blamed if is_compared and not may_end else None
