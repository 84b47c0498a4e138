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
    """A language that codenat reads, as one folder of grammars/ describes it.

    Languages of one family are modelled together. docs/languages.md explains each field.
    """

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
        """Pickle it by name, so that a process has one object for each language."""
        return _unpickled, (self.name if self.container else self.folder,)

    @property
    def has_history(self) -> bool:
        """Whether the diffs of its files are read."""
        return not self.container or self.container.history

    def name_for(self, path: str) -> str:
        """Return the name under which a file of this language is reported."""
        return self.reported_as.get(suffix_of(path), self.name)

    def goes_by(self, name: str, path: str) -> bool:
        """Whether a user may mean a file by the name of a language.

        A file that holds code among other content goes by its family's name too.
        """
        return name == self.name_for(path) or (bool(self.container) and name == self.family)


@cache
def _language_tables() -> dict[str, dict[str, Any]]:
    """Return each `language.toml`, by its folder."""
    files = sorted(FOLDER.glob("*/language.toml"))
    return {file.parent.name: tomllib.loads(file.read_text("utf-8")) for file in files}


def section(family: str, name: str) -> dict[str, Any]:
    """Return a table of `language.toml` that a later stage reads, and the lexer does not."""
    table: dict[str, Any] = _language_tables()[family].get(name, {})
    return table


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
    joins_strings: bool
    variable_builtins: list[str]
    format_prefix: str
    formatters: dict[str, str]
    log_levels: str
    format_method: str
    format_operator: str
    containers: list[str]
    branches: list[str]
    labels: list[str]
    functions: list[str]
    imports: list[str]
    block_end: str


@cache
def keywords_of(family: str) -> Keywords:
    """Return a family's keywords: the usual ones, with those that it spells otherwise."""
    usual = tomllib.loads((FOLDER / "keywords.toml").read_text("utf-8"))
    return Keywords(**usual | section(family, "keywords"))


def accessors() -> set[str]:
    """Return what comes before a member in any language."""
    return {
        accessor for language in languages().values() for accessor in language.semantics.accessors
    }


@cache
def languages() -> dict[str, Language]:
    """Return every language by its folder, without the `containers`."""
    tables, by_folder = _language_tables(), {}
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
        by_folder[folder] = Language(folder=folder, family=family, **fields)
    return by_folder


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


def _unpickled(name: str) -> Language:
    return (languages() | containers())[name]


@cache
def _by_name() -> dict[str, Language]:
    """Return the language of each suffix, and of each file name that has none."""
    known = (languages() | containers()).values()
    return {key: language for language in known for key in language.suffixes + language.filenames}


def language_named(name: str) -> Language:
    """Return the language that a user names, or raise `Error`."""
    known = {
        key: language
        for language in languages().values()
        for key in (language.name, language.folder)
    }
    known |= containers()
    if name.lower() not in known:
        raise Error(f"unknown language {name!r}: choose from {', '.join(sorted(known))}")
    return known[name.lower()]


def suffix_of(path: str) -> str:
    """Return a path's last suffix in lower case, such as ".py", or "" if it has none."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return dot + suffix.lower() if dot else ""


def language_of(path: str) -> Language | None:
    """Return the language that a file's name says, or None."""
    return _by_name().get(suffix_of(path) or path.rpartition("/")[2])


def may_be_source(path: str) -> bool:
    """Whether a path has a known suffix, or has none and so may be a script with a `#!` line."""
    return bool(language_of(path)) or not suffix_of(path)


def is_notebook(path: str) -> bool:
    """Whether a path is that of a Jupyter notebook."""
    return language_of(path) is containers()["notebook"]


@cache
def _unread_languages() -> dict[str, str]:
    table = tomllib.loads((FOLDER / "unread.toml").read_text("utf-8"))
    return {suffix: name for name, suffixes in table.items() for suffix in suffixes}


def unread_language_of(path: str) -> str | None:
    """Return the name of a source file's language, if that is none of ours."""
    return None if language_of(path) else _unread_languages().get(suffix_of(path))


def language_of_script(text: str) -> Language | None:
    """Return the language that a `#!` line names."""
    if match := _SHEBANG.match(text):
        for language in languages().values():
            if match[1] in language.interpreters:
                return language
    return None
