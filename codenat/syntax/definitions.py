"""Run a language's `definitions.scm`, and gather definitions, imports, bases and mentions from it.

docs/languages.md explains the captures.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from codenat.sources.languages import Language
from codenat.syntax.limits import WorkLimit
from codenat.syntax.parser import query_of
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag

ROLES = {
    **{role.name.lower(): role for role in Role if Role.VARIABLE <= role <= Role.CLASS},
    "imported": Role.IMPORT,
}
"""The captures that define a name."""
_Span = tuple[int, int]
NO_SPAN = (0, 0)
_FLAGS = {
    **{name.lower(): value for name, value in vars(Flag).items() if name.isupper()},
    "definition.prototype": Flag.PROTOTYPE,
    "definition.extension": Flag.EXTENSION | Flag.UNBOUND,
}
_SPANS = {"declared": "type", "value": "value", "owner": "owner", "body": "body"}
_QUOTES = "\"'`<>"
_MOST_NAMES = 200  # In one string.


class Match(NamedTuple):
    """One match of a query's pattern, with the nodes that it captured by each capture's name."""

    settings: dict[str, str | None]  # From `#set!`.
    nodes: dict[str, list[Node]]

    def named(self) -> tuple[Node, Role] | None:
        """Return the name that the match is about, and the role that it gives to it, if any."""
        for capture, nodes in self.nodes.items():
            if capture in ROLES:
                return nodes[0], ROLES[capture]
        return (self.nodes["name"][0], Role.NONE) if "name" in self.nodes else None


@cache
def _query(
    language: Language, files: tuple[str, ...]
) -> tuple[tree_sitter.Query, list[dict[str, str | None]]]:
    """Return the query in some files, and the settings of each of its patterns."""
    query = query_of(language, files)
    return query, list(map(query.pattern_settings, range(query.pattern_count)))


def matches_in(root: Node, language: Language, more: Sequence[str] = ()) -> list[Match]:
    """Return the matches of the language's definitions, and of the query files `more`."""
    query, settings = _query(language, (*language.definitions, *more))
    work = WorkLimit()
    matches = tree_sitter.QueryCursor(query).matches(root, progress_callback=work.is_spent)
    work.require(root.end_byte)
    return [Match(settings[pattern], nodes) for pattern, nodes in matches]


@dataclass(slots=True)
class DefinitionMatch:
    """What the matches say of one definition. Spans count tokens."""

    token: int
    name: str
    role: int
    flags: int = 0
    type: _Span = NO_SPAN
    value: _Span = NO_SPAN
    owner: _Span = NO_SPAN
    body: _Span = NO_SPAN
    whole: _Span = NO_SPAN  # All of the definition, with its heading.


@dataclass(slots=True)
class ImportMatch:
    """What a match says of one import. The fields are as in `tables.Imports`."""

    definition: DefinitionMatch | None
    module: str
    span: _Span
    member: str | None
    member_token: int
    at: int  # A token of the import, which gives it its order and its scope.
    flags: int


class MatchedNames:
    """The definitions, imports, bases and mentions that the matches in one file make.

    Several matches may each add something to one definition.
    """

    def __init__(
        self,
        matches: Iterable[Match],
        source: bytes,
        starts: list[int],
        kinds: bytes,
        spellings: list[str],
    ) -> None:
        """Read the matches. `starts` (in bytes), `kinds` and `spellings` go by token."""
        self._source, self._starts, self._kinds, self._spellings = source, starts, kinds, spellings
        self._by_token: dict[int, DefinitionMatch] = {}
        self._others: list[DefinitionMatch] = []
        self._prefixes: list[tuple[_Span, str]] = []
        self.imports: list[ImportMatch] = []
        self.bases: list[tuple[_Span, _Span]] = []  # Each with its class's body, if that is given.
        self.mentions: list[tuple[int, str, bool]] = []  # Token, name, and `is_placeholder`.
        self.package = ""
        later = []  # These only add to a definition, which a later match may make.
        for match in matches:
            named = match.named()
            if named and not named[1] and "role" not in match.settings:
                later.append((match, named[0]))
            else:
                self._add(match, self._define(match, *named) if named else [])
        for match, node in later:
            defined = map(self._by_token.get, range(*self._span(node)))
            self._add(match, [definition for definition in defined if definition])
        self.definitions = [*self._by_token.values(), *self._others]
        self.definitions.sort(key=lambda definition: definition.token)
        self._prefix_imports()

    def _span(self, node: Node) -> _Span:
        """Return the tokens that start in a node."""
        start, end = node.byte_range
        return bisect_left(self._starts, start), bisect_left(self._starts, end)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def _token_at(self, node: Node) -> int:
        """Return the token in which a node starts. That may be a string of which it is a part."""
        return max(bisect_left(self._starts, node.start_byte + 1) - 1, 0)

    def _names(self, match: Match, node: Node) -> list[str]:
        """Return the names that a pattern's settings find in a node's text."""
        settings = match.settings
        if name := settings.get("name"):
            return [name]
        words = re.findall(settings.get("pattern") or r"\w+", self._text(node))[:_MOST_NAMES]
        prefix, suffix = settings.get("prefix") or "", settings.get("suffix") or ""
        return [prefix + word + suffix for word in words]

    def _define(self, match: Match, node: Node, role: Role) -> list[DefinitionMatch]:
        """Return the definitions that a node makes.

        With a role, they are its tokens. Without one, the pattern's settings say the role and the
        names, which no token need spell.
        """
        if not role:
            token, role = self._token_at(node), Role[str(match.settings["role"]).upper()]
            definitions = [DefinitionMatch(token, name, role) for name in self._names(match, node)]
            self._others += definitions
            return definitions
        definitions = []
        for token in range(*self._span(node)):
            if self._kinds[token] == Kind.NAME or (
                role == Role.PARAMETER and self._kinds[token] == Kind.KEYWORD
            ):
                if not (definition := self._by_token.get(token)):
                    definition = DefinitionMatch(token, self._spellings[token], role)
                    self._by_token[token] = definition
                definition.role = max(definition.role, role)
                definitions.append(definition)
        return definitions

    def _add(self, match: Match, definitions: list[DefinitionMatch]) -> None:
        """Add what a match's other captures say, to its definitions or to the file."""
        nodes, flags = match.nodes, 0
        if len(nodes) == 1 and definitions:
            return
        for capture, (node, *_) in nodes.items():
            flags |= _FLAGS.get(capture, 0)
            if field := _SPANS.get(capture) or (capture.startswith("definition.") and "whole"):
                for definition in definitions:
                    setattr(definition, field, self._span(node))
            elif capture == "base":
                body = self._span(nodes["body"][0]) if "body" in nodes else NO_SPAN
                self.bases.append((self._span(node), body))
            elif capture in ("reads", "placeholders"):
                token, is_placeholder = self._token_at(node), capture == "placeholders"
                self.mentions += [
                    (token, name, is_placeholder) for name in self._names(match, node)
                ]
            elif capture == "package":
                self.package = self.package or "".join(self._text(node).split())
        for definition in definitions:
            definition.flags |= flags
        if "group" in nodes:
            self._prefixes.append((self._span(nodes["group"][0]), self._module(nodes)))
        elif "from" in nodes or "original" in nodes or "wildcard" in nodes:
            self._import(match, definitions, flags)

    def _module(self, nodes: dict[str, list[Node]]) -> str:
        if "from" not in nodes:
            return ""
        return "".join(self._text(nodes["from"][0]).split()).strip(_QUOTES)

    def _import(self, match: Match, definitions: list[DefinitionMatch], flags: int) -> None:
        """Add an import for each name that a match binds, or a single one if it binds none."""
        nodes, member, token = match.nodes, match.settings.get("member"), -1
        if "original" in nodes:
            member, token = self._text(nodes["original"][0]), self._token_at(nodes["original"][0])
        if "wildcard" in nodes:
            member = "*"
        span = self._span(nodes["from"][0]) if "from" in nodes else NO_SPAN
        module = (match.settings.get("module") or "") + self._module(nodes)
        at = max(self._token_at(captured[0]) for captured in nodes.values())
        bound: list[DefinitionMatch | None] = [*definitions] or [None]
        for definition in bound:
            self.imports.append(ImportMatch(definition, module, span, member, token, at, flags))

    def _prefix_imports(self) -> None:
        """Put each group's path before those of the imports in it, as in `use a::{b::c, d}`."""
        self.imports.sort(key=lambda imported: imported.at)
        places = [imported.at for imported in self.imports]
        for (first, stop), prefix in sorted(self._prefixes, key=lambda group: -group[0][0]):
            for imported in self.imports[bisect_left(places, first) : bisect_left(places, stop)]:
                imported.module = f"{prefix}.{imported.module}" if imported.module else prefix
