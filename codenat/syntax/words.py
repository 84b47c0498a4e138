"""Split names into subwords, and describe spellings as arrays, so that they compare quickly."""

import re
from collections.abc import Sequence
from functools import lru_cache
from struct import pack
from zlib import crc32

import numpy as np

from codenat.arrays import Floats, Hashes, Ints
from codenat.syntax.stream import token_id

SUBWORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
SUBWORDS = 5
"""`Words` keeps this many subwords of a name: its first two, and its last ones."""
_COLUMNS = 8 + SUBWORDS
_SHORTEST_DISTINCTIVE = 8
_SIGILS = "\"'`$@:#"


def subwords(text: str) -> list[str]:
    """Return the words inside a name: `maxHTTPRetries2` has max, http, retries and 2."""
    return list(map(str.lower, SUBWORD.findall(text)))


def is_distinctive(name: str) -> bool:
    """Whether a name is unlikely to mean two things: it is long, and of several words."""
    words = [word for word in subwords(name) if not word.isdigit()]
    return len(words) > 1 and len(name) >= _SHORTEST_DISTINCTIVE and not name.endswith("__")


def subword_ids(text: str) -> list[int]:
    """Return a 32-bit hash of each word inside a name."""
    return list(map(crc32, map(str.encode, subwords(text))))


def bare(spelling: str) -> str:
    """Return a name without its sigil, or a string without its quotes."""
    return spelling.strip(_SIGILS) or spelling


def letters(spelling: str) -> str:
    """Return a name in lower case, without underscores."""
    return spelling.replace("_", "").lower()


def case_of(name: str) -> int:
    """Return 0 for lower, 1 for Capitalised and 2 for UPPER."""
    core = name.lstrip("_")
    return 2 if core.isupper() and len(core) > 1 else int(core[:1].isupper())


@lru_cache(1 << 17)
def _row(spelling: str) -> bytes:
    """Return one spelling's element of each array of `Words`, packed in their order."""
    name = bare(spelling)
    parts = subword_ids(name)
    kept = parts if len(parts) <= SUBWORDS else parts[:2] + parts[2 - SUBWORDS :]
    plain = token_id(letters(name) or name)
    last = parts[-1] if parts else 0
    sigil = 0 if spelling[:1].isalpha() or spelling[:1] == "_" else ord(spelling[:1] or " ")
    return pack(
        f"{_COLUMNS}Q",
        token_id(name),
        plain,
        len(name),
        case_of(name),
        len(parts),
        last,
        sigil,
        name.startswith("_"),
        *kept,
        *[0] * (SUBWORDS - len(kept)),
    )


class Words:
    """Features of a list of spellings. Every array has an element a spelling."""

    def __init__(self, spellings: Sequence[str], ids: Hashes, known: Hashes | None = None) -> None:
        """Describe the spellings. `known` is the table of earlier `Words` that they begin with."""
        self.spellings = spellings
        self.ids = ids
        rows = map(_row, spellings[0 if known is None else known.shape[1] :])
        table = np.frombuffer(b"".join(rows), np.uint64).reshape(-1, _COLUMNS).T
        self._table = table = table if known is None else np.hstack((known, table))
        self.bare: Hashes = table[0].copy()  # The hash of the name without sigil or quotes.
        self.plain: Hashes = table[1].copy()  # The same, with case and underscores aside too.
        small = table[2:].astype(np.int64, order="C")
        self.length: Ints = small[0]
        self.case: Ints = small[1]  # As `case_of` numbers it.
        self.parts: Ints = small[2]  # How many subwords it has.
        self.last: Ints = small[3]  # The last subword.
        self.sigil: Ints = small[4]  # Its quote or sigil, or 0.
        self.underscored: Ints = small[5]
        self.subwords: Ints = small[6:]  # (SUBWORDS, spellings), padded with 0.

    def plus(self, spellings: Sequence[str]) -> "Words":
        """Return these words, followed by some more."""
        ids = np.array(list(map(token_id, spellings)), np.uint64)
        return Words([*self.spellings, *spellings], np.append(self.ids, ids), self._table)

    def likeness(self, first: Ints, others: "Words", second: Ints) -> Floats:
        """Return the share of subwords that each pair has in common, from 0 to 1.

        `first` indexes these words, and `second` the `others`.
        """
        of_first, of_second = self.subwords[:, first], others.subwords[:, second]
        common = ((of_first[:, None] == of_second).any(axis=1) & (of_first > 0)).sum(axis=0)
        share: Floats = (
            2 * common / np.maximum((of_first > 0).sum(axis=0) + (of_second > 0).sum(axis=0), 1)
        )
        return np.where(self.plain[first] == others.plain[second], 1, share.clip(max=0.9))

    def traded(self, old: Ints, new: Ints) -> Ints:
        """Return a number that stands for the subwords that a rename takes out and puts in."""
        sums: Ints = self.subwords[:, new].sum(axis=0) - self.subwords[:, old].sum(axis=0)
        return sums

    def missing(self, first: Ints, second: Ints) -> Ints:
        """Return the subwords of each first word, with 0 for those that the second has too."""
        of_first, of_second = self.subwords[:, first], self.subwords[:, second]
        return np.where((of_first[:, None] == of_second).any(axis=1), 0, of_first)
