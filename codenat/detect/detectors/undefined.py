"""A name, member, import, keyword or macro that certainly does not exist where it stands."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import IntEnum
from math import inf

import numpy as np
from rapidfuzz.distance import OSA

from codenat.arrays import highest
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.analyses.respelling import Nearest, is_akin, nearest, spelled_alike
from codenat.detect.evidence import Clause, Evidence, WordUsage, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.results import Cause, Diagnosis
from codenat.detect.rules.missing_imports import import_for, lacking
from codenat.detect.rules.violations import Violation, proposals_of
from codenat.ngram.facts import Fact
from codenat.semantics.answers import Absent, Answer, Basis, is_found
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.standard_library import StandardNamespace, standard_namespace
from codenat.sources.languages import is_notebook
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.tables import Flag, ScopeKind
from codenat.syntax.words import bare, case_of, letters

KIND, NETWORK, IS_DEFAULT = "undefined", "undefined", True
PAGE = Page(
    "Undefined name",
    "A name, member, import, keyword argument or macro does not exist here.",
    "import math\narea = math.circle(radius)",
)
_MEASURES = """one_edit two_edits likeness overlap called imports assigned standard_space
    constructor derived is_module_name own_member length"""
_COUNTS = """others defined member free imported quoted key parameter member_prior free_prior
    meant_count meant_context"""
_FACTS = (
    Fact.DEFINED,
    Fact.MEMBER,
    Fact.FREE,
    Fact.IMPORTED,
    Fact.QUOTED,
    Fact.KEY,
    Fact.ANY_PARAMETER,
)
_RECURRING = 4  # Uses in other files.
_MOST_IN_FILE = 30  # Distinct names. With more, something defines them that is not seen.
_MOST_USES = 5  # Of one name in one file. More would say nothing new.
_MOST_MISSING = 2  # Distinct members of one module or class, in one file.
_CONFIGURED = "HAVE_"  # A build defines one for each function that it finds.
_USUAL_MACRO = 4  # Uses.
_SHORTEST_GLOBAL, _SHORTEST_MACRO = 6, 9  # Shorter ones are often one edit apart on purpose.
_SUGGESTED = 0.6  # Likeness.
_COMPILES = "it compiles, so something defines it"
_FORGOTTEN = 2.0  # Log-odds. The network does not see whether the import is known.
_IN_NOTEBOOK = 1.5  # Log-odds. It counts as a test, but its kernel keeps names that the code lost.


class UndefinedRule(IntEnum):
    """The numbers before these are those of `Basis`."""

    IMPORT = len(Basis)
    KEYWORD = len(Basis) + 1
    MACRO = len(Basis) + 2


OFFSETS: dict[int, float] = {
    Basis.SCOPE: 0.0,
    Basis.MODULE: 1.0,
    Basis.CLASS: 1.0,
    Basis.SELF: 1.0,
    Basis.CONSTRUCTED: 0.5,
    Basis.DECLARED: 0.0,
    UndefinedRule.IMPORT: -0.5,
    UndefinedRule.KEYWORD: 1.5,
    UndefinedRule.MACRO: 4.0,
}
"""Log-odds for each rule, which make up for how often training injects its slips."""


def _hit(
    context: DetectorContext,
    rule: int,
    position: int,
    names: Collection[str],
    claim: str,
    evidence: list[Evidence],
    measures: dict[str, float],
) -> Violation:
    """Add the likeliest repair among some names. A misspelling is of the kind `name`."""
    code, stats, name = context.code, context.stats, context.code.spelling(position)
    before = code.ids[max(position - 2, 0) : position]

    def in_context(other: str) -> int:
        return int(stats.counts.of(np.append(before, np.uint64(token_id(other)))[:, None])[-1, 0])

    def keystrokes(other: Nearest) -> float:
        return OSA.distance(name, other.name) if other.is_near else inf

    alike = nearest(name, names)
    best = max(
        alike,
        key=lambda other: (-keystrokes(other), other.score + 0.15 * bool(in_context(other.name))),
        default=Nearest("", 9, 0, 0),
    )
    own = token_id(bare(name))
    counts = dict(
        zip(
            _COUNTS.split()[1:],
            stats.count(np.array([n.of(own) for n in _FACTS]))[:, 0].tolist(),
            strict=False,
        )
    )
    for fact in (Fact.MEMBER, Fact.FREE):
        counts[f"{fact.name.lower()}_prior"] = int(context.prior.count(fact.of(own))[0])
    others = int(context.other_unresolved("absent", np.array([position]))[0])
    document = code.document[position]
    in_file = np.count_nonzero(code.streams[document].spelled(name))
    elsewhere = counts["free"] - in_file if rule == Basis.SCOPE else in_context(name) - in_file
    # Among the many standard names, and where a compiler checks, only a near miss means much.
    is_strict = context.compiled[document] or is_found(context.model.globals.member(best.name))
    is_alike = best.score >= _SUGGESTED and is_akin(name, best.name)
    is_suggested = best.is_near or (is_alike and not is_strict)
    rival = next(
        (each for each in alike if each != best and keystrokes(each) <= keystrokes(best)), None
    )
    doubt = f"`{rival.name}` is as near as `{best.name}`" if rival else ""
    return Violation(
        rule,
        position,
        range(position, position + 1),
        claim,
        [verbatim(claim), *evidence] if is_suggested else evidence,
        (best.name,) if is_suggested else None,
        measures
        | {
            "one_edit": best.edits <= 1,
            "two_edits": best.edits <= 2,
            "likeness": best.likeness,
            "overlap": best.overlap,
            "called": code.invocations.is_callee[position],
            "imports": bool(context.modules[document].imports),
            "assigned": code.role[position] == Role.ASSIGNED,
            "length": np.log(len(name)) / 2,
        },
        counts
        | {
            "others": others,
            "meant_count": int(stats.frequency(np.array([token_id(best.name)], np.uint64))[0]),
            "meant_context": in_context(best.name),
        },
        {
            "meant to fail": bool(context.may_fail[position]),
            "the runtime may set it": name.startswith("__")
            and name.endswith("__")
            and not best.is_near,
            "a subclass may stand in": rule == Basis.DECLARED and not best.is_near,
            _COMPILES: bool(context.compiled[document]) and not is_suggested,
            "any library may add to its class": context.model.rules.reopened
            and not (best.is_near and case_of(name) == case_of(best.name)),
            "recurs in other files": elsewhere >= _RECURRING and rule != Basis.SELF,
        },
        is_certain=rule != UndefinedRule.MACRO,
        kind="name" if best.is_near else None,
        diagnosis=Diagnosis(Cause.TYPO, doubt)
        if best.is_near and rule != UndefinedRule.MACRO
        else None,
    )


def _as_global(context: DetectorContext, module: Module, hit: Violation) -> dict[str, bool]:
    """Where any script or a bundler may set a global, only a plain slip is proposed."""
    code, stream, name = context.code, module.stream, context.code.spelling(hit.position)
    meant, uses = str(hit.edit[0]) if hit.edit else "", stream.spelled(name)
    is_slip = bool(hit.measures["one_edit"]) and len(name) >= _SHORTEST_GLOBAL
    is_slip &= case_of(name) == case_of(meant) and name.count("_") == meant.count("_")
    is_global = not name[0].islower() or len(name) < 3 or bool(context.in_test[hit.position])
    is_forgotten = (
        bool(hit.counts["imported"] and module.imports) and not context.in_test[hit.position]
    )
    is_assigned = bool((stream.role[uses] == Role.ASSIGNED).any())
    return {
        "another script may set it": is_global and not (is_slip or is_forgotten),
        "assigning makes a global": is_assigned and not (is_slip and uses.sum() == 1),
        "a keyword that is read as a name": name in code.keywords.awaits
        or bool((stream.kind[uses] == Kind.KEYWORD).any()),
    }


def _visible(context: DetectorContext, module: Module, token: int) -> set[str]:
    """Return the bare names in sight, and those near misses that other files bring into it."""
    model, scope = context.model, module.stream.scope.item(token)
    names = model.visible_names(module, token)
    if model.rules.imports in ("folder", "package", "global"):
        alike = (word for _, word in spelled_alike([module.spelling(token)], context.stats))
        names.update(word for word in alike if is_found(model.lookup_bare(module, scope, word)))
    stream = module.stream
    is_qualifier = token + 1 < len(stream) and stream.spelling(token + 1) == "::"
    if module.language.compiled and (stream.role[token] == Role.TYPE or is_qualifier):
        return {name for name in names if not _is_variable(model.lookup_bare(module, scope, name))}
    return names


def _is_variable(answer: Answer) -> bool:
    return isinstance(answer, Definition) and answer.role in (Role.VARIABLE, Role.PARAMETER)


def _bare(context: DetectorContext, position: int) -> Violation:
    code, model, name = context.code, context.model, context.code.spelling(position)
    module, token = context.names.locate(position)
    space, receivers = model.class_around(module, token), code.semantics.receivers
    is_member = bool(space and receivers and name in space.names())
    is_module = standard_namespace(module.language.family, name) is not None
    names = [] if is_module or is_member else _visible(context, module, token)
    measures = {"own_member": float(is_member), "is_module_name": float(is_module)}
    hit = _hit(context, Basis.SCOPE, position, names, f"`{name}` is not defined here", [], measures)
    if model.rules.open_globals:
        hit = hit._replace(guards={**hit.guards, **_as_global(context, module, hit)})
    if not is_member and (source := import_for(context, position)):
        if hit.edit and hit.measures["one_edit"] and case_of(name) == case_of(str(hit.edit[0])):
            doubt = f"it may be a slip for `{hit.edit[0]}`"
            source = source._replace(evidence=Clause("or {}", [doubt]), doubt=doubt)
        # A package may declare a type for all files, and yet let them import it.
        is_ambient = model.rules.open_globals and code.role[position] == Role.TYPE
        if not (source.doubt or is_ambient):
            hit = hit._replace(guards={**hit.guards, _COMPILES: False})
        return lacking(context, hit, source)
    if hit.edit and not is_member:
        is_nowhere = not (
            hit.counts["defined"] or hit.counts["imported"] or hit.counts["parameter"]
        )
        absence = Clause("`{}` is defined nowhere", [name]) if is_nowhere else verbatim(hit.claim)
        return hit._replace(evidence=[*_usage_of_repair(context, hit), absence])
    if is_member and space:
        edit = (f"{receivers[0]}{code.semantics.accessors[0]}{bare(name)}",)
        return hit._replace(
            edit=edit,
            evidence=[verbatim(hit.claim), Clause("it is a member of `{}`", [space.title])],
        )
    if is_module or hit.counts["imported"]:
        return hit._replace(evidence=[Clause("this file does not import it")])
    # An unused variable of the same function is the likeliest repair.
    bindings, function = code.bindings, code.function[code.scope[position]]
    unread = np.flatnonzero((bindings.reads == 0) & (code.function[bindings.home] == function))
    unread = unread[(bindings.definitions[unread] > 0) & (bindings.first[unread] < position)]
    unread = unread[bindings.flags[unread] & Flag.RECEIVER == 0]
    if len(unread) == 1 and code.scopes.kind[function] == ScopeKind.FUNCTION:
        other = code.spelling(first := int(bindings.first[unread[0]]))
        return hit._replace(
            evidence=[
                Clause("`{}` is defined on {line} and never used", [other], context.place_of(first))
            ]
        )
    return hit


def _usage_of_repair(context: DetectorContext, hit: Violation) -> list[Evidence]:
    """Return the evidence that the suggested name is in use, if it is."""
    if not (hit.edit and hit.counts["meant_count"]):
        return []
    return [WordUsage(str(hit.edit[0]), context.code.locate(hit.position)[1])]


def _absent_names(context: DetectorContext) -> Iterator[Violation]:
    code = context.code
    is_few = context.other_unresolved("absent", np.arange(code.size)) <= _MOST_IN_FILE
    is_absent = context.names.status == Status.ABSENT
    found = np.flatnonzero(is_absent & context.wanted & is_few)
    uses = code.document[found].astype(np.int64) * code.size + code.word[found]
    for position in found[highest(uses, -found, _MOST_USES)].tolist():
        if not isinstance(absent := context.names.answer(position), Absent):
            continue
        if not (space := absent.namespace):
            yield _bare(context, position)
            continue
        name, rules = code.spelling(position), context.model.rules
        names = [each for each in space.names() if each[:1] == "@" or name[:1] != "@"]
        names = [bare(each) if rules.folded and name[0] != "$" else each for each in names]
        is_class = isinstance(space, ClassNamespace)
        own = (
            [n for each in space.own_names.values() for n in each.split_rows()]
            if isinstance(space, ClassNamespace)
            else []
        )
        measures = {
            "standard_space": float(isinstance(space, StandardNamespace)),
            "constructor": float(any(each.flags & Flag.CONSTRUCTOR for each in own)),
            "derived": float(isinstance(space, ClassNamespace) and bool(space.bases)),
        }
        rule = UndefinedRule.IMPORT if code.role[position] == Role.IMPORT else absent.basis
        title = f"`{space.title}`" if space.title else "this class" if is_class else "that module"
        evidence: list[Evidence] = (
            [Clause("see {}", [title]).at(*space.place)] if space.place else []
        )
        hit = _hit(context, rule, position, names, f"{title} has no `{name}`", evidence, measures)
        module, token = context.names.locate(position)
        named = module.import_at.get(token)
        # A module that is missing from a package may be built, or be ignored by git.
        may_be_module = named and (
            token != named.member_token or getattr(space, "folder", None) is not None
        )
        is_built = bool(may_be_module and not hit.edit and not hit.counts["defined"])
        is_own = is_absent & (context.names.receiver == context.names.receiver[position])
        is_own &= code.document == code.document[position]
        missing = len(set(code.word[is_own].tolist())) * (context.names.receiver[position] >= 0)
        is_partial = is_class and not (measures["constructor"] or measures["derived"])
        guards = {
            "a class that others complete": is_partial and rule == Basis.SELF and not hit.kind,
            "a module that may be generated": is_built,
            "asked for by its name": any(module.stream.spelled(q + name + q).any() for q in "'\"")
            and not hit.kind,
            "it is filled in elsewhere": absent.basis <= Basis.CLASS and missing > _MOST_MISSING,
        }
        yield hit._replace(guards={**hit.guards, **guards})


def _keywords(context: DetectorContext) -> Iterator[Violation]:
    code, calls, rules = context.code, context.code.invocations, context.model.rules
    if rules.overloads or rules.reopened:
        return
    for row in np.flatnonzero(calls.is_keyword & context.wanted[calls.first]).tolist():
        position, callee = int(calls.first[row]), int(calls.callee[row])
        name, signature = code.spelling(position), context.names.signature(callee)
        if signature and not signature.accepts(name):
            function, names = signature.function, [bare(n.name) for n in signature.parameters]
            claim = f"`{code.spelling(callee)}` has no parameter `{name}`"
            clause = Clause("it declares ({})", [", ".join(names)]).at(
                function.module.path, function.line
            )
            receiver = context.model.receiver(*context.names.locate(callee))
            is_virtual = bool(receiver and receiver.basis in (Basis.SELF, Basis.DECLARED))
            hit = _hit(
                context,
                UndefinedRule.KEYWORD,
                position,
                names,
                claim,
                [clause],
                {"derived": is_virtual},
            )
            overridden = (
                is_virtual and len(context.model.files.paths(IndexKey.DEFINES, function.name)) > 1
            )
            is_taken = context.stats.count(
                Fact.ACCEPTS.of(token_id(function.name), token_id(name))
            )[0]
            yield hit._replace(
                guards={**hit.guards, "an override takes it": bool(overridden and is_taken)}
            )


def _misses_macro(context: DetectorContext, position: int, meant: str) -> bool:
    """Macros come in families, so most near misses are meant: `HAVE_ISINF` and `HAVE_ISINFF`."""
    code, name = context.code, context.code.spelling(position)
    line = range(*code.line.searchsorted([code.line[position], code.line[position] + 1]))
    beside = [code.spelling(each) for each in line if each != position]
    if any(each.is_near for each in nearest(name, beside)):
        return False
    is_standard = is_found(context.model.globals.member(meant))
    if re.sub(r"\d", "", letters(name)) == re.sub(r"\d", "", letters(meant)):
        is_lopsided = name.startswith("__") and name.endswith("_") and not name.endswith("__")
        return is_lopsided or (is_standard and name.lower() == meant.lower() != meant)
    uses = context.stats.frequency(np.array([token_id(meant)], np.uint64))[0]
    is_sibling = name.startswith(_CONFIGURED) and sorted(name) != sorted(meant)
    is_near = len(name) >= _SHORTEST_MACRO and OSA.distance(name, meant) == 1
    return (is_standard or uses >= _USUAL_MACRO) and is_near and not is_sibling


def _macros(context: DetectorContext) -> Iterator[Violation]:
    """A build may define any macro. So only one that stands alone, and just misses, is proposed."""
    code, model = context.code, context.model
    tests = np.roll(code.spelled(*code.keywords.macro_tests), 1)
    tested = (tests | (np.roll(tests & code.spelled("("), 1))) & (code.role == Role.LABEL)
    at_ = np.flatnonzero(tested & context.wanted)
    for position in at_[context.stats.frequency(code.ids[at_]) == 1].tolist():
        if is_found(model.globals.member(name := code.spelling(position))):
            continue
        names = [other for _, other in spelled_alike([name], context.stats) if other != name]
        names += [each for each in model.globals.names() if each[:2] == name[:2]]
        hit = _hit(
            context, UndefinedRule.MACRO, position, names, f"`{name}` appears nowhere else", [], {}
        )
        if hit.kind and hit.edit and _misses_macro(context, position, str(hit.edit[0])):
            evidence = [*_usage_of_repair(context, hit), verbatim(hit.claim)]
            yield hit._replace(evidence=evidence, guards={})


def _is_forgotten(hit: Violation) -> bool:
    """Whether it lacks an import about which there is no doubt."""
    return bool(hit.diagnosis and hit.diagnosis.missing_import and not hit.diagnosis.doubt)


def propose(context: DetectorContext) -> Proposals:
    hits = [hit for rule in (_absent_names, _keywords, _macros) for hit in rule(context)]
    found = proposals_of(context, KIND, hits, OFFSETS, _MEASURES, _COUNTS)
    in_notebook = np.array([is_notebook(each.path) for each in context.modules])
    shift = _IN_NOTEBOOK * in_notebook[context.code.document[found.position]]
    is_forgotten = np.isin(found.position, [hit.position for hit in hits if _is_forgotten(hit)])
    return replace(found, offset=found.offset + shift + _FORGOTTEN * is_forgotten)
