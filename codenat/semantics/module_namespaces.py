"""The members of a module or a package: what a file or a folder gives to those who import it."""

import posixpath
import re
from collections.abc import Collection
from functools import cached_property, lru_cache

from codenat.semantics.answers import UNKNOWN, Absent, Answer, ImportResolver, Namespace, is_found
from codenat.semantics.files import Files
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.standard_library import standard_namespace
from codenat.semantics.top_level_names import shared_rows
from codenat.syntax.tables import Flag, ScopeFlag

WHOLE, DEFAULT = "=", "default"
"""The exports that stand for a module's whole value, and for its default."""
EXPORT_LIST = "__all__"
"""The variable in which a Python module lists its names."""
_EVERY_MODULE = {"dotted": "types._Module", "path": ".Object.prototype"}
"""The line of `standard.txt` with the members that any module has, by the style of imports."""
_MOST_WILDCARDS = 200
_MAIN_FILE = re.compile(
    r"/.*/(?:node_modules/(?:@types/)?((?:@[^/]+/)?[^/]+)/(?:(?:dist|lib|types)/)*index\.d\.\w+"
    r"|([^/]+?)(?:-\d+\.\d[^/]*)?/src/lib\.rs)"
)
"""The main file of an installed package or crate, which goes by the package's name."""


class ModuleNamespace(Namespace):
    """A module: a file, a folder of submodules, or both.

    A file that cannot be read may hold anything.
    """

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
        """The rows of each name that the file itself gives to importers."""
        if not self.module:
            return {}
        return self.module.exports if self._rules.imports == "path" else self.module.names_in(0)

    @cached_property
    def whole_value(self) -> Definition | None:
        """The one value that the module is, as after `module.exports = f`.

        An object literal that only lists the module's members does not count.
        """
        if not self.module or WHOLE not in self.own_names:
            return None
        value = Definition(self.module, self.own_names[WHOLE])
        is_list = len(value.rows) == 1 and self.module.spelling(value.value.start) == "{"
        return None if is_list else value

    @property
    def _is_open(self) -> bool:
        """Whether the module may have members that it does not show."""
        module = self.module
        if not module or module.is_broken or self.whole_value:
            return True
        if module.stream.scopes.flags[0] & ScopeFlag.DYNAMIC_MEMBERS:
            return True
        is_empty = not (self.own_names or module.wildcards)  # Then it is there to be filled in.
        return is_empty and (self._rules.imports == "path" or not self.submodules())

    def sources(self) -> list[Namespace | None]:
        """Return the module, and all that it takes every name from. None is an unknown one."""
        sources: list[Namespace | None] = [self]
        for namespace in sources:  # The list grows as it is read.
            if len(sources) > _MOST_WILDCARDS:
                return [*sources, None]
            if not (isinstance(namespace, ModuleNamespace) and namespace.module):
                continue
            for named in namespace.module.wildcards:
                is_passed_on = self._rules.imports != "path" or named.flags & Flag.EXPORTED
                if is_passed_on and not named.scope:
                    answer = self._model.imported_module(namespace.module, named)
                    source = answer if isinstance(answer, Namespace) else None
                    if source not in sources:
                        sources.append(source)
        return sources

    def submodule(self, name: str) -> Answer:
        """Look a name up among the files and folders of the module's folder."""
        if self.folder is None:
            return Absent(self)
        if namespace := self._namespaces.below(self.folder, name):
            return namespace
        # It may be compiled from another language.
        entries = self._files.entries_named(self.folder, name)
        is_built = any(entry.startswith(f"{name}.") for entry in entries)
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
        names = set(self.submodules())
        for namespace in filter(None, self.sources()):
            names.update(
                namespace.own_names if isinstance(namespace, ModuleNamespace) else namespace.names()
            )
        return names - {WHOLE}

    def submodules(self) -> list[str]:
        """Return the names of the modules in the module's folder."""
        listing = () if self.folder is None else self._files.listing(self.folder)
        ends = ("/", *self._rules.suffixes)
        names = (entry.rstrip("/").partition(".")[0] for entry in listing if entry.endswith(ends))
        return [name for name in names if name and name != self._rules.index]


class FolderNamespace(Namespace):
    """A package whose files share their top level, as in Go."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files, self.folder = files, folder
        self.title = posixpath.basename(folder)
        suffixes = tuple(rules_of(files.family).suffixes)
        names = sorted(name for name in files.listing(folder) if name.lower().endswith(suffixes))
        self._paths = [posixpath.join(folder, name) for name in names]
        self._is_in_project = not posixpath.isabs(folder)

    def _defined(self, module: Module, name: str) -> list[Definition]:
        """Return a file's definitions of a name that belong to the package."""
        definition = module.member(0, name)
        return shared_rows(definition) if definition else []

    def member(self, name: str) -> Answer:
        paths = self._paths
        if self._is_in_project:
            paths = sorted(set(paths).intersection(self._files.paths(IndexKey.DECLARES, name)))
        definitions = [
            row for module in self._files.modules(paths) for row in self._defined(module, name)
        ]
        if definitions:  # Each platform may have its own.
            return definitions[0] if len(definitions) == 1 else UNKNOWN
        return UNKNOWN if self._is_open else Absent(self)

    @cached_property
    def _is_open(self) -> bool:
        modules = list(self._files.modules(self._paths))
        are_all_read = modules and len(modules) == len(self._paths)
        return not are_all_read or any(module.is_broken for module in modules)

    def names(self) -> Collection[str]:
        return self._names

    @cached_property
    def _names(self) -> set[str]:
        modules = self._files.modules(self._paths)
        return {
            name for module in modules for name in module.names_in(0) if self._defined(module, name)
        }


class NamespaceFactory:
    """Makes the namespace of each file and folder once."""

    def __init__(self, model: ImportResolver, files: Files) -> None:
        self._model, self.files, self._rules = model, files, rules_of(files.family)
        self._modules: dict[tuple[str | None, str | None], ModuleNamespace] = {}
        self._folders: dict[str, FolderNamespace] = {}
        self.file, self.below = lru_cache(None)(self._file), lru_cache(None)(self._below)

    def module(self, path: str | None, folder: str | None = None) -> ModuleNamespace:
        """Return the module that has a file, a folder of submodules, or both."""
        if (path, folder) not in self._modules:
            self._modules[path, folder] = ModuleNamespace(self._model, self, path, folder)
        return self._modules[path, folder]

    def folder(self, path: str) -> FolderNamespace:
        """Return the package that all the files of a folder make together."""
        if path not in self._folders:
            self._folders[path] = FolderNamespace(self.files, path)
        return self._folders[path]

    def _file(self, stem: str) -> str | None:
        """Return the first file that a path makes with one of the language's suffixes."""
        paths = (stem + suffix for suffix in self._rules.suffixes)
        return next(filter(self.files.exists, paths), None)

    def package(self, folder: str) -> ModuleNamespace:
        """Return the module that a folder is, with its index file if it has one."""
        return self.module(self.file(posixpath.join(folder, self._rules.index)), folder)

    def _below(self, folder: str, name: str) -> ModuleNamespace | None:
        """Return a submodule: a folder with an index file, a file, or a bare folder."""
        entries, stem = self.files.entries_named(folder, name), posixpath.join(folder, name)
        if not entries:
            return None
        if self.file(posixpath.join(stem, self._rules.index)):
            return self.package(stem)
        if path := self.file(stem):
            return self.module(path, stem if self._rules.imports == "crate" else None)
        return self.package(stem) if f"{name}/" in entries else None
