"""A token's kind and spelling from its text, and a plain lexer for text without a parse."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from codenat.syntax.grammar import Grammar
from codenat.syntax.stream import LONG_NUMBER, LONG_STRING, Kind

LONGEST_STRING = 32
LONGEST_SPACED_STRING = 4
LONGEST_NUMBER = 12
PUNCTUATION = frozenset(["(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "${", "#{"])
_NUMBER = re.compile(r"[-+]?\.?\d")
_WORD = re.compile(r"[#@]?[^\W\d]|[$@]+\w")
_SPACE = re.compile(r"\s")


@lru_cache(1 << 15)
def classify(text: str, claimed: int) -> tuple[str, int]:
    """Return the spelling and kind. The parser claims STRING, NAME or, for the rest, KEYWORD."""
    if claimed == Kind.STRING:
        longest = LONGEST_SPACED_STRING if _SPACE.search(text) else LONGEST_STRING
        return text if len(text) <= longest and "\n" not in text else LONG_STRING, claimed
    text = "".join(text.split()) or text
    if claimed == Kind.NAME or _WORD.match(text):
        return text, claimed
    if _NUMBER.match(text):
        return text if len(text) <= LONGEST_NUMBER else LONG_NUMBER, Kind.NUMBER
    return text, Kind.PUNCTUATION if text in PUNCTUATION else Kind.OPERATOR


@cache
def _pattern(grammar: Grammar) -> re.Pattern[str]:
    symbols = (each for each in grammar.literals if re.fullmatch(r"[^\w\s\"'\\]{2,}", each))
    longest_first = "|".join(map(re.escape, sorted(symbols, key=lambda each: (-len(each), each))))
    comment = r"//[^\n]*|/\*.*?(?:\*/|\Z)" if "#define" in grammar.literals else "(?!)"
    return re.compile(
        rf"""(?P<comment>{comment}|\\(?=\n))"""
        r"""|(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
        rf"""|\.?\d[\w.]*|(?P<word>\w+)|{longest_first}|\S""",
        re.DOTALL,
    )


def split(
    text: str, start: int, end: int, grammar: Grammar
) -> Iterator[tuple[int, int, Kind | None]]:
    """Lex a macro's body, or text that the parser dropped. A comment's kind is None."""
    for match in _pattern(grammar).finditer(text, start, end):
        if match.lastgroup == "comment":
            yield *match.span(), None
        elif match.lastgroup == "string":
            yield *match.span(), Kind.STRING
        else:
            is_name = match.lastgroup == "word" and match[0] not in grammar.literals
            yield *match.span(), Kind.NAME if is_name else Kind.KEYWORD
