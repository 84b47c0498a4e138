"""Ruby's names, from its RBS signatures and from what its C sources define."""

import re
from pathlib import Path

from .table import CLASS, GLOBAL, OPEN, Table, child, new_table, words

SCOPE = re.compile(r"( *)(class|module|interface) ([\w:]+)(?:\[.*?\])?(?: *< *([\w:]+))?")
MEMBER = re.compile(
    r" *(?:(?:private|public) )?(?:(?:def|alias|attr_\w+) (?:self\??\.)?`?([^\s:]+?)`?[ :]"
    r"|([A-Z][\w:]*|\$\S+?) ?: )"
)
MIXIN = re.compile(r" *(?:include|extend|prepend) ([\w:]+)")
DEFINED = re.compile(
    r"rb_define_(?:global_\w+\(|(?:\w*method|module_function|alias|const)\(rb_[cme](\w+), *)"
    r'"(\S+?)"'
)
# What the signatures leave out, or later releases add.
EXTRAS = {
    ".": "Ruby",
    ".Array": "fetch_values rfind",
    ".BasicObject": "initialize method_missing",
    ".GC": "config stat_heap",
    ".Kernel": "instance_variables_to_inspect gem",
    ".MatchData": "bytebegin byteend",
    ".Math": "expm1 log1p",
    ".Module": "ruby2_keywords set_temporary_name",
    ".String": "append_as_bytes",
    ".Warning": "categories",
}


def read_signatures(source: str, table: Table, links: list[tuple[str, str]]) -> set[str]:
    """Add what a file declares, and return the keys of its classes and modules."""
    keys = set()
    scopes = [(-1, GLOBAL)]
    for line in source.splitlines():
        indent, key = scopes[-1]
        if found := SCOPE.match(line):
            key = GLOBAL if found[3].startswith("::") else key
            for name in found[3].removeprefix("::").split("::"):
                if found[2] != "interface":
                    table[key].add(name)
                key = child(key, name)
            keys.add(key)
            table[key] |= {CLASS} if found[2] == "class" else set()
            if found[4]:
                links.append((key, found[4]))
            if not re.search(r" = | end$", line):
                scopes.append((len(found[1]), key))
        elif line.rstrip() == " " * indent + "end" and indent >= 0:
            scopes.pop()
        elif found := MIXIN.match(line):
            links.append((key, found[1]))
        elif found := MEMBER.match(line):
            *owners, name = (found[1] or found[2]).split("::")
            for owner in owners:
                key = child(key, owner)
            table[key] |= {name, f"{name}="} if re.search("attr_[aw]", line) else {name}
    return keys


def build(folder: Path) -> Table:
    table = new_table()
    links: list[tuple[str, str]] = []
    core: set[str] = set()
    for part in ("core", "stdlib"):
        for path in sorted(folder.glob(f"ruby3.*/**/rbs-*/{part}/**/*.rbs")):
            keys = read_signatures(path.read_text(encoding="utf-8"), table, links)
            core |= keys if part == "core" and "rubygems" not in path.parts else set()
    for path in folder.glob("ruby3.3/*/*.c"):
        for owner, name in DEFINED.findall(path.read_text(encoding="latin-1")):
            key = f".{owner}" if owner else GLOBAL if name[0].isupper() else ".Kernel"
            if key in table:
                table[key].add(name)
    for key, name in links:
        scope, path_ = key, name.removeprefix("::").replace("::", ".")
        while scope and (f"{scope}.{path_}" not in table or f"{scope}.{path_}" == key):
            scope = scope.rpartition(".")[0]
        table[key].add(f"+{scope}.{path_}")
    for key, extras in EXTRAS.items():
        table[key] |= words(extras)
    table[".Object"] |= {"+.Kernel", "+.BasicObject"}
    for key, items in table.items():
        # Operators are not names, and some of them would read as special items.
        items -= {item for item in items if not re.match(r"[\w$]|\+\.|\(\)$", item)}
        items |= (
            {OPEN} if key not in core or key in (".Struct", ".Data", ".Errno", ".Gem") else set()
        )
    table[".PP.ObjectMixin"].discard(OPEN)  # Every object includes it.
    for key in core:
        if "method_missing" in table[key] and key != ".BasicObject":
            table[key].add(OPEN)
    return table
