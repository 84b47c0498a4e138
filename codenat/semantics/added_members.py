"""Members that a module or a class may have, although the files that define it show none."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from codenat.semantics.answers import Namespace
from codenat.semantics.class_namespaces import ClassNamespace, without_super
from codenat.semantics.files import Files
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.paths import CRATE_ROOTS

_DECLARED_MODULE = re.compile(
    r"""(?ms)^([ \t]*)declare\s+module\s+["']([^"']+)["'](?:\s*\{(.*?)(?:^\1\}|\Z))?"""
)
_IS_MODULE = re.compile(r"(?m)^(?:import|export)\b")
_DEEPEST_MODULE = 8  # Folders. A link may lead in a circle.


class AddedMembers:
    """Looks for a missing member in the places from which each language can add one.

    This may read a whole dependency, so it is asked only about a name that seems absent.
    """

    def __init__(self, files: Files) -> None:
        self._files = files

    def may_define(self, module: Module, namespace: Namespace, name: str) -> bool:
        """Whether a member that a module uses, and that a namespace lacks, may exist after all."""
        paths = list(dict.fromkeys(_paths_of(namespace)))
        installed = [path for path in paths if posixpath.isabs(path)]
        match self._files.family:
            case "javascript":
                dependencies = self._files.dependencies
                return self._is_declared(installed, name) or any(
                    dependencies and dependencies.spells(module, path, name) for path in installed
                )
            case "ruby" if installed and self._files.dependencies:
                return self._files.dependencies.spells(module, installed[0], name)
            case "rust":
                roots = (path for path in paths if posixpath.basename(path) in CRATE_ROOTS)
                is_module = isinstance(namespace, ModuleNamespace)
                return is_module and any(self._exports_macro(root, name) for root in roots)
            case "python":  # A stub may tell of members that are made at run time.
                stubs = self._files.modules(
                    [f"{path}i" for path in installed if self._files.exists(f"{path}i")]
                )
                return any(name in stub.stream.words for stub in stubs)
        return False

    @cached_property
    def _module_declarations(self) -> list[tuple[str, str, bool]]:
        """The name and body of each `declare module` in the project, and whether it augments.

        One that stands in a file with no import or export replaces the module instead.
        """
        files = self._files
        paths = set(files.paths(IndexKey.USES, "declare")).intersection(
            files.paths(IndexKey.USES, "module")
        )
        paths.update(
            path
            for path in files.declaration_files()
            if not (files.is_read(path) or "node_modules/" in path)
        )
        return [
            (match[2], match[3] or "", bool(_IS_MODULE.search(text)))
            for text in files.texts(sorted(paths)).values()
            for match in _DECLARED_MODULE.finditer(text)
        ]

    def _is_declared(self, installed: list[str], name: str) -> bool:
        """Whether a `declare module` of the project has a name, or replaces its package."""
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        for declared, body, is_augmentation in self._module_declarations:
            is_replaced = not is_augmentation and any(f"/{declared}/" in path for path in installed)
            if is_replaced or word.search(body):
                return True
        return False

    def _exports_macro(self, root: str, name: str) -> bool:
        """Whether a crate may have a macro, which stands at its root wherever it is defined."""
        files, folder = self._files, posixpath.dirname(root)
        if posixpath.isabs(root):
            paths = list(self._sources_below(folder))
        else:
            paths = files.paths(IndexKey.USES, name)
        macro = re.compile(rf"(?:macro_rules\s*!\s*|proc_macro_derive\s*\(\s*){re.escape(name)}\b")
        return any(map(macro.search, files.texts(paths).values()))

    def _sources_below(self, folder: str, depth: int = 0) -> Iterator[str]:
        for name in sorted(self._files.listing(folder)):
            if name.endswith(".rs"):
                yield f"{folder}/{name}"
            elif name.endswith("/") and depth < _DEEPEST_MODULE:
                yield from self._sources_below(f"{folder}/{name[:-1]}", depth + 1)


def _paths_of(namespace: Namespace) -> Iterator[str]:
    """Yield the files from which a namespace takes its members."""
    owner = without_super(namespace)
    parts: list[Namespace | None] = [owner]
    if isinstance(owner, ClassNamespace):
        parts = owner.lineage()
    elif isinstance(owner, ModuleNamespace):
        parts = owner.sources()
    return (part.place[0] for part in parts if part and part.place)
