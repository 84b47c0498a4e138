"""A value that is lost while a look-alike is used, and a check that guards another variable."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from codenat.arrays import Bools, Ints, ranges
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import opposites
from codenat.detect.evidence import Clause
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules import logic
from codenat.detect.rules.violations import Violation, proposals_of, quoted, source_of
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeKind

KIND, NETWORK, IS_DEFAULT = "unused", "unused", False
PAGE = Page(
    "Lost value",
    "A value is overwritten or never read, or one variable is checked and another is used.",
    "cleaned = strip_tags(comment)\nsave(comment)",
)
_MEASURES = """likeness same_value first_is_literal calls member same_receiver same_type in_value
    checked_before meant_checked exits same_use sole_argument"""
_COUNTS = "distance size reads"
_REACH = 4  # Assignments.
_LONGEST_BRANCH = 40


class UnusedRule(IntEnum):
    OVERWRITTEN = 0
    UNREAD = 1
    CHECKS_OTHER = 2
    GUARDS_OTHER = 3


OFFSETS: dict[int, float] = {
    UnusedRule.OVERWRITTEN: -1.2,
    UnusedRule.UNREAD: -1.6,
    UnusedRule.CHECKS_OTHER: 1.0,
    UnusedRule.GUARDS_OTHER: 0.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""


def _ends_statement(context: DetectorContext) -> Bools:
    code = context.code
    return code.spelled(";") | code.spelled("<new line>")


def _overwritten(context: DetectorContext) -> Iterator[Violation]:
    """One target twice in a run of assignments that never reads it."""
    code, table = context.code, context.code.assignments
    order = np.argsort(table.left_first, kind="stable")
    first, stop, value, end = (each[order] for each in table)
    is_plain = code.spelled("=")[stop] & (code.chain_start[stop - 1] == first)
    is_plain &= ~code.spelled(*code.keywords.tests, "unless", "while")[end]  # As in `a = b if c`.
    opens = code.spelled(";", "{", "}") | (code.kind == Kind.LAYOUT)
    is_next = (end[:-1] + 1 == first[1:]) & _ends_statement(context)[end[:-1]] & is_plain[1:]
    is_next &= ~code.ends_segment[end[:-1]] & ~code.ends_segment[end[:-1] + 1]
    run = np.cumsum(np.append(True, ~is_next))[: len(first)]
    hashes, values = context.text_hash(first, stop), context.text_hash(value, end)
    for gap in range(1, _REACH + 1):
        same = (run[gap:] == run[:-gap]) & (hashes[gap:] == hashes[:-gap]) & is_plain[:-gap]
        for one in np.flatnonzero(same & opens[first[:-gap] - 1]).tolist():
            other, target = one + gap, range(first[one], stop[one])
            between = np.r_[end[one] : first[other], stop[other] : end[other]]
            names = [each for each in target if code.kind[each] <= Kind.KEYWORD]
            index = code.word[names[1:] if code.spelling(target[-1]) == "]" else []]
            is_called = bool(code.invocations.is_callee[between].any())
            is_local = (
                len(target) == 1
                and code.scopes.kind[code.bindings.home[code.bindings.of[target[0]]]]
                >= ScopeKind.FUNCTION
            )
            is_literal = end[one] - value[one] <= 2 and code.kind[value[one]] != Kind.NAME
            is_default = is_literal and (is_local or code.kind[value[other]] <= Kind.KEYWORD)
            span = range(first[other], stop[other])
            blamed = max((n for n in span if code.kind[n] <= Kind.STRING), default=span.start)
            name = code.word[[n for n in names if code.spelling(n + 1) == "["][:1] or names[-1:]]
            yield Violation(
                UnusedRule.OVERWRITTEN,
                blamed,
                span,
                f"{quoted(context, span)} is assigned twice",
                [Clause("the value from {line} is never read", [], context.place_of(target.start))],
                None,
                {
                    "same_value": values[one] == values[other],
                    "first_is_literal": is_literal,
                    "calls": code.invocations.is_callee[value[one] : end[one]].any(),
                    "member": len(target) > 1,
                    "exits": is_called,
                },
                {"distance": gap, "size": len(target)},
                {
                    "a default": bool(is_default),
                    "the same statement again": is_local and values[one] == values[other],
                    "a call may use the object": len(target) > 1 and is_called,
                    "`super` reads it": bool(
                        code.spelled(*context.model.rules.supers)[between].any()
                    ),
                    "read in between": bool(np.isin(code.word[between], [*name, *index]).any()),
                    "a call may read it": is_called and not is_local and gap > 1,
                    "has side effects": bool(
                        code.spelled("++", "--", "(")[target.start : target.stop].any()
                    ),
                    "appends": code.spelling(target[-1] - 1) == "["
                    and code.spelling(target[-1]) == "]",
                    "a name for nothing": code.spelling(target[-1]).strip("$") in ("_", "ignore"),
                    "tests a setter": bool(context.in_test[blamed]) and len(target) > 1,
                },
            )


def _unread(context: DetectorContext) -> Iterator[Violation]:
    """A variable is made from another and never read, and the other is used instead."""
    code, table, bindings = context.code, context.code.definitions, context.code.bindings
    function = code.function[table.scope]
    is_lost = (table.role == Role.VARIABLE) & (table.binding == np.arange(len(function)))
    is_lost &= (bindings.reads[:-1] == 0) & (table.flags & Flag.ELEMENT == 0) & (table.body < 0)
    is_lost &= (code.scopes.kind[function] == ScopeKind.FUNCTION) & (
        code.scopes.kind[table.scope] != ScopeKind.CLASS
    )
    is_lost &= code.words.underscored[code.word[table.token]] == 0
    rows = np.flatnonzero(is_lost)
    end = code.scopes.stop[function[rows]]
    rows = rows[context.count_within(code.word[table.token[rows]], table.token[rows] + 1, end) == 0]
    owner, source = ranges(
        table.value_first[rows], np.minimum(table.value_stop[rows], table.value_first[rows] + 30)
    )
    is_variable = code.has_role(Role.VARIABLE, Role.PARAMETER)[bindings.first[bindings.of[source]]]
    is_variable &= (code.role[source] == Role.USE) & ~code.spelled(*code.semantics.receivers)[
        source
    ]
    rows, source = rows[owner[is_variable]], source[is_variable]
    _, use = context.neighbours(table.value_stop[rows] - 1, code.word[source])
    is_used = (use >= 0) & (bindings.of[use] == bindings.of[source]) & (code.role[use] == Role.USE)
    is_used &= use < code.scopes.stop[table.scope[rows]]
    rows, source, use = rows[is_used], source[is_used], use[is_used]
    lost = table.token[rows]
    likeness = code.words.likeness(code.word[lost], code.words, code.word[use])
    for n, (position, token) in enumerate(zip(use.tolist(), lost.tolist(), strict=True)):
        name, types = code.spelling(token), bindings.type[[rows[n], bindings.of[position]]]
        yield Violation(
            UnusedRule.UNREAD,
            position,
            range(position, position + 1),
            f"`{name}` is never used",
            [
                Clause(
                    "`{}` is made from `{}` on {line} and never used",
                    [name, code.spelling(position)],
                    context.place_of(token),
                )
            ],
            (name,),
            {
                "likeness": likeness[n],
                "same_type": types[0] == types[1] != 0,
                "same_use": code.word[position + 1] == code.word[source[n] + 1],
                "member": code.role[position + 2] == Role.MEMBER,
                "sole_argument": code.spelling(source[n] - 1) + code.spelling(source[n] + 1)
                == "()",
                "calls": code.invocations.is_callee[
                    table.value_first[rows[n]] : table.value_stop[rows[n]]
                ].any(),
            },
            {
                "distance": code.line[position] - code.line[token],
                "size": table.value_stop[rows[n]] - table.value_first[rows[n]],
                "reads": bindings.reads[bindings.of[position]],
            },
            {
                "of another type": bool(types.all() and types[0] != types[1]),
                "no look-alike": not likeness[n],
                "its destructor may do the work": context.model.rules.macros,
            },
            unused_variable=code.locate(token)[1],
        )


class _Checks:
    """Conditions that only ask whether one variable or member is null."""

    def __init__(self, context: DetectorContext) -> None:
        self._context, code, table = context, context.code, context.code.conditions
        rows = np.flatnonzero(table.first < table.stop)
        tests = logic.tests_of(context, table.first[rows], table.stop[rows])
        kept = (tests.is_null | tests.is_present) & (code.kind[tests.stop - 1] == Kind.NAME)
        self._rows, self._tests = rows[kept], logic.Tests(*(each[kept] for each in tests))
        self._function: Ints = code.function[code.scope[self._tests.first]]

    def _is_checked(self, n: int, subject: np.uint64, before: bool) -> bool:
        near = slice(max(n - 8, 0), n) if before else slice(n + 1, n + 4)
        same = (self._tests.subject[near] == subject) & (self._function[near] == self._function[n])
        return bool(same.any())

    def _hit(
        self, rule: UnusedRule, n: int, meant: range, clause: Clause, **more: float
    ) -> Violation:
        context, code, tests = self._context, self._context.code, self._tests
        span, branch = (
            range(tests.first[n], tests.stop[n]),
            code.conditions.branch_first[self._rows[n]],
        )
        one, other = code.word[[span[-1]]], code.word[[meant[-1]]]
        hashes = context.text_hash(
            np.array([meant.start, meant.start, span.start]),
            np.array([meant.stop, meant.stop - 1, span.stop - 1]),
        )
        types = code.bindings.type[code.bindings.of[[span[-1], meant[-1]]]]
        measures = {
            "likeness": code.words.likeness(one, code.words, other)[0],
            "member": len(span) > 1,
            "same_receiver": len(span) > 1 and hashes[1] == hashes[2],
            "same_type": types[0] == types[1] != 0,
            "checked_before": self._is_checked(n, tests.subject[n], before=True),
            "meant_checked": self._is_checked(n, hashes[0], before=rule == UnusedRule.GUARDS_OTHER),
            "exits": code.spelled(*code.keywords.exits)[branch : branch + 3].any(),
            "first_is_literal": tests.form[n] in (logic.EQUAL, logic.UNEQUAL),
        }
        claim = f"{quoted(context, span)} is checked in place of {quoted(context, meant)}"
        return Violation(
            rule, span[-1], span, claim, [clause], (source_of(context, meant),), measures | more
        )

    def after_assignments(self) -> Iterator[Violation]:
        context, code, tests, table = (
            self._context,
            self._context.code,
            self._tests,
            self._context.code.assignments,
        )
        definitions = code.definitions
        is_new = (definitions.value_first < definitions.value_stop) & (
            definitions.role == Role.VARIABLE
        )
        first = np.append(table.left_first, definitions.token[is_new])
        stop = np.append(table.left_stop, definitions.token[is_new] + 1)
        value = np.append(table.right_first, definitions.value_first[is_new])
        end = np.append(table.right_stop, definitions.value_stop[is_new])
        ending = np.full(code.size + 1, -1)
        ending[end] = np.arange(len(end))
        statement = code.conditions.statement_token[self._rows]
        row = np.where(_ends_statement(context)[statement - 1], ending[statement - 1], -1)
        for n in np.flatnonzero((row >= 0) & tests.is_null & context.wanted[tests.first]).tolist():
            target, checked = range(first[row[n]], stop[row[n]]), int(tests.stop[n]) - 1
            if code.spelling(end[row[n]] - 1) != ")" or code.kind[target[-1]] != Kind.NAME:
                continue
            is_own = (code.word[target.start : target.stop] == code.word[checked]).any()
            if is_own or code.chain_start[target[-1]] != target.start:
                continue
            clause = Clause(
                "{} is assigned on {line} and not checked",
                [quoted(context, target)],
                context.place_of(target.start),
            )
            in_value = (code.word[value[row[n]] : end[row[n]]] == code.word[checked]).any()
            hit = self._hit(UnusedRule.CHECKS_OTHER, n, target, clause, in_value=in_value)
            measures, own = hit.measures, self._rows[n]
            branch = slice(code.conditions.branch_first[own], code.conditions.branch_stop[own])
            is_related = measures["likeness"] or measures["same_receiver"]
            if is_related and measures["exits"]:
                is_set = (code.word[branch] == code.word[checked]) & np.roll(
                    code.spelled("=")[branch], -1
                )
                guards = {
                    "the branch sets what it checks": bool(is_set.any()),
                    "a member of what is assigned": bool(
                        code.word[tests.first[n]] == code.word[target[0]] and len(target) == 1
                    ),
                    "a later branch": code.conditions.first[own] - statement[n] > 2,
                }
                yield hit._replace(guards=guards)

    def before_uses(self) -> Iterator[Violation]:
        context, code, tests = self._context, self._context.code, self._tests
        first, stop = (each[self._rows] for each in code.conditions[3:])
        checked = tests.stop - 1
        is_idle = context.count_within(code.word[checked], first, stop) == 0
        rows = np.flatnonzero(
            is_idle & tests.is_present & (stop - first <= _LONGEST_BRANCH) & context.wanted[checked]
        )
        owner, at = ranges(first[rows], stop[rows])
        rows = rows[owner]
        is_alike = (code.role[at] == code.role[checked[rows]]) & ~code.invocations.is_callee[at]
        is_alike &= at - code.chain_start[at] == checked[rows] - tests.first[rows]
        rows, at = rows[is_alike], at[is_alike]
        one, other, words = code.word[at], code.word[checked[rows]], code.words
        is_alike = (words.subwords[:, one] != words.subwords[:, other]).sum(axis=0) == 1
        is_alike &= (words.parts[one] == words.parts[other]) & (words.parts[one] > 1)
        is_alike &= words.case[one] == words.case[other]
        # A flag often guards the use of something else.
        flags = np.flatnonzero(is_alike & (tests.form[rows] == logic.TRUE))
        is_alike[flags] = [
            words.spellings[one[n]] in opposites(words.spellings[other[n]]) for n in flags.tolist()
        ]
        is_alike &= ~code.spelled("=")[at + 1]
        rows, index = np.unique(rows[is_alike], return_index=True)
        for n, position in zip(rows.tolist(), at[is_alike][index].tolist(), strict=True):
            used = range(code.chain_start[position], position + 1)
            clause = Clause(
                "the branch uses {} on {line}, and never what it checks",
                [quoted(context, used)],
                context.place_of(position),
            )
            opens = code.spelling(position + 1) in code.semantics.accessors
            yield self._hit(UnusedRule.GUARDS_OTHER, n, used, clause, same_use=opens)


def propose(context: DetectorContext) -> Proposals:
    checks = _Checks(context)
    rules = (
        _overwritten(context),
        _unread(context),
        checks.after_assignments(),
        checks.before_uses(),
    )
    return proposals_of(
        context, KIND, (hit for rule in rules for hit in rule), OFFSETS, _MEASURES, _COUNTS
    )
