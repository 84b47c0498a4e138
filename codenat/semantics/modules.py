"""One file as the resolver sees it: a `Module`, with its imports and its definitions.

`token`, `scope` and `row` are indices into the file's stream, its table of scopes, and its table of
definitions. Scope 0 is the top level.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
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
    """One thing that a file imports. `from shop import a, b` makes two."""

    module: str  # As it is written, such as `shop` or `./shop.js`.
    member: str | None  # None for the module itself, and `*` for all of its names.
    scope: int  # Where the import stands.
    flags: int  # Bits of `Flag`.
    member_token: int
    last_token: int  # Of the module's name.


class Module:
    """A file's stream with its path, and lookups of single names in its tables.

    The path of a dependency's file is absolute, and that of the project's own is relative.
    """

    def __init__(self, path: str, stream: Stream, language: Language) -> None:
        self.path, self.stream, self.container = path, stream, language.container
        self.language = languages()[stream.dialect] if stream.dialect else language
        self.rules = rules_of(language.family)
        # One element is read much faster from a memoryview than from an array.
        self._word = np.ascontiguousarray(stream.word).data
        self._kind = np.ascontiguousarray(stream.kind).data
        self._words, self._size = stream.words, len(stream)
        self._accessors = self.language.semantics.accessors
        self._members: dict[int, dict[str, tuple[int, ...]]] = {}
        self._bound: dict[int, tuple[int, ...]] = {}

    def __reduce__(self) -> tuple[object, ...]:
        language = containers()[self.container.name] if self.container else self.language
        return Module, (self.path, self.stream, language)

    @property
    def folder(self) -> str:
        """The folder that holds the file, which is "" at the project's root."""
        return self.path.rpartition("/")[0]

    @property
    def is_installed(self) -> bool:
        """Whether the file is a dependency's, and not the project's own."""
        return self.path.startswith("/")

    def spelling(self, token: int) -> str:
        """Return a token's spelling, or "" for an index outside the file."""
        return self._words[self._word[token]] if 0 <= token < self._size else ""

    def is_word(self, token: int) -> bool:
        """Whether a token is a name or a keyword."""
        return 0 <= token < self._size and self._kind[token] <= _KEYWORD

    def is_qualified(self, token: int) -> bool:
        """Whether a token follows an accessor, such as `.` or `->`."""
        return 0 < token <= self._size and self._words[self._word[token - 1]] in self._accessors

    def names_in(self, scope: int) -> dict[str, tuple[int, ...]]:
        """Return the rows that define each name in a scope.

        Scope -1 holds the members that the file sets on other objects.
        """
        if (names := self._members.get(scope)) is None:
            table, name, key = self.stream.definitions, self.stream.name, self.rules.key
            rows, names = (table.scope == scope).nonzero()[0], {}
            for row, number in zip(rows.tolist(), table.name[rows].tolist(), strict=True):
                # A name with very many definitions is ambiguous after the first few.
                spelling = key(name(number))
                names[spelling] = (*names.get(spelling, ())[:DEEPEST], row)
            self._members[scope] = names
        return names

    def member(self, scope: int, name: str) -> "Definition | None":
        """Return the definition of a name in one scope, without looking in those around it."""
        rows = self.names_in(scope).get(self.rules.key(name))
        return Definition(self, rows) if rows else None

    def defines(self, name: str) -> bool:
        """Whether any scope of the file has a definition of a name."""
        return bool((self.stream.definition_ids == np.uint64(token_id(name))).any())

    def scopes_defining(self, name: str) -> list[int]:
        """Return the scopes that have a definition of a name, in order."""
        table = self.stream.definitions
        if self.rules.folded:
            return [
                scope for scope in sorted(set(table.scope.tolist())) if self.member(scope, name)
            ]
        is_named = self.stream.definition_ids == np.uint64(token_id(name))
        return sorted(set(table.scope[is_named].tolist()))

    def bound(self, binding: int) -> "Definition":
        """Return the definition that a binding stands for, as `Stream.binding` gives it."""
        if not (bound_rows := self._bound.get(binding)):
            table = self.stream.definitions
            name = self.rules.key(self.stream.name(table.name.item(binding)))
            rows = self.names_in(table.scope.item(binding))[name]
            same = tuple(row for row in rows if table.binding.item(row) == binding)
            bound_rows = self._bound[binding] = same or (binding,)
        return Definition(self, bound_rows)

    def outwards(self, scope: int) -> Iterator[int]:
        """Yield a scope and those around it, the innermost first."""
        for _ in range(DEEPEST):
            yield scope
            if not scope:
                return
            scope = self.stream.scopes.parent.item(scope)

    def scopes_around(self, token: int) -> Iterator[int]:
        """Yield the scopes that a token stands in, the innermost first."""
        return self.outwards(self.stream.scope.item(token))

    def function_around(self, token: int) -> int:
        """Return the scope of the innermost function around a token, or 0 outside any."""
        kinds, scopes = self.stream.scopes.kind, self.scopes_around(token)
        return next((scope for scope in scopes if kinds[scope] == ScopeKind.FUNCTION), 0)

    def opener(self, scope: int) -> "Definition | None":
        """Return the function or class whose body a scope is."""
        row = self.stream.scopes.definition.item(scope)
        return Definition(self, (row,)) if row >= 0 else None

    def is_class(self, scope: int) -> bool:
        """Whether a scope is the body of a class."""
        return scope > 0 and bool(self.stream.scopes.kind.item(scope) == ScopeKind.CLASS)

    def class_scopes(self) -> Iterator[int]:
        """Yield the scopes that are the bodies of classes."""
        return filter(self.is_class, range(len(self.stream.scopes.kind)))

    @cached_property
    def imports(self) -> dict[int, list[Import]]:
        """The file's imports, by the row of the definition that each binds, or -1 for none."""
        stream, table, by_row = self.stream, self.stream.imports, defaultdict(list)
        for row, module, _, stop, member, token, scope, flags in zip(
            *(column.tolist() for column in table), strict=True
        ):
            name = stream.name(member) if member >= 0 else None
            by_row[row].append(Import(stream.name(module), name, scope, flags, token, stop - 1))
        return dict(by_row)

    def all_imports(self) -> Iterator[Import]:
        """Yield the file's imports, whatever they bind."""
        return chain.from_iterable(self.imports.values())

    @cached_property
    def import_at(self) -> dict[int, Import]:
        """The imports, by their member's token and by the last token of their module's name."""
        imports = self.all_imports()
        return {at: named for named in imports for at in (named.last_token, named.member_token)}

    @cached_property
    def wildcards(self) -> list[Import]:
        """The imports that take every name of a module. C's includes are among them."""
        return [named for named in self.imports.get(-1, ()) if named.member == "*"]

    @cached_property
    def included_paths(self) -> tuple[str, ...]:
        """How the path of each file ends that C's includes name."""
        return tuple(f"/{named.module.lstrip('./')}" for named in self.wildcards)

    @cached_property
    def bases(self) -> dict[int, list[tuple[int, int]]]:
        """The first token and the stop of each base class, by the scope of the class's body."""
        spans = defaultdict(list)
        for scope, first, stop in zip(
            *(column.tolist() for column in self.stream.bases), strict=True
        ):
            spans[scope].append((first, stop))
        return dict(spans)

    @cached_property
    def callee_before(self) -> dict[int, int]:
        """The name that each call calls, by the last token of its arguments."""
        calls = self.stream.calls
        return dict(zip((calls.stop - 1).tolist(), calls.callee_token.tolist(), strict=True))

    @cached_property
    def call_stops(self) -> dict[int, int]:
        """The token after each call's arguments, by the name that it calls."""
        return {callee: last + 1 for last, callee in self.callee_before.items()}

    @cached_property
    def is_annotated(self) -> bool:
        """Whether it has a declared type, a coroutine or a format string, as Python 2 had not."""
        table = self.stream.definitions
        is_typed = (table.type_first < table.type_stop) | (table.flags & Flag.ASYNC > 0)
        return bool(is_typed.any()) or any(word.startswith(('f"', "f'")) for word in self._words)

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
        """The rows that define each name which the top level marks as exported."""
        flags = self.stream.definitions.flags
        exported = {
            name: tuple(row for row in rows if flags.item(row) & Flag.EXPORTED)
            for name, rows in self.names_in(0).items()
        }
        return {name: rows for name, rows in exported.items() if rows}

    @cached_property
    def methods(self) -> dict[str, list[int]]:
        """The rows of methods outside their class, and of its extensions, by the class's name."""
        table, by_class = self.stream.definitions, defaultdict(list)
        for row in ((table.owner_stop > 0) | (table.flags & Flag.EXTENSION > 0)).nonzero()[0]:
            definition = Definition(self, (int(row),))
            owner = next(filter(self.is_word, definition.owner), None)
            by_class[definition.name if owner is None else self.spelling(owner)].append(int(row))
        return dict(by_class)


class Definition(NamedTuple):
    """Where a name is defined: all the rows that define it in one scope.

    There are several for a variable that is assigned twice, or for overloads. The properties are
    those of the first row.
    """

    module: Module
    rows: tuple[int, ...]

    @property
    def name(self) -> str:
        """The name as it is spelled here."""
        stream = self.module.stream
        return stream.name(stream.definitions.name.item(self.rows[0]))

    @property
    def role(self) -> int:
        """What is defined, as a `Role`."""
        return int(self.module.stream.definitions.role.item(self.rows[0]))

    @property
    def flags(self) -> int:
        """What more is known of it, as bits of `Flag`."""
        return int(self.module.stream.definitions.flags.item(self.rows[0]))

    @property
    def token(self) -> int:
        """The token that spells the name."""
        return int(self.module.stream.definitions.token.item(self.rows[0]))

    @property
    def line(self) -> int:
        """The line of that token."""
        return int(self.module.stream.line.item(self.token))

    @property
    def scope(self) -> int:
        """The scope that holds the name, or -1 for a member that is set on another object."""
        return int(self.module.stream.definitions.scope.item(self.rows[0]))

    @property
    def body(self) -> int:
        """The scope that a function or class opens. It is positive if there is one."""
        return int(self.module.stream.definitions.body.item(self.rows[0]))

    @property
    def declared(self) -> range:
        """The tokens of its declared type. For a function, that is its result's."""
        table, row = self.module.stream.definitions, self.rows[0]
        return range(table.type_first.item(row), table.type_stop.item(row))

    @property
    def value(self) -> range:
        """The tokens of the value that it is given."""
        table, row = self.module.stream.definitions, self.rows[0]
        return range(table.value_first.item(row), table.value_stop.item(row))

    @property
    def owner(self) -> range:
        """The tokens that name the class of a method which stands outside it, as in Go."""
        table, row = self.module.stream.definitions, self.rows[0]
        return range(table.owner_first.item(row), table.owner_stop.item(row))

    @property
    def is_local(self) -> bool:
        """Whether it belongs to a function or a block, and not to a file or a class."""
        return self.scope > 0 and not self.module.is_class(self.scope)

    @property
    def is_function(self) -> bool:
        """Whether it is a function, a method, or a variable whose value is a function literal."""
        role, body = self.role, self.body
        return role in (Role.FUNCTION, Role.METHOD) or (
            body > 0 and bool(self.module.stream.scopes.kind.item(body) == ScopeKind.FUNCTION)
        )

    def split_rows(self) -> list["Definition"]:
        """Return a definition for each row, so that the properties of each can be read."""
        return [Definition(self.module, (row,)) for row in self.rows] if self.rows[1:] else [self]
