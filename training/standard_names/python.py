"""Python's names: the union of several releases of typeshed, and of CPython's own library."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .table import CLASS, GLOBAL, OPEN, Table, included, new_table, words

SKIPPED = words("""
    Tkinter distutils encodings idlelib lib2to3 msilib pydoc_data test tkinter turtle turtledemo
""")
# Their members depend on the platform or the build, or are set from outside.
OPEN_KEYS = words("""
    __main__ argparse.Namespace builtins.type builtins.super ctypes curses enum.Enum errno fcntl
    locale mmap nt optparse.Values posix pyexpat.errors pyexpat.model readline resource select
    signal site socket ssl sys syslog termios threading.local tty types.ModuleType
    types.SimpleNamespace types.FunctionType typing.Any typing.NamedTuple winreg msvcrt
    logging.LogRecord sqlite3 sqlite3.dbapi2 multiprocessing faulthandler
    selectors.DefaultSelector ssl.SSLContext
""")
# They look dynamic, but the stubs list all that they generate.
CLOSED_KEYS = words("""
    concurrent.futures datetime hashlib inspect io os re typing typing.Protocol unittest
    urllib.parse xml.etree.ElementTree
""")
GLOBALS = """
    WindowsError _ __annotate__ __annotations__ __build_class__ __builtins__ __cached__ __class__
    __debug__ __dict__ __doc__ __file__ __import__ __loader__ __module__ __name__ __package__
    __path__ __qualname__ __spec__ copyright credits exit help license quit reveal_locals
    reveal_type True False None __classdict__ __conditional_annotations__ __firstlineno__
    __lazy_import__
"""
MODULE = "types._Module"
ABSTRACT = "register _abc_impl _abc_registry _abc_cache __abstractmethods__"
# What the interpreter provides and the stubs leave out.
EXTRAS = {
    MODULE: "__all__ __builtins__ __cached__ __file__ __loader__ __package__ __path__ __spec__ "
    "__version__ __warningregistry__",
    "builtins.OSError": "characters_written",
    "builtins.complex": "__getnewargs__",
    "builtins.float": "__getformat__",
    "builtins.property": "__set_name__",
    "datetime.date": "__rsub__",
    "dis": "main",
    # Widely used packages add these.
    "logging.Logger": "trace success verbose notice spam info_once warning_once warning_advice",
    "sys": "frozen importers oxidized pypy_version_info pypy_translation_info real_prefix "
    "gettotalrefcount getobjects getcounts setdefaultencoding setappdefaultencoding pydebug",
    "re.Pattern": "scanner",
    "socket.socket": "__del__ _accept",
    "builtins.object": "__weakref__ __slots__ __lt__ __le__ __gt__ __ge__ __class_getitem__ "
    "__firstlineno__ __static_attributes__",
    "typing.Generic": "() __orig_bases__ __orig_class__ __parameters__ _is_protocol",
    "typing.Protocol": f"() +typing.Generic _is_runtime_protocol __protocol_attrs__ {ABSTRACT}",
}
DYNAMIC_MODULE = re.compile(r"globals\(\)(\[|\.update)|= globals\(\)|\._convert_\(|global_enum")
DYNAMIC_CLASS = re.compile(
    r"setattr\((self|cls)\b|self\.__dict__(\[|\.update| =)|vars\(self\)\.|locals\(\)\[|exec\("
)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a scope, in all of its branches."""
    for inner in ast.iter_child_nodes(node):
        yield inner
        if not isinstance(inner, (*FUNCTIONS, ast.ClassDef, ast.Lambda, ast.comprehension)):
            yield from in_scope(inner)


def dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Subscript):
        return dotted(node.value)
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "?"


def strings(node: ast.AST) -> set[str]:
    values = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant))
    return {value for value in values if isinstance(value, str) and value.isidentifier()}


class Library:
    def __init__(self) -> None:
        self.table = new_table()
        self.modules: set[str] = set()
        self.trees: list[tuple[str, ast.AST, Path]] = []  # Each module, in the order of reading.
        self.declared: set[str] = set()  # The dotted names that a stub exports.
        self.functions: set[str] = set()
        self.exports: Table = defaultdict(set)
        self.stars: Table = defaultdict(set)
        self.aliases: Table = defaultdict(set)
        self.bases: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)

    def read_tree(self, root: Path, suffix: str) -> None:
        for path in sorted(root.rglob(f"*{suffix}")):
            parts = path.relative_to(root).with_suffix("").parts
            if not all(map(str.isidentifier, parts)) or {"tests", "_typeshed"} & {*parts}:
                continue
            if parts[0] in SKIPPED:
                self.table[parts[0]].add(OPEN)
                self.modules.add(parts[0])
                continue
            module = ".".join(parts).removesuffix(".__init__").replace("__builtin__", "builtins")
            self.modules.add(module)
            source = path.read_text(encoding="utf-8")
            self.trees.append((module, tree := ast.parse(source), path))
            self.read(tree, module, module, parts[:-1], source.split("\n"), suffix)
            if suffix == ".py":
                for names in re.findall(r"^ +global (\w+(?:, *\w+)*)", source, re.MULTILINE):
                    self.table[module] |= words(names.replace(",", " "))
                for owner, name in re.findall(r"^ *([A-Z]\w*)\.(\w+) = ", source, re.MULTILINE):
                    if f"{module}.{owner}" in self.table:
                        self.table[f"{module}.{owner}"].add(name)
                if DYNAMIC_MODULE.search(source):
                    self.table[module].add(OPEN)

    def read(
        self,
        scope: ast.AST,
        key: str,
        module: str,
        package: tuple[str, ...],
        lines: list[str],
        suffix: str,
    ) -> None:
        stub = suffix == ".pyi"
        names: set[str] = set()
        for node in in_scope(scope):
            match node:
                case ast.Name(id=name, ctx=ast.Store()):
                    names.add(name)
                case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                    names.add(name)
                    self.functions.add(f"{key}.{name}")
                case ast.ClassDef(name=name):
                    names.add(name)
                    self.read(node, f"{key}.{name}", module, package, lines, suffix)
                    self.read_class(node, f"{key}.{name}", module, [] if stub else lines)
                case ast.Import() | ast.ImportFrom():
                    names |= self.read_import(node, key, package, stub)
                case (
                    ast.Assign(targets=[ast.Name(id=name), *_], value=ast.expr() as value)
                    | ast.AugAssign(target=ast.Name(id=name), value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                ):
                    if name in ("__all__", "__slots__"):
                        names |= strings(value)
                        self.exports[key] |= strings(value)
                    elif stub and key == module and "?" not in dotted(value):
                        self.aliases[f"{key}.{name}"].add(f"{key}.{dotted(value)}")
                        self.aliases[f"{key}.{name}"].add(f"builtins.{dotted(value)}")
        if "__getattr__" in names or ("__getattribute__" in names and not stub):
            self.table[key].add(OPEN)
        if stub:
            self.declared |= {key} | {f"{key}.{name}" for name in names}
            if key == module:  # Type variables and protocols exist only in the stubs.
                names = {name for name in names if not re.fullmatch(r"_[A-Z]\w*", name)}
        self.table[key] |= names

    def read_class(self, node: ast.ClassDef, key: str, module: str, lines: list[str]) -> None:
        items = self.table[key]
        items.add(CLASS)
        self.bases[key] |= {(module, dotted(base)) for base in node.bases}
        if any("dataclass" in ast.unparse(decorator) for decorator in node.decorator_list):
            items |= words("__dataclass_fields__ __dataclass_params__ __match_args__")
        for keyword in node.keywords:
            if keyword.arg == "metaclass":
                items |= words(ABSTRACT if "ABCMeta" in dotted(keyword.value) else OPEN)
        if lines:
            for inner in ast.walk(node):
                if isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store):
                    items.add(inner.attr)
            private = [name for name in items if name[:2] == "__" != name[-2:]]
            items |= {f"_{node.name.lstrip('_')}{name}" for name in private}
            if DYNAMIC_CLASS.search("\n".join(lines[node.lineno : node.end_lineno])):
                items.add(OPEN)

    def read_import(
        self, node: ast.Import | ast.ImportFrom, key: str, package: tuple[str, ...], stub: bool
    ) -> set[str]:
        origin: list[str] = []
        if isinstance(node, ast.ImportFrom):
            origin += package[: len(package) + 1 - node.level] if node.level else ()
            origin += [node.module.replace("__builtin__", "builtins")] if node.module else []
        names = set()
        for alias in node.names:
            if alias.name == "*":
                self.stars[key].add(".".join(origin))
                continue
            target = alias.name if alias.asname else alias.name.partition(".")[0]
            self.aliases[f"{key}.{alias.asname or target}"].add(".".join([*origin, target]))
            if not stub or alias.asname == alias.name:
                names.add(alias.asname or target)
        return names

    def expand_stars(self) -> None:
        for _ in range(3):  # The longest chain of star imports.
            for module, origins in sorted(self.stars.items()):
                for origin in sorted(origins):
                    if origin not in self.modules:
                        self.table[module].add(OPEN)
                        continue
                    public = {name for name in self.table[origin] if name[0].isalpha()}
                    for name in public | self.exports[origin]:
                        self.table[module].add(name)
                        self.aliases[f"{module}.{name}"].add(f"{origin}.{name}")
                        if f"{origin}.{name}" in self.declared:
                            self.declared.add(f"{module}.{name}")

    def resolve(self, name: str, seen: frozenset[str] = frozenset()) -> set[str]:
        """The namespaces and functions for which a dotted name can stand."""
        found = {name} if name in self.table or name in self.functions else set()
        if name in seen or len(seen) > 8:
            return found
        seen |= {name}
        targets = set(self.aliases.get(name, ()))
        owner, _, last = name.rpartition(".")
        if owner and not found and not targets:
            targets = {f"{key}.{last}" for key in self.resolve(owner, seen)}
        return found.union(*(self.resolve(target, seen) for target in targets))

    def link(self) -> Table:
        for module in self.modules:
            owner, _, last = module.rpartition(".")
            self.table[module] |= {f"+{MODULE}", *([OPEN] if module[0] == "_" else [])}
            if owner:
                self.table[owner].add(last)
        self.expand_stars()
        for key, extras in EXTRAS.items():
            self.table[key] |= words(extras)
        self.table[MODULE] |= self.table["builtins.object"] - {CLASS} | {"__name__"}
        self.table["builtins.object"] |= self.table["builtins.type"] - {OPEN}
        for key in OPEN_KEYS:
            self.table[key].add(OPEN)
        for key in CLOSED_KEYS:
            self.table[key].discard(OPEN)

        roots = self.modules | self.declared | EXTRAS.keys()
        roots |= {f"{key}.{name}" for key in self.modules for name in self.exports[key]}
        linked = new_table()
        for key in roots | self.table.keys():
            targets = self.resolve(key)
            if not targets & self.table.keys():
                continue
            linked[key] = set(self.table.get(key, ()))
            for module, base in self.bases.get(key, ()):
                found = self.resolve(f"{module}.{base}") - {key} or self.resolve(f"builtins.{base}")
                if not found:
                    linked[key].add(OPEN)
                targets |= found - {"builtins.object"}
            linked[key] |= {f"+{target}" for target in targets - {key} if target in self.table}
            # What is a class in one version and a function in another can return anything.
            if targets & self.functions:
                linked[key].add(OPEN)
        public = {key for key in roots if key in linked and not re.search(r"\._[A-Z]", key)}
        public.add("os._Environ")
        kept = public.union(*(included(linked, key) for key in public))
        return defaultdict(set, {key: linked[key] for key in kept})


def read_library(folder: Path) -> Library:
    library = Library()
    for stubs in sorted(folder.glob("mypy-*/mypy/typeshed/stdlib")):
        library.read_tree(stubs, ".pyi")
        library.read_tree(stubs / "@python2", ".pyi")
    library.read_tree(next((folder / "python3.11").glob("*/Lib")), ".py")
    return library


def key_of(name: str) -> str:
    """Return the key of a dotted name's line."""
    return re.sub(r"^builtins\.", ".", name)


def build(folder: Path) -> Table:
    table = new_table()
    for key, items in read_library(folder).link().items():
        table[key_of(key)] = {item.replace("+builtins.", "+.") for item in items}
    names = {name for name in table["builtins"] if name[0].isalpha()}
    table[GLOBAL] = names - {"function", "ellipsis", "module"} | words(GLOBALS)
    table["builtins"] = table["__builtin__"] = {OPEN, f"+{GLOBAL}"}
    for key, items in table.items():
        if CLASS in items and key != ".object":  # Spare the size of what is known without it.
            known = table[".object"] - {CLASS} if OPEN not in items else items
            items -= {name for name in known if name[0] == "_" and f"{key}.{name}" not in table}
    return table
