"""A use that a change left behind. What changed is evidence enough, so no network is asked."""

from collections.abc import Iterator
from enum import IntEnum

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import is_captured
from codenat.detect.evidence import Clause, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.results import Cause, Diagnosis
from codenat.detect.rules.missing_imports import import_for, with_import
from codenat.detect.rules.violations import Violation, proposals_of
from codenat.ngram.facts import Fact
from codenat.semantics.changes.stale_uses import StaleUse
from codenat.semantics.modules import Definition
from codenat.sources.places import Place
from codenat.syntax.stream import REFERRING, Role, token_id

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
    UNTYPED = 2  # Only its name says that a member is the one that was removed.


OFFSETS: dict[int, float] = {StaleRule.LIKELY: 1.5, StaleRule.CERTAIN: 5.0, StaleRule.UNTYPED: -0.5}
"""Log-odds for each rule. With no network, they are the whole suspicion."""


def propose(context: DetectorContext) -> Proposals:
    """Propose the uses in this batch that `semantics` has found a change to leave behind."""
    return proposals_of(context, KIND, _violations(context), OFFSETS)


def _violations(context: DetectorContext) -> Iterator[Violation]:
    documents = {module.path: document for document, module in enumerate(context.modules)}
    for use in context.stale:
        if use.path in documents:
            position = int(context.code.starts[documents[use.path]]) + 1 + use.token
            yield _left_behind(context, use, position)


def _left_behind(context: DetectorContext, use: StaleUse, position: int) -> Violation:
    """Return the violation of one use, with what the change did to it or to its definition."""
    name, successor = context.code.spelling(position), use.successor
    violation = Violation(
        StaleRule.CERTAIN if use.is_certain else StaleRule.LIKELY,
        position,
        range(position, position + 1),
        claim=f"`{name}` no longer exists",
        evidence=[Clause("the change removes it from {}", [use.old_path])],
        is_certain=use.is_certain,
    )
    if use.is_untyped:
        # Any other object with that member is of a class from outside the project.
        is_known = context.prior.count(Fact.MEMBER.of(token_id(name))).any()
        violation = violation._replace(guards={"other people's classes have it": is_known})
        violation = violation if use.is_renamed else violation._replace(rule=StaleRule.UNTYPED)
    if successor and use.is_call:
        cause = Clause("the change gives it other parameters")
        return violation._replace(
            claim=f"this call of `{name}` has the wrong number of arguments",
            evidence=[cause.at(successor.module.path, successor.line)],
        )
    if successor:
        return _renamed(context, use, successor, violation)
    if use.is_moved:
        if use.old_path == use.path:
            cause = Clause("the change cuts this line off from the definition that it had")
        else:
            template = "the change moves this line from {}, where the name was known"
            cause = Clause(template, [use.old_path])
        violation = violation._replace(claim=f"`{name}` is not defined here", evidence=[cause])
    is_bare = use.is_certain and context.code.role[position] in REFERRING
    source = import_for(context, position, use.removed_import) if is_bare else None
    if not source:
        return violation
    if not use.removed_import:  # Its definition may have moved, or have a namesake.
        source = source._replace(doubt="the change removes its definition")
    return with_import(context, violation, source)


def _renamed(
    context: DetectorContext, use: StaleUse, successor: Definition, violation: Violation
) -> Violation:
    """Return a violation that gives the new name, and suggests it unless a variable hides it."""
    module, name = context.locate(violation.position)[0], context.code.spelling(violation.position)
    meant = successor.name if name[0] == "$" else successor.name.lstrip("$")
    place = Place(successor.module.path, successor.line)
    rename = Clause("the change renames `{}`", [name]).at(place.path, place.line)
    home = successor.scope if place.path == module.path else 0
    if module.stream.role[use.token] in REFERRING and is_captured(module, use.token, meant, home):
        doubt = f"`{meant}`, its new name, means another variable here"
        violation = violation._replace(evidence=[verbatim(doubt), rename])
    else:
        # An import of something else, in the place of the old one, is no new name for one thing.
        is_sure = use.is_renamed and successor.role != Role.IMPORT
        doubt = "" if is_sure else f"`{meant}` may be a replacement, and not only a new name"
        doubt = "the object's class is not known" if use.is_untyped else doubt
        violation = violation._replace(evidence=[rename], edit=(meant,))
    diagnosis = Diagnosis(Cause.RENAME, doubt, successor=place)
    return violation._replace(claim=f"`{name}` was renamed", diagnosis=diagnosis)
