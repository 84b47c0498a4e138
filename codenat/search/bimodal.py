"""Let a bimodal model reorder the best candidates, and give it a snippet's tree as it reads it.

Saved models depend on the rules by which `derive` and `query_ids` turn code and words into ids.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from tree_sitter import Node

from codenat.arrays import Floats, Hashes
from codenat.lm.models.bimodal import ANCESTORS, TOKENS, WORD, Bimodal, Derivation
from codenat.search.files import IndexedProject, read_snippets
from codenat.search.index import IndexedSnippet
from codenat.search.ranking import ScoredSnippet, in_order
from codenat.search.snippets import Snippet
from codenat.search.terms import content_words, stems
from codenat.syntax.stream import token_id

RERANKED = 25
"""So many of the best candidates are reordered."""
_MOST_PRODUCTIONS, _MOST_CHILDREN, _MOST_WORDS = 200, 8, 6
_LAST_PLACE = 3  # Later children all count as standing in this place.


def rerank_code(
    model: Bimodal, indexed: IndexedProject, query: str, ranked: Sequence[ScoredSnippet]
) -> list[ScoredSnippet]:
    """Reorder hits by how much the query helps the model to predict their code.

    Code in a language that the model has not seen gains nothing, and loses nothing.
    """
    vector = model.queries([query_ids(query)])
    entries, languages = [scored.entry for scored in ranked[:RERANKED]], indexed.snapshot.languages
    paths = {entry.path for entry in entries if languages[entry.path].family in model.families}
    snippets = {
        (file.path, snippet.line, snippet.name): snippet
        for file in read_snippets(indexed.snapshot, paths)
        for snippet in file.snippets
    }

    def gain(entry: IndexedSnippet) -> float:
        snippet = snippets.get((entry.path, entry.line, entry.name))
        return model.gains(derive(snippet), vector)[0] if snippet else np.nan

    gains = np.array([gain(entry) for entry in entries])
    if np.isnan(gains).all():
        return list(ranked)
    return _reordered(ranked, model.for_search * np.nan_to_num(gains, nan=np.nanmean(gains)))


def rerank_descriptions(
    model: Bimodal, code: Snippet, ranked: Sequence[ScoredSnippet]
) -> list[ScoredSnippet]:
    """Reorder descriptions by how much each helps the model to predict the code."""
    vectors = model.queries([query_ids(scored.entry.summary) for scored in ranked[:RERANKED]])
    return _reordered(ranked, model.for_describe * model.gains(derive(code), vectors))


def _reordered(ranked: Sequence[ScoredSnippet], points: Floats) -> list[ScoredSnippet]:
    """Add points to the first candidates. No score falls, so those further down stay behind."""
    raised = map(ScoredSnippet.plus, ranked, (points - points.min()).tolist())
    return in_order([*raised, *ranked[len(points) :]])


def query_ids(text: str) -> Hashes:
    """Return the ids of the words of a query or a summary, without filler."""
    return _word_ids(" ".join(content_words(text)))


def _word_ids(text: str) -> Hashes:
    return np.array(list(map(token_id, stems(text))), np.uint64)


def derive(snippet: Snippet) -> Derivation:
    """Return the first productions of a snippet's tree, each with its last tokens and ancestors.

    A repeated child counts once. A name or a literal is spelled in sub-words.
    """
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
            for word in _word_ids(text)[:_MOST_WORDS].tolist():
                rows.append([WORD, word, *tokens, *ancestors])
                tokens = [word, *tokens[:-1]]
        else:
            children = _children(node, snippet)
            kinds = [kind for kind, _ in groupby(child.type for child in children)][:_MOST_CHILDREN]
            rows.append([token_id(node.type), token_id(" ".join(kinds)), *tokens, *ancestors])
            for place, child in reversed(list(enumerate(children))):
                nearest = token_id(f"<{node.type} {min(place, _LAST_PLACE)}>")
                waiting.append((child, [nearest, *ancestors[:-1]]))
    table = np.array(rows, np.uint64).reshape(-1, 2 + TOKENS + ANCESTORS)
    return Derivation(table[:, 0], table[:, 1], table[:, 2:])


def _children(node: Node, snippet: Snippet) -> list[Node]:
    """Return a node's children, less comments and whatever else the snippet's body leaves out."""
    holes = [
        (start, end)
        for start, end in snippet.holes
        if end > node.start_byte and start < node.end_byte
    ]
    return [
        child
        for child in node.children[:_MOST_PRODUCTIONS]
        if not child.is_extra
        and not any(start <= child.start_byte and child.end_byte <= end for start, end in holes)
    ]
