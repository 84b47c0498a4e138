"""Measure how alike two pieces of code are, and find those most like a given one."""

from math import sqrt

from rapidfuzz.distance import Indel

from codenat.search import ranking
from codenat.search.index import IndexedSnippet, SnippetIndex
from codenat.search.term_models import BackgroundModel

_LEAST_SCORE = 0.4
_MOST_TERMS = 1000  # Of a body, for comparing their order.


def likeness(background: BackgroundModel, one: IndexedSnippet, other: IndexedSnippet) -> float:
    """Return the share of the information in their bodies' terms that both have, from 0 to 1."""
    terms, other_terms = set(one.body_terms.split()), set(other.body_terms.split())
    share = background.share(sorted(terms), other_terms)
    return sqrt(share * background.share(sorted(other_terms), terms))


def similar(
    index: SnippetIndex, code: IndexedSnippet, allowed: set[int], k: int
) -> list[ranking.ScoredSnippet]:
    """Return the allowed snippets that are much like the code, in order. There may be over `k`.

    The score is the mean of three shares: of terms, of their order, and of meaning.
    """
    key_terms = ranking.key_terms(index, ranking.without_documentation(code))
    bm25, cosines = index.bm25(key_terms, ranking.CODE), index.cosines(code.vector)
    count = max(k, ranking.CANDIDATES)
    numbers = ranking.best(bm25, count, among=allowed & bm25.keys())
    entries = index.entries(numbers | ranking.best(cosines, count // 3, among=allowed))
    background, body, scored = BackgroundModel(index), code.body_terms.split()[:_MOST_TERMS], []
    background.fetch(" ".join(entry.body_terms for entry in (code, *entries.values())).split())
    for number, entry in entries.items():
        overlaps = entry.first_line <= code.last_line and code.first_line <= entry.last_line
        if overlaps and entry.path == code.path:
            continue
        in_order = Indel.normalized_similarity(body, entry.body_terms.split()[:_MOST_TERMS])
        score = (likeness(background, code, entry) + in_order + min(cosines[number], 1)) / 3
        if score >= _LEAST_SCORE:
            scored.append(ranking.ScoredSnippet(entry, score))
    return ranking.in_order(scored)
