"""Pair the two tags of each JSX element, whose names must change together."""

from functools import cache

import numpy as np
import tree_sitter

from codenat.sources.code import Code
from codenat.sources.languages import Language
from codenat.sources.text import TextEdit
from codenat.syntax.grammar import parse, query_of
from codenat.syntax.tokens import Offsets


@cache
def _query(language: Language) -> tree_sitter.Query:
    return query_of(language, ["javascript/jsx-tags.scm"])


class Tags:
    """The elements of one file's code."""

    def __init__(self, code: Code) -> None:
        spans: list[tuple[int, int]] = []
        if "javascript/jsx.scm" in code.language.queries and "</" in code.blanked:
            root = parse(code.language, code.parsable).root_node
            matches = tree_sitter.QueryCursor(_query(code.language)).matches(root)
            pairs = (captures["tag"] for _, captures in matches)
            spans = [n.byte_range for pair in pairs if pair[0].text == pair[1].text for n in pair]
        offsets = Offsets(code.blanked.encode())
        self._names = offsets.characters(np.array(spans, np.int64).reshape(-1, 2))
        """Rows 0 and 1 span the names of one element, 2 and 3 those of the next, and so on."""

    def mirrored(self, edit: TextEdit) -> list[TextEdit]:
        """Return an edit and, if it is in the name of a tag, the same edit of the other tag."""
        starts, ends = self._names.T
        rows = np.flatnonzero((starts <= edit.start) & (edit.end <= ends))
        shifts = [0, *(starts[rows ^ 1] - starts[rows]).tolist()]
        return [TextEdit(edit.start + shift, edit.end + shift, edit.text) for shift in shifts]
