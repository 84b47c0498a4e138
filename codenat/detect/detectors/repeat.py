"""The same operand, item, condition, branch or method twice, where two were meant."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from codenat.arrays import Hashes, Ints, combine, run_starts
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules import deliberate_repeats
from codenat.detect.rules.logic import chains, unevaluated
from codenat.detect.rules.variation import Variation, variation_of
from codenat.detect.rules.violations import Violation, proposals_of, quoted
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeKind

KIND, NETWORK, IS_DEFAULT = "repeat", "repeat", True
PAGE = Page(
    "Repeated code",
    "The same operand, item, condition, branch or method stands twice.",
    "return left.x === left.x && left.y === right.y;",
)
_MEASURES = "calls comparison logical arithmetic string constant adjacent same_line"
_COUNTS = "size items repeats"
_FEWEST_ITEMS = 4


class RepeatRule(IntEnum):
    OPERAND = 0
    ASSIGNMENT = 1
    IN_CHAIN = 2
    KEY = 3
    ITEM = 4
    CONDITION = 5
    BRANCH = 6
    METHOD = 7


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


def _hit(
    context: DetectorContext,
    rule: RepeatRule,
    one: range,
    other: range,
    claim: str,
    guards: dict[str, bool],
    **counts: float,
) -> Violation:
    """The later of the two is blamed."""
    code, tokens = context.code, slice(other.start, other.stop)
    words = [each for each in other if code.kind[each] in (Kind.NAME, Kind.STRING)]
    same_line = code.line[one.start] == code.line[other.start]
    between = slice(one.start, other.start)
    operator = code.spelling(one.stop) if rule == RepeatRule.OPERAND else ""
    is_logical = operator in (*code.keywords.conjunction, *code.keywords.disjunction)
    is_comparison = operator[:1] in ("=", "!", "<", ">", "i")
    on_first_line = [each for each in words if code.line[each] == code.line[other.start]]
    has_directive = code.kind[between] == Kind.LAYOUT
    variation = Variation.STEADY
    if rule not in (RepeatRule.BRANCH, RepeatRule.METHOD):
        variation = variation_of(context, other)
    # To ask a question twice is seldom meant, but to compare or subtract two results often is.
    is_asked = is_logical or rule in (RepeatRule.IN_CHAIN, RepeatRule.CONDITION)
    module, token = context.names.locate(other.start)
    return Violation(
        rule,
        on_first_line[-1] if on_first_line else other.start,
        other,
        claim,
        [] if same_line else [Clause("the other is on {line}", [], context.place_of(one.start))],
        None,
        {
            "calls": code.invocations.is_callee[tokens].any(),
            "comparison": is_comparison,
            "logical": is_logical,
            "arithmetic": bool(operator) and not (is_logical or is_comparison),
            "string": code.kind[other.stop - 1] == Kind.STRING,
            "constant": code.words.case[code.word[other.stop - 1]] == 2,
            "adjacent": other.start - one.stop <= 1,
            "same_line": same_line,
        },
        {"size": len(other), **counts},
        {
            "has side effects": bool(
                rule != RepeatRule.BRANCH
                and code.spelled("++", "--", "await", "yield", "<-", "=")[tokens].any()
            ),
            "reads from a stream": rule != RepeatRule.BRANCH
            and module.language.folder == "cpp"
            and code.spelling(other.start + 1) == ">>"
            and code.kind[other.stop - 1] == Kind.NAME,
            "not parsed": bool(code.unparsed[one.start : other.stop].any())
            or bool(module.damage.failed[token])
            or code.spelling(other.stop) == "!",
            "each time it may have another value": variation
            >= (Variation.VARIES if is_asked else Variation.OPAQUE),
            "never evaluated": bool(context.shared(unevaluated)[other.start]),
            "a preprocessor chooses": context.model.rules.macros and bool(has_directive.any()),
            **guards,
        },
        is_certain=rule in (RepeatRule.OPERAND, RepeatRule.CONDITION, RepeatRule.METHOD)
        and variation == Variation.STEADY
        and not module.damage.doubtful[token],
    )


def _may_differ(context: DetectorContext, span: range) -> bool:
    """A call without arguments depends on some state, and in C any call may."""
    code, tokens = context.code, slice(span.start, span.stop)
    is_bare = code.spelled("(")[tokens][:-1] & code.spelled(")")[tokens][1:]
    if context.model.rules.macros:
        return bool(code.invocations.is_callee[tokens].any())
    return bool(is_bare[-2:].any())


def _sides(context: DetectorContext) -> Iterator[Violation]:
    code, words = context.code, context.code.keywords
    for rule, table in (
        (RepeatRule.OPERAND, code.operations),
        (RepeatRule.ASSIGNMENT, code.assignments),
    ):
        same = context.text_hash(*table[:2]) == context.text_hash(*table[2:])
        same &= code.spelled(*(words.idle_operators if rule == RepeatRule.OPERAND else "="))[
            table.left_stop
        ]
        same &= context.wanted[table.right_first] | context.wanted[table.right_stop - 1]
        for a, b, c, d in np.transpose(table)[same].tolist():
            one, other, operator = range(a, b), range(c, d), code.spelling(b)
            guards = {
                "has no name": not (code.kind[c:d] == Kind.NAME).any(),
                "tests for NaN": deliberate_repeats.tests_for_nan(context, one, other),
                "makes a NaN": operator in ("/", "-")
                and (code.spelling(a) == "(" or (len(one) == 1 and context.model.rules.macros)),
                "tests an operator": deliberate_repeats.is_in_test(context, c),
                "each is a new object": code.spelling(a) in ("[", "{")
                or code.spelling(d - 1) == "}",
                "each call may give another value": _may_differ(context, other),
            }
            if rule == RepeatRule.OPERAND:
                claim = f"{quoted(context, other)} stands on both sides of `{operator}`"
                guards["coerces or clears"] = deliberate_repeats.coerces(context, one, other)
                guards["the operator is overloaded"] = deliberate_repeats.is_overloaded(
                    context, one, other
                )
            else:
                claim = f"{quoted(context, other)} is assigned to itself"
                is_local = code.scopes.kind[code.scope[a]] >= ScopeKind.FUNCTION
                guards["copies an outer name"] = len(one) == 1 and (
                    not is_local or code.role[a] == Role.KEY
                )
                guards["the assignment has an effect"] = deliberate_repeats.triggers(context, one)
            hit = _hit(context, rule, one, other, claim, guards)
            if rule == RepeatRule.OPERAND and deliberate_repeats.may_test_for_nan(
                context, one, other
            ):
                hit = hit._replace(is_certain=False)
            is_path = rule == RepeatRule.OPERAND and len(other) > 1
            meant = deliberate_repeats.counterpart(context, c) if is_path else None
            if meant and not code.spelled(meant)[c:d].any():  # Or `x > y` would become `y > y`.
                hit = hit._replace(span=range(c, c + 1), edit=(meant,), evidence=[verbatim(claim)])
            yield hit


def _twice(group: Ints, hashes: Hashes) -> Iterator[tuple[int, int, int, int]]:
    """Yield the rows of two equal spans in one group, with the group's size and its repeats."""
    order = np.lexsort((hashes, group))
    later = np.flatnonzero(~run_starts(combine(group, hashes)[order]))
    _, number, sizes = np.unique(group, return_inverse=True, return_counts=True)
    repeats = np.bincount(number[order[later]], minlength=len(sizes))
    # With more, repeating is what the list is for.
    for n in later[repeats[number[order[later]]] <= 2].tolist():
        own = number[order[n]]
        yield int(order[n - 1]), int(order[n]), int(sizes[own]), int(repeats[own])


def _in_chains(context: DetectorContext) -> Iterator[Violation]:
    found, code = context.shared(chains), context.code
    is_tested = code.inside(code.conditions.first, code.conditions.stop)
    for one, other, size, _ in _twice(found.chain, context.text_hash(found.first, found.stop)):
        a, b = (range(found.first[n], found.stop[n]) for n in (one, other))
        is_called = bool(code.invocations.is_callee[a.start : b.stop].any())
        guards = {"a call between may change it": is_called and other - one > 1 and len(b) <= 5}
        guards["each call may give another value"] = _may_differ(context, b)
        guards["assigned in between"] = bool(code.spelled("=", ":=")[a.stop : b.start].any())
        is_last = other + 1 == len(found.chain) or found.chain[other + 1] != found.chain[other]
        guards["the value of the chain"] = bool(is_last and len(b) == 1 and not is_tested[b.start])
        if size > 2:
            claim = f"{quoted(context, b)} is tested twice"
            yield _hit(context, RepeatRule.IN_CHAIN, a, b, claim, guards, items=size)


def _items(context: DetectorContext) -> Iterator[Violation]:
    items, code = context.code.items, context.code
    group = 2 * items.collection_token + items.is_key
    for one, other, size, repeats in _twice(group, context.text_hash(items.first, items.stop)):
        a, b = (range(items.first[n], items.stop[n]) for n in (one, other))
        rule, opening = (
            RepeatRule.KEY if items.is_key[other] else RepeatRule.ITEM,
            items.collection_token[one],
        )
        callee = code.invocations.callee_around[opening]
        is_set = code.spelling(opening - 1) == "in" or code.spelling(callee) == "isinstance"
        is_copied = other - one == repeats == 1 and size >= _FEWEST_ITEMS
        is_copied &= code.words.parts[code.word[b.stop - 1]] > 1
        is_copied &= code.kind[b.stop - 1] == Kind.STRING
        guards = {
            "its place gives an item meaning": rule == RepeatRule.ITEM
            and not (is_set or is_copied),
            "test data": rule == RepeatRule.ITEM and bool(context.in_test[b.start]),
            "each call may give another value": bool(
                code.invocations.is_callee[b.start : b.stop].any()
            ),
            "in another collection": code.bracket[a.start] != code.bracket[b.start],
        }
        claim = f"{quoted(context, b)} stands twice"
        yield _hit(context, rule, a, b, claim, guards, items=size, repeats=repeats)


def _branches(context: DetectorContext) -> Iterator[Violation]:
    table, code = context.code.conditions, context.code
    rows = np.flatnonzero(table.first < table.stop)
    first, stop = table.first[rows], table.stop[rows]
    for one, other, size, _ in _twice(table.statement_token[rows], context.text_hash(first, stop)):
        a, b = range(first[one], stop[one]), range(first[other], stop[other])
        guards = {
            "each call may give another value": _may_differ(context, b)
            and (other - one > 1 or context.model.rules.macros),
            "has no name": not (code.kind[b.start : b.stop] == Kind.NAME).any(),
        }
        guards["assigns"] = bool(code.spelled("=", ":=")[a.start : b.stop][: len(a)].any())
        claim = "this condition is tested already, so its branch never runs"
        yield _hit(context, RepeatRule.CONDITION, a, b, claim, guards, items=size)
    # Only an `else` that is its one condition's own branch again makes that condition useless.
    hashes = context.text_hash(table.branch_first, table.branch_stop)
    same = (hashes[1:] == hashes[:-1]) & (table.statement_token[1:] == table.statement_token[:-1])
    same &= (table.first == table.stop)[1:] & run_starts(table.statement_token)[:-1]
    for row in np.flatnonzero(same & (table.branch_stop - table.branch_first > 0)[1:]).tolist():
        a, b = (range(table.branch_first[n], table.branch_stop[n]) for n in (row, row + 1))
        guards = {"empty": not (code.kind[b.start : b.stop] != Kind.PUNCTUATION).any()}
        guards["a test may only try the condition"] = bool(context.in_test[b.start])
        condition = range(table.first[row], table.stop[row])
        guards["a type or a comment differs"] = deliberate_repeats.differs_unseen(
            context, condition, a, b
        )
        yield _hit(context, RepeatRule.BRANCH, a, b, "both branches are the same", guards)


def _methods(context: DetectorContext) -> Iterator[Violation]:
    code, table = context.code, context.code.definitions
    is_plain = (table.body >= 0) & (table.flags & (Flag.DECORATED | Flag.PROTOTYPE) == 0)
    is_plain &= (table.role >= Role.FUNCTION) & (table.role <= Role.METHOD) & (table.scope >= 0)
    is_plain &= (code.scopes.kind[table.scope] == ScopeKind.CLASS) & ~context.compiled[
        code.document[table.token]
    ]
    rows = np.flatnonzero(is_plain & (not context.model.rules.reopened))
    tokens, starts = table.token[rows], code.scopes.first[table.body[rows]]
    # What stands before the name tells a static method from its namesake.
    for one, other, _, _ in _twice(table.scope[rows], context.text_hash(starts, tokens + 1)):
        document, token = code.locate(int(starts[other]))
        stream, own = code.streams[document], starts[table.scope[rows] == table.scope[rows[other]]]
        columns = [stream.position(stream.start[each - starts[other] + token])[1] for each in own]
        column = stream.position(stream.start[token])[1]
        is_nested = (
            column > min(columns) or len(own) == 2 or code.spelling(int(starts[other]) - 2) == ":"
        )
        a, b = (range(tokens[n], tokens[n] + 1) for n in (one, other))
        claim = f"{quoted(context, b)} is defined twice, so the first is lost"
        yield _hit(context, RepeatRule.METHOD, a, b, claim, {"defined on a condition": is_nested})


def propose(context: DetectorContext) -> Proposals:
    rules = (_sides, _in_chains, _items, _branches, _methods)
    return proposals_of(
        context, KIND, (n for rule in rules for n in rule(context)), OFFSETS, _MEASURES, _COUNTS
    )
