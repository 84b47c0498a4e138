"""JavaScript's names, from TypeScript's declarations of the language, the browser and Node."""

import json
import re
from collections import defaultdict
from pathlib import Path

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from .table import CLASS, GLOBAL, OPEN, Table, child, descendants, field, new_table, text, words

# Elsewhere the declarations leave out too much of what engines have, so other classes are open.
CLOSED = words("""
    .AbortController .AggregateError .Array .ArrayBuffer .Atomics .BigInt .Boolean .CustomEvent
    .DataView .Date .Element .Error .EvalError .Event .EventTarget .HTMLElement .Intl .JSON .Map
    .Math .Node .Number .Object .Promise .RangeError .ReferenceError .Reflect .RegExp .Set .String
    .Symbol .SyntaxError .TypeError .URIError .URL .URLSearchParams .Uint8Array .WeakMap .WeakRef
    .WeakSet .console events.EventEmitter stream.Duplex stream.PassThrough stream.Readable
    stream.Stream stream.Transform stream.Writable
""")
OPEN_KEYS = words("""
    .document .global .globalThis .navigator .process .process.env .self .window cluster constants
    domain inspector inspector/promises module process process.env repl test zlib
""")
GLOBALS = "arguments undefined globalThis Bun Deno"
OBJECT, FUNCTION = ".Object.prototype", ".Function.prototype"
EMITTER = "_events _eventsCount _maxListeners domain init usingDomains "
EMITTER += "kMaxEventTargetListeners kMaxEventTargetListenersWarned"
STREAM = (
    "ReadableState WritableState _fromList _isArrayBufferView _isUint8Array _readableState "
    "_uint8ArrayToBuffer _undestroy _writableState destroy isDestroyed isDisturbed pipe "
    "readableBuffer writableBuffer"
)
CONSOLE = "context createTask exception memory _ignoreErrors _stderr _stderrErrorHandler _stdout "
CONSOLE += "_stdoutErrorHandler _times"
# What engines provide and the declarations leave out, by the key of the declaration.
EXTRAS = {
    OBJECT: "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString "
    "valueOf __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__",
    FUNCTION: f"+{OBJECT} apply arguments bind call caller length name prototype",
    ".Error": "captureStackTrace prepareStackTrace stackTraceLimit code errno fileName lineNumber "
    "columnNumber",
    ".Date": "getYear setYear toGMTString toTemporalInstant",
    ".Intl": "v8BreakIterator",
    ".JSON": "isRawJSON rawJSON",
    ".Math": "sumPrecise",
    ".Promise": "allKeyed allSettledKeyed",
    ".console": CONSOLE,
    ".RegExp": "$& $' $+ $`",
    "child_process": "_forkChild",
    "console": CONSOLE,
    "crypto": "prng rng",
    "dgram": "_createSocketHandle",
    "fs": "F_OK FileReadStream FileWriteStream R_OK W_OK X_OK _toUnixTimestamp",
    "http": "_connectionListener",
    "net": "Stream _createServerHandle _normalizeArgs _setSimultaneousAccepts",
    "path": "_makeLong",
    "querystring": "unescapeBuffer",
    "timers": "_unrefActive active enroll unenroll",
    "tls": "convertALPNProtocols",
    "url": "resolveObject",
    "util": "_errnoException _exceptionWithHostPort _extend",
    "vm": "createScript",
    "events.EventEmitter": EMITTER,
}
DECLARATIONS = words("""
    abstract_class_declaration class_declaration enum_declaration function_declaration
    function_signature interface_declaration internal_module type_alias_declaration
""")


class Declarations:
    def __init__(self) -> None:
        self.table = new_table()
        # What a key includes: a dotted name and its scope, or a module's name and no scope.
        self.links: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self.modules: set[str] = set()

    def read(self, node: Node, key: str) -> None:
        for inner in node.named_children:
            name = field(inner, "name")
            if inner.type == "module" and name[0] in "'\"":
                self.modules.add(module := module_name(name))
                self.table[module].add("default")
                self.read(inner, module)
            elif inner.type == "ambient_declaration" and inner.children[1].type == "global":
                self.read(inner, GLOBAL)
            elif inner.type in DECLARATIONS or inner.type in ("module", "variable_declarator"):
                self.declare(inner, key, name)
            elif inner.type in ("import_statement", "export_statement", "import_alias"):
                self.read_link(inner, key)
            else:
                self.read(inner, key)

    def declare(self, node: Node, scope: str, name: str) -> None:
        key = child(scope, name)
        self.table[scope].add(name.partition(".")[0])
        items = self.table[key]
        if node.type in ("module", "internal_module"):
            self.read(node, key)
        elif node.type.startswith("function"):
            items.add(f"+{FUNCTION}")
        elif node.type == "variable_declarator":
            self.read_type(node.child_by_field_name("type"), key, scope)
        elif node.type == "type_alias_declaration":
            self.read_type(node.child_by_field_name("value"), key, scope)
        else:
            if "class" in node.type:
                items.add(CLASS)
            for part in node.named_children:
                if part.type in ("class_heritage", "extends_type_clause"):
                    clause = text(part)
                    while (plain := re.sub(r"<[^<>]*>", "", clause)) != clause:
                        clause = plain
                    bases = set(re.findall(r"[\w.]+", clause)) - {"extends", "implements"}
                    self.links[key] |= {(scope, base) for base in bases}
            self.read_type(node.child_by_field_name("body"), key, scope)

    def read_type(self, node: Node | None, key: str, scope: str) -> None:
        if node is None:
            return
        if node.type in ("object_type", "interface_body", "class_body"):
            for member in node.named_children:
                if member.type == "construct_signature":
                    self.table[key].add(CLASS)
                elif member.type == "call_signature":
                    self.table[key].add(f"+{FUNCTION}")
                elif member.type == "index_signature":
                    if field(member, "index_type") != "number":
                        self.table[key].add(OPEN)
                elif re.fullmatch(r"[\w$]+", name := field(member, "name").strip("'\"")):
                    self.table[key].add(name)
        elif node.type in ("type_identifier", "nested_type_identifier", "generic_type"):
            self.links[key].add((scope, field(node, "name") if "<" in text(node) else text(node)))
        elif node.type == "type_query":
            self.links[key].add((scope, text(node.named_children[0])))
        elif node.type in ("type_annotation", "intersection_type", "union_type"):
            for part in node.named_children:
                self.read_type(part, key, scope)

    def read_link(self, node: Node, key: str) -> None:
        source, origin = text(node), module_name(field(node, "source"))
        if found := re.match(r"export = ([\w.]+)", source):
            self.links[key].add((key, found[1]))
        elif source.startswith("export * from"):
            self.links[key].add(("", origin))
        elif found := re.match(r"(export )?import (\w+) = (?:require\((.*)\)|([\w.]+))", source):
            target = ("", module_name(found[3])) if found[3] else (key, found[4])
            self.links[child(key, found[2])].add(target)
            if found[1]:
                self.table[key].add(found[2])
        elif found := re.match(r"(import|export) (?:\* as )?(\w+) from", source):
            self.links[child(key, found[2])].add(("", origin))
            if found[1] == "export":
                self.table[key].add(found[2])
        elif node.child_by_field_name("declaration"):
            self.read(node, key)
        else:
            for part in descendants(node, "import_specifier", "export_specifier"):
                name = field(part, "alias") or field(part, "name")
                self.links[child(key, name)].add((origin or key, field(part, "name")))
                if part.type == "export_specifier":
                    self.table[key].add(name)

    def closure(self, key: str, seen: frozenset[str] = frozenset()) -> set[str]:
        """The key and all that it includes."""
        found, pending = {key}, [key]
        while pending and key not in seen:
            for scope, name in self.links.get(pending.pop(), ()):
                new = self.resolve(scope, name, seen | {key}) - found
                found |= new
                pending += new
        return found

    def members(self, key: str, name: str, seen: frozenset[str] = frozenset()) -> set[str]:
        if (own := child(key, name)) in self.table and key == GLOBAL:
            return {own}
        keys = {child(owner, name) for owner in self.closure(key, seen)}
        return {key for key in keys if key in self.table or key in self.links}

    def resolve(self, scope: str, name: str, seen: frozenset[str]) -> set[str]:
        if not scope:
            return {name}
        first, *rest = name.removeprefix("globalThis.").split(".")
        while not (found := self.members(scope, first, seen)) and scope != GLOBAL:
            scope = scope.rpartition(".")[0] or GLOBAL
        for part in rest:
            found = {key for owner in found for key in self.members(owner, part, seen)}
        return found

    def flat(self, keys: set[str]) -> set[str]:
        sources = {source for key in keys for source in self.closure(key)}
        items = {item for key in sources for item in self.table.get(key, ())}
        callable_ = CLASS in items or f"+{FUNCTION}" in items
        return items | {f"+{FUNCTION if callable_ else OBJECT}"}


def module_name(literal: str) -> str:
    return literal.strip("'\"").removeprefix("node:")


def build(folder: Path) -> Table:
    parser = Parser(Language(tree_sitter_typescript.language_typescript()))
    found = Declarations()
    paths = [*folder.glob("typescript/*/lib/lib.*.d.ts"), *folder.glob("node-*/**/*.d.ts")]
    for path in sorted(paths):
        source = re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        # The grammar knows `global` blocks only after `declare`.
        source = re.sub(r"(?m)^\s*global \{", "declare global {", source)
        tree = parser.parse(source.encode())
        is_module = re.search(r"(?m)^(export|import) ", source)
        found.read(tree.root_node, f"<{path.stem}>" if is_module else GLOBAL)
    for key, extras in EXTRAS.items():
        found.table[key] |= words(extras)

    table = new_table()
    environments = json.loads((folder / "globals/package/globals.json").read_text())
    table[GLOBAL] = words(GLOBALS).union(found.table[GLOBAL], *environments.values())
    for module in found.modules:
        table[module] = found.flat({module})
    for owner in (GLOBAL, *found.modules):
        for name in table[owner]:
            key = child(owner, name)
            items = found.flat(found.members(owner, name))
            if key in CLOSED:
                table[key] = items
            elif CLASS in items:
                table[key] = {CLASS, OPEN}
    for module in ("fs", "dns", "stream", "timers", "readline"):
        table[module].add("promises")
        table[f"{module}.promises"] = {f"+{module}/promises"}
    for key in ("stream", *(key for key in CLOSED if key.startswith("stream."))):
        table[key] |= words(STREAM)
    for key in ("path.posix", "path.win32", "path/posix", "path/win32"):
        table[key] = {"+path"}
    table["assert/strict"] = {"+assert"}
    for key in OPEN_KEYS:
        table[key].add(OPEN)
    for key in (OBJECT, FUNCTION):
        table[key] = words(EXTRAS[key])
    table[".Object"] |= table[OBJECT]
    return table
