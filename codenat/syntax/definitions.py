"""Gather what the matches of `definitions.scm` say: definitions, imports, bases and mentions."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from codenat.sources.languages import Language
from codenat.syntax.grammar import query_of
from codenat.syntax.limits import WorkLimit
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag

ROLES = {
    **{role.name.lower(): role for role in Role if Role.VARIABLE <= role <= Role.CLASS},
    "imported": Role.IMPORT,
}
"""The captures that define a name."""


class Match(NamedTuple):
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
    query = query_of(language, files)
    return query, list(map(query.pattern_settings, range(query.pattern_count)))


def matches_in(root: Node, language: Language, more: Sequence[str] = ()) -> list[Match]:
    """`more` names further query files."""
    query, settings = _query(language, (*language.definitions, *more))
    work = WorkLimit()
    found = tree_sitter.QueryCursor(query).matches(root, progress_callback=work.is_spent)
    work.require(root.end_byte)
    return [Match(settings[pattern], nodes) for pattern, nodes in found]


Span = tuple[int, int]
NO_SPAN = (0, 0)
_FLAGS = {
    **{name.lower(): value for name, value in vars(Flag).items() if name.isupper()},
    "definition.prototype": Flag.PROTOTYPE,
    "definition.extension": Flag.EXTENSION | Flag.UNBOUND,
}
_SPANS = {"declared": "type", "value": "value", "owner": "owner", "body": "body"}
_QUOTES = "\"'`<>"
_MOST_NAMES = 200  # In one string.


@dataclass(slots=True)
class DefinitionMatch:
    token: int
    name: str
    role: int
    flags: int = 0
    type: Span = NO_SPAN
    value: Span = NO_SPAN
    owner: Span = NO_SPAN
    body: Span = NO_SPAN
    whole: Span = NO_SPAN


@dataclass(slots=True)
class ImportMatch:
    definition: DefinitionMatch | None
    module: str
    span: Span
    member: str | None
    member_token: int
    at: int
    flags: int


class Gathered:
    """Several matches may each add something to one definition."""

    def __init__(
        self,
        matches: Iterable[Match],
        source: bytes,
        starts: list[int],
        kinds: bytes,
        spellings: list[str],
    ) -> None:
        """`starts` are byte offsets. It and the two after it have an element a token."""
        self._source, self._starts, self._kinds, self._spellings = source, starts, kinds, spellings
        self._by_token: dict[int, DefinitionMatch] = {}
        self._others: list[DefinitionMatch] = []
        self._prefixes: list[tuple[Span, str]] = []
        self.imports: list[ImportMatch] = []
        self.bases: list[tuple[Span, Span]] = []  # Each with its class's body, if that is given.
        self.mentions: list[tuple[int, str, bool]] = []  # Token, name, and `is_placeholder`.
        self.package = ""
        later = []
        for match in matches:
            named = match.named()
            if named and not named[1] and "role" not in match.settings:
                later.append((match, named[0]))
            else:
                self._add(match, self._define(match, *named) if named else [])
        for match, node in later:
            found = map(self._by_token.get, range(*self._span(node)))
            self._add(match, [each for each in found if each])
        self.definitions = sorted([*self._by_token.values(), *self._others], key=lambda d: d.token)
        self._prefix_imports()

    def _span(self, node: Node) -> Span:
        start, end = node.byte_range
        return bisect_left(self._starts, start), bisect_left(self._starts, end)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def _token_at(self, node: Node) -> int:
        """A node may be part of a token, such as a string."""
        return max(bisect_left(self._starts, node.start_byte + 1) - 1, 0)

    def _names(self, match: Match, node: Node) -> list[str]:
        """Return the names that a pattern's settings find in a node's text."""
        settings = match.settings
        if name := settings.get("name"):
            return [name]
        found = re.findall(settings.get("pattern") or r"\w+", self._text(node))[:_MOST_NAMES]
        return [(settings.get("prefix") or "") + n + (settings.get("suffix") or "") for n in found]

    def _define(self, match: Match, node: Node, role: Role) -> list[DefinitionMatch]:
        if not role:
            token, role = self._token_at(node), Role[str(match.settings["role"]).upper()]
            found = [DefinitionMatch(token, name, role) for name in self._names(match, node)]
            self._others += found
            return found
        found = []
        for token in range(*self._span(node)):
            if self._kinds[token] == Kind.NAME or (
                role == Role.PARAMETER and self._kinds[token] == Kind.KEYWORD
            ):
                if not (each := self._by_token.get(token)):
                    each = self._by_token[token] = DefinitionMatch(
                        token, self._spellings[token], role
                    )
                each.role = max(each.role, role)
                found.append(each)
        return found

    def _add(self, match: Match, definitions: list[DefinitionMatch]) -> None:
        nodes, flags = match.nodes, 0
        if len(nodes) == 1 and definitions:
            return
        for capture, (node, *_) in nodes.items():
            flags |= _FLAGS.get(capture, 0)
            if field := _SPANS.get(capture) or (capture.startswith("definition.") and "whole"):
                for each in definitions:
                    setattr(each, field, self._span(node))
            elif capture == "base":
                body = self._span(nodes["body"][0]) if "body" in nodes else NO_SPAN
                self.bases.append((self._span(node), body))
            elif capture in ("reads", "placeholders"):
                token, is_placeholder = self._token_at(node), capture == "placeholders"
                self.mentions += [(token, n, is_placeholder) for n in self._names(match, node)]
            elif capture == "package":
                self.package = self.package or "".join(self._text(node).split())
        for each in definitions:
            each.flags |= flags
        if "group" in nodes:
            self._prefixes.append((self._span(nodes["group"][0]), self._module(nodes)))
        elif "from" in nodes or "original" in nodes or "wildcard" in nodes:
            self._import(match, definitions, flags)

    def _module(self, nodes: dict[str, list[Node]]) -> str:
        if "from" not in nodes:
            return ""
        return "".join(self._text(nodes["from"][0]).split()).strip(_QUOTES)

    def _import(self, match: Match, definitions: list[DefinitionMatch], flags: int) -> None:
        nodes, member, token = match.nodes, match.settings.get("member"), -1
        if "original" in nodes:
            member, token = self._text(nodes["original"][0]), self._token_at(nodes["original"][0])
        if "wildcard" in nodes:
            member = "*"
        span = self._span(nodes["from"][0]) if "from" in nodes else NO_SPAN
        module = (match.settings.get("module") or "") + self._module(nodes)
        at = max(self._token_at(each[0]) for each in nodes.values())
        bound: list[DefinitionMatch | None] = [*definitions] or [None]
        for each in bound:
            self.imports.append(ImportMatch(each, module, span, member, token, at, flags))

    def _prefix_imports(self) -> None:
        """In `use a::{b::c, d}`, each group's path goes before those inside it."""
        self.imports.sort(key=lambda each: each.at)
        places = [each.at for each in self.imports]
        for (first, stop), prefix in sorted(self._prefixes, key=lambda each: -each[0][0]):
            for each in self.imports[bisect_left(places, first) : bisect_left(places, stop)]:
                each.module = f"{prefix}.{each.module}" if each.module else prefix
