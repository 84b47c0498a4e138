"""The names of each language and its standard library. training/standard.py has the format."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property

from codenat.semantics.answers import UNKNOWN, Absent, Answer, Namespace, Standard
from codenat.semantics.language_rules import rules_of
from codenat.sources.languages import FOLDER

GLOBALS = "."
_CLASS, _OPEN = "()", "*"


@cache
def lines_of(family: str, file_name: str) -> dict[str, str]:
    """Return the items of each line of one of a family's lists, by the line's key."""
    file = FOLDER / family / file_name
    lines = file.read_text("utf-8").split("\n")[1:-1] if file.exists() else []
    return {key: items for key, _, items in (line.partition(" ") for line in lines)}


@cache
def _lines(family: str) -> dict[str, str]:
    return {GLOBALS: _OPEN} | lines_of(family, "standard.txt")


class StandardNamespace(Namespace):
    """A module or class of the standard library, as one line of `standard.txt` lists it."""

    def __init__(self, family: str, key: str) -> None:
        self.family, self.key = family, key
        self._items = _lines(family)[key].split()
        self.title = key.lstrip(".")

    @cached_property
    def _included(self) -> list["StandardNamespace | None"]:
        """The lines that it includes, with None for one that is not listed."""
        return [standard_namespace(self.family, item[1:]) for item in self._items if item[0] == "+"]

    @cached_property
    def lineage(self) -> list[str]:
        """Its own key, and those of all the lines that it includes."""
        inherited = (key for other in self._included if other for key in other.lineage)
        return list(dict.fromkeys((self.key, *inherited)))

    @cached_property
    def is_class(self) -> bool:
        """Whether it is a class, or another name for one."""
        return any(_lines(self.family)[key].startswith(_CLASS) for key in self.lineage)

    @cached_property
    def _names(self) -> frozenset[str]:
        listed = (item for item in self._items if item[0] != "+" and item != _CLASS)
        return frozenset(listed).union(*(other._names for other in self._included if other))

    @cached_property
    def _keys(self) -> frozenset[str]:
        rules = rules_of(self.family)
        return frozenset(map(rules.key, self._names)) if rules.folded else self._names

    @property
    def is_open(self) -> bool:
        """Whether it may have members that are not listed."""
        return _OPEN in self._names

    def member(self, name: str) -> Answer:
        if inner := standard_namespace(self.family, f"{self.key.rstrip('.')}.{name}"):
            return inner
        if self.key == GLOBALS and name.startswith("$"):  # PHP's variables keep their case.
            is_listed = name in self._names
        else:
            is_listed = rules_of(self.family).key(name) in self._keys
        if is_listed:
            return Standard(name, self.key)
        return UNKNOWN if self.is_open else Absent(self)

    def names(self) -> Collection[str]:
        return self._names


def standard_namespace(family: str, key: str) -> StandardNamespace | None:
    """Return a standard module or class, such as `os.path`, if the language has it."""
    return _namespace(family, key) if key in _lines(family) else None


def standard_globals(family: str) -> StandardNamespace:
    """Return the names that a language provides without an import."""
    return _namespace(family, GLOBALS)


def root_classes(family: str) -> list[StandardNamespace]:
    """Return the classes from which every class of a language inherits, such as `object`."""
    roots = (standard_namespace(family, key) for key in rules_of(family).roots)
    return [root for root in roots if root]


def subclass_may_have(namespace: StandardNamespace, name: str) -> bool:
    """Whether a standard class is often extended, or has a standard subclass with a member."""
    family, itself = namespace.family, {namespace.key}
    if namespace.key.startswith(tuple(rules_of(family).often_extended)):
        return True
    if _CLASS not in _lines(family)[namespace.key]:  # It is another name for the next.
        itself.update(namespace.lineage[:2])
    holders = (key for key, items in _lines(family).items() if f" {name} " in f" {items} ")
    return any(not itself.isdisjoint(_namespace(family, key).lineage) for key in holders)


@cache
def _exporters(family: str) -> dict[str, list[str]]:
    """Return the public modules that list each name. A class or other member is no module."""
    exporters = defaultdict(list)
    for key, items in _lines(family).items():
        parent, _, last = key.rpartition(".")
        is_nested = bool(parent) and (rules_of(family).imports != "dotted" or not last.islower())
        is_module = "+types._Module" in items or rules_of(family).imports != "dotted"
        if is_module and not is_nested and not re.search(r"^\.|(^|\.)_", key):
            for name in items.split():
                exporters[name].append(key)
    return exporters


def modules_with(family: str, name: str) -> list[str]:
    """Return the standard modules that have a public member of some name."""
    is_public = name.isidentifier() and not name.startswith("_")
    return _exporters(family).get(name, []) if is_public else []


def modules_named(family: str, name: str) -> list[str]:
    """Return the standard modules whose path ends in a name, as `net/http` does in `http`."""
    return [key for key in _lines(family) if key == name or key.endswith(f"/{name}")]


@cache
def standard_words(family: str) -> frozenset[str]:
    """Return every name that the standard library has, in any of its modules or classes."""
    lines = _lines(family)
    return frozenset(re.findall(r"[\w$]+", " ".join([*lines, *lines.values()])))


_namespace = cache(StandardNamespace)
