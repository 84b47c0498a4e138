"""For `undefined`: a keyword argument that its function does not accept."""

from collections.abc import Iterator

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.evidence import Clause
from codenat.detect.rules.expected_failures import depends_on_version
from codenat.detect.rules.undefined_names import UndefinedRule, undefined_name
from codenat.detect.rules.violations import Violation
from codenat.ngram.facts import Fact
from codenat.semantics.answers import Basis, Receiver
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.keywords import Keywords, keywords_at
from codenat.semantics.model import SemanticModel
from codenat.semantics.name_index import IndexKey
from codenat.semantics.signatures import signature_of
from codenat.syntax.stream import token_id
from codenat.syntax.tables import Flag
from codenat.syntax.words import bare

_MOST_LISTED = 8  # Keywords, in a message.


def undefined_keywords(context: DetectorContext) -> Iterator[Violation]:
    """Yield the keyword arguments that their function does not accept."""
    code, calls, model = context.code, context.code.invocations, context.model
    if model.rules.overloads or model.rules.reopened:
        return
    is_known = context.names.status[calls.callee] != Status.UNKNOWN
    for row in np.flatnonzero(calls.is_keyword & is_known & context.wanted[calls.first]).tolist():
        position, callee = int(calls.first[row]), int(calls.callee[row])
        name, signature = code.spelling(position), context.names.signature(callee)
        if signature and not signature.function.flags & Flag.DECORATED:
            names = [bare(parameter.name) for parameter in signature.parameters]
            keywords = None if signature.accepts(name) else Keywords(names, signature.function)
        elif signature and signature.parameter_named(name):
            keywords = None
        else:
            keywords = keywords_at(model, *context.locate(callee), name)
        if keywords and name not in keywords.names:
            yield _violation(context, position, callee, keywords)


def _violation(
    context: DetectorContext, position: int, callee: int, keywords: Keywords
) -> Violation:
    code, model, (names, definition) = context.code, context.model, keywords
    name, function = code.spelling(position), code.spelling(callee)
    receiver = model.receiver(*context.locate(callee))
    is_virtual = bool(receiver and receiver.basis in (Basis.SELF, Basis.DECLARED))
    listing = ", ".join(names[:_MOST_LISTED]) + ", …" * (len(names) > _MOST_LISTED)
    if definition:
        declaration = Clause("it declares ({})", [listing])
        declaration = declaration.at(definition.module.path, definition.line)
    else:
        declaration = Clause("in the standard library it takes {}", [listing or "no keyword"])
    violation = undefined_name(
        context,
        UndefinedRule.KEYWORD,
        position,
        names,
        claim=f"`{function}` has no parameter `{name}`",
        evidence=[declaration],
        measures={"derived": is_virtual},
        is_complete=not code.unparsed[position] and not context.compiled[code.document[position]],
    )
    is_own = bool(definition and not definition.module.is_installed)
    is_overridden = is_virtual and len(model.files.paths(IndexKey.DEFINES, function)) > is_own
    takers = context.stats.count(Fact.ACCEPTS.of(token_id(function), token_id(name)))[0]
    return violation.with_guards(
        {
            "an override takes it": is_overridden and takers > 0,
            "an override may take it": is_virtual and _has_taker(model, receiver, function, name),
            "of another version": not is_own and depends_on_version(*context.locate(position)),
            "the function is replaced": not is_own
            and bool(model.files.paths(IndexKey.SETS, function)),
        }
    )


def _has_taker(model: SemanticModel, receiver: Receiver | None, method: str, keyword: str) -> bool:
    """Whether a subclass of a receiver's class overrides a method with one that takes a keyword."""
    namespace = receiver.namespace if receiver else None
    family = model.hierarchy.descendants(namespace) if isinstance(namespace, ClassNamespace) else []
    overrides = (subclass.member(method) for subclass in (family or [])[1:])
    signatures = (signature_of(override, None, receiver, None) for override in overrides)
    return any(
        signature.takes_any_keyword or signature.parameter_named(keyword)
        for signature in filter(None, signatures)
    )
