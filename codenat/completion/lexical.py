"""Tokens as completion sees them. Nothing here needs a parse, which half-written code lacks."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cache, lru_cache, partial
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, run_starts
from codenat.sources.languages import Language, accessors
from codenat.syntax.brackets import CLOSERS
from codenat.syntax.grammar import grammar
from codenat.syntax.stream import Kind, Stream, token_id
from codenat.syntax.words import bare, case_of


class Category(IntEnum):
    """What a spelling alone says of a token. Words come first, and of those names."""

    NAME = 0
    CAPITALISED = 1
    CONSTANT = 2
    KEYWORD = 3
    NUMBER = 4
    STRING = 5
    LAYOUT = 6
    DIRECTIVE = 7
    ROUND = 8
    SQUARE = 9
    CURLY = 10
    CLOSER = 11
    DOT = 12
    ASSIGN = 13
    COLON = 14
    POINTER = 15
    LESS = 16
    GREATER = 17
    OTHER = 18


_SYMBOLS = {
    **dict.fromkeys(["{", "${", "#{"], Category.CURLY),
    **dict.fromkeys(CLOSERS, Category.CLOSER),
    **dict.fromkeys(accessors(), Category.DOT),
    **dict.fromkeys(["=", ":="], Category.ASSIGN),
    **dict.fromkeys(["*", "&"], Category.POINTER),
    "(": Category.ROUND,
    "[": Category.SQUARE,
    ":": Category.COLON,
    "<": Category.LESS,
    ">": Category.GREATER,
    "": Category.LAYOUT,  # The end of the file.
}
_WORD = re.compile(r"[$@#]*[^\W\d][\w$]*[?!]?|\$[\w$]*")
_LAYOUT = re.compile(r"<\w+ \w+>")
_NUMBER = re.compile(r"[-+]?\.?\d")


@cache
def keywords(language: Language) -> frozenset[str]:
    return frozenset(filter(_WORD.fullmatch, grammar(language).literals)) - {"_", "$"}


@cache
def _marker(language: Language) -> Callable[[str], Category]:
    return lru_cache(1 << 16)(partial(_category, language))


def category_of(spelling: str, language: Language) -> Category:
    return _marker(language)(spelling)


def _category(language: Language, spelling: str) -> Category:
    if spelling in _SYMBOLS:
        return _SYMBOLS[spelling]
    if spelling in keywords(language):
        return Category.DIRECTIVE if spelling[0] == "#" else Category.KEYWORD
    if _WORD.fullmatch(spelling):
        return (Category.NAME, Category.CAPITALISED, Category.CONSTANT)[case_of(bare(spelling))]
    if _NUMBER.match(spelling):
        return Category.NUMBER
    if _LAYOUT.fullmatch(spelling):
        return Category.LAYOUT
    return Category.STRING if re.search(r"[\w\"'`]", spelling) else Category.OTHER


def categories_of(spellings: Iterable[str], language: Language) -> Ints:
    return np.frombuffer(bytes(map(_marker(language), spellings)), np.uint8)


def ids_of(spellings: Iterable[str]) -> Hashes:
    return np.fromiter(map(token_id, spellings), np.uint64)


@cache
def _ids_of(*spellings: str) -> Hashes:
    return ids_of(spellings)


def opens(category: Ints) -> Bools:
    return (category >= Category.ROUND) & (category <= Category.CURLY)


def depths(category: Ints) -> Ints:
    """Return how many more brackets have opened than closed, after each token."""
    return np.cumsum(opens(category) * 1 - (category == Category.CLOSER))


def shapes(ids: Hashes, category: Ints) -> Hashes:
    """Keywords and symbols stand for themselves, and names and literals for their marks."""
    is_open = (category <= Category.STRING) & (category != Category.KEYWORD)
    return np.where(is_open, category.astype(np.uint64) + np.uint64(1), ids)


class LexicalCode(NamedTuple):
    ids: Hashes
    category: Ints
    margin: Ints  # The column of a line's first token, and -1 for any other.

    @classmethod
    def of(cls, stream: Stream, language: Language) -> Self:
        column = stream.start - stream.line_start[stream.line - 1]
        margin = np.where(run_starts(stream.line) & (stream.kind != Kind.LAYOUT), column, -1)
        return cls(stream.ids, categories_of(stream.words, language)[stream.word], margin)

    def among(self, spellings: Iterable[str]) -> Bools:
        marks: Bools = (self.ids == _ids_of(*spellings)[:, None]).any(axis=0)
        return marks

    def at(self, tokens: slice | Ints) -> "LexicalCode":
        return LexicalCode(self.ids[tokens], self.category[tokens], self.margin[tokens])

    def plus(self, key: int, category: int, margin: int) -> "LexicalCode":
        return LexicalCode(
            np.append(self.ids, np.uint64(key)),
            np.append(self.category, np.uint8(category)),
            np.append(self.margin, margin),
        )
