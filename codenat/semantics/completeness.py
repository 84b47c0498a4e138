"""Whether the resolver sees all that the language would, where it finds a name absent.

If it does, the name cannot be right, whatever was meant. If not, only a near miss means much.
"""

import posixpath

from codenat.semantics.answers import Namespace
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.files import Files
from codenat.semantics.module_namespaces import FolderNamespace
from codenat.semantics.modules import Module
from codenat.semantics.paths import ancestors, is_declarations, joined
from codenat.sources.languages import containers

_MANIFESTS = {"folder": "go.mod", "crate": "Cargo.toml"}
_MAKES_GO = (".proto", ".y", ".templ", ".qtpl", ".thrift", ".graphqls", ".sql")
_INCLUDES = ("include", "include_proto")


def sees_everything(files: Files, module: Module, token: int, owner: Namespace | None) -> bool:
    """Whether nothing that the resolver does not read may define the name at a token.

    `owner` is None for a bare name. What is not read: C's macros, the annotations of Java and C#,
    generated code, Ruby's other libraries, and the globals of another script.
    """
    style = module.rules.imports
    if style in _MANIFESTS and not _has_manifest(files, module):
        return False  # Another build system may bring in more files.
    match style:
        case "path" if owner:  # Declarations may import the types of a script's comments.
            return not is_declarations(module.path)
        case "path":
            is_module = bool(module.imports or module.exports) and not module.container
            return is_module and not has_auto_imports(files, module.folder)
        case "crate":
            return _is_plain_rust(module, token, owner)
        case "folder":
            return not _may_be_generated(files, _package_of(module, owner))
    return not (module.language.compiled or module.rules.reopened)


def has_auto_imports(files: Files, folder: str) -> bool:
    """Whether a package at or above a folder depends on a tool that writes its imports."""
    kinds = filter(None, (language.container for language in containers().values()))
    tools = {tool for kind in kinds for tool in kind.auto_imports}
    paths = (joined(above, "package.json") for above in ancestors(folder))
    manifests = files.texts(list(filter(files.exists, paths))).values()
    return any(f'"{tool}"' in text for text in manifests for tool in tools)


def _has_manifest(files: Files, module: Module) -> bool:
    name = _MANIFESTS[module.rules.imports]
    return any(files.exists(joined(folder, name)) for folder in ancestors(module.folder))


def _is_plain_rust(module: Module, token: int, owner: Namespace | None) -> bool:
    """Whether no macro can have bound or included a name, and no `#[path]` moved its module."""
    if owner:
        named = module.import_at.get(token)
        return not (named and "super" in named.module)
    first = module.stream.scopes.first.item(module.function_around(token))
    is_first = not module.stream.spelled(module.spelling(token))[first:token].any()
    return is_first and set(_INCLUDES).isdisjoint(module.stream.words)


def _package_of(module: Module, owner: Namespace | None) -> str | None:
    """Return the folder of the Go package that lacks a name, unless that is a standard one."""
    if isinstance(owner, FolderNamespace):
        return owner.folder
    if isinstance(owner, ClassNamespace):
        return owner.module.folder
    return None if owner else module.folder


def _may_be_generated(files: Files, folder: str | None) -> bool:
    """Whether a Go package of the project may have generated files that git does not list."""
    if folder is None or posixpath.isabs(folder):
        return False
    names = files.listing(folder)
    if any(name.endswith(_MAKES_GO) or name == ".gitignore" for name in names):
        return True
    texts = files.texts([joined(folder, name) for name in names if name.endswith(".go")])
    return any("//go:generate" in text for text in texts.values())
