"""Find the module that an import names, in the ways that languages have of doing so."""

import posixpath
import re
from functools import cached_property
from typing import TYPE_CHECKING

from codenat.semantics.answers import UNKNOWN, Absent, Answer, Basis, Namespace
from codenat.semantics.language_rules import rules_of
from codenat.semantics.module_namespaces import ModuleNamespace, NamespaceFactory
from codenat.semantics.modules import Import, Module
from codenat.semantics.paths import CRATE_ROOTS, ancestors, declarations_of, is_declarations, joined
from codenat.semantics.standard_library import standard_namespace
from codenat.sources.exclusions import is_test

if TYPE_CHECKING:
    from codenat.semantics.go_modules import GoModules
    from codenat.semantics.javascript_aliases import JavaScriptAliases

_DEEPEST_ROOT = 3  # Folders, as in packages/tool/src.
_MODULE_PARTS = 3  # Of a Go import's path, as in example.org/team/tool.
_OWN_CRATES = ("crate", "std", "core", "alloc", "proc_macro", "test")
_NPM_PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*")
_SCRIPT_METADATA = re.compile(r"(?m)^# /// script\s*$")


class Importer:
    """Finds the namespace that an import names, in the project or in a dependency."""

    def __init__(self, namespaces: NamespaceFactory) -> None:
        self._namespaces, self._files = namespaces, namespaces.files
        self._family, self._rules = namespaces.files.family, rules_of(namespaces.files.family)
        self._dependencies = namespaces.files.dependencies
        self._source_folders: dict[str, list[str]] = {}

    def find(self, module: Module, named: Import) -> Answer:
        """Return the module that an import names. The family's style of imports decides how."""
        match self._rules.imports:
            case "dotted":
                return self._python_module(module, named.module)
            case "path":
                return self._javascript_module(module, named.module)
            case "folder":
                return self._go_package(module, named.module)
            case "crate":
                return self._rust_module(module, named)
        return UNKNOWN

    def _installed(self, module: Module, name: str) -> str | None:
        """Return where a dependency is, if the project surely uses that copy."""
        return self._dependencies.find(module, name) if self._dependencies else None

    def _note_unread(self, module: Module, name: str) -> None:
        """Note that the project imports a dependency of which no copy can be read."""
        if self._dependencies and not module.is_installed:
            self._dependencies.unread.add(name)

    def _python_module(self, module: Module, name: str) -> Answer:
        """Find a Python module. `a.b` lies below a folder that is no package; `..a` is relative."""
        parts = [part for part in name.split(".") if part]
        if level := len(name) - len(name.lstrip(".")):
            above = ancestors(module.folder)[level - 1 : level]
            answer: Answer = self._namespaces.package(above[0]) if above else UNKNOWN
        else:
            answer = self._python_top_level(module, parts.pop(0)) if parts else UNKNOWN
        for number, part in enumerate(parts, 1):
            if isinstance(answer, ModuleNamespace):
                package, answer = answer, answer.submodule(part)
                # A module may put another in `sys.modules`, or spread over several folders.
                is_spread = package.member("__path__") and "__path__" in package.own_names
                if isinstance(answer, Absent):
                    is_plain = package.folder is not None and isinstance(
                        package.member(part), Absent
                    )
                    is_certain = is_plain and not is_spread and number == len(parts)
                    return Absent(package, Basis.MODULE) if is_certain else UNKNOWN
            else:
                return standard_namespace(self._family, name) or UNKNOWN
        return answer

    def _is_package(self, folder: str) -> bool:
        return bool(self._namespaces.file(posixpath.join(folder, self._rules.index)))

    def _python_top_level(self, module: Module, name: str) -> Answer:
        """Find the first part of a Python module's name, unless it could mean several things.

        It may be of the standard library, `near` (in a folder above the file), `far` (in another
        source folder of the project), or installed.
        """
        below, builtin = self._namespaces.below, standard_namespace(self._family, name)
        if module.is_installed:
            folder = None if builtin else self._installed(module, name)
            return builtin or (folder and below(folder, name)) or UNKNOWN
        roots = [
            root for root in ancestors(module.folder) if not root or not self._is_package(root)
        ]
        near = [namespace for root in roots if (namespace := below(root, name))]
        near = [namespace for namespace in near if namespace.module] or near
        # Python 2 looks beside the file first.
        beside = below(module.folder, name) if module.folder not in roots else None
        if builtin:
            is_hidden = any(rival and rival.module for rival in (*near, beside))
            return UNKNOWN if is_hidden else builtin
        if near and near[0].module:
            return near[0] if len(near) == 1 and beside in (None, near[0]) else UNKNOWN
        if len(far := self._source_folders_with(name)) == 1 and not beside:
            is_rivalled = self._dependencies and self._dependencies.has_release(module, name)
            return UNKNOWN if is_rivalled else below(far[0], name) or UNKNOWN
        if not far and not beside and (folder := self._installed(module, name)):
            is_apart = self._has_own_environment(module)
            return UNKNOWN if is_apart else below(folder, name) or UNKNOWN
        files = self._files
        if not (near or files.folders_with(f"{name}.py") or files.folders_with(f"{name}/")):
            self._note_unread(module, name)
        return near[0] if near and not far else UNKNOWN

    def project_module(self, folder: str, name: str) -> Answer:
        """Find a top-level Python module of the project's own, unless it could mean several."""
        if standard_namespace(self._family, name):
            return UNKNOWN
        near = [root for root in ancestors(folder) if not root or not self._is_package(root)]
        roots = {*near, *self._source_folders_with(name)}
        modules = [found for root in roots if (found := self._namespaces.below(root, name))]
        modules = [module for module in modules if module.module] or modules
        return modules[0] if len(modules) == 1 else UNKNOWN

    def _source_folders_with(self, package: str) -> list[str]:
        """Return the project's folders, such as `src`, that hold a top-level Python package."""
        if package not in self._source_folders:
            self._source_folders[package] = [
                folder
                for folder in self._files.folders_with(f"{package}/")
                if self._is_package(posixpath.join(folder, package))
                and not is_test(f"{folder}/")
                and not any(self._is_package(above) for above in ancestors(folder) if above)
                and folder.count("/") < _DEEPEST_ROOT
            ]
        return self._source_folders[package]

    def _has_own_environment(self, module: Module) -> bool:
        """Whether a file is a script that lists its own dependencies, as PEP 723 lets it."""
        if self._is_package(module.folder) or not len(module.stream.comments):
            return False
        return bool(_SCRIPT_METADATA.search(self._files.text(module.path)))

    @cached_property
    def _aliases(self) -> "JavaScriptAliases":
        from codenat.semantics.javascript_aliases import JavaScriptAliases

        return JavaScriptAliases(self._files)

    def _javascript_module(self, module: Module, name: str) -> Answer:
        """Find a JavaScript module: a relative path, whose suffix may be left out, or a package."""
        if not name.startswith("."):
            return self._javascript_package(module, name)
        path = self._javascript_file(module, joined(module.folder, name))
        return self._namespaces.module(path) if path else UNKNOWN

    def _javascript_file(self, module: Module, stem: str) -> str | None:
        """Return the file that a path means. Declarations import other declarations first."""
        base, suffix = posixpath.splitext(stem)
        declared = [*declarations_of(stem), f"{stem}.d.ts"] if is_declarations(module.path) else []
        path = next(filter(self._files.exists, (*declared, stem)), None)
        if not path:  # TypeScript names the file that it will compile to.
            path = self._namespaces.file(base if suffix in self._rules.suffixes else stem)
        if not path and not self._files.exists(joined(stem, "package.json")):
            index = posixpath.join(stem, self._rules.index)
            is_declared = declared and self._files.exists(f"{index}.d.ts")
            path = f"{index}.d.ts" if is_declared else self._namespaces.file(index)
        return path

    def _javascript_package(self, module: Module, name: str) -> Answer:
        """Find a module of Node.js or an installed package, unless the project redirects it."""
        builtin = standard_namespace(self._family, name.removeprefix("node:"))
        if name.startswith("node:"):
            return builtin or UNKNOWN
        is_own = not module.is_installed
        if is_own and self._aliases.may_redirect(module.folder, name):
            stem = None if builtin else self._aliases.target(module.folder, name)
            path = None if stem is None else self._javascript_file(module, stem)
            # Declarations that stand in for a package may show only a part of it.
            return self._namespaces.module(path) if path and not is_declarations(path) else UNKNOWN
        path = self._installed(module, name)
        if builtin:  # A bundler prefers a package of that name, and Node.js does not.
            return UNKNOWN if path else builtin
        if not path and _NPM_PACKAGE.fullmatch(name):
            self._note_unread(module, name)
        is_sure = path and (not is_own or self._aliases.are_known(module.folder))
        return self._namespaces.module(path) if is_sure else UNKNOWN

    @cached_property
    def _go_modules(self) -> "GoModules":
        from codenat.semantics.go_modules import GoModules

        return GoModules(self._files)

    def _go_package(self, module: Module, name: str) -> Answer:
        """Find a Go package, whose name is that of a module and then of a folder in it."""
        is_own = not module.is_installed
        if is_own and (folder := self._go_modules.folder_of(module.folder, name)) is not None:
            return self._namespaces.folder(folder)
        if builtin := standard_namespace(self._family, name):
            is_listed = not is_own or self._go_modules.is_within(
                module.folder, self._rules.standard_release
            )
            return builtin if is_listed else UNKNOWN
        if not (installed := self._installed(module, name)) and "." in name.partition("/")[0]:
            self._note_unread(module, "/".join(name.split("/")[:_MODULE_PARTS]))
        return self._namespaces.folder(installed) if installed else UNKNOWN

    def _crate_module(self, path: str) -> ModuleNamespace:
        """Return the Rust module of a file, with the folder that holds its submodules."""
        folder, name = posixpath.split(path)
        is_index = name in (*CRATE_ROOTS, "mod.rs")
        return self._namespaces.module(path, folder if is_index else path.removesuffix(".rs"))

    def _crate_root(self, folder: str) -> ModuleNamespace | None:
        roots = [name for name in CRATE_ROOTS if name in self._files.entries_named(folder, name)]
        return self._crate_module(posixpath.join(folder, roots[0])) if len(roots) == 1 else None

    def _rust_module(self, module: Module, named: Import) -> Answer:
        """Find a Rust module by its path from the crate, the parent, the file or another crate."""
        first, *parts = re.split(r"::|\.", named.module)
        current = self._crate_module(module.path)
        answer: Answer | None
        if first == "crate" and "/bin/" not in f"/{module.path}":
            answer = next(filter(None, map(self._crate_root, ancestors(module.folder))), None)
        elif first in ("self", "super") and named.scope:
            answer = None  # It may stand in an inline module.
        elif first == "super":
            above = posixpath.dirname(current.folder or "")
            answer = self._crate_root(above) or self._namespaces.below(*posixpath.split(above))
        elif first == "self":
            answer = current
        elif first in current.own_names:
            answer = current.member(first)
        else:
            path = self._installed(module, first) if first else None
            answer = self._crate_module(path) if path else None
            if not path and named.member and first.islower() and first not in _OWN_CRATES:
                self._note_unread(module, first)
        for part in parts:
            answer = answer.member(part) if isinstance(answer, Namespace) else None
        return answer if isinstance(answer, Namespace) else UNKNOWN
