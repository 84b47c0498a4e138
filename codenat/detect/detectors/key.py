"""Replace a short string by one that the project uses, or by a key that it writes."""

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, Evidence, WordUsage
from codenat.detect.protocol import Page, Proposals
from codenat.detect.replacements.alternatives import Slot
from codenat.detect.replacements.reasons import Replacement, explain_replacement
from codenat.detect.replacements.screened import ScreenedReplacements
from codenat.syntax.stream import Kind
from codenat.syntax.words import bare

KIND, NETWORK, IS_DEFAULT = "key", "replacement", True
PAGE = Page(
    "Unlikely string key",
    "A short string is close to one that the project uses.",
    'options = {"padding": 4}\nwidth = options["paddign"]',
)


def propose(context: DetectorContext) -> Proposals:
    """Propose the replacements of short strings, except those that finish a copy."""
    screened, code = context.shared(ScreenedReplacements), context.code
    at, features = screened.position, screened.features
    is_value = code.spelled(":", "=>")[at - 1] & (code.kind[at - 2] == Kind.STRING)
    is_listed = code.spelled(",")[at - 1] & code.spelled("[", "{")[code.bracket[at]]
    is_written = (features["found_key_count"] > 0) | (features["found_defined_count"] > 0)
    has_both = features["same_letters"] & (features["meant_file_0_0"] > 0)
    guards = {
        "a word in a table of strings": is_value & screened.is_unique,
        "a key that is written elsewhere": features["source_key_alike"] & is_written,
        "a list that has both spellings": is_listed & has_both,
        "the template uses it": code.read_outside[at],
        "meant to fail": features["may_fail"],
    }
    is_key = (screened.slot == Slot.STRING) & ~screened.is_copy
    return screened.proposals(KIND, is_key, _explain, guards)


def _explain(context: DetectorContext, edit: Replacement) -> list[Evidence]:
    """Return the evidence. A key that stands nowhere as a string is shown as the name it is."""
    if context.frequency(edit.word):
        return explain_replacement(context, edit)
    return [
        WordUsage(bare(edit.word), context.code.locate(edit.position)[1]),
        Clause("`{}` is no key anywhere", [bare(context.code.spelling(edit.position))]),
    ]
