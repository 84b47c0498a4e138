"""Other spellings of a name: near ones, opposite ones, and ones that finish a rename."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Indel
from rapidfuzz.process import cdist, extract

from codenat.arrays import highest
from codenat.detect.analyses.context import confusions
from codenat.ngram.facts import Fact
from codenat.ngram.spellings import MOST_EDITS, NearQuery, buckets_near, signatures_of
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.modules import Module
from codenat.syntax.stream import token_id
from codenat.syntax.tables import Flag
from codenat.syntax.words import SUBWORD, bare, letters, subwords

_MOST_ALIKE, _AT_ONCE = 4, 256
_WORTH_PRUNING = 256  # Fewer pairs are sooner sorted out at the end.
_LETTERS_FOR_EDITS = (3, 6)  # A name this long may be one edit away, or two.
_AKIN = 0.8  # Likeness.
_TELLING = 10  # Shared letters, from which one other word leaves two names akin.
_SHARED = 0.7  # Of the letters of the name with fewer words.


def spelled_alike(
    spellings: Sequence[str], stats: RepositoryStats, most: int = _MOST_ALIKE
) -> Iterator[tuple[int, str]]:
    """Yield a spelling's index with itself, and with the `most` nearest ones in the repository."""
    queries = list(map(letters, spellings))
    lengths = [len(bare(query)) for query in queries]
    allowed = np.searchsorted(_LETTERS_FOR_EDITS, lengths, "right").astype(np.uint8)
    signatures, asked = signatures_of(queries), defaultdict[int, list[int]](list)
    for index, query in enumerate(queries):
        for bucket in buckets_near(query):
            asked[bucket].append(index)
    near: dict[int, list[tuple[int, str]]] = defaultdict(list)
    rounds = [
        (bucket, indices[first : first + _AT_ONCE])
        for bucket, indices in asked.items()
        for first in range(0, len(indices), _AT_ONCE)
    ]
    found = stats.near([NearQuery(bucket, signatures[at], allowed[at]) for bucket, at in rounds])
    for (_, indices), words in zip(rounds, found, strict=True):
        if not words:
            continue
        asking, plain = [queries[index] for index in indices], list(map(letters, words))
        distances = cdist(
            asking, plain, scorer=OSA.distance, score_cutoff=MOST_EDITS, dtype=np.uint8
        )
        cells = np.flatnonzero(distances <= allowed.take(indices)[:, None])
        edits = distances.take(cells)
        if len(cells) > _WORTH_PRUNING:
            kept = highest(cells // len(words), -edits.astype(int), most + 1)
            cells, edits = cells[kept], edits[kept]
        for cell, distance in zip(cells.tolist(), edits.tolist(), strict=True):
            near[indices[cell // len(words)]].append((distance, words[cell % len(words)]))
    for index, matches in near.items():
        yield from ((index, word) for _, word in sorted(matches)[: most + 1])


def keys_alike(strings: Sequence[str], stats: RepositoryStats) -> Iterator[tuple[int, str]]:
    """Yield a string's index with each name of a key or a field that is near it, in quotes."""
    names = [bare(string) for string in strings]
    asked = [index for index, name in enumerate(names) if name.isidentifier() and len(name) > 5]
    near = [
        (asked[index], word)
        for index, word in spelled_alike([names[index] for index in asked], stats)
    ]
    ids = np.array([token_id(word) for _, word in near], np.uint64)
    counts = stats.count(np.array([Fact.KEY.of(ids), Fact.DEFINED.of(ids)]))
    written = counts.sum(axis=0)[: len(near)]
    for (index, word), is_written in zip(near, written, strict=True):
        if is_written:
            yield index, strings[index].replace(names[index], word)


class Nearest(NamedTuple):
    """A name, and how much it is like the spelling that was asked about."""

    name: str
    edits: int  # Case and underscores aside.
    likeness: float  # Of the letters, from 0 to 1.
    overlap: float  # Of the subwords, from 0 to 1.
    is_near: bool = False  # As near as a slip of the fingers.

    @property
    def score(self) -> float:
        """How alike the two are in all. A near miss beats any other name."""
        return max(self.likeness, self.overlap) + self.is_near

    def measures(self) -> dict[str, float]:
        """Return the same figures as the features of a rule."""
        return {
            "one_edit": self.edits <= 1,
            "two_edits": self.edits <= 2,
            "likeness": self.likeness,
            "overlap": self.overlap,
        }


def nearest(spelling: str, names: Collection[str]) -> list[Nearest]:
    """Return the few names that are most like a spelling."""
    words, matches = set(subwords(spelling)), []
    others = sorted(name for name in names if name != spelling)
    allowed = bisect_right(_LETTERS_FOR_EDITS, len(letters(bare(spelling))))
    for name, likeness, _ in extract(
        spelling,
        others,
        scorer=Indel.normalized_similarity,
        processor=letters,
        limit=_MOST_ALIKE,
        score_cutoff=0.4,
    ):
        edits, parts = OSA.distance(letters(spelling), letters(name)), set(subwords(name))
        overlap = 2 * len(words & parts) / max(len(words) + len(parts), 1)
        matches.append(Nearest(name, edits, likeness, overlap, edits <= allowed))
    return matches


def is_akin(spelling: str, other: str) -> bool:
    """Whether one name might be written for another: they have most words in common.

    `dest` is akin to `full_dest`, and `max_len` to `max_length`. `has_audio` and `has_video` only
    share a word.
    """
    fewer, more = sorted((subwords(spelling), subwords(other)), key=len)
    shared = [word for word in fewer if any(_is_same_word(word, rival) for rival in more)]
    is_worded_so = len("".join(shared)) >= _SHARED * len("".join(fewer))
    is_worded_so |= len(shared) >= max(2, len(more) - 1) and len("".join(shared)) >= _TELLING
    return is_worded_so or Indel.normalized_similarity(letters(spelling), letters(other)) >= _AKIN


def _is_same_word(word: str, other: str) -> bool:
    """Whether two subwords are equal, one edit apart, or one the start of the other."""
    short, long = sorted((word, other), key=len)
    is_variant = long.startswith(short) or OSA.distance(short, long) == 1
    return short == long or (len(short) >= _LETTERS_FOR_EDITS[0] and is_variant)


def is_captured(module: Module, token: int, name: str, home: int) -> bool:
    """Whether a name, at a token, would mean a variable of some scope inside the scope `home`."""
    for scope in module.outwards(module.stream.scope.item(token)):
        if scope == home:
            break
        inner = None if module.is_class(scope) else module.member(scope, name)
        if inner and not inner.flags & Flag.UNBOUND:
            return True
    return False


@cache
def _opposite_words() -> dict[str, list[str]]:
    table = defaultdict(list)
    for one, other in confusions().opposites:
        table[one].append(other)
        table[other].append(one)
    return dict(table)


@lru_cache(1 << 16)
def opposites(spelling: str) -> tuple[str, ...]:
    """Return a name with each subword in turn traded for its opposite, as `min` for `max`."""
    table = _opposite_words()
    return tuple(
        _replaced(spelling, [word], [other])
        for word in subwords(spelling)
        for other in table.get(word, ())
    )


@lru_cache(1 << 16)
def _difference(old: str, new: str) -> tuple[list[str], list[str]]:
    """Return the subwords that a rename took out, and those that it put in their place."""
    gone, come = subwords(old), subwords(new)
    for end in (0, -1):
        while len(gone) > 1 and len(come) > 1 and gone[end] == come[end]:
            del gone[end], come[end]
    return gone, come


@lru_cache(1 << 16)
def renamed_alike(spelling: str, old: str, new: str) -> str:
    """Return a spelling with the same change of subwords that turned `old` into `new`."""
    if spelling == old:
        return new
    if bare(spelling) == bare(old):
        return spelling.replace(bare(old), bare(new))
    return _replaced(spelling, *_difference(old, new))


def _replaced(spelling: str, gone: list[str], come: list[str]) -> str:
    """Replace the first run of subwords, in the spelling's own style."""
    parts = list(SUBWORD.finditer(spelling))
    lowered = [part[0].lower() for part in parts]
    for first in range(len(parts)):
        if gone and come and lowered[first : first + len(gone)] == gone:
            if spelling.isupper() and len(spelling) > 1:
                text = "_".join(come).upper()
            elif "_" in spelling.strip("_"):
                text = "_".join(come)
            else:
                text = come[0] + "".join(map(str.capitalize, come[1:]))
            if parts[first][0][0].isupper():
                text = text[0].upper() + text[1:]
            return (
                spelling[: parts[first].start()]
                + text
                + spelling[parts[first + len(gone) - 1].end() :]
            )
    return spelling
