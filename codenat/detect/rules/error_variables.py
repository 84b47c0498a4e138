"""For `variable`: an error that is tested or returned although it is known to be null by then."""

import re
from collections.abc import Iterator

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause
from codenat.detect.rules import logic
from codenat.detect.rules.violations import Violation
from codenat.detect.rules.wrong_variables import VariableRule, wrong_variable
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Conditions

_ERROR = re.compile(r"\$?(?:\w*(?:[eE]rr|_error|Error)|error|rc)\d?|err[A-Z_]\w*")
_REACH = 4  # Checks.


def wrong_errors(context: DetectorContext) -> Iterator[Violation]:
    """Yield each null error that stands where another, which may be set, was meant."""
    if errors := list(filter(_ERROR.fullmatch, context.code.words.spellings)):
        yield from _ErrorChecks(context, errors).violations()


class _ErrorChecks:
    """The conditions that only ask whether an error is set. `check` indexes one."""

    def __init__(self, context: DetectorContext, errors: list[str]) -> None:
        self._context, code, table = context, context.code, context.code.conditions
        self._is_error = code.spelled(*errors) & (code.bindings.of >= 0) & (code.kind == Kind.NAME)
        rows = np.flatnonzero(table.first < table.stop)
        tests = logic.tests_of(context, table.first[rows], table.stop[rows])
        kept = tests.is_present & (tests.stop == tests.first + 1) & self._is_error[tests.first]
        order = np.argsort(tests.first[kept])
        self._tested = tests.first[kept][order]
        self._conditions = Conditions(*(column[rows[kept]][order] for column in table))

    def violations(self) -> Iterator[Violation]:
        """Yield the checks of a null error, and the branches that pass one on."""
        code, conditions = self._context.code, self._conditions
        for check, tested in enumerate(self._tested.tolist()):
            branch = slice(conditions.branch_first[check], conditions.branch_stop[check])
            errors = (branch.start + np.flatnonzero(self._is_error[branch])).tolist()
            is_passed_over = errors and code.word[tested] not in code.word[branch]
            if is_passed_over and (cleared := self._cleared_by(errors[0])) is not None:
                yield self._violation(errors[0], tested, cleared)
            elif (cleared := self._cleared_by(tested)) is not None:
                between = slice(conditions.branch_stop[cleared], tested)
                is_set = code.has_role(Role.VARIABLE, Role.ASSIGNED, Role.PARAMETER)[between]
                others = np.flatnonzero(self._is_error[between])
                if len(others) and is_set[others[-1]]:
                    yield self._violation(tested, between.start + int(others[-1]), cleared)

    def _cleared_by(self, use: int) -> int | None:
        """Return the check that has left if an error was set, where that is its latest mention."""
        context, code, conditions = self._context, self._context.code, self._conditions
        if code.role[use] != Role.USE or not context.wanted[use]:
            return None
        earlier = np.arange(
            latest := self._tested.searchsorted(use) - 1, max(latest - _REACH, -1), -1
        )
        same = earlier[code.bindings.of[self._tested[earlier]] == code.bindings.of[use]]
        if not len(same) or use < (stop := conditions.branch_stop[check := int(same[0])]):
            return None
        statement, first = conditions.statement_token[check], conditions.branch_first[check]
        if (code.word[stop:use] == code.word[use]).any() or code.spelling(statement - 1) == "else":
            return None
        is_in_callback = context.function_at(use) != context.function_at(statement)
        binding = code.bindings.of[use]
        if is_in_callback and (
            code.definitions.role[binding] != Role.PARAMETER or context.compiled[code.document[use]]
        ):
            return None
        if code.spelled(*code.keywords.loops)[stop:use].any():  # A later round may have set it.
            return None
        return check if self._leaves(first, stop) and self._is_before(statement, use) else None

    def _leaves(self, first: int, stop: int) -> bool:
        """Whether a branch always ends in `return` or the like."""
        code = self._context.code
        has_choice = code.spelled(*code.keywords.tests, "switch")[first:stop].any()
        return bool(code.spelled(*code.keywords.exits)[first:stop].any() and not has_choice)

    def _is_before(self, statement: int, use: int) -> bool:
        """Whether a statement has run by the time that a later position is reached."""
        code = self._context.code
        if code.spelling(statement) != "if" or code.spelled("case", "default")[statement:use].any():
            return False
        margin = self._margin(statement)
        starts = np.flatnonzero(np.diff(code.line[statement : use + 1])) + statement + 1
        return all(
            self._margin(at) >= margin for at in starts.tolist() if code.kind[at] != Kind.LAYOUT
        )

    def _margin(self, position: int) -> int:
        """Return a position's column. Indentation shows the blocks in every language."""
        module, token = self._context.locate(position)
        return module.stream.position(module.stream.start.item(token))[1]

    def _violation(self, position: int, meant: int, cleared: int) -> Violation:
        context, name = self._context, self._context.code.spelling(position)
        place = context.place_of(int(self._tested[cleared]))
        reason = Clause("the check on {line} has dealt with it", [], place)
        claim = f"`{name}` holds no error here"
        right = context.code.spelling(meant)
        return wrong_variable(context, VariableRule.ERROR, position, right, claim, reason)
