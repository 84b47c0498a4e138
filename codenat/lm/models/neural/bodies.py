"""The networks proper: from the vectors of the tokens read, to a summary of the context.

A body takes (steps, rows, width) vectors and a state, and returns (steps, rows, size) outputs and
the next state. A state is (parts, rows, n), and all zeros at the start of a document.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn


class FeedForward(nn.Module):
    """The network of Bengio et al. (2003) or, `rectified`, of Vaswani et al. (2013).

    Its state is the window of vectors read last.
    """

    def __init__(self, width: int, hidden: list[int], order: int, rectified: bool) -> None:
        super().__init__()
        self._window, self._width = order - 1, width
        self._activation = torch.relu if rectified else torch.tanh
        self.layers = nn.ModuleList(
            nn.Linear(*pair) for pair in pairwise([self._window * width, *hidden])
        )

    def start(self, rows: int) -> Tensor:
        """Return the state at the start of so many documents."""
        return torch.zeros(self._window - 1, rows, self._width)

    def forward(self, vectors: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        steps, history = len(vectors), torch.cat((state, vectors))
        signal = torch.cat([history[n : n + steps] for n in range(self._window)], dim=2)
        for layer in self.layers:
            signal = self._activation(layer(signal))
        return signal, history[steps:]


class Recurrent(nn.Module):
    """A GRU, an LSTM, or Mikolov et al.'s (2010) network with tanh for its rescaled sigmoid.

    Dropout touches no recurrent connection (Zaremba et al., 2014).
    """

    def __init__(self, kind: str, width: int, hidden: list[int], dropout: float) -> None:
        super().__init__()
        cell = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}[kind]
        self.cells = cell(width, hidden[0], len(hidden), dropout=dropout * (len(hidden) > 1))
        self._is_lstm, self._hidden = kind == "lstm", hidden
        for name, weight in self.cells.named_parameters():
            if self._is_lstm and name.startswith("bias_ih"):
                weight.data.chunk(4)[1].add_(1)  # A new cell remembers (Gers et al., 2000).

    def start(self, rows: int) -> Tensor:
        """Return the state at the start of so many documents."""
        return torch.zeros(len(self._hidden) * (1 + self._is_lstm), rows, self._hidden[0])

    def forward(self, vectors: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        # Autocast gives cuDNN's cells float16 even if it is set to bfloat16, where no loss is
        # scaled, so that small gradients would vanish.
        with torch.autocast(vectors.device.type, enabled=False):
            signal, after = self.cells(vectors, state.chunk(2) if self._is_lstm else state)
        return signal, torch.cat(after) if self._is_lstm else after
