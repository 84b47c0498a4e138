"""Tokens as vectors."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from codenat.lm.models.neural.lexicon import Lexicon

_LENGTH = 0.6  # Of a new vector. Much shorter ones take long to be told apart.
_HAVE_BAGS = ("cpu", "cuda")  # On MPS, older releases of torch lack `embedding_bag`.


class Embedding(nn.Module):
    """A table of vectors. A token's vector is the scaled sum of its rows in the lexicon."""

    predicted: Tensor

    def __init__(self, lexicon: Lexicon, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(_LENGTH / width**0.5 * torch.randn(lexicon.size, width))
        self.table.data[-1] = 0
        self.register_buffer("predicted", torch.tensor(lexicon.predicted), persistent=False)
        self._all: Tensor | None = None

    def forward(self, rows: Tensor) -> Tensor:
        """Return (n, width) vectors for (n, rows a token) rows, as the lexicon gives them."""
        if rows.shape[1] == 1:
            return self.table.index_select(0, rows[:, 0])
        padding = len(self.table) - 1
        if rows.device.type in _HAVE_BAGS:
            total = functional.embedding_bag(rows, self.table, mode="sum", padding_idx=padding)
        else:
            total = functional.embedding(rows, self.table, padding).sum(1)
        return total * (rows != padding).sum(1, keepdim=True).rsqrt()

    def of(self, tokens: Tensor) -> Tensor:
        """Return the vectors of some predicted tokens, given their numbers."""
        return self.forward(self.predicted[tokens])

    def of_all(self) -> Tensor:
        """Return the vectors of all predicted tokens."""
        return self.forward(self.predicted) if self._all is None else self._all

    def freeze(self) -> None:
        """Sum the vectors once, when the table will change no more."""
        self._all = self.forward(self.predicted).detach()
