"""A condition that cannot hold or cannot fail, and a result that is not of the declared type."""

from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules import logic
from codenat.detect.rules.variation import Variation, variation_of
from codenat.detect.rules.violations import Violation, proposals_of, quoted
from codenat.syntax.stream import Kind

KIND, NETWORK, IS_DEFAULT = "contradiction", "contradiction", True
PAGE = Page(
    "Contradiction",
    "A condition cannot hold or cannot fail, or a result is not of the declared type.",
    'if mode != "read" or mode != "write":\n    raise ValueError(mode)',
)


class ContradictionRule(IntEnum):
    """What contradicts itself."""

    TWO_VALUES = 0  # `x == 1 and x == 2`
    NULL_USED = 1  # `x == null && x.size`
    EMPTY_RANGE = 2  # `x < 1 and x > 4`
    EQUAL_AND_ORDERED = 3  # `x == 1 and x < 5`
    BARE_LITERAL = 4  # `x == "a" or "b"`
    RESULT = 5  # `return false`, where a pointer is declared.
    BOTH_WAYS = 6  # `x or not x`


OFFSETS: dict[int, float] = {
    ContradictionRule.TWO_VALUES: 3.0,
    ContradictionRule.NULL_USED: 3.0,
    ContradictionRule.EMPTY_RANGE: 3.0,
    ContradictionRule.EQUAL_AND_ORDERED: 1.0,
    ContradictionRule.BARE_LITERAL: 3.0,
    ContradictionRule.RESULT: -0.8,
    ContradictionRule.BOTH_WAYS: 2.5,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""

_MEASURES = "calls literals is_and in_condition"
_REACH = 3  # Operands.
_OPPOSITE_FORMS = ({logic.EQUAL, logic.UNEQUAL}, {logic.TRUE, logic.FALSE})


def propose(context: DetectorContext) -> Proposals:
    """Propose the operands of `and` and `or` that clash, and the results of the wrong type."""
    violations = [*_Operands(context).violations(), *_results(context)]
    return proposals_of(context, KIND, violations, OFFSETS, _MEASURES)


class _Operands:
    """The operands of all chains of `and` or `or`. `one`, `other` and `row` each index one."""

    def __init__(self, context: DetectorContext) -> None:
        self._context, self._chains = context, context.shared(logic.chains)
        self._tests = logic.tests_of(context, self._chains.first, self._chains.stop)

    def violations(self) -> Iterator[Violation]:
        yield from self._same_subjects(gap=1)
        yield from self._nulls_used()
        for gap in range(2, _REACH + 1):
            yield from self._same_subjects(gap)
        yield from self._bare_literals()

    def _same_subjects(self, gap: int) -> Iterator[Violation]:
        """Yield the clashes between two tests of one thing that stand `gap` operands apart."""
        chain, tests = self._chains.chain, self._tests
        is_simple = tests.form != logic.OTHER
        is_pair = (chain[gap:] == chain[:-gap]) & (tests.subject[gap:] == tests.subject[:-gap])
        for row in np.flatnonzero(is_pair & is_simple[gap:] & is_simple[:-gap]).tolist():
            if violation := self._clash(row, row + gap):
                yield violation

    def _nulls_used(self) -> Iterator[Violation]:
        """Yield the operands that ask for a member of what is null whenever they are reached."""
        context, code, chains, tests = self._context, self._context.code, self._chains, self._tests
        rules = context.model.rules
        one = np.flatnonzero(chains.chain[1:] == chains.chain[:-1])
        other, length = one + 1, tests.stop[one] - tests.first[one]
        accessor = np.minimum(tests.first[other] + length, code.size - 1)
        is_used = context.text_hash(tests.first[other], accessor) == tests.subject[one]
        is_used &= code.spelled(*code.semantics.accessors[:1], "->")[accessor]
        is_used &= accessor < chains.stop[other]
        is_used &= np.where(chains.is_and[one], tests.is_null[one], tests.is_present[one])
        for row, at in zip(one[is_used].tolist(), accessor[is_used].tolist(), strict=True):
            claim = f"{self._subject(row)} is used only when it is null"
            violation = self._violation(ContradictionRule.NULL_USED, row, row + 1, claim)
            # A string, a list or an optional value may be false and still have members.
            is_truth = tests.form[row] in (logic.TRUE, logic.FALSE)
            may_be_empty = is_truth and rules.imports != "path" and code.spelling(at) != "->"
            yield violation.with_guards({"false but not null": may_be_empty or rules.reopened})

    def _bare_literals(self) -> Iterator[Violation]:
        """Yield the strings that are an operand alone, after a comparison with another string."""
        context, code, chains, tests = self._context, self._context.code, self._chains, self._tests
        is_followed = chains.chain[1:] == chains.chain[:-1]
        rows = np.flatnonzero(is_followed & (tests.form[:-1] == logic.EQUAL)) + 1
        first = chains.first[rows]
        is_literal = (code.kind[first] == Kind.STRING) & (chains.stop[rows] - first == 1)
        is_literal &= code.kind[tests.value_first[rows - 1]] == Kind.STRING
        for row in rows[is_literal & context.in_condition[first]].tolist():
            span = range(chains.first[row], chains.stop[row])
            claim = f"{quoted(context, span)} is compared with nothing, so it is always true"
            violation = self._violation(ContradictionRule.BARE_LITERAL, row - 1, row, claim)
            yield violation._replace(span=span, edit=None, evidence=[])

    def _clash(self, one: int, other: int) -> Violation | None:
        """Return the violation of two tests of one subject, if they cannot both be meant."""
        context, tests, is_and = self._context, self._tests, self._chains.is_and[one]
        subject, outcome = self._subject(one), "never holds" if is_and else "always holds"
        forms = {tests.form[one], tests.form[other]}
        hashes = context.text_hash(tests.value_first[[one, other]], tests.value_stop[[one, other]])
        is_same_value = hashes[0] == hashes[1]
        are_fixed = self._is_fixed(one) and self._is_fixed(other)

        if forms == {logic.EQUAL if is_and else logic.UNEQUAL} and are_fixed and not is_same_value:
            values = " and ".join(quoted(context, self._value(row)) for row in (one, other))
            claim = f"this {outcome}: {subject} cannot be both {values}"
            return self._violation(ContradictionRule.TWO_VALUES, one, other, claim)
        # `==` and `!==` are no opposites.
        are_matched = logic.TRUE in forms or len(self._operator(one)) == len(self._operator(other))
        if forms in _OPPOSITE_FORMS and is_same_value and are_matched:
            claim = f"this {outcome}: it tests {subject} both ways"
            violation = self._violation(ContradictionRule.BOTH_WAYS, one, other, claim)
            return violation._replace(edit=None, evidence=[])
        if forms == {logic.ORDERED} and self._is_empty_range(one, other):
            claim = f"this {outcome}, whatever {subject} is"
            return self._violation(ContradictionRule.EMPTY_RANGE, one, other, claim)
        if forms == {logic.EQUAL, logic.ORDERED} and is_and and are_fixed:
            claim = f"{subject} has one value here, so the other test is always the same"
            return self._violation(ContradictionRule.EQUAL_AND_ORDERED, one, other, claim)
        return None

    def _subject(self, row: int) -> str:
        """Return what a test is about, in backticks."""
        return quoted(self._context, range(self._tests.first[row], self._tests.stop[row]))

    def _operator(self, row: int) -> str:
        return self._context.code.spelling(self._tests.stop[row])

    def _value(self, row: int) -> range:
        return range(self._tests.value_first[row], self._tests.value_stop[row])

    def _is_fixed(self, row: int) -> bool:
        """Whether a test compares with a literal or a constant."""
        code, value = self._context.code, self._value(row)
        is_plain = len(value) > 0 and code.chain_start[value[-1]] == value[0]
        last = value.stop - 1
        is_constant = code.kind[last] == Kind.NAME and code.words.case[code.word[last]] == 2
        return bool(is_plain and (is_constant or code.kind[last] in (Kind.NUMBER, Kind.STRING)))

    def _number(self, row: int) -> float | None:
        """Return the number that a test compares with, if it is one."""
        with suppress(ValueError):
            return float("".join(map(self._context.code.spelling, self._value(row))))
        return None

    def _is_empty_range(self, one: int, other: int) -> bool:
        """Whether no number lies within two bounds that `and` joins, or outside two of `or`."""
        bounds = {self._operator(row)[0]: self._number(row) for row in (one, other)}
        below, above = bounds.get("<"), bounds.get(">")
        if below is None or above is None or below == above:
            return False
        return (below < above) == bool(self._chains.is_and[one])

    def _violation(self, rule: ContradictionRule, one: int, other: int, claim: str) -> Violation:
        """Return a violation that blames the `and` or `or`, and suggests the other of the two."""
        context, code, chains, tests = self._context, self._context.code, self._chains, self._tests
        position, is_and = int(chains.first[other]) - 1, bool(chains.is_and[one])
        ands, ors = code.keywords.conjunction, code.keywords.disjunction
        alike, opposite = (ands, ors) if is_and else (ors, ands)
        operator, is_callee = code.spelling(position), code.invocations.is_callee
        tokens = slice(chains.first[one], chains.stop[other])
        variation = variation_of(context, range(tokens.start, tokens.stop))
        calls_between = is_callee[chains.stop[one] : chains.first[other]].any()
        value_kinds = {code.kind[tests.value_stop[row] - 1] for row in (one, other)}
        return Violation(
            rule,
            position,
            range(position, position + 1),
            claim,
            evidence=[verbatim(claim)],
            edit=(opposite[alike.index(operator)],) if operator in alike else None,
            measures={
                "calls": is_callee[tests.first[one] : tests.stop[one]].any(),
                "literals": value_kinds <= {Kind.NUMBER, Kind.STRING},
                "is_and": is_and,
                "in_condition": context.in_condition[position],
            },
            guards={
                "has side effects": code.spelled("++", "--", "=", ":=")[tokens].any(),
                "each call may give another value": variation == Variation.VARIES,
                "a call between may change it": other - one > 1 and calls_between,
                "not parsed": code.unparsed[tokens].any(),
                "never evaluated": context.shared(logic.unevaluated)[position],
            },
            is_certain=rule != ContradictionRule.EQUAL_AND_ORDERED,
        )


def _results(context: DetectorContext) -> Iterator[Violation]:
    """Yield each truth value that is returned for a pointer, and null or -1 for a truth value."""
    code, keywords, table = context.code, context.code.keywords, context.code.definitions
    is_return = code.spelled(*keywords.returns) & (code.kind == Kind.KEYWORD)
    at = np.flatnonzero(is_return & context.wanted) + 1
    function = code.scopes.definition[context.function_at(at)]
    at, function = at[function >= 0], function[function >= 0]
    names, type_first = table.token[function], table.type_first[function]

    wants_pointer = code.spelled("*")[names - 1] & context.model.rules.macros
    wants_truth = code.spelled(*keywords.boolean_types)[type_first] & ~wants_pointer
    wants_truth &= table.type_stop[function] - type_first == 1
    wants_truth &= ~code.spelled("*", "&")[code.around(table.type_stop[function], 0)]
    is_negative = code.spelled("-")[at] & (code.kind[code.around(at, 1)] == Kind.NUMBER)
    stop = code.around(at, 1 + is_negative)
    is_failure = code.spelled(*keywords.null)[at] | is_negative | code.spelled("-1")[at]
    is_wrong = (wants_truth & is_failure) | (wants_pointer & code.spelled(*keywords.booleans)[at])

    for row in np.flatnonzero(is_wrong & code.spelled(";")[stop] & ~code.unparsed[at]).tolist():
        span, name = range(at[row], stop[row]), int(names[row])
        declared = "a pointer" if wants_pointer[row] else f"`{code.spelling(type_first[row])}`"
        declaration = Clause(
            "`{}` is declared on {line} to return {}",
            [code.spelling(name), declared],
            context.place_of(name),
        )
        yield Violation(
            ContradictionRule.RESULT,
            span.start,
            span,
            claim=f"{quoted(context, span)} is not of the declared type",
            evidence=[declaration],
            edit=(keywords.null[0] if wants_pointer[row] else keywords.booleans[1],),
        )
