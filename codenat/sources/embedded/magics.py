"""What IPython adds to Python in a cell: `%magic`, `%%cell_magic`, `!shell` and `help?`."""

import re
from collections.abc import Iterator

# Comments may come first, as Colab's `#@title` does.
_CELL_MAGIC = re.compile(r"\s*+(?:#.*+\s*+)*+%%(\w*)")
# In Databricks and Zeppelin one `%` sets the language of a cell, and in Polyglot Notebooks `#!`.
_OTHER_LANGUAGE = re.compile(
    r"\s*+(?:%(?:(?:spark|flink|livy)\.)?(?:[bs]?sql|sparkr|scala|r|md(?:-sandbox)?|sh|fs|spark"
    r"|jdbc|hive|angular|skip)|#!(?:csharp|c#|fsharp|f#|pwsh|powershell|javascript|js|html|markdown"
    r"|mermaid|sql[\w-]*|kql[\w-]*|value|r))(?!\S)"
)
_RUN_PYTHON = ("time", "timeit", "capture", "prun", "debug", "memit", "px", "pyspark")
"""The cell magics whose body is Python that sees the notebook's names."""
_TAKE_PYTHON = ("%time", "%prun", "%memit")
_DEFINING = re.compile(
    r"\s*%?(?:run|pylab|load|loadpy|store\s+-r\s*$|paste|edit)(?![\w-])|\s*%import"
)
_REST = r"(?:\\\n|[^\n])*+"
_MAGIC = re.compile(
    rf"[ \t]*+(?:[\w.,*()\[\]'\" \t]++=[ \t]*+(?=!|%\w)|(?=[%!?]|[\w.*]++\?\??[ \t]*$))({_REST})",
    re.MULTILINE,
)
# In a cell of one line, the `%` may be left out.
_AUTOMAGIC = re.compile(
    r"\s*+((?:pip|conda|cd|ls|ll|pwd|cat|cp|mv|rm|mkdir|rmdir|man|more|env|run|load|load_ext"
    r"|time|timeit|who|whos|history|reset|matplotlib|pylab)"
    r"(?: ++(?![-+*/%<>!=&|@^]+ )[^\s=(,\[#].*+)?)\s*+\Z"
)
_PYTHON = re.compile(
    r"""#.*|\\\n|(?s:'''(?:\\.|.)*?(?:'''|\Z)|\"\"\"(?:\\.|.)*?(?:\"\"\"|\Z))"""
    r"""|'(?:\\[\s\S]|[^'\n])*+'?|"(?:\\[\s\S]|[^"\n])*+"?|(?P<opens>[(\[{])|(?P<closes>[)\]}])|\n"""
)
_COMMENT = re.compile(r"(?i) #(?= *codenat\b.*$)")
_NAME = re.compile(r"\w+")


def is_python(cell: str) -> bool:
    """Whether a cell's text is Python, and not that of another language or program."""
    magic = _CELL_MAGIC.match(cell)
    return magic[1] in _RUN_PYTHON if magic else not _OTHER_LANGUAGE.match(cell)


def magics_in(cell: str) -> Iterator[tuple[int, int]]:
    """Yield each magic's span. One stands only where a statement starts, or after its `=`."""
    if bare := _AUTOMAGIC.match(cell):
        yield _trimmed(cell, *bare.span(1))
        return
    at = 0
    while at < len(cell):
        magic = _MAGIC.match(cell, at)
        ends_with_line = magic and not magic[1].startswith(_TAKE_PYTHON)
        end = magic.end() if magic and ends_with_line else _statement_end(cell, at)
        if magic:
            yield _trimmed(cell, magic.start(1), end)
        at = end + 1


def _statement_end(cell: str, at: int) -> int:
    """Return the offset of the first line feed that is outside brackets and strings."""
    depth = 0
    for piece in _PYTHON.finditer(cell, at):
        depth += bool(piece["opens"]) - bool(piece["closes"])
        if piece[0] == "\n" and depth <= 0:
            return piece.start()
    return len(cell)


def _trimmed(cell: str, start: int, end: int) -> tuple[int, int]:
    """Return a magic's span without a comment to codenat at its end, which stays a comment."""
    return start, start + len(_COMMENT.split(cell[start:end])[0].rstrip())


def names_in(magic: str) -> list[str]:
    """Return a magic's words. It may read or set any, as `%time total = add(rows)` does."""
    return _NAME.findall(magic)


def defines_anything(magic: str) -> bool:
    """Whether a magic brings in names that it does not spell, as `%run setup.py` does."""
    return bool(_DEFINING.match(magic))
