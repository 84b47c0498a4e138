"""The code cells of a Jupyter notebook, in version 4 of its format."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from codenat.sources.code import Code, Span, Unreadable
from codenat.sources.embedded.cells import Anchor, CellMap
from codenat.sources.embedded.magics import defines_anything, is_python, magics_in, names_in
from codenat.sources.languages import Language
from codenat.sources.omissions import NO_CODE
from codenat.sources.text import MAX_BYTES, TOO_LARGE, UNDECODED

_SOURCE = re.compile(r'"source"(?<!\\"source")\s*+:')
_OFFSET = "codenat offset"
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"\\r\\n|(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.")
_PYTHON = re.compile(r"(?i)i?python|pypy|pyspark|$")
# A user names a kernel as they like, and most often after its environment.
_PYTHON_KERNEL = re.compile(r"(?i)python|pypy|pyspark|pyodide|ipykernel|\bpy\d*\b|env\b|\bbase\b")
_PYTHON_LINE = re.compile(r"(?m)^(?:from [\w.]+ import |import [a-z][\w.]* as |def \w+\(.*:$)")
# Where a notebook says its language. Databricks says `python` in the usual place for any notebook.
_LANGUAGE_KEYS = (
    ("application/vnd.databricks.v1+notebook", "language"),
    ("kernelspec", "language"),
    ("language_info", "name"),
)
# Where a cell does, in VS Code, Polyglot Notebooks, Fabric, Snowflake and SoS.
_CELL_LANGUAGE_KEYS = (
    ("vscode", "languageId"),
    ("polyglot_notebook", "kernelName"),
    ("microsoft", "language"),
    ("language",),
    ("kernel",),
)
_LONGEST_NAME = 40


def _parsed(text: str) -> dict[str, Any]:
    """Parse a notebook's JSON, and note in each cell the offset of its `source`.

    The JSON parser gives no places, so each `source` first gets a sibling that holds its own.
    """
    try:
        notebook = json.loads(_SOURCE.sub(lambda m: f'"{_OFFSET}":{m.end()},{m[0]}', text))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise Unreadable(f"not valid JSON at line {error.lineno}: {cause.lower()}") from None
    except (ValueError, RecursionError):
        raise Unreadable("JSON that is nested too deeply, or has too long a number") from None
    if _get(notebook, "worksheets") is not None:
        raise Unreadable("in an old format, which `jupyter nbconvert --to notebook` upgrades")
    if not isinstance(_get(notebook, "cells"), list):
        raise Unreadable("not a notebook, as it has no list of `cells`")
    return dict(notebook)


def _get(value: Any, *keys: str) -> Any:
    """Follow keys into nested JSON objects. Return None if one is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _metadata(owner: Any, places: Iterable[tuple[str, ...]]) -> str:
    """Return the first text that the metadata of a notebook or a cell has in some places."""
    values = (_get(owner, "metadata", *keys) for keys in places)
    return next((value for value in values if value and isinstance(value, str)), "")


def _other_language(notebook: dict[str, Any]) -> str | None:
    """Name a notebook's language, unless it is Python. All metadata is optional."""
    if language := _metadata(notebook, _LANGUAGE_KEYS):
        return None if _PYTHON.match(language) else language
    name, title = (_metadata(notebook, [("kernelspec", key)]) for key in ("name", "display_name"))
    if not (name or title) or _PYTHON_KERNEL.search(f"{name} {title}"):
        return None
    looks_like_python = any(_PYTHON_LINE.search("".join(cell[2])) for cell in _code_cells(notebook))
    return None if looks_like_python else title or name


def _code_cells(notebook: dict[str, Any]) -> Iterator[tuple[int, int, list[str]]]:
    """Yield each Python cell's number among all cells, its source's offset, and its strings."""
    for number, cell in enumerate(notebook["cells"], 1):
        if _get(cell, "cell_type") == "code" and _PYTHON.match(
            _metadata(cell, _CELL_LANGUAGE_KEYS)
        ):
            strings = source if isinstance(source := cell.get("source"), list) else [source]
            if type(cell.get(_OFFSET)) is not int or not all(
                type(string) is str for string in strings
            ):
                raise Unreadable(f"not a notebook, as the `source` of cell {number} is no text")
            yield number, cell[_OFFSET], strings


def _unescaped(escape: re.Match[str]) -> str:
    """Return the one character that a JSON escape stands for."""
    character: str = json.loads(f'"{escape[0]}"')[-1]
    return UNDECODED if "\ud800" <= character <= "\udfff" else character


def _decoded(text: str, start: int, count: int, at: int) -> tuple[str, list[Anchor]]:
    """Join the next so many JSON strings of a text, as code that begins at the offset `at`."""
    pieces, anchors = [], []
    for string in islice(_STRING.finditer(text, start), count):
        first, stop = string.span(1)
        shift = first - at
        anchors.append(Anchor(at, first))
        for escape in _ESCAPE.finditer(text, first, stop):
            shift += len(escape[0]) - 1
            anchors.append(Anchor(escape.end() - shift, escape.end()))
        pieces.append(_ESCAPE.sub(_unescaped, string[1]))
        anchors.append(Anchor(at := stop - shift, stop))
    return "".join(pieces), anchors


def code_of_notebook(text: str, language: Language) -> Code:
    """Return a notebook's Python cells as one text. Raise `Unreadable` if there are none."""
    if not text.strip():  # As an editor makes a new one.
        raise Unreadable(NO_CODE)
    notebook = _parsed(text)
    if other := _other_language(notebook):
        raise Unreadable(f"codenat does not read notebooks in {other[:_LONGEST_NAME]}")
    cells, anchors, size = dict[int, str](), list[Anchor](), 0
    segments, magics, foreign = list[Span](), list[Span](), list[str]()
    for number, start, strings in _code_cells(notebook):
        if not is_python(whole := "".join(strings)):
            foreign.append(whole)
        elif size + len(whole) > MAX_BYTES:
            raise Unreadable(f"its code is {TOO_LARGE}")
        elif whole.strip():
            source, cell_anchors = _decoded(text, start, len(strings), size)
            cells[number] = source.removesuffix("\n") + "\n\n"
            anchors += cell_anchors
            segments.append(Span(size, size + len(source)))
            magics += (Span(size + first, size + stop) for first, stop in magics_in(source))
            size += len(cells[number])
    if not cells:
        raise Unreadable(NO_CODE)
    code = "".join(cells.values())
    foreign += (code[first:stop] for first, stop in magics)
    names = frozenset(name for piece in foreign for name in names_in(piece))
    is_open = any(map(defines_anything, foreign))
    cell_map = CellMap(text, code, anchors, cells)
    return Code(
        code, language, segments, magics, read=names, defined=names, is_open=is_open, cells=cell_map
    )
