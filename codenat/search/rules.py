"""What a programmer expects of a search, beyond the fit of the words."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from math import inf

from codenat.search.index import IndexedSnippet, SnippetIndex
from codenat.search.query import Query
from codenat.search.ranking import best
from codenat.search.terms import words_in
from codenat.search.vectors import NEAR
from codenat.sources.exclusions import is_test

_SYMBOL_POINTS, _SAME_CASE_POINTS, _TEST_POINTS = 100.0, 10.0, -4.0
_SYMBOL = re.compile(r"\s*(?:\S*?([\w$]+)(?:\.|::|#|->))?([\w$#~]+[?!=]?)(?:\(\))?\s*")
_MOST_ADVICE = 5
_LEADING = 3  # The callers and callees of so many candidates are candidates too.


def _symbol(query: Query) -> tuple[str, str]:
    """Return the owner and the name, if the query is one symbol such as `Basket.total`."""
    match = _SYMBOL.fullmatch(query.text[:200]) if len(query.text.split()) == 1 else None
    return (match[1] or "", match[2]) if match else ("", "")


def candidates(
    index: SnippetIndex, query: Query, bm25: Mapping[int, float], allowed: set[int], count: int
) -> set[int]:
    """Return the allowed snippets that are worth scoring.

    They are the best by BM25, the nearest in meaning, the callers and callees of the very nearest,
    and those that the query names. Tests repeat the words of what they test, and so get few places.
    """
    outside_tests, cosines = index.numbers(tests=False) & allowed, query.cosines
    numbers = best(bm25, count // 2) | best(bm25, count, among=outside_tests & bm25.keys())
    least = NEAR if query.has_meaning else inf
    near = (number for number in outside_tests if number in bm25 or cosines[number] >= least)
    numbers |= best(cosines, count // 3, among=near)
    neighbours = index.neighbours(best(cosines, _LEADING, among=numbers))
    _, name = _symbol(query)
    return numbers.union(*neighbours.values(), index.named(name)) & allowed


def points_if_test(entry: IndexedSnippet) -> float:
    """Return the penalty for a test. Its name counts too, as Rust keeps tests beside the code."""
    return _TEST_POINTS * (is_test(entry.path) or entry.name.startswith("test_"))


def points(entry: IndexedSnippet, query: Query) -> float:
    """Return the points that put a named symbol first, and tests last unless they are asked for."""
    owner, name = _symbol(query)
    total = 0.0 if "test" in query.terms else points_if_test(entry)
    if entry.name.lower() == name.lower():
        owners = [entry.owner, *os.path.splitext(entry.path)[0].split("/")]
        is_owned = bool(owner) and owner.lower() in map(str.lower, owners)
        total += _SYMBOL_POINTS * (1 + is_owned) + _SAME_CASE_POINTS * (entry.name == name)
    return total


def advice(index: SnippetIndex, query: Query, has_hits: bool) -> list[str]:
    """Name the words that no code has, each with one that is spelled alike."""
    notes = []
    if unknown := query.unknown_words[:_MOST_ADVICE]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        counts = Counter(words_in(index.prose()))
        known = [word.lower() for word in sorted(counts, key=lambda word: (-counts[word], word))]
        for word in unknown:
            edits = min(len(word) // 4, 2)
            near = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=edits)
            guess = f": did you mean `{near[0]}`?" if near and near[0] != word else ""
            notes.append(f"no code here has the word `{word}`{guess}")
    if not has_hits:
        notes.append("nothing fits: try words that the code or its comments would use")
    elif not (query.terms or query.compounds):
        notes.append("no code here has a word of the query, so these are only near in meaning")
    return notes
