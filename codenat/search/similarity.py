"""How alike two pieces of code are."""

from math import sqrt

from rapidfuzz.distance import Indel

from codenat.search import ranking
from codenat.search.cache_model import BackgroundModel
from codenat.search.index import IndexedSnippet, SnippetIndex

_ALIKE = 0.4
_MOST_TERMS = 1000


def likeness(background: BackgroundModel, one: IndexedSnippet, other: IndexedSnippet) -> float:
    """Return the share of the information in their terms that both have, from 0 to 1."""
    ours, theirs = set(one.body_terms.split()), set(other.body_terms.split())
    return sqrt(background.share(sorted(ours), theirs) * background.share(sorted(theirs), ours))


def similar(
    index: SnippetIndex, own: IndexedSnippet, allowed: set[int], k: int
) -> list[ranking.ScoredSnippet]:
    """The score is the mean of three shares: of terms, of their order, and of meaning."""
    code, count = ranking.without_documentation(own), max(k, ranking.CANDIDATES)
    bm25, cosines = (
        index.bm25(ranking.key_terms(index, code), ranking.CODE),
        index.cosines(own.vector),
    )
    numbers = ranking.best({n: bm25[n] for n in allowed & bm25.keys()}, count)
    entries = index.entries(numbers | ranking.best({n: cosines[n] for n in allowed}, count // 3))
    background, ours, fits = BackgroundModel(index), own.body_terms.split()[:_MOST_TERMS], []
    background.fetch(" ".join(each.body_terms for each in (own, *entries.values())).split())
    for number, each in entries.items():
        overlaps = each.first_line <= own.last_line and own.first_line <= each.last_line
        if not (overlaps and each.path == own.path):
            in_order = Indel.normalized_similarity(ours, each.body_terms.split()[:_MOST_TERMS])
            score = (likeness(background, own, each) + in_order + min(cosines[number], 1)) / 3
            fits.append(ranking.ScoredSnippet(each, score, 0))
    return ranking.in_order(each for each in fits if each.score >= _ALIKE)
