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
    """Propose the replacements of operators."""
    screened = context.shared(ScreenedReplacements)
    is_assignment = screened.means("==") & context.code.spelled("=")[screened.position]
    in_condition = context.in_condition[screened.position]
    guards = {"an assignment outside any condition": is_assignment & ~in_condition}
    return screened.proposals(KIND, screened.slot == Slot.OPERATOR, explain_replacement, guards)
