"""Spellings as arrays, so that names can be compared without looking at text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from struct import pack
from zlib import crc32

import numpy as np

from codenat.arrays import Floats, Hashes, Ints
from codenat.syntax.stream import token_id

SUBWORDS = 5
_COLUMNS = 8 + SUBWORDS
_SIGILS = "\"'`$@:#"


def bare(spelling: str) -> str:
    """Return a name without its sigil, or a string without its quotes."""
    return spelling.strip(_SIGILS) or spelling


def letters(spelling: str) -> str:
    return spelling.replace("_", "").lower()


def case_of(name: str) -> int:
    """Return 0 for lower, 1 for Capitalised and 2 for UPPER."""
    core = name.lstrip("_")
    return 2 if core.isupper() and len(core) > 1 else int(core[:1].isupper())


@lru_cache(1 << 17)
def _row(spelling: str) -> bytes:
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
    """Every array has an element a spelling."""

    def __init__(self, spellings: Sequence[str], ids: Hashes, known: Hashes | None = None) -> None:
        """`known` is the table of an earlier `Words`, whose spellings come first here."""
        self.spellings = spellings
        self.ids = ids
        rows = map(_row, spellings[0 if known is None else known.shape[1] :])
        table = np.frombuffer(b"".join(rows), np.uint64).reshape(-1, _COLUMNS).T
        self._table = table = table if known is None else np.hstack((known, table))
        self.bare: Hashes = table[0].copy()
        self.plain: Hashes = table[1].copy()  # Case and underscores aside, too.
        small = table[2:].astype(np.int64, order="C")
        self.length: Ints = small[0]
        self.case: Ints = small[1]
        self.parts: Ints = small[2]
        self.last: Ints = small[3]  # The last subword.
        self.sigil: Ints = small[4]  # Its quote or sigil, or 0.
        self.underscored: Ints = small[5]
        self.subwords: Ints = small[6:]  # (SUBWORDS, spellings), padded with 0.

    def plus(self, spellings: Sequence[str]) -> "Words":
        ids = np.array(list(map(token_id, spellings)), np.uint64)
        return Words([*self.spellings, *spellings], np.append(self.ids, ids), self._table)

    def likeness(self, own: Ints, others: "Words", other: Ints) -> Floats:
        """Return the share of subwords that each pair has in common, from 0 to 1."""
        mine, theirs = self.subwords[:, own], others.subwords[:, other]
        common = ((mine[:, None] == theirs).any(axis=1) & (mine > 0)).sum(axis=0)
        share: Floats = (
            2 * common / np.maximum((mine > 0).sum(axis=0) + (theirs > 0).sum(axis=0), 1)
        )
        return np.where(self.plain[own] == others.plain[other], 1, share.clip(max=0.9))

    def traded(self, old: Ints, new: Ints) -> Ints:
        """Return a number that stands for the subwords that a rename takes out and puts in."""
        sums: Ints = self.subwords[:, new].sum(axis=0) - self.subwords[:, old].sum(axis=0)
        return sums

    def missing(self, first: Ints, second: Ints) -> Ints:
        """Return the subwords of each first word, with 0 for those that the second has too."""
        own, other = self.subwords[:, first], self.subwords[:, second]
        return np.where((own[:, None] == other).any(axis=1), 0, own)


SUBWORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def subwords(text: str) -> list[str]:
    return list(map(str.lower, SUBWORD.findall(text)))


def subword_ids(text: str) -> list[int]:
    """Return a 32-bit hash of each."""
    return list(map(crc32, map(str.encode, subwords(text))))
