"""How well a word would stand at a position. The token that is there is described likewise,
and never counts as evidence for itself."""

from functools import cached_property

import numpy as np

from codenat.arrays import Array, Bools, Hashes, Ints, combine
from codenat.bugs.repairs.scene import Features, Scene, scaled
from codenat.counts.facts import Fact, name_facts
from codenat.lexing.stream import Kind, Role, ScopeKind
from codenat.lexing.words import Words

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
    def __init__(self, scene: Scene, words: Words) -> None:
        self._scene = scene
        self._words = words
        self._stated = name_facts(scene.sheet)
        facts = np.array([fact.of(words.bare) for fact in NAME_FACTS])
        self._in_repository = scene.knowledge.stated(facts)
        self._elsewhere = scaled(scene.prior.stated(facts))

    def _windows(self, at: Ints, word: Ints, windows: dict[int, tuple[int, ...]]) -> Features:
        is_there = self._scene.sheet.word[at] == word
        longest = max(map(max, windows.values()))
        tokens = np.vstack((word, self._scene.following(at, range(1, longest + 1))))
        features: Features = {}
        for left, rights in windows.items():
            rest, own = self._scene.batch.spanning(
                at, left, self._words.ids, tokens[: rights[-1] + 1]
            )
            for right in rights:
                features[f"rest_{left}_{right}"] = scaled(rest[right])
                features[f"file_{left}_{right}"] = scaled(own[right] - is_there)
        return features

    def quick(self, at: Ints, word: Ints, binding: Ints) -> Features:
        scene, sheet, bindings = self._scene, self._scene.sheet, self._scene.sheet.bindings
        is_there = sheet.word[at] == word
        bound, definition = binding >= 0, bindings.first[binding]
        role = sheet.role[definition]
        reads = bindings.reads[binding] - (is_there & sheet.has_role(Role.USE, Role.TYPE)[at])
        home = sheet.function[bindings.home[binding]]
        features = self._windows(at, word, SHORT_WINDOWS) | {
            "bound": bound,
            "local": bound
            & (home == sheet.function[sheet.scope[at]])
            & (sheet.scope_kind[home] == ScopeKind.FUNCTION),
            "parameter": role == Role.PARAMETER,
            "variable": role == Role.VARIABLE,
            "imported": role == Role.IMPORT,
            "unread": bound & (reads <= 0),
            "reads": scaled(reads),
            "defined_later": bound & (definition > at),
            "defined_on_line": bound & (sheet.line[definition] == sheet.line[at]),
        }
        for side, other in zip(("before", "after"), scene.neighbours(at, word), strict=True):
            features[f"near_{side}"] = (
                (other >= 0) * 3 / (2 + np.log(np.abs(other - at), dtype=np.float32))
            )
            features[f"on_line_{side}"] = (other >= 0) & (sheet.line[other] == sheet.line[at])
        for row, fact in enumerate(NAME_FACTS[:3]):
            features |= self._name_fact(row, fact, at, word)
        return features

    def _name_fact(self, row: int, fact: Fact, at: Ints, word: Ints) -> Features:
        itself = (self._scene.sheet.word[at] == word) & (self._stated[at] == fact)
        name = fact.name.lower()
        return {
            name + "_count": scaled(self._in_repository[row, word] - itself),
            name + "_prior": self._elsewhere[row, word],
        }

    def thorough(self, at: Ints, word: Ints, binding: Ints, rival: Ints) -> Features:
        """`rival` is the word that this one is compared with."""
        scene, sheet, words = self._scene, self._scene.sheet, self._words
        is_there = sheet.word[at] == word
        features = self._windows(at, word, LONG_WINDOWS)
        for row, fact in enumerate(NAME_FACTS[3:], 3):
            features |= self._name_fact(row, fact, at, word)
        function = sheet.scope_tokens[sheet.function[sheet.scope[at]]]
        defines_itself = is_there & (self._stated[at] == Fact.DEFINED)
        features |= {
            "in_function": scaled(scene.count_within(word, function) - is_there),
            "defined_in_file": _count(
                self._definitions, combine(sheet.document[at], words.bare[word])
            )
            > defines_itself,
            "definitions": scaled(sheet.bindings.definitions[binding]),
            "since_definition": scaled((at - sheet.bindings.first[binding]) * (binding >= 0)),
            "length": np.log(words.length[word]) / 2,
            "underscored": words.underscored[word],
        }
        for side, other in zip(("before", "after"), scene.neighbours(at, word), strict=True):
            alike = [
                sheet.ids[sheet.around(other, n)] == sheet.ids[sheet.around(at, n)]
                for n in (-2, -1, 1)
            ]
            qualified = sheet.has_role(Role.MEMBER, Role.FIELD)
            same_thing = (
                (other >= 0) & (qualified[other] == qualified[at]) & (alike[0] | ~qualified[at])
            )
            features[f"same_thing_{side}"] = same_thing
            features[f"both_sides_{side}"] = same_thing & _on_both_sides(self._scene, at, other)
            features[f"same_use_{side}"] = same_thing & alike[1] & alike[2]
            features[f"written_{side}"] = (
                same_thing & sheet.has_role(Role.VARIABLE, Role.ASSIGNED, Role.FIELD)[other]
            )
            features[f"next_line_{side}"] = (other >= 0) & (
                np.abs(sheet.line[other] - sheet.line[at]) == 1
            )
        return features | self._as_call(at, word) | self._echoes(at, word, rival)

    def _as_call(self, at: Ints, word: Ints) -> Features:
        """Compare with other calls of the word, or of the function that it is passed to."""
        scene, sheet, words, calls = (
            self._scene,
            self._scene.sheet,
            self._words,
            self._scene.sheet.calls,
        )
        is_there = sheet.word[at] == word
        callee, index = words.bare[sheet.word[calls.callee_around[at]]], calls.heads_argument[at]
        is_key = sheet.role[at] == Role.KEY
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
                scene.knowledge.stated(fact[applies]) - (is_there[applies] & states_it)
            )
            if states_it:
                features[f"{name}_prior"] = scaled(scene.prior.stated(fact) * applies)
        before2, before1, after1, after2 = sheet.ids[
            sheet.around(at, np.array([[-2], [-1], [1], [2]]))
        ]
        token = words.ids[word]
        return features | {
            "after_prior": scaled(scene.prior.stated(Fact.AFTER.of(before2, before1, token))),
            "between_prior": scaled(scene.prior.stated(Fact.BETWEEN.of(before1, token, after1))),
            "before_prior": scaled(scene.prior.stated(Fact.BEFORE.of(token, after1, after2))),
        }

    def _echoes(self, at: Ints, word: Ints, rival: Ints) -> Features:
        """Where else the subwords that set the word apart from its rival are heard."""
        sheet, words = self._scene.sheet, self._words
        apart = words.missing(word, rival)
        _, pair = np.nonzero(apart)
        subword, position = apart[apart > 0], at[pair]
        line, bracket = sheet.line[position], sheet.bracket[position]
        on_line = _count(self._heard, line << 32 | subword) - (sheet.word[position] == word[pair])
        outer = sheet.line[np.where(bracket >= 0, bracket, position)]
        named = sheet.word[sheet.function_name[sheet.function[sheet.scope[position]]]]
        heard = {
            "on_line": on_line > 0,
            "twice_on_line": on_line > 1,
            "line_before": _count(self._heard, (line - 1) << 32 | subword) > 0,
            "line_after": _count(self._heard, (line + 1) << 32 | subword) > 0,
            "opening_line": (outer != line) & (_count(self._heard, outer << 32 | subword) > 0),
            "function_name": (words.subwords[:, named] == subword).any(axis=0),
            "string": _count(self._quoted, line << 32 | subword)
            > (self._stated[position] == Fact.QUOTED) * (sheet.word[position] == word[pair]),
        }
        total = np.bincount(pair, minlength=len(at))
        shares = {
            f"echo_{name}": np.bincount(pair, marks, len(at)) / np.maximum(total, 1)
            for name, marks in heard.items()
        }
        return {"apart": np.minimum(total, 3) / 2, **shares}

    @cached_property
    def _definitions(self) -> Hashes:
        sheet = self._scene.sheet
        at = np.flatnonzero(self._stated == Fact.DEFINED)
        return np.sort(combine(sheet.document[at], sheet.words.bare[sheet.word[at]]))

    @cached_property
    def _heard(self) -> Ints:
        """Ascending: line << 32 | subword."""
        return self._subwords_of(
            np.flatnonzero(self._scene.sheet.words.parts[self._scene.sheet.word])
        )

    @cached_property
    def _quoted(self) -> Ints:
        return self._subwords_of(np.flatnonzero(self._stated == Fact.QUOTED))

    def _subwords_of(self, tokens: Ints) -> Ints:
        """The words inside long strings are always among them."""
        sheet = self._scene.sheet
        subwords = sheet.words.subwords[:, sheet.word[tokens]]
        lines, hinted = self._scene.hints
        return np.sort(
            np.append((sheet.line[tokens] << 32 | subwords)[subwords > 0], lines << 32 | hinted)
        )


def _on_both_sides(scene: Scene, at: Ints, other: Ints) -> Bools:
    """Whether the two end the same operand on either side of an operator, as in `a.b = a.b`."""
    sheet = scene.sheet
    left, right = np.minimum(at, other), np.maximum(at, other)
    same: Bools = (right - left <= _LONGEST_OPERAND) & (
        sheet.spelled("=", ",") | (sheet.role == Role.BINARY)
    )[left + 1]
    same &= sheet.spelled(";", ")", ",", "&&", "||", ":")[right + 1] | (
        sheet.kind[right + 1] == Kind.LAYOUT
    )
    for back in range(1, _LONGEST_OPERAND - 1):
        same &= (right - back <= left + 1) | (
            sheet.word.take(left - back, mode="clip") == sheet.word.take(right - back, mode="clip")
        )
    return same


def _count(ordered: Array, keys: Array) -> Ints:
    return ordered.searchsorted(keys, "right") - ordered.searchsorted(keys)
