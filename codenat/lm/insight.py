"""Look inside a saved network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from codenat.errors import Error
from codenat.lm.corpus import Corpus
from codenat.lm.language_model import Model
from codenat.lm.models.protocol import SpelledText
from codenat.lm.models.variants import networks

if TYPE_CHECKING:
    from codenat.lm.models.neural.net import Net

SHOWN_UNITS = 16
MOST_TOKENS = 20_000
"""How far into a document an LSTM is traced."""
_DIGITS = 4


@dataclass(frozen=True)
class Neighbour:
    """A token near another in a network's embedding."""

    token: str
    similarity: float  # The cosine.
    x: float  # Along the two principal components of the listed tokens.
    y: float


@dataclass(frozen=True)
class Neighbourhood:
    """A token, and the tokens whose vectors are most like its own."""

    token: Neighbour
    neighbours: list[Neighbour]


@dataclass(frozen=True)
class TokenActivity:
    """An LSTM's state after one token. Each list has a value for each of the shown units."""

    token: str
    line: int
    cell: list[float]
    input: list[float]
    forget: list[float]
    output: list[float]


@dataclass(frozen=True)
class Activity:
    """What some units of one LSTM layer do as it reads a stretch of a file."""

    path: str
    layer: int
    units: list[int]
    tokens: list[TokenActivity]


def _net(model: Model, body: str = "") -> "Net":
    """Return the model's first network, or its first with that body. Raise if it has none."""
    for network in networks(model._saved.model):
        if body in ("", network.net.shape.body):
            return network.net
    wanted = f"no {body.upper()}: train one with --model {body}" if body else "no embeddings"
    raise Error(f"this model ({model.description}) has {wanted}" + ": give a network" * (not body))


def neighbours(model: Model, token: str, count: int) -> Neighbourhood:
    """Find the `count` tokens whose vectors are nearest to a token's."""
    net, corpus = _net(model), Corpus.of([[token]])
    from codenat.lm.models.neural.tracing import directions

    lexicon, [ids] = net.lexicon, corpus._documents
    words = list(lexicon.vocabulary.words.values())
    if token not in words and not lexicon.subwords:
        from rapidfuzz import fuzz, process

        close = ", ".join(word for word, *_ in process.extract(token, words, scorer=fuzz.ratio))
        raise Error(f"{token!r} is not in the model's vocabulary: try one of {close}")
    known = directions(net, lexicon.predicted[1:-1])
    [direction] = directions(net, lexicon.rows(ids, corpus._words))
    # A token that training never met has the unknown token's vector.
    others = np.flatnonzero((lexicon.counts[1:-1] > 0) & (lexicon.vocabulary.ids[1:] != ids[0]))
    nearest = others[np.argsort(-known[others] @ direction, kind="stable")[:count]]
    vectors = np.vstack((direction, known[nearest]))
    left, spread, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    plane = np.pad(left * spread, ((0, 0), (0, 1)))[:, :2]
    figures = np.column_stack((vectors @ direction, plane)).astype(float).round(_DIGITS).tolist()
    names = [token, *(words[n] for n in nearest)]
    first, *rest = (Neighbour(name, *row) for name, row in zip(names, figures, strict=True))
    return Neighbourhood(first, rest)


def _document(path: Path, text: bool, line: int) -> list[tuple[str, int]]:
    """Return the tokens, each with its line."""
    if text:
        corpus = Corpus.read(path, text=True)
        wanted = corpus._where(np.array(corpus.names) == f"{path}:{line}")
        return [(token, line) for document in wanted for token in document]
    from codenat.syntax.listing import list_tokens

    return [(token.text, token.line) for token in list_tokens(path).tokens]


def activity(
    model: Model, path: Path, text: bool, line: int, count: int, layer: int, units: Sequence[int]
) -> Activity:
    """Trace an LSTM over `count` tokens from `line` on. It reads the file from its start."""
    net, document = _net(model, "lstm"), _document(path, text, line)
    from codenat.lm.models.neural.tracing import slowest, trace

    hidden = net.shape.hidden
    if layer > len(hidden):
        raise Error(f"the LSTM has no layer {layer}: give --layer up to {len(hidden)}")
    if max(units, default=0) >= hidden[0]:
        raise Error(f"the LSTM has no unit {max(units)}: give --unit from 0 to {hidden[0] - 1}")
    if not (shown := [n for n, (_, at) in enumerate(document) if at >= line][:count]):
        raise Error(f"{path} has no token at --line {line}: give a line with one")
    if shown[-1] >= MOST_TOKENS:
        raise Error(f"only a file's first {MOST_TOKENS:,} tokens are traced: give a lower --line")
    corpus = Corpus.of([[token for token, _ in document[: shown[-1] + 1]]])
    values = np.array(trace(net, SpelledText(corpus._documents, corpus._words), layer - 1))[
        :, shown
    ]
    chosen = list(units) or slowest(values[0])[:SHOWN_UNITS].tolist()
    rows = values[:, :, chosen].astype(float).round(_DIGITS).transpose(1, 0, 2).tolist()
    by_token = [TokenActivity(*document[n], *row) for n, row in zip(shown, rows, strict=True)]
    return Activity(path.as_posix(), layer, chosen, by_token)
