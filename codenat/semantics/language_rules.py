"""How a language family finds names: `[resolution]` in its language.toml."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from codenat.sources.languages import section


@dataclass(frozen=True)
class LanguageRules:
    """The facts about a language that resolution needs. docs/languages.md explains each field."""

    imports: Literal["dotted", "path", "crate", "folder", "package", "include", "global"] = "global"
    suffixes: list[str] = field(default_factory=list)
    index: str = ""
    roots: list[str] = field(default_factory=list)
    closed_names: str = "(?!)"
    supers: list[str] = field(default_factory=list)
    wrappers: list[str] = field(default_factory=list)
    implied_members: list[str] = field(default_factory=list)
    fallbacks: list[str] = field(default_factory=list)
    setters: list[str] = field(default_factory=list)
    global_objects: list[str] = field(default_factory=list)
    installers: list[str] = field(default_factory=list)
    class_makers: list[str] = field(default_factory=list)
    module_tables: list[str] = field(default_factory=list)
    literals: dict[str, str] = field(default_factory=dict)
    often_extended: list[str] = field(default_factory=list)
    extended_by: dict[str, list[str]] = field(default_factory=dict)
    former_globals: list[str] = field(default_factory=list)
    standard_release: str = ""
    maker: str = ""
    protocols: str = ""
    bare_calls: bool = False
    folded: bool = False
    macros: bool = False
    narrowing: bool = False
    nested_packages: bool = False
    open_calls: bool = False
    open_globals: bool = False
    overloads: bool = False
    reopened: bool = False
    strict_arity: bool = False
    shared_variables: bool = False

    def key(self, name: str) -> str:
        """Return what a member's name is compared by."""
        return name.lstrip("$").lower() if self.folded else name


@cache
def rules_of(family: str) -> LanguageRules:
    """Return the rules of a language family, which are read once."""
    return LanguageRules(**section(family, "resolution"))
