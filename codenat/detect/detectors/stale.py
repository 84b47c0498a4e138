"""A use that a change left behind. What changed is evidence enough, so no network is asked."""

from collections.abc import Iterator
from enum import IntEnum

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import is_captured
from codenat.detect.evidence import Clause, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.results import Cause, Diagnosis
from codenat.detect.rules.missing_imports import import_for, lacking
from codenat.detect.rules.violations import Violation, proposals_of
from codenat.semantics.changes.stale_uses import StaleUse
from codenat.semantics.modules import Definition
from codenat.sources.places import Place
from codenat.syntax.stream import REFERRING, Role

KIND, NETWORK, IS_DEFAULT = "stale", None, True
PAGE = Page(
    "Use left behind",
    "The change renames or removes what this uses, or moves the use out of its reach.",
    "def read_settings(path): ...  # It was load_settings.\nsettings = load_settings(path)",
)


class StaleRule(IntEnum):
    """How sure it is that a use was left behind."""

    LIKELY = 0
    CERTAIN = 1


OFFSETS: dict[int, float] = {StaleRule.LIKELY: 1.5, StaleRule.CERTAIN: 5.0}
"""Log-odds for each rule. With no network, they are the whole suspicion."""


def _renamed(context: DetectorContext, use: StaleUse, new: Definition, hit: Violation) -> Violation:
    module, name = context.names.locate(hit.position)[0], context.code.spelling(hit.position)
    meant = new.name if name[0] == "$" else new.name.lstrip("$")
    clause = Clause("the change renames `{}`", [name]).at(new.module.path, new.line)
    hit = hit._replace(claim=f"`{name}` was renamed", evidence=[clause])
    # An import of something else, in the place of the old one, is no new name for the same thing.
    is_sure = use.is_renamed and new.role != Role.IMPORT
    doubt = "" if is_sure else f"`{meant}` may be a replacement, and not only a new name"
    home = new.scope if new.module.path == module.path else 0
    if module.stream.role[use.token] in REFERRING and is_captured(module, use.token, meant, home):
        doubt = f"`{meant}`, its new name, means another variable here"
        hit = hit._replace(evidence=[verbatim(doubt), clause])
    else:
        hit = hit._replace(edit=(meant,))
    successor = Place(new.module.path, new.line)
    return hit._replace(diagnosis=Diagnosis(Cause.RENAME, doubt, successor=successor))


def _hit(context: DetectorContext, use: StaleUse, position: int) -> Violation:
    name, new = context.code.spelling(position), use.successor
    claim, clause = (
        f"`{name}` no longer exists",
        Clause("the change removes it from {}", [use.old_path]),
    )
    span = range(position, position + 1)
    rule = StaleRule.CERTAIN if use.is_certain else StaleRule.LIKELY
    hit = Violation(rule, position, span, claim, [clause], is_certain=use.is_certain)
    if use.is_call and new:
        return hit._replace(
            claim=f"this call of `{name}` has the wrong number of arguments",
            evidence=[Clause("the change gives it other parameters").at(new.module.path, new.line)],
        )
    if new:
        return _renamed(context, use, new, hit)
    if use.is_moved:
        cause = Clause(
            "the change moves this line from {}, where the name was known", [use.old_path]
        )
        if use.old_path == use.path:
            cause = Clause("the change cuts this line off from the definition that it had")
        hit = hit._replace(claim=f"`{name}` is not defined here", evidence=[cause])
    is_bare = use.is_certain and context.code.role[position] in REFERRING
    source = import_for(context, position, use.removed_import) if is_bare else None
    if source and not use.removed_import:  # Its definition may have moved, or have a namesake.
        source = source._replace(doubt="the change removes its definition")
    return lacking(context, hit, source) if source else hit


def _hits(context: DetectorContext) -> Iterator[Violation]:
    starts = dict(zip((each.path for each in context.modules), context.code.starts, strict=False))
    for use in context.stale:
        if use.path in starts:
            yield _hit(context, use, int(starts[use.path]) + 1 + use.token)


def propose(context: DetectorContext) -> Proposals:
    return proposals_of(context, KIND, _hits(context), OFFSETS)
