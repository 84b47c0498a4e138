"""Slips that a small edit undoes.

A slip must be one that could have been committed. So a wrong name is in scope, of the same
declared type in a compiled language, and preferably related to the right one.
"""

import numpy as np
from misnaming import stale, typo
from slips import Injector, span

from codenat.detect.analyses.clones import renames_at
from codenat.detect.detectors.negation import Negations
from codenat.detect.detectors.swap import Swaps
from codenat.detect.replacements.alternatives import Slot
from codenat.detect.replacements.pairs import Replacements
from codenat.ngram.facts import Fact
from codenat.syntax.stream import Kind, Role

# How readily the first is mistyped as the second. Any other pair has 1.
OPERATOR_WEIGHTS = {
    ("=", "+="): 0.03, ("=", "|="): 0.005, ("=", "=="): 0.01, ("==", "="): 0.15, ("&&", "&"): 0.1,
    ("||", "|"): 0.1, ("+", "*"): 0.2, ("+", "-"): 0.5, ("==", "!="): 0.5, ("===", "!=="): 0.5,
    ("<", "<="): 2, ("<=", "<"): 5, (">", ">="): 3, (">=", ">"): 5, ("+=", "="): 2, ("|=", "="): 2,
}  # fmt: skip


class TokenInjector(Injector):
    """The context's `wanted` tokens are a sample of places, and its bits are all high."""

    def __init__(self, *given) -> None:
        super().__init__(*given)
        self.replacements = Replacements(self.context)
        self.slot = self.replacements.slot

    def options(self):
        code, slot, pairs = self.code, self.slot, self.replacements.pairs
        uses = code.has_role(Role.USE, Role.TYPE, Role.MEMBER, Role.KEY, Role.ASSIGNED)
        writes = code.has_role(Role.FIELD) | (
            code.has_role(Role.VARIABLE) & (code.bindings.definitions[code.bindings.of] > 1)
        )
        open_ = self.context.replaceable & ~code.spelled(*code.semantics.receivers)
        length = code.words.length[code.word]

        def misspelled(at: np.ndarray, spoil):
            return lambda row: (at[row], at[row] + 1, spoil(int(at[row])), self.spelling(at[row]))

        def mistype(position: int) -> str:
            return typo(self.spelling(position), self.rng)

        at = np.flatnonzero(open_ & (uses | writes) & (slot > 0) & (length > 2))
        yield (
            "typo",
            at,
            np.minimum(length[at], 12) * np.where(writes[at], 0.3, 1),
            misspelled(at, mistype),
        )
        at = np.flatnonzero(open_ & uses & (slot > 0) & (slot < Slot.KEY))
        pools = {each: [self.spelling(n) for n in at[slot[at] == each]] for each in Slot}
        ours = np.where(
            (code.bindings.of[at] >= 0) | code.spelled(*code.semantics.receivers)[at - 2], 1, 0.2
        )
        yield (
            "stale",
            at,
            ours,
            misspelled(at, lambda n: stale(self.spelling(n), pools[slot[n]], self.rng)),
        )
        written = [fact.of(code.words.bare) for fact in (Fact.KEY, Fact.DEFINED)]
        shared = self.context.stats.count(np.array(written)).any(axis=0)[code.word]
        shared |= self.context.stats.frequency(code.ids) > 2
        at = np.flatnonzero(open_ & (slot == Slot.STRING) & (length > 4) & shared)
        yield "key", at, np.where(code.spelled("[", "(")[at - 1], 1, 0.3), misspelled(at, mistype)

        at, f = pairs.position, self.replacements.quick()

        def replaced(row: int):
            return (
                at[row],
                at[row] + 1,
                pairs.words.spellings[pairs.word[row]],
                self.spelling(at[row]),
            )

        def seen(window: str) -> np.ndarray:
            return (f[f"meant_file_{window}"] > 0) | (f[f"meant_rest_{window}"] > 0)

        # People slip towards what is usual, and an odd slip is soon noticed. So the wrong token
        # (which the features call `meant`) is more often the more natural one.
        windows = [
            f"{scope}_{window}"
            for scope in ("file", "rest")
            for window in ("1_1", "2_0", "0_2", "1_0", "0_1")
        ]
        natural = np.exp(
            0.6 * np.clip(sum(f[f"meant_{each}"] - f[f"found_{each}"] for each in windows), -3, 3)
        )
        on_line = 1 + 2 * (f["meant_on_line_before"] | f["meant_on_line_after"])
        compiled = self.context.compiled[code.document[at]]
        related = (
            1
            + 3 * f["same_start"]
            + 3 * f["same_end"]
            + 10 * f["source_opposite"]
            + 5 * f["source_spelled_alike"]
        )
        related = related * np.where(f["same_case"], 1, 0.1)
        near = 0.3 + np.maximum(f["meant_near_before"], f["meant_near_after"] / 2) ** 2 * 4
        opened = code.has_role(Role.MEMBER)[code.around(at, 2)]
        fits = np.where(opened, seen("0_2"), seen("0_1") | seen("1_0"))
        valid = np.where(
            compiled, f["same_type"] + 0.3 * (fits & ~f["other_type"]), 0.2 + 0.8 * fits
        )
        in_scope = f["meant_bound"] & ~(
            f["meant_local"] & (f["meant_defined_later"] | f["meant_defined_on_line"])
        )
        is_variable = (slot[at] == Slot.VARIABLE) & uses[at] & f["found_bound"]
        weight = is_variable * in_scope * valid * related * near * (1 + 2 * f["declared_together"])
        yield "variable", at, weight * natural * on_line / np.bincount(at)[at] ** 0.5, replaced

        is_member = (slot[at] == Slot.FIELD) | (slot[at] == Slot.METHOD)
        valid = np.where(
            is_member,
            seen("2_0") + 0.2 * seen("1_1") * f["source_opposite"],
            fits & (f["meant_bound"] == f["found_bound"]),
        )
        valid = (
            valid
            * np.where(seen("0_2"), 1, 0.3)
            * (uses | writes)[at]
            * (slot[at] <= Slot.METHOD)
            * ~is_variable
        )
        yield (
            "sibling",
            at,
            valid * related**1.5 * near**0.5 * natural * on_line / np.bincount(at)[at] ** 0.5,
            replaced,
        )

        weights = [
            OPERATOR_WEIGHTS.get((self.spelling(n), pairs.words.spellings[word]), 1)
            if is_operator
            else 0
            for n, word, is_operator in zip(at, pairs.word, slot[at] == Slot.OPERATOR, strict=True)
        ]
        declares = code.has_role(Role.PARAMETER, Role.KEY)[at - 1] | (
            code.has_role(Role.VARIABLE)[at - 1] & compiled
        )
        yield "operator", at, np.array(weights) * ~declares * natural, replaced
        names_on_line = np.bincount(code.line, code.kind == Kind.NAME)[code.line[at]]
        yield (
            "literal",
            at,
            (slot[at] == Slot.LITERAL) * np.minimum(names_on_line, 2.0) * natural,
            replaced,
        )

        yield from self.copies(open_ & (uses | writes | (slot == Slot.STRING)))
        yield from self.reorderings()
        yield self.unrelated(open_ & uses & (slot > 0) & (slot <= Slot.METHOD))

    def unrelated(self, allowed: np.ndarray):
        """Any name of the same sort from nearby. No detector's candidates have a say in it."""
        code, at = self.code, np.flatnonzero(allowed)
        at = at[np.argsort(self.slot[at], kind="stable")]
        other = at.take(np.arange(len(at)) + self.picker.integers(-12, 12, len(at)), mode="wrap")
        fits = (self.slot[at] == self.slot[other]) & (code.document[at] == code.document[other])
        fits &= (code.bindings.of[other] < 0) | (code.bindings.resolve(at, code.ids[other]) >= 0)
        fits &= code.words.case[code.word[at]] == code.words.case[code.word[other]]
        return self.copied("unrelated", at, other, fits)

    def copies(self, allowed: np.ndarray):
        """Undo one of the renames between a line and the earlier one that it resembles."""
        code, clones = self.code, self.replacements.clones[0]
        shift = clones.shift[clones.row]
        at = np.flatnonzero(allowed & (shift != 0) & (self.slot > 0))
        at = at[
            (code.word[at] != code.word[at + shift[at]])
            & (self.slot[at] == self.slot[at + shift[at]])
        ]
        other = at + shift[at]
        pair, renamed = renames_at(clones, at)
        traded = code.words.traded(code.word[other], code.word[at])[pair]
        alike = (
            code.words.traded(code.word[renamed + shift[at][pair]], code.word[renamed]) == traded
        )
        repeats = np.bincount(pair, alike & (renamed != at[pair]), len(at))
        visible = (code.bindings.of[other] < 0) | (code.bindings.resolve(at, code.ids[other]) >= 0)
        visible &= code.words.parts[code.word[other]] > 0
        weight = (
            np.where(repeats > 0, 1 / np.maximum(repeats, 1), 0.12)
            * visible
            / np.log(np.abs(shift[at])) ** 2
        )
        weight *= np.where(self.slot[at] == Slot.STRING, 0.3, 1)
        yield self.copied("copy", at, other, weight)

    def reorderings(self):
        code, calls = self.code, self.code.invocations
        negations, word = Negations(self.context), code.keywords.negation
        f, at = negations.features(), negations.position

        def flipped(row: int):
            operand = self.spelling(negations.operand[row])
            wrong = operand if negations.present[row] else word + " " * word.isalpha() + operand
            return at[row], negations.operand[row] + 1, wrong, ""

        plausible = np.where(f["compared"], 0.02, 0.5) * np.where(f["after_return"], 0.03, 1)
        yield "negation", at, np.where(negations.present, 1, plausible), flipped

        swaps = Swaps(self.context)
        g = swaps.features()

        def swapped(row: int):
            one, other = swaps.one[row], swaps.other[row]
            (a, _), (_, d) = (
                span(self.context, calls.first[n], calls.stop[n]) for n in (one, other)
            )
            first, second = (self.source(calls.first[n], calls.stop[n]) for n in (one, other))
            between = self.texts[code.document[calls.first[one]]][a + len(first) : d - len(second)]
            return calls.first[one], calls.stop[other], second + between + first, str(other - one)

        compiled = self.context.compiled[code.document[swaps.position]]
        weight = np.where(g["one_is_name"] == g["other_is_name"], 1, np.where(compiled, 0.1, 0.3))
        weight *= np.where(compiled, g["same_type"] + 0.15 * ~g["other_type"], 1) * np.where(
            g["adjacent"], 1, 0.15
        )
        yield "swap", swaps.position, weight, swapped
