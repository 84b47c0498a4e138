"""For `convention`: calls that are not awaited, used or wrapped as the same call usually is.

Here and in the features, a call's *fellows* are the other calls that keep the habit, and the
*exceptions* those that break it too.
"""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from codenat.arrays import Hashes, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.evidence import Clause
from codenat.detect.protocol import SURE
from codenat.detect.rules.violations import Violation
from codenat.ngram.facts import Fact
from codenat.semantics.modules import Definition
from codenat.semantics.name_index import IndexKey
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.tables import Flag
from codenat.wording import counted

_FEWEST_USED, _FEWEST_AWAITED, _FEWEST_WRAPPED = 8, 3, 15  # Fellows, for there to be a habit.
_MOST_DISCARDED, _MOST_UNAWAITED = 0.05, 0.1  # The share of exceptions that a habit may have.


class ConventionRule(IntEnum):
    """What is lacking."""

    AWAIT = 0  # A call is not awaited.
    RESULT = 1  # A result is dropped that other calls use.
    WRAPPER = 2  # `malloc` is called, where the project has `xmalloc`.
    FORMAT = 3  # A string with placeholders is no format string.
    PARENTHESES = 4  # A function is tested, and not called.
    PURE = 5  # The result of a standard method is dropped, and it has no other effect.


class CallSites:
    """The calls of a batch, and how their functions are called elsewhere. `site` indexes one."""

    def __init__(self, context: DetectorContext) -> None:
        self._context, code, calls = context, context.code, context.code.calls
        is_named = code.kind[calls.callee_token] == Kind.NAME
        rows = np.flatnonzero(context.wanted[calls.callee_token] & is_named)
        self._callee: Ints = calls.callee_token[rows]
        self._start: Ints = code.chain_start[self._callee]
        self._stop: Ints = calls.stop[rows]
        self._is_discarded, self._is_awaited = calls.is_discarded[rows] > 0, code.is_awaited[rows]
        self._names: Hashes = code.words.bare[code.word[self._callee]]
        kinds = Fact.CALLED, Fact.DISCARDED, Fact.AWAITED
        facts = np.array([fact.of(self._names)[: len(rows)] for fact in kinds])
        self._called, self._discarded, self._awaited = context.stats.count(facts)
        self._called_by_others, self._discarded_by_others, _ = context.prior.count(facts)

    def unawaited(self) -> Iterator[Violation]:
        """Yield the calls that are not awaited, though their function is async or usually is."""
        context, code, start = self._context, self._context.code, self._start
        if not any(map(context.frequency, (*code.keywords.awaits, "async"))):
            return
        tests = code.spelled(*code.keywords.tests, code.keywords.negation)
        is_tested = tests[start - 1 - code.spelled("(")[start - 1]]
        is_assigned = code.spelled("=")[start - 1] & (code.role[start - 2] != Role.KEY)
        is_suspect = (self._is_discarded | is_tested | is_assigned) & ~self._is_awaited
        is_suspect &= ~code.spelled(*code.semantics.accessors)[self._stop]
        is_suspect &= (self._awaited > 0) | (context.names.status[self._callee] == Status.DEFINED)
        is_habit = self._awaited >= _FEWEST_AWAITED
        is_habit &= self._called - self._awaited <= 1 + _MOST_UNAWAITED * self._called
        for site in np.flatnonzero(is_suspect).tolist():
            if violation := self._not_awaited(site, is_habit[site]):
                yield violation

    def _not_awaited(self, site: int, is_habit: bool) -> Violation | None:
        context, code, position = self._context, self._context.code, int(self._callee[site])
        callee, name = context.names.answer(position), code.spelling(position)
        awaited, is_python = int(self._awaited[site]), context.model.rules.imports == "dotted"
        is_async = isinstance(callee, Definition) and all(
            definition.flags & (Flag.ASYNC | Flag.DECORATED) == Flag.ASYNC
            for definition in callee.split_rows()
        )
        if isinstance(callee, Definition) and is_async:
            clause = Clause("`{}` is declared async", [name]).at(callee.module.path, callee.line)
        elif is_habit and not (is_python and isinstance(callee, Definition) and callee.is_function):
            clause = Clause("{} of `{}` await it", [counted(awaited, "other call"), name])
        else:
            return None
        counts = {"fellows": awaited, "exceptions": self._called[site] - awaited - 1}
        claim = f"the call of `{name}` is not awaited"
        violation = self._violation(ConventionRule.AWAIT, site, claim, clause, counts)
        measures, start = violation.measures, int(self._start[site])
        violation = violation._replace(measures={**measures, "declared_async": is_async})
        if measures["in_async"] and context.model.rules.imports != "crate":
            span = range(start, position + 1)
            edit = f"{code.keywords.awaits[0]} ", context.source_of(span)
            violation = violation._replace(span=span, edit=edit)
        is_kept = bool(measures["assigned"]) and self._is_passed_on(start - 2)
        is_needed = is_python or measures["tested"] or (is_habit and is_async)
        # A promise runs without `await`, but Python's coroutine never does.
        is_lost = measures["tested"] or (is_python and measures["discarded"])
        if is_async and is_lost and not code.spelling(self._stop[site]).isalpha():
            violation = violation._replace(is_dependable=True, least=SURE)
        return violation.with_guards(
            {"the promise is kept for later": is_kept, "it may be left to run": not is_needed}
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
        """Yield the calls whose result is dropped, though others use it or it is all there is."""
        context, code, fellows = self._context, self._context.code, self._called - self._discarded
        is_habit = (fellows >= _FEWEST_USED) & (self._discarded - 1 <= _MOST_DISCARDED * fellows)
        is_pure = code.spelled(*code.keywords.pure_members)[self._callee] & (self._discarded <= 2)
        # Calls are counted by name, so they may be those of namesakes.
        defined = context.stats.count(Fact.DEFINED.of(self._names))[: len(self._names)]
        is_habit &= (defined == 1) & (context.names.status[self._callee] == Status.DEFINED)
        is_pure &= defined == 0
        is_dropped = self._is_discarded & ~self._is_awaited
        for site in np.flatnonzero(is_dropped & (is_habit | is_pure)).tolist():
            if is_habit[site]:
                rule = ConventionRule.RESULT
                clause = Clause("{} use it", [counted(int(fellows[site]), "other call")])
            else:
                rule = ConventionRule.PURE
                clause = Clause("it returns a new value, and changes nothing")
            counts = {
                "fellows": fellows[site],
                "exceptions": self._discarded[site] - 1,
                "fellows_prior": self._called_by_others[site],
                "exceptions_prior": self._discarded_by_others[site],
            }
            position = int(self._callee[site])
            inside = slice(position, self._stop[site])
            guards = {
                "a test may only try the call": context.in_test[position],
                "a callback does the work": len(set(code.scope[inside].tolist())) > 1,
                "it fills in an argument": code.spelled("&", "out", "ref")[inside].any(),
                "a template prints it": code.spelling(self._start[site] - 1) == "<?=",
                "made for its effect": code.spelling(position - 1) == "new",
            }
            claim = f"the result of `{code.spelling(position)}` is dropped"
            yield self._violation(rule, site, claim, clause, counts).with_guards(guards)

    def unwrapped(self) -> Iterator[Violation]:
        """Yield the calls of a standard function, in a file that uses a wrapper of it."""
        context, code = self._context, self._context.code
        if not context.model.rules.macros:
            return
        is_standard = context.names.status[self._callee] == Status.STANDARD
        is_standard &= code.role[self._callee] == Role.USE
        is_rare = (self._called <= 3) & (code.words.length[code.word[self._callee]] >= 4)
        for site in np.flatnonzero(is_standard & is_rare).tolist():
            module, name = context.locate(self._callee[site])[0], code.spelling(self._callee[site])
            for wrapper in (word for word in module.stream.words if _wraps(word, name)):
                fellows = int(context.stats.count(Fact.CALLED.of(token_id(wrapper)))[0])
                homes = context.model.files.paths(IndexKey.DECLARES, wrapper)
                if fellows < _FEWEST_WRAPPED or not homes:
                    continue
                claim = f"`{name}` bypasses `{wrapper}`"
                clause = Clause("the project calls `{}` {}", [wrapper, counted(fellows, "time")])
                counts = {"fellows": fellows, "exceptions": self._called[site] - 1}
                violation = self._violation(ConventionRule.WRAPPER, site, claim, clause, counts)
                guards = {"the wrapper's own file": module.path in homes}
                yield violation._replace(edit=(wrapper,), guards=guards)

    def _violation(
        self, rule: ConventionRule, site: int, claim: str, clause: Clause, counts: dict[str, float]
    ) -> Violation:
        """Return a violation that blames the callee, with the features of all these rules."""
        context, code, position = self._context, self._context.code, int(self._callee[site])
        start, stop = int(self._start[site]), int(self._stop[site])
        status = context.names.status[position]
        function = code.scopes.definition[context.function_at(position)]
        opener = code.spelling(start - 1 - (code.spelling(start - 1) == "("))
        ends_block = code.spelling(min(stop + 1, code.size - 1)) == "}"
        return Violation(
            rule,
            position,
            range(position, position + 1),
            claim,
            evidence=[clause],
            measures={
                "resolved": status == Status.DEFINED,
                "standard": status == Status.STANDARD,
                "in_async": bool(code.bindings.flags[function] & Flag.ASYNC),
                "discarded": self._is_discarded[site],
                "capitalised": code.words.case[code.word[position]] == 1,
                "member": code.role[position] == Role.MEMBER,
                "assigned": code.spelling(start - 1) == "=",
                "tested": opener in (*code.keywords.tests, code.keywords.negation),
                "last_in_block": ends_block or code.spelling(stop).startswith("<dedent"),
            },
            counts={**counts, "arity": code.invocations.arity[position]},
            guards={"meant to fail": context.may_fail[position]},
        )


def _wraps(wrapper: str, name: str) -> bool:
    """Whether one name is another with a prefix, as `xmalloc` and `safe_malloc` are."""
    prefix = wrapper.removesuffix(name)
    return wrapper.endswith(name) and (len(prefix) == 1 or prefix.endswith("_"))
