"""Find a name absent because it stands nowhere in the code that might provide it.

That works where a namespace cannot be listed: in a Python module that loads its names lazily or
differs by platform, in a PHP namespace, and for a Rust type, to which any trait may add.
"""

import posixpath
import re
from collections.abc import Collection
from typing import Protocol

from codenat.semantics.answers import UNKNOWN, Absent, Answer, Basis, Namespace, Receiver
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.files import MOST_FILES, Files
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Import, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import as_strings
from codenat.semantics.spans import chain_start
from codenat.semantics.standard_library import StandardNamespace, standard_globals, standard_words
from codenat.semantics.top_level_names import dotted

_FEWEST_LISTED = 70  # Names. A standard module with fewer has only those that all modules have.
_FILLED_IN = ("__main__", "builtins", "__builtin__", "site")
_LIST_OF_NAMES = re.compile(r"(?i)__all__|import_structure|lazy")
_STANDARD_CRATES = ("std", "core", "alloc")
_UNLISTED_MODULES = ("arch", "simd", "os")
_PLAIN_ATTRIBUTES = """derive repr non_exhaustive must_use allow doc cfg cfg_attr deprecated serde
    Debug Clone Copy Default PartialEq Eq PartialOrd Ord Hash Serialize Deserialize Error"""
_MAKES_NAMES = ("paste", "concat_idents", "OUT_DIR", "include", "include_proto")


class UnlistedNamespace(Namespace):
    """A namespace of which no more is known than its title, and perhaps some of its names."""

    def __init__(self, title: str, names: Collection[str] = ()) -> None:
        self.title, self._names = title, names

    def member(self, name: str) -> Answer:
        return UNKNOWN

    def names(self) -> Collection[str]:
        return self._names


class Owners(Protocol):
    """What the search asks of the `SemanticModel`."""

    files: Files

    def owner(self, module: Module, token: int) -> Receiver | None: ...


def absent_by_search(model: Owners, module: Module, token: int) -> Answer:
    """Return `Absent` for an unresolved member or import that nothing provides, else `UNKNOWN`."""
    files, name, named = model.files, module.spelling(token), module.import_at.get(token)
    if named and token != named.member_token:
        return UNKNOWN
    owner = None
    if module.rules.imports == "crate":
        owner = _rust_owner(model, module, token)
    elif module.rules.shared_variables and named:
        owner = _php_namespace(files, module, named)
    elif module.rules.imports == "dotted" and (source := model.owner(module, token)):
        owner = source if _module_lacks(files, module, source.namespace, name) else None
    if not owner or module.stream.unparsed.item(token) or module.damage.doubtful.item(token):
        return UNKNOWN
    return Absent(*owner)


def _loads_lazily(files: Files, package: Module) -> bool:
    """Whether a Python module serves its names on demand, from a list that it has somewhere."""
    words = package.stream.words
    is_declared = "TYPE_CHECKING" in words and any(map(_LIST_OF_NAMES.search, words))
    if is_declared or files.exists(f"{package.path}i"):
        return not {"__getattr__", "modules"}.isdisjoint(words)
    if not (fallback := package.member(0, "__getattr__")):
        return False
    if fallback.body <= 0:
        return "attach" in words  # That of `lazy_loader`.
    scopes = package.stream.scopes
    tokens = range(scopes.first.item(fallback.body), scopes.stop.item(fallback.body))
    body = set(map(package.spelling, tokens))
    has_table = not body.isdisjoint(("in", "==", "[", "get"))
    return "raise" in body and has_table and body.isdisjoint(("startswith", "endswith"))


def _takes_foreign_names(package: Module) -> bool:
    """Whether a Python module may have names or submodules from outside its own package."""
    sources = (named.module.partition(".")[0] for named in package.wildcards)
    is_spread = bool(package.member(0, "__path__")) or package.is_broken
    return is_spread or any(
        source and f"/{source}/" not in f"/{package.path}" for source in sources
    )


def _module_lacks(files: Files, module: Module, namespace: Namespace, name: str) -> bool:
    """Whether the package of a Python module has no such word, and no such file."""
    if name.startswith("_") or files.paths(IndexKey.SETS, name):
        return False
    if isinstance(namespace, StandardNamespace):  # Each platform has constants of its own.
        is_listed = len(namespace.names()) >= _FEWEST_LISTED and namespace.key not in _FILLED_IN
        is_unheard_of = not name.isupper() and name not in standard_words(files.family)
        return is_listed and is_unheard_of and not (namespace.is_class or _is_quoted(files, name))
    package = namespace.module if isinstance(namespace, ModuleNamespace) else None
    if not package or name in package.stream.words or not _loads_lazily(files, package):
        return False
    if _takes_foreign_names(package):
        return False
    if package.is_installed:
        dependencies = files.dependencies
        return bool(dependencies and not dependencies.spells(module, package.path, name))
    if files.entries_named(package.folder, name):
        return False
    is_defined = _is_quoted(files, name) or files.paths(IndexKey.DECLARES, name)
    return not (is_defined or name in files.text(package.path))


def _is_quoted(files: Files, name: str) -> bool:
    return any(files.paths(IndexKey.USES, string) for string in as_strings(name))


def _php_namespace(files: Files, module: Module, named: Import) -> Receiver | None:
    """Return the namespace of an import, if it has a folder and no file has the imported name."""
    package, name, dependencies = dotted(named.module), named.member or "", files.dependencies
    if not package or files.paths(IndexKey.DECLARES, name) or "class_exists" in module.stream.words:
        return None
    if dependencies and (installed := dependencies.find(module, f"{package}.")):
        folders = [installed]
    else:
        last = package.rpartition(".")[2]
        folders = [posixpath.join(above, last) for above in files.folders_with(f"{last}/")]
        folders = [folder for folder in folders if _holds_namespace(files, folder, package)]
    names = [entry.partition(".")[0].rstrip("/") for at in folders for entry in files.listing(at)]
    if not folders or name in names or name[:1].islower():
        return None
    if dependencies and dependencies.spells(module, "", name):
        return None
    return Receiver(UnlistedNamespace(named.module, names), Basis.MODULE)


def _holds_namespace(files: Files, folder: str, package: str) -> bool:
    paths = [posixpath.join(folder, name) for name in sorted(files.listing(folder))]
    first = next(files.modules(paths), None)
    return bool(first and dotted(first.stream.package) == package)


def _rust_owner(model: Owners, module: Module, token: int) -> Receiver | None:
    """Return the type or module of a Rust name that no crate defines, the project's included."""
    files, name, dependencies = model.files, module.spelling(token), model.files.dependencies
    if not dependencies or name in standard_words(files.family) or name.isdigit():
        return None
    if files.paths(IndexKey.DEFINES, name):
        return None
    owner = shown = model.owner(module, token)
    if not owner and (path := _standard_path(module, token)):
        owner = shown = Receiver(UnlistedNamespace(path), Basis.MODULE)
    if not owner and module.spelling(token + 1) == "(":
        owner = _source_of_chain(model, module, token)
        title = f"{module.spelling(module.callee_before.get(token - 2, token - 2))}(…)"
        shown = Receiver(UnlistedNamespace(title), Basis.CONSTRUCTED)
    if not owner or _is_named_in_project(files, name) or _imports_unread_crate(files, module):
        return None
    home = getattr(owner.namespace, "module", None)
    if isinstance(owner.namespace, ModuleNamespace | ClassNamespace) and (
        not home or not set(_MAKES_NAMES).isdisjoint(home.stream.words)
    ):
        return None
    if isinstance(owner.namespace, ClassNamespace) and _is_derived(owner.namespace):
        return None
    return None if dependencies.spells(module, home.path if home else "", name) else shown


def _imports_unread_crate(files: Files, module: Module) -> bool:
    """Whether a file takes names from a crate that is neither the project's nor installed."""
    roots = {re.split(r"::|\.", named.module)[0] for named in module.all_imports()}
    roots -= {"", "crate", "self", "super", *_STANDARD_CRATES}
    return any(
        root.islower()
        and not (module.defines(root) or files.folders_with(f"{root.replace('_', '-')}/"))
        and not (files.dependencies and files.dependencies.find(module, root))
        for root in roots
    )


def _source_of_chain(model: Owners, module: Module, token: int) -> Receiver | None:
    """Return the library's type or module whose call begins a chain of calls up to a token."""
    while module.spelling(token - 1) == "." and module.spelling(token - 2) in (")", "?"):
        closer = token - 2 - (module.spelling(token - 2) == "?")
        token = module.callee_before.get(closer, -1)
        if not module.is_word(token) or module.spelling(token + 1) != "(":
            return None  # With type arguments, it may return one of the project's types.
        if path := _standard_path(module, token):
            return Receiver(UnlistedNamespace(path), Basis.MODULE)
        if owner := model.owner(module, token):
            home = getattr(owner.namespace, "module", None)
            return owner if home and home.is_installed else None
    return None


def _standard_path(module: Module, token: int) -> str:
    """Return the path before a name, if that leads into Rust's standard library."""
    if named := module.import_at.get(token):
        path = named.module.replace(".", "::")
    elif module.spelling(token - 1) == "::" and (first := chain_start(module, token)) >= 0:
        path = "".join(map(module.spelling, range(first, token - 1)))
        imports = module.imports.get(module.stream.binding.item(first), [])
        if module.stream.binding.item(first) >= 0:
            path = f"{imports[0].module}::{path}".replace(".", "::") if imports else ""
        elif path[0].isupper() and path != "Self" and not module.wildcards:
            return path if path in standard_globals(module.language.family).names() else ""
    else:
        return ""
    parts = path.split("::")
    is_listed = parts[0] in _STANDARD_CRATES and set(_UNLISTED_MODULES).isdisjoint(parts)
    return path if is_listed and "(" not in path else ""


def _is_named_in_project(files: Files, name: str) -> bool:
    """Whether a name stands anywhere but as a member or an import, as in a macro's call."""
    paths = files.paths(IndexKey.USES, name)
    return len(paths) > MOST_FILES or any(
        not (
            other.is_qualified(token)
            or token in other.import_at
            or other.stream.binding[token] >= 0
        )
        or other.spelling(token - 1) in ("fn", "as")
        for other in files.modules(paths)
        for token in other.stream.spelled(name).nonzero()[0].tolist()
    )


def _is_derived(namespace: ClassNamespace) -> bool:
    """Whether a Rust type has an attribute whose macro may give it methods."""
    if not (definition := namespace.definition):
        return True
    module, token = namespace.module, definition.token
    first = max(token - 1, 0)
    while first and module.spelling(first - 1) not in (";", "}", "{"):
        first -= 1
    heading = " ".join(map(module.spelling, range(first, token)))
    derived = " ".join(re.findall(r"derive \(([^)]*)", heading))
    macros = re.findall(r"(\w+) (?!::)", derived) + re.findall(r"# \[ (\w+)", heading)
    return not set(macros).issubset(_PLAIN_ATTRIBUTES.split())
