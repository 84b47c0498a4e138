"""Find the names that an edit cannot change alone.

A shorthand is a key as well as a value, as `x` is in JavaScript's `{ x }`. A family's `keys.scm`
captures each as `@key`, and its pattern may set a `form` that spells the two out. The two tags of
a JSX element must change together.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import tree_sitter

from codenat.sources.code import Code
from codenat.sources.languages import FOLDER, Language
from codenat.sources.text import TextEdit
from codenat.syntax.parser import parse, query_of
from codenat.syntax.tokens import Offsets


class Shorthand(NamedTuple):
    """A span of code whose text is also a key."""

    start: int
    end: int
    form: str | None  # With `{key}` and `{value}`, if the key can be kept beside another value.


@cache
def _keys_query(language: Language) -> tree_sitter.Query | None:
    file = f"{language.family}/keys.scm"
    return query_of(language, [file]) if (FOLDER / file).exists() else None


class Shorthands:
    """The shorthands of one file's code."""

    def __init__(self, code: Code) -> None:
        spans, self._forms = [], []
        source = code.parsable
        if query := _keys_query(code.language):
            root = parse(code.language, source).root_node
            for pattern, captures in tree_sitter.QueryCursor(query).matches(root):
                for node in captures["key"]:
                    spans.append(node.byte_range)
                    self._forms.append(query.pattern_settings(pattern).get("form"))
        offsets = Offsets(code.blanked.encode())
        self._spans = offsets.characters(np.array(spans, np.int64).reshape(-1, 2))

    def around(self, start: int, end: int) -> Shorthand | None:
        """Return the shorthand that a span lies in."""
        rows = np.flatnonzero((self._spans[:, 0] <= start) & (end <= self._spans[:, 1]))
        if not len(rows):
            return None
        first, last = self._spans[rows[0]].tolist()
        return Shorthand(first, last, self._forms[rows[0]] if last - first == end - start else None)


@cache
def _tags_query(language: Language) -> tree_sitter.Query:
    return query_of(language, ["javascript/jsx-tags.scm"])


class Tags:
    """The names in the opening and closing tags of one file's JSX elements."""

    def __init__(self, code: Code) -> None:
        spans: list[tuple[int, int]] = []
        if "javascript/jsx.scm" in code.language.queries and "</" in code.blanked:
            root = parse(code.language, code.parsable).root_node
            matches = tree_sitter.QueryCursor(_tags_query(code.language)).matches(root)
            pairs = (captures["tag"] for _, captures in matches)
            spans = [
                tag.byte_range for pair in pairs if pair[0].text == pair[1].text for tag in pair
            ]
        offsets = Offsets(code.blanked.encode())
        self._names = offsets.characters(np.array(spans, np.int64).reshape(-1, 2))
        """Rows 0 and 1 span the names of one element, 2 and 3 those of the next, and so on."""

    def mirrored(self, edit: TextEdit) -> list[TextEdit]:
        """Return an edit and, if it is in the name of a tag, the same edit of the other tag."""
        starts, ends = self._names.T
        rows = np.flatnonzero((starts <= edit.start) & (edit.end <= ends))
        shifts = [0, *(starts[rows ^ 1] - starts[rows]).tolist()]
        return [TextEdit(edit.start + shift, edit.end + shift, edit.text) for shift in shifts]
