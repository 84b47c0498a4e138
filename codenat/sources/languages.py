"""The languages in grammars/, as plain records, and which of them a file is written in."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from codenat.errors import Error

FOLDER = Path(import_module("codenat.grammars").__path__[0])
_READ_LATER = ("resolution", "keywords")
_SHEBANG = re.compile(r"\ufeff?#!\s*(?:\S*/)?(?:env(?:\s+(?:-\S+|\w+=\S*))*\s+)?([a-z-]+)")


@dataclass(frozen=True)
class LayoutRules:
    """Where line ends become tokens. docs/languages.md explains each field."""

    joining: list[str] = field(default_factory=list)
    ends_after: list[str] = field(default_factory=list)
    continues_before: list[str] = field(default_factory=list)
    indent: bool = False
    directive: str | None = None


@dataclass(frozen=True)
class Semantics:
    """What the lexer must know of a family's names. docs/languages.md explains each field."""

    types: Literal["before", "after", "colon"] | None = None
    implicit_receiver: bool = False
    receivers: list[str] = field(default_factory=list)
    constructors: list[str] = field(default_factory=list)
    accessors: list[str] = field(default_factory=lambda: ["."])
    dynamic: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Container:
    """A kind of file that holds code among other content."""

    name: str
    suffixes: list[str]
    family: str
    syntax: Literal["component", "page", "notebook"]
    history: bool = False  # Whether its diffs are read. They are not if most are not about code.
    predefined: str = "(?!)"  # Matches the names that its code has without defining them.
    is_reactive: bool = False  # Whether assigning a variable to itself redraws what shows it.
    auto_imports: list[str] = field(default_factory=list)  # Packages that may predefine any name.
    definitions: list[str] = field(default_factory=list)  # Queries, besides the language's own.
    generated: list[str] = field(default_factory=list)  # What a tool writes anywhere in its output.


@dataclass(frozen=True, eq=False)
class Language:
    """One folder of grammars/. Languages of one family are modelled together."""

    folder: str
    name: str
    family: str
    parser: str
    queries: list[str]
    definitions: list[str]
    snippets: list[str]
    names: list[str]
    suffixes: list[str]
    semantics: Semantics
    layout: LayoutRules | None = None
    compiled: bool = False
    filenames: list[str] = field(default_factory=list)
    interpreters: list[str] = field(default_factory=list)
    reported_as: dict[str, str] = field(default_factory=dict)
    compiled_from: dict[str, list[str]] = field(default_factory=dict)
    generated: list[str] = field(default_factory=list)
    mistaken_for: dict[str, str] = field(default_factory=dict)
    embedded_in: list[str] = field(default_factory=list)
    joined_comments: str | None = None
    hidden: str | None = None
    container: Container | None = None  # The rest then describes its family's first language.

    def __reduce__(self) -> tuple[object, ...]:
        """A process has one of each."""
        return _language, (self.name if self.container else self.folder,)

    @property
    def has_history(self) -> bool:
        return not self.container or self.container.history

    def name_for(self, path: str) -> str:
        return self.reported_as.get(suffix_of(path), self.name)

    def goes_by(self, name: str, path: str) -> bool:
        """A file that holds code among other content goes by its family's name too."""
        return name == self.name_for(path) or (bool(self.container) and name == self.family)


@cache
def _tables() -> dict[str, dict[str, Any]]:
    files = sorted(FOLDER.glob("*/language.toml"))
    return {file.parent.name: tomllib.loads(file.read_text("utf-8")) for file in files}


def section(family: str, name: str) -> dict[str, Any]:
    """Return a table of `language.toml` that a later stage reads, and the lexer does not."""
    found: dict[str, Any] = _tables()[family].get(name, {})
    return found


@dataclass(frozen=True)
class Keywords:
    """The words that detectors and completion look for. grammars/keywords.toml explains them."""

    negation: str
    null: list[str]
    booleans: list[str]
    conjunction: list[str]
    disjunction: list[str]
    equal: list[str]
    unequal: list[str]
    loops: list[str]
    tests: list[str]
    returns: list[str]
    awaits: list[str]
    promise_members: list[str]
    exits: list[str]
    idle_operators: list[str]
    commutative: list[str]
    advancing: list[str]
    varying: list[str]
    queries: list[str]
    unevaluated: list[str]
    coercing: list[str]
    overloadable: list[str]
    reacting: list[str]
    pure_members: list[str]
    lookups: list[str]
    macro_tests: list[str]
    boolean_types: list[str]
    format_prefix: str
    containers: list[str]
    branches: list[str]
    labels: list[str]
    functions: list[str]
    imports: list[str]
    block_end: str


@cache
def keywords_of(family: str) -> Keywords:
    usual = tomllib.loads((FOLDER / "keywords.toml").read_text("utf-8"))
    return Keywords(**usual | section(family, "keywords"))


def accessors() -> set[str]:
    """Return what comes before a member in any language."""
    return {each for language in languages().values() for each in language.semantics.accessors}


@cache
def languages() -> dict[str, Language]:
    tables, found = _tables(), {}
    for folder, table in tables.items():
        family = table.get("like", folder)
        shared: dict[str, Any] = {
            key: tables[family][key] for key in ("names", "layout") if key in tables[family]
        }
        fields: dict[str, Any] = {
            "name": folder,
            "queries": [f"{folder}/syntax.scm"],
            "definitions": [f"{folder}/definitions.scm"],
            "snippets": [f"{folder}/snippets.scm"],
            **shared,
            **table,
        }
        for key in ("like", *_READ_LATER):
            fields.pop(key, None)
        fields["semantics"] = Semantics(**tables[family].get("semantics", {}))
        if "layout" in fields:
            fields["layout"] = LayoutRules(**fields["layout"])
        found[folder] = Language(folder=folder, family=family, **fields)
    return found


@cache
def containers() -> dict[str, Language]:
    """Return a language for each kind of file that holds code among other content."""
    tables = tomllib.loads((FOLDER / "embedded/containers.toml").read_text("utf-8"))
    return {
        name: replace(
            languages()[table["family"]],
            name=name,
            suffixes=table["suffixes"],
            filenames=[],
            compiled_from={},
            container=Container(name, **table),
        )
        for name, table in tables.items()
    }


def _language(name: str) -> Language:
    return (languages() | containers())[name]


@cache
def _by_name() -> dict[str, Language]:
    every = (languages() | containers()).values()
    return {key: each for each in every for key in each.suffixes + each.filenames}


def language_named(name: str) -> Language:
    known = {key: each for each in languages().values() for key in (each.name, each.folder)}
    known |= containers()
    if name.lower() not in known:
        raise Error(f"unknown language {name!r}: choose from {', '.join(sorted(known))}")
    return known[name.lower()]


def suffix_of(path: str) -> str:
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return dot + suffix.lower() if dot else ""


def language_of(path: str) -> Language | None:
    return _by_name().get(suffix_of(path) or path.rpartition("/")[2])


def is_notebook(path: str) -> bool:
    return language_of(path) is containers()["notebook"]


@cache
def _unread() -> dict[str, str]:
    table = tomllib.loads((FOLDER / "unread.toml").read_text("utf-8"))
    return {suffix: name for name, suffixes in table.items() for suffix in suffixes}


def unread_language_of(path: str) -> str | None:
    """Return the name of a source file's language, if that is none of ours."""
    return None if language_of(path) else _unread().get(suffix_of(path))


def language_of_script(text: str) -> Language | None:
    """Return the language that a `#!` line names."""
    if match := _SHEBANG.match(text):
        for language in languages().values():
            if match[1] in language.interpreters:
                return language
    return None
