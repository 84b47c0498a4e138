"""Which tokens a half-typed one may become."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from codenat.syntax.words import subwords

_LONGEST_ABBREVIATION = 32
_words = lru_cache(1 << 14)(subwords)


def _folded(spelling: str) -> str:
    """What is typed must at least begin as this does."""
    return spelling.lstrip("_")[:1].lower()


def is_abbreviation(typed: str, spelling: str) -> bool:
    """Whether beginnings of the name's words, in order and from the first, spell what is typed.

    So `gVN`, `gvn` and `get_na` all stand for `getValueName` and `get_value_name`.
    """
    letters = re.sub(r"[\W_]", "", typed).lower()
    spelled = {0}
    for number, word in enumerate(_words(spelling)):
        further = {
            done + size
            for done in spelled
            for size in range(1, len(word) + 1)
            if letters.startswith(word[:size], done)
        }
        spelled = further | spelled if number else further
    return bool(letters) and len(letters) in spelled


class SortedSpellings:
    def __init__(self, words: Mapping[int, str]) -> None:
        self.words = words
        self._sorted = sorted(words.values(), key=_folded)

    def matches(self, typed: str, more: Iterable[str]) -> Iterator[set[str]]:
        """Yield the spellings that begin so, those that do in another case, and longer forms."""
        initial, lower = _folded(typed), typed.lower()
        first, stop = (
            bisect_left(self._sorted, initial + each, key=_folded) for each in ("", "\U0010ffff")
        )
        near = {*self._sorted[first:stop], *more}
        yield (exact := {each for each in near if each.startswith(typed)})
        near -= exact
        yield (other_case := {each for each in near if each.lower().startswith(lower)})
        if len(typed) <= _LONGEST_ABBREVIATION:
            in_order = re.compile("".join(f"[^{c}]*{c}" for c in re.sub(r"[\W_]", "", lower)))
            yield {
                each
                for each in near - other_case
                if _folded(each) == initial
                and in_order.match(each.lower())
                and is_abbreviation(typed, each)
            }
