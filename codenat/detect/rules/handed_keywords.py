"""For `argument`: find a keyword that just misses one that the callee takes from `**kwargs`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from codenat.arrays import Hashes
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import nearest
from codenat.detect.evidence import Clause, verbatim
from codenat.detect.rules.pairings import PairRule, Unpaired
from codenat.ngram.facts import Fact
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.semantics.signatures import Signature
from codenat.syntax.stream import token_id
from codenat.syntax.strings import string_value
from codenat.syntax.tables import Flag

_DEEPEST = 4  # Calls, through which keywords are followed.
_LOOKUPS = ("get", "pop", "setdefault")
_SHORTEST = 4  # Letters. Shorter keywords are often one edit apart on purpose.


class _Taken(NamedTuple):
    """The keywords that a function is seen to take."""

    places: dict[str, tuple[str, int]]  # The path and the line of each.
    is_complete: bool  # It does nothing else with its keywords.
    refuses_others: bool  # It hands them to a function that then raises an error.


def missed_keywords(context: DetectorContext) -> Iterator[Unpaired]:
    """Yield the keyword arguments that their callee never looks at, but nearly does."""
    code, calls, known = context.code, context.code.invocations, dict[object, _Taken]()
    if context.model.rules.overloads or context.model.rules.reopened:
        return
    for row in np.flatnonzero(calls.is_keyword & context.wanted[calls.first]).tolist():
        position, callee = int(calls.first[row]), int(calls.callee[row])
        name, signature = code.spelling(position), context.names.signature(callee)
        if not signature or signature.parameter_named(name) or len(name) < _SHORTEST:
            continue
        if not signature.takes_any_keyword:
            continue
        if signature.function not in known:
            with context.model.files.trace.indirectly:
                known[signature.function] = _taken(context.model, signature, _DEEPEST)
        places, is_complete, refuses_others = known[signature.function]
        if name in places or _is_known(context, name, is_complete):
            continue
        given = {code.spelling(at) for at in calls.first[calls.call == calls.call[row]].tolist()}
        near = (one.name for one in nearest(name, places.keys() - given) if one.is_near)
        if meant := next((other for other in near if not _is_variant(name, other)), None):
            claim = f"`{code.spelling(callee)}` never looks at `{name}`"
            where = Clause("`{}` is taken", [meant]).at(*places[meant])
            rule = PairRule.KEYWORD if is_complete else PairRule.KEYWORD_HANDED_ON
            evidence = [verbatim(claim), where] if is_complete else [where]
            yield Unpaired(rule, position, claim, list(evidence), meant)
        elif is_complete and refuses_others and not _is_parameter(context, name):
            function = signature.function
            claim = f"`{code.spelling(callee)}` hands `{name}` on to a function that refuses it"
            where = Clause("see `{}`", [function.name]).at(function.module.path, function.line)
            yield Unpaired(PairRule.KEYWORD, position, claim, [where])


def _is_parameter(context: DetectorContext, name: str) -> bool:
    """Whether some function of the project, such as an override, has a parameter of this name."""
    return bool(context.stats.count(Fact.ANY_PARAMETER.of(token_id(name))).any())


def _is_variant(name: str, other: str) -> bool:
    """Whether two keywords differ only in a number or in case, which the callee may allow."""
    return name.lower().rstrip("_0123456789") == other.lower().rstrip("_0123456789")


def _is_known(context: DetectorContext, name: str, is_complete: bool) -> bool:
    """Whether an override, or code that was not read, may take a keyword of this name."""

    def facts(*kinds: Fact) -> Hashes:
        return np.array([kind.of(token_id(name)) for kind in kinds])

    if is_complete:
        return bool(context.stats.count(facts(Fact.QUOTED)).any())
    known = facts(Fact.QUOTED, Fact.ANY_PARAMETER, Fact.MEMBER, Fact.DEFINED)
    is_common = context.prior.count(known).any() or context.prior.count(facts(Fact.KEY)).any()
    return bool(is_common or context.stats.count(known).any())


def _taken(model: SemanticModel, signature: Signature, depth: int) -> _Taken:
    """Return a function's parameters, and what it or those it calls take from its `**kwargs`."""
    module, places = signature.function.module, {}
    is_complete = not signature.function.flags & Flag.DECORATED
    refuses_others = not signature.takes_any_keyword
    for parameter in signature.parameters:
        if not parameter.flags & (Flag.KEYWORDS | Flag.VARIADIC):
            places[parameter.name] = module.path, parameter.line
        elif parameter.flags & Flag.KEYWORDS:
            uses = np.flatnonzero(module.stream.binding == parameter.rows[0]).tolist()
            uses = [token for token in uses if token != parameter.token]
            is_complete &= bool(uses)  # One that looks at none is there for overrides.
            for token in uses:
                if name := _key_at(module, token):
                    places[name] = module.path, module.stream.line.item(token)
                elif depth and (callee := _receiver_of_spread(model, module, token)):
                    inner = _taken(model, callee, depth - 1)
                    places, is_complete = inner.places | places, is_complete and inner.is_complete
                    refuses_others |= inner.refuses_others and _is_sure_call(model, module, token)
                else:
                    is_complete = False
    return _Taken(places, is_complete, refuses_others)


def _key_at(module: Module, token: int) -> str | None:
    """Return the key that a use of a dictionary asks for, as in `kwargs.pop("timeout")`."""
    if module.spelling(token + 1) == "[":
        key = token + 2
    elif module.spelling(token + 2) in _LOOKUPS and module.spelling(token + 3) == "(":
        key = token + 4
    elif module.spelling(token - 1) == "in":
        key = token - 2 - (module.spelling(token - 2) == "not")
    else:
        return None
    value = string_value(module.stream, key) if 0 <= key < len(module.stream) else None
    return value[0] if value else None


def _receiver_of_spread(model: SemanticModel, module: Module, token: int) -> Signature | None:
    """Return the function to which a dictionary is handed on as `**kwargs`, if that is known."""
    arguments = module.stream.arguments
    is_spread = (arguments.first == token - 1) & (arguments.stop == token + 1)
    for call in arguments.call[is_spread & (arguments.is_spread > 0)].tolist():
        return model.signature(module, module.stream.calls.callee_token.item(call), None)
    return None


def _is_sure_call(model: SemanticModel, module: Module, token: int) -> bool:
    """Whether a call runs what it seems to. With several bases, `super` may lead to any class."""
    around = model.class_around(module, token)
    return not around or all(len(ancestor.bases) < 2 for ancestor in around.defined_lineage())
