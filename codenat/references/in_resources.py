"""Find the occurrences in a resource, and those that a file's path alone gives."""

import re
from collections.abc import Iterator

from codenat.references.data_files import DataEntry, entries_of
from codenat.references.occurrences import (
    DOTTED_NAME,
    VARIABLE,
    Group,
    GroupKind,
    Occurrence,
    as_keys,
    in_slot,
)
from codenat.references.regions import template_tags, without_comments
from codenat.sources.resources import Purpose, ResourceType

MOST_PARSED = 1 << 20
"""The characters of the largest data file whose keys are read."""
_DEEPEST_PATH = 4  # The parts of a path that a string gives, unless it starts at the root.
_ENVIRONMENT = Group(GroupKind.ENVIRONMENT)

_STRING = r"""(?P<quote>["'])(?P<text>[^"'\\\n{}$]*)(?P=quote)"""
_IN_TAGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![\w$])(?P<callee>[\w$]+)\(\s*{_STRING}\s*[,)]",  # t('cart.title')
        rf"^(?:\{{[{{%]-?|<%[=-]?)\s*(?P<callee>\w+)\s+{_STRING}(?!\s*[~+|])",  # {% include 'a' %}
        rf"(?<![~+] )(?<![~+]){_STRING}\s*\|\s*(?P<callee>\w+)",  # 'cart.title' | trans
    )
]
_LINKED = re.compile(rf"\b(?P<callee>src|href)={_STRING}")
_SUBSCRIPT = re.compile(rf"@(?P<receiver>\w+)\[{_STRING}[\],]")  # As Razor has it.
_SCRIPT_PATH = re.compile(
    r"(?<![^\s=\"'(])(?:\./)?(\w[\w.-]*(?:/[\w.-]+)+?(\.[a-z]+))(?![^\s\"');])"
)


def occurrences_in_resource(path: str, kind: ResourceType, text: str) -> Iterator[Occurrence]:
    """Yield the names that a resource declares or uses."""
    if kind.purpose is Purpose.TEMPLATE:
        yield from _in_template(without_comments(text, kind))
        return
    if kind.name not in ("JSON", "PO"):
        yield from (Occurrence(_ENVIRONMENT, m[0], m.start()) for m in VARIABLE.finditer(text))
    if kind.purpose is Purpose.SCRIPT or kind.name == "YAML":
        for match in _SCRIPT_PATH.finditer(without_comments(text, kind)):
            yield Occurrence(Group(GroupKind.SCRIPT_PATH, match[2]), match[1], match.start(1))
    if kind.purpose is Purpose.DATA:
        entries = entries_of(kind.name, text) if len(text) <= MOST_PARSED else None
        if entries is None:
            yield Occurrence(Group(GroupKind.UNPARSED), "")
        for entry in entries or ():
            yield from _in_entry(path, kind, entry)


def _in_entry(path: str, kind: ResourceType, entry: DataEntry) -> Iterator[Occurrence]:
    """Yield an entry's key as a table's, and its value in the slots of its key and its parent."""
    if not entry.is_item and " " not in entry.keys[-1]:
        yield from as_keys(path, entry.keys)
        if kind.name == "dotenv":
            yield Occurrence(_ENVIRONMENT, entry.keys[-1])
    if not (entry.value and entry.keys):
        return
    # An INI file lists its entry points in one value, as `name = module:function`.
    values = re.findall(r"(?m)=\s*(\S+)$", entry.value) if kind.name == "INI" else []
    for value in values or [entry.value]:
        if " " not in value:
            slot = GroupKind.ITEM if entry.is_item else GroupKind.VALUE
            yield from in_slot(Group(slot, entry.keys[-1]), value, -1)
        if DOTTED_NAME.fullmatch(value):
            yield Occurrence(Group(GroupKind.DOTTED), re.findall(r"\w+", value)[0])


def _in_template(text: str) -> Iterator[Occurrence]:
    """Yield the strings that a template's tags give to a function or a filter, and its links."""
    for start, end in template_tags(text):
        for pattern in _IN_TAGS:
            for match in pattern.finditer(text[start:end]):
                slot = Group(GroupKind.ANY_RECEIVER, match["callee"].lstrip("$"))
                yield from in_slot(slot, match["text"], start + match.start("text"))
    for match in _SUBSCRIPT.finditer(text):
        slot = Group(GroupKind.SUBSCRIPT, match["receiver"])
        yield from in_slot(slot, match["text"], match.start("text"))
    for match in _LINKED.finditer(text):
        if "//" not in match["text"] and re.search(r"\.\w+$", match["text"]):
            slot = Group(GroupKind.VALUE, match["callee"])
            yield from in_slot(slot, match["text"], match.start("text"))


def occurrences_of_path(path: str) -> Iterator[Occurrence]:
    """Yield the names by which a string may mean a file: its path below each folder above it.

    It may leave out the last suffix, or all of them. The two nearest folders have such names too.
    """
    *folders, file = path.split("/")
    endings = dict.fromkeys(filter(None, (file, file.rpartition(".")[0], file.partition(".")[0])))
    for depth in {0, *range(max(len(folders) + 1 - _DEEPEST_PATH, 0), len(folders) + 1)}:
        table = Group(GroupKind.PATHS, folders[depth - 1] if depth else "")
        for ending in endings:
            yield Occurrence(table, "/".join([*folders[depth:], ending]))
        for stop in range(max(depth, len(folders) - 2) + 1, len(folders) + 1):
            yield Occurrence(table, "/".join(folders[depth:stop]))
