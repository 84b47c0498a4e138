"""The networks proper: from the vectors of the tokens read, to a summary of the context.

A body takes (steps, rows, width) vectors and a state, and returns (steps, rows, size) outputs and
the next state. A state is (parts, rows, n), and all zeros at the start of a document.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from codenat.arrays import Ints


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


class SigmoidCells(nn.Module):
    """The simple recurrent layers of Mikolov et al. (2010). It is called as torch's `RNN` is."""

    def __init__(self, width: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [width, *[hidden] * (layers - 1)]
        self.inputs = nn.ModuleList(nn.Linear(size, hidden) for size in sizes)
        self.loops = nn.ModuleList(nn.Linear(hidden, hidden, bias=False) for _ in sizes)
        self.dropout = nn.Dropout(dropout)

    def forward(self, signal: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        last: list[Tensor] = []
        for incoming, loop, hidden in zip(self.inputs, self.loops, state, strict=True):
            steps = []
            for driven in incoming(self.dropout(signal) if last else signal):
                steps.append(hidden := torch.sigmoid(driven + loop(hidden)))
            signal = torch.stack(steps)
            last.append(hidden)
        return signal, torch.stack(last)


_CELLS = {"rnn": nn.RNN, "sigmoid-rnn": SigmoidCells, "gru": nn.GRU}


class Recurrent(nn.Module):
    """A simple recurrent network with tanh or the sigmoid, a GRU, or else an LSTM.

    Dropout touches no recurrent connection (Zaremba et al., 2014).
    """

    def __init__(self, kind: str, width: int, hidden: list[int], dropout: float) -> None:
        super().__init__()
        cell = _CELLS.get(kind, nn.LSTM)
        self.cells = cell(width, hidden[0], len(hidden), dropout=dropout * (len(hidden) > 1))
        self._is_lstm, self._hidden = cell is nn.LSTM, hidden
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


class Encoder(nn.Module):
    """An LSTM that reads a source backwards. Its last state starts the decoder.

    This is the network of Sutskever et al. (2014), which has no attention.
    """

    def __init__(self, tokens: int, width: int, hidden: list[int], dropout: float) -> None:
        super().__init__()
        self.table, self.dropout = nn.Embedding(tokens, width), nn.Dropout(dropout)
        self.reader = Recurrent("lstm", width, hidden, dropout)

    def forward(self, sources: Sequence[Ints]) -> Tensor:
        """Return the state after each source, given as rows of the table. None is empty."""
        device = self.table.weight.device
        backwards = [torch.tensor(rows[::-1].copy(), device=device) for rows in sources]
        packed = nn.utils.rnn.pack_sequence(backwards, enforce_sorted=False)
        with torch.autocast(device.type, enabled=False):
            vectors = packed._replace(data=self.dropout(self.table(packed.data)))
            return torch.cat(self.reader.cells(vectors)[1])
