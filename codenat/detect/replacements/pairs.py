"""The features of each pair of a position and a word that might replace its token.

In their names, `found_` stands for the word that is written, and `meant_` for the other.
"""

from functools import cache, lru_cache

import numpy as np
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix
from rapidfuzz.process import cpdist

from codenat.arrays import Bools, Hashes, Ints, combine, find, ranges, run_starts
from codenat.detect.analyses.clones import ClonePairs, find_clones, renames_at
from codenat.detect.analyses.context import DetectorContext, confusions
from codenat.detect.analyses.resolutions import Status
from codenat.detect.networks import Features, prefixed, scaled
from codenat.detect.replacements.alternatives import Slot, WordSource, find_alternatives, slots
from codenat.detect.replacements.place_features import expression, surroundings
from codenat.detect.replacements.word_features import WordFeatures
from codenat.syntax.stream import Role, token_id
from codenat.syntax.words import letters

_DIGITS = str.maketrans("", "", "0123456789")
# The sources whose words need not be in scope.
_FROM_ELSEWHERE = 1 << WordSource.SPELLED_ALIKE | 1 << WordSource.OPPOSITE | 1 << WordSource.COPY
_FROM_ELSEWHERE |= 1 << WordSource.KEY_ALIKE


@cache
def _confused_pairs() -> Hashes:
    """Return a hash of each edit of an operator or a literal. Its index here makes its symbol."""
    pairs = confusions().operators + confusions().literals
    one, other = np.array([list(map(token_id, pair)) for pair in pairs], np.uint64).T
    return np.sort(np.append(combine(one, other), combine(other, one)))


def symbol_count() -> int:
    """Return how many symbols the networks of replacements need a vector for."""
    return 2 * len(Slot) + 1 + len(_confused_pairs())


@lru_cache(1 << 15)
def _without_digits(word: str) -> str:
    return word.translate(_DIGITS)


class Replacements:
    """All pairs of a position and a word that might replace its token."""

    def __init__(self, context: DetectorContext) -> None:
        self.context = context
        self.slot = slots(context)
        self.clones = context.shared(find_clones)
        code, pairs = context.code, find_alternatives(context, self.slot, self.clones)
        binding = code.bindings.resolve(pairs.position, pairs.words.ids[pairs.word])
        # A variable that is in scope is not replaced by one that is out of it.
        out_of_scope = (
            (self.slot == Slot.VARIABLE) & (code.bindings.of >= 0) & (code.role != Role.VARIABLE)
        )
        kept = (
            (binding >= 0) | ~out_of_scope[pairs.position] | (pairs.sources & _FROM_ELSEWHERE > 0)
        )
        self.pairs = pairs = pairs.where(kept)
        self._binding = binding[kept]
        self._describe = WordFeatures(context, pairs.words)

        slot = self.slot[pairs.position]
        self.symbols: Ints = 2 * slot + context.compiled[code.document[pairs.position]]
        rows = np.flatnonzero(slot >= Slot.OPERATOR)
        edits = combine(code.ids[pairs.position[rows]], pairs.words.ids[pairs.word[rows]])
        self.symbols[rows] = 2 * len(Slot) + 1 + find(_confused_pairs(), edits)

    def quick(self) -> Features:
        """Return the features that are cheap enough to work out for every pair."""
        context, code, pairs, words = self.context, self.context.code, self.pairs, self.pairs.words
        bindings = code.bindings
        at, site = np.unique(pairs.position, return_inverse=True)
        binding = bindings.of[at]
        written, meant = code.word[pairs.position], pairs.word
        types = bindings.type[binding][site], bindings.type[self._binding]
        typed = (types[0] > 0) & (types[1] > 0)
        both_bound = (binding[site] >= 0) & (self._binding >= 0)
        return {
            **prefixed("found_", self._describe.quick(at, code.word[at], binding), site),
            **prefixed("meant_", self._describe.quick(pairs.position, meant, self._binding)),
            **{
                f"source_{source.name.lower()}": pairs.sources & (1 << source) > 0
                for source in WordSource
            },
            "forward_bits": context.bits[0, pairs.position] / 8,
            "backward_bits": context.bits[1, pairs.position] / 8,
            "defines": code.has_role(Role.VARIABLE, Role.FIELD)[pairs.position],
            "same_type": typed & (types[0] == types[1]),
            "other_type": typed & (types[0] != types[1]),
            "same_scope": both_bound
            & (bindings.home[binding][site] == bindings.home[self._binding]),
            "declared_together": both_bound
            & (np.abs(bindings.first[binding][site] - bindings.first[self._binding]) < 8),
            "same_case": words.case[written] == words.case[meant],
            "same_letters": words.plain[written] == words.plain[meant],
            "same_start": words.subwords[0, written] == words.subwords[0, meant],
            "same_end": words.last[written] == words.last[meant],
            "same_parts": words.parts[written] == words.parts[meant],
            **self._rough_overlaps(written, meant),
            **prefixed("", self._unresolved(at), site),
        }

    def _unresolved(self, at: Ints) -> Features:
        """Say whether each name is defined, and how many others in its file are not."""
        code, features = self.context.code, Features()
        for name, marks in self.context.unresolved.items():
            features[name] = marks[at]
            features[f"{name}_in_file"] = scaled(self.context.other_unresolved(name, at))
        wildcards = np.bincount(code.document, code.role == Role.WILDCARD)
        status = self.context.names.status[at]
        return features | {
            "wildcard": wildcards[code.document[at]] > 0,
            "resolved": status == Status.DEFINED,
            "standard": status == Status.STANDARD,
        }

    def _rough_overlaps(self, written: Ints, meant: Ints) -> Features:
        """Say whether the line, or the function's name, has the subwords that an edit puts in.

        Each set of subwords is squeezed into 64 bits, so this is quick and may be wrong.
        """
        code, at, subwords = self.context.code, self.pairs.position, self.pairs.words.subwords
        sets = np.bitwise_or.reduce((subwords > 0) << (subwords & 63), axis=0)
        on_line = np.zeros(code.line[-1] + 1, np.int64)
        firsts = np.flatnonzero(run_starts(code.line))
        on_line[code.line[firsts]] = np.bitwise_or.reduceat(sets[code.word], firsts)
        np.bitwise_or.at(
            on_line, self.context.string_words[0], 1 << (self.context.string_words[1] & 63)
        )
        named = sets[code.word[code.function_name[code.function]]][code.scope[at]]
        new = sets[meant] & ~sets[written]
        return {
            "rough_line": (new != 0) & (new & ~on_line[code.line[at]] == 0),
            "rough_function": new & named != 0,
        }

    def thorough(self, rows: Ints) -> Features:
        """Return the other features, for the few pairs that are worth them."""
        code, pairs = self.context.code, self.pairs.where(rows)
        at, written, meant = pairs.position, code.word[pairs.position], pairs.word
        binding = code.bindings.of[at]
        spellings = [
            [letters(pairs.words.spellings[word]) for word in side.tolist()]
            for side in (written, meant)
        ]
        shorter = np.array([list(map(len, side)) for side in spellings]).min(axis=0).clip(1)
        edits = cpdist(*spellings, scorer=OSA.distance)
        length = np.maximum(pairs.words.length[written], pairs.words.length[meant])
        return {
            **prefixed("found_", self._describe.thorough(at, written, binding, meant)),
            **prefixed("meant_", self._describe.thorough(at, meant, self._binding[rows], written)),
            "one_edit": edits <= 1,
            "two_edits": edits <= 2,
            "likeness": 1 - edits / length,
            "common_start": cpdist(*spellings, scorer=Prefix.similarity) / shorter,
            "common_end": cpdist(*spellings, scorer=Postfix.similarity) / shorter,
            "common_letters": cpdist(*spellings, scorer=LCSseq.similarity) / shorter,
            "other_digits": cpdist(*spellings, scorer=OSA.distance, processor=_without_digits) == 0,
            "longer": np.clip(pairs.words.length[meant] - pairs.words.length[written], -4, 4) / 4,
            **surroundings(self.context, at),
            **expression(self.context, at),
            **prefixed("earlier_", self._as_copy(self.clones[0], at, meant)),
            **prefixed("later_", self._as_copy(self.clones[1], at, meant)),
        }

    def definition(self, row: int) -> int:
        """Return where a pair's word is defined in its file, or 0."""
        return int(self.context.code.bindings.first[self._binding[row]])

    def copied_from(self, position: int, meant: int) -> tuple[int, int]:
        """Return the token's counterpart in a clone, and one renamed as the edit would, or 0."""
        word, clone = self.context.code.word, 0
        for clones in self.clones:
            other = position + int(clones.shift[clones.row[position]])
            _, renamed, supports, mirrors = self._renames(
                clones, np.array([position]), np.array([meant])
            )
            if (supports := supports if word[other] == word[position] else mirrors).any():
                return other, int(min(renamed[supports], key=lambda token: abs(token - position)))
            clone = clone or other * int(word[other] == meant)
        return clone, 0

    def _renames(
        self, clones: ClonePairs, at: Ints, meant: Ints
    ) -> tuple[Ints, Ints, Bools, Bools]:
        """Return the renames around each position, as `renames_at` does, and two marks for each.

        A rename *supports* the edit if it trades the same subwords, or turns to the same axis. It
        *mirrors* the edit if it turns the token's counterpart into the word that is meant.
        """
        code, words, axis = self.context.code, self.pairs.words, self._describe.axis
        pair, renamed = renames_at(clones, at)
        written, meant, shift = code.word[at[pair]], meant[pair], clones.shift[clones.row[at[pair]]]
        old, new = code.word[renamed + shift], code.word[renamed]
        traded = words.traded(written, meant)
        mirrors = (old == code.word[at[pair] + shift]) & (new == meant)
        turns = (
            (axis[written] * axis[meant] < 0)
            & (axis[old] == axis[written])
            & (axis[new] == axis[meant])
        )
        supports = (words.traded(old, new) == traded) & (traded != 0)
        supports |= ((old == written) & (new == meant)) | turns
        return pair, renamed, supports, mirrors & (code.line[renamed] == code.line[at[pair]])

    def _as_copy(self, clones: ClonePairs, at: Ints, meant: Ints) -> Features:
        """Say how well each edit would finish the renames between its line and a clone."""
        code = self.context.code
        row = clones.row[at]
        shift, written = clones.shift[row], code.word[at]
        counterpart = code.word[at + shift]
        pair, renamed, supports, mirrors = self._renames(clones, at, meant)
        old, new = code.word[renamed + shift[pair]], code.word[renamed]
        in_line = code.line[renamed] == code.line[at[pair]]
        declares = code.has_role(Role.FUNCTION, Role.METHOD)[renamed]
        repeats = (old == counterpart[pair]) & (new == written[pair]) & (renamed != at[pair])
        owner, token = ranges(clones.first[row], clones.stop[row])
        stayed = (code.word[token] == written[owner]) & (
            code.word[token + shift[owner]] == written[owner]
        )

        def count(index: Ints) -> Ints:
            return np.bincount(index, minlength=len(at))

        return {
            "clone": row >= 0,
            "distance": scaled(np.abs(shift)),
            "extent": scaled(clones.stop[row] - clones.first[row]),
            "differing": scaled(clones.differing[row]),
            "differing_in_line": scaled(clones.differing_in_line[row]),
            "has_found": (row >= 0) & (counterpart == written),
            "has_meant": (row >= 0) & (counterpart == meant),
            "support": scaled(count(pair[supports])),
            "support_alike": scaled(
                count(pair[supports & (self.slot[renamed] == self.slot[at[pair]])])
            ),
            "support_names_function": count(pair[supports & declares]) > 0,
            "support_trades_word": count(pair[supports & (old != written[pair])]) > 0,
            "support_in_line": scaled(count(pair[supports & in_line])),
            "mirrors": count(pair[mirrors]) > 0,
            "unexplained": scaled(count(pair[~supports & (renamed != at[pair])])),
            "repeats": scaled(count(pair[repeats])),
            "stayed": scaled(count(owner[stayed]) - 1),
            "same_function": (row >= 0)
            & (self.context.function_at(at) == self.context.function_at(at + shift)),
        }
