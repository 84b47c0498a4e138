"""A method whose name just misses the one that it should override or implement."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import nearest, spelled_alike
from codenat.detect.analyses.usages import starts_of
from codenat.detect.evidence import Clause
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules.violations import Violation, proposals_of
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
_MEASURES = "one_edit two_edits likeness overlap same_letters same_parameters calls_meant private"
_COUNTS = "found_fellows found_prior meant_fellows meant_prior meant_count found_member_prior"
_MOST_USES = 2  # A method that is called somewhere is meant to have its name.


class OverrideRule(IntEnum):
    INHERITED = 0
    PROTOCOL = 1
    FELLOWS = 2  # Other subclasses of the same base define it.


OFFSETS: dict[int, float] = {
    OverrideRule.INHERITED: 3.0,
    OverrideRule.PROTOCOL: 3.0,
    OverrideRule.FELLOWS: 1.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""


def _hit(
    context: DetectorContext, row: int, space: ClassNamespace, inherited: set[str], alike: list[str]
) -> Violation | None:
    code, table, rules = context.code, context.code.definitions, context.model.rules
    name, protocols = code.spelling(position := int(table.token[row])), rules.protocols.split()
    bases = code.words.bare[code.word[code.base_names[code.bases.scope == table.scope[row]]]]

    def fellows(method: str) -> tuple[int, int]:
        facts = Fact.OVERRIDES.of(bases, token_id(bare(method)))[: len(bases)]
        return int(context.stats.count(facts).sum()), int(context.prior.count(facts).sum())

    if name in protocols or is_found(space.inherited(name)):
        return None
    wanted = {*protocols, *(each for each in alike if sum(fellows(each)) >= 2)}
    names = (each for each in (*inherited, *wanted) if rules.key(each) not in space.own_names)
    best = max(nearest(name, list(names)), key=lambda each: each.score, default=None)
    if not best or not best.is_near:
        return None
    parent, body = space.inherited(best.name), int(table.body[row])
    if isinstance(parent, Definition):
        if not parent.is_function:
            return None
        rule = OverrideRule.INHERITED
        clause = Clause("`{}` is inherited from the definition", [best.name]).at(
            parent.module.path, parent.line
        )
    elif best.name in protocols or is_found(parent):
        rule, clause = (
            OverrideRule.PROTOCOL,
            Clause("the language or its library calls `{}`", [best.name]),
        )
    else:
        rule, clause = (
            OverrideRule.FELLOWS,
            Clause("other subclasses of its base define `{}`", [best.name]),
        )
    # A near miss of a name that is not inherited means little, unless it is a plain misspelling.
    is_known = context.prior.count(Fact.DEFINED.of(token_id(name)))[0] > 0
    is_unmarked = best.name.endswith("__") and not (name.startswith("__") or name.endswith("_"))
    if (
        rule != OverrideRule.INHERITED and best.edits and (is_known or best.edits > 1)
    ) or is_unmarked:
        return None
    module = context.modules[code.document[position]]
    own = Definition(module, (row - int(code.first_rows("definitions")[code.document[position]]),))
    tokens = slice(code.scopes.first[body], code.scopes.stop[body]) if body >= 0 else slice(0)
    found, meant = fellows(name), fellows(best.name)
    is_alike = isinstance(parent, Definition) and _parameters(parent) == _parameters(own)
    return Violation(
        rule,
        position,
        range(position, position + 1),
        f"`{name}` may be meant to override `{best.name}`",
        [clause, Clause("nothing calls `{}`", [name])],
        (best.name,),
        {
            "one_edit": best.edits <= 1,
            "two_edits": best.edits <= 2,
            "likeness": best.likeness,
            "overlap": best.overlap,
            "same_letters": best.edits == 0,
            "same_parameters": is_alike,
            "calls_meant": bool((code.ids[tokens] == np.uint64(token_id(best.name))).any()),
            "private": name.startswith("_") and not best.name.startswith("_"),
        },
        {
            "found_fellows": found[0] - len(bases),
            "found_prior": found[1],
            "meant_fellows": meant[0],
            "meant_prior": meant[1],
            "meant_count": int(
                context.stats.frequency(np.array([token_id(best.name)], np.uint64))[0]
            ),
            "found_member_prior": int(context.prior.count(Fact.DEFINED.of(token_id(name)))[0]),
        },
        {
            "a test, which its runner calls": name.lower().startswith("test"),
            "one of a numbered series": name.rstrip("_0123456789")
            == best.name.rstrip("_0123456789")
            and name[-1].isdigit(),
            "one of a lettered series": _differ_in_a_lone_letter(name, best.name),
            "both are looked up by name": rule == OverrideRule.INHERITED
            and _is_looked_up(context, space, best.name),
        },
    )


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
    module = function.module
    own = (Definition(module, rows) for rows in module.names_in(function.body).values())
    return [each.name for each in own if each.role == Role.PARAMETER] if function.body > 0 else []


def _hits(context: DetectorContext) -> Iterator[Violation]:
    code, table = context.code, context.code.definitions
    is_method = (table.role == Role.FUNCTION) | (table.role == Role.METHOD)
    is_method &= (table.flags & (Flag.CONSTRUCTOR | Flag.DECORATED) == 0) & (table.scope >= 0)
    rows = np.flatnonzero(is_method & context.wanted[table.token])
    ids = code.words.bare[code.word[table.token[rows]]]
    uses = context.stats.frequency(code.ids[table.token[rows]])
    is_uncalled = (uses <= _MOST_USES) & (uses <= context.stats.count(Fact.DEFINED.of(ids)))
    rows = rows[is_uncalled & (context.stats.count(Fact.QUOTED.of(ids)) == 0)]
    derived = np.flatnonzero(np.isin(table.scope[rows], code.bases.scope)).tolist()
    alike: dict[int, list[str]] = {}
    for index, other in spelled_alike(
        [code.spelling(table.token[rows[n]]) for n in derived], context.stats
    ):
        alike.setdefault(derived[index], []).append(other)
    inherited: dict[ClassNamespace, set[str]] = {}
    first_scopes = code.first_rows("scopes")
    for index, row in enumerate(rows.tolist()):
        document = code.document[table.token[row]]
        module, scope = context.modules[document], int(table.scope[row] - first_scopes[document])
        if module.is_class(scope) and (space := context.model.hierarchy.class_at(module, scope)):
            if space not in inherited:
                inherited[space] = set(space.names(skipped=1))
            if hit := _hit(context, row, space, inherited[space], alike.get(index, [])):
                yield hit


def propose(context: DetectorContext) -> Proposals:
    return proposals_of(context, KIND, _hits(context), OFFSETS, _MEASURES, _COUNTS)
