"""The types of the results, variables and fields of Go's standard library."""

import re
from collections import defaultdict
from pathlib import Path

from .go import entries
from .table import RESULT, VALUE, Table, new_table

FIRST_TYPE = r"\(?\*?((?:\w+\.)?[A-Z]\w*)(?:,.*\))?$"
PARAMETERS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
CALLABLE = re.compile(
    rf"(?:func |method \(\*?(\w+)\) |type (\w+) interface, )(\w+){PARAMETERS} {FIRST_TYPE}"
)
VARIABLE = re.compile(rf"(?:var |const |type (\w+) struct, )()(?!embedded)(\w+) {FIRST_TYPE}")


def build(folder: Path, listed: Table) -> Table:
    """`listed` is the table of names, whose lines the results refer to."""
    by_short_name = defaultdict(list)
    for key in listed:
        by_short_name[key.rpartition("/")[2]].append(key)
    table = new_table()
    for package, entry in entries(folder):
        for pattern, mark in ((CALLABLE, RESULT), (VARIABLE, VALUE)):
            if match := pattern.match(entry):
                owner, interface, name, result = match.groups()
                key = ".".join(filter(None, (package, owner or interface, name)))
                classes = by_short_name[result] if "." in result else [f"{package}.{result}"]
                if len(classes) == 1 and classes[0] in listed and package in listed:
                    table[key].add(mark + classes[0])
    return defaultdict(set, {key: items for key, items in table.items() if len(items) == 1})
