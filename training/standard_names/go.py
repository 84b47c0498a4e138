"""Go's universe block, and the exported names that its distribution lists for each release."""

import re
from collections.abc import Iterator
from pathlib import Path

from .table import CLASS, GLOBAL, OPEN, Table, new_table, words

ENTRY = re.compile(r"(?m)^pkg ([\w/]+)(?: \(.*?\))?, (.*?)(?: //deprecated)?(?: #\d+)?$")
EXPORT = re.compile(r"(?:func|var|const|type) (\w+)")
METHOD = re.compile(r"method \(\*?(\w+).*?\) (\w+)")
MEMBER = re.compile(r"type (\w+)(?:\[.*\])? (?:struct|interface), (\w+)")
ALIAS = re.compile(r"type (\w+)(?:\[.*\])? = ")
# The lists do not cover every platform of these.
PARTIAL = words("syscall debug/elf log/syslog runtime/cgo unsafe")


def root_of(folder: Path) -> Path:
    return next(folder.glob("golang-*/go"))


def entries(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield each package with one of its declarations."""
    for path in sorted(root_of(folder).glob("api/go1*.txt")):
        yield from ENTRY.findall(path.read_text(encoding="utf-8"))


def build(folder: Path) -> Table:
    table = new_table()
    builtin = (root_of(folder) / "src/builtin/builtin.go").read_text(encoding="utf-8")
    table[GLOBAL] = set(re.findall(r"(?m)^(?:func|var|const|type) ([a-z]\w*)", builtin))
    table[GLOBAL] |= words("true false _")
    for package, entry in entries(folder):
        if package in PARTIAL:
            continue
        if export := EXPORT.match(entry):
            table[package].add(export[1])
        if member := METHOD.match(entry) or MEMBER.match(entry):
            # The fields of an embedded type are not listed again.
            name = OPEN if member[2] == "embedded" else member[2]
            table[f"{package}.{member[1]}"] |= {CLASS, name} - {"unexported"}
        elif alias := ALIAS.match(entry):
            table[f"{package}.{alias[1]}"] |= {CLASS, OPEN}
    for package in PARTIAL:
        table[package].add(OPEN)
    return table
