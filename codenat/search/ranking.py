"""How well a snippet fits some words, and a description some code.

The weights were fitted on CoSQA's dev queries, and on the docstrings of a few other projects.
A score is roughly a log-odds, so that one more point is worth the same for any query.
"""

from collections.abc import Collection, Iterable, Mapping
from heapq import nlargest
from itertools import chain, pairwise
from math import log, sqrt
from typing import NamedTuple

from codenat.search.cache_model import BackgroundModel, SnippetModel
from codenat.search.index import FieldWeights, IndexedSnippet, SnippetIndex
from codenat.search.query import Query
from codenat.search.terms import content_terms, terms
from codenat.search.vectors import shipped_vectors

FIELDS = FieldWeights(name=2, doc=1, body=0.5)
DOC, CODE = FieldWeights(0, 1, 0), FIELDS._replace(doc=0)
_COMPOUND = 0.75  # What a match of a compound counts for.
_MOST_KEY_TERMS, _MOST_BODY_TERMS = 40, 200
CANDIDATES = 150


class ScoredSnippet(NamedTuple):
    entry: IndexedSnippet
    score: float
    gain: float  # Of the words, under the cache model of the code.

    def plus(self, points: float) -> "ScoredSnippet":
        return self._replace(score=self.score + points)


def best(scores: Mapping[int, float], count: int) -> set[int]:
    """All that tie with the last are kept, so the order of the rows changes nothing."""
    least = min(nlargest(count, scores.values()), default=0)
    return {number for number, score in scores.items() if score >= least}


def in_order(fits: Iterable[ScoredSnippet]) -> list[ScoredSnippet]:
    return sorted(fits, key=lambda fit: (-fit.score, fit.entry))


def keyword_scores(index: SnippetIndex, query: Query) -> dict[int, float]:
    """Return the BM25 of each snippet that has a word of the query."""
    scores = index.bm25(query.terms, FIELDS)
    for number, score in index.bm25(query.compounds, FIELDS).items():
        scores[number] = scores.get(number, 0) + _COMPOUND * score
    return scores


def rank_code(
    index: SnippetIndex, query: Query, bm25: Mapping[int, float], numbers: Collection[int]
) -> dict[int, ScoredSnippet]:
    background, entries, fits = BackgroundModel(index), index.entries(numbers), {}
    background.fetch(" ".join(each.name_terms for each in entries.values()).split())
    cosines, neighbours = query.cosines, index.neighbours(numbers)
    for number, entry in entries.items():
        gain, match = SnippetModel(entry, background).gain(query.terms), bm25.get(number, 0)
        text = f" {entry.name_terms} | {entry.doc_terms} | {entry.body_terms} "
        in_spelling = (
            0.25 * gain
            + 0.18 * match
            + 0.7 * background.share(entry.name_terms.split(), query.mentioned)
            + 0.45 * sum(pair in text for pair in query.pairs)
            - 1.0 * log(2 + entry.body_terms.count(" "))
        )
        # A caller or a callee that is nearer to the query lifts a snippet half of the way.
        nearest = max(cosines[each] for each in (number, *neighbours[number]))
        in_meaning = 4 * (cosines[number] + nearest)
        in_meaning += 5 * shipped_vectors().coverage(query.vectors, [*chain(*entry.words)])
        fits[number] = ScoredSnippet(
            entry, in_spelling / sqrt(len(query.terms) or 1) + in_meaning, gain
        )
    return fits


def key_terms(index: SnippetIndex, code: IndexedSnippet) -> list[str]:
    """Return the terms of its name, and those that most set its body apart."""
    background = BackgroundModel(index)
    background.fetch(body := index.counts(set(code.body_terms.split())))
    model = SnippetModel(code, background)
    ranked = sorted(body, key=lambda term: (-model.gain([term]), term))
    return [*code.name_terms.split(), *ranked[:_MOST_KEY_TERMS]]


def without_documentation(entry: IndexedSnippet) -> IndexedSnippet:
    return entry._replace(summary="", doc_terms="")


def without_code(entry: IndexedSnippet) -> IndexedSnippet:
    """Keep the summary alone, as if it stood in no file."""
    summary = " ".join(terms(entry.summary))
    return entry._replace(path="", name_terms="", doc_terms=summary, body_terms="")


def rank_descriptions(
    background: BackgroundModel, code: IndexedSnippet, entries: Mapping[int, IndexedSnippet]
) -> dict[int, ScoredSnippet]:
    """Each side predicts the other. Beside that, BM25 adds nothing."""
    summaries = {number: content_terms(each.summary) for number, each in entries.items()}
    name, body = code.name_terms.split(), sorted(set(code.body_terms.split()[:_MOST_BODY_TERMS]))
    background.fetch(chain(name, body, *summaries.values()))
    model, text, fits = SnippetModel(code, background), f" {code.body_terms} ", {}
    for number, entry in entries.items():
        words, reverse = summaries[number], SnippetModel(without_code(entry), background)
        gain, pairs = model.gain(words), sum(f" {a} {b} " in text for a, b in pairwise(words))
        score = (
            (0.38 * gain + 0.8 * pairs) / sqrt(len(words) or 1)
            + 0.46 * reverse.gain(name) / sqrt(len(name) or 1)
            + 0.65 * reverse.gain(body) / sqrt(len(body) or 1)
        )
        fits[number] = ScoredSnippet(entry, score, gain)
    return fits
