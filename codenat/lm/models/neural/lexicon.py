"""Which rows of the embedding table stand for a token."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from codenat.arrays import Array, Floats, Hashes, Ints, find
from codenat.lm.models.vocabulary import Vocabulary

MOST_UNITS = 6
"""A longer token keeps its first and last sub-word units."""
_LONGEST = 100
_ALPHABET = bytes(range(32, 127)).decode()


def _in_ascii(spelling: str) -> str:
    """Escape a token into ASCII. With so few characters, the units can spell any script."""
    return spelling[:_LONGEST].encode("unicode_escape").decode()


@dataclass(frozen=True, eq=False)
class Subwords:
    """Byte-pair encoding (Sennrich et al., 2016)."""

    stored: Array  # The bytes of a SentencePiece model.

    @classmethod
    def learn(cls, spellings: Iterable[str], size: int) -> Self:
        """Learn about `size` units. Each distinct token counts once, as the rare need spelling."""
        SentencePieceTrainer.train(
            sentence_iterator=iter([_ALPHABET, *map(_in_ascii, spellings)]),
            model_writer=(model := io.BytesIO()),
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=1,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            minloglevel=2,
        )
        return cls(np.frombuffer(model.getvalue(), np.uint8))

    @cached_property
    def _encoder(self) -> SentencePieceProcessor:
        return SentencePieceProcessor(model_proto=self.stored.tobytes())

    def __len__(self) -> int:
        return len(self._encoder)

    def units(self, spellings: list[str]) -> Ints:
        """Return (spellings, MOST_UNITS) numbers, padded with -1."""
        table, half = np.full((len(spellings), MOST_UNITS), -1), MOST_UNITS // 2
        for row, spelling in zip(table, spellings, strict=True):
            units = self._encoder.encode(_in_ascii(spelling))
            row[: len(units)] = units[:half] + units[half:][-half:]
        return table


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The tokens that a network predicts: the vocabulary, and after it the unknown token.

    A token's vector is the sum of its own row and those of its sub-word units. The table holds the
    vocabulary's rows, the unknown token's, the units', and last a row of zeros for padding.
    """

    vocabulary: Vocabulary
    counts: Floats  # How often training expects each of the predicted tokens.
    subwords: Subwords | None
    sources: Hashes | None = None  # Ascending: the tokens that an encoder knows, if there is one.

    def source_rows(self, source: Hashes) -> Ints:
        """Return rows of the encoder's table: 0 opens a source, and 1 is any unknown token."""
        assert self.sources is not None
        return np.append(0, find(self.sources, source) + 2)

    @property
    def unknown(self) -> int:
        """The unknown token's number, and its row."""
        return len(self.vocabulary)

    @property
    def size(self) -> int:
        """How many rows the table has."""
        return len(self.counts) + len(self.subwords or ()) + 1

    @cached_property
    def predicted(self) -> Ints:
        """(predicted tokens, rows a token). One that training never meets reads as unknown."""
        token_rows = np.where(self.counts > 0, np.arange(len(self.counts)), self.unknown)
        return self._spelled(token_rows, ["", *self.vocabulary.words.values(), ""])

    def rows(self, ids: Hashes, words: Mapping[int, str]) -> Ints:
        """Return (tokens, rows). An unknown token is still spelled, if `words` has it."""
        number = self.vocabulary.number(ids)
        rows, new = self.predicted[number], np.flatnonzero(number == self.unknown)
        rows[new] = self._spelled(number[new], [words.get(key, "") for key in ids[new].tolist()])
        return rows

    def _spelled(self, token_rows: Ints, spellings: list[str]) -> Ints:
        """Return each token's row, followed by the rows of its sub-word units."""
        if not self.subwords:
            return token_rows[:, None]
        units = self.subwords.units(spellings)
        return np.column_stack(
            (token_rows, np.where(units < 0, self.size - 1, units + len(self.counts)))
        )
