"""A language's query, loaded on first use, and what it and the parser say about a text."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import tree_sitter

from codenat.arrays import Bools, Ints
from codenat.sources.languages import Language
from codenat.syntax.limits import WorkLimit, require_few
from codenat.syntax.parser import parser_language, query_of


class Parse(NamedTuple):
    """A syntax tree, with its leaves and the captures of the language's query.

    Spans are (n, 2) arrays of byte offsets.
    """

    root: tree_sitter.Node
    leaves: Ints
    is_name: Bools  # By leaf.
    captures: dict[str, Ints]


class Grammar:
    """A language's `syntax.scm`, and what its parser calls names, keywords and symbols."""

    def __init__(self, language: Language) -> None:
        self._parsing = parsing = parser_language(language)
        self._query = query_of(language, language.queries, "(ERROR) @error")
        kinds = {
            number: parsing.node_kind_for_id(number) or ""
            for number in range(parsing.node_kind_count)
        }
        named = {number for number in kinds if parsing.node_kind_is_named(number)}
        self._is_name = np.zeros(1 << 16, bool)
        self._is_name[[number for number in named if kinds[number] in language.names]] = True
        self.literals = {
            kinds[number] for number in kinds.keys() - named if parsing.node_kind_is_visible(number)
        }
        """The keywords and symbols that the grammar spells out."""

    def read(self, tree: tree_sitter.Tree, within: tuple[int, int] | None = None) -> Parse:
        """List the leaves and captures of a whole tree, or those that touch a range of bytes."""
        root, cursor = tree.root_node, tree_sitter.QueryCursor(self._query)
        if within:
            cursor.set_byte_range(*within)
        nodes = _leaves_within(root, *within) if within else _leaves(root)
        require_few(len(nodes))
        leaves = _columns(nodes, "start_byte", "end_byte", "kind_id")
        work = WorkLimit()
        captured = cursor.captures(root, progress_callback=work.is_spent)
        work.require(root.end_byte)
        captures = spans_of(captured)
        # An error leaf is text that the parser's own lexer could not split.
        leaves = leaves[leaves[:, 2] < self._parsing.node_kind_count]
        if root.has_error and len(gaps := _before_missing(root, leaves)):
            captures["error"] = np.concatenate((captures.get("error", gaps[:0]), gaps))
        return Parse(root, leaves[:, :2], self._is_name[leaves[:, 2]], captures)


@cache
def grammar(language: Language) -> Grammar:
    """Return a language's grammar, which is loaded once."""
    return Grammar(language)


def _before_missing(root: tree_sitter.Node, leaves: Ints) -> Ints:
    """Return the span of the leaf before each token that the parser made up in order to go on."""
    offsets, waiting = [], [root]
    while waiting:
        if not (node := waiting.pop()).is_error:
            waiting += [child for child in node.children if child.has_error]
            if node.is_missing:
                offsets.append(node.start_byte)
    solid = leaves[leaves[:, 0] < leaves[:, 1], :2]
    rows = solid[:, 0].searchsorted(offsets) - 1
    spans: Ints = solid[rows[rows >= 0]]
    return spans


def _leaves(root: tree_sitter.Node) -> list[tree_sitter.Node | None]:
    """Return a tree's leaves in order.

    This is the hottest loop of a scan. It does not recurse, as trees may be thousands deep.
    """
    leaves = []
    cursor = root.walk()
    descend, advance, ascend = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        while descend():
            pass
        leaves.append(cursor.node)
        while not advance():
            if not ascend():
                return leaves


def _leaves_within(root: tree_sitter.Node, first: int, stop: int) -> list[tree_sitter.Node | None]:
    leaves: list[tree_sitter.Node | None] = []
    cursor = root.walk()
    while cursor.goto_first_child_for_byte(first) is not None:
        pass
    while True:
        while cursor.goto_first_child():
            pass
        if not (node := cursor.node) or node.start_byte >= stop:
            return leaves
        if node.end_byte > first:
            leaves.append(node)
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return leaves


def spans_of(captured: Mapping[str, Sequence[tree_sitter.Node]]) -> dict[str, Ints]:
    """Return the byte spans of each capture's nodes.

    Most files are small, so one array for all captures is much quicker than one for each.
    """
    spans = _columns(list(chain.from_iterable(captured.values())), "start_byte", "end_byte")
    edges = pairwise(accumulate(map(len, captured.values()), initial=0))
    return {name: spans[first:stop] for name, (first, stop) in zip(captured, edges, strict=True)}


def _columns(nodes: Sequence[object], *attributes: str) -> Ints:
    """Return some attributes of nodes, with a row a node."""
    columns = [
        np.fromiter(map(attrgetter(attribute), nodes), np.int64, len(nodes))
        for attribute in attributes
    ]
    return np.array(columns).T
