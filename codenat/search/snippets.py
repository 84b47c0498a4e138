"""A file's functions, methods and classes, each with its documentation."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tree_sitter import Node

from codenat.search.prose import documentation
from codenat.sources.code import Code
from codenat.sources.languages import Language
from codenat.syntax.definitions import matches_in
from codenat.syntax.grammar import parse

SnippetKind = Literal["function", "method", "class"]
Span = tuple[int, int]  # In bytes.
_DEFINITIONS = ("function", "class", "prototype", "extension")
_SMALL_FUNCTION = 1000  # Bytes. Its inner functions are part of its body.
_QUALIFIER = re.compile(r"::|\.prototype\.|\.")
_DECORATION = re.compile(r"^[*&(\s]+|(?<=\w)[<\[].*|\)$", re.DOTALL)  # As in `*List[T]`.


class Snippet(NamedTuple):
    name: str
    owner: str  # The class that it belongs to, or "".
    kind: SnippetKind
    line: int  # Of its name.
    first_line: int  # Of its leading comment, if it has one.
    last_line: int
    doc: str
    body: str  # Its code, less its documentation. Of definitions inside, only the names.
    node: Node
    holes: list[Span]  # What the body leaves out.


@dataclass
class _Definition:
    capture: str
    node: Node
    name_node: Node
    name: str
    owner: str
    doc: Span | None = None
    inner: list["_Definition"] = field(default_factory=list)


def _text(node: Node) -> str:
    return _DECORATION.sub("", (node.text or b"").decode(errors="replace"))


class _Margins:
    """Finds the comment above a definition, past any decorators between the two."""

    def __init__(self, source: bytes, comments: list[Node], prefixes: list[Node]) -> None:
        self._source = source
        self._starts = [0, *(each.end() for each in re.finditer(b"\n", source))]
        self._comments, self._prefixes = (
            {self.line(each.end_byte - 1): each for each in nodes if self._opens_line(each)}
            for nodes in (comments, prefixes)
        )

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _opens_line(self, node: Node) -> bool:
        start = self._starts[self.line(node.start_byte) - 1]
        return node.start_byte - start < 200 and not self._source[start : node.start_byte].strip()

    def above(self, line: int) -> tuple[int, Span | None]:
        """Return the first line that belongs to a definition, and its leading comment."""
        while prefix := self._prefixes.get(line - 1):
            line = self.line(prefix.start_byte)
        last = self._comments.get(line - 1)
        if not last and (last := self._comments.get(line - 2)):
            is_blank = not self._source[self._starts[line - 2] : self._starts[line - 1]].strip()
            last = last if is_blank and self._source.startswith(b"/**", last.start_byte) else None
        if not (first := last):
            return line, None
        while not self._is_block(first):
            earlier = self._comments.get(self.line(first.start_byte) - 1)
            if not earlier or self._source.startswith(b"#!", earlier.start_byte):
                break
            first = earlier
        return self.line(first.start_byte), (first.start_byte, last.end_byte)

    def _is_block(self, comment: Node) -> bool:
        return self._source.startswith(b"/*", comment.start_byte)


def _definitions(root: Node, language: Language) -> tuple[list[_Definition], dict[str, list[Node]]]:
    """Return them outer before inner, and the other captures."""
    found: dict[Span, _Definition] = {}
    others: dict[str, list[Node]] = {"comment": [], "prefix": [], "doc": []}
    for each in matches_in(root, language, language.snippets):
        match, named = each.nodes, each.named()
        for capture in others.keys() & match.keys():
            others[capture] += match[capture]
        capture = next((n for n in _DEFINITIONS if f"definition.{n}" in match), "")
        if not (capture and named):
            continue
        node, name = match[f"definition.{capture}"][0], named[0]
        *owners, own = _QUALIFIER.split(_text(name))
        owners += map(_text, match.get("owner", ()))
        owner = owners[-1] if owners and owners[-1] not in language.semantics.receivers else ""
        if own:
            found[node.start_byte, -node.end_byte] = _Definition(capture, node, name, own, owner)
    return [found[key] for key in sorted(found)], others


def _nest(definitions: list[_Definition], docstrings: list[Node]) -> None:
    around: list[_Definition] = []
    for each in definitions:
        while around and around[-1].node.end_byte <= each.node.start_byte:
            around.pop()
        if around:
            around[-1].inner.append(each)
            if around[-1].capture in ("class", "extension"):
                each.owner = each.owner or around[-1].name
        around.append(each)
    starts = [each.node.start_byte for each in definitions]
    for node in docstrings:
        if at := bisect_right(starts, node.start_byte):
            definitions[at - 1].doc = node.byte_range


def _holes(outer: _Definition) -> list[Span]:
    holes = [outer.doc] if outer.doc else []
    size = outer.node.end_byte - outer.node.start_byte
    for each in outer.inner:
        if outer.capture == "function" and size < _SMALL_FUNCTION:
            holes += _holes(each)
        else:
            (start, end), name = each.node.byte_range, each.name_node
            holes += [each.doc or (start, start), (start, name.start_byte), (name.end_byte, end)]
    return sorted(holes)


def _without(source: bytes, node: Node, holes: list[Span]) -> str:
    pieces, at = [], node.start_byte
    for start, end in holes:
        pieces.append(source[at : max(start, at)])
        at = max(at, end)
    return b" ".join([*pieces, source[at : node.end_byte]]).decode(errors="replace")


def snippets_in(source: bytes, root: Node, language: Language) -> list[Snippet]:
    definitions, others = _definitions(root, language)
    _nest(definitions, others["doc"])
    margins, first_lines, previous = _Margins(source, others["comment"], others["prefix"]), [], 0
    for each in definitions:
        line = margins.line(each.node.start_byte)
        first, comment = margins.above(line) if line != previous else (line, None)
        each.doc, previous = each.doc or comment, line
        first_lines.append(first)
    found = []
    for each, first in zip(definitions, first_lines, strict=True):
        doc = documentation(source[slice(*each.doc)].decode(errors="replace")) if each.doc else ""
        if each.capture == "extension" or (each.capture == "prototype" and not doc):
            continue
        kind: SnippetKind = (
            "class" if each.capture == "class" else "method" if each.owner else "function"
        )
        lines = margins.line(each.name_node.start_byte), first, margins.line(each.node.end_byte - 1)
        body = _without(source, each.node, holes := _holes(each))
        found.append(Snippet(each.name, each.owner, kind, *lines, doc, body, each.node, holes))
    return found


def snippets_of_code(code: Code) -> list[Snippet]:
    return snippets_in(
        source := code.parsable, parse(code.language, source).root_node, code.language
    )


def snippets_of(text: str, language: Language) -> list[Snippet]:
    return snippets_of_code(Code(text.encode(errors="replace").decode(), language))
