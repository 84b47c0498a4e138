"""A condition that cannot hold or cannot fail, and a result that is not of the declared type."""

from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules import logic
from codenat.detect.rules.violations import Violation, proposals_of, quoted
from codenat.syntax.stream import Kind

KIND, NETWORK, IS_DEFAULT = "contradiction", "contradiction", True
PAGE = Page(
    "Contradiction",
    "A condition cannot hold or cannot fail, or a result is not of the declared type.",
    'if mode != "read" or mode != "write":\n    raise ValueError(mode)',
)
_MEASURES = "calls literals is_and in_condition"
_REACH = 3  # Operands.


class ContradictionRule(IntEnum):
    TWO_VALUES = 0
    NULL_USED = 1
    EMPTY_RANGE = 2
    EQUAL_AND_ORDERED = 3
    BARE_LITERAL = 4
    RESULT = 5
    BOTH_WAYS = 6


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


class _Operands:
    def __init__(self, context: DetectorContext) -> None:
        self._context, self._chains = context, context.shared(logic.chains)
        self._tests = logic.tests_of(context, self._chains.first, self._chains.stop)
        conditions = context.code.conditions
        self._in_condition = context.code.inside(conditions.first, conditions.stop)

    def hits(self) -> Iterator[Violation]:
        context, code, chains, tests = self._context, self._context.code, self._chains, self._tests
        for gap in range(1, _REACH + 1):
            one = np.flatnonzero(chains.chain[gap:] == chains.chain[:-gap])
            other, length = one + gap, tests.stop[one] - tests.first[one]
            same = (tests.subject[one] == tests.subject[other]) & (tests.form[one] != logic.OTHER)
            for row in one[same & (tests.form[other] != logic.OTHER)].tolist():
                yield from self._of_one_subject(row, row + gap)
            # The next operand opens the subject, which is null whenever that operand is reached.
            after = np.minimum(tests.first[other] + length, code.size - 1)
            opened = context.text_hash(tests.first[other], after) == tests.subject[one]
            opened &= code.spelled(*code.semantics.accessors[:1], "->")[after] & (
                after < chains.stop[other]
            )
            is_null = np.where(chains.is_and[one], tests.is_null[one], tests.is_present[one])
            for row in one[opened & is_null & (gap == 1)].tolist():
                subject = quoted(context, range(tests.first[row], tests.stop[row]))
                is_truth = tests.form[row] in (logic.TRUE, logic.FALSE)
                hit = self._hit(
                    ContradictionRule.NULL_USED,
                    row,
                    row + 1,
                    f"{subject} is used only when it is null",
                )
                # A string, a list or an optional value may be false and still have members.
                may_be_empty = is_truth and (
                    context.model.rules.imports != "path"
                    and code.spelling(tests.first[row + 1] + tests.stop[row] - tests.first[row])
                    != "->"
                )
                yield hit._replace(
                    guards={
                        **hit.guards,
                        "false but not null": bool(may_be_empty) or context.model.rules.reopened,
                    }
                )
        rows = (
            np.flatnonzero(
                (chains.chain[1:] == chains.chain[:-1]) & (tests.form[:-1] == logic.EQUAL)
            )
            + 1
        )
        is_literal = (code.kind[chains.first[rows]] == Kind.STRING) & (
            chains.stop[rows] - chains.first[rows] == 1
        )
        is_literal &= self._in_condition[chains.first[rows]] & (
            code.kind[tests.value_first[rows - 1]] == Kind.STRING
        )
        for row in rows[is_literal].tolist():
            literal = quoted(context, range(chains.first[row], chains.stop[row]))
            hit = self._hit(
                ContradictionRule.BARE_LITERAL,
                row - 1,
                row,
                f"{literal} is compared with nothing, so it is always true",
            )
            yield hit._replace(
                span=range(chains.first[row], chains.stop[row]), edit=None, evidence=[]
            )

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
        with suppress(ValueError):
            return float("".join(map(self._context.code.spelling, self._value(row))))
        return None

    def _of_one_subject(self, one: int, other: int) -> Iterator[Violation]:
        context, tests, is_and = self._context, self._tests, self._chains.is_and[one]
        subject = quoted(context, range(tests.first[one], tests.stop[one]))
        forms, (a, b) = (tests.form[one], tests.form[other]), map(self._value, (one, other))
        hashes = context.text_hash(np.array([a.start, b.start]), np.array([a.stop, b.stop]))
        outcome = "never holds" if is_and else "always holds"
        strict = logic.EQUAL if is_and else logic.UNEQUAL
        if (
            forms == (strict, strict)
            and hashes[0] != hashes[1]
            and self._is_fixed(one)
            and self._is_fixed(other)
        ):
            values = f"{quoted(context, a)} and {quoted(context, b)}"
            claim = f"this {outcome}: {subject} cannot be both {values}"
            yield self._hit(ContradictionRule.TWO_VALUES, one, other, claim)
        elif hashes[0] == hashes[1] and set(forms) in (
            {logic.EQUAL, logic.UNEQUAL},
            {logic.TRUE, logic.FALSE},
        ):
            operators = {len(context.code.spelling(tests.stop[n])) for n in (one, other)}
            if len(operators) == 1 or logic.TRUE in forms:  # `==` and `!==` are no opposites.
                yield self._hit(
                    ContradictionRule.BOTH_WAYS,
                    one,
                    other,
                    f"this {outcome}: it tests {subject} both ways",
                )._replace(edit=None, evidence=[])
        elif forms == (logic.ORDERED, logic.ORDERED):
            signs = [context.code.spelling(tests.stop[n])[0] for n in (one, other)]
            bounds = dict(zip(signs, map(self._number, (one, other)), strict=True))
            below, above = bounds.get("<"), bounds.get(">")
            if (
                below is not None
                and above is not None
                and below != above
                and (below < above) == is_and
            ):
                yield self._hit(
                    ContradictionRule.EMPTY_RANGE,
                    one,
                    other,
                    f"this {outcome}, whatever {subject} is",
                )
        elif (
            is_and
            and set(forms) == {logic.EQUAL, logic.ORDERED}
            and self._is_fixed(one)
            and self._is_fixed(other)
        ):
            claim = f"{subject} has one value here, so the other test is always the same"
            yield self._hit(ContradictionRule.EQUAL_AND_ORDERED, one, other, claim)

    def _hit(self, rule: ContradictionRule, one: int, other: int, claim: str) -> Violation:
        """The other operator is the likeliest repair."""
        code, chains, words = self._context.code, self._chains, self._context.code.keywords
        position, is_and = int(chains.first[other]) - 1, bool(chains.is_and[one])
        own, opposite = (words.conjunction, words.disjunction)[:: 1 if is_and else -1]
        tokens, operator = slice(chains.first[one], chains.stop[other]), code.spelling(position)
        is_called = bool(
            code.invocations.is_callee[self._tests.first[one] : self._tests.stop[one]].any()
        )
        kinds = {code.kind[self._tests.value_stop[n] - 1] for n in (one, other)}
        return Violation(
            rule,
            position,
            range(position, position + 1),
            claim,
            [verbatim(claim)],
            (opposite[own.index(operator)],) if operator in own else None,
            {
                "calls": is_called,
                "literals": kinds <= {Kind.NUMBER, Kind.STRING},
                "is_and": is_and,
                "in_condition": self._in_condition[position],
            },
            guards={
                "has side effects": bool(code.spelled("++", "--", "=", ":=")[tokens].any()),
                "each call may give another value": logic.may_vary(
                    self._context, range(tokens.start, tokens.stop)
                ),
                "a call between may change it": other - one > 1
                and bool(code.invocations.is_callee[chains.stop[one] : chains.first[other]].any()),
                "not parsed": bool(code.unparsed[tokens].any()),
                "never evaluated": bool(self._context.shared(logic.unevaluated)[position]),
            },
            is_certain=rule != ContradictionRule.EQUAL_AND_ORDERED,
        )


def _results(context: DetectorContext) -> Iterator[Violation]:
    """A truth value where a pointer is declared, or another value where a truth value is."""
    code, words, table = context.code, context.code.keywords, context.code.definitions
    at = (
        np.flatnonzero(code.spelled(*words.returns) & (code.kind == Kind.KEYWORD) & context.wanted)
        + 1
    )
    row = code.scopes.definition[code.function[code.scope[at]]]
    at, row = at[row >= 0], row[row >= 0]
    is_negative = code.spelled("-")[at] & (code.kind[code.around(at, 1)] == Kind.NUMBER)
    stop = code.around(at, 1 + is_negative)
    is_pointer = code.spelled("*")[table.token[row] - 1] & context.model.rules.macros
    is_truth = code.spelled(*words.boolean_types)[table.type_first[row]] & ~is_pointer
    is_truth &= (table.type_stop - table.type_first)[row] == 1
    is_truth &= ~code.spelled("*", "&")[code.around(table.type_stop[row], 0)]
    is_other = code.spelled(*words.null)[at] | is_negative | code.spelled("-1")[at]
    is_wrong = (is_truth & is_other) | (is_pointer & code.spelled(*words.booleans)[at])
    for n in np.flatnonzero(is_wrong & code.spelled(";")[stop] & ~code.unparsed[at]).tolist():
        span, name = range(at[n], stop[n]), int(table.token[row[n]])
        declared = "a pointer" if is_pointer[n] else f"`{code.spelling(table.type_first[row[n]])}`"
        clause = Clause(
            "`{}` is declared on {line} to return {}",
            [code.spelling(name), declared],
            context.place_of(name),
        )
        edit = words.null[0] if is_pointer[n] else words.booleans[1]
        claim = f"{quoted(context, span)} is not of the declared type"
        yield Violation(ContradictionRule.RESULT, span.start, span, claim, [clause], (edit,))


def propose(context: DetectorContext) -> Proposals:
    hits = (hit for rule in (_Operands(context).hits(), _results(context)) for hit in rule)
    return proposals_of(context, KIND, hits, OFFSETS, _MEASURES)
