"""What the passages of the docs add to the scores of the snippets that they name."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import sqrt

from codenat.search.index import SnippetIndex
from codenat.search.mentions import MentionIndex
from codenat.search.query import Query
from codenat.search.ranking import ScoredSnippet

_PASSAGES, _WEIGHT = 60, 1.5
_DILUTION = 0.25  # A passage counts for each of n names, or a name for each of n, as n**-0.25.
_NEXT_PASSAGE, _NEXT_NAMESAKE = 0.3, 0.5  # What each counts for, beside the one before it.
_LITERAL_SHARE = 0.6  # Once one snippet has so much of a query, the docs count for less.


def points_in_docs(index: SnippetIndex, mentions: MentionIndex, query: Query) -> dict[int, float]:
    """Return points for the snippets that are named in the passages which best fit a query."""
    by_name, by_snippet = defaultdict[str, list[float]](list), defaultdict[int, list[float]](list)
    for names, bm25 in mentions.best(query.content_terms, _PASSAGES):
        for name in names:
            by_name[name].append(bm25 / len(names) ** _DILUTION)
    outside_tests = index.numbers(tests=False)
    for mention, scores in by_name.items():
        owner, _, name = mention.rpartition(".")
        entries = index.entries(index.named(name) & outside_tests)
        named = [number for number, entry in entries.items() if entry.name == name]
        owned = [number for number in named if entries[number].owner.lower() == owner.lower()]
        for number in (meant := owned if owner and owned else named):
            by_snippet[number] += (score / len(meant) ** _DILUTION for score in scores)
    weight = _WEIGHT / sqrt(len(query.content_terms) or 1)
    return {
        number: weight
        * sum(score * _NEXT_PASSAGE**n for n, score in enumerate(sorted(scores)[::-1]))
        for number, scores in by_snippet.items()
    }


def with_points(
    scores: Mapping[int, ScoredSnippet], points: Mapping[int, float], query: Query
) -> dict[int, ScoredSnippet]:
    """Add the `points_in_docs`. Of several namesakes, only the likeliest gets all of its own.

    The docs are there to explain other words. A query that one snippet spells out needs none.
    """
    wanted, namesakes, total = set(query.content_terms), Counter[str](), dict(scores)
    if not points:
        return total
    spelled = (f"{one.name_terms} {' '.join(one.summary_terms)}" for one, _ in scores.values())
    share = max(len(wanted.intersection(words.split())) for words in spelled) / len(wanted)
    weight = min((1 - share) / (1 - _LITERAL_SHARE), 1)
    lifted = {n: scores[n].plus(weight * points[n]) for n in scores.keys() & points}
    for number in sorted(lifted, key=lambda number: (-lifted[number].score, lifted[number].entry)):
        name = scores[number].entry.name
        total[number] = scores[number].plus(
            weight * points[number] * _NEXT_NAMESAKE ** namesakes[name]
        )
        namesakes[name] += 1
    return total
