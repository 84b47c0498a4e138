"""What a programmer expects of a search, beyond the fit of the words."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain
from math import inf

from codenat.search.index import IndexedSnippet, SnippetIndex
from codenat.search.query import Query
from codenat.search.ranking import best
from codenat.search.terms import words_in
from codenat.sources.exclusions import is_test

_SYMBOL, _SAME_CASE, _TEST = 100.0, 10.0, -4.0
_QUALIFIED = re.compile(r"\s*(?:\S*?([\w$]+)(?:\.|::|#|->))?([\w$#~]+[?!=]?)(?:\(\))?\s*")
_MOST_ADVICE = 5
_NEAR = 0.4  # The least cosine of a hit that has no word of the query.
_LEADING = 3  # The callers and callees of so many candidates are candidates too.


def _symbol(query: Query) -> tuple[str, str]:
    """Return the owner and the name, if the query is one symbol such as `Basket.total`."""
    match = _QUALIFIED.fullmatch(query.text[:200]) if len(query.text.split()) == 1 else None
    return (match[1] or "", match[2]) if match else ("", "")


def candidates(
    index: SnippetIndex, query: Query, bm25: Mapping[int, float], allowed: set[int], count: int
) -> set[int]:
    """Tests repeat the words of what they test, and must not crowd it out."""
    shipped = index.numbers(tests=False) & allowed
    found = best(bm25, count // 2) | best({n: bm25[n] for n in shipped & bm25.keys()}, count)
    cosines, least = query.cosines, _NEAR if query.has_meaning else inf
    near = best({n: cosines[n] for n in shipped if n in bm25 or cosines[n] >= least}, count // 3)
    related = chain(
        *index.neighbours(best({n: cosines[n] for n in found | near}, _LEADING)).values()
    )
    return found.union(near, related, index.named(_symbol(query)[1])) & allowed


def test_points(entry: IndexedSnippet) -> float:
    """Rust and others keep tests beside the code."""
    return _TEST * (is_test(entry.path) or entry.name.startswith("test_"))


def points(entry: IndexedSnippet, query: Query) -> float:
    """A symbol that is named comes first. Tests come after source, unless they are asked for."""
    owner, name = _symbol(query)
    total = 0.0 if "test" in query.terms else test_points(entry)
    if entry.name.lower() == name.lower():
        owners = [entry.owner, *os.path.splitext(entry.path)[0].split("/")]
        is_owned = bool(owner) and owner.lower() in map(str.lower, owners)
        total += _SYMBOL * (1 + is_owned) + _SAME_CASE * (entry.name == name)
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
