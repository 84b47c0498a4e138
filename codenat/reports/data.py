"""Results as JSON."""

import json
from dataclasses import fields, is_dataclass
from functools import cache

from codenat.reports.escaping import inert_json

SCHEMA = 1


@cache
def _public_fields(record: type) -> list[str]:
    return [field.name for field in fields(record) if not field.name.startswith("_")]


def _plain(record: object) -> dict[str, object]:
    """Return a record's public fields by name."""
    if not is_dataclass(record):
        raise TypeError(f"{record!r} has no JSON form")
    plain = {name: getattr(record, name) for name in _public_fields(type(record))}  # type: ignore[arg-type]
    if plain.get("cell", 0) is None:  # Only a place in a notebook has these.
        del plain["cell"], plain["cell_line"]
    return plain


def to_json(result: object) -> str:
    """Return a result as one line of JSON, with the number of its schema.

    It is ASCII, so that it survives any terminal's encoding and any file name.
    """
    text = json.dumps({"schema": SCHEMA, **_plain(result)}, default=_plain, allow_nan=False)
    return inert_json(text) + "\n"


def indented_json(value: object) -> str:
    """Return plain values as the JSON of a report in another tool's format."""
    return inert_json(json.dumps(value, indent=2)) + "\n"
