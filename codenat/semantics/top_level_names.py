"""Names that a file can use without importing them one by one: those of other files' top level."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache

from codenat.semantics.answers import UNKNOWN, Absent, Answer
from codenat.semantics.files import MOST_FILES, Files
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.syntax.stream import Role
from codenat.syntax.tables import Flag

_MOST_HEADERS = 60


def dotted(package: str) -> str:
    """Return a package's name with dots between its parts, also for PHP's backslashes."""
    return package.replace("\\", ".").strip(".")


def nesting(module: Module, scope: int) -> tuple[str, ...]:
    """Return the full name of the class around a scope, as in `class A::B` inside `module M`."""
    names: list[str] = []
    for outer in module.outwards(scope):
        if module.is_class(outer) and (opener := module.opener(outer)):
            token = opener.token
            names.append(opener.name)
            while module.is_qualified(token) and module.stream.role[token - 2] != Role.NONE:
                names.append(module.spelling(token := token - 2))
    return tuple(reversed(names))


def shared_rows(definition: Definition) -> list[Definition]:
    """Return the rows of a definition that other files can use by its bare name.

    An import, a method and a field of an anonymous type are not among them.
    """
    rows = definition.split_rows()
    return [row for row in rows if row.role != Role.IMPORT and not row.flags & Flag.UNBOUND]


def _is_local_type(definition: Definition) -> bool:
    """Whether a C type is defined outside a header, so that linking shows it to no other file."""
    suffix = posixpath.splitext(definition.module.path)[1]
    return definition.role == Role.CLASS and not suffix.lower().startswith(".h")


def _only(definitions: list[Definition]) -> Answer:
    """Return the one definition, `UNKNOWN` for several, or `Absent` for none."""
    return definitions[0] if len(definitions) == 1 else UNKNOWN if definitions else Absent(None)


class TopLevelNames:
    """Finds a name at the top level of other files: in a package, in a header, or anywhere.

    An answer of `Absent` only says that no file of the project has the name in sight.
    """

    def __init__(self, files: Files) -> None:
        self._files, self._rules = files, rules_of(files.family)
        self._declared = lru_cache(None)(self._find_declared)
        self._parts = lru_cache(None)(self._find_parts)
        self._headers = lru_cache(64)(self._find_headers)
        self._in_headers = lru_cache(None)(self._find_in_headers)

    def _find_declared(self, name: str) -> list[Definition] | None:
        """Return each file's top-level definition of a name, or None if they are too many."""
        if len(paths := self._files.paths(IndexKey.DECLARES, name)) > MOST_FILES:
            return None
        return [
            definition
            for module in self._files.modules(paths)
            for definition in self._shared_by(module, name)
        ]

    def _shared_by(self, module: Module, name: str) -> Iterator[Definition]:
        """Yield the definitions of a name that one file shows to others."""
        scopes = [0]
        if self._rules.reopened:
            scopes += module.class_scopes()
        for definition in filter(None, (module.member(scope, name) for scope in scopes)):
            if shared := shared_rows(definition):
                yield Definition(module, tuple(row.rows[0] for row in shared))

    def find(self, module: Module, scope: int, name: str) -> Answer:
        """Look a bare name up in the other files that a scope can see."""
        if self._rules.imports in ("dotted", "crate") or (
            name.startswith("$") and self._rules.folded
        ):
            return Absent(None)
        if (definitions := self._declared(name)) is None:
            return UNKNOWN
        definitions = [other for other in definitions if other.module is not module]
        match self._rules.imports:
            case "package":
                answer = self._in_packages(module, definitions)
                is_sought = isinstance(answer, Absent) and module.stream.package
                installed = is_sought and self._installed_class(module, module.stream.package, name)
                return installed or answer
            case "include":
                return self._in_headers(module, name)
            case "path":  # Only a script's top level is global.
                is_shared = (
                    other.role == Role.GLOBAL or not (other.module.imports or other.module.exports)
                    for other in definitions
                )
                return UNKNOWN if any(is_shared) else Absent(None)
        around = nesting(module, scope)
        for depth in range(len(around), -1, -1):
            if parts := self.parts(module, (*around[:depth], name)):
                return parts[0]
        return UNKNOWN if any(other.scope == 0 for other in definitions) else Absent(None)

    def parts(self, module: Module, full_name: tuple[str, ...]) -> list[Definition] | None:
        """Return every definition of a class that may be reopened, or None if they are too many.

        Those of the gem that a module takes the class from come after the project's own.
        """
        dependencies, name = self._files.dependencies, full_name[-1]
        paths = dependencies.definers(module, full_name[0], name) if dependencies else []
        return self._parts(tuple(paths), full_name)

    def _find_parts(
        self, paths: tuple[str, ...], full_name: tuple[str, ...]
    ) -> list[Definition] | None:
        name = full_name[-1]
        if (own := self._declared(name)) is None or len(paths) > MOST_FILES:
            return None
        installed = self._files.modules(list(paths))
        definitions = [*own, *(part for home in installed for part in self._shared_by(home, name))]
        classes = (
            row
            for definition in definitions
            for row in definition.split_rows()
            if row.role == Role.CLASS and row.body > 0
        )
        return [part for part in classes if nesting(part.module, part.body) == full_name]

    def in_package(self, module: Module, package: str, name: str) -> Answer:
        """Return the one definition of a name in a package, or else `UNKNOWN`."""
        definitions = self._declared(name) or []
        answer = _only(
            [
                other
                for other in definitions
                if dotted(other.module.stream.package) == dotted(package)
            ]
        )
        if isinstance(answer, Absent):
            return self._installed_class(module, package, name) or UNKNOWN
        return answer

    def _installed_class(self, module: Module, package: str, name: str) -> Definition | None:
        """Return a class of a dependency, where each has a file of its own, as in PHP."""
        dependencies = self._files.dependencies
        if not (dependencies and self._rules.shared_variables and name[:1].isupper()):
            return None
        path = dependencies.find(module, f"{dotted(package)}.{name}".lstrip("."))
        home = self._files.module(path) if path else None
        is_there = home and dotted(home.stream.package) == dotted(package)
        return home.member(0, name) if home and is_there else None

    def _in_packages(self, module: Module, definitions: list[Definition]) -> Answer:
        """Choose the definition in the file's own package, or else in one that it can see."""
        home = dotted(module.stream.package)
        imported = {dotted(named.module) for named in module.wildcards}
        packages = [(dotted(other.module.stream.package), other) for other in definitions]
        near = [other for package, other in packages if package == home] or [
            other
            for package, other in packages
            if package in imported
            or (self._rules.nested_packages and home.startswith(f"{package}."))
            or (not package and other.role != Role.CLASS)
        ]
        # The parts of a partial class are one class.
        is_partial = (
            self._rules.nested_packages
            and len({other.module.stream.package for other in near}) == 1
        )
        return _only(near[:1] if is_partial else near)

    def _find_in_headers(self, module: Module, name: str) -> Answer:
        """Choose among C's definitions of a name, or else look in the installed headers.

        What the file includes is preferred. A function's definition says more than its prototype.
        """
        visible = [
            other
            for other in self._declared(name) or ()
            if other.module is not module
            if not other.flags & Flag.PRIVATE or self._includes(module, other)
        ]
        if not visible:
            headers = self._headers(module)
            installed = (other for header in headers for other in self._shared_by(header, name))
            return next(installed, Absent(None))
        if len(visible) > 1:
            included = [other for other in visible if self._includes(module, other)]
            with_body = [
                other
                for other in visible
                if self._has_body(other) and (other in included or not _is_local_type(other))
            ]
            both = [other for other in with_body if other in included]
            for preferred in (both, with_body, included):
                if len(preferred) == 1:
                    return preferred[0]
        return _only(visible)

    @staticmethod
    def _has_body(definition: Definition) -> bool:
        return any(
            row.body > 0 and not row.flags & Flag.PROTOTYPE for row in definition.split_rows()
        )

    @staticmethod
    def _includes(module: Module, definition: Definition) -> bool:
        return f"/{definition.module.path}".endswith(module.included_paths)

    def _find_headers(self, module: Module) -> list[Module]:
        """Return the installed headers that a file includes, and those that they do."""
        if not (dependencies := self._files.dependencies):
            return []
        reached = [module]
        for includer in reached:  # The list grows as it is read.
            if len(reached) >= _MOST_HEADERS:
                break
            for name in (named.module for named in includer.wildcards):
                is_own = includer is module and self._files.folders_with(posixpath.basename(name))
                path = None if is_own else dependencies.find(includer, name)
                if path and (header := self._files.module(path)) and header not in reached:
                    reached.append(header)
        return reached[1:]
