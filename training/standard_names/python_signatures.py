"""The keywords and results of Python's standard functions, from several releases of typeshed.

A keyword counts if any release of the stubs, or CPython's own source, has it. Results are those of
the newest stubs.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .python import FUNCTIONS, Library, dotted, in_scope, key_of, read_library
from .table import ANY_KEYWORD, CLASS, RESULT, SELF, VALUE, Table, new_table, words

Function = ast.FunctionDef | ast.AsyncFunctionDef
SPECIAL = words("__init__ __new__ __enter__")
KEEP_RESULT = words("overload classmethod staticmethod abstractmethod deprecated final property")
MAKE_CONSTRUCTOR = ("NamedTuple", "TypedDict", "dataclass", "Structure", "structseq", "Enum")
NO_CLASS = ("typing.", "typing_extensions.", "collections.abc.", "_collections_abc.", "_typeshed.")
# A program may choose the class of these.
CHOSEN = words("builtins.object builtins.type builtins.tuple")


def definitions(scope: ast.AST, key: str) -> Iterator[tuple[str, ast.AST]]:
    """Yield what a module and its classes define, by dotted name."""
    for node in in_scope(scope):
        match node:
            case ast.ClassDef(name=name):
                yield f"{key}.{name}", node
                yield from definitions(node, f"{key}.{name}")
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                yield f"{key}.{name}", node
            case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
                yield f"{key}.{name}", node


def keywords(function: Function) -> set[str]:
    names = {argument.arg for argument in (*function.args.args, *function.args.kwonlyargs)}
    # Older stubs mark a positional parameter with two underscores.
    return {name for name in names if not name.startswith("__")} - {"self", "cls"}


def decorators(node: Function) -> set[str]:
    called = (mark.func if isinstance(mark, ast.Call) else mark for mark in node.decorator_list)
    return {dotted(mark).rpartition(".")[2] for mark in called}


class Signatures:
    def __init__(self, library: Library, listed: Table) -> None:
        self.library, self.listed = library, listed
        self.keywords = new_table()
        self.results: defaultdict[str, set[str | None]] = defaultdict(set)
        self.values: set[str] = set()  # The names that some stub does not make a plain function.

    def read(self, module: str, tree: ast.AST, path: Path, is_newest: bool) -> None:
        is_stub = path.suffix == ".pyi"
        for key, node in definitions(tree, module):
            if isinstance(node, FUNCTIONS) and (is_stub or key in self.keywords):
                is_new = key not in self.keywords
                self.keywords[key] |= keywords(node)
                # The stubs of Python 2 often do not trouble to list what is handed on.
                if is_stub and node.args.kwarg and ("@python2" not in path.parts or is_new):
                    self.keywords[key].add(ANY_KEYWORD)
            if not is_stub:
                continue
            if isinstance(node, ast.ClassDef):
                heading = " ".join(map(ast.unparse, (*node.bases, *node.decorator_list)))
                if any(word in heading for word in MAKE_CONSTRUCTOR):
                    self.keywords[f"{key}.__init__"].add(ANY_KEYWORD)
            elif not isinstance(node, FUNCTIONS) or "property" in decorators(node):
                self.values.add(key)
            if is_newest:
                self.read_result(module, key, node)

    def read_result(self, module: str, key: str, node: ast.AST) -> None:
        if isinstance(node, ast.AnnAssign) and not node.value:
            self.results[key].add(self.class_of(module, node.annotation))
        elif isinstance(node, ast.FunctionDef) and decorators(node) <= KEEP_RESULT:
            self.results[key].add(self.class_of(module, node.returns))
        elif not (isinstance(node, FUNCTIONS) and "setter" in decorators(node)):
            self.results[key].add(None)

    def class_of(self, module: str, annotation: ast.expr | None) -> str | None:
        """Return the line of the one concrete class that an annotation stands for."""
        match annotation:
            case ast.BinOp(left=left, right=ast.Constant(value=None) | ast.Name(id="MaybeNone")):
                return self.class_of(module, left)
            case ast.Name(id="Self"):
                return SELF
            case ast.Name(id="LiteralString"):
                return ".str"
            case ast.Subscript(value=ast.Name(id="Final" | "ClassVar"), slice=inner):
                return self.class_of(module, inner)
            case ast.Name() | ast.Attribute() | ast.Subscript():
                name, resolve = dotted(annotation), self.library.resolve
                classes = resolve(f"{module}.{name}") or resolve(f"builtins.{name}")
                if all(key.startswith(NO_CLASS) for key in classes) or classes & CHOSEN:
                    return None
                key = key_of(f"{module if resolve(f'{module}.{name}') else 'builtins'}.{name}")
                for line in (key, *map(key_of, classes if len(classes) == 1 else ())):
                    if CLASS in self.members(line):
                        return line
        return None

    def members(self, key: str) -> set[str]:
        items = self.listed.get(key, set())
        aliases = (self.listed.get(item[1:], ()) for item in items if item[0] == "+")
        return items.union(*aliases)

    def line(self, name: str) -> set[str] | None:
        """Return what is known of a dotted name, or None if it is no function and has no type."""
        library = self.library
        targets = {name} | library.resolve(name) | library.aliases.get(name, set())
        if any(target in library.table for target in targets):
            return None
        declaring = {name} & self.results.keys() or targets & self.results.keys()
        results = set().union(*(self.results[target] for target in declaring))
        # The result of parsing bytes has the members of that of parsing text.
        results -= {f"{result}Bytes" for result in results}
        result = results.pop() if len(results) == 1 else None
        functions = [target for target in targets if target in self.keywords]
        if not functions or not targets.isdisjoint(self.values):
            is_typed = result and declaring <= self.values
            return {ANY_KEYWORD, *([VALUE + result] if is_typed and result else [])}
        accepted = set().union(*(self.keywords[function] for function in functions))
        accepted = {ANY_KEYWORD} if ANY_KEYWORD in accepted else accepted
        return accepted | ({RESULT + result} if result else set())


def build(folder: Path, listed: Table) -> Table:
    """`listed` is the table of names, whose lines the results refer to."""
    library = read_library(folder)
    library.link()
    signatures = Signatures(library, listed)
    newest = max(str(path) for _, _, path in library.trees if path.suffix == ".pyi")
    newest = newest.partition("/typeshed/")[0]
    for module, tree, path in library.trees:
        signatures.read(module, tree, path, str(path).startswith(newest))

    table = new_table()
    for name in library.declared | signatures.keywords.keys():
        owner, _, last = key_of(name).rpartition(".")
        is_public = not last.startswith("_") or last in SPECIAL
        if not (is_public and (members := listed.get(owner or "."))):
            continue
        # A line that says nothing is needed only where it may hide that of a base class.
        line = signatures.line(name)
        if line is not None and (line != {ANY_KEYWORD} or CLASS in members):
            table[key_of(name)] = line
    return table
