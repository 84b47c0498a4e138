"""Read the keys and values of a data file, each format with its own parser."""

import configparser
import io
import json
import tomllib
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

MOST_ENTRIES = 20_000
"""A file with more holds records, and no names that code spells out."""
_DEEPEST = 32
_NAMING_ATTRIBUTES = ("name", "key", "id")


class DataEntry(NamedTuple):
    """One key of a data file, or one item of a list in it."""

    keys: tuple[str, ...]  # From the outermost to its own. An item has those of its list.
    value: str | None  # If that is a string.
    is_item: bool = False


def entries_of(syntax: str, text: str) -> list[DataEntry] | None:
    """Return a file's entries in order, or None if it does not parse or has too many."""
    try:
        entries = list(islice(_PARSERS[syntax](text), MOST_ENTRIES + 1))
    except Exception:  # Each parser has errors of its own, and some let others through.
        return None
    return entries if len(entries) <= MOST_ENTRIES else None


def _nested(node: object, keys: tuple[str, ...] = ()) -> Iterator[DataEntry]:
    """Yield the entries of the dictionaries and lists that a parser has built."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield DataEntry((*keys, key), value if isinstance(value, str) else None)
            yield from _nested(value, (*keys, key))
    elif isinstance(node, list):
        for item in node:
            if isinstance(item, str):
                yield DataEntry(keys, item, is_item=True)
            yield from _nested(item, keys)


def _yaml(text: str) -> Iterator[DataEntry]:
    """Yield the entries of all documents of a YAML file. No tag is run, and no value converted."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    depth = 0
    for event in yaml.parse(text, loader):  # libyaml's composer would overflow the C stack.
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            raise RecursionError
    visits = iter(range(10 * MOST_ENTRIES))  # Aliases can make a small file endless.

    def walk(node: yaml.Node, keys: tuple[str, ...]) -> Iterator[DataEntry]:
        next(visits)
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                if isinstance(item, yaml.ScalarNode):
                    yield DataEntry(keys, item.value, is_item=True)
                yield from walk(item, keys)
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == "<<":
                    yield from walk(value, keys)
                elif isinstance(key, yaml.ScalarNode):
                    is_text = isinstance(value, yaml.ScalarNode)
                    yield DataEntry((*keys, key.value), value.value if is_text else None)
                    yield from walk(value, (*keys, key.value))

    for document in yaml.compose_all(text, loader):
        yield from walk(document, ())


class _CaseKeepingParser(configparser.RawConfigParser):
    def optionxform(self, optionstr: str) -> str:
        return optionstr


def _ini(text: str) -> Iterator[DataEntry]:
    parser = _CaseKeepingParser(strict=False, allow_no_value=True)
    parser.read_string(f"[{parser.default_section}]\n{text}")  # Keys may come before any section.
    yield from _nested(dict(parser.defaults()))
    yield from _nested({name: dict(parser[name]) for name in parser.sections()})


def _dotenv(text: str) -> Iterator[DataEntry]:
    from dotenv.parser import parse_stream

    for binding in parse_stream(io.StringIO(text)):
        if binding.error:
            raise ValueError(binding.original.string)
        if binding.key:
            yield DataEntry((binding.key,), binding.value)


def _properties(text: str) -> Iterator[DataEntry]:
    import javaproperties

    return _nested(javaproperties.loads(text))


def _po(text: str) -> Iterator[DataEntry]:
    import polib

    # polib takes a text that names a file for that file. With a line feed before it, none does.
    messages = polib.pofile(f"\n{text}", encoding="utf-8")
    return (DataEntry((message.msgid,), None) for message in messages if not message.obsolete)


def _xml(text: str) -> Iterator[DataEntry]:
    """Yield the names that elements give themselves as keys, and all other texts as items."""
    from xml.etree import ElementTree

    for element in ElementTree.fromstring(text).iter():
        for attribute, value in [(element.tag, element.text or ""), *element.attrib.items()]:
            attribute = attribute.rpartition("}")[2]
            if attribute in _NAMING_ATTRIBUTES and value.strip():
                yield DataEntry((value.strip(),), None)
            elif value.strip():
                yield DataEntry((attribute,), value.strip(), is_item=True)


_PARSERS: dict[str, Callable[[str], Iterator[DataEntry]]] = {
    "JSON": lambda text: _nested(json.loads(text)),
    "YAML": _yaml,
    "TOML": lambda text: _nested(tomllib.loads(text)),
    "INI": _ini,
    "dotenv": _dotenv,
    "properties": _properties,
    "PO": _po,
    "XML": _xml,
}
