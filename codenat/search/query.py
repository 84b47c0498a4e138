"""What is asked for, in the index's terms."""

from functools import cached_property
from itertools import pairwise

from codenat.arrays import Floats
from codenat.search.index import SnippetIndex
from codenat.search.terms import content_words, term_of, terms, words_in
from codenat.search.vectors import shipped_vectors, unit

_SHORTEST_HALF, _LONGEST_COMPOUND = 2, 24


class Query:
    def __init__(self, text: str, index: SnippetIndex) -> None:
        self.text, self._index = text, index
        words, every = content_words(text), terms(text)
        counts = index.counts(map(term_of, words))
        self.terms = [term for word in words if (term := term_of(word)) in counts]
        self.pairs = [f" {left} {right} " for left, right in pairwise(every)]
        self._words, self._every = words, every

    @cached_property
    def vectors(self) -> Floats:
        """One for each term, whether or not any code has it."""
        return shipped_vectors().of(sorted(set(map(term_of, self._words))))

    @cached_property
    def cosines(self) -> dict[int, float]:
        return self._index.cosines(unit(self.vectors.sum(axis=0)))

    @property
    def has_meaning(self) -> bool:
        """Whether most of its words are known ones, and not only read by their spelling."""
        return 2 * sum(term_of(each) in shipped_vectors() for each in self._words) > len(
            self._words
        )

    @cached_property
    def _respelled(self) -> dict[str, list[str]]:
        """By word: the phrases that occur and join it to a neighbour, or cut it in two."""
        found: dict[str, list[str]] = {}
        for pair in pairwise(map(str.lower, words_in(self.text))):
            for word in pair * bool(self._index.counts([joined := term_of("".join(pair))])):
                found.setdefault(word, []).append(joined)
        for word in (each for each in self._words if len(each) <= _LONGEST_COMPOUND):
            for cut in range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1):
                halves = term_of(word[:cut]), term_of(word[cut:])
                if len(self._index.counts(halves)) == 2 and self._index.occurs(" ".join(halves)):
                    found.setdefault(word, []).append(" ".join(halves))
        return found

    @property
    def compounds(self) -> set[str]:
        """Such as `backoff` for "back off", and `file name` for "filename"."""
        return {phrase for each in self._respelled.values() for phrase in each}

    @cached_property
    def mentioned(self) -> set[str]:
        return {*self._every, *self.highlights}

    @property
    def highlights(self) -> set[str]:
        return {*self.terms, *" ".join(self.compounds).split()}

    @property
    def unknown_words(self) -> list[str]:
        found = (word for word in self._words if term_of(word) not in self.terms)
        return [word for word in dict.fromkeys(found) if word not in self._respelled]
