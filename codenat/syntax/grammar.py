"""A language's parser and query, loaded on first use, and what they say about a text."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import tree_sitter

from codenat.arrays import Bools, Ints
from codenat.sources.languages import FOLDER, Language
from codenat.syntax.limits import PARSER_ROUNDS, WorkLimit, require_few, require_shallow

_PIECE = 4096
_LONGEST_RUN = 100


class Parse(NamedTuple):
    """Spans are (n, 2) arrays of byte offsets."""

    root: tree_sitter.Node
    leaves: Ints
    is_name: Bools
    captures: dict[str, Ints]


@cache
def parsing_of(language: Language) -> tree_sitter.Language:
    module, function = language.parser.split(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


def query_of(language: Language, files: Sequence[str], *more: str) -> tree_sitter.Query:
    patterns = [(FOLDER / name).read_text("utf-8") for name in files]
    return tree_sitter.Query(parsing_of(language), "\n".join([*patterns, *more]))


def parser_input(language: Language, source: bytes) -> bytes:
    """Blank what is hidden, and join each long run of comment lines. Every byte keeps its offset.

    Python's scanner looks past all the comments that follow each one, which takes quadratic time.
    Inside a string either change is harmless.
    """
    if language.hidden:
        source = re.sub(
            language.hidden.encode(), lambda m: m[0].replace(m[1], b" " * len(m[1]), 1), source
        )
    if not (mark := language.joined_comments) or source.count(mark.encode()) < _LONGEST_RUN:
        return source
    run = re.compile(rb"(?m)^[ \t]*%b.*(?:\n\s*%b.*)*" % ((re.escape(mark.encode()),) * 2))
    return run.sub(
        lambda m: m[0].replace(b"\n", b" ") if m[0].count(b"\n") >= _LONGEST_RUN else m[0], source
    )


def parse(
    language: Language, source: bytes, edited: tree_sitter.Tree | None = None
) -> tree_sitter.Tree:
    source = parser_input(language, source)

    def read(offset: int, _point: object) -> bytes:
        """Only a text that is read piece by piece can be interrupted."""
        return source[offset : offset + _PIECE]

    work, parser = WorkLimit(PARSER_ROUNDS), tree_sitter.Parser(parsing_of(language))
    try:
        old = [edited] if edited else []
        tree: tree_sitter.Tree = parser.parse(read, *old, progress_callback=work.is_spent)  # type: ignore[call-overload]
    except ValueError:
        work.require(0)
        raise
    require_shallow(tree.root_node)
    return tree


class Grammar:
    def __init__(self, language: Language) -> None:
        self._parsing = parsing = parsing_of(language)
        self._query = query_of(language, language.queries, "(ERROR) @error")
        kinds = {n: parsing.node_kind_for_id(n) or "" for n in range(parsing.node_kind_count)}
        named = {n for n in kinds if parsing.node_kind_is_named(n)}
        self._is_name = np.zeros(1 << 16, bool)
        self._is_name[[n for n in named if kinds[n] in language.names]] = True
        self.literals = {kinds[n] for n in kinds.keys() - named if parsing.node_kind_is_visible(n)}
        """The keywords and symbols that the grammar spells out."""

    def read(self, tree: tree_sitter.Tree, within: tuple[int, int] | None = None) -> Parse:
        """List the whole tree, or what touches a range of bytes."""
        root, cursor = tree.root_node, tree_sitter.QueryCursor(self._query)
        if within:
            cursor.set_byte_range(*within)
        found = _leaves_within(root, *within) if within else _leaves(root)
        require_few(len(found))
        leaves = _columns(found, "start_byte", "end_byte", "kind_id")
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
    return Grammar(language)


def _before_missing(root: tree_sitter.Node, leaves: Ints) -> Ints:
    """Return the span of the leaf before each token that the parser made up in order to go on."""
    offsets, waiting = [], [root]
    while waiting:
        if not (node := waiting.pop()).is_error:
            waiting += [child for child in node.children if child.has_error]
            offsets += [node.start_byte] * node.is_missing
    solid = leaves[leaves[:, 0] < leaves[:, 1], :2]
    rows = solid[:, 0].searchsorted(offsets) - 1
    spans: Ints = solid[rows[rows >= 0]]
    return spans


def _leaves(root: tree_sitter.Node) -> list[tree_sitter.Node | None]:
    """The hottest loop of a scan. It does not recurse, as trees may be thousands deep."""
    found = []
    cursor = root.walk()
    descend, advance, ascend = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        while descend():
            pass
        found.append(cursor.node)
        while not advance():
            if not ascend():
                return found


def _leaves_within(root: tree_sitter.Node, first: int, stop: int) -> list[tree_sitter.Node | None]:
    found: list[tree_sitter.Node | None] = []
    cursor = root.walk()
    while cursor.goto_first_child_for_byte(first) is not None:
        pass
    while (node := cursor.node) and node.start_byte < stop:
        if node.end_byte > first:
            if cursor.goto_first_child():
                continue
            found.append(node)
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return found
    return found


def spans_of(captured: Mapping[str, Sequence[tree_sitter.Node]]) -> dict[str, Ints]:
    """Most files are small, so one array for all captures is much quicker than one for each."""
    spans = _columns(list(chain.from_iterable(captured.values())), "start_byte", "end_byte")
    edges = pairwise(accumulate(map(len, captured.values()), initial=0))
    return {name: spans[first:stop] for name, (first, stop) in zip(captured, edges, strict=True)}


def _columns(nodes: Sequence[object], *attributes: str) -> Ints:
    columns = [
        np.fromiter(map(attrgetter(each), nodes), np.int64, len(nodes)) for each in attributes
    ]
    return np.array(columns).T
