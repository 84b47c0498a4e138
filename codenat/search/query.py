"""A query, in the index's terms."""

from functools import cached_property
from itertools import pairwise

from codenat.arrays import Floats
from codenat.search.index import SnippetIndex
from codenat.search.terms import content_words, term_of, terms, words_in
from codenat.search.vectors import shipped_vectors, unit

_SHORTEST_HALF, _LONGEST_COMPOUND = 2, 24  # Letters.


class Query:
    """The words that are searched for, and what the index has of them."""

    def __init__(self, text: str, index: SnippetIndex) -> None:
        self.text, self._index = text, index
        self._words, self._all_terms = content_words(text), terms(text)
        counts = index.counts(map(term_of, self._words))
        self.content_terms = list(dict.fromkeys(map(term_of, self._words)))
        """The distinct terms that are no filler."""
        self.terms = [term for word in self._words if (term := term_of(word)) in counts]
        """The terms that are no filler, and that some code has."""
        self.pairs = [f" {left} {right} " for left, right in pairwise(self._all_terms)]
        """Neighbouring terms, between spaces, as they would stand in a snippet's fields."""

    @cached_property
    def vectors(self) -> Floats:
        """A vector for each distinct term that is no filler, whether or not any code has it."""
        return shipped_vectors().of(sorted(set(map(term_of, self._words))))

    @property
    def direction(self) -> Floats:
        """Its meaning as a unit vector."""
        return unit(self.vectors.sum(axis=0))

    @cached_property
    def cosines(self) -> dict[int, float]:
        """How near each snippet is in meaning, by number."""
        return self._index.cosines(self.direction)

    @property
    def has_meaning(self) -> bool:
        """Whether most of its words have a vector, and are not only read by their spelling."""
        known = sum(term_of(word) in shipped_vectors() for word in self._words)
        return 2 * known > len(self._words)

    @cached_property
    def _respelled(self) -> dict[str, list[str]]:
        """For each word, the phrases in the code that join it to a neighbour, or cut it in two."""
        phrases: dict[str, list[str]] = {}
        for left, right in pairwise(map(str.lower, words_in(self.text))):
            joined = term_of(left + right)
            if self._index.counts([joined]):
                for word in (left, right):
                    phrases.setdefault(word, []).append(joined)
        for word in self._words:
            if len(word) > _LONGEST_COMPOUND:
                continue
            for cut in range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1):
                halves = term_of(word[:cut]), term_of(word[cut:])
                if len(self._index.counts(halves)) == 2 and self._index.occurs(" ".join(halves)):
                    phrases.setdefault(word, []).append(" ".join(halves))
        return phrases

    @property
    def compounds(self) -> set[str]:
        """The code's other spellings: `backoff` for "back off", `file name` for "filename"."""
        return {phrase for phrases in self._respelled.values() for phrase in phrases}

    @property
    def highlights(self) -> set[str]:
        """The terms that count as a match in a hit."""
        return {*self.terms, *" ".join(self.compounds).split()}

    @cached_property
    def mentioned(self) -> set[str]:
        """All its terms, with filler and those of the compounds."""
        return {*self._all_terms, *self.highlights}

    @property
    def unknown_words(self) -> list[str]:
        """The words that no code has in any spelling, each once."""
        return [
            word
            for word in dict.fromkeys(self._words)
            if term_of(word) not in self.terms and word not in self._respelled
        ]
