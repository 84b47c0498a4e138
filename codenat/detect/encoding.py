"""Candidates and findings as JSON, for the cache. A record or a function is stored by its name."""

import json
from dataclasses import fields, is_dataclass
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

_OURS = "codenat."
_BUILT_IN: dict[str, Any] = {
    "tuple": lambda *items: items,
    "frozenset": lambda *items: frozenset(items),
    "range": range,
    "slice": slice,
}


def _name(made: Any) -> str:
    return f"{made.__module__.removeprefix(_OURS)}:{made.__name__}"


def _plain(value: Any) -> Any:
    """An object has one key, which says what to make of its value."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, range | slice):
        return {type(value).__name__: [int(value.start), int(value.stop)]}
    if isinstance(value, partial):
        return {"partial": [_name(value.func), *map(_plain, value.args)]}
    if isinstance(value, frozenset):
        return {"frozenset": sorted(value)}
    if is_dataclass(value):
        return {_name(type(value)): [_plain(getattr(value, each.name)) for each in fields(value)]}
    if isinstance(value, list | tuple):
        items = list(map(_plain, value))
        name = _name(type(value)) if hasattr(value, "_fields") else "tuple"
        return items if isinstance(value, list) else {name: items}
    return {"function": [_name(value)]}


@cache
def _named(name: str) -> Any:
    """Nothing outside the detectors' own code can be reached."""
    module, _, member = name.partition(":")
    found = getattr(import_module(_OURS + module), member)
    if _name(found) != name:
        raise ValueError(name)
    return found


def _made(stored: dict[str, list[Any]]) -> Any:
    [(name, items)] = stored.items()
    if name in _BUILT_IN:
        return _BUILT_IN[name](*items)
    if name in ("partial", "function"):
        return partial(_named(items[0]), *items[1:])
    if not is_dataclass(record := _named(name)):
        return record._make(items)
    assert isinstance(record, type)
    return record(**{each.name: item for each, item in zip(fields(record), items, strict=True)})


def encode(value: object) -> str:
    return json.dumps(_plain(value), separators=(",", ":"))


def decode(text: str) -> Any:
    return json.loads(text, object_hook=_made)
