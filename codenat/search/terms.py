"""The terms that prose and code share: sub-words, stemmed, with abbreviations spelled out."""

import re
import threading
import tomllib
from functools import cache, lru_cache
from unicodedata import normalize

from Stemmer import Stemmer

from codenat.sources.languages import FOLDER, languages
from codenat.syntax.words import SUBWORD

WORDS_FILE = FOLDER / "words.toml"
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[{_UNSPACED}]|" + SUBWORD.pattern.replace("[^", f"[^{_UNSPACED}"))
"""Chinese and Japanese have no spaces, so each of their characters is a word."""
_LONGEST = 32
_stemmer, _stemming = Stemmer("english", 0), threading.Lock()


def _stem(word: str) -> str:
    with _stemming:
        stem: str = _stemmer.stemWord(word.lower()[:_LONGEST])
    return stem


@cache
def _tables() -> tuple[frozenset[str], dict[str, str]]:
    table = tomllib.loads(WORDS_FILE.read_text("utf-8"))
    rows = [list(map(_stem, row.split())) for row in table["alike"]]
    named = (each.name for each in languages().values() if len(each.name) > 2)
    return frozenset([*table["filler"].split(), *named]), {
        word: row[0] for row in rows for word in row
    }


@lru_cache(1 << 17)
def term_of(word: str) -> str:
    return _tables()[1].get(stem := _stem(word), stem)


def words_in(text: str) -> list[str]:
    return WORD.findall(normalize("NFC", text))


def terms(text: str) -> list[str]:
    return list(map(term_of, words_in(text)))


def stems(text: str) -> list[str]:
    """Unlike terms, these do not change with the list of words, so saved models can hold them."""
    return list(map(_stem, words_in(text)))


def content_words(text: str) -> list[str]:
    """Return the words of a query, less those such as `how` and `python`, unless that is all."""
    words = [word.lower() for word in words_in(text)]
    return [word for word in words if word not in _tables()[0]] or words


def content_terms(text: str) -> list[str]:
    return list(map(term_of, content_words(text)))
