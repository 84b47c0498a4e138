"""Exchange two arguments, judged by other calls and by the callee's parameter names."""

from functools import partial

import numpy as np

from codenat.arrays import Bools, Ints, distinct
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.evidence import Clause
from codenat.detect.networks import Features, prefixed, scaled
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules.violations import source_of
from codenat.ngram.facts import Fact
from codenat.syntax.stream import Kind, Role

KIND, NETWORK, IS_DEFAULT = "swap", "swap", False
PAGE = Page(
    "Swapped arguments",
    "Two arguments fit better the other way round.",
    "def clamp(value, lower, upper): ...\nclamp(size, upper, lower)",
)
_FARTHEST = 2
_LONGEST_ARGUMENT = 16
_NEAR_LINES = 12


class Swaps:
    """`one` and `other` index the arguments of `Invocations`."""

    def __init__(self, context: DetectorContext) -> None:
        self.context = context
        code, calls = context.code, context.code.invocations
        usable = ~calls.is_keyword & (calls.stop - calls.first <= _LONGEST_ARGUMENT)
        usable &= ~calls.is_spread & ~code.unparsed[calls.first]
        one = np.repeat(np.flatnonzero(usable), _FARTHEST)
        other = one + np.resize(np.arange(1, _FARTHEST + 1), len(one))
        one, other = one[other < len(usable)], other[other < len(usable)]
        kept = usable[other] & (calls.call[one] == calls.call[other])
        kept &= code.word[calls.head[one]] != code.word[calls.head[other]]
        kept &= context.replaceable[calls.first[one]] | context.replaceable[calls.first[other]]
        one, other = one[kept], other[kept]
        self._parameter = np.zeros(len(usable), int)
        asked = distinct(np.append(one, other))
        self._parameters, self._parameter[asked] = context.names.parameters(asked)
        # Only a swap that something speaks for is worth describing.
        liked = (self._fit(one, other, quick=True), self._fit(other, one, quick=True))
        kept = np.any([column for each in liked for column in each.values()], axis=0)
        self.one, self.other = one[kept], other[kept]
        self.position: Ints = calls.first[
            np.where(context.replaceable[calls.first[self.one]], self.one, self.other)
        ]
        self.symbols = context.compiled[code.document[self.position]].astype(int)

    def _fit(self, argument: Ints, place: Ints, quick: bool = False) -> Features:
        """How well each argument would do in another's place, or in its own."""
        context, code, calls, words = (
            self.context,
            self.context.code,
            self.context.code.invocations,
            self.context.code.words,
        )
        callee, index = words.bare[code.word[calls.callee[place]]], calls.index[place]
        head, itself = code.word[calls.head[argument]], argument == place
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
        features: Features = {
            "passed": scaled(context.stats.count(passed) - itself),
            "passed_prior": scaled(context.prior.count(passed)) * ~is_resolved,
            "like_parameter": words.likeness(head, self._parameters, self._parameter[place]),
            "like_declared": like_unique * is_unique,
        }
        if quick:
            return features
        kind = Fact.PASSED_KIND.of(callee, index, code.kind[calls.head[argument]])
        return features | {
            "resolved": is_resolved,
            "kind": scaled(context.stats.count(kind) - itself),
            "kind_prior": scaled(context.prior.count(kind)),
        }

    def _is_mirrored(self) -> Bools:
        """Whether a call close by has the two the other way round, as in symmetric code."""
        code, calls = self.context.code, self.context.code.invocations
        callee, found = calls.callee[self.one], np.zeros(len(self.one), bool)
        first = np.full(code.size, len(calls.head))  # By callee: its first argument.
        first[calls.callee[::-1]] = np.arange(len(calls.head))[::-1]
        for near in self.context.neighbours(callee, code.word[callee]):
            same = (near >= 0) & (np.abs(code.line[near] - code.line[callee]) < _NEAR_LINES)
            for here, there in ((self.one, self.other), (self.other, self.one)):
                argument = np.minimum(first[near] + calls.index[here], len(calls.head) - 1)
                same &= calls.callee[argument] == near
                same &= code.word[calls.head[argument]] == code.word[calls.head[there]]
            found |= same
        return found

    def guards(self) -> dict[str, Bools]:
        code, calls = self.context.code, self.context.code.invocations
        strings = np.cumsum(code.kind[calls.first] == Kind.STRING)
        strings = np.append(0, strings)
        after_string = strings[self.one] > strings[self.one - calls.index[self.one]]
        is_number = code.kind[calls.head] == Kind.NUMBER
        is_resolved = self._parameter[self.other] > 0
        return {
            "follows a format string": after_string & ~is_resolved,
            "commutative": code.spelled(*code.keywords.commutative)[calls.callee[self.one]],
            "two numbers": is_number[self.one] & is_number[self.other],
            "mirrors a call nearby": self._is_mirrored() & ~is_resolved,
        }

    def candidate(self, features: Features, row: int) -> Candidate:
        context, calls = self.context, self.context.code.invocations
        both = int(self.one[row]), int(self.other[row])
        spans = [range(calls.first[each], calls.stop[each]) for each in both]
        one, other = (source_of(context, each) for each in spans)
        position = int(calls.callee[both[0]])
        callee, offset = (
            context.code.spelling(position),
            position - context.code.locate(position)[1],
        )
        fits = {name for name, column in features.items() if column[row]}
        if signature := context.names.signature(position):
            function, names = signature.function, ", ".join(signature.positional)
            clause = Clause("`{}` declares ({})", [callee, names]).at(
                function.module.path, function.line
            )
        elif fits & {"one_there_like_declared", "other_there_like_declared"}:
            clause = Clause("`{}` declares them the other way round", [callee])
        else:
            moved = 0 if fits & {"one_there_passed", "one_there_passed_prior"} else 1
            name, index = (
                context.code.spelling(calls.head[both[moved]]),
                calls.index[both[1 - moved]],
            )
            whose = (
                "other" if fits & {"one_there_passed", "other_there_passed"} else "other projects'"
            )
            clause = Clause(
                "{} calls of `{}` pass `{}` as argument {}", [whose, callee, name, str(index + 1)]
            )
        return Candidate(
            KIND,
            position - offset,
            range(spans[0].start - offset, spans[1].stop - offset),
            (other, slice(one.stop, other.start), one),
            f"the arguments of `{callee}` may be swapped",
            [clause],
        )

    def features(self) -> Features:
        context, code, calls, bindings = (
            self.context,
            self.context.code,
            self.context.code.invocations,
            self.context.code.bindings,
        )
        one, other = self.one, self.other
        at = calls.callee[one]
        callee, heads = code.words.bare[code.word[at]], (calls.head[one], calls.head[other])
        first, second = (bindings.first[bindings.of[each]] for each in heads)
        types = [bindings.type[bindings.of[each]] for each in heads]
        parameters = (code.role[first] == Role.PARAMETER) & (code.role[second] == Role.PARAMETER)

        features: Features = {
            **prefixed("one_here_", self._fit(one, one)),
            **prefixed("other_here_", self._fit(other, other)),
            **prefixed("one_there_", self._fit(one, other)),
            **prefixed("other_there_", self._fit(other, one)),
            "defined": scaled(context.stats.count(Fact.DEFINED.of(callee))),
            "takes": scaled(context.stats.count(Fact.TAKES.of(callee, calls.arity[at]))),
            "calls": scaled(context.stats.count(Fact.CALLED_WITH.of(callee, calls.arity[at])) - 1),
            "calls_prior": scaled(
                context.prior.count(Fact.CALLED_WITH.of(callee, calls.arity[at]))
            ),
            "method": code.role[at] == Role.MEMBER,
            "recursive": code.word[at]
            == code.word[code.function_name[code.function[code.scope[at]]]],
            "mirrored": self._is_mirrored(),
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


def propose(context: DetectorContext) -> Proposals:
    swaps = Swaps(context)
    features = swaps.features()
    return Proposals(
        swaps.position,
        features,
        swaps.symbols,
        partial(swaps.candidate, features),
        swaps.guards(),
        answers=lambda: (swaps.other - swaps.one).astype(str),
    )
