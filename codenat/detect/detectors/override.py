"""A method whose name just misses the one that it should override or implement."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from codenat.arrays import Hashes, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import nearest, spelled_alike
from codenat.detect.analyses.usages import starts_of
from codenat.detect.evidence import Clause
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules.violations import Guards, Violation, proposals_of
from codenat.ngram.facts import Fact
from codenat.semantics.answers import is_found
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.modules import Definition
from codenat.syntax.stream import Role, token_id
from codenat.syntax.tables import Flag
from codenat.syntax.words import SUBWORD, bare

KIND, NETWORK, IS_DEFAULT = "override", "override", True
PAGE = Page(
    "Missed override",
    "A method's name just misses the one that it should override or implement.",
    "class Basket(unittest.TestCase):\n    def setup(self): ...",
)


class OverrideRule(IntEnum):
    """Where the name that was meant comes from."""

    INHERITED = 0  # A base class defines it.
    PROTOCOL = 1  # The language or its library calls it.
    FELLOWS = 2  # Other subclasses of the same base define it.


OFFSETS: dict[int, float] = {
    OverrideRule.INHERITED: 3.0,
    OverrideRule.PROTOCOL: 3.0,
    OverrideRule.FELLOWS: 1.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""

_MEASURES = "one_edit two_edits likeness overlap same_letters same_parameters calls_meant private"
_COUNTS = "found_fellows found_prior meant_fellows meant_prior meant_count found_member_prior"
_MOST_USES = 2  # A method that is called somewhere is meant to have its name.
_FEWEST_FELLOWS = 2  # Other subclasses that must define a method, for it to be expected.


def propose(context: DetectorContext) -> Proposals:
    """Propose the methods that nothing calls, and whose names are near an expected one."""
    return proposals_of(context, KIND, _violations(context), OFFSETS, _MEASURES, _COUNTS)


def _violations(context: DetectorContext) -> Iterator[Violation]:
    code, table = context.code, context.code.definitions
    rows = _uncalled_functions(context)
    derived = rows[np.isin(table.scope[rows], code.bases.scope)].tolist()
    names = [code.spelling(table.token[row]) for row in derived]
    alike: dict[int, list[str]] = {}
    for index, other in spelled_alike(names, context.stats):
        alike.setdefault(derived[index], []).append(other)
    inherited: dict[ClassNamespace, set[str]] = {}
    first_scopes = code.first_rows("scopes")
    for row in rows.tolist():
        document = code.document[table.token[row]]
        module, scope = context.modules[document], int(table.scope[row] - first_scopes[document])
        if module.is_class(scope) and (space := context.model.hierarchy.class_at(module, scope)):
            if space not in inherited:
                inherited[space] = set(space.names(skipped=1))
            if violation := _near_miss(context, row, space, inherited[space], alike.get(row, [])):
                yield violation


def _uncalled_functions(context: DetectorContext) -> Ints:
    """Return the definitions of the plain functions whose names are neither used nor quoted."""
    code, table = context.code, context.code.definitions
    is_plain = (table.role == Role.FUNCTION) | (table.role == Role.METHOD)
    is_plain &= (table.flags & (Flag.CONSTRUCTOR | Flag.DECORATED) == 0) & (table.scope >= 0)
    rows = np.flatnonzero(is_plain & context.wanted[table.token])
    ids = code.words.bare[code.word[table.token[rows]]]
    uses = context.stats.frequency(code.ids[table.token[rows]])
    is_uncalled = (uses <= _MOST_USES) & (uses <= context.stats.count(Fact.DEFINED.of(ids)))
    uncalled: Ints = rows[is_uncalled & (context.stats.count(Fact.QUOTED.of(ids)) == 0)]
    return uncalled


def _fellows(context: DetectorContext, bases: Hashes, method: str) -> tuple[int, int]:
    """Count the subclasses of some bases that define a method: here, and in other people's code."""
    facts = Fact.OVERRIDES.of(bases, token_id(bare(method)))[: len(bases)]
    return int(context.stats.count(facts).sum()), int(context.prior.count(facts).sum())


def _near_miss(
    context: DetectorContext, row: int, space: ClassNamespace, inherited: set[str], alike: list[str]
) -> Violation | None:
    """Return the violation of the method that a row defines, if its name just misses another.

    `alike` holds the names in the repository that are spelled like it.
    """
    code, table, rules = context.code, context.code.definitions, context.model.rules
    position, protocols = int(table.token[row]), rules.protocols.split()
    name = code.spelling(position)
    if name in protocols or is_found(space.inherited(name)):
        return None
    bases = code.words.bare[code.word[code.base_names[code.bases.scope == table.scope[row]]]]
    usual = (other for other in alike if sum(_fellows(context, bases, other)) >= _FEWEST_FELLOWS)
    expected = (*inherited, *{*protocols, *usual})
    missing = [other for other in expected if rules.key(other) not in space.own_names]
    best = max(nearest(name, missing), key=lambda other: other.score, default=None)
    if not best or not best.is_near:
        return None

    meant, parent = best.name, space.inherited(best.name)
    if isinstance(parent, Definition):
        if not parent.is_function:
            return None
        rule, origin = (
            OverrideRule.INHERITED,
            Clause("`{}` is inherited from the definition", [meant]),
        )
        origin = origin.at(parent.module.path, parent.line)
    elif meant in protocols or is_found(parent):
        rule = OverrideRule.PROTOCOL
        origin = Clause("the language or its library calls `{}`", [meant])
    else:
        rule = OverrideRule.FELLOWS
        origin = Clause("other subclasses of its base define `{}`", [meant])

    # A near miss of a name that is not inherited means little, unless it is a plain misspelling.
    defined_by_others = int(context.prior.count(Fact.DEFINED.of(token_id(name)))[0])
    is_misspelling = best.edits == 0 or (best.edits == 1 and not defined_by_others)
    is_unmarked = meant.endswith("__") and not (name.startswith("__") or name.endswith("_"))
    if (rule != OverrideRule.INHERITED and not is_misspelling) or is_unmarked:
        return None

    document, scope = code.document[position], int(table.body[row])
    first_row = int(code.first_rows("definitions")[document])
    method = Definition(context.modules[document], (row - first_row,))
    body = slice(code.scopes.first[scope], code.scopes.stop[scope]) if scope >= 0 else slice(0)
    same_parameters = isinstance(parent, Definition) and _parameters(parent) == _parameters(method)
    found_fellows, found_prior = _fellows(context, bases, name)
    meant_fellows, meant_prior = _fellows(context, bases, meant)
    return Violation(
        rule,
        position,
        range(position, position + 1),
        claim=f"`{name}` may be meant to override `{meant}`",
        evidence=[origin, Clause("nothing calls `{}`", [name])],
        edit=(meant,),
        measures={
            **best.measures(),
            "same_letters": best.edits == 0,
            "same_parameters": same_parameters,
            "calls_meant": (code.ids[body] == np.uint64(token_id(meant))).any(),
            "private": name.startswith("_") and not meant.startswith("_"),
        },
        counts={
            "found_fellows": found_fellows - len(bases),
            "found_prior": found_prior,
            "meant_fellows": meant_fellows,
            "meant_prior": meant_prior,
            "meant_count": context.frequency(meant),
            "found_member_prior": defined_by_others,
        },
        guards=_guards(context, rule, space, name, meant),
    )


def _guards(
    context: DetectorContext, rule: OverrideRule, space: ClassNamespace, name: str, meant: str
) -> Guards:
    has_same_stem = name.rstrip("_0123456789") == meant.rstrip("_0123456789")
    is_looked_up = rule == OverrideRule.INHERITED and _is_looked_up(context, space, meant)
    return {
        "a test, which its runner calls": name.lower().startswith("test"),
        "one of a numbered series": has_same_stem and name[-1].isdigit(),
        "one of a lettered series": _differ_in_a_lone_letter(name, meant),
        "both are looked up by name": is_looked_up,
    }


def _differ_in_a_lone_letter(name: str, other: str) -> bool:
    """Whether two names differ only in a word of one letter, as `get_x` and `get_y` do."""
    words, other_words = SUBWORD.findall(name), SUBWORD.findall(other)
    differing = [one + two for one, two in zip(words, other_words, strict=False) if one != two]
    return len(words) == len(other_words) and list(map(len, differing)) == [2]


def _is_looked_up(context: DetectorContext, space: ClassNamespace, method: str) -> bool:
    """Whether nothing names an inherited method, and its class works out the names that it calls.

    Such methods are a table, in which `visit_Set` is no slip for `visit_Get`.
    """
    if context.stats.count(Fact.MEMBER.of(token_id(bare(method))))[0]:
        return False
    classes = [ancestor for ancestor in space.lineage() if isinstance(ancestor, ClassNamespace)]
    for module, scope in (body for ancestor in classes for body in ancestor.bodies):
        first, stop = module.stream.scopes.first[scope], module.stream.scopes.stop[scope]
        for lookup in context.code.keywords.lookups:
            starts = starts_of(module.stream, lookup.split())
            if ((first <= starts) & (starts < stop)).any():
                return True
    return False


def _parameters(function: Definition) -> list[str]:
    if function.body <= 0:
        return []
    module = function.module
    local_names = (Definition(module, rows) for rows in module.names_in(function.body).values())
    return [local.name for local in local_names if local.role == Role.PARAMETER]
