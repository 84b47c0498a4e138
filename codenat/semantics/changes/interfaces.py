"""What an edit changes for the other files of a project.

A file's *interface* is all that the resolver can learn from it: the heading of each function, the
bases of each class, and the type or value of each variable outside a function. Most edits stay
inside the bodies of functions, and so change none of it.
"""

import posixpath
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from codenat.semantics.class_namespaces import ClassBody
from codenat.semantics.files import listings_of
from codenat.semantics.module_namespaces import DEFAULT, WHOLE
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import entries_of
from codenat.semantics.paths import is_configuration, is_declarations
from codenat.semantics.signatures import parameters_of
from codenat.semantics.spans import decorators_of, value_of
from codenat.semantics.top_level_names import nesting
from codenat.semantics.trace import ANY, CONFIGURATIONS, about_entry, stem_of_entry
from codenat.syntax.layout import is_layout
from codenat.syntax.scopes import enclosing_scopes
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeKind
from codenat.syntax.words import bare

_DEEPEST = 3  # Local variables through which a field's value is followed.
_READ_WHOLE = ("__enter__", "__getattr__")  # The resolver looks into the bodies of these.


class InterfaceChange(NamedTuple):
    """How the interface of one file differs after an edit."""

    is_total: bool  # Any answer that the file had a part in may differ.
    names: set[str]  # Those whose definitions have come, gone or changed.
    lost_words: set[str]  # Those that stand less often. One may have excused a missing name.
    searches: set[int]  # The entries of the index of names that have come or gone.
    drops_import: bool


def interface_change(old: Module | None, new: Module | None) -> InterfaceChange:
    """Compare two versions of a file. None stands for one that is missing or cannot be read."""
    before, after = (set(entries_of(module).tolist() if module else ()) for module in (old, new))
    if not (old and new):
        return InterfaceChange(True, set(), set(), before ^ after, bool(old))
    then, now = _Interface(old), _Interface(new)
    gone, come = then.definitions - now.definitions, now.definitions - then.definitions
    names = {name for definition in gone + come for name in definition.names}
    names |= set(old.damage.names) ^ set(new.damage.names)
    # A class that is only added can excuse more names, but not fewer.
    is_total = then.outline != now.outline or any(definition.is_class for definition in gone)
    is_total |= not names.isdisjoint((WHOLE, DEFAULT, "__path__", *old.rules.fallbacks))
    lost_words = {bare(word) for word, _ in _words_of(old) - _words_of(new)}
    sources = [{named.module for named in module.all_imports()} for module in (old, new)]
    return InterfaceChange(
        is_total, names, lost_words, before ^ after, not sources[0] <= sources[1]
    )


def changed_listings(old: Collection[str], new: Collection[str]) -> set[int]:
    """Return the questions about folders whose answers differ between two lists of paths."""
    then, now = listings_of(old), listings_of(new)
    questions = set[int]()
    for folder in then.keys() | now.keys():
        for entry in then.get(folder, set()) ^ now.get(folder, set()):
            stem = stem_of_entry(entry)
            places = (folder, stem), (folder, ANY), (ANY, stem)
            questions.update(about_entry(*place) for place in places)
            if is_configuration(entry):
                questions.add(about_entry(folder, CONFIGURATIONS))
            if is_declarations(posixpath.join(folder, entry)):
                questions.add(about_entry(ANY, ANY))
    return questions


def _words_of(module: Module) -> Counter[tuple[str, int]]:
    """Count a file's names and strings, each with its role."""
    stream = module.stream
    tokens = np.flatnonzero(stream.kind <= Kind.STRING)
    words = map(stream.words.__getitem__, stream.word[tokens].tolist())
    return Counter(zip(words, stream.role[tokens].tolist(), strict=True))


class _ShownDefinition(NamedTuple):
    """A definition as other files see it. No part of it depends on where it stands."""

    names: tuple[str, ...]  # Those under which other files would notice a change.
    is_class: bool
    description: tuple[object, ...]


class _Interface:
    """The definitions that a file shows, and an `outline` of all else that others can learn."""

    def __init__(self, module: Module) -> None:
        self._module, stream = module, module.stream
        # These three go by token.
        self._function = enclosing_scopes(stream.scopes, ScopeKind.FUNCTION)[stream.scope].tolist()
        self._lines, self._texts = stream.line.tolist(), stream.texts()
        self._description = lru_cache(None)(self._describe)
        table = stream.definitions
        is_shown = (table.scope < 0) | (stream.scopes.kind[table.scope] <= ScopeKind.CLASS)
        rows = (Definition(module, (row,)) for row in np.flatnonzero(is_shown).tolist())
        self.definitions = Counter(map(self._shown, rows))
        self.outline = (
            stream.package,
            stream.scopes.flags.item(0),
            [named[:2] for named in module.wildcards],
            [bool(part) for part in (module.imports, module.exports, module.names_in(0))],
            module.is_broken and (True, module.damage.is_contained),
            list(self._statements_with_effects()),
        )

    def _spelled(self, tokens: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(self._texts.__getitem__, tokens))

    def _line_of(self, token: int) -> range:
        """Return the tokens on the line of one, without the layout that ends it."""
        lines = self._lines
        stop = bisect_right(lines, lines[token], token)
        return range(bisect_left(lines, lines[token]), stop - is_layout(self._texts[stop - 1]))

    def _statements_with_effects(self) -> Iterator[tuple[str, ...]]:
        """Yield the lines that may set members by name, and the calls that run on import."""
        module, stream, rules = self._module, self._module.stream, self._module.rules
        dynamic = (word for words in module.language.semantics.dynamic.values() for word in words)
        words = [*dynamic, *rules.setters, *rules.installers, *rules.global_objects]
        for token in np.flatnonzero(stream.among([*words, *rules.module_tables])).tolist():
            yield self._spelled(self._line_of(token))
        calls = stream.calls
        for row in np.flatnonzero(calls.is_discarded).tolist():
            if not self._function[first := calls.first.item(row)]:
                tokens = range(max(first - 1, 0), calls.stop.item(row))
                yield self._spelled(token for token in tokens if not self._function[token])

    def _shown(self, definition: Definition) -> _ShownDefinition:
        """Describe a definition. A constructor, a special method or a field speaks of its class."""
        module, name, scope = self._module, definition.name, definition.scope
        owners = nesting(module, max(scope, 0))
        is_special = definition.flags & Flag.CONSTRUCTOR or (
            name.startswith("__") and name.endswith("__")
        )
        is_field_of_record = definition.role == Role.VARIABLE and definition.declared
        names = [name]
        if module.is_class(scope) and (is_special or is_field_of_record):
            rows = np.flatnonzero(module.stream.definitions.body == scope).tolist()
            of_class = [Definition(module, (row,)).name for row in rows]
            names = of_class + names * (not is_special or not of_class)
        description = name, owners, scope < 0, self._description(definition, _DEEPEST)
        return _ShownDefinition(tuple(names), module.is_class(definition.body), description)

    def _describe(self, definition: Definition, depth: int) -> int:
        """Return a hash of a definition, with the local variables that its value is made of."""
        module, stream, [row] = self._module, self._module.stream, definition.rows
        if imports := module.imports.get(row):
            return hash(tuple((named.module, named.member, named.flags) for named in imports))
        token, body = definition.token, definition.body
        spans = [self._line_of(token), definition.declared, definition.owner, value_of(definition)]
        spans += (range(*span) for span in module.bases.get(body, ()))
        # A value may hold whole functions, whose bodies are their own affair.
        outside = (0, self._function[token])
        tokens = [at for span in spans for at in span if self._function[at] in outside]
        parts: list[object] = [
            definition.role,
            definition.flags,
            stream.definitions.writes.item(row),
            bool(module.damage.failed[token]),
            self._spelled(tokens),
        ]
        if module.is_class(body):
            parts.append(ClassBody(module, body).is_dynamic)
        elif body > 0:
            parts += self._heading(definition)
        elif depth:
            read = (at for at in tokens if stream.role.item(at) == Role.USE)
            bindings = dict.fromkeys(row for at in read if (row := stream.binding.item(at)) >= 0)
            inputs = (one for binding in bindings for one in module.bound(binding).split_rows())
            parts += (
                self._description(one, depth - 1)
                for one in inputs
                if one.is_local and one != definition
            )
        if body > 0 and module.rules.imports == "dotted":
            parts += decorators_of(definition)
        return hash(tuple(parts))

    def _heading(self, function: Definition) -> Iterator[object]:
        """Describe a function's parameters, and its body if that says which keywords it takes."""
        scopes, parameters = self._module.stream.scopes, parameters_of(function)
        for parameter in parameters:
            yield parameter.name, parameter.flags, self._spelled(parameter.declared)
        if function.name in _READ_WHOLE or any(one.flags & Flag.KEYWORDS for one in parameters):
            tokens = range(scopes.first.item(function.body), scopes.stop.item(function.body))
            yield tuple(word for word in self._spelled(tokens) if not is_layout(word))
