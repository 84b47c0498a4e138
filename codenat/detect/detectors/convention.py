"""A call or a string that lacks what nearly all others of its kind have."""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import inf

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.candidates import EditParts
from codenat.detect.evidence import Clause
from codenat.detect.protocol import SURE, Page, Proposals
from codenat.detect.rules import logic
from codenat.detect.rules.call_habits import CallSites, ConventionRule
from codenat.detect.rules.violations import Violation, proposals_of
from codenat.ngram.facts import Fact
from codenat.semantics.modules import Definition
from codenat.semantics.name_index import IndexKey
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag

KIND, NETWORK, IS_DEFAULT = "convention", "convention", False
PAGE = Page(
    "Broken convention",
    "A call or a string lacks what nearly all its fellows have, such as `await` or an `f`.",
    "async def close(self):\n    self.flush()  # Every other call awaits it.",
)
OFFSETS: dict[int, float] = {
    ConventionRule.AWAIT: 2.0,
    ConventionRule.RESULT: -0.5,
    ConventionRule.WRAPPER: 0.0,
    ConventionRule.FORMAT: 0.0,
    ConventionRule.PARENTHESES: 2.0,
    ConventionRule.PURE: 2.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""

_MEASURES = """resolved standard declared_async in_async discarded capitalised member assigned
    tested last_in_block argument returned local"""
_COUNTS = "fellows exceptions fellows_prior exceptions_prior arity"
_SHOWING = r"print|log|echo|write|exit|fail|\w*(?:Error|Exception|Warning)"
_TEXT = re.compile(r"(?i)msg|message|error|warning|reason")
_TEMPLATE = re.compile(r"(?i)template|format|fmt|prompt|pattern")
_SOON = 40  # Tokens.


def propose(context: DetectorContext) -> Proposals:
    """Propose the calls, strings and conditions that lack something usual."""
    calls = CallSites(context)
    violations = [
        *calls.unawaited(),
        *calls.discarded(),
        *calls.unwrapped(),
        *_unformatted(context),
        *_uncalled(context),
    ]
    return proposals_of(context, KIND, violations, OFFSETS, _MEASURES, _COUNTS)


def _unformatted(context: DetectorContext) -> Iterator[Violation]:
    """Yield the plain strings whose placeholders are all variables."""
    code, table = context.code, context.code.mentions
    placeholders = defaultdict(list)
    for row in np.flatnonzero(table.is_placeholder > 0).tolist():
        placeholders[int(table.token[row])].append(int(table.binding[row]))
    for position, bindings in placeholders.items():
        if min(bindings) >= 0 and code.kind[position] == Kind.STRING:
            yield _plain_string(context, position, bindings)


def _plain_string(context: DetectorContext, position: int, bindings: list[int]) -> Violation:
    """Return the violation of a string that names some bindings, and is no format string."""
    code, span, prefix = (
        context.code,
        range(position, position + 1),
        context.code.keywords.format_prefix,
    )
    source = context.source_of(span)
    edit: EditParts = (prefix, source)
    if not prefix.isalpha():  # It is another kind of quote.
        edit = (prefix, slice(source.start + 1, source.stop - 1), prefix)
    definitions, callee = code.bindings.first[bindings], code.invocations.callee_around[position]
    function = context.function_at(position)
    first, stop = code.scopes.first[function], code.scopes.stop[function]
    keys = code.word[first:stop][code.role[first:stop] == Role.KEY]
    is_formatted = code.spelled("format", "format_map", "replace")[position:stop].any()
    is_at_top = not code.function_name[function] and code.scopes.parent[function] == function
    template = "`{}` is a variable here, but this is no format string"
    is_dependable = _is_message(context, position)
    return Violation(
        ConventionRule.FORMAT,
        position,
        span,
        claim="this is no format string",
        evidence=[Clause(template, [code.spelling(definitions[0])])],
        edit=edit,
        measures={
            "local": all(code.function[code.bindings.home[bindings]] == function),
            "argument": bool(callee),
            "capitalised": code.words.case[code.word[callee]] == 1,
            "assigned": code.spelling(position - 1) == "=",
            "returned": code.spelling(position - 1) in code.keywords.returns,
            "resolved": (code.bindings.reads[bindings] == 0).any(),
        },
        counts={"fellows": len(bindings), "arity": code.invocations.arity[callee]},
        guards={
            "formatted later": is_formatted or code.spelling(callee).startswith("replace"),
            "defined later": (definitions > position).any(),
            "a template that is passed on": code.role[position - 2] == Role.KEY,
            "given by keyword": np.isin(code.word[definitions], keys).all(),
            "a template in a decorator or at the top": bool(is_at_top),
        },
        is_dependable=is_dependable,
        least=SURE if is_dependable else -inf,
    )


def _is_message(context: DetectorContext, position: int) -> bool:
    """Whether a string is shown as it is, and so is no template.

    It stands alone in an error or a log, or beside an f-string. Or it is returned, or is named as
    a message.
    """
    code, calls = context.code, context.code.invocations
    is_piece = code.kind[[position - 1, position + 1]] == Kind.STRING
    if is_piece.any() and code.spelling(position + (2 if is_piece[1] else -2)) in ("{", "}"):
        return True
    module, token = context.locate(position)
    before, target = code.spelling(position - 1), code.spelling(position - 2)
    is_kept = before in code.keywords.returns or (before in ("=", "+=") and _TEXT.search(target))
    if is_kept and " " in module.stream.text_of(token):
        return not _TEMPLATE.search(
            target + code.spelling(int(code.function_name[context.function_at(position)]))
        )
    callee = calls.callee_around[position]
    is_shown = re.fullmatch(f"{code.keywords.log_levels}|{_SHOWING}", code.spelling(callee))
    return bool(is_shown and calls.arity[callee] == 1)


def _uncalled(context: DetectorContext) -> Iterator[Violation]:
    """Yield the functions that stand where a truth value is wanted, and are called elsewhere."""
    code, table, chains = context.code, context.code.conditions, context.shared(logic.chains)
    if context.model.rules.reopened:
        return
    conditions, operands = table.first < table.stop, context.in_condition[chains.first]
    tests = logic.tests_of(
        context,
        np.append(table.first[conditions], chains.first[operands]),
        np.append(table.stop[conditions], chains.stop[operands]),
    )
    at = (tests.stop - 1)[(tests.form == logic.TRUE) | (tests.form == logic.FALSE)]
    at = at[context.wanted[at] & (context.names.status[at] == Status.DEFINED)]
    called = context.stats.count(Fact.CALLED.of(code.words.bare[code.word[at]]))[: len(at)]
    for position, calls in zip(at[called > 0].tolist(), called[called > 0].tolist(), strict=True):
        answer = context.names.answer(position)
        definitions = answer.split_rows() if isinstance(answer, Definition) else []
        if definitions and all(map(_is_plain_function, definitions)):
            yield _function_as_truth(context, position, definitions[0], calls)


def _is_plain_function(definition: Definition) -> bool:
    is_function = definition.role in (Role.FUNCTION, Role.METHOD)
    return is_function and not definition.flags & (Flag.DECORATED | Flag.PROTOTYPE)


def _function_as_truth(
    context: DetectorContext, position: int, function: Definition, calls: int
) -> Violation:
    code, files, name = context.code, context.model.files, context.code.spelling(position)
    other_uses = context.frequency(name) - calls
    has_namesake = len(files.paths(IndexKey.DEFINES, name)) > 1
    at = np.array([position])
    soon = np.minimum(at + _SOON, code.size)
    is_used_soon = context.count_within(code.word[at], at + 1, soon)[0] > 0
    reason = Clause("it is a function, and so always true; see it")
    return Violation(
        ConventionRule.PARENTHESES,
        position,
        range(position, position + 1),
        claim=f"`{name}` is not called",
        evidence=[reason.at(function.module.path, function.line)],
        edit=(f"{name}()",),
        measures={"member": code.role[position] == Role.MEMBER},
        counts={"fellows": calls, "exceptions": other_uses - 2},
        guards={
            "may be replaced": bool(files.paths(IndexKey.SETS, name)) or context.model.rules.folded,
            "asks whether it exists": is_used_soon,
            "a property may have its name": has_namesake and other_uses > 4,
        },
    )
