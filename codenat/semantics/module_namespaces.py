"""What a file or a folder offers to those who import it."""

import posixpath
import re
from collections.abc import Collection
from functools import cached_property

from codenat.semantics.answers import UNKNOWN, Absent, Answer, ImportResolver, Namespace, is_found
from codenat.semantics.files import Files
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.standard_library import standard_namespace
from codenat.syntax.stream import Role
from codenat.syntax.tables import Flag, ScopeFlag

WHOLE, DEFAULT = "=", "default"
"""The exports that stand for a module's whole value, and for its default."""
_EVERY_MODULE = {"dotted": "types._Module", "path": ".Object.prototype"}
_MOST_WILDCARDS = 200
_MAIN_FILE = re.compile(
    r"/.*/(?:node_modules/(?:@types/)?((?:@[^/]+/)?[^/]+)/(?:(?:dist|lib|types)/)*index\.d\.\w+"
    r"|([^/]+?)(?:-\d+\.\d[^/]*)?/src/lib\.rs)"
)
"""That of an installed package or crate, which goes by the package's name."""


class ModuleNamespace(Namespace):
    """A file, a folder of submodules, or both. A file that cannot be read may hold anything."""

    def __init__(
        self,
        model: ImportResolver,
        namespaces: "NamespaceFactory",
        path: str | None,
        folder: str | None,
    ):
        self._model, self._namespaces, self._files = model, namespaces, namespaces.files
        self._rules, self.folder = rules_of(self._files.family), folder
        self.module = self._files.module(path) if path else None
        name = folder if folder and not self._is_crate(path) else path or ""
        main = _MAIN_FILE.fullmatch(name)
        self.title = main[1] or main[2] if main else posixpath.basename(name).partition(".")[0]
        self.place = (path, 1) if path and self.module else None
        self._answers: dict[str, Answer] = {}

    def _is_crate(self, path: str | None) -> bool:
        return self._rules.imports == "crate" and posixpath.basename(path or "") != "mod.rs"

    @cached_property
    def own_names(self) -> dict[str, tuple[int, ...]]:
        if not self.module:
            return {}
        return self.module.exports if self._rules.imports == "path" else self.module.names_in(0)

    @cached_property
    def whole_value(self) -> Definition | None:
        """The one value that the module is, unless that only lists its members."""
        if not self.module or WHOLE not in self.own_names:
            return None
        found = Definition(self.module, self.own_names[WHOLE])
        is_list = len(found.rows) == 1 and self.module.spelling(found.value.start) == "{"
        return None if is_list else found

    @property
    def _is_open(self) -> bool:
        module = self.module
        if not module or module.is_broken or self.whole_value:
            return True
        if module.stream.scopes.flags[0] & ScopeFlag.DYNAMIC_MEMBERS:
            return True
        is_empty = not (self.own_names or module.wildcards)  # Then it is there to be filled in.
        return is_empty and (self._rules.imports == "path" or not self.submodules())

    def sources(self) -> list[Namespace | None]:
        """Return the module, and all that it takes every name from. None is an unknown one."""
        found: list[Namespace | None] = [self]
        for namespace in found:
            if len(found) > _MOST_WILDCARDS:
                return [*found, None]
            if isinstance(namespace, ModuleNamespace) and namespace.module:
                for each in namespace.module.wildcards:
                    if not each.scope and (
                        self._rules.imports != "path" or each.flags & Flag.EXPORTED
                    ):
                        answer = self._model.imported_module(namespace.module, each)
                        source = answer if isinstance(answer, Namespace) else None
                        found += [source] * (source not in found)
        return found

    def submodule(self, name: str) -> Answer:
        if self.folder is None:
            return Absent(self)
        if namespace := self._namespaces.below(self.folder, name):
            return namespace
        # It may be compiled from another language.
        is_built = any(each.startswith(f"{name}.") for each in self._files.listing(self.folder))
        return UNKNOWN if is_built or not self.module else Absent(self)

    def member(self, name: str) -> Answer:
        if name not in self._answers:
            self._answers[name] = self.submodule(name)  # What `from . import name` finds here.
            if isinstance(self._answers[name], Absent):
                self._answers[name] = UNKNOWN
            self._answers[name] = self._member(name)
        return self._answers[name]

    def _member(self, name: str) -> Answer:
        is_open, submodule = False, self.submodule(name)
        for namespace in self.sources():
            if isinstance(namespace, ModuleNamespace):
                if namespace.module and name in namespace.own_names:
                    answer = self._model.follow(
                        Definition(namespace.module, namespace.own_names[name])
                    )
                    # A submodule takes the name over once anyone imports it.
                    is_ambiguous = is_found(submodule) and answer is not submodule
                    return UNKNOWN if is_ambiguous else answer
                is_open |= namespace._is_open
                if namespace is not self and is_found(answer := namespace.submodule(name)):
                    return submodule if is_found(submodule) else answer
            elif namespace and is_found(answer := namespace.member(name)):
                return submodule if is_found(submodule) else answer
            else:
                is_open |= not namespace or answer is UNKNOWN
        if not isinstance(submodule, Absent):
            return submodule
        common = standard_namespace(self._files.family, _EVERY_MODULE.get(self._rules.imports, ""))
        if common and is_found(answer := common.member(name)):
            return answer
        is_set = self.module and name in self.module.names_in(-1)
        return UNKNOWN if is_open or is_set or name == DEFAULT else Absent(self)

    def names(self) -> Collection[str]:
        found = set(self.submodules())
        for namespace in filter(None, self.sources()):
            found.update(
                namespace.own_names if isinstance(namespace, ModuleNamespace) else namespace.names()
            )
        return found - {WHOLE}

    def submodules(self) -> list[str]:
        listing = () if self.folder is None else self._files.listing(self.folder)
        ends = ("/", *self._rules.suffixes)
        names = (each.rstrip("/").partition(".")[0] for each in listing if each.endswith(ends))
        return [each for each in names if each and each != self._rules.index]


class FolderNamespace(Namespace):
    """A package whose files share their top level."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files, self._folder = files, folder
        self.title = posixpath.basename(folder)
        suffixes = tuple(rules_of(files.family).suffixes)
        names = sorted(each for each in files.listing(folder) if each.lower().endswith(suffixes))
        self._paths = [posixpath.join(folder, each) for each in names]
        self._is_own = not posixpath.isabs(folder)

    def _defined(self, module: Module, name: str) -> list[Definition]:
        """A method, an import and a field of an anonymous type are not the package's."""
        found = module.member(0, name)
        rows = found.split_rows() if found else []
        return [n for n in rows if n.role != Role.IMPORT and not n.flags & Flag.UNBOUND]

    def member(self, name: str) -> Answer:
        paths = self._paths
        if self._is_own:
            paths = sorted(set(paths).intersection(self._files.paths(IndexKey.DECLARES, name)))
        found = [n for module in self._files.modules(paths) for n in self._defined(module, name)]
        if found:  # Each platform may have its own.
            return found[0] if len(found) == 1 else UNKNOWN
        return UNKNOWN if self._is_open else Absent(self)

    @cached_property
    def _is_open(self) -> bool:
        modules = list(self._files.modules(self._paths))
        return len(modules) < max(len(self._paths), 1) or any(n.is_broken for n in modules)

    def names(self) -> Collection[str]:
        return self._names

    @cached_property
    def _names(self) -> set[str]:
        modules = self._files.modules(self._paths)
        return {n for module in modules for n in module.names_in(0) if self._defined(module, n)}


class NamespaceFactory:
    """Makes the namespace of each file and folder once."""

    def __init__(self, model: ImportResolver, files: Files) -> None:
        self._model, self.files, self._rules = model, files, rules_of(files.family)
        self._modules: dict[tuple[str | None, str | None], ModuleNamespace] = {}
        self._folders: dict[str, FolderNamespace] = {}

    def module(self, path: str | None, folder: str | None = None) -> ModuleNamespace:
        if (path, folder) not in self._modules:
            self._modules[path, folder] = ModuleNamespace(self._model, self, path, folder)
        return self._modules[path, folder]

    def folder(self, path: str) -> FolderNamespace:
        if path not in self._folders:
            self._folders[path] = FolderNamespace(self.files, path)
        return self._folders[path]

    def file(self, stem: str) -> str | None:
        """Return the first file that a path makes with one of the language's suffixes."""
        return next(filter(self.files.exists, (stem + n for n in self._rules.suffixes)), None)

    def package(self, folder: str) -> ModuleNamespace:
        return self.module(self.file(posixpath.join(folder, self._rules.index)), folder)

    def below(self, folder: str, name: str) -> ModuleNamespace | None:
        """Return a submodule: a folder with an index file, a file, or a bare folder."""
        stem = posixpath.join(folder, name)
        if self.file(posixpath.join(stem, self._rules.index)):
            return self.package(stem)
        if path := self.file(stem):
            return self.module(path, stem if self._rules.imports == "crate" else None)
        return self.package(stem) if f"{name}/" in self.files.listing(folder) else None
