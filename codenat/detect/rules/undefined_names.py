"""For `undefined`: describe a name that does not exist, and find what was meant in its place."""

from collections.abc import Collection
from enum import IntEnum
from math import inf

import numpy as np
from rapidfuzz.distance import OSA

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import Nearest, is_akin, nearest, spelled_alike
from codenat.detect.evidence import Clause, Evidence, WordUsage, verbatim
from codenat.detect.results import Cause, Diagnosis
from codenat.detect.rules.expected_failures import is_expected_to_fail
from codenat.detect.rules.missing_imports import import_for, with_import
from codenat.detect.rules.violations import Guards, Violation
from codenat.ngram.facts import Fact
from codenat.semantics.answers import Answer, Basis, is_found
from codenat.semantics.completeness import sees_everything
from codenat.semantics.modules import Definition, Module
from codenat.semantics.standard_library import standard_namespace
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.tables import Flag, ScopeKind
from codenat.syntax.words import bare, case_of, subwords

# The features that count a fact about the name in the repository.
_FACTS = {
    "defined": Fact.DEFINED,
    "member": Fact.MEMBER,
    "free": Fact.FREE,
    "imported": Fact.IMPORTED,
    "quoted": Fact.QUOTED,
    "key": Fact.KEY,
    "parameter": Fact.ANY_PARAMETER,
}
_RECURRING = 4  # Uses in other files.
_SHORTEST_GLOBAL = 6  # Letters. Shorter names are often one edit apart on purpose.
_SUGGESTED = 0.6  # Likeness.
_USED_IN_CONTEXT = 0.15  # Added to the likeness of a name that follows the same tokens elsewhere.
_CANNOT_BE_RIGHT = 0.25  # The least suspicion of such a name. It is `likely`, or in a test a note.
_COMPILES = "it compiles, so something defines it"


class UndefinedRule(IntEnum):
    """What does not exist. The numbers before these are the `Basis` of any other name."""

    IMPORT = len(Basis)
    KEYWORD = len(Basis) + 1
    MACRO = len(Basis) + 2


def undefined_name(
    context: DetectorContext,
    rule: int,
    position: int,
    names: Collection[str],
    claim: str,
    evidence: list[Evidence],
    measures: dict[str, float],
    is_complete: bool = False,
) -> Violation:
    """Return the violation of a name that does not exist, with the likeliest of `names` as repair.

    If that is as near as a slip of the fingers, the violation is of the kind `name`. Where the
    resolver's view `is_complete`, it is a finding whatever the network makes of its spelling.
    """
    code, name, module = context.code, context.code.spelling(position), context.locate(position)[0]
    best, doubt = _likeliest(context, position, names)
    counts = _counts(context, position, best.name)
    uses = counts["free"] if rule == Basis.SCOPE else _count_in_context(context, position, name)
    uses_elsewhere = uses - np.count_nonzero(module.stream.spelled(name))
    # Among the many standard names, and where a compiler checks, only a near miss means much.
    is_strict = module.language.compiled or is_found(context.model.globals.member(best.name))
    is_alike = best.score >= _SUGGESTED and is_akin(name, best.name)
    is_suggested = best.is_near or (is_alike and not is_strict)
    is_special = name.startswith("__") and name.endswith("__")
    is_plain_slip = best.is_near and case_of(name) == case_of(best.name)
    is_certain = rule != UndefinedRule.MACRO
    return Violation(
        rule,
        position,
        range(position, position + 1),
        claim,
        evidence=[verbatim(claim), *evidence] if is_suggested else evidence,
        edit=(best.name,) if is_suggested else None,
        measures={
            **measures,
            **best.measures(),
            "called": code.invocations.is_callee[position],
            "imports": bool(module.imports),
            "assigned": code.role[position] == Role.ASSIGNED,
            "length": np.log(len(name)) / 2,
        },
        counts=counts,
        guards={
            "meant to fail": is_expected_to_fail(*context.locate(position)),
            "the runtime may set it": is_special and not best.is_near,
            _COMPILES: module.language.compiled and not (is_suggested or is_complete),
            "any library may add to its class": context.model.rules.reopened and not is_plain_slip,
            "recurs in other files": uses_elsewhere >= _RECURRING and rule != Basis.SELF,
        },
        is_certain=is_certain,
        kind="name" if best.is_near else None,
        diagnosis=Diagnosis(Cause.TYPO, doubt) if best.is_near and is_certain else None,
        least=_CANNOT_BE_RIGHT if is_complete else -inf,
    )


def _likeliest(
    context: DetectorContext, position: int, names: Collection[str]
) -> tuple[Nearest, str]:
    """Return the name that was most likely meant, and a doubt about it if another is as near."""
    name = context.code.spelling(position)

    def keystrokes(other: Nearest) -> float:
        return OSA.distance(name, other.name) if other.is_near else inf

    def merit(other: Nearest) -> tuple[float, float]:
        is_used_so = _count_in_context(context, position, other.name) > 0
        return -keystrokes(other), other.score + _USED_IN_CONTEXT * is_used_so

    is_special = name.startswith("_") or name.endswith("_")
    alike = nearest(name, [other for other in names if is_special or not other.endswith("__")])
    best = max(alike, key=merit, default=Nearest("", edits=9, likeness=0, overlap=0))
    for rival in alike:
        if rival != best and keystrokes(rival) <= keystrokes(best):
            return best, f"`{rival.name}` is as near as `{best.name}`"
    return best, ""


def _count_in_context(context: DetectorContext, position: int, name: str) -> int:
    """Return how often a name follows the two tokens before a position, in the repository."""
    before = context.code.ids[max(position - 2, 0) : position]
    gram = np.append(before, np.uint64(token_id(name)))
    return int(context.stats.counts.of(gram[:, None])[-1, 0])


def _counts(context: DetectorContext, position: int, meant: str) -> dict[str, float]:
    """Return the features that count how the written name and the meant one are used."""
    name_id = token_id(bare(context.code.spelling(position)))
    facts = np.array([fact.of(name_id) for fact in _FACTS.values()])
    return {
        **dict(zip(_FACTS, context.stats.count(facts)[:, 0].tolist(), strict=True)),
        "member_prior": int(context.prior.count(Fact.MEMBER.of(name_id))[0]),
        "free_prior": int(context.prior.count(Fact.FREE.of(name_id))[0]),
        "others": int(context.other_unresolved("absent", np.array([position]))[0]),
        "meant_count": context.frequency(meant),
        "meant_context": _count_in_context(context, position, meant),
    }


def usage_of_repair(context: DetectorContext, violation: Violation) -> list[Evidence]:
    """Return the evidence that the suggested name is in use, if it is."""
    if not (violation.edit and violation.counts["meant_count"]):
        return []
    return [WordUsage(str(violation.edit[0]), context.locate(violation.position)[1])]


def undefined_bare_name(context: DetectorContext, position: int) -> Violation:
    """Return the violation of an unqualified name that no scope defines, with its likely cause.

    It may lack its receiver, lack an import, be misspelt, or stand for an unused variable.
    """
    code, model, name = context.code, context.model, context.code.spelling(position)
    module, token = context.locate(position)
    around, receivers = model.class_around(module, token), code.semantics.receivers
    is_member = bool(around and receivers and name in around.names())
    is_module = standard_namespace(module.language.family, name) is not None
    names = [] if is_module or is_member else _visible_names(context, module, token)
    measures = {"own_member": float(is_member), "is_module_name": float(is_module)}
    claim = f"`{name}` is not defined here"
    is_complete = sees_everything(model.files, module, token, None)
    if model.rules.open_globals:  # A global such as `chrome` has one word, or is well known.
        is_known = context.prior.count(Fact.FREE.of(token_id(name))).any()
        is_complete &= module.defines(name) or (len(subwords(name)) > 1 and not is_known)
    violation = undefined_name(
        context, Basis.SCOPE, position, names, claim, [], measures, is_complete
    )
    if model.rules.open_globals:
        violation = violation.with_guards(_global_guards(context, module, violation))

    if around and is_member:
        return violation._replace(
            edit=(f"{receivers[0]}{code.semantics.accessors[0]}{bare(name)}",),
            evidence=[verbatim(claim), Clause("it is a member of `{}`", [around.title])],
        )
    if not_imported := _as_missing_import(context, violation):
        return not_imported
    if violation.edit:
        is_elsewhere = any(violation.counts[fact] for fact in ("defined", "imported", "parameter"))
        absence = verbatim(claim) if is_elsewhere else Clause("`{}` is defined nowhere", [name])
        return violation._replace(evidence=[*usage_of_repair(context, violation), absence])
    if is_module or violation.counts["imported"]:
        return violation._replace(evidence=[Clause("this file does not import it")])
    return violation._replace(evidence=_unused_variable(context, position))


def _as_missing_import(context: DetectorContext, violation: Violation) -> Violation | None:
    """Return a bare name's violation as a missing import, if there is one that would define it."""
    code, position = context.code, violation.position
    if not (source := import_for(context, position)):
        return None
    if violation.edit and violation.measures["one_edit"]:
        meant = str(violation.edit[0])
        if case_of(code.spelling(position)) == case_of(meant):
            doubt = f"it may be a slip for `{meant}`"
            source = source._replace(evidence=Clause("or {}", [doubt]), doubt=doubt)
    # A package may declare a type for all files, and yet let them import it.
    is_ambient = context.model.rules.open_globals and code.role[position] == Role.TYPE
    if not (source.doubt or is_ambient):
        violation = violation.with_guards({_COMPILES: False})
    return with_import(context, violation, source)


def _unused_variable(context: DetectorContext, position: int) -> list[Evidence]:
    """Point to the variable that the function has defined and never uses, if there is just one."""
    code, bindings = context.code, context.code.bindings
    function = context.function_at(position)
    unread = np.flatnonzero((bindings.reads == 0) & (code.function[bindings.home] == function))
    unread = unread[(bindings.definitions[unread] > 0) & (bindings.first[unread] < position)]
    unread = unread[bindings.flags[unread] & Flag.RECEIVER == 0]
    if len(unread) != 1 or code.scopes.kind[function] != ScopeKind.FUNCTION:
        return []
    definition = int(bindings.first[unread[0]])
    name, place = code.spelling(definition), context.place_of(definition)
    return [Clause("`{}` is defined on {line} and never used", [name], place)]


def _global_guards(context: DetectorContext, module: Module, violation: Violation) -> Guards:
    """Return the guards for a language in which any script or a bundler may set a global.

    There, little but a plain slip or a forgotten import is proposed.
    """
    code, stream, name = context.code, module.stream, context.code.spelling(violation.position)
    meant, uses = str(violation.edit[0]) if violation.edit else "", stream.spelled(name)
    in_test = bool(context.in_test[violation.position])
    is_slip = bool(violation.measures["one_edit"]) and len(name) >= _SHORTEST_GLOBAL
    is_slip &= case_of(name) == case_of(meant) and name.count("_") == meant.count("_")
    is_global = not name[0].islower() or len(name) < 3 or in_test
    # A script that is no module shares its globals with the others of its page.
    is_global |= not (module.imports or module.exports or meant or module.defines(name))
    is_forgotten = bool(violation.counts["imported"] and module.imports) and not in_test
    is_assigned = (stream.role[uses] == Role.ASSIGNED).any()
    is_keyword = name in code.keywords.awaits or (stream.kind[uses] == Kind.KEYWORD).any()
    return {
        "another script may set it": is_global and not (is_slip or is_forgotten),
        "assigning makes a global": is_assigned and not (is_slip and uses.sum() == 1),
        "a keyword that is read as a name": is_keyword,
    }


def _visible_names(context: DetectorContext, module: Module, token: int) -> set[str]:
    """Return the bare names in sight, and those near misses that other files bring into it."""
    model, stream, scope = context.model, module.stream, module.stream.scope.item(token)
    names = model.visible_names(module, token)
    if model.rules.imports in ("folder", "package", "global"):
        alike = (word for _, word in spelled_alike([module.spelling(token)], context.stats))
        names.update(word for word in alike if is_found(model.lookup_bare(module, scope, word)))
    is_qualifier = token + 1 < len(stream) and stream.spelling(token + 1) == "::"
    if module.language.compiled and (stream.role[token] == Role.TYPE or is_qualifier):
        return {name for name in names if not _is_variable(model.lookup_bare(module, scope, name))}
    return names


def _is_variable(answer: Answer) -> bool:
    return isinstance(answer, Definition) and answer.role in (Role.VARIABLE, Role.PARAMETER)
