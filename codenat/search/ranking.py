"""How well a snippet fits some words, and a description some code.

The weights were fitted on CoSQA's dev queries, and on the docstrings of a few other projects.
A score is roughly a log-odds, so that one more point is worth the same for any query.
"""

from collections.abc import Collection, Iterable, Mapping
from heapq import nlargest
from itertools import chain, pairwise
from math import log, sqrt
from typing import NamedTuple

from codenat.search.index import FieldWeights, IndexedSnippet, SnippetIndex
from codenat.search.query import Query
from codenat.search.term_models import BackgroundModel, SnippetModel
from codenat.search.terms import terms
from codenat.search.vectors import shipped_vectors

FIELDS = FieldWeights(name=2, doc=1, body=0.5)
DOC, CODE = FieldWeights(name=0, doc=1, body=0), FIELDS._replace(doc=0)
CANDIDATES = 150
"""So many of the best matches are scored in full."""
_COMPOUND = 0.75  # What a match of a compound counts for.
_MOST_KEY_TERMS, _MOST_BODY_TERMS = 40, 200


class ScoredSnippet(NamedTuple):
    """A snippet, and how well it fits what was asked."""

    entry: IndexedSnippet
    score: float

    def plus(self, points: float) -> "ScoredSnippet":
        """Return it with a higher score or, for negative points, a lower one."""
        return self._replace(score=self.score + points)


def best(scores: Mapping[int, float], count: int, among: Iterable[int] | None = None) -> set[int]:
    """Return the `count` snippets with the highest scores, of all or `among` some.

    All that tie with the last are kept, so the order of the rows changes nothing.
    """
    if among is not None:
        scores = {number: scores[number] for number in among}
    least = min(nlargest(count, scores.values()), default=0)
    return {number for number, score in scores.items() if score >= least}


def in_order(snippets: Iterable[ScoredSnippet]) -> list[ScoredSnippet]:
    """Sort by score, the best first, and then by path."""
    return sorted(snippets, key=lambda scored: (-scored.score, scored.entry))


def keyword_scores(index: SnippetIndex, query: Query) -> dict[int, float]:
    """Return the BM25 of each snippet that has a word of the query."""
    scores = index.bm25(query.terms, FIELDS)
    for number, score in index.bm25(query.compounds, FIELDS).items():
        scores[number] = scores.get(number, 0) + _COMPOUND * score
    return scores


def rank_code(
    index: SnippetIndex, query: Query, bm25: Mapping[int, float], numbers: Collection[int]
) -> dict[int, ScoredSnippet]:
    """Score some snippets for a query, by its words as they are spelled and by their meaning."""
    background, entries, scored = BackgroundModel(index), index.entries(numbers), {}
    background.fetch(" ".join(entry.name_terms for entry in entries.values()).split())
    cosines, neighbours = query.cosines, index.neighbours(numbers)
    for number, entry in entries.items():
        gain = SnippetModel(entry, background).gain(query.terms)
        text = f" {entry.name_terms} | {entry.doc_terms} | {entry.body_terms} "
        in_spelling = (
            0.25 * gain
            + 0.18 * bm25.get(number, 0)
            + 0.7 * background.share(entry.name_terms.split(), query.mentioned)
            + 0.45 * sum(pair in text for pair in query.pairs)
            - 1.0 * log(2 + entry.body_terms.count(" "))
        )
        # A caller or a callee that is nearer to the query lifts a snippet half of the way.
        nearest = max(cosines[neighbour] for neighbour in (number, *neighbours[number]))
        in_meaning = 4 * (cosines[number] + nearest)
        in_meaning += 5 * shipped_vectors().coverage(query.vectors, [*chain(*entry.term_groups)])
        score = in_spelling / sqrt(len(query.terms) or 1) + in_meaning
        scored[number] = ScoredSnippet(entry, score)
    return scored


def rank_descriptions(
    background: BackgroundModel, code: IndexedSnippet, entries: Mapping[int, IndexedSnippet]
) -> dict[int, ScoredSnippet]:
    """Score the summaries of some snippets for a piece of code, by how each predicts the other.

    Beside that, BM25 adds nothing.
    """
    summaries = {number: entry.summary_terms for number, entry in entries.items()}
    name, body = code.name_terms.split(), sorted(set(code.body_terms.split()[:_MOST_BODY_TERMS]))
    background.fetch(chain(name, body, *summaries.values()))
    code_model, text, scored = SnippetModel(code, background), f" {code.body_terms} ", {}
    for number, entry in entries.items():
        summary, summary_model = summaries[number], SnippetModel(without_code(entry), background)
        gain = code_model.gain(summary)
        pairs = sum(f" {left} {right} " in text for left, right in pairwise(summary))
        score = (
            (0.38 * gain + 0.8 * pairs) / sqrt(len(summary) or 1)
            + 0.46 * summary_model.gain(name) / sqrt(len(name) or 1)
            + 0.65 * summary_model.gain(body) / sqrt(len(body) or 1)
        )
        scored[number] = ScoredSnippet(entry, score)
    return scored


def key_terms(index: SnippetIndex, code: IndexedSnippet) -> list[str]:
    """Return the terms of a snippet's name, and those that most set its body apart."""
    background, body = BackgroundModel(index), index.counts(set(code.body_terms.split()))
    background.fetch(body)
    model = SnippetModel(code, background)
    ranked = sorted(body, key=lambda term: (-model.gain([term]), term))
    return [*code.name_terms.split(), *ranked[:_MOST_KEY_TERMS]]


def without_documentation(entry: IndexedSnippet) -> IndexedSnippet:
    """Return a snippet as if it had no docstring or comment above it."""
    return entry._replace(summary="", doc_terms="")


def without_code(entry: IndexedSnippet) -> IndexedSnippet:
    """Return a snippet that is only its summary, as if that stood in no file."""
    summary = " ".join(terms(entry.summary))
    return entry._replace(path="", name_terms="", doc_terms=summary, body_terms="")
