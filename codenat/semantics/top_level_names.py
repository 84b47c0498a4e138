"""Names that a file can use without importing them one by one: those of other files' top level."""

import posixpath
from collections.abc import Iterable, Iterator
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
    return package.replace("\\", ".").strip(".")


def nesting(module: Module, scope: int) -> tuple[str, ...]:
    """Return the full name of the class around a scope, as in `class A::B` inside `module M`."""
    names: list[str] = []
    for each in module.outwards(scope):
        if module.is_class(each) and (opener := module.opener(each)):
            token = opener.token
            names.append(opener.name)
            while module.is_qualified(token) and module.stream.role[token - 2] != Role.NONE:
                names.append(module.spelling(token := token - 2))
    return tuple(reversed(names))


def _only(found: list[Definition]) -> Answer:
    return found[0] if len(found) == 1 else UNKNOWN if found else Absent(None)


class TopLevelNames:
    """An answer of `Absent` only says that no file of the project offers the name."""

    def __init__(self, files: Files) -> None:
        self._files, self._rules = files, rules_of(files.family)
        self._declared = lru_cache(None)(self._find_declared)
        self._headers = lru_cache(64)(self._find_headers)

    def _find_declared(self, name: str) -> list[Definition] | None:
        """Return None if there are too many to tell."""
        if len(paths := self._files.paths(IndexKey.DECLARES, name)) > MOST_FILES:
            return None
        return [each for module in self._files.modules(paths) for each in self._in(module, name)]

    def _in(self, module: Module, name: str) -> Iterator[Definition]:
        scopes = [0]
        if self._rules.reopened:
            scopes += filter(module.is_class, range(len(module.stream.scopes.kind)))
        for definition in filter(None, (module.member(scope, name) for scope in scopes)):
            own = [n for n in definition.split_rows() if n.role != Role.IMPORT]
            if rows := tuple(n.rows[0] for n in own if not n.flags & Flag.UNBOUND):
                yield Definition(module, rows)

    def find(self, module: Module, scope: int, name: str) -> Answer:
        if self._rules.imports in ("dotted", "crate") or (
            name.startswith("$") and self._rules.folded
        ):
            return Absent(None)
        if (found := self._declared(name)) is None:
            return UNKNOWN
        found = [each for each in found if each.module is not module]
        match self._rules.imports:
            case "package":
                return self._in_packages(module, found)
            case "include":
                return self._in_headers(module, name, found)
            case "path":  # Only a script's top level is global.
                is_shared = (
                    n.role == Role.GLOBAL or not (n.module.imports or n.module.exports)
                    for n in found
                )
                return UNKNOWN if any(is_shared) else Absent(None)
        around = nesting(module, scope)
        for depth in range(len(around), -1, -1):
            if parts := self.parts((*around[:depth], name)):
                return parts[0]
        return UNKNOWN if any(each.scope == 0 for each in found) else Absent(None)

    def parts(self, full_name: tuple[str, ...]) -> list[Definition] | None:
        """Return every definition of a class that may be reopened, or None if they are too many."""
        if (found := self._declared(full_name[-1])) is None:
            return None
        classes = (
            n for each in found for n in each.split_rows() if n.role == Role.CLASS and n.body > 0
        )
        return [each for each in classes if nesting(each.module, each.body) == full_name]

    def in_package(self, package: str, name: str) -> Answer:
        found = self._declared(name) or []
        answer = _only([n for n in found if dotted(n.module.stream.package) == dotted(package)])
        return UNKNOWN if isinstance(answer, Absent) else answer

    def _in_packages(self, module: Module, found: list[Definition]) -> Answer:
        own = dotted(module.stream.package)
        imported = {dotted(each.module) for each in module.wildcards}
        packages = [(dotted(each.module.stream.package), each) for each in found]
        near = [each for package, each in packages if package == own] or [
            each
            for package, each in packages
            if package in imported
            or (self._rules.nested_packages and own.startswith(f"{package}."))
            or (not package and each.role != Role.CLASS)
        ]
        # The parts of a partial class are one class.
        is_partial = (
            self._rules.nested_packages and len({n.module.stream.package for n in near}) == 1
        )
        return _only(near[:1] if is_partial else near)

    def _in_headers(self, module: Module, name: str, found: list[Definition]) -> Answer:
        """Prefer what the file includes. A function's definition says more than its prototype."""
        found = [n for n in found if not n.flags & Flag.PRIVATE or self._includes(module, n)]
        if not found:
            installed = (n for header in self._headers(module) for n in self._in(header, name))
            return next(installed, Absent(None))
        if len(found) > 1:
            whole = [n for n in found if any(self._is_whole(each) for each in n.split_rows())]
            included = [each for each in found if self._includes(module, each)]
            for few in ([n for n in whole if n in included], whole, included):
                if len(few) == 1:
                    return few[0]
        return _only(found)

    @staticmethod
    def _is_whole(each: Definition) -> bool:
        return each.body > 0 and not each.flags & Flag.PROTOTYPE

    @staticmethod
    def _includes(module: Module, definition: Definition) -> bool:
        path = f"/{definition.module.path}"
        return any(path.endswith(f"/{each.module.lstrip('./')}") for each in module.wildcards)

    def _find_headers(self, module: Module) -> list[Module]:
        """Return the installed headers that a file includes, and those that they do."""
        if not (dependencies := self._files.dependencies):
            return []
        found = [module]
        for each in found:
            names: Iterable[str] = (named.module for named in each.wildcards)
            for name in names if len(found) < _MOST_HEADERS else ():
                is_own = each is module and self._files.folders_with(posixpath.basename(name))
                path = None if is_own else dependencies.find(each, name)
                if path and (header := self._files.module(path)) and header not in found:
                    found.append(header)
        return found[1:]
