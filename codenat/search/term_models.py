"""A language model of one snippet's terms, smoothed by its file and by the repository."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import log

from codenat.search.index import IndexedSnippet, SnippetIndex
from codenat.search.terms import terms

NAME, PART_OF_NAME, SUMMARY, DOC, BODY, FILE, REPOSITORY = 0.26, 0.26, 0.12, 0.06, 0.15, 0.1, 0.05
"""The weight of each estimate. That of an empty field is lost: it has nothing to say."""


class BackgroundModel:
    """How common each term is in the repository, and in each file. Counts are read only once."""

    def __init__(self, index: SnippetIndex) -> None:
        self._index = index
        self._counts: dict[str, int] = {}
        self._files: dict[str, tuple[Mapping[str, int], int]] = {}

    def fetch(self, wanted: Iterable[str]) -> None:
        """Read the counts of many terms at once, which is faster. An unknown term counts as 1."""
        if missing := set(wanted) - self._counts.keys():
            self._counts |= dict.fromkeys(missing, 1) | self._index.counts(missing)

    def probability(self, term: str) -> float:
        """Return a term's share of all terms in the repository."""
        if term not in self._counts:
            self.fetch([term])
        return self._counts[term] / (float(self._index.size) + 1)

    def in_file(self, term: str, path: str) -> float:
        """Return a term's share of a file's terms, or of all if the file is not indexed."""
        if path not in self._index.keys:
            return self.probability(term)
        if path not in self._files:
            counts = self._index.file_counts(path)
            self._files[path] = counts, sum(counts.values()) or 1
        counts, size = self._files[path]
        return counts.get(term, 0) / size

    def share(self, wanted: list[str], among: set[str]) -> float:
        """Return how much of the information in some terms is in those of a set."""
        nats = [-log(self.probability(term)) for term in wanted]
        covered = sum(nat for term, nat in zip(wanted, nats, strict=True) if term in among)
        return covered / (sum(nats) or 1)


def _is_part(term: str, of: str) -> bool:
    """Whether a term is part of a word, as `json` is of `tojson`, or begins with it.

    The second covers an abbreviation, such as `calcul` for `calculate`.
    """
    return len(term) > 3 and len(of) > 2 and term != of and (term in of or term.startswith(of))


class SnippetModel:
    """The cache model of a snippet: a weighted mean of a term's frequencies in its fields."""

    def __init__(self, entry: IndexedSnippet, background: BackgroundModel) -> None:
        self._path, self._background, self._name = entry.path, background, entry.name_terms.split()
        fields = self._name, terms(entry.summary), entry.doc_terms.split(), entry.body_terms.split()
        self._caches = [
            (Counter(field), weight / len(field))
            for field, weight in zip(fields, (NAME, SUMMARY, DOC, BODY), strict=True)
            if field
        ]

    def probability(self, term: str) -> float:
        """Return how likely a term is in a text about the snippet."""
        is_part = any(_is_part(term, word) for word in self._name)
        return (
            sum(counts[term] * weight for counts, weight in self._caches)
            + (PART_OF_NAME / len(self._name) if is_part else 0)
            + FILE * self._background.in_file(term, self._path)
            + REPOSITORY * self._background.probability(term)
        )

    def gain(self, wanted: Iterable[str]) -> float:
        """Return the nats by which it predicts the terms better than the repository does."""
        return sum(
            log(self.probability(term) / self._background.probability(term)) for term in wanted
        )
