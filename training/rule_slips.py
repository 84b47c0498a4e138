"""Slips in the structure of code. They come from the syntax tables, not from what rules find."""

import re
from collections.abc import Iterator

import numpy as np
from misnaming import stale, typo
from slips import Injector, Option

from codenat.arrays import ranges
from codenat.detect.rules import logic
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import ScopeKind

_LONGEST_SPAN = 30


class RuleInjector(Injector):
    def options(self) -> Iterator[Option]:
        yield from self._misnamed()
        yield from self._repeats()
        yield from self._unused()
        yield from self._logic()
        yield from self._omissions()

    def _rewritten(self, kind: str, first: np.ndarray, stop: np.ndarray, text) -> Option:
        """`text` gives what replaces each span."""

        def make(row: int) -> tuple[int, int, str, str]:
            return first[row], stop[row], text(row), self.spelling(first[row])

        return kind, first, np.ones(len(first)), make

    def _misspelled(self, kind: str, at: np.ndarray) -> Option:
        at = at[
            (self.code.kind[at] == Kind.NAME) & (self.code.words.length[self.code.word[at]] > 3)
        ]
        names = list(map(self.spelling, at))

        def text(row: int) -> str:
            is_typo = self.rng.random() < 0.7
            return typo(names[row], self.rng) if is_typo else stale(names[row], names, self.rng)

        return self._rewritten(kind, at, at + 1, text)

    def _misnamed(self) -> Iterator[Option]:
        code, table = self.code, self.code.definitions
        tests = np.roll(code.spelled(*code.keywords.macro_tests), 1)
        is_macro = (code.role == Role.LABEL) & (tests | np.roll(tests, 1))
        yield self._misspelled("import", np.flatnonzero((code.role == Role.IMPORT) | is_macro))
        # Only a method that is called from elsewhere can be misnamed without anyone noticing.
        is_method = (table.role >= Role.FUNCTION) & (table.role <= Role.METHOD)
        is_method &= code.scopes.kind[table.scope] == ScopeKind.CLASS
        is_shared = self.context.stats.frequency(code.ids[table.token]) > 2
        yield self._misspelled("override", table.token[is_method & is_shared])

    def _made_equal(self, one, one_stop, other, other_stop) -> tuple[np.ndarray, np.ndarray]:
        """For the pairs of spans that differ in one word, return that word in each."""
        code, size = self.code, one_stop - one
        rows = np.flatnonzero((size == other_stop - other) & (size <= _LONGEST_SPAN))
        pair, at = ranges(one[rows], one_stop[rows])
        twin = at + (other - one)[rows][pair]
        differs = code.word[at] != code.word[twin]
        is_sole = differs & (np.bincount(pair, differs, len(rows)) == 1)[pair]
        is_sole &= (code.kind[at] == code.kind[twin]) & (code.kind[at] <= Kind.STRING)
        return at[is_sole], twin[is_sole]

    def _neighbours(self, group, first, stop) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(group[1:] == group[:-1])
        return self._made_equal(first[rows], stop[rows], first[rows + 1], stop[rows + 1])

    def _repeats(self) -> Iterator[Option]:
        code, chains, table = self.code, logic.chains(self.context), self.code.conditions
        sides = (self._made_equal(*each) for each in (code.operations, code.assignments))
        methods = code.definitions.body >= 0
        names = code.definitions.token[methods]
        groups = {
            6: tuple(map(np.concatenate, zip(*sides, strict=True))),
            8: self._neighbours(chains.chain, chains.first, chains.stop),
            0.4: self._neighbours(code.items.collection_token, code.items.first, code.items.stop),
            7: self._neighbours(table.statement_token, table.first, table.stop),
            5: self._neighbours(table.statement_token, table.branch_first, table.branch_stop),
            0.05: self._neighbours(code.definitions.scope[methods], names, names + 1),
        }
        earlier, later = map(np.concatenate, zip(*groups.values(), strict=True))
        weight = np.repeat(list(groups), [len(each[0]) for each in groups.values()])
        # Code is copied and then edited, so names that are alike get confused.
        weight *= 0.15 + code.words.likeness(code.word[later], code.words, code.word[earlier])
        weight *= np.where(code.words.parts[code.word[later]] > 0, 1, 0.1)
        yield self.copied("repeat", later, earlier, weight)

    def _unused(self) -> Iterator[Option]:
        code, table, bindings = self.code, self.code.assignments, self.code.bindings
        order = np.argsort(table.left_first)
        first, stop, _, end = (each[order] for each in table)
        run = np.cumsum(np.append(True, end[:-1] + 1 != first[1:]))[: len(first)]
        earlier, later = self._neighbours(run, first, stop)
        yield self.copied("unused", later, earlier, code.role[later] != Role.VARIABLE)

        # The variable that another was made from is used in its place.
        uses = np.flatnonzero((code.role == Role.USE) & (bindings.reads[bindings.of] == 1))
        start, stop = bindings.value[:, bindings.of[uses]]
        owner, source = ranges(start, np.minimum(stop, start + _LONGEST_SPAN))
        at, role = uses[owner], code.role[bindings.first[bindings.of[source]]]
        types = bindings.type[bindings.of[at]], bindings.type[bindings.of[source]]
        weight = 0.1 + code.words.likeness(code.word[at], code.words, code.word[source])
        weight *= (code.role[source] == Role.USE) & np.isin(role, [Role.VARIABLE, Role.PARAMETER])
        weight *= (types[0] == types[1]) & ~code.spelled(*code.semantics.receivers)[source]
        yield self.copied("unused", at, source, weight)

        # A check is copied from the one before it.
        rows = code.conditions.first < code.conditions.stop
        tests = logic.tests_of(
            self.context, code.conditions.first[rows], code.conditions.stop[rows]
        )
        last = np.sort((tests.stop - 1)[tests.is_null | tests.is_present])
        last = last[code.kind[last] == Kind.NAME]
        earlier, later, function = last[:-1], last[1:], code.function[code.scope[last]]
        weight = 0.1 + code.words.likeness(code.word[later], code.words, code.word[earlier])
        weight *= (function[1:] == function[:-1]) & (code.role[later] == code.role[earlier])
        yield self.copied("unused", later, earlier, weight * (later - earlier < 150))

    def _logic(self) -> Iterator[Option]:
        code, words, chains = self.code, self.code.keywords, logic.chains(self.context)
        tests = logic.tests_of(self.context, chains.first, chains.stop)
        is_related = code.word[tests.first[1:]] == code.word[tests.first[:-1]]
        rows = np.flatnonzero((chains.chain[1:] == chains.chain[:-1]) & is_related) + 1
        operators = [
            (*words.conjunction, words.equal[0], "<"),
            (*words.disjunction, words.unequal[0], ">"),
        ]
        opposite = dict(zip(*operators, strict=False)) | dict(zip(*operators[::-1], strict=False))
        at = np.concatenate([chains.first[rows] - 1] * 3 + [tests.stop[rows], tests.stop[rows - 1]])
        at = at[code.spelled(*opposite)[at]]
        yield self._rewritten("logic", at, at + 1, lambda row: opposite[self.spelling(at[row])])

        rows = rows[
            (tests.form[rows] == logic.EQUAL) & (code.kind[tests.value_first[rows]] == Kind.STRING)
        ]
        rows = rows[self.picker.random(len(rows)) < 0.2]
        value, stop = tests.value_first[rows], tests.value_stop[rows]
        yield self._rewritten(
            "logic", tests.first[rows], stop, lambda row: self.source(value[row], stop[row])
        )
        if words.boolean_types:
            wrong = {words.booleans[1]: [words.null[0], "-1"], words.null[0]: [words.booleans[1]]}
            results = np.flatnonzero(
                np.roll(code.spelled(*words.returns), 1) & code.spelled(*wrong)
            )
            yield self._rewritten(
                "logic",
                results,
                results + 1,
                lambda row: self.rng.choice(wrong[self.spelling(results[row])]),
            )

    def _omissions(self) -> Iterator[Option]:
        code, calls, words = self.code, self.code.calls, self.code.keywords

        def without_first(at: np.ndarray, tokens: int) -> Option:
            after = at + tokens
            return self._rewritten(
                "omission", at, after + 1, lambda row: self.source(after[row], after[row] + 1)
            )

        start = code.chain_start[calls.callee_token]
        yield without_first(start[code.spelled(*words.awaits)[start - 1]] - 1, 1)
        # `x = x.f(…)` loses its target.
        is_update = code.spelled("=")[start - 1] & (code.role[start - 2] != Role.KEY)
        is_update &= (code.line[start - 3] != code.line[start]) | (
            code.kind[start - 3] == Kind.LAYOUT
        )
        is_update &= self.context.count_within(code.word[start - 2], start, calls.stop) > 0
        yield without_first(start[is_update] - 2, 2)
        is_tested = code.inside(code.conditions.first, code.conditions.stop)[calls.first]
        is_empty = (calls.stop - calls.callee_token == 3) & code.spelled("(")[calls.first]
        callee = calls.callee_token[
            is_tested & is_empty & ~self.context.compiled[code.document[start]]
        ]
        yield self._rewritten(
            "omission", callee, callee + 3, lambda row: self.spelling(callee[row])
        )
        if words.format_prefix:
            yield from self._plain_strings()
        if self.context.model.rules.macros:
            wrapped = {n: self.spelling(n).rpartition("_")[2] for n in calls.callee_token.tolist()}
            standard = set(self.context.model.globals.names())
            at = np.array(
                [n for n in wrapped if wrapped[n] in standard and self.rng.random() < 0.1], int
            )
            yield self._rewritten("omission", at, at + 1, lambda row: wrapped[at[row]])

    def _plain_strings(self) -> Iterator[Option]:
        """A format string of one line loses its prefix, or its backticks."""
        prefix, found = self.code.keywords.format_prefix, []
        pattern = (
            r"""\bf(["'])[^"'\n]*\{[^"'\n]*\1""" if prefix.isalpha() else r"`[^`'\n]*\$\{[^`'\n]*`"
        )
        for text, stream, start in zip(
            self.texts, self.code.streams, self.code.starts, strict=False
        ):
            for match in re.finditer(pattern, text):
                first, stop = (
                    stream.start.searchsorted(match.start(), "right") - 1,
                    stream.start.searchsorted(match.end()),
                )
                if (stream.start[first], stream.end[stop - 1]) == match.span():
                    plain = match[0][1:] if prefix.isalpha() else f"'{match[0][1:-1]}'"
                    found.append((start + 1 + first, start + 1 + stop, plain))
        first, stop = np.array([each[:2] for each in found], int).reshape(-1, 2).T
        yield self._rewritten("omission", first, stop, lambda row: found[row][2])
