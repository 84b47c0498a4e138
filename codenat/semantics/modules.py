"""One file's tables, for lookups of single names, and the definitions in it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from codenat.semantics.language_rules import rules_of
from codenat.sources.languages import Language, containers, languages
from codenat.syntax.damage import Damage, damage_of
from codenat.syntax.scopes import DEEPEST
from codenat.syntax.stream import Kind, Role, Stream, token_id
from codenat.syntax.tables import Flag, ScopeKind

_KEYWORD = Kind.KEYWORD.value


class Import(NamedTuple):
    module: str
    member: str | None
    scope: int
    flags: int
    member_token: int
    last_token: int  # Of the module's name.


class Module:
    """The path of a dependency's file is absolute, and that of the project's own is not."""

    def __init__(self, path: str, stream: Stream, language: Language) -> None:
        self.path, self.stream, self.container = path, stream, language.container
        self.language = languages()[stream.dialect] if stream.dialect else language
        self.rules = rules_of(language.family)
        # One element is read much faster from a memoryview than from an array.
        self._word, self._kind = (np.ascontiguousarray(n).data for n in (stream.word, stream.kind))
        self._words, self._size = stream.words, len(stream)
        self._accessors = self.language.semantics.accessors
        self._members: dict[int, dict[str, tuple[int, ...]]] = {}
        self._bound: dict[int, tuple[int, ...]] = {}

    def __reduce__(self) -> tuple[object, ...]:
        language = containers()[self.container.name] if self.container else self.language
        return Module, (self.path, self.stream, language)

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    def spelling(self, token: int) -> str:
        """Return "" outside the file."""
        return self._words[self._word[token]] if 0 <= token < self._size else ""

    def is_word(self, token: int) -> bool:
        return 0 <= token < self._size and self._kind[token] <= _KEYWORD

    def is_qualified(self, token: int) -> bool:
        return 0 < token <= self._size and self._words[self._word[token - 1]] in self._accessors

    def names_in(self, scope: int) -> dict[str, tuple[int, ...]]:
        """Return the rows of each name that a scope holds. Scope -1 holds others' members."""
        if (found := self._members.get(scope)) is None:
            table, name, key = self.stream.definitions, self.stream.name, self.rules.key
            rows, found = (table.scope == scope).nonzero()[0], {}
            for row, number in zip(rows.tolist(), table.name[rows].tolist(), strict=True):
                # A name with very many definitions is ambiguous after the first few.
                spelling = key(name(number))
                found[spelling] = (*found.get(spelling, ())[:DEEPEST], row)
            self._members[scope] = found
        return found

    def member(self, scope: int, name: str) -> "Definition | None":
        rows = self.names_in(scope).get(self.rules.key(name))
        return Definition(self, rows) if rows else None

    def defines(self, name: str) -> bool:
        """Whether any scope of the file has a definition of a name."""
        return bool((self.stream.definition_ids == np.uint64(token_id(name))).any())

    def bound(self, binding: int) -> "Definition":
        if not (own := self._bound.get(binding)):
            table = self.stream.definitions
            name = self.rules.key(self.stream.name(table.name.item(binding)))
            rows = self.names_in(table.scope.item(binding))[name]
            own = tuple(row for row in rows if table.binding.item(row) == binding) or (binding,)
            self._bound[binding] = own
        return Definition(self, own)

    def outwards(self, scope: int) -> Iterator[int]:
        for _ in range(DEEPEST):
            yield scope
            if not scope:
                return
            scope = self.stream.scopes.parent.item(scope)

    def opener(self, scope: int) -> "Definition | None":
        """Return the function or class whose body a scope is."""
        row = self.stream.scopes.definition.item(scope)
        return Definition(self, (row,)) if row >= 0 else None

    def is_class(self, scope: int) -> bool:
        return scope > 0 and bool(self.stream.scopes.kind.item(scope) == ScopeKind.CLASS)

    @cached_property
    def imports(self) -> dict[int, list[Import]]:
        """By the definition that each binds, or -1."""
        stream, table, found = self.stream, self.stream.imports, defaultdict(list)
        for row, module, _, stop, member, token, scope, flags in zip(
            *(column.tolist() for column in table), strict=True
        ):
            name = stream.name(member) if member >= 0 else None
            found[row].append(Import(stream.name(module), name, scope, flags, token, stop - 1))
        return dict(found)

    @cached_property
    def import_at(self) -> dict[int, Import]:
        """By the token that names the member, and by the last of those that name the module."""
        every = [each for own in self.imports.values() for each in own]
        return {at: each for each in every for at in (each.last_token, each.member_token)}

    @property
    def wildcards(self) -> list[Import]:
        return [each for each in self.imports.get(-1, ()) if each.member == "*"]

    @cached_property
    def bases(self) -> dict[int, list[tuple[int, int]]]:
        found = defaultdict(list)
        for scope, first, stop in zip(*(each.tolist() for each in self.stream.bases), strict=True):
            found[scope].append((first, stop))
        return dict(found)

    @cached_property
    def callee_before(self) -> dict[int, int]:
        """By the last token of each call's arguments."""
        calls = self.stream.calls
        return dict(zip((calls.stop - 1).tolist(), calls.callee_token.tolist(), strict=True))

    @cached_property
    def is_broken(self) -> bool:
        """Whether the parser gave up somewhere, and so may have missed a definition."""
        return bool(self.stream.unparsed.any())

    @cached_property
    def damage(self) -> Damage:
        """What the file's syntax errors put in doubt."""
        return damage_of(self.stream, self.language)

    @cached_property
    def exports(self) -> dict[str, tuple[int, ...]]:
        flags = self.stream.definitions.flags
        found = {
            name: tuple(row for row in rows if flags.item(row) & Flag.EXPORTED)
            for name, rows in self.names_in(0).items()
        }
        return {name: rows for name, rows in found.items() if rows}

    @cached_property
    def methods(self) -> dict[str, list[int]]:
        """The rows that stand outside their class, and its extensions, by the class's name."""
        table, found = self.stream.definitions, defaultdict(list)
        for row in ((table.owner_stop > 0) | (table.flags & Flag.EXTENSION > 0)).nonzero()[0]:
            first, stop = table.owner_first.item(row), table.owner_stop.item(row)
            owner = next((n for n in range(first, stop) if self.is_word(n)), None)
            name = self.stream.name(table.name.item(row)) if owner is None else self.spelling(owner)
            found[name].append(int(row))
        return dict(found)


class Definition(NamedTuple):
    """The rows that define one name in one scope. The properties are those of the first."""

    module: Module
    rows: tuple[int, ...]

    @property
    def name(self) -> str:
        stream = self.module.stream
        return stream.name(stream.definitions.name.item(self.rows[0]))

    @property
    def role(self) -> int:
        return int(self.module.stream.definitions.role.item(self.rows[0]))

    @property
    def flags(self) -> int:
        return int(self.module.stream.definitions.flags.item(self.rows[0]))

    @property
    def token(self) -> int:
        return int(self.module.stream.definitions.token.item(self.rows[0]))

    @property
    def line(self) -> int:
        return int(self.module.stream.line.item(self.token))

    @property
    def scope(self) -> int:
        return int(self.module.stream.definitions.scope.item(self.rows[0]))

    @property
    def body(self) -> int:
        return int(self.module.stream.definitions.body.item(self.rows[0]))

    @property
    def declared(self) -> range:
        table, row = self.module.stream.definitions, self.rows[0]
        return range(table.type_first.item(row), table.type_stop.item(row))

    @property
    def value(self) -> range:
        table, row = self.module.stream.definitions, self.rows[0]
        return range(table.value_first.item(row), table.value_stop.item(row))

    @property
    def is_function(self) -> bool:
        """A variable whose value is a function literal is one too."""
        role, body = self.role, self.body
        return role in (Role.FUNCTION, Role.METHOD) or (
            body > 0 and bool(self.module.stream.scopes.kind.item(body) == ScopeKind.FUNCTION)
        )

    def split_rows(self) -> list["Definition"]:
        return [Definition(self.module, (row,)) for row in self.rows] if self.rows[1:] else [self]
