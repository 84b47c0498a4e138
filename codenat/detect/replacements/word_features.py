"""The features that say how well a word would stand at a position.

The token that is there is described likewise, and never counts as evidence for itself.
"""

from functools import cached_property

import numpy as np

from codenat.arrays import Array, Bools, Hashes, Ints, combine
from codenat.detect.analyses.context import DetectorContext, confusions
from codenat.detect.networks import Features, scaled
from codenat.ngram.facts import Fact, name_facts
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import ScopeKind
from codenat.syntax.words import Words, subword_ids

NAME_FACTS = (
    Fact.DEFINED,
    Fact.MEMBER,
    Fact.FREE,
    Fact.IMPORTED,
    Fact.KEY,
    Fact.QUOTED,
    Fact.ANY_PARAMETER,
)
# For each number of tokens to the left, the numbers of tokens to the right that are counted.
SHORT_WINDOWS = {0: (0, 1, 2), 1: (0, 1), 2: (0,)}
LONG_WINDOWS = {0: (3, 5), 1: (2,), 2: (1, 2), 3: (0, 2), 5: (0,)}
_LONGEST_OPERAND = 6


class WordFeatures:
    """Describes words at positions. The arguments of its methods have an element for each pair."""

    def __init__(self, context: DetectorContext, words: Words) -> None:
        self._context = context
        self._words = words
        across, down = (
            np.isin(words.subwords, subword_ids("_".join(axis))).any(axis=0)
            for axis in confusions().axes
        )
        self.axis: Ints = np.subtract(
            across, down, dtype=np.int64
        )  # By word: 1, -1, or 0 for neither.
        self._fact_of = name_facts(context.code)
        facts = np.array([fact.of(words.bare) for fact in NAME_FACTS])
        self._in_repository = context.stats.count(facts)
        self._elsewhere = scaled(context.prior.count(facts))

    def _windows(self, at: Ints, word: Ints, windows: dict[int, tuple[int, ...]]) -> Features:
        """Count the n-grams around each word, in its `file` and in the `rest` of the project."""
        is_there = self._context.code.word[at] == word
        longest = max(map(max, windows.values()))
        tokens = np.vstack((word, self._context.following(at, range(1, longest + 1))))
        features: Features = {}
        for left, rights in windows.items():
            rest, in_file = self._context.batch.spanning(
                at, left, self._words.ids, tokens[: rights[-1] + 1]
            )
            for right in rights:
                features[f"rest_{left}_{right}"] = scaled(rest[right])
                features[f"file_{left}_{right}"] = scaled(in_file[right] - is_there)
        return features

    def quick(self, at: Ints, word: Ints, binding: Ints) -> Features:
        """Return the cheap features. `binding` is the one that each word would have, or -1."""
        context, code, bindings = self._context, self._context.code, self._context.code.bindings
        is_there = code.word[at] == word
        bound, definition = binding >= 0, bindings.first[binding]
        role = code.role[definition]
        reads = bindings.reads[binding] - (is_there & code.has_role(Role.USE, Role.TYPE)[at])
        home = code.function[bindings.home[binding]]
        features = self._windows(at, word, SHORT_WINDOWS) | {
            "bound": bound,
            "local": bound
            & (home == self._context.function_at(at))
            & (code.scopes.kind[home] == ScopeKind.FUNCTION),
            "parameter": role == Role.PARAMETER,
            "variable": role == Role.VARIABLE,
            "imported": role == Role.IMPORT,
            "unread": bound & (reads <= 0),
            "reads": scaled(reads),
            "defined_later": bound & (definition > at),
            "defined_on_line": bound & (code.line[definition] == code.line[at]),
        }
        for side, other in zip(("before", "after"), context.neighbours(at, word), strict=True):
            features[f"near_{side}"] = (
                (other >= 0) * 3 / (2 + np.log(np.abs(other - at), dtype=np.float32))
            )
            features[f"on_line_{side}"] = (other >= 0) & (code.line[other] == code.line[at])
        for row, fact in enumerate(NAME_FACTS[:3]):
            features |= self._name_fact(row, fact, at, word)
        return features

    def _name_fact(self, row: int, fact: Fact, at: Ints, word: Ints) -> Features:
        """Count one of `NAME_FACTS` about each word: here, and in other people's code."""
        itself = (self._context.code.word[at] == word) & (self._fact_of[at] == fact)
        name = fact.name.lower()
        return {
            name + "_count": scaled(self._in_repository[row, word] - itself),
            name + "_prior": self._elsewhere[row, word],
        }

    def thorough(self, at: Ints, word: Ints, binding: Ints, rival: Ints) -> Features:
        """Return the costly features. `rival` is the word that each one is compared with."""
        context, code, words = self._context, self._context.code, self._words
        is_there = code.word[at] == word
        features = self._windows(at, word, LONG_WINDOWS)
        for row, fact in enumerate(NAME_FACTS[3:], 3):
            features |= self._name_fact(row, fact, at, word)
        function = self._context.function_at(at)
        span = code.scopes.first[function], code.scopes.stop[function]
        defines_itself = is_there & (self._fact_of[at] == Fact.DEFINED)
        features |= {
            "in_function": scaled(context.count_within(word, *span) - is_there),
            "defined_in_file": _count(
                self._definitions, combine(code.document[at], words.bare[word])
            )
            > defines_itself,
            "definitions": scaled(code.bindings.definitions[binding]),
            "since_definition": scaled((at - code.bindings.first[binding]) * (binding >= 0)),
            "length": np.log(words.length[word]) / 2,
            "underscored": words.underscored[word],
        }
        for side, other in zip(("before", "after"), context.neighbours(at, word), strict=True):
            alike = [
                code.ids[code.around(other, offset)] == code.ids[code.around(at, offset)]
                for offset in (-2, -1, 1)
            ]
            qualified = code.has_role(Role.MEMBER, Role.FIELD)
            same_thing = (
                (other >= 0) & (qualified[other] == qualified[at]) & (alike[0] | ~qualified[at])
            )
            features[f"same_thing_{side}"] = same_thing
            features[f"both_sides_{side}"] = same_thing & _on_both_sides(self._context, at, other)
            features[f"same_use_{side}"] = same_thing & alike[1] & alike[2]
            features[f"written_{side}"] = (
                same_thing & code.has_role(Role.VARIABLE, Role.ASSIGNED, Role.FIELD)[other]
            )
            features[f"next_line_{side}"] = (other >= 0) & (
                np.abs(code.line[other] - code.line[at]) == 1
            )
        return (
            features
            | self._as_call(at, word)
            | self._as_resolved(at, word, binding, rival)
            | self._overlaps(at, word, rival)
        )

    def _as_resolved(self, at: Ints, word: Ints, binding: Ints, rival: Ints) -> Features:
        """Compare with the receiver's members, the callee's parameters and a variable's value."""
        context, code, words = self._context, self._context.code, self._words
        names, calls = context.names, code.invocations
        is_member, is_closed = names.membership(at, words.bare[word])
        argument = np.full(code.size, -1)
        argument[calls.head[~calls.is_keyword]] = np.flatnonzero(~calls.is_keyword)
        passed = np.flatnonzero(argument[at] >= 0)
        parameters, parameter = names.parameters(argument[at[passed]])
        is_known, likeness = np.zeros(len(at), bool), np.zeros(len(at), np.float32)
        is_known[passed] = parameter > 0
        likeness[passed] = words.likeness(word[passed], parameters, parameter)
        first, stop = code.bindings.value[:, binding]
        return {
            "member": is_member,
            "no_member": is_closed & ~is_member,
            "standard_name": names.are_standard(words.bare[word]),
            "parameter_known": is_known,
            "like_parameter": likeness,
            "made_from_rival": (context.count_within(rival, first, stop) > 0) & (stop <= at),
            "unused_since": (binding >= 0)
            & (context.count_within(word, stop, at) == 0)
            & (first < stop)
            & (stop <= at),
        }

    def _as_call(self, at: Ints, word: Ints) -> Features:
        """Compare with other calls of the word, or of the function that it is passed to."""
        context, code, words, calls = (
            self._context,
            self._context.code,
            self._words,
            self._context.code.invocations,
        )
        is_there = code.word[at] == word
        callee, index = words.bare[code.word[calls.callee_around[at]]], calls.heads_argument[at]
        is_key = code.role[at] == Role.KEY
        facts = {
            "called_with": (
                Fact.CALLED_WITH.of(words.bare[word], calls.arity[at]),
                calls.is_callee[at],
                True,
            ),
            "takes": (Fact.TAKES.of(words.bare[word], calls.arity[at]), calls.is_callee[at], False),
            "passed": (Fact.PASSED.of(callee, index, words.plain[word]), index >= 0, True),
            "as_declared": (Fact.PARAMETER.of(callee, index, words.plain[word]), index >= 0, False),
            "like_declared": (
                Fact.PARAMETER_WORD.of(callee, index, words.last[word]),
                index >= 0,
                False,
            ),
            "accepted": (Fact.ACCEPTS.of(callee, words.bare[word]), is_key | (index >= 0), False),
            "keyword": (Fact.KEYWORD.of(callee, words.bare[word]), is_key, True),
        }
        features: Features = {}
        for name, (fact, applies, states_it) in facts.items():
            features[name] = np.zeros(len(at), np.float32)
            features[name][applies] = scaled(
                context.stats.count(fact[applies]) - (is_there[applies] & states_it)
            )
            if states_it:
                features[f"{name}_prior"] = scaled(context.prior.count(fact) * applies)
        before2, before1, after1, after2 = code.ids[
            code.around(at, np.array([[-2], [-1], [1], [2]]))
        ]
        token = words.ids[word]
        return features | {
            "after_prior": scaled(context.prior.count(Fact.AFTER.of(before2, before1, token))),
            "between_prior": scaled(context.prior.count(Fact.BETWEEN.of(before1, token, after1))),
            "before_prior": scaled(context.prior.count(Fact.BEFORE.of(token, after1, after2))),
        }

    def _overlaps(self, at: Ints, word: Ints, rival: Ints) -> Features:
        """Say where else the subwords stand that set each word apart from its rival."""
        code, words = self._context.code, self._words
        apart = words.missing(word, rival)
        _, pair = np.nonzero(apart)
        subword, position = apart[apart > 0], at[pair]
        line, bracket = code.line[position], code.bracket[position]
        on_line = _count(self._on_lines, line << 32 | subword) - (code.word[position] == word[pair])
        outer = code.line[np.where(bracket >= 0, bracket, position)]
        named = code.word[code.function_name[self._context.function_at(position)]]
        places = {
            "on_line": on_line > 0,
            "twice_on_line": on_line > 1,
            "line_before": _count(self._on_lines, (line - 1) << 32 | subword) > 0,
            "line_after": _count(self._on_lines, (line + 1) << 32 | subword) > 0,
            "opening_line": (outer != line) & (_count(self._on_lines, outer << 32 | subword) > 0),
            "function_name": (words.subwords[:, named] == subword).any(axis=0),
            "string": _count(self._quoted, line << 32 | subword)
            > (self._fact_of[position] == Fact.QUOTED) * (code.word[position] == word[pair]),
        }
        total = np.bincount(pair, minlength=len(at))
        shares = {
            f"overlap_{name}": np.bincount(pair, marks, len(at)) / np.maximum(total, 1)
            for name, marks in places.items()
        }
        along = self._axis_of_lines[code.line[at]] - self.axis[code.word[at]]
        along *= self.axis[word] * (self.axis[word] != self.axis[rival])
        return {"apart": np.minimum(total, 3) / 2, "along_axis": along.clip(-2, 2) / 2, **shares}

    @cached_property
    def _axis_of_lines(self) -> Ints:
        """By line: the sum of the `axis` of its words."""
        code = self._context.code
        return np.bincount(code.line, self.axis[code.word]).astype(np.int64)

    @cached_property
    def _definitions(self) -> Hashes:
        """Ascending: a hash of the document and the name of each definition."""
        code = self._context.code
        at = np.flatnonzero(self._fact_of == Fact.DEFINED)
        return np.sort(combine(code.document[at], code.words.bare[code.word[at]]))

    @cached_property
    def _on_lines(self) -> Ints:
        """The subwords of all tokens, as `_subwords_of` gives them."""
        return self._subwords_of(
            np.flatnonzero(self._context.code.words.parts[self._context.code.word])
        )

    @cached_property
    def _quoted(self) -> Ints:
        """The subwords of all strings, as `_subwords_of` gives them."""
        return self._subwords_of(np.flatnonzero(self._fact_of == Fact.QUOTED))

    def _subwords_of(self, tokens: Ints) -> Ints:
        """Return line << 32 | subword, ascending, for some tokens and for all long strings."""
        code = self._context.code
        subwords = code.words.subwords[:, code.word[tokens]]
        lines, quoted = self._context.string_words
        return np.sort(
            np.append((code.line[tokens] << 32 | subwords)[subwords > 0], lines << 32 | quoted)
        )


def _on_both_sides(context: DetectorContext, at: Ints, other: Ints) -> Bools:
    """Whether the two end the same operand on either side of an operator, as in `a.b = a.b`."""
    code = context.code
    left, right = np.minimum(at, other), np.maximum(at, other)
    same: Bools = (right - left <= _LONGEST_OPERAND) & (
        code.spelled("=", ",") | (code.role == Role.BINARY)
    )[left + 1]
    same &= code.spelled(";", ")", ",", "&&", "||", ":")[right + 1] | (
        code.kind[right + 1] == Kind.LAYOUT
    )
    for back in range(1, _LONGEST_OPERAND - 1):
        same &= (right - back <= left + 1) | (
            code.word.take(left - back, mode="clip") == code.word.take(right - back, mode="clip")
        )
    return same


def _count(ordered: Array, keys: Array) -> Ints:
    """Count each key in a sorted array."""
    return ordered.searchsorted(keys, "right") - ordered.searchsorted(keys)
