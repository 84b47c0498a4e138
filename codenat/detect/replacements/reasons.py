"""Turn the features that speak for a replacement into evidence that a person can check."""

from typing import NamedTuple

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, EditUsage, Evidence, WordUsage
from codenat.syntax.stream import Role


class Replacement(NamedTuple):
    """One word in place of one token. Positions are those of the batch, and 0 stands for none."""

    position: int
    word: str
    clone: int  # The token's counterpart in a parallel line,
    renamed: int  # and a token that was renamed as this edit would.
    definition: int  # Of the word, in this file.
    features: frozenset[str]  # Those that are not zero.


def explain_replacement(context: DetectorContext, edit: Replacement) -> list[Evidence]:
    """Return the evidence for a replacement, the most telling first."""
    code, features = context.code, edit.features
    token, written = code.locate(edit.position)[1], code.spelling(edit.position)
    usage = WordUsage(edit.word, token)
    if strangeness := _strangeness(features, code.role[edit.position]):
        return [usage, Clause(strangeness, [written])]

    evidence: list[Evidence] = [*_reasons_for_word(context, edit)]
    fallback: Clause | WordUsage | None = None
    if edit.clone:
        clone = context.place_of(edit.clone)
        fallback = Clause("{line} has the same shape, with `{}`", [edit.word], clone)
    elif not evidence:
        fallback = usage
    sides = ("before", "after")
    if any({f"found_on_line_{side}", f"found_same_thing_{side}"} <= features for side in sides):
        evidence.append(Clause("`{}` stands twice on this line", [written]))
    span = range(token, token + 1)
    return [*evidence, EditUsage(span, [edit.word], is_replacement=True, otherwise=fallback)]


def _strangeness(features: frozenset[str], role: int) -> str | None:
    """Return the template of a clause on the written word, if it is undefined or stands alone."""
    is_alone = not features & {"found_rest_0_0", "found_file_0_0"}
    if "absent" in features:
        is_nowhere = is_alone or (role == Role.MEMBER and "found_defined_count" not in features)
        return "`{}` is defined nowhere" if is_nowhere else "`{}` is not defined here"
    return "`{}` appears nowhere else" if is_alone else None


def _reasons_for_word(context: DetectorContext, edit: Replacement) -> list[Clause]:
    """Return what the code nearby says for the word that is meant, and not for the written one."""

    def only_meant(*names: str) -> bool:
        has_meant = any(f"meant_{name}" in edit.features for name in names)
        return has_meant and f"found_{names[0]}" not in edit.features

    clauses = []
    if edit.definition and "meant_unread" in edit.features:
        place = context.place_of(edit.definition)
        clauses.append(Clause("`{}` is defined on {line} and never used", [edit.word], place))
    if only_meant("like_parameter", "as_declared"):
        clauses.append(Clause("the parameter that it is passed to goes with `{}`", [edit.word]))
    if only_meant("overlap_function_name"):
        clauses.append(Clause("the enclosing function's name goes with `{}`", [edit.word]))
    if only_meant("overlap_on_line", "overlap_string"):
        clauses.append(Clause("the rest of the line goes with `{}`", [edit.word]))
    return clauses
