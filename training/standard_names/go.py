"""Go's universe block, and the exported names that its distribution lists for each release."""

import re
from pathlib import Path

from .table import GLOBAL, OPEN, Table, new_table, words

EXPORT = re.compile(r"^pkg ([\w/]+)(?: \(.*?\))?, (?:func|var|const|type) (\w+)", re.MULTILINE)


def build(folder: Path) -> Table:
    table = new_table()
    root = next((folder / "golang-1.24").iterdir())
    builtin = (root / "src/builtin/builtin.go").read_text(encoding="utf-8")
    table[GLOBAL] = set(re.findall(r"(?m)^(?:func|var|const|type) ([a-z]\w*)", builtin))
    table[GLOBAL] |= words("true false _")
    for path in root.glob("api/go1*.txt"):
        for package, name in EXPORT.findall(path.read_text(encoding="utf-8")):
            # Later releases add names to any package.
            table[package] |= {OPEN} if package in ("syscall", "debug/elf") else {OPEN, name}
    table["unsafe"].add(OPEN)
    return table
