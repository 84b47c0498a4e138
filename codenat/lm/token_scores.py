"""A row for each scored token: where it stands, and what a model gave it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from codenat.lm.corpus import Corpus
from codenat.lm.evaluation import Scores
from codenat.lm.plain_text import END, escape
from codenat.syntax.stream import Kind

if TYPE_CHECKING:
    from codenat.lm.sources import LexedFile


class TokenPlace(NamedTuple):
    """A token of a corpus. The end of a document has no column."""

    document: str
    token: str  # As `lm text` writes it.
    path: str
    line: int
    column: int | None
    kind: str


@dataclass(frozen=True, slots=True)
class TokenScore:
    """A token with its surprisal. The fields are those of a row of `lm eval --tokens`."""

    document: str
    token: str
    bits: float
    unknown: bool
    rank: int | None  # From 1 to 10, if it was asked for.
    path: str
    line: int
    column: int | None
    kind: str


def token_places(corpus: Corpus) -> Iterator[TokenPlace]:
    """Yield the tokens that a model predicts, each document's end included."""
    for name, words, target in zip(corpus.names, corpus, corpus._targets, strict=True):
        spellings = list(map(escape, words))
        if name in corpus._files:
            path, places = name, _in_file(corpus._files[name]())
        else:
            path, _, number = name.rpartition(":")
            columns = _columns(corpus, name, spellings)
            places = list(zip(repeat(int(number)), columns, repeat("word")))
        first = len(words) - len(target)
        for spelling, place in zip(spellings[first:], places[first:], strict=True):
            yield TokenPlace(name, spelling, path, *place)
        line = places[-1][0] if places else 1 if name in corpus._files else int(number)
        yield TokenPlace(name, END, path, line, None, "end")


def _in_file(file: "LexedFile") -> list[tuple[int, int | None, str]]:
    """Return each token's line, column and kind, as `codenat tokens` gives them."""
    stream, cells = file.stream, file.cells
    spans = zip(stream.start.tolist(), stream.end.tolist(), strict=True)
    positions = (cells.span(*span)[:2] if cells else stream.position(span[0]) for span in spans)
    kinds = (Kind(kind).name.lower() for kind in stream.kind.tolist())
    return [(*position, kind) for position, kind in zip(positions, kinds, strict=True)]


def _columns(corpus: Corpus, name: str, spellings: list[str]) -> list[int | None]:
    """Return where the tokens of a line of text start. Those that no file holds have no column."""
    if corpus._columns is None:
        return [None] * len(spellings)
    starts = accumulate((len(spelling) + 1 for spelling in spellings[:-1]), initial=1)
    return list(corpus._columns.get(name) or starts)


def bits_of(scores: Scores) -> list[float]:
    """Return the surprisal of each token, rounded for output."""
    bits: list[float] = (0 - scores.log_probability / np.log(2)).round(4).tolist()
    return bits


def token_scores(corpus: Corpus, scores: Scores) -> list[TokenScore]:
    """Join the tokens of a corpus with one model's scores."""
    ranks = scores.rank.tolist() or [0] * len(scores.is_unknown)
    columns = token_places(corpus), bits_of(scores), scores.is_unknown.tolist(), ranks
    return [
        TokenScore(place.document, place.token, bits, is_unknown, rank or None, *place[2:])
        for place, bits, is_unknown, rank in zip(*columns, strict=True)
    ]
