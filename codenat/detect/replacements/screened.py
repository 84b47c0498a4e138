"""The replacements that pass a quick look, shared out among the kinds that replace one token."""

from collections.abc import Callable, Mapping

import numpy as np

from codenat.arrays import Array, Bools, Floats, Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.evidence import Evidence
from codenat.detect.networks import log_odds, prefixed, scaled
from codenat.detect.protocol import Proposals
from codenat.detect.replacements.alternatives import Slot
from codenat.detect.replacements.pairs import Replacements
from codenat.detect.replacements.reasons import Replacement
from codenat.detect.replacements.word_features import NAME_FACTS
from codenat.syntax.stream import token_id
from codenat.syntax.words import subwords

SCREEN = -8.0
"""A replacement is described thoroughly if its quick log-odds reach this."""
_RECURRING = 3  # Uses in other files, between the same tokens.
_SHORTEST_TYPO = 4  # Letters of a subword. Shorter ones are often abbreviations.
_FAMILIAR = ("found_bound", "found_defined_count", "found_rest_0_0", "found_file_0_0")


Explain = Callable[[DetectorContext, Replacement], list[Evidence]]
"""A function that gives the evidence for a replacement."""


class ScreenedReplacements:
    """The pairs of a position and a word that pass the quick network. Arrays have a row each."""

    def __init__(self, context: DetectorContext) -> None:
        self.context, self._all = context, Replacements(context)
        quick = self._all.quick()
        passes = log_odds("screen", quick, self._all.symbols) >= SCREEN
        # The quick features do not tell that a string is a key.
        self._rows = rows = np.flatnonzero(passes | quick["source_key_alike"])
        self.features = features = prefixed("", quick, rows) | self._all.thorough(rows)
        self.pairs = self._all.pairs.where(rows)
        self.position = self.pairs.position
        self.slot: Ints = self._all.slot[self.position]

        is_half_edited = np.zeros(len(rows), bool)
        for side in ("earlier", "later"):
            is_half_edited |= features[f"{side}_has_found"] & (features[f"{side}_support"] > 0)
            is_half_edited |= features[f"{side}_mirrors"]
        is_familiar = np.any([features[name] > 0 for name in _FAMILIAR], axis=0)
        self.is_copy: Bools = is_half_edited & is_familiar & (self.slot <= Slot.STRING)
        """Whether the edit finishes the renames of a copy."""
        self.is_unique: Bools = features["found_rest_0_0"] + features["found_file_0_0"] == 0
        """Whether the written word stands nowhere else."""

    def means(self, *spellings: str) -> Bools:
        """Mark the pairs that would put in one of some spellings."""
        ids = np.array(list(map(token_id, spellings)), np.uint64)
        marks: Bools = (self.pairs.words.ids[self.pairs.word, None] == ids).any(axis=1)
        return marks

    def proposals(
        self,
        kind: str,
        marks: Bools,
        explain: Explain,
        guards: Mapping[str, Bools],
        offset: Floats | float = 0.0,
    ) -> Proposals:
        """Return the marked pairs as one kind's proposals, with its guards and the shared ones."""
        rows, features = np.flatnonzero(marks), self.features
        is_compiled = self.context.compiled[self.context.code.document[self.position]]
        loses_member = features["meant_no_member"] & ~features["found_no_member"]
        shared = {
            "recurs in other files": features["found_rest_2_2"] >= scaled(np.array(_RECURRING)),
            "not parsed": features["unparsed"] & is_compiled,
            "the receiver lacks the repair": loses_member,
        }

        def answers() -> Array:
            spellings: Array = np.array(self.pairs.words.spellings, object)[self.pairs.word[rows]]
            return spellings

        return Proposals(
            self.position[rows],
            prefixed("", features, rows),
            self._all.symbols[self._rows[rows]],
            lambda row: self._candidate(kind, int(rows[row]), explain),
            prefixed("", shared | dict(guards), rows),
            np.broadcast_to(offset, marks.shape)[rows],
            answers,
        )

    def _candidate(self, kind: str, row: int, explain: Explain) -> Candidate:
        code, at, word = self.context.code, int(self.position[row]), int(self.pairs.word[row])
        token = code.locate(at)[1]
        clone, renamed = self._all.copied_from(at, word)
        definition = self._all.definition(self._rows[row])
        features = frozenset(name for name, column in self.features.items() if column[row])
        meant = self.pairs.words.spellings[word]
        uses_unread = {"meant_unread", "found_bound"} <= features
        is_misspelling = _is_misspelling(features, is_key=self.slot[row] == Slot.STRING)
        is_misspelling &= self.features["common_start"][row] < 1
        gone, come = _traded(code.spelling(at), meant)
        is_typo = is_misspelling and _is_plain_typo(self.context, features, gone)
        is_typo |= {"absent", "one_edit", "meant_unread"} <= features
        return Candidate(
            kind,
            token,
            range(token, token + 1),
            (meant,),
            f"`{meant}` may fit better than `{code.spelling(at)}`",
            explain(self.context, Replacement(at, meant, clone, renamed, definition, features)),
            unused_variable=code.locate(definition)[1] if uses_unread and definition else None,
            is_misspelling=bool(is_misspelling),
            is_clear_cut=bool(is_typo) or _is_plain_copy(features),
            pattern=repr((gone, come, code.ids[[at - 1, at + 1]].tolist())),
        )


def _is_misspelling(features: frozenset[str], is_key: bool) -> bool:
    """Whether a word stands nowhere else, and just misses a key or a word that is usual there."""
    is_known = features & {"found_rest_0_0", "found_file_0_0", "resolved", "compiled"}
    is_usual = {"two_edits", "meant_rest_2_0"} <= features
    return (is_usual or (is_key and "one_edit" in features)) and not is_known


def _traded(written: str, meant: str) -> tuple[list[str], list[str]]:
    """Return the subwords that an edit takes out, and those that it puts in."""
    old, new = set(subwords(written)), set(subwords(meant))
    return ([written], [meant]) if old == new else (sorted(old - new), sorted(new - old))


def _is_plain_typo(context: DetectorContext, features: frozenset[str], gone: list[str]) -> bool:
    """Whether one keystroke made a subword that is no word, here or in other people's code.

    A library that was not read may spell its members as it likes.
    """
    if len(gone) != 1 or "one_edit" not in features or features & {"same_letters", "on_import"}:
        return False
    facts = np.array([fact.of(token_id(gone[0])) for fact in NAME_FACTS])
    is_word = context.prior.count(facts).any() or context.stats.count(facts).sum() > 1
    return len(gone[0]) >= _SHORTEST_TYPO and not is_word


def _is_plain_copy(features: frozenset[str]) -> bool:
    """Whether a copy differs from an earlier line by one rename alone, which this token missed.

    The line itself or its function's name has the rename, and the mended line would be no repeat.
    Where the repair is the token's opposite, as `height` is of `width`, more may differ.
    """
    is_renamed = "earlier_has_found" in features and not features.isdisjoint(
        {"earlier_support_in_line", "earlier_support_names_function"}
    )
    if not features.isdisjoint({"earlier_stayed", "meant_file_0_5"}):
        return False
    if "source_opposite" in features:
        return is_renamed or "earlier_mirrors" in features
    return is_renamed and "earlier_unexplained" not in features
