"""Find the tokens that a half-typed one may become."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from codenat.syntax.words import subwords

_LONGEST_ABBREVIATION = 32
_LAST_CHARACTER = "\U0010ffff"
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_cached_subwords = lru_cache(1 << 14)(subwords)


def _initial(spelling: str) -> str:
    """Return the first character past any underscores, in lower case. Every match shares it."""
    return spelling.lstrip("_")[:1].lower()


def is_abbreviation(typed: str, spelling: str) -> bool:
    """Whether beginnings of the name's words, in order and from the first, spell what is typed.

    So `gVN`, `gvn` and `get_na` all stand for `getValueName` and `get_value_name`.
    """
    letters = _NOT_ALPHANUMERIC.sub("", typed).lower()
    lengths = {0}  # How many of the letters the words so far may have spelled.
    for number, word in enumerate(_cached_subwords(spelling)):
        longer = {
            length + size
            for length in lengths
            for size in range(1, len(word) + 1)
            if letters.startswith(word[:size], length)
        }
        lengths = longer | lengths if number else longer  # Any word but the first may be skipped.
    return bool(letters) and len(letters) in lengths


class SortedSpellings:
    """All known spellings: by id in `words`, and sorted by initial so that few need be tried."""

    def __init__(self, words: Mapping[int, str]) -> None:
        self.words = words
        self._sorted = sorted(words.values(), key=_initial)

    def matches(self, typed: str, more: Iterable[str]) -> Iterator[set[str]]:
        """Yield three tiers of matches, among these spellings and some `more`.

        They are those that begin as is typed, those that do in another case, and those that the
        typed text abbreviates.
        """
        initial, lower = _initial(typed), typed.lower()
        first = bisect_left(self._sorted, initial, key=_initial)
        stop = bisect_left(self._sorted, initial + _LAST_CHARACTER, key=_initial)
        untried = {*self._sorted[first:stop], *more}
        exact = {word for word in untried if word.startswith(typed)}
        yield exact
        untried -= exact
        other_case = {word for word in untried if word.lower().startswith(lower)}
        yield other_case
        if len(typed) <= _LONGEST_ABBREVIATION:
            # A quick test comes first: the typed letters must all be there, in their order.
            letters = _NOT_ALPHANUMERIC.sub("", lower)
            in_order = re.compile("".join(f"[^{letter}]*{letter}" for letter in letters))
            yield {
                word
                for word in untried - other_case
                if _initial(word) == initial
                and in_order.match(word.lower())
                and is_abbreviation(typed, word)
            }
