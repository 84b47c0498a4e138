"""Replace a name by one that fits far better."""

import numpy as np

from codenat.arrays import Bools
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.protocol import Page, Proposals
from codenat.detect.replacements.alternatives import Slot
from codenat.detect.replacements.reasons import explain_replacement
from codenat.detect.replacements.screened import ScreenedReplacements
from codenat.syntax.stream import Role

KIND, NETWORK, IS_DEFAULT = "name", "replacement", True
PAGE = Page(
    "Unlikely name",
    "A name is misspelled or stale, or another name fits far better.",
    "def total(price, discount_rate):\n    return price * (1 - discuont_rate)",
)
_DELIBERATE = -2.0


def _looks_deliberate(found: ScreenedReplacements) -> Bools:
    """An underscore marks a variable as unused, and a wrapper is not meant to call itself."""
    code, words, at = found.context.code, found.pairs.words, found.position
    own, meant = code.word[at], found.pairs.word
    is_unused = code.has_role(Role.VARIABLE)[at] & (words.underscored[own] > 0)
    is_unused &= words.plain[own] == words.plain[meant]
    function = code.word[code.function_name[code.function[code.scope[at]]]]
    is_own = (code.role[at] != Role.MEMBER) | code.spelled(*code.semantics.receivers)[at - 2]
    marks: Bools = is_unused | (code.invocations.is_callee[at] & is_own & (meant == function))
    return marks


def _is_marked(found: ScreenedReplacements) -> Bools:
    """`_size` and `size_` differ from `size` on purpose."""
    code, spellings = found.context.code, found.pairs.words.spellings
    pairs = zip(code.word[found.position].tolist(), found.pairs.word.tolist(), strict=True)
    return np.array(
        [spellings[a].strip("_$@") == spellings[b].strip("_$@") for a, b in pairs], bool
    )


def _has_destructors(context: DetectorContext) -> Bools:
    by_document = np.array([each.language.folder == "cpp" for each in context.modules])
    marks: Bools = by_document[context.code.document]
    return marks


def propose(context: DetectorContext) -> Proposals:
    found = context.shared(ScreenedReplacements)
    features = found.features
    is_rare = (features["found_rest_0_0"] == 0) & (features["found_file_0_0"] == 0)
    guards = {
        "a standard name, which is only rare": features["standard"] & is_rare,
        "meant to fail": features["may_fail"] & ~features["resolved"],
    }
    is_exported = features["on_import"] & (features["resolved"] | features["standard"])
    guards["the module has both spellings"] = is_exported & features["two_edits"]
    is_single = (features["found_file_0_0"] == 0) & ~features["absent"]
    guards["the template uses it"] = is_single & context.code.read_outside[found.position]
    guards["only an underscore marks it"] = _is_marked(found) & ~features["absent"]
    is_receiver = found.means(*context.code.semantics.receivers) & ~features["two_edits"]
    guards["it is a member, and not the receiver"] = is_receiver & features["absent"]
    is_held = features["meant_unread"] & features["meant_made_from_rival"]
    guards["a destructor may do the work"] = is_held & _has_destructors(context)[found.position]
    is_own = (found.slot <= Slot.KEY) & ~found.is_copy
    shift = _DELIBERATE * _looks_deliberate(found)
    return found.proposals(KIND, is_own, explain_replacement, guards, shift)
