"""The spellings of a table's tokens, in buckets so that those near one can be read alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Array, Hashes, Ints, ranges, run_starts
from codenat.syntax.stream import token_id
from codenat.syntax.words import letters

MOST_EDITS = 2
_AT_ONCE = 50_000
_LENGTHS = 2 * MOST_EDITS  # In one bucket.


def _bucket(plain: str, length: int) -> int:
    """Return the bucket for words that begin like this one and have about that length.

    Typos seldom touch the first letter. A quote or a sigil before it must agree as well.
    """
    first, second = map(ord, (plain[:1] if plain[:1].isalpha() else plain[:2]).ljust(2))
    return first << 42 | second << 21 | max(length, 0) // _LENGTHS


def buckets_near(plain: str) -> set[int]:
    """Return the buckets in which a word within `MOST_EDITS` of these letters may stand."""
    return {_bucket(plain, len(plain) + more) for more in (-MOST_EDITS, MOST_EDITS)}


def signatures_of(plain: Sequence[str]) -> Hashes:
    """Return a 64-bit summary of each word's characters, of which an edit changes at most two bits.

    Each of 32 classes of characters has two bits: for one such in a word, and for more.
    """
    characters = np.frombuffer("".join(plain).encode("utf-32-le", "surrogatepass"), np.uint32)
    owner = np.repeat(np.arange(len(plain), dtype=np.uint32), list(map(len, plain)))
    is_digit = (characters >= ord("0")) & (characters <= ord("9"))
    keys = np.sort(owner << 5 | np.where(is_digit, 27 + characters % 5, characters % 32))
    bits = np.uint64(1) << (keys % 32 + 32 * ~run_starts(keys)).astype(np.uint64)
    signatures, first = np.zeros(len(plain), np.uint64), np.flatnonzero(run_starts(keys >> 5))
    signatures[keys[first] >> 5] = np.bitwise_or.reduceat(bits, first)
    return signatures


class NearQuery(NamedTuple):
    """Some words, for which the spellings of one bucket are searched."""

    bucket: int
    signatures: Hashes
    edits: Ints  # By word: how many are allowed.


@dataclass(frozen=True, eq=False)
class Spellings:
    """The spellings of a table's tokens, by number. The boundary comes first, and is empty."""

    text: Array  # A line each, in UTF-8.
    starts: Ints  # Of the lines, and of what would follow them.
    buckets: Ints  # By token, like the signatures.
    signatures: Hashes
    _rows: dict[int, Ints] = field(default_factory=dict)  # By bucket: its tokens, once asked for.

    @classmethod
    def of(cls, spellings: Iterable[str]) -> Self:
        """Number distinct spellings as a table does: in order of their ids."""
        words = ["", *sorted(spellings, key=token_id)]
        buckets, signatures = [], []
        for first in range(0, len(words), _AT_ONCE):
            plain = list(map(letters, words[first : first + _AT_ONCE]))
            buckets.append(np.array([_bucket(word, len(word)) for word in plain], np.int64))
            signatures.append(signatures_of(plain))
        text = np.frombuffer("\n".join([*words, ""]).encode(), np.uint8)
        starts = np.append(0, np.flatnonzero(text == ord("\n")) + 1)
        return cls(text, starts, np.concatenate(buckets), np.concatenate(signatures))

    def to_arrays(self) -> dict[str, Array]:
        """Return the spellings as named arrays, for storage."""
        return {name: getattr(self, name) for name in ("text", "starts", "buckets", "signatures")}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """Rebuild them from `to_arrays`. Arrays of other names are ignored."""
        return cls(arrays["text"], arrays["starts"], arrays["buckets"], arrays["signatures"])

    def near(self, bucket: int, signatures: Hashes, edits: Ints) -> Ints:
        """Return the numbers in a bucket that may be within so many edits of any of some words."""
        if (rows := self._rows.get(bucket)) is None:
            rows = self._rows[bucket] = np.flatnonzero(self.buckets == bucket).astype(np.int32)
        differing = np.bitwise_count(signatures[:, None] ^ self.signatures[rows])
        return np.extract((differing <= 2 * edits[:, None]).any(axis=0), rows)

    def at(self, numbers: Ints) -> list[str]:
        """Return the spellings of the tokens with these numbers."""
        _, places = ranges(self.starts[numbers], self.starts[numbers + 1])
        return self.text[places].tobytes().decode().split("\n")[:-1]
