"""Read a file's imports, and write a new one in their style."""

import posixpath

from codenat.detect.results import MissingImport
from codenat.semantics.files import Files
from codenat.semantics.module_namespaces import DEFAULT, WHOLE
from codenat.semantics.modules import Definition, Import, Module
from codenat.semantics.paths import ancestors
from codenat.semantics.standard_library import standard_namespace
from codenat.syntax.stream import Role

_COMPILED_TO = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}


def imports_of(module: Module) -> list[Import]:
    """Return a file's imports, in order."""
    imports = module.all_imports()
    return sorted(imports, key=lambda named: max(named.last_token, named.member_token))


def _is_required(module: Module, named: Import) -> bool:
    """Whether an import is a call of `require`."""
    return module.spelling(named.last_token - 1) == "("


def is_commonjs(module: Module) -> bool:
    """Whether a JavaScript file loads modules with `require`."""
    words = module.stream.words
    is_modern = module.language.compiled or "import" in words or "export" in words
    is_script = "require" not in words and "exports" not in words
    return module.rules.imports == "path" and not is_modern and not is_script


def is_plain_import(binding: Definition) -> bool:
    """Whether a name's one definition is an import that is always run, and binds a value."""
    module, stream = binding.module, binding.module.stream
    if binding.role != Role.IMPORT or len(binding.rows) > 1 or binding.scope:
        return False
    if not (imports := module.imports.get(binding.rows[0])):
        return False
    if module.rules.imports == "dotted":
        first = stream.on_line(stream.line.item(imports[0].last_token))[0]
        is_whole = imports[0].member or not module.is_qualified(binding.token + 2)
        return stream.position(stream.start.item(first))[1] == 1 and bool(is_whole)
    opening = next(
        (token for token in range(binding.token, -1, -1) if module.spelling(token) == "import"), -1
    )
    is_type = "type" in (module.spelling(opening + 1), module.spelling(binding.token - 1))
    return not is_type and (module.rules.imports != "crate" or _is_unconditional(binding))


def _is_unconditional(binding: Definition) -> bool:
    """Whether no attribute, such as Rust's `#[cfg(test)]`, stands before a `use`."""
    spelling = binding.module.spelling
    opening = next((token for token in range(binding.token, -1, -1) if spelling(token) == "use"), 0)
    return spelling(opening - 1) != "]"


def _relative(path: str, module: Module) -> str:
    """Return a path as a JavaScript file would import it, such as `../shop`."""
    relative = posixpath.relpath(f"/{path}", f"/{module.folder}")
    return relative if relative.split("/")[0] in (".", "..") else f"./{relative}"


def _dotted(path: str, files: Files) -> str:
    """Name a Python file or folder from the folder above its outermost package."""
    folders = ancestors(posixpath.dirname(path))
    root = next(
        (folder for folder in folders if not files.exists(posixpath.join(folder, "__init__.py"))),
        "",
    )
    return posixpath.splitext(path[len(root) :])[0].strip("/").replace("/", ".")


def moved_import(binding: Definition, module: Module) -> MissingImport | None:
    """Return another file's import, as this one would have to write it."""
    other, style = binding.module, module.rules.imports
    if not (imports := other.imports.get(binding.rows[0])):
        return None
    path, member = imports[0].module, imports[0].member
    if style == "path":
        if member in (None, DEFAULT) and _is_required(other, imports[0]) != is_commonjs(module):
            return None
        if path.startswith(".") and other.folder != module.folder:
            path = _relative(posixpath.join(other.folder, path), module)
    elif style == "dotted" and path.startswith(".") and other.folder != module.folder:
        base = posixpath.join(other.folder, "../" * (len(path) - len(path.lstrip(".")) - 1))
        steps = _relative(posixpath.join(base, *path.lstrip(".").split(".")), module).split("/")
        path = "." * (1 + steps.count("..")) + ".".join(step for step in steps if step.strip("."))
    elif style == "crate" and path.startswith(("self", "super")) and other.path != module.path:
        return None
    return MissingImport(binding.name, path, member)


def import_of(definition: Definition, module: Module, files: Files) -> MissingImport | None:
    """Return the import by which a file would reach another's top-level definition."""
    other, name = definition.module, definition.name
    if module.rules.imports == "dotted":
        return MissingImport(name, _dotted(other.path, files).removesuffix(".__init__"), name)
    if module.rules.imports != "path":
        return None
    stem, suffix = posixpath.splitext(other.path)
    paths = [named.module for named in imports_of(module) if named.module.startswith(".")]
    suffixes = {posixpath.splitext(path)[1] for path in paths} & {*module.rules.suffixes}
    # Node finds no ES module without its suffix.
    if suffixes or not (paths or module.language.compiled or is_commonjs(module)):
        stem += suffix if suffix in suffixes else _COMPILED_TO.get(suffix, suffix)
    for export, member in ((DEFAULT, DEFAULT), (WHOLE, None)):
        rows = other.exports.get(export)
        if rows and [other.spelling(token) for token in Definition(other, rows).value] == [name]:
            is_written_so = (member is None) == is_commonjs(module)
            return MissingImport(name, _relative(stem, module), member) if is_written_so else None
    return MissingImport(name, _relative(stem, module), name) if name in other.exports else None


def _in_javascript(missing: MissingImport, module: Module) -> str | None:
    name, path, member = missing
    words, imports = module.stream.words, imports_of(module)
    is_script = not {"import", "export"}.intersection(words) and not module.language.compiled
    if is_script and not is_commonjs(module) and not module.path.endswith(".mjs"):
        return None
    if any(named.module.startswith("node:") for named in imports) and path.isidentifier():
        path = f"node:{path}" if standard_namespace(module.language.family, path) else path
    strings = [module.spelling(named.last_token) for named in imports] or words
    quote = next((word[0] for word in strings if word[0] in "'\""), '"')
    path, end = f"{quote}{path}{quote}", ";" * (";" in words)
    if imports:
        last = imports[0].last_token + _is_required(module, imports[0])
        end = ";" * (module.spelling(last + 1) == ";")
    if is_commonjs(module):
        pattern = name if member == name else f"{member}: {name}"
        return f"const {f'{{ {pattern} }}' if member else name} = require({path}){end}"
    clause = f"{{ {name} }}" if member == name else f"{{ {member} as {name} }}"
    clause = name if member == DEFAULT else clause if member else f"* as {name}"
    return f"import {clause} from {path}{end}"


def import_statement(missing: MissingImport, module: Module) -> str | None:
    """Return an import as a statement, unless the file can take none."""
    name, path, member = missing
    alias = f" as {name}" * (name != (member or path.partition(".")[0]))
    match module.rules.imports:
        case "dotted":
            return f"from {path} import {member}{alias}" if member else f"import {path}{alias}"
        case "path":
            return _in_javascript(missing, module)
        case "folder":
            return f'import {f"{name} " * (name not in path.split("/")[-2:])}"{path}"'
        case "crate" if path and member:
            return f"use {path}::{member}{alias};"
        case "package" if module.language.family == "java" and member:
            return f"import {'static ' * name[0].islower()}{path}.{member};"
    return None
