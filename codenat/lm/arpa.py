"""The ARPA format, which SRILM and KenLM read and write."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Ints, KeyIndex, run_starts
from codenat.errors import Error
from codenat.lm.models.backoff import Backoff, Order
from codenat.lm.models.vocabulary import Vocabulary
from codenat.lm.plain_text import END, START, UNKNOWN_WORD, escape, read_text, unescape
from codenat.ngram.grams import TOKEN_BITS, TOKEN_MASK
from codenat.ngram.table import descend
from codenat.syntax.stream import token_id

_NEVER = -99
"""The format's logarithm of zero."""
_RESERVED = [word.encode() for word in (START, END, UNKNOWN_WORD)]
_FIELD = re.compile(rb"[^ \t\r]+")
"""As in KenLM, any other white space is part of a word."""


def _logarithms(values: Floats) -> list[str]:
    """Write probabilities as the format does: as logarithms to base 10."""
    logarithms = np.log10(
        values, where=values > 0, out=np.full(len(values), float(_NEVER)), dtype=float
    )
    return [f"{logarithm:.7g}" for logarithm in logarithms.tolist()]


def to_arpa(model: Backoff) -> str:
    """Return the text of the model's ARPA file."""
    words = [END, *map(escape, model.vocabulary.words.values()), UNKNOWN_WORD]
    head, sections = ["\\data\\"], []
    grams: list[str] = []
    for length, (keys, probability, backoff) in enumerate(model.orders, 1):
        if length == 1:  # Here the two boundaries are one token.
            grams = [START, *words[1:], END]
            probability = np.concatenate(([0], probability[1:], probability[:1]))
            backoff = np.append(backoff, [1] * bool(len(backoff)))
        else:
            pairs = zip((keys >> TOKEN_BITS).tolist(), (keys & TOKEN_MASK).tolist(), strict=True)
            grams = [f"{grams[prefix]} {words[token]}" for prefix, token in pairs]
        columns = [_logarithms(np.minimum(probability, 1)), grams]
        columns += [_logarithms(backoff)] * (length < len(model.orders))
        head.append(f"ngram {length}={len(grams)}")
        sections += ["", f"\\{length}-grams:", *map("\t".join, zip(*columns, strict=True))]
    return "\n".join([*head, *sections, "", "\\end\\", ""])


class _Section(NamedTuple):
    """The grams of one length, as the file lists them."""

    words: list[bytes]  # Of all grams, end to end.
    probability: Floats
    backoff: Floats


def _sections(path: Path) -> Iterator[_Section]:
    """Parse an ARPA file, from its unigrams up. Raise where it is malformed."""
    lines = read_text(path).encode(errors="surrogateescape").split(b"\n")
    rows = (
        (number, fields)
        for number, line in enumerate(lines, 1)
        if (fields := _FIELD.findall(line.lstrip()))
    )
    if not any(fields == [b"\\data\\"] for _, fields in rows):
        raise Error(f"{path} is not an ARPA file, as it has no \\data\\ line: give the text form")

    def fail(number: int, expected: str) -> Error:
        place = f"{path}:{number}" if number else f"{path} ends early"
        return Error(f"{place}: expected {expected}. The ARPA file is truncated or damaged")

    sizes: list[int] = []
    number, fields = next(rows, (0, []))
    while match := re.fullmatch(rb"ngram%d=(\d{1,12})" % (len(sizes) + 1), b"".join(fields)):
        sizes.append(int(match[1]))
        number, fields = next(rows, (0, []))
    if not sizes:
        raise fail(number, "ngram 1=COUNT")
    for length, size in enumerate(sizes, 1):
        if fields != [b"\\%d-grams:" % length]:
            raise fail(number, f"\\{length}-grams:")
        words, figures = [], []
        for _ in range(size):
            number, fields = next(rows, (0, []))
            try:
                [weight] = fields[length + 1 :] or [b"0"]
                probability, backoff = float(fields[0]), float(weight)
                if len(fields) <= length or not (probability < 1e-4 and backoff < 30):
                    raise ValueError
            except (ValueError, IndexError):
                raise fail(number, f"a log probability and a {length}-gram") from None
            words += fields[1 : length + 1]
            figures.append((probability, backoff))
        yield _Section(words, *(10 ** np.array(figures).reshape(-1, 2).T).astype(np.float32))
        number, fields = next(rows, (0, []))
    if fields != [b"\\end\\"]:
        raise fail(number, "\\end\\")


def from_arpa(path: Path) -> Backoff:
    """Read an ARPA file as a backoff model."""
    sections = list(_sections(path))
    spellings = {
        word: unescape(word)
        for word in sections[0].words
        if word.replace(b"UNK", b"unk") not in _RESERVED
    }
    if END.encode() not in sections[0].words or not spellings:
        raise Error(f"{path} has no {END}, or no word: give a model of whole sentences")
    ids = np.array([token_id(spelling) for spelling in spellings.values()], np.uint64)
    vocabulary = Vocabulary.of(ids, dict(zip(ids.tolist(), spellings.values(), strict=True)))
    size = len(vocabulary)
    numbers = dict(zip(spellings, vocabulary.number(ids).tolist(), strict=True))
    numbers |= dict(zip([*_RESERVED, b"<UNK>"], (-1, 0, size, size), strict=True))

    orders: list[Order] = []
    for length, section in enumerate(sections, 1):
        try:
            tokens = np.array([numbers[word] for word in section.words], np.int64).reshape(
                -1, length
            )
        except KeyError as error:
            word = unescape(error.args[0])
            raise Error(
                f"{path} has {word!r} in a {length}-gram, but not among its 1-grams"
            ) from None
        order = (
            _longer(path, section, tokens, orders)
            if orders
            else _unigrams(section, tokens[:, 0], size)
        )
        orders.append(
            order if length < len(sections) else order._replace(backoff=order.backoff[:0])
        )

    model = Backoff(vocabulary, orders, 1)
    most = orders[0].probability[-1] * np.prod([order.backoff.max(initial=1) for order in orders])
    return Backoff(vocabulary, orders, size if model.predicts_unknown or most > 1 / size else 1)


def _unigrams(section: _Section, token: Ints, size: int) -> Order:
    """Put the unigrams in the order of a vocabulary of that size, and join the two boundaries."""
    probability, backoff = np.zeros(size + 1, np.float32), np.ones(size + 1, np.float32)
    probability[token[token >= 0]] = section.probability[token >= 0]
    backoff[np.maximum(token[token != 0], 0)] = section.backoff[token != 0]
    return Order(np.arange(size + 1), probability, backoff)


def _longer(path: Path, section: _Section, tokens: Ints, orders: list[Order]) -> Order:
    """Key the (grams, length) `tokens` of a section by their contexts in the shorter `orders`."""
    # No text has a start after its first token, or an end before its last.
    rows = np.flatnonzero((tokens[:, 1:] >= 0).all(axis=1) & (tokens[:, :-1] != 0).all(axis=1))
    first, *middle, last = tokens[rows].T
    context = np.maximum(first, 0)
    for order, token in zip(orders[1:], middle, strict=True):
        context = descend(KeyIndex(order.keys), context, token)
    keys = context.astype(np.int64) << TOKEN_BITS | last
    ascending = np.argsort(keys)
    keys, rows = keys[ascending], rows[ascending]
    for wrong, fault in ((keys < 0, "without its context"), (~run_starts(keys), "twice")):
        if wrong.any():
            start = rows[wrong][0] * tokens.shape[1]
            gram = unescape(b" ".join(section.words[start : start + tokens.shape[1]]))
            raise Error(f"{path} lists {gram!r} {fault}: write the ARPA file again")
    return Order(keys, section.probability[rows], section.backoff[rows])
