"""The same operand, item, condition, branch or method twice, where two were meant."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from codenat.arrays import Ints, combine, run_starts
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules import deliberate_repeats, logic
from codenat.detect.rules.variation import Variation, variation_of
from codenat.detect.rules.violations import Guards, Violation, proposals_of, quoted
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeKind

KIND, NETWORK, IS_DEFAULT = "repeat", "repeat", True
PAGE = Page(
    "Repeated code",
    "The same operand, item, condition, branch or method stands twice.",
    "return left.x === left.x && left.y === right.y;",
)


class RepeatRule(IntEnum):
    """What stands twice."""

    OPERAND = 0  # `a.x == a.x`
    ASSIGNMENT = 1  # `a.x = a.x`
    IN_CHAIN = 2  # `a and b and a`
    KEY = 3  # `{"a": 1, "a": 2}`
    ITEM = 4  # `x in ("a", "b", "a")`
    CONDITION = 5  # Of an `if` and its `else if`.
    BRANCH = 6  # Of an `if` and its `else`.
    METHOD = 7  # Of one class.


OFFSETS: dict[int, float] = {
    RepeatRule.OPERAND: 0.0,
    RepeatRule.ASSIGNMENT: -1.2,
    RepeatRule.IN_CHAIN: 0.5,
    RepeatRule.KEY: 0.0,
    RepeatRule.ITEM: 0.0,
    RepeatRule.CONDITION: 0.5,
    RepeatRule.BRANCH: -0.5,
    RepeatRule.METHOD: 0.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""

_MEASURES = "calls comparison logical arithmetic string constant adjacent same_line"
_COUNTS = "size items repeats"
_FEWEST_ITEMS = 4
_MOST_REPEATS = 2  # In one list. With more, repeating is what the list is for.


def propose(context: DetectorContext) -> Proposals:
    """Propose the later of each two equal spans that should differ."""
    rules = (_operands, _assignments, _in_chains, _items, _conditions, _branches, _methods)
    violations = [violation for rule in rules for violation in rule(context)]
    return proposals_of(context, KIND, violations, OFFSETS, _MEASURES, _COUNTS)


def _violation(
    context: DetectorContext,
    rule: RepeatRule,
    one: range,
    other: range,
    claim: str,
    guards: Guards,
    **counts: float,
) -> Violation:
    """Return a violation that blames the later of two spans, with the guards of all rules."""
    code, tokens = context.code, slice(other.start, other.stop)
    module, token = context.locate(other.start)
    words = [at for at in other if code.kind[at] in (Kind.NAME, Kind.STRING)]
    on_first_line = [at for at in words if code.line[at] == code.line[other.start]]
    same_line = code.line[one.start] == code.line[other.start]
    earlier = Clause("the other is on {line}", place=context.place_of(one.start))
    operator = code.spelling(one.stop) if rule == RepeatRule.OPERAND else ""
    is_logical = operator in (*code.keywords.conjunction, *code.keywords.disjunction)
    is_comparison = operator[:1] in ("=", "!", "<", ">", "i")

    variation = Variation.STEADY
    if rule not in (RepeatRule.BRANCH, RepeatRule.METHOD):
        variation = variation_of(context, other)
    # To ask a question twice is seldom meant, but to compare or subtract two results often is.
    is_asked = is_logical or rule in (RepeatRule.IN_CHAIN, RepeatRule.CONDITION)
    may_vary = variation >= (Variation.VARIES if is_asked else Variation.OPAQUE)
    has_effect = code.spelled("++", "--", "await", "yield", "<-", "=")[tokens].any()
    reads_stream = (
        module.language.folder == "cpp"
        and code.spelling(other.start + 1) == ">>"
        and code.kind[other.stop - 1] == Kind.NAME
    )
    is_misread = (
        code.unparsed[one.start : other.stop].any()
        or module.damage.failed[token]
        or code.spelling(other.stop) == "!"
    )
    has_directive = (code.kind[one.start : other.start] == Kind.LAYOUT).any()
    is_never_right = rule in (RepeatRule.OPERAND, RepeatRule.CONDITION, RepeatRule.METHOD)
    is_plain = variation == Variation.STEADY and not module.damage.doubtful[token]
    return Violation(
        rule,
        on_first_line[-1] if on_first_line else other.start,
        other,
        claim,
        evidence=[] if same_line else [earlier],
        measures={
            "calls": code.invocations.is_callee[tokens].any(),
            "comparison": is_comparison,
            "logical": is_logical,
            "arithmetic": bool(operator) and not (is_logical or is_comparison),
            "string": code.kind[other.stop - 1] == Kind.STRING,
            "constant": code.words.case[code.word[other.stop - 1]] == 2,
            "adjacent": other.start - one.stop <= 1,
            "same_line": same_line,
        },
        counts={"size": len(other), **counts},
        guards={
            "has side effects": rule != RepeatRule.BRANCH and has_effect,
            "reads from a stream": rule != RepeatRule.BRANCH and reads_stream,
            "not parsed": is_misread,
            "each time it may have another value": may_vary,
            "never evaluated": context.shared(logic.unevaluated)[other.start],
            "a preprocessor chooses": context.model.rules.macros and has_directive,
            **guards,
        },
        is_certain=is_never_right and is_plain,
    )


def _may_differ(context: DetectorContext, span: range) -> bool:
    """Whether a span ends in a call without arguments, which reads some state. In C any may."""
    code, tokens = context.code, slice(span.start, span.stop)
    if context.model.rules.macros:
        return bool(code.invocations.is_callee[tokens].any())
    is_bare = code.spelled("(")[tokens][:-1] & code.spelled(")")[tokens][1:]
    return bool(is_bare[-2:].any())


def _has_name(context: DetectorContext, span: range) -> bool:
    return bool((context.code.kind[span.start : span.stop] == Kind.NAME).any())


def _equal_sides(
    context: DetectorContext, table: tuple[Ints, Ints, Ints, Ints], *operators: str
) -> Iterator[tuple[range, range, Guards]]:
    """Yield both sides of the operations or assignments whose sides are equal, and their guards."""
    code = context.code
    left_first, left_stop, right_first, right_stop = table
    same = context.text_hash(left_first, left_stop) == context.text_hash(right_first, right_stop)
    same &= code.spelled(*operators)[left_stop]
    same &= context.wanted[right_first] | context.wanted[right_stop - 1]
    for row in np.flatnonzero(same).tolist():
        left = range(left_first[row], left_stop[row])
        right = range(right_first[row], right_stop[row])
        opening, closing = code.spelling(left.start), code.spelling(right.stop - 1)
        may_be_zero = opening == "(" or (len(left) == 1 and context.model.rules.macros)
        guards = {
            "has no name": not _has_name(context, right),
            "tests for NaN": deliberate_repeats.tests_for_nan(context, left, right),
            "makes a NaN": code.spelling(left.stop) in ("/", "-") and may_be_zero,
            "tests an operator": deliberate_repeats.is_in_test(context, right.start),
            "each is a new object": opening in ("[", "{") or closing == "}",
            "each call may give another value": _may_differ(context, right),
        }
        yield left, right, guards


def _operands(context: DetectorContext) -> Iterator[Violation]:
    code = context.code
    for left, right, shared in _equal_sides(
        context, code.operations, *code.keywords.idle_operators
    ):
        claim = f"{quoted(context, right)} stands on both sides of `{code.spelling(left.stop)}`"
        guards = {
            **shared,
            "coerces or clears": deliberate_repeats.coerces(context, left, right),
            "the operator is overloaded": deliberate_repeats.is_overloaded(context, left, right),
        }
        violation = _violation(context, RepeatRule.OPERAND, left, right, claim, guards)
        if deliberate_repeats.may_test_for_nan(context, left, right):
            violation = violation._replace(is_certain=False)
        meant = deliberate_repeats.counterpart(context, right.start) if len(right) > 1 else None
        # If it stands there already, `x > y` would become `y > y`.
        if meant and not code.spelled(meant)[right.start : right.stop].any():
            violation = violation._replace(
                span=right[:1], edit=(meant,), evidence=[verbatim(claim)]
            )
        yield violation


def _assignments(context: DetectorContext) -> Iterator[Violation]:
    code = context.code
    for target, value, shared in _equal_sides(context, code.assignments, "="):
        is_local = code.scopes.kind[code.scope[target.start]] >= ScopeKind.FUNCTION
        is_key = code.role[target.start] == Role.KEY
        guards = {
            **shared,
            "copies an outer name": len(target) == 1 and (is_key or not is_local),
            "the assignment has an effect": deliberate_repeats.has_purpose(context, target),
        }
        claim = f"{quoted(context, value)} is assigned to itself"
        yield _violation(context, RepeatRule.ASSIGNMENT, target, value, claim, guards)


class _Twins(NamedTuple):
    """Two equal spans in one group, such as a list or a chain."""

    one: range
    other: range
    row: int  # Of the other.
    distance: int  # In rows. Neighbours have 1.
    items: int  # In the group,
    repeats: int  # and how many of those repeat an earlier one.


def _twins(context: DetectorContext, group: Ints, first: Ints, stop: Ints) -> Iterator[_Twins]:
    """Yield each span that equals an earlier one of its group. The arrays have a row a span."""
    hashes = context.text_hash(first, stop)
    order = np.lexsort((hashes, group))
    ranks = np.flatnonzero(~run_starts(combine(group, hashes)[order]))
    earlier, later = order[ranks - 1], order[ranks]
    _, number, sizes = np.unique(group, return_inverse=True, return_counts=True)
    repeats = np.bincount(number[later], minlength=len(sizes))
    is_rare = repeats[number[later]] <= _MOST_REPEATS
    for one, other in zip(earlier[is_rare].tolist(), later[is_rare].tolist(), strict=True):
        spans = range(first[one], stop[one]), range(first[other], stop[other])
        counts = int(sizes[number[other]]), int(repeats[number[other]])
        yield _Twins(*spans, other, other - one, *counts)


def _in_chains(context: DetectorContext) -> Iterator[Violation]:
    code, chains = context.code, context.shared(logic.chains)
    for one, other, row, distance, items, _ in _twins(
        context, chains.chain, chains.first, chains.stop
    ):
        if items <= 2:  # `_operands` has found it.
            continue
        has_call = code.invocations.is_callee[one.start : other.stop].any()
        is_last = row + 1 == len(chains.chain) or chains.chain[row + 1] != chains.chain[row]
        is_result = is_last and len(other) == 1 and not context.in_condition[other.start]
        guards = {
            "a call between may change it": has_call and distance > 1 and len(other) <= 5,
            "each call may give another value": _may_differ(context, other),
            "assigned in between": code.spelled("=", ":=")[one.stop : other.start].any(),
            "the value of the chain": is_result,
        }
        claim = f"{quoted(context, other)} is tested twice"
        yield _violation(context, RepeatRule.IN_CHAIN, one, other, claim, guards, items=items)


def _items(context: DetectorContext) -> Iterator[Violation]:
    code, table = context.code, context.code.items
    group = 2 * table.collection_token + table.is_key
    for one, other, row, distance, items, repeats in _twins(
        context, group, table.first, table.stop
    ):
        rule = RepeatRule.KEY if table.is_key[row] else RepeatRule.ITEM
        opening, last = table.collection_token[row], other.stop - 1
        callee = code.invocations.callee_around[opening]
        is_set = code.spelling(opening - 1) == "in" or code.spelling(callee) == "isinstance"
        is_long_word = code.kind[last] == Kind.STRING and code.words.parts[code.word[last]] > 1
        is_copied = distance == repeats == 1 and items >= _FEWEST_ITEMS and is_long_word
        has_call = code.invocations.is_callee[other.start : other.stop].any()
        guards = {
            "its place gives an item meaning": rule == RepeatRule.ITEM
            and not (is_set or is_copied),
            "test data": rule == RepeatRule.ITEM and context.in_test[other.start],
            "each call may give another value": has_call,
            "in another collection": code.bracket[one.start] != code.bracket[other.start],
        }
        claim = f"{quoted(context, other)} stands twice"
        yield _violation(context, rule, one, other, claim, guards, items=items, repeats=repeats)


def _conditions(context: DetectorContext) -> Iterator[Violation]:
    code, table = context.code, context.code.conditions
    rows = np.flatnonzero(table.first < table.stop)
    for one, other, _, distance, items, _ in _twins(
        context, table.statement_token[rows], table.first[rows], table.stop[rows]
    ):
        may_have_changed = distance > 1 or context.model.rules.macros
        guards: Guards = {
            "each call may give another value": may_have_changed and _may_differ(context, other),
            "has no name": not _has_name(context, other),
            "assigns": code.spelled("=", ":=")[one.start : one.stop].any(),
        }
        claim = "this condition is tested already, so its branch never runs"
        yield _violation(context, RepeatRule.CONDITION, one, other, claim, guards, items=items)


def _branches(context: DetectorContext) -> Iterator[Violation]:
    """Yield each `else` that repeats the branch of its only condition, which is then useless."""
    code, table = context.code, context.code.conditions
    first, stop = table.branch_first, table.branch_stop
    hashes = context.text_hash(first, stop)
    same = (hashes[1:] == hashes[:-1]) & (table.statement_token[1:] == table.statement_token[:-1])
    same &= (table.first == table.stop)[1:] & run_starts(table.statement_token)[:-1]
    for row in np.flatnonzero(same & (first < stop)[1:]).tolist():
        one, other = range(first[row], stop[row]), range(first[row + 1], stop[row + 1])
        condition = range(table.first[row], table.stop[row])
        differs = deliberate_repeats.differs_unseen(context, condition, one, other)
        guards = {
            "empty": (code.kind[other.start : other.stop] == Kind.PUNCTUATION).all(),
            "a test may only try the condition": context.in_test[other.start],
            "a type or a comment differs": differs,
        }
        claim = "both branches are the same"
        yield _violation(context, RepeatRule.BRANCH, one, other, claim, guards)


def _methods(context: DetectorContext) -> Iterator[Violation]:
    code, table = context.code, context.code.definitions
    if context.model.rules.reopened:
        return
    is_plain = (table.body >= 0) & (table.flags & (Flag.DECORATED | Flag.PROTOTYPE) == 0)
    is_plain &= (table.role >= Role.FUNCTION) & (table.role <= Role.METHOD) & (table.scope >= 0)
    is_plain &= code.scopes.kind[table.scope] == ScopeKind.CLASS
    rows = np.flatnonzero(is_plain & ~context.compiled[code.document[table.token]])
    classes, starts = table.scope[rows], code.scopes.first[table.body[rows]]

    def column(position: int) -> int:
        module, token = context.locate(position)
        return module.stream.position(module.stream.start.item(token))[1]

    # A span runs up to the name, as what stands before that tells a static method from another.
    for one, other, row, _, items, _ in _twins(context, classes, starts, table.token[rows] + 1):
        margin = min(map(column, starts[classes == classes[row]].tolist()))
        is_nested = column(other.start) > margin or code.spelling(other.start - 2) == ":"
        guards = {"defined on a condition": is_nested or items == 2}
        claim = f"{quoted(context, other[-1:])} is defined twice, so the first is lost"
        yield _violation(context, RepeatRule.METHOD, one[-1:], other[-1:], claim, guards)
