"""For `undefined`: a member of an untyped object, which the class that fits that object lacks."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from codenat.arrays import Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.resolutions import Status
from codenat.detect.evidence import Clause
from codenat.detect.rules.undefined_names import undefined_name
from codenat.detect.rules.violations import Violation
from codenat.ngram.facts import Fact
from codenat.semantics.answers import Absent, Basis
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import as_strings
from codenat.semantics.substitutes import is_narrowed
from codenat.semantics.usage_types import UsageType, usage_type
from codenat.syntax.stream import Kind, Role
from codenat.syntax.words import bare
from codenat.wording import listed

_MOST_USES = 3  # Of the member on a receiver of that name, all in one file.
_FEWEST_OTHER_USES = 2  # Of that receiver, with any member.
_COMMON = 3  # A member that so many other projects use may well be of one of their classes.
_NAMED = 3  # Members, in the message.
_ALIKE, _UNLIKE = 1.5, -0.3
"""The suspicion where the class has a member of a similar name, and where it has none."""


def untyped_members(context: DetectorContext) -> Iterator[Violation]:
    """Yield the rare members that the one class which fits their receiver lacks."""
    model, words_after = context.model, lru_cache(None)(context.stats.words_after)
    for position in _rare_members(context).tolist():
        (module, token), name = context.locate(position), context.code.spelling(position)
        if model.files.paths(IndexKey.SETS, name):  # Any object may have been given it.
            continue
        if not (usage := usage_type(model, module, token, words_after)):
            continue
        namespace = usage.namespace
        if not isinstance(namespace.member(name), Absent) or module.damage.doubtful[token]:
            continue
        if model.hierarchy.may_inherit(namespace, name) or is_narrowed(module, token):
            continue
        if model.lacks_member(namespace, name) and not module.stream.among(as_strings(name)).any():
            yield _violation(context, position, usage)


def _rare_members(context: DetectorContext) -> Ints:
    """Return the unresolved members that no other file asks of a receiver of the same name."""
    code, names = context.code, context.names
    is_lost = code.has_role(Role.MEMBER) & (names.status == Status.UNKNOWN) & (names.receiver < 0)
    is_lost &= context.wanted & ~context.compiled[code.document] & (code.kind == Kind.NAME)
    at = np.flatnonzero(is_lost & np.roll(code.kind == Kind.NAME, 2))
    at = at[
        context.prior.count(Fact.MEMBER.of(code.words.bare[code.word[at]]))[: len(at)] < _COMMON
    ]
    if not len(at):
        return at
    _, uses, same = context.stats.counts.of(code.ids[at + np.arange(-2, 1)[:, None]])
    [elsewhere], _ = context.batch.spanning(at, 2, code.words.ids, code.word[at][None])
    is_undefined = context.stats.count(Fact.DEFINED.of(code.words.bare[code.word[at]])) == 0
    for position in at[(elsewhere == 0) & is_undefined].tolist():
        path = context.locate(position)[0].path
        context.model.files.trace.receivers[path].add(code.spelling(position - 2))
    rare: Ints = at[(elsewhere == 0) & (same <= _MOST_USES) & (uses - same >= _FEWEST_OTHER_USES)]
    return rare


def _violation(context: DetectorContext, position: int, usage: UsageType) -> Violation:
    code, namespace = context.code, usage.namespace
    name, receiver = code.spelling(position), code.spelling(position - 2)
    where = "this function" if usage.is_of_function else "the project"
    members = listed([f"`{member}`" for member in usage.members[:_NAMED]])
    reason = Clause("{} uses {} of `{}`, which fit only that class", [where, members, receiver])
    violation = undefined_name(
        context,
        Basis.DECLARED,
        position,
        list(map(bare, namespace.names())),
        claim=f"`{receiver}` seems to be a `{namespace.title}`, which has no `{name}`",
        evidence=[reason.at(*namespace.place) if namespace.place else reason],
        measures={"derived": bool(namespace.bases)},
    )
    is_key = violation.counts["key"] > 0 and context.model.rules.open_globals
    violation = violation.with_guards({"an object literal has it": is_key})
    return violation._replace(
        is_certain=False,
        is_learned=True,
        kind=None,
        diagnosis=None,
        least=_ALIKE if violation.edit else _UNLIKE,
    )
