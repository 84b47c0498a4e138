"""The spellings of a table's tokens, in buckets so that those near one can be read alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from codenat.arrays import Array, Ints, ranges
from codenat.syntax.stream import token_id
from codenat.syntax.words import letters

MOST_EDITS = 2
_LENGTHS = 2 * MOST_EDITS  # In one bucket.


def _bucket(plain: str, length: int) -> int:
    """Typos seldom touch the first letter. A quote or a sigil before it must agree as well."""
    first, second = map(ord, (plain[:1] if plain[:1].isalpha() else plain[:2]).ljust(2))
    return first << 42 | second << 21 | max(length, 0) // _LENGTHS


def buckets_near(plain: str) -> set[int]:
    """Return the buckets in which a word within `MOST_EDITS` of these letters may stand."""
    return {_bucket(plain, len(plain) + more) for more in (-MOST_EDITS, MOST_EDITS)}


@dataclass(frozen=True, eq=False)
class Spellings:
    """In order of the tokens' numbers. The boundary comes first, and is empty."""

    text: Array  # A line each, in UTF-8.
    buckets: Ints

    @classmethod
    def of(cls, spellings: Iterable[str]) -> Self:
        words = ["", *sorted(spellings, key=token_id)]
        buckets = [_bucket(plain, len(plain)) for plain in map(letters, words)]
        text = "".join(f"{word}\n" for word in words).encode()
        return cls(np.frombuffer(text, np.uint8), np.array(buckets, np.int64))

    @cached_property
    def _starts(self) -> Ints:
        return np.append(0, np.flatnonzero(self.text == ord("\n")) + 1)

    def at(self, numbers: Ints) -> list[str]:
        _, places = ranges(self._starts[numbers], self._starts[numbers + 1])
        return self.text[places].tobytes().decode().split("\n")[:-1]
