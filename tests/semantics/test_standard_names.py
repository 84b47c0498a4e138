"""The lists of standard names are well formed, and tell real names from slips."""

from functools import cache

import pytest
from support import ROOT

GRAMMARS = ROOT / "grammars"
FAMILIES = (
    "python",
    "javascript",
    "c",
    "java",
    "csharp",
    "go",
    "rust",
    "ruby",
    "php",
    "kotlin",
    "swift",
)


@cache
def rows(family: str) -> dict[str, list[str]]:
    comment, *lines = (GRAMMARS / family / "standard.txt").read_text(encoding="utf-8").splitlines()
    assert comment.startswith("# ")
    table = {key: items for key, *items in (line.split(" ") for line in lines)}
    assert len(table) == len(lines)
    return table


def members(family: str, key: str) -> set[str]:
    items = rows(family)[key]
    return set(items).union(*(members(family, item[1:]) for item in items if item[0] == "+"))


@pytest.mark.parametrize("family", FAMILIES)
def test_lines_are_sorted_and_include_only_other_lines(family: str) -> None:
    table = rows(family)
    assert "." in table
    assert list(table) == sorted(table)
    for key, items in table.items():
        assert all(items) and items == sorted(set(items))
        members(family, key)  # Raises on a missing line, and on a cycle.


@pytest.mark.parametrize(
    ("family", "key", "names", "closed"),
    [
        ("python", ".", "len xrange WindowsError __file__ reveal_type", True),
        ("python", "math", "pi tau __name__", True),
        ("python", "os", "rename startfile getcwdu sys", True),
        ("python", "unittest.TestCase", "() assertEqual assertItemsEqual _cleanups", True),
        ("python", "collections.abc.Mapping", "() get items", True),
        ("python", "argparse.Namespace", "()", False),
        ("javascript", ".", "window require describe Partial Deno arguments", True),
        ("javascript", ".Error", "() message captureStackTrace", True),
        ("javascript", ".Math", "PI floor", True),
        ("javascript", "fs/promises", "readFile", True),
        ("javascript", "events.EventEmitter", "() emit _events", True),
        ("c", ".", "printf size_t EINTR errno stdin _WIN32 __MINGW32__ __x86_64__", False),
        ("java", ".", "String IllegalStateException", True),
        ("csharp", ".Object", "ToString", True),
        ("kotlin", ".", "listOf require it addAll IllegalStateException", False),
        ("swift", ".", "String precondition newValue", False),
        ("go", ".", "append iota nil min", True),
        ("go", "net/http", "ListenAndServe", True),
        ("go", "net/http.Request", "() Context URL", True),
        ("go", "syscall", "", False),
        ("rust", ".", "Some usize println", True),
        ("ruby", ".Object", "puts raise instance_eval respond_to?", True),
        ("ruby", ".Class", "new attr_reader private", True),
        ("ruby", ".File.Stat", "() mtime", True),
        ("php", ".", "strlen PHP_EOL $_GET isset", False),
        ("php", ".RuntimeException", "() getMessage message", True),
    ],
)
def test_known_names(family: str, key: str, names: str, closed: bool) -> None:
    found = members(family, key)
    assert set(names.split()) <= found
    assert ("*" not in found) == closed
