"""Turn prose and code into the terms that they share: sub-words, stemmed and not abbreviated."""

import re
import threading
import tomllib
from functools import cache, lru_cache
from typing import Any
from unicodedata import normalize

from Stemmer import Stemmer

from codenat.sources.languages import FOLDER, languages
from codenat.syntax.words import SUBWORD

_WORDS_FILE = FOLDER / "words.toml"
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[{_UNSPACED}]|" + SUBWORD.pattern.replace("[^", f"[^{_UNSPACED}"))
"""Matches a sub-word. Chinese and Japanese have no spaces, so each of their characters is one."""
_LONGEST = 32  # Letters of a word.
_stemmer, _stemming = Stemmer("english", 0), threading.Lock()


def _stem(word: str) -> str:
    with _stemming:
        stem: str = _stemmer.stemWord(word.lower()[:_LONGEST])
    return stem


@cache
def _word_lists() -> dict[str, Any]:
    return tomllib.loads(_WORDS_FILE.read_text("utf-8"))


@cache
def _filler() -> frozenset[str]:
    """Return the words that a query can do without, the names of languages among them."""
    names = (language.name for language in languages().values() if len(language.name) > 2)
    return frozenset([*_word_lists()["filler"].split(), *names])


@cache
def _synonyms() -> dict[str, str]:
    """Return the stem that each listed stem is read as, such as that of "absolute" for `abs`."""
    rows = [list(map(_stem, row.split())) for row in _word_lists()["alike"]]
    return {stem: row[0] for row in rows for stem in row}


@lru_cache(1 << 17)
def term_of(word: str) -> str:
    """Return a word's term: its stem, or that of the word that it abbreviates."""
    stem = _stem(word)
    return _synonyms().get(stem, stem)


def words_in(text: str) -> list[str]:
    """Return a text's sub-words, as they are spelled."""
    return WORD.findall(normalize("NFC", text))


def terms(text: str) -> list[str]:
    """Return the term of each sub-word of a text, in order."""
    return list(map(term_of, words_in(text)))


def stems(text: str) -> list[str]:
    """Return the stem of each sub-word of a text, in order.

    Unlike terms, stems do not change with the list of words, so saved models can hold them.
    """
    return list(map(_stem, words_in(text)))


def content_words(text: str) -> list[str]:
    """Return a text's words, less filler such as `how` and `python`, unless that is all."""
    words = [word.lower() for word in words_in(text)]
    return [word for word in words if word not in _filler()] or words


def content_terms(text: str) -> list[str]:
    """Return the terms of `content_words`."""
    return list(map(term_of, content_words(text)))
