"""Replace an operator by one that it is easily confused with."""

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.protocol import Page, Proposals
from codenat.detect.replacements.alternatives import Slot
from codenat.detect.replacements.reasons import explain_replacement
from codenat.detect.replacements.screened import ScreenedReplacements

KIND, NETWORK, IS_DEFAULT = "operator", "replacement", True
PAGE = Page(
    "Unlikely operator",
    "Another operator fits this expression far better.",
    "for (i = 0; i <= count; i++)",
)


def propose(context: DetectorContext) -> Proposals:
    found, code = context.shared(ScreenedReplacements), context.code
    in_condition = code.inside(code.conditions.first, code.conditions.stop)[found.position]
    guards = {"an assignment outside any condition": found.means("==") & ~in_condition}
    guards["an assignment outside any condition"] &= code.spelled("=")[found.position]
    return found.proposals(KIND, found.slot == Slot.OPERATOR, explain_replacement, guards)
