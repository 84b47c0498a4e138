"""A snippet's parse tree as the bimodal model reads it. Saved models depend on these rules."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from tree_sitter import Node

from codenat.arrays import Floats, Hashes
from codenat.lm.models.bimodal import ANCESTORS, TOKENS, WORD, Bimodal, Derivation
from codenat.search.files import IndexedProject, read_snippets
from codenat.search.ranking import ScoredSnippet, in_order
from codenat.search.snippets import Snippet
from codenat.search.terms import content_words, stems
from codenat.syntax.stream import token_id

_MOST_PRODUCTIONS, _MOST_CHILDREN, _MOST_WORDS, _LAST_PLACE = 200, 8, 6, 3


def word_ids(text: str) -> Hashes:
    return np.array(list(map(token_id, stems(text))), np.uint64)


def query_ids(text: str) -> Hashes:
    return word_ids(" ".join(content_words(text)))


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


RERANKED = 25


def _reordered(fits: Sequence[ScoredSnippet], points: Floats) -> list[ScoredSnippet]:
    """No score falls, so the candidates further down stay behind."""
    raised = map(ScoredSnippet.plus, fits, (points - points.min()).tolist())
    return in_order([*raised, *fits[len(points) :]])


def rerank_code(
    model: Bimodal, indexed: IndexedProject, query: str, fits: Sequence[ScoredSnippet]
) -> list[ScoredSnippet]:
    """Code in a language that the model has not seen gains nothing, and loses nothing."""
    vector, entries = model.queries([query_ids(query)]), [each.entry for each in fits[:RERANKED]]
    spoken = indexed.snapshot.languages
    paths = {each.path for each in entries if spoken[each.path].family in model.families}
    snippets = {
        (file.path, each.line, each.name): each
        for file in read_snippets(indexed.snapshot, paths)
        for each in file.snippets
    }
    found = [snippets.get((each.path, each.line, each.name)) for each in entries]
    gains = np.array([model.gains(derive(each), vector)[0] if each else np.nan for each in found])
    if np.isnan(gains).all():
        return list(fits)
    return _reordered(fits, model.for_search * np.nan_to_num(gains, nan=np.nanmean(gains)))


def rerank_descriptions(
    model: Bimodal, code: Snippet, fits: Sequence[ScoredSnippet]
) -> list[ScoredSnippet]:
    vectors = model.queries([query_ids(each.entry.summary) for each in fits[:RERANKED]])
    return _reordered(fits, model.for_describe * model.gains(derive(code), vectors))
