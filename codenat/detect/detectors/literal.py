"""Replace a small number or a truth value by its neighbour."""

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.protocol import Page, Proposals
from codenat.detect.replacements.alternatives import Slot
from codenat.detect.replacements.reasons import explain_replacement
from codenat.detect.replacements.screened import ScreenedReplacements

KIND, NETWORK, IS_DEFAULT = "literal", "replacement", False
PAGE = Page(
    "Unlikely literal",
    "Another small number or truth value fits far better.",
    "last = items[len(items) - 2]",
)


def propose(context: DetectorContext) -> Proposals:
    """Propose the replacements of literals."""
    screened = context.shared(ScreenedReplacements)
    return screened.proposals(KIND, screened.slot == Slot.LITERAL, explain_replacement, guards={})
