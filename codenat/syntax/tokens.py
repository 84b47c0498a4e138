"""Cut a parsed text into tokens and comments, and give each token its spelling and its kind."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Ints, code_points, run_starts
from codenat.syntax.grammar import Grammar
from codenat.syntax.limits import MAX_TOKENS, require_few
from codenat.syntax.stream import LONG_NUMBER, LONG_STRING, Kind

NO_SPANS = np.zeros((0, 2), np.int64)
_CODE, _COMMENT, _UNPARSED = -1, -2, -3
_ZONES = {
    "string": Kind.STRING,
    "code": _CODE,
    "word": Kind.NAME,
    "keyword": Kind.KEYWORD,
    "unparsed": _UNPARSED,
    "comment": _COMMENT,
    "docstring": _COMMENT,
}
"""What each capture makes of its text: one token of some `Kind`, or a zone of another sort."""
# A literal with more characters is spelled `LONG_STRING` or `LONG_NUMBER`.
LONGEST_STRING = 32
LONGEST_SPACED_STRING = 4
LONGEST_NUMBER = 12
PUNCTUATION = frozenset(["(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "${", "#{"])
NUMBER_START = re.compile(r"[-+]?\.?\d")
_WORD = re.compile(r"[#@]?[^\W\d]|[$@]+\w")
_SPACE = re.compile(r"\s")


class TokenSpans(NamedTuple):
    """Where a text's tokens and comments stand."""

    tokens: Ints  # (tokens, 3): start, end, and the kind that the parser claims.
    comments: Ints  # (comments, 2)


class Offsets:
    """Converts the parser's offsets, in bytes of UTF-8, to characters, and back by `byte_of`."""

    def __init__(self, source: bytes) -> None:
        self._raw = raw = np.frombuffer(source, np.uint8)
        self.byte_of = np.append(np.flatnonzero(raw & 0xC0 != 0x80), len(raw))

    def characters(self, offsets: Ints) -> Ints:
        """Turn byte offsets into character offsets. What lies outside the text keeps its order."""
        if len(self.byte_of) > len(self._raw):
            return offsets
        inside = offsets.clip(0, len(self._raw))
        converted: Ints = self.byte_of.searchsorted(inside) + offsets - inside
        return converted

    @property
    def line_feeds(self) -> Ints:
        """The character offset of each line feed."""
        return np.flatnonzero(self._raw[self.byte_of[:-1]] == ord("\n"))


def cut(
    text: str, leaves: Ints, is_name: Bools, captures: dict[str, Ints], grammar: Grammar
) -> TokenSpans:
    """Cut a text into tokens and comments, so that no visible character is left out.

    All offsets count characters. A capture may reach beyond the text.
    """
    visible = code_points(text) > ord(" ")
    visible_before = np.concatenate(([0], np.cumsum(visible)))
    zones = _zones(len(text), captures)

    # A leaf of the tree is a token if it lies in code, and has no white space in it.
    start, end = leaves.T
    solid = (visible_before[end] - visible_before[start] == end - start) & (end > start)
    in_code = zones[np.searchsorted(zones[:, 0], start, "right") - 1, 2] == _CODE if text else solid
    claimed = np.where(is_name, Kind.NAME, Kind.KEYWORD)
    parts = np.column_stack((leaves, claimed))[solid & in_code]

    # A string's piece may begin or end with white space, as between two JSX elements.
    zones = zones[(zones[:, 2] != _CODE) & (zones[:, 2] != _UNPARSED)]
    zones = zones[visible_before[zones[:, 1]] > visible_before[zones[:, 0]]]
    zones[:, 0] = np.searchsorted(visible_before, visible_before[zones[:, 0]], "right") - 1
    zones[:, 1] = np.searchsorted(visible_before, visible_before[zones[:, 1]])
    parts = _in_order(parts, zones)

    # Whatever is visible and still left over is lexed without the parser.
    gaps = np.column_stack((np.append(0, parts[:, 1]), np.append(parts[:, 0], len(text))))
    gaps = gaps[visible_before[gaps[:, 1]] > visible_before[gaps[:, 0]]]
    pieces = (
        (first, last, _COMMENT if kind is None else kind)
        for gap_start, gap_end in gaps.tolist()
        for first, last, kind in _split_unparsed(
            text, gap_start, gap_end + text.startswith("\n", gap_end), grammar
        )
    )
    if loose := list(islice(pieces, MAX_TOKENS + 1)):
        require_few(len(parts) + len(loose))
        parts = _in_order(parts, np.array(loose))
    is_comment = parts[:, 2] == _COMMENT
    return TokenSpans(parts[~is_comment], parts[is_comment, :2])


def _in_order(*tables: Ints) -> Ints:
    """Join tables of spans, and sort the rows by their start."""
    joined: Ints = np.concatenate(tables)
    return joined[np.argsort(joined[:, 0], kind="stable")]


def _zones(length: int, captures: dict[str, Ints]) -> Ints:
    """Partition the text into (start, end, zone) rows. The innermost capture decides.

    So a string is cut into pieces by the code inside it. Nothing is cut out of a comment.
    """
    claims = sorted(
        (zone == _COMMENT, start, -end, rank, zone)
        for rank, (name, zone) in enumerate(_ZONES.items())
        for start, end in captures.get(name, NO_SPANS).tolist()
    )
    owner = np.zeros(length, np.int32)
    for number, (_, start, negative_end, _, _) in enumerate(claims, 1):
        owner[max(start, 0) : -negative_end] = number
    starts = np.flatnonzero(run_starts(owner))
    zone_of = np.array([_CODE, *(claim[-1] for claim in claims)])
    return np.column_stack((starts, np.append(starts, length)[1:], zone_of[owner[starts]]))


@lru_cache(1 << 15)
def classify(text: str, claimed: int) -> tuple[str, int]:
    """Return a token's spelling and kind. The parser claims STRING, NAME or else KEYWORD."""
    if claimed == Kind.STRING:
        longest = LONGEST_SPACED_STRING if _SPACE.search(text) else LONGEST_STRING
        return text if len(text) <= longest and "\n" not in text else LONG_STRING, claimed
    text = "".join(text.split()) or text
    if claimed == Kind.NAME or _WORD.match(text):
        return text, claimed
    if NUMBER_START.match(text):
        return text if len(text) <= LONGEST_NUMBER else LONG_NUMBER, Kind.NUMBER
    return text, Kind.PUNCTUATION if text in PUNCTUATION else Kind.OPERATOR


@cache
def _pattern(grammar: Grammar) -> re.Pattern[str]:
    """Return an expression that matches one token or comment of a language."""
    symbols = (symbol for symbol in grammar.literals if re.fullmatch(r"[^\w\s\"'\\]{2,}", symbol))
    longest_first = "|".join(
        map(re.escape, sorted(symbols, key=lambda symbol: (-len(symbol), symbol)))
    )
    comment = r"//[^\n]*|/\*.*?(?:\*/|\Z)" if "#define" in grammar.literals else "(?!)"
    return re.compile(
        rf"""(?P<comment>{comment}|\\(?=\n))"""
        r"""|(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
        rf"""|\.?\d[\w.]*|(?P<word>\w+)|{longest_first}|\S""",
        re.DOTALL,
    )


def _split_unparsed(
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


def spell(
    text: str, start: Ints, end: Ints, claimed: Ints, numbers: dict[str, int]
) -> tuple[Ints, Ints]:
    """Return each token's word and kind. New spellings are numbered in `numbers`."""
    texts = list(map(text.__getitem__, map(slice, start.tolist(), end.tolist())))
    first: dict[str, int] = {}
    first_alike = np.fromiter(map(first.setdefault, texts, count()), np.int64, len(texts))
    pairs, inverse = np.unique(first_alike * len(Kind) + claimed, return_inverse=True)
    tokens, claims = np.divmod(pairs, len(Kind))
    spelled = list(map(classify, map(texts.__getitem__, tokens.tolist()), claims.tolist()))
    word = np.array(
        [numbers.setdefault(spelling, len(numbers)) for spelling, _ in spelled], np.int32
    )
    return word[inverse], np.array([kind for _, kind in spelled], np.uint8)[inverse]
