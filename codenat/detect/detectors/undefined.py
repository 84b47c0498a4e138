"""A name, member, import, keyword or macro that certainly does not exist where it stands."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import OSA

from codenat.arrays import highest
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.analyses.respelling import nearest, spelled_alike
from codenat.detect.evidence import Clause, Evidence, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules.expected_failures import depends_on_version
from codenat.detect.rules.unbound_locals import unbound_locals
from codenat.detect.rules.undefined_keywords import undefined_keywords
from codenat.detect.rules.undefined_names import (
    UndefinedRule,
    undefined_bare_name,
    undefined_name,
    usage_of_repair,
)
from codenat.detect.rules.untyped_members import untyped_members
from codenat.detect.rules.violations import Violation, proposals_of
from codenat.ngram.facts import Fact
from codenat.semantics.answers import Absent, Basis, Namespace, is_found
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.completeness import sees_everything
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.standard_library import StandardNamespace
from codenat.semantics.substitutes import may_be_subclass
from codenat.sources.languages import is_notebook
from codenat.syntax.stream import Role, token_id
from codenat.syntax.tables import Flag
from codenat.syntax.words import bare, letters

KIND, NETWORK, IS_DEFAULT = "undefined", "undefined", True
PAGE = Page(
    "Undefined name",
    "A name, member, import, keyword argument or macro does not exist here.",
    "import math\narea = math.circle(radius)",
)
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
_FORGOTTEN = 2.0  # Log-odds. The network does not see whether the import is known.
_IN_NOTEBOOK = 1.5  # Log-odds. It counts as a test, but its kernel keeps names that the code lost.

_MEASURES = """one_edit two_edits likeness overlap called imports assigned standard_space
    constructor derived is_module_name own_member length"""
_COUNTS = """others defined member free imported quoted key parameter member_prior free_prior
    meant_count meant_context"""
_MOST_IN_FILE = 30  # Distinct names. With more, something defines them that is not seen.
_MOST_USES = 5  # Of one name in one file. More would say nothing new.
_MOST_MISSING = 2  # Distinct members of one module or class, in one file.
_WRONGLY_ANNOTATED = -0.3
"""The least suspicion where a Python annotation may be what is wrong: a note, on new code alone."""
_CONFIGURED = "HAVE_"  # A build defines one for each function that it finds.
_USUAL_MACRO = 4  # Uses.
_SHORTEST_MACRO = 9  # Letters. Shorter ones are often one edit apart on purpose.


def propose(context: DetectorContext) -> Proposals:
    """Propose each name, keyword argument and macro that does not exist."""
    rules = (_absent_names, unbound_locals, undefined_keywords, untyped_members, _macros)
    violations = [violation for rule in rules for violation in rule(context)]
    proposals = proposals_of(context, KIND, violations, OFFSETS, _MEASURES, _COUNTS)
    notebooks = np.array([is_notebook(module.path) for module in context.modules])
    in_notebook = notebooks[context.code.document[proposals.position]]
    forgotten = [violation.position for violation in violations if _is_forgotten(violation)]
    more = _IN_NOTEBOOK * in_notebook + _FORGOTTEN * np.isin(proposals.position, forgotten)
    return replace(proposals, offset=proposals.offset + more)


def _is_forgotten(violation: Violation) -> bool:
    """Whether a name lacks an import about which there is no doubt."""
    diagnosis = violation.diagnosis
    return bool(diagnosis and diagnosis.missing_import and not diagnosis.doubt)


def _absent_names(context: DetectorContext) -> Iterator[Violation]:
    """Yield the first few uses of each name that the resolver finds certainly absent."""
    code = context.code
    is_few = context.other_unresolved("absent", np.arange(code.size)) <= _MOST_IN_FILE
    at = np.flatnonzero((context.names.status == Status.ABSENT) & context.wanted & is_few)
    word_in_file = code.document[at].astype(np.int64) * code.size + code.word[at]
    for position in at[highest(word_in_file, -at, _MOST_USES)].tolist():
        if not isinstance(absent := context.names.answer(position), Absent):
            continue
        if absent.namespace:
            yield _absent_member(context, position, absent.namespace, absent.basis)
        else:
            yield undefined_bare_name(context, position)


def _absent_member(
    context: DetectorContext, position: int, space: Namespace, basis: Basis
) -> Violation:
    """Return the violation of a name that its module or class does not have."""
    code, name = context.code, context.code.spelling(position)
    names = [member for member in space.names() if member[:1] == "@" or name[:1] != "@"]
    if context.model.rules.folded and name[0] != "$":
        names = list(map(bare, names))
    is_class = isinstance(space, ClassNamespace)
    measures = {
        "standard_space": float(isinstance(space, StandardNamespace)),
        "constructor": float(isinstance(space, ClassNamespace) and _has_constructor(space)),
        "derived": float(isinstance(space, ClassNamespace) and bool(space.bases)),
    }
    rule = UndefinedRule.IMPORT if code.role[position] == Role.IMPORT else basis
    title = f"`{space.title}`" if space.title else "this class" if is_class else "that module"
    evidence: list[Evidence] = [Clause("see {}", [title]).at(*space.place)] if space.place else []
    claim = f"{title} has no `{name}`"
    module, token = context.locate(position)
    is_complete = sees_everything(context.model.files, module, token, space)
    violation = undefined_name(
        context, rule, position, names, claim, evidence, measures, is_complete
    )

    is_mixin = is_class and not (measures["constructor"] or measures["derived"])
    is_mixin &= not _is_called(context, space.title)
    is_quoted = any(module.stream.spelled(quote + name + quote).any() for quote in "'\"")
    lacks_many = _missing_members(context, position) > _MOST_MISSING
    is_misspelt = violation.kind == "name"
    is_foreign = not is_misspelt and (isinstance(space, StandardNamespace) or _is_installed(space))
    is_declared = rule == Basis.DECLARED and not is_misspelt
    may_be_other = is_declared and may_be_subclass(context.model.files, module, token, space, name)
    if is_declared and not module.language.compiled:  # Nothing has checked the declaration.
        violation = violation._replace(is_certain=False)
        is_member_of_others = violation.counts["member"] > module.stream.spelled(name).sum()
        if is_member_of_others and module.rules.imports == "dotted":
            least = min(violation.least, _WRONGLY_ANNOTATED)
            violation = violation._replace(least=least, is_learned=True)
    return violation.with_guards(
        {
            "a subclass may stand in": may_be_other,
            "of another version": is_foreign and depends_on_version(module, token),
            "only the stubs have it": is_foreign and bool(re.match("_[A-Z]", name)),
            "a class that others complete": is_mixin and rule == Basis.SELF and not is_misspelt,
            "a module that may be generated": _may_be_built(context, violation, space),
            "asked for by its name": is_quoted and not is_misspelt,
            "it is filled in elsewhere": basis <= Basis.CLASS and lacks_many,
        }
    )


def _may_be_built(context: DetectorContext, violation: Violation, space: Namespace) -> bool:
    """Whether a missing import may be of a module that is built, or that git ignores."""
    module, token = context.locate(violation.position)
    imported, name = module.import_at.get(token), module.spelling(token)
    if not imported or violation.edit or violation.counts["defined"] or _is_installed(space):
        return False
    if token != imported.member_token:
        return True
    if not isinstance(space, ModuleNamespace) or space.folder is None:
        return False
    # From a package that defines names itself, what is called or capitalised is no module.
    return not (space.own_names and (_is_called(context, name) or name[0].isupper()))


def _is_called(context: DetectorContext, name: str) -> bool:
    return bool(context.stats.count(Fact.CALLED.of(token_id(name)))[0])


def _is_installed(space: Namespace) -> bool:
    return bool(space.place and posixpath.isabs(space.place[0]))


def _has_constructor(space: ClassNamespace) -> bool:
    definitions = (row for member in space.own_names.values() for row in member.split_rows())
    return any(definition.flags & Flag.CONSTRUCTOR for definition in definitions)


def _missing_members(context: DetectorContext, position: int) -> int:
    """Count the distinct absent members that a file asks of the receiver at a position."""
    code, names = context.code, context.names
    if names.receiver[position] < 0:
        return 0
    is_missing = (names.status == Status.ABSENT) & (names.receiver == names.receiver[position])
    is_missing &= code.document == code.document[position]
    return len(set(code.word[is_missing].tolist()))


def _macros(context: DetectorContext) -> Iterator[Violation]:
    """Yield the tested macros that stand nowhere else, and just miss a usual one.

    Any other may be one that the build defines.
    """
    code, standard = context.code, context.model.globals
    after_test = np.roll(code.spelled(*code.keywords.macro_tests), 1)
    after_test |= np.roll(after_test & code.spelled("("), 1)
    at = np.flatnonzero(after_test & (code.role == Role.LABEL) & context.wanted)
    for position in at[context.stats.frequency(code.ids[at]) == 1].tolist():
        if is_found(standard.member(name := code.spelling(position))):
            continue
        names = [other for _, other in spelled_alike([name], context.stats) if other != name]
        names += [other for other in standard.names() if other[:2] == name[:2]]
        claim = f"`{name}` appears nowhere else"
        violation = undefined_name(context, UndefinedRule.MACRO, position, names, claim, [], {})
        if violation.kind != "name" or not violation.edit:
            continue
        if _is_misspelt_macro(context, position, str(violation.edit[0])):
            evidence = [*usage_of_repair(context, violation), verbatim(claim)]
            yield violation._replace(evidence=evidence, guards={})


def _is_misspelt_macro(context: DetectorContext, position: int, meant: str) -> bool:
    """Whether a macro is a slip for one that it just misses.

    Macros come in families, so most near misses are meant: `HAVE_ISINF` and `HAVE_ISINFF`.
    """
    code, name = context.code, context.code.spelling(position)
    line = context.line_around(position)
    beside = [code.spelling(at) for at in range(line.start, line.stop) if at != position]
    if any(other.is_near for other in nearest(name, beside)):
        return False
    is_standard = is_found(context.model.globals.member(meant))
    if re.sub(r"\d", "", letters(name)) == re.sub(r"\d", "", letters(meant)):
        is_lopsided = name.startswith("__") and name.endswith("_") and not name.endswith("__")
        return is_lopsided or (is_standard and name.lower() == meant.lower() != meant)
    is_usual = is_standard or context.frequency(meant) >= _USUAL_MACRO
    is_sibling = name.startswith(_CONFIGURED) and sorted(name) != sorted(meant)
    is_near = len(name) >= _SHORTEST_MACRO and OSA.distance(name, meant) == 1
    return is_usual and is_near and not is_sibling
