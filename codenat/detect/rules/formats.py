"""For `argument`: read the placeholders of a format string."""

import re
from collections.abc import Callable
from string import Formatter
from typing import NamedTuple

_DIRECTIVE = re.compile(
    r"%(?:\((?P<name>\w+)\)|(?P<index>\d+)\$)?[-+#0,]*(?P<width>\*|\d+)?(?:\.(?P<precision>\*|\d*))?"
    r"(?:hh|ll|[hlzjL](?=[diouxXfeg]))?(?P<verb>.?)",
    re.DOTALL,
)
_VERBS, _WITHOUT_VALUE = set("sdifxXoeEgGcrupvqwTtbBS"), set("%nm")


class Placeholders(NamedTuple):
    """What a format string asks for."""

    positional: int  # How many values it needs.
    names: list[str]


def _percent(text: str) -> Placeholders | None:
    """Read `%s`, `%2$d` and `%(name)s`. A text with any other `%` is no format that is known."""
    count, highest, names = 0, 0, []
    for match in _DIRECTIVE.finditer(text):
        if match["verb"] in _WITHOUT_VALUE:
            continue
        if match["verb"] not in _VERBS:
            return None
        if match["name"]:
            names.append(match["name"])
        elif match["index"]:
            highest = max(highest, int(match["index"]))
        else:
            count += 1 + (match["width"] == "*") + (match["precision"] == "*")
    return Placeholders(max(count, highest), names)


def _fields(text: str) -> Placeholders | None:
    """Read `{}`, `{0}` and `{name}`, as Python's `format` does."""
    try:
        parsed = list(Formatter().parse(re.sub(r"\\N\{[^}]*\}", "", text)))
    except ValueError:
        return None
    fields = [field for _, field, _, _ in parsed if field is not None]
    fields += [inner for _, _, spec, _ in parsed for inner in re.findall(r"\{(\w*)", spec or "")]
    heads = [re.split(r"[.\[,]", field)[0] for field in fields]
    if not all(re.fullmatch(r"\w*", head) for head in heads):
        return None
    count = max([heads.count(""), *(int(head) + 1 for head in heads if head.isdecimal())])
    return Placeholders(count, [head for head in heads if head.isidentifier()])


def _holes(text: str) -> Placeholders | None:
    """Read a logger's `{}`, each of which takes the next value."""
    return Placeholders(len(re.findall(r"(?<!\\)\{\}", text)), [])


def _named_holes(text: str) -> Placeholders | None:
    """Read a logger's `{Name}`. Each name takes the next value."""
    names = re.findall(r"(?<!\{)\{[@$]?(\w+)(?:[:,][^{}]*)?\}", text)
    return Placeholders(len(set(names)), [])


READERS: dict[str, Callable[[str], Placeholders | None]] = {
    "percent": _percent,
    "fields": _fields,
    "holes": _holes,
    "named": _named_holes,
}
"""For each style of format, the function that reads it."""
