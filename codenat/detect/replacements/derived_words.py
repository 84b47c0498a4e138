"""Offer words that are derived from a token's spelling: by a typo, an opposite or a rename."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from codenat.arrays import Hashes, Ints, ranges
from codenat.detect.analyses.clones import ClonePairs, renames_at
from codenat.detect.analyses.context import DetectorContext, confusions
from codenat.detect.analyses.respelling import opposites, renamed_alike
from codenat.syntax.stream import Kind, token_id

Offers = tuple[Ints, Hashes]
"""Positions, and the ids of what might stand there."""
_Respeller = Callable[[list[str]], Iterable[tuple[int, str]]]


def opposite_names(spellings: list[str]) -> Iterator[tuple[int, str]]:
    """Yield a name's index with each name that has the opposite of one of its subwords."""
    return (
        (index, other) for index, spelling in enumerate(spellings) for other in opposites(spelling)
    )


def confused_symbols(spellings: list[str]) -> Iterator[tuple[int, str]]:
    """Yield an operator's or a literal's index with both of each confused pair that it is in."""
    pairs = confusions().operators + confusions().literals
    for index, spelling in enumerate(spellings):
        yield from ((index, other) for pair in pairs if spelling in pair for other in pair)


def respelled(context: DetectorContext, sites: Ints, respell: _Respeller) -> Offers:
    """Offer what a function makes of each site's spelling. It is asked once for each word."""
    words, number = np.unique(context.code.word[sites], return_inverse=True)
    spellings = [context.code.words.spellings[word] for word in words.tolist()]
    alternatives = sorted((index, token_id(other)) for index, other in respell(spellings))
    index, ids = np.array(alternatives, np.uint64).reshape(-1, 2).T
    owner, row = ranges(*index.astype(np.int64).searchsorted([number, number + 1]))
    return sites[owner], ids[row]


def unfinished_renames(context: DetectorContext, clones: ClonePairs, sites: Ints) -> Offers:
    """Apply each rename between a copy and its original to the tokens that stayed the same."""
    code, words = context.code, context.code.words
    shift = clones.shift[clones.row[sites]]
    sites = sites[(shift != 0) & (code.word[sites] == code.word[sites + shift])]
    owner, renamed = renames_at(clones, sites)
    sites = sites[owner]
    written, new = code.word[sites], code.word[renamed]
    old = code.word[renamed + clones.shift[clones.row[sites]]]
    gone = words.missing(old, new).max(axis=0, initial=0)
    applies = (written == old) | ((words.subwords[:, written] == gone).any(axis=0) & (gone > 0))
    applies &= (code.kind[renamed] == Kind.NAME) | (code.kind[renamed] == Kind.STRING)
    ids = [
        token_id(
            renamed_alike(words.spellings[word], words.spellings[was], words.spellings[became])
        )
        for word, was, became in np.transpose([written, old, new])[applies].tolist()
    ]
    return sites[applies], np.array(ids, np.uint64)


def uneven_renames(context: DetectorContext, clones: ClonePairs, sites: Ints) -> Offers:
    """Where a word that stands twice on a line became two, offer each in place of the other."""
    code = context.code
    shift = clones.shift[clones.row]
    sites = sites[code.word[sites] != code.word[sites + shift[sites]]]
    owner, renamed = renames_at(clones, sites)
    sites = sites[owner]
    is_pair = code.word[renamed + shift[sites]] == code.word[sites + shift[sites]]
    is_pair &= (code.line[renamed] == code.line[sites]) & (code.kind[renamed] == code.kind[sites])
    return sites[is_pair], code.ids[renamed[is_pair]]
