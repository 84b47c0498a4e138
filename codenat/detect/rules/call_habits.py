"""For `convention`: calls that are not awaited, used or wrapped as their fellows are."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from codenat.arrays import Hashes, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.evidence import Clause
from codenat.detect.rules.violations import Violation, source_of
from codenat.ngram.facts import Fact
from codenat.semantics.modules import Definition
from codenat.semantics.name_index import IndexKey
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.tables import Flag
from codenat.wording import counted

_FEWEST_FELLOWS, _FEWEST_AWAITED, _FEWEST_WRAPPED = 8, 3, 15
_MOST_EXCEPTIONS = 0.05


class ConventionRule(IntEnum):
    AWAIT = 0
    RESULT = 1
    WRAPPER = 2
    FORMAT = 3
    PARENTHESES = 4
    PURE = 5


class CallSites:
    def __init__(self, context: DetectorContext) -> None:
        self._context, code = context, context.code
        calls = code.calls
        self._rows = np.flatnonzero(
            context.wanted[calls.callee_token] & (code.kind[calls.callee_token] == Kind.NAME)
        )
        self._callee: Ints = calls.callee_token[self._rows]
        self._names: Hashes = code.words.bare[code.word[self._callee]]
        facts = np.array(
            [
                n.of(self._names)[: len(self._rows)]
                for n in (Fact.CALLED, Fact.DISCARDED, Fact.AWAITED)
            ]
        )
        self._called, self._discarded, self._awaited = context.stats.count(facts)
        self._prior = context.prior.count(facts)

    def _hit(
        self, rule: ConventionRule, n: int, claim: str, clause: Clause, counts: dict[str, float]
    ) -> Violation:
        context, code, position = self._context, self._context.code, int(self._callee[n])
        row, status = self._rows[n], context.names.status[position]
        start, stop = int(code.chain_start[position]), int(code.calls.stop[row])
        function = code.scopes.definition[code.function[code.scope[position]]]
        measures = {
            "resolved": status == Status.DEFINED,
            "standard": status == Status.STANDARD,
            "in_async": bool(code.bindings.flags[function] & Flag.ASYNC),
            "discarded": code.calls.is_discarded[row],
            "capitalised": code.words.case[code.word[position]] == 1,
            "member": code.role[position] == Role.MEMBER,
            "assigned": code.spelling(start - 1) == "=",
            "tested": code.spelling(start - 1 - (code.spelling(start - 1) == "("))
            in (*code.keywords.tests, code.keywords.negation),
            "last_in_block": code.spelling(min(stop + 1, code.size - 1)) == "}"
            or code.spelling(stop).startswith("<dedent"),
        }
        counts = counts | {"arity": code.invocations.arity[position]}
        guards = {"meant to fail": bool(context.may_fail[position])}
        return Violation(
            rule,
            position,
            range(position, position + 1),
            claim,
            [clause],
            None,
            measures,
            counts,
            guards,
        )

    def unawaited(self) -> Iterator[Violation]:
        context, code = self._context, self._context.code
        if not context.stats.frequency(
            np.array(list(map(token_id, code.keywords.awaits)), np.uint64)
        ).any():
            return
        start, calls = code.chain_start[self._callee], code.calls
        is_tested = code.spelled(*code.keywords.tests, code.keywords.negation)
        is_used = (calls.is_discarded[self._rows] > 0) | is_tested[
            start - 1 - code.spelled("(")[start - 1]
        ]
        is_used |= code.spelled("=")[start - 1] & (code.role[start - 2] != Role.KEY)
        is_used &= (
            ~code.is_awaited[self._rows]
            & ~code.spelled(*code.semantics.accessors)[calls.stop[self._rows]]
        )
        is_habit = (self._awaited >= _FEWEST_AWAITED) & (
            self._called - self._awaited <= 1 + 0.1 * self._called
        )
        may_be = (self._awaited > 0) | (context.names.status[self._callee] == Status.DEFINED)
        for n in np.flatnonzero(is_used & may_be).tolist():
            position = int(self._callee[n])
            callee, name = context.names.answer(position), code.spelling(position)
            is_async = isinstance(callee, Definition) and all(
                each.flags & (Flag.ASYNC | Flag.DECORATED) == Flag.ASYNC
                for each in callee.split_rows()
            )
            if is_async and isinstance(callee, Definition):
                clause = Clause("`{}` is declared async", [name]).at(
                    callee.module.path, callee.line
                )
            elif is_habit[n] and not (
                isinstance(callee, Definition)
                and callee.is_function
                and context.model.rules.imports == "dotted"
            ):
                calls_that_await = counted(int(self._awaited[n]), "other call")
                clause = Clause("{} of `{}` await it", [calls_that_await, name])
            else:
                continue
            counts = {
                "fellows": self._awaited[n],
                "exceptions": self._called[n] - self._awaited[n] - 1,
            }
            hit = self._hit(
                ConventionRule.AWAIT, n, f"the call of `{name}` is not awaited", clause, counts
            )
            span, can_await = (
                range(start[n], position + 1),
                hit.measures["in_async"] and context.model.rules.imports != "crate",
            )
            is_kept = bool(hit.measures["assigned"] and self._is_passed_on(int(start[n]) - 2))
            yield hit._replace(
                span=span if can_await else hit.span,
                edit=(f"{code.keywords.awaits[0]} ", source_of(context, span))
                if can_await
                else None,
                measures={**hit.measures, "declared_async": is_async},
                guards={
                    **hit.guards,
                    "the promise is kept for later": is_kept,
                    "it may be left to run": context.model.rules.imports != "dotted"
                    and not (hit.measures["tested"] or (is_habit[n] and is_async)),
                },
            )

    def _is_passed_on(self, target: int) -> bool:
        """Whether a variable is next used in some other way than to ask it for a member."""
        code = self._context.code
        [use] = self._context.neighbours(np.array([target]), code.word[[target]])[1]
        is_opened = use >= 0 and code.spelling(use + 1) in (*code.semantics.accessors, "[")
        return (
            code.role[target] != Role.VARIABLE
            or not is_opened
            or code.spelling(use + 2) in code.keywords.promise_members
        )

    def discarded(self) -> Iterator[Violation]:
        code, (called, dropped, _) = self._context.code, self._prior
        fellows = self._called - self._discarded
        is_habit = (fellows >= _FEWEST_FELLOWS) & (
            self._discarded - 1 <= _MOST_EXCEPTIONS * fellows
        )
        is_custom = code.spelled(*code.keywords.pure_members)[self._callee] & (self._discarded <= 2)
        # Calls are counted by name, so they may be those of namesakes.
        defined = self._context.stats.count(Fact.DEFINED.of(self._names))[: len(self._names)]
        is_habit &= (defined == 1) & (self._context.names.status[self._callee] == Status.DEFINED)
        is_custom &= defined == 0
        is_dropped = (code.calls.is_discarded[self._rows] > 0) & ~code.is_awaited[self._rows]
        for n in np.flatnonzero(is_dropped & (is_habit | is_custom)).tolist():
            name = code.spelling(self._callee[n])
            if is_habit[n]:
                clause = Clause("{} use it", [counted(int(fellows[n]), "other call")])
            else:
                clause = Clause("it returns a new value, and changes nothing")
            counts = {
                "fellows": fellows[n],
                "exceptions": self._discarded[n] - 1,
                "fellows_prior": called[n],
                "exceptions_prior": dropped[n],
            }
            hit = self._hit(
                ConventionRule.RESULT if is_habit[n] else ConventionRule.PURE,
                n,
                f"the result of `{name}` is dropped",
                clause,
                counts,
            )
            inside = slice(hit.position, code.calls.stop[self._rows[n]])
            guards = {
                "a test may only try the call": bool(self._context.in_test[hit.position]),
                "a callback does the work": len(set(code.scope[inside].tolist())) > 1,
                "it fills in an argument": bool(code.spelled("&", "out", "ref")[inside].any()),
                "a template prints it": code.spelling(code.chain_start[hit.position] - 1) == "<?=",
                "made for its effect": code.spelling(hit.position - 1) == "new",
            }
            yield hit._replace(guards={**hit.guards, **guards})

    def unwrapped(self) -> Iterator[Violation]:
        """A standard function, where its file calls the project's wrapper of it."""
        context, code = self._context, self._context.code
        is_bare = (context.names.status[self._callee] == Status.STANDARD) & (
            code.role[self._callee] == Role.USE
        )
        is_rare = (self._called <= 3) & (code.words.length[code.word[self._callee]] >= 4)
        for n in np.flatnonzero(is_bare & is_rare & context.model.rules.macros).tolist():
            module, name = (
                context.modules[code.document[self._callee[n]]],
                code.spelling(self._callee[n]),
            )
            for other in (
                each for each in module.stream.words if each.endswith(name) and each != name
            ):
                fellows = int(context.stats.count(Fact.CALLED.of(token_id(other)))[0])
                homes = context.model.files.paths(IndexKey.DECLARES, other)
                if (
                    fellows >= _FEWEST_WRAPPED
                    and homes
                    and (other[-len(name) - 1] == "_" or len(other) == len(name) + 1)
                ):
                    clause = Clause("the project calls `{}` {}", [other, counted(fellows, "time")])
                    counts = {"fellows": fellows, "exceptions": self._called[n] - 1}
                    hit = self._hit(
                        ConventionRule.WRAPPER, n, f"`{name}` bypasses `{other}`", clause, counts
                    )
                    yield hit._replace(
                        edit=(other,), guards={"the wrapper's own file": module.path in homes}
                    )
