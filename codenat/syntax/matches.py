"""The matches of a language's `definitions.scm`. docs/languages.md explains the captures."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from codenat.sources.languages import Language
from codenat.syntax.grammar import query_of
from codenat.syntax.limits import WorkLimit
from codenat.syntax.stream import Role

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
