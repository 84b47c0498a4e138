"""Give each definition its scope, and each name its definition in the same file."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes, Ints
from codenat.sources.languages import Semantics
from codenat.syntax.definitions import NO_SPAN, DefinitionMatch, Gathered
from codenat.syntax.scopes import DEEPEST, Resolver
from codenat.syntax.stream import REFERRING, Role, token_id
from codenat.syntax.tables import (
    Bases,
    Definitions,
    Flag,
    Imports,
    Mentions,
    ScopeFlag,
    ScopeKind,
    Scopes,
)

_IS_REFERRING = np.isin(np.arange(len(Role)), REFERRING)


class Tokens(NamedTuple):
    """Each has an element a token."""

    spellings: list[str]
    ids: Hashes
    role: Ints
    scope: Ints
    in_heading: Bools


class Bound(NamedTuple):
    definitions: Definitions
    ids: Hashes  # Of the definitions' names.
    imports: Imports
    bases: Bases
    mentions: Mentions
    binding: Ints  # By token.


def _columns(rows: Sequence[Sequence[int]], width: int) -> Ints:
    flat = np.fromiter(chain.from_iterable(rows), np.int32, len(rows) * width)
    return flat.reshape(-1, width).T.copy()


class _Placement:
    """Where each definition belongs, and the scope that it opens."""

    def __init__(self, scopes: Scopes, tokens: Tokens, semantics: Semantics) -> None:
        self._scopes, self._tokens, self._semantics = scopes, tokens, semantics
        self._kind, self._parent = scopes.kind.tolist(), scopes.parent.tolist()
        spans = zip(scopes.first.tolist(), scopes.stop.tolist(), strict=True)
        self.by_span = {span: scope for scope, span in enumerate(spans) if scope}
        self.openers: dict[int, DefinitionMatch] = {}

    def outwards(self, scope: int) -> Iterator[int]:
        for _ in range(DEEPEST):
            yield scope
            if not scope:
                return
            scope = self._parent[scope]

    def around(self, scope: int, kind: ScopeKind) -> int:
        return next((each for each in self.outwards(scope) if self._kind[each] == kind), 0)

    def body(self, each: DefinitionMatch, scope: int) -> int:
        body = self.by_span.get(each.body) or self.by_span.get(each.whole)
        is_function = each.role in (Role.FUNCTION, Role.METHOD)
        if not body and is_function and self._kind[scope] == ScopeKind.FUNCTION:
            body = 0 if scope in self.openers else scope
        if body:
            self.openers.setdefault(body, each)
        return body or -1

    def home(self, each: DefinitionMatch, scope: int, body: int) -> int:
        semantics, role = self._semantics, each.role
        if body > 0 and body in self.outwards(scope):
            scope = self._parent[body]
        if role in (Role.FIELD, Role.METHOD):
            scope = self._of_member(each, scope)
        if each.owner != NO_SPAN:
            each.flags |= Flag.UNBOUND
        if role in (Role.FUNCTION, Role.METHOD) and self._constructs(each, scope):
            each.flags |= Flag.CONSTRUCTOR | Flag.UNBOUND
        if role == Role.PARAMETER and each.name in semantics.receivers:
            each.flags |= Flag.RECEIVER
        if role == Role.GLOBAL and not each.flags & Flag.OUTER:
            return 0
        return self.around(scope, ScopeKind.FUNCTION) if each.flags & Flag.HOISTED else scope

    def _constructs(self, each: DefinitionMatch, scope: int) -> bool:
        if scope < 0 or self._kind[scope] != ScopeKind.CLASS:
            return False
        owner = self.openers.get(scope)
        is_namesake = self._semantics.implicit_receiver and owner and owner.name == each.name
        return each.name in self._semantics.constructors or bool(is_namesake)

    def _of_member(self, each: DefinitionMatch, scope: int) -> int:
        semantics, before = self._semantics, self._tokens.spellings[each.token - 3 : each.token]
        if not semantics.implicit_receiver or self._kind[scope] != ScopeKind.CLASS:
            each.flags |= Flag.UNBOUND
        if each.flags & Flag.FOREIGN:
            each.flags |= Flag.UNBOUND
            return -1
        if each.flags & Flag.EXPORTED or each.owner != NO_SPAN:
            return 0
        if self._tokens.spellings[each.token - 1] in semantics.accessors:
            is_own = len(before) == 3 and before[1] in semantics.receivers
            if not is_own or before[0] in semantics.accessors:
                return -1
        elif each.role == Role.METHOD and self._kind[scope] != ScopeKind.CLASS:
            return -1  # Of an object literal.
        for outer in self.outwards(scope):
            if self._kind[outer] == ScopeKind.CLASS:
                return outer
            if self._scopes.flags[outer] & ScopeFlag.OWN_RECEIVER:
                break
        return -1

    def share(self, definitions: list[DefinitionMatch], homes: list[int]) -> None:
        """Move the names that are declared to be those of an outer scope, or may be."""
        defined = {
            (home, each.name)
            for each, home in zip(definitions, homes, strict=True)
            if not each.flags & Flag.UNBOUND
        }
        moved: dict[tuple[int, str], int] = {}
        for row, (each, home) in enumerate(zip(definitions, homes, strict=True)):
            if each.flags & Flag.UNBOUND:
                continue
            if each.role == Role.GLOBAL and not each.flags & Flag.OUTER:
                moved[int(self._tokens.scope[each.token]), each.name] = 0
            elif each.flags & (Flag.OUTER | Flag.REUSED) and (home, each.name) not in moved:
                target = self._parent[home] if each.flags & Flag.OUTER else home
                for outer in self.outwards(home):
                    if (outer, each.name) in defined and (
                        outer != home or each.role != Role.GLOBAL
                    ):
                        target = moved.get((outer, each.name), outer)
                        if outer != home:
                            break
                    if each.flags & Flag.REUSED and self._kind[outer] != ScopeKind.BLOCK:
                        break
                moved[home, each.name] = target
            homes[row] = moved.get((home, each.name), home)


def bind(
    gathered: Gathered, scopes: Scopes, tokens: Tokens, semantics: Semantics, names: dict[str, int]
) -> Bound:
    """`names` numbers the file's spellings, and gains the names that no token spells."""
    found, placement = gathered.definitions, _Placement(scopes, tokens, semantics)
    bodies, homes = [], []
    for each, scope in zip(found, tokens.scope[[d.token for d in found]].tolist(), strict=True):
        bodies.append(body := placement.body(each, scope))
        homes.append(placement.home(each, scope, body))
    placement.share(found, homes)

    def number(name: str) -> int:
        return names.setdefault(name, len(names))

    firsts: dict[tuple[int, str], int] = {}
    rows = []
    for row, (d, home, body) in enumerate(zip(found, homes, bodies, strict=True)):
        binding = -1 if d.flags & Flag.UNBOUND else firsts.setdefault((home, d.name), row)
        columns = (d.token, number(d.name), d.role, d.flags, home, body, binding, 0, 0)
        rows.append((*columns, *d.type, *d.value, *d.owner))
    definitions = Definitions(*_columns(rows, len(Definitions._fields)))
    row_of = {id(each): row for row, each in enumerate(found)}
    scopes.definition[list(placement.openers)] = [row_of[id(d)] for d in placement.openers.values()]

    imports = [
        (
            row_of.get(id(each.definition), -1),
            number(each.module),
            *each.span,
            -1 if each.member is None else number(each.member),
            each.member_token,
            int(tokens.scope[each.at]),
            each.flags,
        )
        for each in gathered.imports
    ]
    bases = [
        (
            placement.by_span.get(body) or placement.around(tokens.scope[first], ScopeKind.CLASS),
            first,
            stop,
        )
        for (first, stop), body in sorted(gathered.bases)
        if first < stop
    ]
    ids = np.array([token_id(each.name) for each in found], np.uint64)
    resolver = Resolver(scopes, definitions, ids, semantics.implicit_receiver)
    by_token, mentions = _uses(gathered, tokens, definitions, resolver)
    return Bound(
        definitions,
        ids,
        Imports(*_columns(imports, len(Imports._fields))),
        Bases(*_columns(bases, len(Bases._fields))),
        mentions,
        by_token,
    )


def _uses(
    gathered: Gathered, tokens: Tokens, definitions: Definitions, resolver: Resolver
) -> tuple[Ints, Mentions]:
    """Return each token's binding, and the mentions. Count the reads and writes of each binding."""
    uses = np.flatnonzero(_IS_REFERRING[tokens.role])
    at = np.append(uses, np.array([each[0] for each in gathered.mentions], int))
    named = np.array([token_id(each[1]) for each in gathered.mentions], np.uint64)
    found = resolver.resolve(
        tokens.scope[at], np.append(tokens.ids[uses], named), tokens.in_heading[at]
    )
    binding = np.full(len(tokens.ids), -1, np.int32)
    binding[uses] = found[: len(uses)]
    own = np.flatnonzero(definitions.binding >= 0)
    binding[definitions.token[own]] = definitions.binding[own]

    is_placeholder = np.array([each[2] for each in gathered.mentions], bool)
    is_write = np.append(tokens.role[uses] == Role.ASSIGNED, np.zeros(len(named), bool))
    is_read = ~np.append(is_write[: len(uses)], is_placeholder)
    size = len(definitions.token) + 1
    definitions.reads[:] = np.bincount(found[is_read] + 1, minlength=size)[1:]
    written = np.append(found[is_write], definitions.binding)
    definitions.writes[:] = np.bincount(written + 1, minlength=size)[1:]
    return binding, Mentions(at[len(uses) :], found[len(uses) :], is_placeholder * 1)
