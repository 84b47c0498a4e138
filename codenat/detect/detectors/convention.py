"""A call or a string that lacks what nearly all its fellows have."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.evidence import Clause
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules import logic
from codenat.detect.rules.call_habits import CallSites, ConventionRule
from codenat.detect.rules.violations import Violation, proposals_of, source_of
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
_MEASURES = """resolved standard declared_async in_async discarded capitalised member assigned
    tested last_in_block argument returned local"""
_COUNTS = "fellows exceptions fellows_prior exceptions_prior arity"

OFFSETS: dict[int, float] = {
    ConventionRule.AWAIT: 2.0,
    ConventionRule.RESULT: -0.5,
    ConventionRule.WRAPPER: 0.0,
    ConventionRule.FORMAT: 0.0,
    ConventionRule.PARENTHESES: 2.0,
    ConventionRule.PURE: 2.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""


def _formats(context: DetectorContext) -> Iterator[Violation]:
    """A plain string whose placeholders are all variables of its function."""
    code, table, prefix = context.code, context.code.mentions, context.code.keywords.format_prefix
    strings = defaultdict(list)
    for token, binding in np.transpose(table[:2])[table.is_placeholder > 0].tolist():
        strings[token].append(binding)
    for position, bindings in strings.items():
        if min(bindings) < 0 or code.kind[position] != Kind.STRING:
            continue
        source, calls = source_of(context, range(position, position + 1)), code.invocations
        edit = (
            (prefix, source)
            if prefix.isalpha()
            else (prefix, slice(source.start + 1, source.stop - 1), prefix)
        )
        name, callee = (
            code.spelling(code.bindings.first[bindings[0]]),
            calls.callee_around[position],
        )
        function = code.function[code.scope[position]]
        first, stop = code.scopes.first[function], code.scopes.stop[function]
        keys = code.word[first:stop][code.role[first:stop] == Role.KEY]
        is_formatted = code.spelled("format", "format_map", "replace")[position:stop].any()
        yield Violation(
            ConventionRule.FORMAT,
            position,
            range(position, position + 1),
            "this is no format string",
            [Clause("`{}` is a variable here, but this is no format string", [name])],
            edit,
            {
                "local": all(code.function[code.bindings.home[bindings]] == function),
                "argument": bool(callee),
                "capitalised": code.words.case[code.word[callee]] == 1,
                "assigned": code.spelling(position - 1) == "=",
                "returned": code.spelling(position - 1) in code.keywords.returns,
                "resolved": (code.bindings.reads[bindings] == 0).any(),
            },
            {"fellows": len(bindings), "arity": calls.arity[callee]},
            {
                "formatted later": bool(is_formatted)
                or code.spelling(callee).startswith("replace"),
                "defined later": bool((code.bindings.first[bindings] > position).any()),
                "a template that is passed on": code.role[position - 2] == Role.KEY,
                "given by keyword": bool(
                    np.isin(code.word[code.bindings.first[bindings]], keys).all()
                ),
                "a template in a decorator or at the top": not code.function_name[function]
                and code.scopes.parent[function] == function,
            },
        )


def _uncalled(context: DetectorContext) -> Iterator[Violation]:
    """A function that stands where a truth value is wanted."""
    code, table, chains = context.code, context.code.conditions, context.shared(logic.chains)
    rows = table.first < table.stop
    operands = code.inside(table.first, table.stop)[chains.first]
    tests = logic.tests_of(
        context,
        np.append(table.first[rows], chains.first[operands]),
        np.append(table.stop[rows], chains.stop[operands]),
    )
    last = (tests.stop - 1)[(tests.form == logic.TRUE) | (tests.form == logic.FALSE)]
    last = last[context.wanted[last] & (context.names.status[last] == Status.DEFINED)]
    called = context.stats.count(Fact.CALLED.of(code.words.bare[code.word[last]]))[: len(last)]
    for position, fellows in zip(
        last[called > 0].tolist(), called[called > 0].tolist(), strict=True
    ):
        answer, name = context.names.answer(position), code.spelling(position)
        rows_ = (
            answer.split_rows()
            if isinstance(answer, Definition) and not context.model.rules.reopened
            else []
        )
        if rows_ and all(
            n.role in (Role.FUNCTION, Role.METHOD)
            and not n.flags & (Flag.DECORATED | Flag.PROTOTYPE)
            for n in rows_
        ):
            uses = int(context.stats.frequency(code.ids[[position]])[0])
            yield Violation(
                ConventionRule.PARENTHESES,
                position,
                range(position, position + 1),
                f"`{name}` is not called",
                [
                    Clause("it is a function, and so always true; see it").at(
                        rows_[0].module.path, rows_[0].line
                    )
                ],
                (f"{name}()",),
                {"member": code.role[position] == Role.MEMBER},
                {"fellows": fellows, "exceptions": uses - fellows - 2},
                {
                    "may be replaced": bool(context.model.files.paths(IndexKey.SETS, name))
                    or context.model.rules.folded,
                    "asks whether it exists": bool(
                        context.count_within(
                            code.word[[position]],
                            np.array([position + 1]),
                            np.array([position + 40]),
                        )[0]
                    ),
                    "a property may have its name": len(
                        context.model.files.paths(IndexKey.DEFINES, name)
                    )
                    > 1
                    and uses - fellows > 4,
                },
            )


def propose(context: DetectorContext) -> Proposals:
    calls = CallSites(context)
    rules = (
        calls.unawaited(),
        calls.discarded(),
        calls.unwrapped(),
        _formats(context),
        _uncalled(context),
    )
    return proposals_of(
        context, KIND, (hit for rule in rules for hit in rule), OFFSETS, _MEASURES, _COUNTS
    )
