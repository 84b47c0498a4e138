"""Find a file's functions, methods and classes, each with its documentation."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tree_sitter import Node

from codenat.search.prose import documentation
from codenat.sources.code import Code
from codenat.sources.languages import Language
from codenat.syntax.definitions import matches_in
from codenat.syntax.parser import parse

SnippetKind = Literal["function", "method", "class"]
ByteRange = tuple[int, int]
_DEFINITIONS = ("function", "class", "prototype", "extension")
"""The captures of a language's snippet queries, each after `definition.`."""
_SMALL_FUNCTION = 1000  # Bytes. Its inner functions are part of its body.
_LONGEST_INDENT = 200
_QUALIFIER = re.compile(r"::|\.prototype\.|\.")
_DECORATION = re.compile(r"^[*&(\s]+|(?<=\w)[<\[].*|\)$", re.DOTALL)  # As in `*List[T]`.


class Snippet(NamedTuple):
    """A function, a method or a class, which is the unit that search finds."""

    name: str
    owner: str  # The class that it belongs to, or "".
    kind: SnippetKind
    line: int  # Of its name.
    first_line: int  # Of its leading comment, if it has one.
    last_line: int
    doc: str
    body: str  # Its code, less its documentation. Of definitions inside, only the names.
    node: Node
    holes: list[ByteRange]  # What the body leaves out.


@dataclass
class _CapturedDefinition:
    """A definition as the queries found it, which may become a snippet."""

    capture: str  # One of `_DEFINITIONS`.
    node: Node
    name_node: Node
    name: str
    owner: str
    doc: ByteRange | None = None
    first_line: int = 0
    inner: list["_CapturedDefinition"] = field(default_factory=list)


def snippets_of_code(code: Code) -> list[Snippet]:
    """Parse a file's code, and return its snippets, outer before inner."""
    source = code.parsable
    return snippets_in(source, parse(code.language, source).root_node, code.language)


def snippets_in(source: bytes, root: Node, language: Language) -> list[Snippet]:
    """Return the snippets of a parsed source, outer before inner."""
    definitions, captures = _definitions(root, language)
    _nest(definitions)
    _attach_docstrings(definitions, captures["doc"])
    lines = _SourceLines(source, captures["comment"], captures["prefix"])
    _attach_comments(definitions, lines)
    snippets = []
    for definition in definitions:
        doc = ""
        if definition.doc:
            doc = documentation(source[slice(*definition.doc)].decode(errors="replace"))
        if definition.capture == "extension" or (definition.capture == "prototype" and not doc):
            continue
        holes = _holes(definition)
        snippet = Snippet(
            name=definition.name,
            owner=definition.owner,
            kind=_kind(definition),
            line=lines.line(definition.name_node.start_byte),
            first_line=definition.first_line,
            last_line=lines.line(definition.node.end_byte - 1),
            doc=doc,
            body=_text_without(source, definition.node, holes),
            node=definition.node,
            holes=holes,
        )
        snippets.append(snippet)
    return snippets


def _kind(definition: _CapturedDefinition) -> SnippetKind:
    if definition.capture == "class":
        return "class"
    return "method" if definition.owner else "function"


def _definitions(
    root: Node, language: Language
) -> tuple[list[_CapturedDefinition], dict[str, list[Node]]]:
    """Run the queries. Return the definitions, outer before inner, and the other captures."""
    by_place: dict[tuple[int, int], _CapturedDefinition] = {}
    others: dict[str, list[Node]] = {"comment": [], "prefix": [], "doc": []}
    for match in matches_in(root, language, language.snippets):
        nodes, named = match.nodes, match.named()
        for capture in others.keys() & nodes.keys():
            others[capture] += nodes[capture]
        capture = next((kind for kind in _DEFINITIONS if f"definition.{kind}" in nodes), "")
        if not (capture and named):
            continue
        node, name_node = nodes[f"definition.{capture}"][0], named[0]
        *owners, name = _QUALIFIER.split(_plain_name(name_node))
        owners += map(_plain_name, nodes.get("owner", ()))
        owner = owners[-1] if owners and owners[-1] not in language.semantics.receivers else ""
        if name:
            place = node.start_byte, -node.end_byte
            by_place[place] = _CapturedDefinition(capture, node, name_node, name, owner)
    return [by_place[place] for place in sorted(by_place)], others


def _plain_name(node: Node) -> str:
    return _DECORATION.sub("", (node.text or b"").decode(errors="replace"))


def _nest(definitions: list[_CapturedDefinition]) -> None:
    """Give each definition those directly inside it, and each method its class as its owner."""
    around: list[_CapturedDefinition] = []
    for definition in definitions:
        while around and around[-1].node.end_byte <= definition.node.start_byte:
            around.pop()
        if around:
            around[-1].inner.append(definition)
            if around[-1].capture in ("class", "extension"):
                definition.owner = definition.owner or around[-1].name
        around.append(definition)


def _attach_docstrings(definitions: list[_CapturedDefinition], docstrings: list[Node]) -> None:
    """Give each docstring to the last definition that starts before it."""
    starts = [definition.node.start_byte for definition in definitions]
    for node in docstrings:
        if earlier := bisect_right(starts, node.start_byte):
            definitions[earlier - 1].doc = node.byte_range


def _attach_comments(definitions: list[_CapturedDefinition], lines: "_SourceLines") -> None:
    """Give each definition its first line and, unless it has a docstring, the comment above it.

    Of several that start on one line, only the first has what stands above.
    """
    previous_line = 0
    for definition in definitions:
        line = definition.first_line = lines.line(definition.node.start_byte)
        if line != previous_line:
            definition.first_line, comment = lines.above(line)
            definition.doc = definition.doc or comment
        previous_line = line


class _SourceLines:
    """A source's lines, with the comments and prefixes, such as decorators, that open a line."""

    def __init__(self, source: bytes, comments: list[Node], prefixes: list[Node]) -> None:
        self._source = source
        self._starts = [0, *(line_feed.end() for line_feed in re.finditer(b"\n", source))]
        self._comments, self._prefixes = self._by_last_line(comments), self._by_last_line(prefixes)

    def line(self, offset: int) -> int:
        """Return the line of a byte offset, from 1."""
        return bisect_right(self._starts, offset)

    def _by_last_line(self, nodes: list[Node]) -> dict[int, Node]:
        return {self.line(node.end_byte - 1): node for node in nodes if self._opens_line(node)}

    def _opens_line(self, node: Node) -> bool:
        start = self._starts[self.line(node.start_byte) - 1]
        if node.start_byte - start >= _LONGEST_INDENT:
            return False
        return not self._source[start : node.start_byte].strip()

    def _begins(self, comment: Node, marker: bytes) -> bool:
        return self._source.startswith(marker, comment.start_byte)

    def above(self, line: int) -> tuple[int, ByteRange | None]:
        """Return the line on which a definition really begins, and its leading comment."""
        while prefix := self._prefixes.get(line - 1):
            line = self.line(prefix.start_byte)
        if not (last := self._comment_before(line)):
            return line, None
        first = last
        while not self._begins(first, b"/*"):  # A run of line comments is one comment.
            earlier = self._comments.get(self.line(first.start_byte) - 1)
            if not earlier or self._begins(earlier, b"#!"):
                break
            first = earlier
        return self.line(first.start_byte), (first.start_byte, last.end_byte)

    def _comment_before(self, line: int) -> Node | None:
        """Return the comment that ends just above a line. A blank line may follow `/** ... */`."""
        if comment := self._comments.get(line - 1):
            return comment
        if (comment := self._comments.get(line - 2)) and self._begins(comment, b"/**"):
            between = self._source[self._starts[line - 2] : self._starts[line - 1]]
            return None if between.strip() else comment
        return None


def _holes(outer: _CapturedDefinition) -> list[ByteRange]:
    """Return what a body leaves out: documentation, and all but the names of inner definitions."""
    holes = [outer.doc] if outer.doc else []
    size = outer.node.end_byte - outer.node.start_byte
    for inner in outer.inner:
        if outer.capture == "function" and size < _SMALL_FUNCTION:
            holes += _holes(inner)
        else:
            (start, end), name = inner.node.byte_range, inner.name_node
            holes += [inner.doc or (start, start), (start, name.start_byte), (name.end_byte, end)]
    return sorted(holes)


def _text_without(source: bytes, node: Node, holes: list[ByteRange]) -> str:
    """Return a node's text with a space for each hole. The holes are sorted, and may overlap."""
    pieces, offset = [], node.start_byte
    for start, end in holes:
        pieces.append(source[offset : max(start, offset)])
        offset = max(offset, end)
    return b" ".join([*pieces, source[offset : node.end_byte]]).decode(errors="replace")
