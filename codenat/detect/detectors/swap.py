"""Exchange two arguments, judged by other calls and by the callee's parameter names."""

import numpy as np

from codenat.arrays import Array, Ints
from codenat.counts.facts import Fact
from codenat.detect.context import DetectorContext, Features, prefixed, scaled
from codenat.syntax.stream import Kind, Role

_FARTHEST = 2
_LONGEST_ARGUMENT = 16


class Swaps:
    """`one` and `other` index the arguments of `Calls`."""

    def __init__(self, context: DetectorContext) -> None:
        self.context = context
        code, calls = context.code, context.code.calls
        usable = ~calls.is_keyword & (calls.stop - calls.first <= _LONGEST_ARGUMENT)
        usable &= ~code.spelled("*", "**", "...")[calls.first] & ~code.unparsed[calls.first]
        one = np.repeat(np.flatnonzero(usable), _FARTHEST)
        other = one + np.resize(np.arange(1, _FARTHEST + 1), len(one))
        one, other = one[other < len(usable)], other[other < len(usable)]
        kept = usable[other] & (calls.callee[one] == calls.callee[other])
        kept &= code.word[calls.head[one]] != code.word[calls.head[other]]
        kept &= context.open[calls.first[one]] | context.open[calls.first[other]]
        one, other = one[kept], other[kept]
        # Only a swap that something speaks for is worth describing.
        liked = (self._fit(one, other, quick=True), self._fit(other, one, quick=True))
        kept = np.any([column for each in liked for column in each.values()], axis=0)
        self.one, self.other = one[kept], other[kept]
        self.position: Ints = calls.first[
            np.where(context.open[calls.first[self.one]], self.one, self.other)
        ]
        self.symbols = context.compiled[code.document[self.position]].astype(int)

    def _fit(self, argument: Ints, place: Ints, quick: bool = False) -> Features:
        """How well each argument would do in another's place, or in its own."""
        context, code, calls, words = (
            self.context,
            self.context.code,
            self.context.code.calls,
            self.context.code.words,
        )
        callee, index = words.bare[code.word[calls.callee[place]]], calls.index[place]
        head, itself = code.word[calls.head[argument]], argument == place
        passed = Fact.PASSED.of(callee, index, words.plain[head])
        subwords = words.subwords[:, head]
        _, owner = np.nonzero(subwords)
        declared = context.stats.count(
            Fact.PARAMETER_WORD.of(callee[owner], index[owner], subwords[subwords > 0])
        )
        features: Features = {
            "passed": scaled(context.stats.count(passed) - itself),
            "passed_prior": scaled(context.prior.count(passed)),
            "like_declared": np.bincount(owner, declared > 0, len(head))
            / np.maximum(words.parts[head], 1),
        }
        if quick:
            return features
        kind = Fact.PASSED_KIND.of(callee, index, code.kind[calls.head[argument]])
        return features | {
            "as_declared": scaled(
                context.stats.count(Fact.PARAMETER.of(callee, index, words.plain[head]))
            ),
            "ends_as_declared": scaled(
                context.stats.count(Fact.PARAMETER_WORD.of(callee, index, words.last[head]))
            ),
            "kind": scaled(context.stats.count(kind) - itself),
            "kind_prior": scaled(context.prior.count(kind)),
        }

    def features(self) -> Features:
        context, code, calls, bindings = (
            self.context,
            self.context.code,
            self.context.code.calls,
            self.context.code.bindings,
        )
        one, other = self.one, self.other
        at = calls.callee[one]
        callee, heads = code.words.bare[code.word[at]], (calls.head[one], calls.head[other])
        first, second = (bindings.first[bindings.of[each]] for each in heads)
        types = [bindings.type[bindings.of[each]] for each in heads]
        parameters = (code.role[first] == Role.PARAMETER) & (code.role[second] == Role.PARAMETER)
        before, after = context.neighbours(at, code.word[at])

        def mirrored(call: Ints) -> Array:
            """Whether a call close by has the two the other way round, as in symmetric code."""
            argument = np.minimum(
                calls.callee.searchsorted(call) + calls.index[one], len(calls.head) - 1
            )
            same = code.word[calls.head[argument]] == code.word[heads[1]]
            return np.asarray((call >= 0) & same & (np.abs(code.line[call] - code.line[at]) < 12))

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
            "mirrored": mirrored(before) | mirrored(after),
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
