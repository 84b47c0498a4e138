"""Tokens with only what their spelling and their indentation tell, which needs no parse.

A `Category` stands in for the `Kind` and the `Role` of `syntax`, because those come from the
parser. Around a half-written statement the parser's reading may change with each keystroke,
and a candidate for completion has not been parsed at all. A spelling always has the same category.
"""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cache, lru_cache, partial
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, run_starts
from codenat.sources.languages import Language, accessors
from codenat.syntax.brackets import CLOSER_OF, CLOSERS
from codenat.syntax.grammar import grammar
from codenat.syntax.stream import Kind, Stream, token_id
from codenat.syntax.tokens import NUMBER_START
from codenat.syntax.words import bare, case_of


class Category(IntEnum):
    """The sort of token that a spelling is.

    The order matters: a *name* is `< KEYWORD`, and a *word* is `<= KEYWORD`.
    """

    NAME = 0
    CAPITALISED = 1
    CONSTANT = 2
    KEYWORD = 3
    NUMBER = 4
    STRING = 5
    LAYOUT = 6
    DIRECTIVE = 7  # Such as `#include`.
    ROUND = 8  # This and the next two are opening brackets.
    SQUARE = 9
    CURLY = 10
    CLOSER = 11
    DOT = 12  # Or any other accessor, such as `->`.
    ASSIGN = 13
    COLON = 14
    POINTER = 15
    LESS = 16
    GREATER = 17
    OTHER = 18


_OPENED_BY = {")": Category.ROUND, "]": Category.SQUARE, "}": Category.CURLY}
_SYMBOLS = {
    **{opener: _OPENED_BY[closer] for opener, closer in CLOSER_OF.items()},
    **dict.fromkeys(CLOSERS, Category.CLOSER),
    **dict.fromkeys(accessors(), Category.DOT),
    **dict.fromkeys(["=", ":="], Category.ASSIGN),
    **dict.fromkeys(["*", "&"], Category.POINTER),
    ":": Category.COLON,
    "<": Category.LESS,
    ">": Category.GREATER,
    "": Category.LAYOUT,  # The end of the file.
}
_WORD = re.compile(r"[$@#]*[^\W\d][\w$]*[?!]?|\$[\w$]*")
_LAYOUT = re.compile(r"<\w+ \w+>")


@cache
def reserved_words(language: Language) -> frozenset[str]:
    """Return the keywords and directives that the language's grammar spells."""
    return frozenset(filter(_WORD.fullmatch, grammar(language).literals)) - {"_", "$"}


def _categorise(language: Language, spelling: str) -> Category:
    if spelling in _SYMBOLS:
        return _SYMBOLS[spelling]
    if spelling in reserved_words(language):
        return Category.DIRECTIVE if spelling[0] == "#" else Category.KEYWORD
    if _WORD.fullmatch(spelling):
        return (Category.NAME, Category.CAPITALISED, Category.CONSTANT)[case_of(bare(spelling))]
    if NUMBER_START.match(spelling):
        return Category.NUMBER
    if _LAYOUT.fullmatch(spelling):
        return Category.LAYOUT
    return Category.STRING if re.search(r"[\w\"'`]", spelling) else Category.OTHER


@cache
def _categoriser(language: Language) -> Callable[[str], Category]:
    """Return `_categorise` for one language, with its answers remembered."""
    return lru_cache(1 << 16)(partial(_categorise, language))


def category_of(spelling: str, language: Language) -> Category:
    """Return the category that a spelling has wherever it stands."""
    return _categoriser(language)(spelling)


def categories_of(spellings: Iterable[str], language: Language) -> Ints:
    """Return the category of each spelling, as a read-only array."""
    return np.frombuffer(bytes(map(_categoriser(language), spellings)), np.uint8)


def ids_of(spellings: Iterable[str]) -> Hashes:
    """Return the token id of each spelling."""
    return np.fromiter(map(token_id, spellings), np.uint64)


@cache
def _cached_ids(*spellings: str) -> Hashes:
    return ids_of(spellings)


def opens(category: Ints) -> Bools:
    """Mark the opening brackets."""
    return (category >= Category.ROUND) & (category <= Category.CURLY)


def depths(category: Ints) -> Ints:
    """Return how many more brackets have opened than closed, after each token."""
    return np.cumsum(opens(category) * 1 - (category == Category.CLOSER))


def shapes(ids: Hashes, category: Ints) -> Hashes:
    """Return each token's shape: a name's or a literal's category, and any other token's id."""
    is_abstracted = (category <= Category.STRING) & (category != Category.KEYWORD)
    return np.where(is_abstracted, category.astype(np.uint64) + np.uint64(1), ids)


class LexicalCode(NamedTuple):
    """A run of tokens. Each array has one element a token."""

    ids: Hashes
    category: Ints
    margin: Ints  # The column of a line's first token, and -1 for any other.

    @classmethod
    def of(cls, stream: Stream, language: Language) -> Self:
        """Return a lexed file's tokens, just as they would look in a buffer."""
        column = stream.start - stream.line_start[stream.line - 1]
        margin = np.where(run_starts(stream.line) & (stream.kind != Kind.LAYOUT), column, -1)
        return cls(stream.ids, categories_of(stream.words, language)[stream.word], margin)

    def among(self, spellings: Iterable[str]) -> Bools:
        """Mark the tokens that have any of a few spellings."""
        marks: Bools = (self.ids == _cached_ids(*spellings)[:, None]).any(axis=0)
        return marks

    def at(self, tokens: slice | Ints) -> "LexicalCode":
        """Return only some of the tokens."""
        return LexicalCode(self.ids[tokens], self.category[tokens], self.margin[tokens])

    def plus(self, token: int, category: int, margin: int) -> "LexicalCode":
        """Return the code with one more token, given by its id, at the end."""
        return LexicalCode(
            np.append(self.ids, np.uint64(token)),
            np.append(self.category, np.uint8(category)),
            np.append(self.margin, margin),
        )
