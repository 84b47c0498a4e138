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
_DELIBERATE = -2.0  # Log-odds, of an edit that undoes what looks meant.


def propose(context: DetectorContext) -> Proposals:
    """Propose the replacements of names, except those that finish a copy."""
    screened = context.shared(ScreenedReplacements)
    is_name = (screened.slot <= Slot.KEY) & ~screened.is_copy
    offset = _DELIBERATE * _looks_deliberate(screened)
    return screened.proposals(KIND, is_name, explain_replacement, _guards(screened), offset)


def _guards(screened: ScreenedReplacements) -> dict[str, Bools]:
    code, at, features = screened.context.code, screened.position, screened.features
    is_exported = features["on_import"] & (features["resolved"] | features["standard"])
    is_known = features["resolved"] | features["standard"] | (features["found_bound"] > 0)
    is_known_type = (screened.slot == Slot.TYPE) & is_known
    is_single = (features["found_file_0_0"] == 0) & ~features["absent"]
    is_receiver = screened.means(*code.semantics.receivers) & ~features["two_edits"]
    is_held = features["meant_unread"] & features["meant_made_from_rival"]
    is_cpp = np.array([module.language.folder == "cpp" for module in screened.context.modules])
    return {
        "a standard name, which is only rare": features["standard"] & screened.is_unique,
        "meant to fail": features["may_fail"] & ~features["resolved"],
        "the module has both spellings": is_exported & features["two_edits"],
        "a type that exists is chosen on purpose": is_known_type & ~features["two_edits"],
        "the template uses it": is_single & code.read_outside[at],
        "only an underscore marks it": _differs_in_marks(screened) & ~features["absent"],
        "it is a member, and not the receiver": is_receiver & features["absent"],
        "a destructor may do the work": is_held & is_cpp[code.document[at]],
    }


def _looks_deliberate(screened: ScreenedReplacements) -> Bools:
    """Mark the edits that would unmark an `_unused` variable, or make a wrapper call itself."""
    code, words, at = screened.context.code, screened.pairs.words, screened.position
    written, meant = code.word[at], screened.pairs.word
    is_unused = code.has_role(Role.VARIABLE)[at] & (words.underscored[written] > 0)
    is_unused &= words.plain[written] == words.plain[meant]
    function = code.word[code.function_name[screened.context.function_at(at)]]
    is_direct = (code.role[at] != Role.MEMBER) | code.spelled(*code.semantics.receivers)[at - 2]
    marks: Bools = is_unused | (code.invocations.is_callee[at] & is_direct & (meant == function))
    return marks


def _differs_in_marks(screened: ScreenedReplacements) -> Bools:
    """Mark the edits between names such as `_size`, `size_` and `size`, which differ on purpose."""
    code, spellings = screened.context.code, screened.pairs.words.spellings
    pairs = zip(code.word[screened.position].tolist(), screened.pairs.word.tolist(), strict=True)
    is_same = [spellings[one].strip("_$@") == spellings[other].strip("_$@") for one, other in pairs]
    return np.array(is_same, bool)
