"""The namespaces of one family, and their form on disk."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

GLOBAL, CLASS, OPEN = ".", "()", "*"
ANY_KEYWORD, RESULT, VALUE, SELF = "**", ">", "=", "self"
Table = defaultdict[str, set[str]]


def new_table(**lines: str) -> Table:
    """A table of global classes, each given with its members."""
    table: Table = defaultdict(set)
    for name, members in lines.items():
        table[GLOBAL].add(name)
        table[f".{name}"] = {CLASS, *members.split()}
    return table


def words(text: str) -> set[str]:
    return set(text.split())


def child(key: str, name: str) -> str:
    return f".{name}" if key == GLOBAL else f"{key}.{name}"


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def field(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def descendants(node: Node, *kinds: str) -> Iterator[Node]:
    """The outermost nodes of these kinds below a node."""
    for inner in node.named_children:
        if inner.type in kinds:
            yield inner
        else:
            yield from descendants(inner, *kinds)


def included(table: Table, key: str) -> set[str]:
    """The keys that a line includes, directly or not."""
    found: set[str] = set()
    pending = [key]
    while pending:
        new = {item[1:] for item in table.get(pending.pop(), ()) if item[0] == "+"} - found
        found |= new
        pending += new
    return found


def write(table: Table, sources: str, path: Path) -> None:
    reach = {key: included(table, key) for key in table}
    lines = [f"# Built by training/standard.py from {sources}."]
    for key in sorted(table):
        # Two versions can alias in opposite directions. Merging spares the reader such cycles.
        cycle = {key} | {other for other in reach[key] if key in reach.get(other, ())}
        items = {item for other in cycle for item in table[other]} - {f"+{k}" for k in cycle}
        unknown = {item for item in items if item[0] == "+" and item[1:] not in table}
        lines.append(" ".join([key, *sorted(items - unknown | ({OPEN} if unknown else set()))]))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
