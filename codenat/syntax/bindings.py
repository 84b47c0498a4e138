"""Give each definition its scope, and each name its definition in the same file."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes, Ints
from codenat.sources.languages import Semantics
from codenat.syntax.definitions import NO_SPAN, DefinitionMatch, MatchedNames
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


class ScopedTokens(NamedTuple):
    """What binding needs to know of a file's tokens. Each field has an element a token."""

    spellings: list[str]
    ids: Hashes
    role: Ints
    scope: Ints
    in_heading: Bools


class BoundNames(NamedTuple):
    """The tables of a file's names, as they go into its `Stream`."""

    definitions: Definitions
    ids: Hashes  # The hash of each definition's name.
    imports: Imports
    bases: Bases
    mentions: Mentions
    binding: Ints  # By token.


def _columns(rows: Sequence[Sequence[int]], width: int) -> Ints:
    """Turn rows of whole numbers into an array for each column."""
    flat = np.fromiter(chain.from_iterable(rows), np.int32, len(rows) * width)
    return flat.reshape(-1, width).T.copy()


class _Placement:
    """Works out the scope that each definition belongs to, and the one that it opens."""

    def __init__(self, scopes: Scopes, tokens: ScopedTokens, semantics: Semantics) -> None:
        self._scopes, self._tokens, self._semantics = scopes, tokens, semantics
        self._kind, self._parent = scopes.kind.tolist(), scopes.parent.tolist()
        spans = zip(scopes.first.tolist(), scopes.stop.tolist(), strict=True)
        self.by_span = {span: scope for scope, span in enumerate(spans) if scope}
        self.openers: dict[int, DefinitionMatch] = {}  # By scope: the definition whose body it is.

    def outwards(self, scope: int) -> Iterator[int]:
        """Yield a scope, and then each one around it."""
        for _ in range(DEEPEST):
            yield scope
            if not scope:
                return
            scope = self._parent[scope]

    def enclosing(self, scope: int, kind: ScopeKind) -> int:
        """Return the innermost scope of a kind, from `scope` outwards, or else the file."""
        return next((outer for outer in self.outwards(scope) if self._kind[outer] == kind), 0)

    def opened_scope(self, definition: DefinitionMatch, scope: int) -> int:
        """Return the scope that is a definition's body, or -1. Its name stands in `scope`."""
        body = self.by_span.get(definition.body) or self.by_span.get(definition.whole)
        is_function = definition.role in (Role.FUNCTION, Role.METHOD)
        if not body and is_function and self._kind[scope] == ScopeKind.FUNCTION:
            body = 0 if scope in self.openers else scope  # Its name may stand inside its body.
        if body:
            self.openers.setdefault(body, definition)
        return body or -1

    def home_scope(self, definition: DefinitionMatch, scope: int, body: int) -> int:
        """Return the scope that a definition belongs to, and set the flags that follow."""
        semantics, role = self._semantics, definition.role
        if body > 0 and body in self.outwards(scope):
            scope = self._parent[body]
        if role in (Role.FIELD, Role.METHOD):
            scope = self._member_home(definition, scope)
        if definition.owner != NO_SPAN:
            definition.flags |= Flag.UNBOUND
        if role in (Role.FUNCTION, Role.METHOD) and self._is_constructor(definition, scope):
            definition.flags |= Flag.CONSTRUCTOR | Flag.UNBOUND
        if role == Role.PARAMETER and definition.name in semantics.receivers:
            definition.flags |= Flag.RECEIVER
        if role == Role.GLOBAL and not definition.flags & Flag.OUTER:
            return 0
        if definition.flags & Flag.HOISTED:
            return self.enclosing(scope, ScopeKind.FUNCTION)
        return scope

    def _is_constructor(self, definition: DefinitionMatch, scope: int) -> bool:
        if scope < 0 or self._kind[scope] != ScopeKind.CLASS:
            return False
        owner = self.openers.get(scope)
        is_namesake = self._semantics.implicit_receiver and owner and owner.name == definition.name
        return definition.name in self._semantics.constructors or bool(is_namesake)

    def _member_home(self, definition: DefinitionMatch, scope: int) -> int:
        """Return the class of a field or method: 0 for the file, and -1 for another object."""
        semantics = self._semantics
        before = self._tokens.spellings[definition.token - 3 : definition.token]
        if not semantics.implicit_receiver or self._kind[scope] != ScopeKind.CLASS:
            definition.flags |= Flag.UNBOUND
        if definition.flags & Flag.FOREIGN:
            definition.flags |= Flag.UNBOUND
            return -1
        if definition.flags & Flag.EXPORTED or definition.owner != NO_SPAN:
            return 0
        if self._tokens.spellings[definition.token - 1] in semantics.accessors:
            is_on_receiver = len(before) == 3 and before[1] in semantics.receivers
            if not is_on_receiver or before[0] in semantics.accessors:
                return -1
        elif definition.role == Role.METHOD and self._kind[scope] != ScopeKind.CLASS:
            return -1  # Of an object literal.
        for outer in self.outwards(scope):
            if self._kind[outer] == ScopeKind.CLASS:
                return outer
            if self._scopes.flags[outer] & ScopeFlag.OWN_RECEIVER:
                break
        return -1

    def move_outer_names(self, definitions: list[DefinitionMatch], homes: list[int]) -> None:
        """Change the `homes` of names that are, or may be, those of an outer scope."""
        defined = {
            (home, definition.name)
            for definition, home in zip(definitions, homes, strict=True)
            if not definition.flags & Flag.UNBOUND
        }
        moved: dict[tuple[int, str], int] = {}
        for row, (definition, home) in enumerate(zip(definitions, homes, strict=True)):
            if definition.flags & Flag.UNBOUND:
                continue
            if definition.role == Role.GLOBAL and not definition.flags & Flag.OUTER:
                moved[int(self._tokens.scope[definition.token]), definition.name] = 0
            elif (
                definition.flags & (Flag.OUTER | Flag.REUSED)
                and (home, definition.name) not in moved
            ):
                moved[home, definition.name] = self._outer_home(definition, home, defined, moved)
            homes[row] = moved.get((home, definition.name), home)

    def _outer_home(
        self,
        definition: DefinitionMatch,
        home: int,
        defined: set[tuple[int, str]],
        moved: dict[tuple[int, str], int],
    ) -> int:
        """Return the scope, from `home` outwards, whose variable a definition stands for."""
        target = self._parent[home] if definition.flags & Flag.OUTER else home
        for outer in self.outwards(home):
            is_outside = outer != home
            if (outer, definition.name) in defined and (
                is_outside or definition.role != Role.GLOBAL
            ):
                target = moved.get((outer, definition.name), outer)
                if is_outside:
                    break
            if definition.flags & Flag.REUSED and self._kind[outer] != ScopeKind.BLOCK:
                break
        return target


def bind(
    matched: MatchedNames,
    scopes: Scopes,
    tokens: ScopedTokens,
    semantics: Semantics,
    names: dict[str, int],
) -> BoundNames:
    """Make the tables of a file's definitions, imports and bases, and bind each name to them.

    This also fills `scopes.definition`. `names` numbers the file's spellings, and gains the names
    that no token spells.
    """
    matches, placement = matched.definitions, _Placement(scopes, tokens, semantics)
    bodies, homes = [], []
    written_in = tokens.scope[[definition.token for definition in matches]].tolist()
    for definition, scope in zip(matches, written_in, strict=True):
        bodies.append(body := placement.opened_scope(definition, scope))
        homes.append(placement.home_scope(definition, scope, body))
    placement.move_outer_names(matches, homes)

    def number(name: str) -> int:
        return names.setdefault(name, len(names))

    firsts: dict[tuple[int, str], int] = {}
    rows = []
    for row, (definition, home, body) in enumerate(zip(matches, homes, bodies, strict=True)):
        name, flags = definition.name, definition.flags
        binding = -1 if flags & Flag.UNBOUND else firsts.setdefault((home, name), row)
        columns = (definition.token, number(name), definition.role, flags, home, body, binding)
        reads = writes = 0  # They are counted below.
        rows.append(
            (*columns, reads, writes, *definition.type, *definition.value, *definition.owner)
        )
    definitions = Definitions(*_columns(rows, len(Definitions._fields)))
    row_of = {id(definition): row for row, definition in enumerate(matches)}
    for scope, opener in placement.openers.items():
        scopes.definition[scope] = row_of[id(opener)]

    imports = [
        (
            row_of.get(id(imported.definition), -1),
            number(imported.module),
            *imported.span,
            -1 if imported.member is None else number(imported.member),
            imported.member_token,
            int(tokens.scope[imported.at]),
            imported.flags,
        )
        for imported in matched.imports
    ]
    bases = [
        (
            placement.by_span.get(body)
            or placement.enclosing(tokens.scope[first], ScopeKind.CLASS),
            first,
            stop,
        )
        for (first, stop), body in sorted(matched.bases)
        if first < stop
    ]
    ids = np.array([token_id(definition.name) for definition in matches], np.uint64)
    resolver = Resolver(scopes, definitions, ids, semantics.implicit_receiver)
    by_token, mentions = _resolve_uses(matched, tokens, definitions, resolver)
    return BoundNames(
        definitions,
        ids,
        Imports(*_columns(imports, len(Imports._fields))),
        Bases(*_columns(bases, len(Bases._fields))),
        mentions,
        by_token,
    )


def _resolve_uses(
    matched: MatchedNames, tokens: ScopedTokens, definitions: Definitions, resolver: Resolver
) -> tuple[Ints, Mentions]:
    """Return each token's binding, and the mentions. Count the reads and writes of each binding."""
    uses = np.flatnonzero(_IS_REFERRING[tokens.role])
    at = np.append(uses, np.array([token for token, _, _ in matched.mentions], int))
    named = np.array([token_id(name) for _, name, _ in matched.mentions], np.uint64)
    resolved = resolver.resolve(
        tokens.scope[at], np.append(tokens.ids[uses], named), tokens.in_heading[at]
    )
    binding = np.full(len(tokens.ids), -1, np.int32)
    binding[uses] = resolved[: len(uses)]
    bound_rows = np.flatnonzero(definitions.binding >= 0)
    binding[definitions.token[bound_rows]] = definitions.binding[bound_rows]

    is_placeholder = np.array([placeholder for _, _, placeholder in matched.mentions], bool)
    is_write = np.append(tokens.role[uses] == Role.ASSIGNED, np.zeros(len(named), bool))
    is_read = ~np.append(is_write[: len(uses)], is_placeholder)
    size = len(definitions.token) + 1
    definitions.reads[:] = np.bincount(resolved[is_read] + 1, minlength=size)[1:]
    written = np.append(resolved[is_write], definitions.binding)
    definitions.writes[:] = np.bincount(written + 1, minlength=size)[1:]
    return binding, Mentions(at[len(uses) :], resolved[len(uses) :], is_placeholder * 1)
