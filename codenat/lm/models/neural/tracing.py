"""What a trained network holds, and what it does as it reads."""

from typing import NamedTuple

import numpy as np
import torch

from codenat.arrays import Floats, Ints
from codenat.lm.models.neural.net import Net
from codenat.lm.models.protocol import SpelledText


@torch.no_grad()
def directions(net: Net, rows: Ints) -> Floats:
    """Return the tokens' vectors, at length 1."""
    return torch.nn.functional.normalize(net.embedding.forward(torch.tensor(rows))).numpy()


class Trace(NamedTuple):
    """(tokens, units) values of one LSTM layer, once it has read each token."""

    cell: Floats
    input: Floats
    forget: Floats
    output: Floats


@torch.no_grad()
def trace(net: Net, text: SpelledText, layer: int) -> Trace:
    """Read one document. Torch's fused LSTM keeps its gates to itself, so this steps by hand."""
    rows = net.lexicon.rows(text.vocabulary, text.words)[text.token[:-1], None]
    signal, weights = net.vectors(torch.tensor(rows))[:, 0], net.body.state_dict()
    for number in range(layer + 1):
        layer_weights = {
            name: weights[f"cells.{name}_l{number}"]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        }
        hidden = cell = torch.zeros(net.shape.hidden[number])
        steps = []
        for driven in (
            signal @ layer_weights["weight_ih"].T
            + layer_weights["bias_ih"]
            + layer_weights["bias_hh"]
        ):
            let_in, forget, news, let_out = (driven + layer_weights["weight_hh"] @ hidden).chunk(4)
            gates = let_in.sigmoid(), forget.sigmoid(), let_out.sigmoid()
            cell = gates[1] * cell + gates[0] * news.tanh()
            hidden = gates[2] * cell.tanh()
            steps.append(torch.stack((hidden, cell, *gates)))
        signal, *values = torch.stack(steps, 1)
    return Trace(*(series[1:].numpy() for series in values))


def slowest(cell: Floats) -> Ints:
    """Order the units: first those that range widely but seldom jump, and so hold a state."""
    squashed = np.tanh(cell)
    jumps = np.abs(np.diff(squashed, axis=0)).sum(axis=0) / len(cell)
    return np.argsort(-squashed.var(axis=0) / (jumps + 0.05), kind="stable")
