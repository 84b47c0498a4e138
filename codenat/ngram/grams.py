"""Number the n-grams of a text by sorting.

An n-gram's key is the number of its first n-1 tokens, followed by the number of its last token.
The keys of one length, sorted, are a level of a trie. So counts are exact, and the continuations
of a context lie together.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, KeyIndex, distinct, run_starts

BOUNDARY = np.uint64(0)
"""The token before and after every document. No spelling stands for it."""
TOKEN_BITS = 32
TOKEN_MASK = (1 << TOKEN_BITS) - 1


class Text:
    """Documents laid end to end, each between two boundary tokens.

    By position, `ids` holds the token's id, `token` its number and `document` its document.
    `starts` has each document's first position, and then the text's length. `vocabulary` has the
    distinct ids in order, and `numbers` finds an id in it.
    """

    def __init__(self, documents: Sequence[Hashes]) -> None:
        lengths = np.array([len(document) + 2 for document in documents], np.int64)
        self.starts = np.append(0, np.cumsum(lengths))
        self.document = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        inner = np.ones(len(self.document), bool)
        inner[self.starts[:-1]] = inner[self.starts[1:] - 1] = False
        self.ids = np.full(len(inner), BOUNDARY)
        self.ids[inner] = np.concatenate([*documents, self.ids[:0]])
        self.vocabulary: Hashes = distinct(self.ids)
        self.numbers = KeyIndex(self.vocabulary)
        self.token = self.numbers.find(self.ids).astype(np.int32)

    def __len__(self) -> int:
        return len(self.ids)


class Level(NamedTuple):
    """The n-grams of one length in a text."""

    keys: Ints  # By gram, ascending.
    suffix: Ints  # By gram: the number of its last n-1 tokens.
    gram_at: Ints  # By position: the gram that starts there, or -1.
    positions: Ints  # The starts of all occurrences, by gram and then by position.
    is_first: Bools  # For each of `positions`, whether it opens a gram's run.

    @property
    def prefix(self) -> Ints:
        """By gram: the number of its first n-1 tokens."""
        return self.keys >> TOKEN_BITS


def levels(text: Text, order: int, apart: bool = False) -> Iterator[Level]:
    """Yield the levels of a text, from unigrams up to `order`. No gram spans two documents.

    The unigrams' prefix is 0. With `apart` it is the document, which then shares no gram with
    another.
    """
    size = len(text)
    shorter = text.document if apart else np.zeros(size, np.int32)
    positions: Ints = np.arange(size, dtype=np.int32)
    stops = text.starts[1:].astype(np.int32)[text.document]
    for length in range(1, order + 1):
        positions = positions[positions + length <= stops[positions]]
        prefix, token = shorter[positions], text.token[positions + length - 1]
        keys, positions = sorted_keys(prefix, token, positions, len(text.vocabulary), size)
        is_first = run_starts(keys)
        gram_at = np.full(size, -1, np.int32)
        gram_at[positions] = np.cumsum(is_first, dtype=np.int32) - 1
        suffix = shorter[positions[is_first] + (length > 1)]
        yield Level(keys[is_first], suffix, gram_at, positions, is_first)
        shorter = gram_at


def sorted_keys(
    prefix: Ints, token: Ints, positions: Ints, vocabulary_size: int, text_size: int
) -> tuple[Ints, Ints]:
    """Return the keys of some occurrences of grams in order, and their positions in that order.

    Occurrences with equal keys must be given in order of position, and stay so.
    """
    wide = prefix.astype(np.int64)
    token_bits, position_bits = vocabulary_size.bit_length(), text_size.bit_length()
    if int(prefix.max(initial=0)).bit_length() + token_bits + position_bits > 63:
        keys = wide << TOKEN_BITS | token
        order = np.argsort(keys, kind="stable")
        return keys[order], positions[order]
    # Sorting plain integers is several times faster than sorting indices.
    packed = (wide << token_bits | token) << position_bits | positions
    packed.sort()
    keys = packed >> position_bits
    keys = keys >> token_bits << TOKEN_BITS | keys & ((1 << token_bits) - 1)
    return keys, (packed & ((1 << position_bits) - 1)).astype(np.int32)
