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


class Mark(IntEnum):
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
    **dict.fromkeys(["{", "${", "#{"], Mark.CURLY),
    **dict.fromkeys(CLOSERS, Mark.CLOSER),
    **dict.fromkeys(accessors(), Mark.DOT),
    **dict.fromkeys(["=", ":="], Mark.ASSIGN),
    **dict.fromkeys(["*", "&"], Mark.POINTER),
    "(": Mark.ROUND,
    "[": Mark.SQUARE,
    ":": Mark.COLON,
    "<": Mark.LESS,
    ">": Mark.GREATER,
    "": Mark.LAYOUT,  # The end of the file.
}
_WORD = re.compile(r"[$@#]*[^\W\d][\w$]*[?!]?|\$[\w$]*")
_LAYOUT = re.compile(r"<\w+ \w+>")
_NUMBER = re.compile(r"[-+]?\.?\d")


@cache
def keywords(language: Language) -> frozenset[str]:
    return frozenset(filter(_WORD.fullmatch, grammar(language).literals)) - {"_", "$"}


@cache
def _marker(language: Language) -> Callable[[str], Mark]:
    return lru_cache(1 << 16)(partial(_mark, language))


def mark_of(spelling: str, language: Language) -> Mark:
    return _marker(language)(spelling)


def _mark(language: Language, spelling: str) -> Mark:
    if spelling in _SYMBOLS:
        return _SYMBOLS[spelling]
    if spelling in keywords(language):
        return Mark.DIRECTIVE if spelling[0] == "#" else Mark.KEYWORD
    if _WORD.fullmatch(spelling):
        return (Mark.NAME, Mark.CAPITALISED, Mark.CONSTANT)[case_of(bare(spelling))]
    if _NUMBER.match(spelling):
        return Mark.NUMBER
    if _LAYOUT.fullmatch(spelling):
        return Mark.LAYOUT
    return Mark.STRING if re.search(r"[\w\"'`]", spelling) else Mark.OTHER


def marks_of(spellings: Iterable[str], language: Language) -> Ints:
    return np.frombuffer(bytes(map(_marker(language), spellings)), np.uint8)


def ids_of(spellings: Iterable[str]) -> Hashes:
    return np.fromiter(map(token_id, spellings), np.uint64)


@cache
def _ids_of(*spellings: str) -> Hashes:
    return ids_of(spellings)


def opens(mark: Ints) -> Bools:
    return (mark >= Mark.ROUND) & (mark <= Mark.CURLY)


def depths(mark: Ints) -> Ints:
    """Return how many more brackets have opened than closed, after each token."""
    return np.cumsum(opens(mark) * 1 - (mark == Mark.CLOSER))


def shapes(ids: Hashes, mark: Ints) -> Hashes:
    """Keywords and symbols stand for themselves, and names and literals for their marks."""
    is_open = (mark <= Mark.STRING) & (mark != Mark.KEYWORD)
    return np.where(is_open, mark.astype(np.uint64) + np.uint64(1), ids)


class TypedCode(NamedTuple):
    ids: Hashes
    mark: Ints
    margin: Ints  # The column of a line's first token, and -1 for any other.

    @classmethod
    def of(cls, stream: Stream, language: Language) -> Self:
        column = stream.start - stream.line_start[stream.line - 1]
        margin = np.where(run_starts(stream.line) & (stream.kind != Kind.LAYOUT), column, -1)
        return cls(stream.ids, marks_of(stream.words, language)[stream.word], margin)

    def among(self, spellings: Iterable[str]) -> Bools:
        marks: Bools = (self.ids == _ids_of(*spellings)[:, None]).any(axis=0)
        return marks

    def at(self, tokens: slice | Ints) -> "TypedCode":
        return TypedCode(self.ids[tokens], self.mark[tokens], self.margin[tokens])

    def plus(self, key: int, mark: int, margin: int) -> "TypedCode":
        return TypedCode(
            np.append(self.ids, np.uint64(key)),
            np.append(self.mark, np.uint8(mark)),
            np.append(self.margin, margin),
        )
