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
from codenat.detect.rules.violations import Violation, proposals_of, quoted
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Conditions, Flag, ScopeKind

KIND, NETWORK, IS_DEFAULT = "unused", "unused", False
PAGE = Page(
    "Lost value",
    "A value is overwritten or never read, or one variable is checked and another is used.",
    "cleaned = strip_tags(comment)\nsave(comment)",
)


class UnusedRule(IntEnum):
    """How a value is lost."""

    OVERWRITTEN = 0  # `a.x = 1; a.x = 2`
    UNREAD = 1  # `cleaned = strip(text); save(text)`
    CHECKS_OTHER = 2  # `b = open(); if (!a) return`
    GUARDS_OTHER = 3  # `if (min_size) use(max_size)`


OFFSETS: dict[int, float] = {
    UnusedRule.OVERWRITTEN: -1.2,
    UnusedRule.UNREAD: -1.6,
    UnusedRule.CHECKS_OTHER: 1.0,
    UnusedRule.GUARDS_OTHER: 0.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""

_MEASURES = """likeness same_value first_is_literal calls member same_receiver same_type in_value
    checked_before meant_checked exits same_use sole_argument"""
_COUNTS = "distance size reads"
_REACH = 4  # Assignments.
_LONGEST_VALUE, _LONGEST_BRANCH = 30, 40  # Tokens.


def propose(context: DetectorContext) -> Proposals:
    """Propose the values that are lost, and the null checks of the wrong variable."""
    checks = _NullChecks(context)
    violations = [
        *_overwritten(context),
        *_unread(context),
        *checks.after_assignments(),
        *checks.before_uses(),
    ]
    return proposals_of(context, KIND, violations, OFFSETS, _MEASURES, _COUNTS)


def _ends_statement(context: DetectorContext) -> Bools:
    return context.code.spelled(";") | context.code.spelled("<new line>")


def _overwritten(context: DetectorContext) -> Iterator[Violation]:
    """Yield each target that stands twice in a run of assignments."""
    code, table = context.code, context.code.assignments
    order = np.argsort(table.left_first, kind="stable")
    first, stop, value, end = (column[order] for column in table)
    is_plain = code.spelled("=")[stop] & (code.chain_start[stop - 1] == first)
    is_plain &= ~code.spelled(*code.keywords.tests, "unless", "while")[end]  # As in `a = b if c`.
    opens = code.spelled(";", "{", "}") | (code.kind == Kind.LAYOUT)
    is_next = (end[:-1] + 1 == first[1:]) & _ends_statement(context)[end[:-1]] & is_plain[1:]
    is_next &= ~code.ends_segment[end[:-1]] & ~code.ends_segment[end[:-1] + 1]
    run = np.cumsum(np.append(True, ~is_next))[: len(first)]
    targets = context.text_hash(first, stop)
    for gap in range(1, _REACH + 1):
        same = (run[gap:] == run[:-gap]) & (targets[gap:] == targets[:-gap]) & is_plain[:-gap]
        for one in np.flatnonzero(same & opens[first[:-gap] - 1]).tolist():
            other = one + gap
            lost = range(first[one], stop[one]), range(value[one], end[one])
            kept = range(first[other], stop[other]), range(value[other], end[other])
            yield _assigned_twice(context, lost, kept, gap)


def _assigned_twice(
    context: DetectorContext, lost: tuple[range, range], kept: tuple[range, range], gap: int
) -> Violation:
    """Return the violation of two assignments, `gap` apart. Each is a target and a value."""
    code, (target, value), (later_target, later_value) = context.code, lost, kept
    between = np.r_[value.stop : later_target.start, later_target.stop : later_value.stop]
    has_call = bool(code.invocations.is_callee[between].any())
    is_member, is_element = len(target) > 1, code.spelling(target[-1]) == "]"
    home = code.bindings.home[code.bindings.of[target[0]]]
    is_local = not is_member and code.scopes.kind[home] >= ScopeKind.FUNCTION
    is_literal = len(value) <= 2 and code.kind[value.start] != Kind.NAME
    is_same_value = context.is_same_text(value, later_value)

    # To read `a.b[i]` takes `b`, and to change its meaning `b` or `i`.
    names = [at for at in target if code.kind[at] <= Kind.KEYWORD]
    container = [at for at in names if code.spelling(at + 1) == "["][:1] or names[-1:]
    watched = code.word[container + names[1:] if is_element else container]
    words = (at for at in later_target if code.kind[at] <= Kind.STRING)
    blamed = max(words, default=later_target.start)
    return Violation(
        UnusedRule.OVERWRITTEN,
        blamed,
        later_target,
        claim=f"{quoted(context, later_target)} is assigned twice",
        evidence=[
            Clause("the value from {line} is never read", [], context.place_of(target.start))
        ],
        measures={
            "same_value": is_same_value,
            "first_is_literal": is_literal,
            "calls": code.invocations.is_callee[value.start : value.stop].any(),
            "member": is_member,
            "exits": has_call,
        },
        counts={"distance": gap, "size": len(target)},
        guards={
            "a default": is_literal and (is_local or code.kind[later_value.start] <= Kind.KEYWORD),
            "the same statement again": is_local and is_same_value,
            "a call may use the object": is_member and has_call,
            "`super` reads it": code.spelled(*context.model.rules.supers)[between].any(),
            "read in between": np.isin(code.word[between], watched).any(),
            "a call may read it": has_call and not is_local and gap > 1,
            "has side effects": code.spelled("++", "--", "(")[target.start : target.stop].any(),
            "appends": is_element and code.spelling(target[-1] - 1) == "[",
            "a name for nothing": code.spelling(target[-1]).strip("$") in ("_", "ignore"),
            "tests a setter": is_member and context.in_test[blamed],
        },
    )


def _unread_variables(context: DetectorContext) -> Ints:
    """Return the definitions of the local variables whose names never stand again."""
    code, table, bindings = context.code, context.code.definitions, context.code.bindings
    function = code.function[table.scope]
    is_lost = (table.role == Role.VARIABLE) & (table.binding == np.arange(len(function)))
    is_lost &= (bindings.reads[:-1] == 0) & (table.flags & Flag.ELEMENT == 0) & (table.body < 0)
    is_lost &= code.scopes.kind[function] == ScopeKind.FUNCTION
    is_lost &= code.scopes.kind[table.scope] != ScopeKind.CLASS
    is_lost &= code.words.underscored[code.word[table.token]] == 0
    rows = np.flatnonzero(is_lost)
    name, end = table.token[rows], code.scopes.stop[function[rows]]
    unread: Ints = rows[context.count_within(code.word[name], name + 1, end) == 0]
    return unread


def _unread(context: DetectorContext) -> Iterator[Violation]:
    """Yield the next use of each variable from which another was made, and then never read."""
    code, table, bindings = context.code, context.code.definitions, context.code.bindings
    rows = _unread_variables(context)
    first = table.value_first[rows]
    owner, sources = ranges(first, np.minimum(table.value_stop[rows], first + _LONGEST_VALUE))
    is_variable = code.has_role(Role.VARIABLE, Role.PARAMETER)[bindings.first[bindings.of[sources]]]
    is_variable &= code.role[sources] == Role.USE
    is_variable &= ~code.spelled(*code.semantics.receivers)[sources]
    rows, sources = rows[owner[is_variable]], sources[is_variable]
    _, uses = context.neighbours(table.value_stop[rows] - 1, code.word[sources])
    is_used = (uses >= 0) & (bindings.of[uses] == bindings.of[sources])
    is_used &= (code.role[uses] == Role.USE) & (uses < code.scopes.stop[table.scope[rows]])
    rows, sources, uses = rows[is_used], sources[is_used], uses[is_used]
    likenesses = code.words.likeness(code.word[table.token[rows]], code.words, code.word[uses])

    for row, source, use, likeness in zip(rows, sources, uses.tolist(), likenesses, strict=True):
        lost, value = int(table.token[row]), slice(table.value_first[row], table.value_stop[row])
        name, types = code.spelling(lost), bindings.type[[row, bindings.of[use]]]
        template = "`{}` is made from `{}` on {line} and never used"
        yield Violation(
            UnusedRule.UNREAD,
            use,
            range(use, use + 1),
            claim=f"`{name}` is never used",
            evidence=[Clause(template, [name, code.spelling(use)], context.place_of(lost))],
            edit=(name,),
            measures={
                "likeness": likeness,
                "same_type": types[0] == types[1] != 0,
                "same_use": code.word[use + 1] == code.word[source + 1],
                "member": code.role[use + 2] == Role.MEMBER,
                "sole_argument": code.spelling(source - 1) + code.spelling(source + 1) == "()",
                "calls": code.invocations.is_callee[value].any(),
            },
            counts={
                "distance": code.line[use] - code.line[lost],
                "size": value.stop - value.start,
                "reads": bindings.reads[bindings.of[use]],
            },
            guards={
                "of another type": types.all() and types[0] != types[1],
                "no look-alike": not likeness,
                "its destructor may do the work": context.model.rules.macros,
            },
            unused_variable=context.locate(lost)[1],
        )


class _NullChecks:
    """The conditions that only ask whether one variable or member is null. `check` indexes one."""

    def __init__(self, context: DetectorContext) -> None:
        self._context, code, table = context, context.code, context.code.conditions
        rows = np.flatnonzero(table.first < table.stop)
        tests = logic.tests_of(context, table.first[rows], table.stop[rows])
        kept = (tests.is_null | tests.is_present) & (code.kind[tests.stop - 1] == Kind.NAME)
        self._conditions = Conditions(*(column[rows[kept]] for column in table))
        self._tests = logic.Tests(*(column[kept] for column in tests))
        self._function = context.function_at(self._tests.first)

    def after_assignments(self) -> Iterator[Violation]:
        """Yield the checks that follow the assignment of a call's result to a look-alike."""
        context, code, tests = self._context, self._context.code, self._tests
        table, definitions = code.assignments, code.definitions
        has_value = definitions.value_first < definitions.value_stop
        is_new = has_value & (definitions.role == Role.VARIABLE)
        first = np.append(table.left_first, definitions.token[is_new])
        stop = np.append(table.left_stop, definitions.token[is_new] + 1)
        value = np.append(table.right_first, definitions.value_first[is_new])
        end = np.append(table.right_stop, definitions.value_stop[is_new])
        ending_at = np.full(code.size + 1, -1)
        ending_at[end] = np.arange(len(end))
        before = self._conditions.statement_token - 1
        rows = np.where(_ends_statement(context)[before], ending_at[before], -1)
        for check in np.flatnonzero((rows >= 0) & tests.is_null & context.wanted[tests.first]):
            row = rows[check]
            assigned = range(first[row], stop[row]), range(value[row], end[row])
            if violation := self._after_assignment(int(check), *assigned):
                yield violation

    def _after_assignment(self, check: int, target: range, value: range) -> Violation | None:
        context, code, conditions = self._context, self._context.code, self._conditions
        checked = code.word[self._tests.stop[check] - 1]
        if code.spelling(value.stop - 1) != ")" or code.kind[target[-1]] != Kind.NAME:
            return None
        is_checked = checked in code.word[target.start : target.stop]
        if is_checked or code.chain_start[target[-1]] != target.start:
            return None
        template, place = "{} is assigned on {line} and not checked", context.place_of(target.start)
        clause = Clause(template, [quoted(context, target)], place)
        in_value = checked in code.word[value.start : value.stop]
        violation = self._violation(
            UnusedRule.CHECKS_OTHER, check, target, clause, in_value=in_value
        )
        is_related = violation.measures["likeness"] or violation.measures["same_receiver"]
        if not (is_related and violation.measures["exits"]):
            return None
        branch = slice(conditions.branch_first[check], conditions.branch_stop[check])
        is_set = (code.word[branch] == checked) & np.roll(code.spelled("=")[branch], -1)
        has_same_head = code.word[self._tests.first[check]] == code.word[target[0]]
        return violation.with_guards(
            {
                "the branch sets what it checks": is_set.any(),
                "a member of what is assigned": has_same_head and len(target) == 1,
                "a later branch": conditions.first[check] - conditions.statement_token[check] > 2,
            }
        )

    def before_uses(self) -> Iterator[Violation]:
        """Yield the checks whose branch uses a look-alike, and never what was checked."""
        context, code, tests, words = (
            self._context,
            self._context.code,
            self._tests,
            self._context.code.words,
        )
        first, stop = self._conditions.branch_first, self._conditions.branch_stop
        checked = tests.stop - 1
        is_idle = context.count_within(code.word[checked], first, stop) == 0
        is_idle &= tests.is_present & (stop - first <= _LONGEST_BRANCH) & context.wanted[checked]
        owner, at = ranges(first[is_idle], stop[is_idle])
        checks = np.flatnonzero(is_idle)[owner]
        is_alike = (code.role[at] == code.role[checked[checks]]) & ~code.invocations.is_callee[at]
        is_alike &= at - code.chain_start[at] == checked[checks] - tests.first[checks]
        checks, at = checks[is_alike], at[is_alike]

        one, other = code.word[at], code.word[checked[checks]]
        is_alike = (words.subwords[:, one] != words.subwords[:, other]).sum(axis=0) == 1
        is_alike &= (words.parts[one] == words.parts[other]) & (words.parts[one] > 1)
        is_alike &= (words.case[one] == words.case[other]) & ~code.spelled("=")[at + 1]
        # A flag often guards the use of something else.
        for row in np.flatnonzero(is_alike & (tests.form[checks] == logic.TRUE)).tolist():
            is_alike[row] = words.spellings[one[row]] in opposites(words.spellings[other[row]])

        checks, firsts = np.unique(checks[is_alike], return_index=True)
        for check, position in zip(checks.tolist(), at[is_alike][firsts].tolist(), strict=True):
            used = range(code.chain_start[position], position + 1)
            template = "the branch uses {} on {line}, and never what it checks"
            clause = Clause(template, [quoted(context, used)], context.place_of(position))
            opens = code.spelling(position + 1) in code.semantics.accessors
            yield self._violation(UnusedRule.GUARDS_OTHER, check, used, clause, same_use=opens)

    def _is_checked(self, check: int, subject: np.uint64, before: bool) -> bool:
        """Whether one of the function's checks just before or after this one has a subject."""
        near = slice(max(check - 8, 0), check) if before else slice(check + 1, check + 4)
        in_function = self._function[near] == self._function[check]
        return bool((in_function & (self._tests.subject[near] == subject)).any())

    def _violation(
        self, rule: UnusedRule, check: int, meant: range, clause: Clause, **measures: float
    ) -> Violation:
        """Return a violation that suggests checking `meant` instead."""
        context, code, tests = self._context, self._context.code, self._tests
        span = range(tests.first[check], tests.stop[check])
        branch = self._conditions.branch_first[check]
        one, other = code.word[[span[-1]]], code.word[[meant[-1]]]
        [meant_hash] = context.text_hash(np.array([meant.start]), np.array([meant.stop]))
        types = code.bindings.type[code.bindings.of[[span[-1], meant[-1]]]]
        return Violation(
            rule,
            span[-1],
            span,
            claim=f"{quoted(context, span)} is checked in place of {quoted(context, meant)}",
            evidence=[clause],
            edit=(context.source_of(meant),),
            measures={
                "likeness": code.words.likeness(one, code.words, other)[0],
                "member": len(span) > 1,
                "same_receiver": len(span) > 1 and context.is_same_text(span[:-1], meant[:-1]),
                "same_type": types[0] == types[1] != 0,
                "checked_before": self._is_checked(check, tests.subject[check], before=True),
                "meant_checked": self._is_checked(
                    check, meant_hash, rule == UnusedRule.GUARDS_OTHER
                ),
                "exits": code.spelled(*code.keywords.exits)[branch : branch + 3].any(),
                "first_is_literal": tests.form[check] in (logic.EQUAL, logic.UNEQUAL),
                **measures,
            },
        )
