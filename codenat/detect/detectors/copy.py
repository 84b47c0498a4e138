"""Finish a rename that a copied line or block left half done."""

from codenat.arrays import Bools
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, Evidence
from codenat.detect.protocol import Page, Proposals
from codenat.detect.replacements.alternatives import Slot
from codenat.detect.replacements.reasons import Replacement, explain_replacement
from codenat.detect.replacements.screened import ScreenedReplacements

KIND, NETWORK, IS_DEFAULT = "copy", "replacement", True
PAGE = Page(
    "Half-edited copy",
    "A copied line or block was renamed everywhere but here.",
    "left = box.left_edge + box.left_padding\nright = box.right_edge + box.left_padding",
)
OFFSET = 0.5
"""Log-odds, which make up for how often training injects such slips."""


def propose(context: DetectorContext) -> Proposals:
    """Propose the replacements that repeat a rename which the line's clone shows."""
    screened = context.shared(ScreenedReplacements)
    guards = {"a type beside one that is named after it": _is_companion_type(screened)}
    return screened.proposals(KIND, screened.is_copy, _explain, guards, OFFSET)


def _explain(context: DetectorContext, edit: Replacement) -> list[Evidence]:
    """Return evidence that names both twins, as either may be the wrong one."""
    if not (edit.clone and edit.renamed):
        return explain_replacement(context, edit)
    spelling, clone = context.code.spelling, context.place_of(edit.clone)
    old, new = spelling(edit.renamed + edit.clone - edit.position), spelling(edit.renamed)
    rename = Clause("this looks like a copy of {line} in which `{}` became `{}`", [old, new], clone)
    written = spelling(edit.position)
    if written != spelling(edit.clone):
        return [rename, Clause("here it became `{}`", [written])]
    if written == old:
        return [rename, Clause("this `{}` stayed as it was", [written])]
    return [rename, Clause("`{}` stayed as it was", [written])]


def _is_companion_type(screened: ScreenedReplacements) -> Bools:
    """Mark the edits from one type of a line to another that is named after it, or the reverse.

    Such types, as `Note` and `NoteRecord`, are made to stand side by side.
    """
    code, words, features = screened.context.code, screened.pairs.words, screened.features
    written, meant = code.word[screened.position], screened.pairs.word
    is_within = ~words.missing(written, meant).any(axis=0)
    is_within |= ~words.missing(meant, written).any(axis=0)
    is_on_line = features["meant_on_line_before"] | features["meant_on_line_after"]
    marks: Bools = (screened.slot == Slot.TYPE) & is_within & is_on_line
    return marks
