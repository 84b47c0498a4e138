"""For `undefined`: a Python variable that its function assigns, but never before this use.

Each assignment comes later, or stands in another branch of the same `if`, and no loop leads back.
"""

from collections.abc import Iterator

import numpy as np

from codenat.arrays import Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause
from codenat.detect.protocol import SURE
from codenat.detect.rules.expected_failures import is_expected_to_fail
from codenat.detect.rules.violations import Violation
from codenat.semantics.answers import Basis
from codenat.semantics.modules import Module
from codenat.syntax.expressions import innermost
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import ScopeKind

_DEEPEST = 3  # Branches around an assignment.


def unbound_locals(context: DetectorContext) -> Iterator[Violation]:
    """Yield the first use of each variable that no assignment can have reached."""
    if context.model.rules.imports != "dotted":
        return
    seen = set[int]()
    for position in _suspects(context).tolist():
        (module, token), binding = context.locate(position), int(context.code.bindings.of[position])
        rows = module.bound(module.stream.binding.item(token)).split_rows()
        # An assignment takes effect after its value.
        assigned = [max(row.token, row.value.stop - 1) + (token in row.value) for row in rows]
        is_plain = all(
            row.role in (Role.VARIABLE, Role.IMPORT) and module.spelling(row.token + 1) != ":="
            for row in rows
        )
        if binding in seen or not is_plain or any(_reaches(module, at, token) for at in assigned):
            continue
        seen.add(binding)
        name = module.spelling(token)
        place = context.place_of(position - token + rows[0].token)
        is_caught = "UnboundLocalError" in module.stream.words or is_expected_to_fail(module, token)
        yield Violation(
            Basis.SCOPE,
            position,
            range(position, position + 1),
            f"`{name}` has no value here",
            [Clause("it is assigned only later or in another branch, as on {line}", [], place)],
            guards={"meant to fail": is_caught, "not parsed": module.is_broken},
            is_certain=True,
            least=SURE,
        )


def _suspects(context: DetectorContext) -> Ints:
    """Return the uses of locals whose latest assignment, if any, is in an earlier branch."""
    code, table, bindings = context.code, context.code.definitions, context.code.bindings
    home = bindings.home[bindings.of]
    is_local = (bindings.of >= 0) & (code.scopes.kind[home] == ScopeKind.FUNCTION)
    is_local &= (home == code.scope) & (code.scopes.flags[home] == 0)
    uses = np.flatnonzero(is_local & code.has_role(Role.USE) & context.wanted)
    line_ends = np.flatnonzero(code.kind == Kind.LAYOUT)  # The heading is outside its function.
    uses = uses[uses > line_ends[line_ends.searchsorted(code.scopes.first[home[uses]])]]
    rows = np.flatnonzero(table.binding >= 0)
    effective = np.maximum(table.token[rows], table.value_stop[rows] - 1)
    keys = np.append(-1, np.sort(table.binding[rows] * code.size + effective))
    base = bindings.of[uses] * code.size
    latest = keys[keys.searchsorted(base + uses) - 1] - base
    is_suspect = latest < 0

    conditions = code.conditions
    order = np.argsort(conditions.branch_first, kind="stable")
    spans = np.array([conditions.branch_first[order], conditions.branch_stop[order]])
    statement_stop = np.zeros(code.size + 1, int)
    np.maximum.at(statement_stop, conditions.statement_token, conditions.branch_stop)
    statement, stop = np.append(conditions.statement_token[order], 0), np.append(spans[1], 0)
    inside = latest.clip(0)
    for _ in range(_DEEPEST):
        branch = innermost(spans, inside)
        inside = statement[branch]
        is_suspect |= (stop[branch] <= uses) & (uses < statement_stop[inside])
    suspects: Ints = uses[is_suspect]
    return suspects


def _reaches(module: Module, assignment: int, use: int) -> bool:
    """Whether the assignment that ends at a token may have run by the time of a use."""
    function = module.stream.scope.item(use)
    if module.function_around(assignment - (assignment > use)) != function:  # By `nonlocal`.
        return True
    loop = _outermost_loop(module, use, module.stream.scopes.first.item(function))
    if assignment > use:
        return loop is not None and _outermost_loop(module, assignment - 1, loop) == loop
    table = module.stream.conditions
    left = (table.branch_first <= assignment) & (assignment < table.branch_stop)
    left &= (table.branch_stop <= use) & (loop is None or table.statement_token < loop)
    return not np.isin(
        table.statement_token[left], table.statement_token[table.branch_stop > use]
    ).any()


def _outermost_loop(module: Module, token: int, first: int) -> int | None:
    """Return the keyword of the outermost loop around a token, from the token `first` on."""
    stream, loop, margin = module.stream, None, np.inf
    kinds = stream.kind[first - 1 : token + 1] == Kind.LAYOUT
    starts = first + np.flatnonzero(kinds[:-1] & ~kinds[1:])
    for start in reversed(starts.tolist()):
        column = stream.position(stream.start.item(start))[1]
        # The `else` of a loop runs after it.
        if column < margin:
            margin = column + (module.spelling(start) == "else")
            loop = (
                start
                if module.spelling(start) in ("for", "while") or module.spelling(start + 1) == "for"
                else loop
            )
    return loop
