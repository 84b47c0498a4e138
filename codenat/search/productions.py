"""A snippet's parse tree as the bimodal model reads it. Saved models depend on these rules."""

from itertools import groupby

import numpy as np
from tree_sitter import Node

from codenat.arrays import Hashes
from codenat.lm.models.bimodal import ANCESTORS, TOKENS, WORD, Derivation
from codenat.search.snippets import Snippet
from codenat.search.terms import stems
from codenat.syntax.stream import token_id

_MOST_PRODUCTIONS, _MOST_CHILDREN, _MOST_WORDS, _LAST_PLACE = 200, 8, 6, 3


def word_ids(text: str) -> Hashes:
    return np.array(list(map(token_id, stems(text))), np.uint64)


def _children(node: Node, snippet: Snippet) -> list[Node]:
    """Leave out comments, documentation, and all but the names of the definitions inside."""
    children = [each for each in node.children[:_MOST_PRODUCTIONS] if not each.is_extra]
    holes = [
        hole for hole in snippet.holes if hole[1] > node.start_byte and hole[0] < node.end_byte
    ]
    return [
        each
        for each in children
        if not any(start <= each.start_byte and each.end_byte <= end for start, end in holes)
    ]


def derive(snippet: Snippet) -> Derivation:
    """A repeated child counts once. A name or a literal is spelled in sub-words."""
    rows: list[list[int]] = []
    tokens = [0] * TOKENS
    waiting = [(snippet.node, [0] * ANCESTORS)]
    while waiting and len(rows) < _MOST_PRODUCTIONS:
        node, ancestors = waiting.pop()
        if not node.is_named:
            tokens = [token_id(node.type), *tokens[:-1]]
        elif not node.child_count:
            ancestors = [token_id(f"<{node.type}>"), *ancestors[:-1]]
            text = (node.text or b"")[:200].decode(errors="replace")
            for word in word_ids(text)[:_MOST_WORDS].tolist():
                rows.append([WORD, word, *tokens, *ancestors])
                tokens = [word, *tokens[:-1]]
        else:
            children = _children(node, snippet)
            kinds = [kind for kind, _ in groupby(each.type for each in children)][:_MOST_CHILDREN]
            rows.append([token_id(node.type), token_id(" ".join(kinds)), *tokens, *ancestors])
            for place, child in reversed(list(enumerate(children))):
                nearest = token_id(f"<{node.type} {min(place, _LAST_PLACE)}>")
                waiting.append((child, [nearest, *ancestors[:-1]]))
    table = np.array(rows, np.uint64).reshape(-1, 2 + TOKENS + ANCESTORS)
    return Derivation(table[:, 0], table[:, 1], table[:, 2:])
