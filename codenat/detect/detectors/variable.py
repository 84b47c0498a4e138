"""One variable or member in another's place, where the construct around it shows which is meant."""

from collections.abc import Iterator

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.analyses.respelling import is_akin, nearest
from codenat.detect.evidence import Clause
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules.comparators import lopsided_comparisons
from codenat.detect.rules.error_variables import wrong_errors
from codenat.detect.rules.loop_counters import wrong_counters
from codenat.detect.rules.violations import Violation, proposals_of
from codenat.detect.rules.wrong_variables import VariableRule, wrong_variable
from codenat.semantics.modules import Definition, Module
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag
from codenat.syntax.words import subwords

KIND, NETWORK, IS_DEFAULT = "variable", None, True
PAGE = Page(
    "Wrong variable",
    "A loop, a comparator, an error's check, an assignment or a message has the wrong variable.",
    "for (let j = 0; j < columns; i++) {",
)
OFFSETS: dict[int, float] = {
    VariableRule.COUNTER: 2.5,
    VariableRule.COMPARATOR: 2.0,
    VariableRule.ERROR: 2.0,
    VariableRule.FIELD: 2.5,
    VariableRule.BUILTIN: 2.0,
}
"""Log-odds for each rule. With no network, they are the whole suspicion."""


def propose(context: DetectorContext) -> Proposals:
    """Propose each variable that the rules find in another's place."""
    rules = (wrong_counters, lopsided_comparisons, wrong_errors, _fields, _formatted_builtins)
    violations = [violation for rule in rules for violation in rule(context)]
    return proposals_of(context, KIND, violations, OFFSETS)


def _locals_at(module: Module, token: int) -> list[Definition]:
    """Return the variables and parameters that its function defines before a token."""
    scopes = (
        scope for scope in module.scopes_around(token) if scope and not module.is_class(scope)
    )
    names = (
        Definition(module, rows) for scope in scopes for rows in module.names_in(scope).values()
    )
    return [
        name
        for name in names
        if name.role in (Role.VARIABLE, Role.PARAMETER) and name.token < token
        if not name.flags & Flag.RECEIVER
    ]


def _fields(context: DetectorContext) -> Iterator[Violation]:
    """Yield each `this.size = size` whose right side is the field too, for want of a parameter."""
    code, table = context.code, context.code.assignments
    if not code.semantics.implicit_receiver:
        return
    target, value = table.left_first, table.right_first
    is_same = (table.left_stop == target + 3) & (table.right_stop == value + 1)
    is_same &= code.spelled(*code.semantics.receivers)[target] & code.spelled("=")[table.left_stop]
    is_same &= (code.word[table.left_stop - 1] == code.word[value]) & context.wanted[value]
    for position in value[is_same].tolist():
        (module, token), name = context.locate(position), code.spelling(position)
        field = context.model.lookup(module, token)
        if not (isinstance(field, Definition) and field.module.is_class(field.scope)):
            continue
        variables = [row for row in field.split_rows() if not row.is_function]
        if len(variables) != 1 or variables[0].role == Role.PARAMETER:
            continue  # A primary constructor's parameter belongs to the class too.
        function, reads = module.function_around(token), module.stream.definitions.reads
        heading = slice(module.stream.scopes.first[function], token - 2)
        # The lexer may have missed what binds it, such as a pattern.
        is_bare = module.stream.spelled(name) & (module.stream.role != Role.MEMBER)
        if not function or (is_bare & (module.stream.role != Role.FIELD))[heading].any():
            continue
        unread = [one.name for one in _locals_at(module, token) if not reads[one.rows[0]]]
        meant = next((one.name for one in nearest(name, unread) if is_akin(name, one.name)), "")
        claim = f"the field `{name}` is assigned to itself"
        reason = Clause("no parameter or variable is called `{}`", [name])
        yield wrong_variable(context, VariableRule.FIELD, position, meant, claim, reason)


def _is_formatted(context: DetectorContext, position: int) -> bool:
    """Whether a name is all that a placeholder of a string is filled with."""
    code, words = context.code, context.code.keywords
    before, after = code.spelling(position - 1), code.spelling(position + 1)
    if before in ("{", "${") and (after == "}" or code.kind[position + 1] == Kind.STRING):
        return code.kind[position - 2] == Kind.STRING or code.spelling(position - 2) == "}"
    if before == words.format_operator:
        return bool(code.kind[position - 2] == Kind.STRING) and after not in ("(", ".")
    if before not in ("(", ",") or after not in (",", ")"):
        return False
    opener = code.bracket[position]
    operator = code.spelling(opener - 1)
    is_filled = operator in (words.format_method, words.format_operator)
    return is_filled and code.kind[opener - 2 - (operator == words.format_method)] == Kind.STRING


def _formatted_builtins(context: DetectorContext) -> Iterator[Violation]:
    """Yield each builtin such as `id` that is written into a message, beside a local `user_id`."""
    code = context.code
    is_builtin = code.spelled(*code.keywords.variable_builtins) & code.has_role(Role.USE)
    is_builtin &= context.wanted & ~code.invocations.is_callee
    for position in np.flatnonzero(is_builtin & (context.names.status == Status.STANDARD)).tolist():
        if not _is_formatted(context, position):
            continue
        name, variables = code.spelling(position), _locals_at(*context.locate(position))
        if alike := {one.name for one in variables if name in subwords(one.name)}:
            meant = min(alike) if len(alike) == 1 else ""
            claim = f"`{name}` is the builtin here, and no variable"
            reason = Clause("the function has `{}`", ["`, `".join(sorted(alike)[:2])])
            yield wrong_variable(context, VariableRule.BUILTIN, position, meant, claim, reason)
