"""What the docs add to the scores, since they pair names with other words than the code uses."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from math import exp, sqrt

from codenat.search.index import SnippetIndex
from codenat.search.mentions import MentionIndex
from codenat.search.query import Query
from codenat.search.ranking import ScoredSnippet, best
from codenat.search.vectors import NEAR

_SECTIONS = 30  # So many are read of those that fit the words, and of those near in meaning.
_WORDS, _MEANING = 1.25, 2.2  # What a section's BM25, and its being the nearest, are worth.
_SHARPNESS, _CLOSE = 6, 0.55  # How fast that falls from the highest cosine, or from this one.
# The docs count for less once a snippet has so much of a query, or it has so many terms.
_LITERAL_SHARE, _ENOUGH_TERMS = 0.7, 5


def points_in_docs(index: SnippetIndex, mentions: MentionIndex, query: Query) -> dict[int, float]:
    """Return points for the snippets that are named in the sections which best fit a query."""
    outside_tests = index.numbers(tests=False)

    @cache
    def definitions(mention: str) -> list[int]:
        owner, _, name = mention.rpartition(".")
        entries = index.entries(index.named(name) & outside_tests)
        named = [number for number, entry in entries.items() if entry.name == name]
        owned = [number for number in named if entries[number].owner.lower() == owner.lower()]
        return owned if owner and owned else named

    @cache
    def subjects(section: int) -> dict[int, float]:
        """Return how much a section is about each snippet, up to 1."""
        counts = defaultdict[int, float](float)
        for mention, count in mentions.names(section).items():
            for number in definitions(mention):
                counts[number] += count / sqrt(len(definitions(mention)))
        most, total = max([1, *counts.values()]), max(1, sum(counts.values()))
        return {number: sqrt(n / most) * (n / total) ** 0.15 for number, n in counts.items()}

    points = defaultdict[int, float](float)
    for scores in _section_scores(mentions, query):
        highest = defaultdict[int, float](float)
        for section in best(scores, _SECTIONS):
            for number, share in subjects(section).items():
                highest[number] = max(highest[number], share * scores[section])
        for number, score in highest.items():
            points[number] += score
    return points


def _section_scores(mentions: MentionIndex, query: Query) -> list[dict[int, float]]:
    """Return the points of the sections by number: for their words, and for their meaning."""
    weight = _WORDS / sqrt(len(query.content_terms) or 1)
    by_words = {
        number: weight * bm25 for number, bm25 in mentions.bm25(query.content_terms).items()
    }
    cosines = mentions.cosines(query.direction) if query.has_meaning else {}
    highest = max([_CLOSE, *cosines.values()])
    by_meaning = {
        number: _MEANING * exp(_SHARPNESS * (cosine - highest))
        for number, cosine in cosines.items()
        if cosine >= NEAR or number in by_words
    }
    return [by_words, by_meaning]


def with_points(
    scores: Mapping[int, ScoredSnippet], in_docs: Mapping[int, float], query: Query
) -> dict[int, ScoredSnippet]:
    """Add the `points_in_docs`. A query that is long, or that a snippet spells out, needs fewer."""
    wanted, total = set(query.content_terms), dict(scores)
    if not (scores and in_docs):
        return total
    spelled = (f"{one.name_terms} {' '.join(one.summary_terms)}" for one, _ in scores.values())
    share = max(len(wanted.intersection(words.split())) for words in spelled) / len(wanted)
    weight = min((1 - share) / (1 - _LITERAL_SHARE), 1) * min(_ENOUGH_TERMS / len(wanted), 1)
    for number in scores.keys() & in_docs:
        # A name such as `Pool` is all over the docs. If the query has it, it has points enough.
        if scores[number].entry.name_terms not in wanted:
            total[number] = scores[number].plus(weight * in_docs[number])
    return total
