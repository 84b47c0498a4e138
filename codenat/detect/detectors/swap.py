"""Exchange two arguments, judged by other calls and by the callee's parameter names."""

import re
from functools import cached_property, partial

import numpy as np

from codenat.arrays import Bools, Ints, distinct
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.evidence import Clause
from codenat.detect.networks import Features, prefixed, scaled
from codenat.detect.protocol import Page, Proposals
from codenat.ngram.facts import Fact
from codenat.syntax.stream import Kind, Role
from codenat.syntax.words import bare, subwords

KIND, NETWORK, IS_DEFAULT = "swap", "swap", False
PAGE = Page(
    "Swapped arguments",
    "Two arguments fit better the other way round.",
    "def clamp(value, lower, upper): ...\nclamp(size, upper, lower)",
)
_FARTHEST = 2  # Arguments.
_LONGEST_ARGUMENT = 16  # Tokens.
_NEAR_LINES = 12
_EXACT = -0.5  # The least suspicion of an exact swap. That is a note, as some are meant.
_SHORTEST_EXACT = 3  # Letters.
_SIDES = frozenset(
    {"left", "right", "lhs", "rhs", "first", "second", "self", "other", "this", "that"}
)
_REVERSING = re.compile(
    r"(?i)^__r|revers|inver|flip|swap|transpos|rotat|undo|mirror|backward|negat"
)


def propose(context: DetectorContext) -> Proposals:
    """Propose the swaps that a parameter's name or another call speaks for."""
    swaps = Swaps(context)
    features = swaps.features()
    return Proposals(
        swaps.position,
        features,
        swaps.symbols,
        partial(swaps.candidate, features),
        swaps.guards(),
        least=np.where(swaps.is_exact, _EXACT, -np.inf),
        answers=lambda: (swaps.other - swaps.one).astype(str),
    )


class Swaps:
    """The pairs of arguments that might be exchanged.

    `one` and `other` have an element a pair, and index the arguments of `Invocations`.
    """

    def __init__(self, context: DetectorContext) -> None:
        self.context = context
        code, calls = context.code, context.code.invocations
        usable = ~calls.is_keyword & (calls.stop - calls.first <= _LONGEST_ARGUMENT)
        usable &= ~calls.is_spread & ~code.unparsed[calls.first]
        one = np.repeat(np.flatnonzero(usable), _FARTHEST)
        other = one + np.resize(np.arange(1, _FARTHEST + 1), len(one))
        one, other = one[other < len(usable)], other[other < len(usable)]
        is_replaceable = context.replaceable[calls.first]
        kept = usable[other] & (calls.call[one] == calls.call[other])
        kept &= code.word[calls.head[one]] != code.word[calls.head[other]]
        kept &= is_replaceable[one] | is_replaceable[other]
        one, other = one[kept], other[kept]
        self._parameter = np.zeros(len(usable), int)
        asked = distinct(np.append(one, other))
        self._parameters, self._parameter[asked] = context.names.parameters(asked)
        # Only a swap that something speaks for is worth describing.
        reasons = [*self._quick_fit(one, other).values(), *self._quick_fit(other, one).values()]
        kept = np.any(reasons, axis=0)
        self.one, self.other = one[kept], other[kept]
        self.position: Ints = calls.first[np.where(is_replaceable[self.one], self.one, self.other)]
        self.symbols = context.compiled[code.document[self.position]].astype(int)

    @cached_property
    def is_exact(self) -> Bools:
        """Marks the neighbours of which each has just the name of the other's parameter."""
        code, calls = self.context.code, self.context.code.invocations
        marks: Bools = (self._parameter[self.other] > 0) & (self.other == self.one + 1)
        for argument, place in ((self.one, self.other), (self.other, self.one)):
            last = calls.stop[argument] - 1
            marks &= code.chain_start[last] == calls.first[argument]
            marks &= (
                self._parameters.plain[self._parameter[place]] == code.words.plain[code.word[last]]
            )
        for row in np.flatnonzero(marks).tolist():
            marks[row] = not self._may_be_reversed(row)
        return marks

    def _may_be_reversed(self, row: int) -> bool:
        """Whether two arguments may be exchanged on purpose, as the two sides of something are."""
        code, calls = self.context.code, self.context.code.invocations
        callee = calls.callee[self.one[row]]
        one, other = (bare(code.spelling(calls.stop[at[row]] - 1)) for at in (self.one, self.other))
        function = code.spelling(int(code.function_name[self.context.function_at(callee)]))
        are_sides = min(len(one), len(other)) < _SHORTEST_EXACT or one[:-1] == other[:-1]
        are_sides |= not _SIDES.isdisjoint(subwords(one)) and not _SIDES.isdisjoint(subwords(other))
        is_reverse = function == code.spelling(callee) or _REVERSING.search(function)
        return bool(are_sides or is_reverse or self._is_mirrored[row])

    def features(self) -> Features:
        """Return how well both arguments fit here and there, and what their call is like."""
        context, code = self.context, self.context.code
        calls, bindings = code.invocations, code.bindings
        one, other = self.one, self.other
        at = calls.callee[one]
        callee, heads = code.words.bare[code.word[at]], (calls.head[one], calls.head[other])
        first, second = (bindings.first[bindings.of[head]] for head in heads)
        types = [bindings.type[bindings.of[head]] for head in heads]
        parameters = (code.role[first] == Role.PARAMETER) & (code.role[second] == Role.PARAMETER)
        called_so = Fact.CALLED_WITH.of(callee, calls.arity[at])

        features: Features = {
            **prefixed("one_here_", self._fit(one, one)),
            **prefixed("other_here_", self._fit(other, other)),
            **prefixed("one_there_", self._fit(one, other)),
            **prefixed("other_there_", self._fit(other, one)),
            "defined": scaled(context.stats.count(Fact.DEFINED.of(callee))),
            "takes": scaled(context.stats.count(Fact.TAKES.of(callee, calls.arity[at]))),
            "calls": scaled(context.stats.count(called_so) - 1),
            "calls_prior": scaled(context.prior.count(called_so)),
            "method": code.role[at] == Role.MEMBER,
            "recursive": code.word[at] == code.word[code.function_name[context.function_at(at)]],
            "mirrored": self._is_mirrored,
            "adjacent": other == one + 1,
            "arity": scaled(calls.arity[at]),
            "parameters": parameters,
            "against_declaration": (first > second) & (second > 0),
            "same_type": (types[0] == types[1]) & (types[0] > 0),
            "other_type": (types[0] != types[1]) & (types[0] > 0) & (types[1] > 0),
        }
        for name, argument, head in zip(("one", "other"), (one, other), heads, strict=True):
            features[f"{name}_bits"] = context.bits[:, head].mean(axis=0) / 8
            features[f"{name}_is_name"] = code.kind[head] == Kind.NAME
            features[f"{name}_size"] = scaled(calls.stop[argument] - calls.first[argument] - 1)
            features[f"{name}_length"] = np.log(code.words.length[code.word[head]]) / 2
        return features

    def guards(self) -> dict[str, Bools]:
        """Return the reasons not to report each swap."""
        code, calls = self.context.code, self.context.code.invocations
        strings = np.append(0, np.cumsum(code.kind[calls.first] == Kind.STRING))
        after_string = strings[self.one] > strings[self.one - calls.index[self.one]]
        is_number = code.kind[calls.head] == Kind.NUMBER
        is_resolved = self._parameter[self.other] > 0
        return {
            "follows a format string": after_string & ~is_resolved,
            "commutative": code.spelled(*code.keywords.commutative)[calls.callee[self.one]],
            "two numbers": is_number[self.one] & is_number[self.other],
            "mirrors a call nearby": self._is_mirrored & ~is_resolved,
        }

    def candidate(self, features: Features, row: int) -> Candidate:
        """Describe one swap. Its edit keeps whatever stands between the two arguments."""
        context, calls = self.context, self.context.code.invocations
        one, other = int(self.one[row]), int(self.other[row])
        left = context.source_of(range(calls.first[one], calls.stop[one]))
        right = context.source_of(range(calls.first[other], calls.stop[other]))
        callee = int(calls.callee[one])
        token = context.locate(callee)[1]
        file_start = callee - token
        present = {name for name, column in features.items() if column[row]}
        return Candidate(
            KIND,
            token,
            span=range(calls.first[one] - file_start, calls.stop[other] - file_start),
            edit=(right, slice(left.stop, right.start), left),
            claim=f"the arguments of `{context.code.spelling(callee)}` may be swapped",
            evidence=[self._reason(one, other, present)],
            is_dependable=bool(self.is_exact[row]),
        )

    def _reason(self, one: int, other: int, features: set[str]) -> Clause:
        """Return the best reason for a swap, given its features that are not zero."""
        code, calls = self.context.code, self.context.code.invocations
        callee = code.spelling(calls.callee[one])
        if signature := self.context.names.signature(int(calls.callee[one])):
            declaration = Clause("`{}` declares ({})", [callee, ", ".join(signature.positional)])
            return declaration.at(signature.function.module.path, signature.function.line)
        if features & {"one_there_like_declared", "other_there_like_declared"}:
            return Clause("`{}` declares them the other way round", [callee])
        is_one = features & {"one_there_passed", "one_there_passed_prior"}
        argument, place = (one, other) if is_one else (other, one)
        is_here = features & {"one_there_passed", "other_there_passed"}
        name, number = code.spelling(calls.head[argument]), str(calls.index[place] + 1)
        whose = "other" if is_here else "other projects'"
        return Clause("{} calls of `{}` pass `{}` as argument {}", [whose, callee, name, number])

    def _quick_fit(self, argument: Ints, place: Ints) -> Features:
        """Return how well the name of each argument would do in another's place, or in its own."""
        context, code = self.context, self.context.code
        calls, words = code.invocations, code.words
        callee, index = words.bare[code.word[calls.callee[place]]], calls.index[place]
        head = code.word[calls.head[argument]]
        passed = Fact.PASSED.of(callee, index, words.plain[head])
        # Where the callee is not resolved, a declaration counts only if it has no namesake.
        is_resolved = self._parameter[place] > 0
        is_unique = ~is_resolved & (context.stats.count(Fact.DEFINED.of(callee)) == 1)
        subwords = words.subwords[:, head]
        _, owner = np.nonzero(subwords)
        declared = context.stats.count(
            Fact.PARAMETER_WORD.of(callee[owner], index[owner], subwords[subwords > 0])
        )
        like_unique = np.bincount(owner, declared > 0, len(head)) / np.maximum(words.parts[head], 1)
        return {
            "passed": scaled(context.stats.count(passed) - (argument == place)),
            "passed_prior": scaled(context.prior.count(passed)) * ~is_resolved,
            "like_parameter": words.likeness(head, self._parameters, self._parameter[place]),
            "like_declared": like_unique * is_unique,
        }

    def _fit(self, argument: Ints, place: Ints) -> Features:
        """Return `_quick_fit`, and how usual each argument's kind of token is in that place."""
        context, code, calls = self.context, self.context.code, self.context.code.invocations
        callee = code.words.bare[code.word[calls.callee[place]]]
        kind = Fact.PASSED_KIND.of(callee, calls.index[place], code.kind[calls.head[argument]])
        return self._quick_fit(argument, place) | {
            "resolved": self._parameter[place] > 0,
            "kind": scaled(context.stats.count(kind) - (argument == place)),
            "kind_prior": scaled(context.prior.count(kind)),
        }

    @cached_property
    def _is_mirrored(self) -> Bools:
        """Mark the pairs that a call close by has the other way round, as in symmetric code."""
        code, calls = self.context.code, self.context.code.invocations
        callee, marks = calls.callee[self.one], np.zeros(len(self.one), bool)
        first = np.full(code.size, len(calls.head))  # By callee: its first argument.
        first[calls.callee[::-1]] = np.arange(len(calls.head))[::-1]
        for near in self.context.neighbours(callee, code.word[callee]):
            same = (near >= 0) & (np.abs(code.line[near] - code.line[callee]) < _NEAR_LINES)
            for here, there in ((self.one, self.other), (self.other, self.one)):
                argument = np.minimum(first[near] + calls.index[here], len(calls.head) - 1)
                same &= calls.callee[argument] == near
                same &= code.word[calls.head[argument]] == code.word[calls.head[there]]
            marks |= same
        return marks
