"""The names of the ISO C and POSIX headers, and the macros that compilers predefine."""

import re
from pathlib import Path

from .table import GLOBAL, OPEN, Table, new_table, words

# The compiler provides these, so no C library has them.
COMPILER = """
    __BASE_FILE__ __BYTE_ORDER__ __COUNTER__ __DATE__ __FILE__ __FUNCTION__ __LINE__
    __ORDER_BIG_ENDIAN__ __ORDER_LITTLE_ENDIAN__ __PRETTY_FUNCTION__ __STDC_HOSTED__
    __STDC_VERSION__ __STDC__ __TIME__ __VA_ARGS__ __VA_OPT__ __cplusplus __func__ NDEBUG nullptr
"""
COMMENT = re.compile(r'/\*.*?\*/|//[^\n]*|"[^"\n]*"|#\s*(?:include|error|warning)[^\n]*', re.DOTALL)
DECLARED = re.compile(
    r"#\s*define\s+(?:__NEED_)?(\w+)|\b(?:struct|union|enum) (\w+)|(\w+) ?\("
    r"|^(?:typedef|TYPEDEF|extern|\})[^(\n]*?(\w+)(?:\[\w*\])?;|^\s*([A-Z_]+\w*)(?: =|,|$)",
    re.MULTILINE,
)


def build(folder: Path) -> Table:
    table = new_table()
    musl = next((folder / "musl").iterdir())
    for pattern in (
        "include/*.h*",
        "include/sys/*.h",
        "include/[an][re][pt]*/*.h",
        "arch/g*/*/*.h",
    ):
        for path in musl.glob(pattern):
            if path.name != "elf.h":  # A fifth of all the names, and in neither standard.
                found = DECLARED.findall(COMMENT.sub("", path.read_text(encoding="utf-8")))
                table[GLOBAL] |= {name for row in found for name in row if name.isidentifier()}
    table[GLOBAL] -= words("if sizeof defined return void int while for")
    for path in (musl / "arch/x86_64/bits").glob("*.h"):
        table[GLOBAL] |= set(re.findall(r"#define (\w+)", path.read_text(encoding="utf-8")))
    for part in ("predef", "config/compiler", "config/platform", "config/detail"):
        for path in (folder / "boost/usr/include/boost" / part).rglob("*.h*"):
            source = COMMENT.sub("", path.read_text(encoding="latin-1"))
            tested = re.findall(r"defined\s*\(?\s*(\w+)", source)
            table[GLOBAL] |= {name for name in tested if "BOOST" not in name}
    table[GLOBAL] |= {OPEN, *words(COMPILER)}
    return table
