"""A whole network: embedding, body and output layer."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from codenat.arrays import Array
from codenat.lm.models.neural.bodies import FeedForward, Recurrent
from codenat.lm.models.neural.embedding import Embedding
from codenat.lm.models.neural.lexicon import Lexicon
from codenat.lm.models.neural.outputs import (
    Classes,
    HierarchicalSoftmax,
    NoiseContrastive,
    Output,
    Softmax,
)

_LEAST_COUNT = 0.1  # For a token that only the dev data holds.
_INPUT_GAIN = 4.0  # The same vectors serve the output layer, which wants them short.


@dataclass(frozen=True)
class Shape:
    body: str
    output: str
    width: int
    hidden: list[int]  # The units of each layer.
    dropout: float
    order: int  # These two are for a feed-forward body,
    rectified: bool
    noise: int  # and this is for NCE.


class Net(nn.Module):
    def __init__(self, shape: Shape, lexicon: Lexicon) -> None:
        super().__init__()
        self.shape, self.lexicon = shape, lexicon
        self.embedding = Embedding(lexicon, shape.width)
        self.body = (
            FeedForward(shape.width, shape.hidden, shape.order, shape.rectified)
            if shape.body == "feedforward"
            else Recurrent(shape.body, shape.width, shape.hidden, shape.dropout)
        )
        self.projection = nn.Linear(shape.hidden[-1], shape.width)
        counts = lexicon.counts.astype(float).clip(_LEAST_COUNT)
        layers = {"softmax": Softmax, "class": Classes, "hierarchical": HierarchicalSoftmax}
        self.output: Output = (
            NoiseContrastive(counts, shape.width, shape.noise)
            if shape.output == "nce"
            else layers[shape.output](counts, shape.width)
        )

    def vectors(self, rows: Tensor) -> Tensor:
        vectors = self.embedding.forward(rows.flatten(0, 1)) * _INPUT_GAIN
        return vectors.view(*rows.shape[:2], -1)

    def forward(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Read (steps, documents, rows a token). Return a context for each, and the next state."""
        signal, state = self.body(self._dropped(self.vectors(rows)), state)
        return self.projection(self._dropped(signal)).float(), state

    def _dropped(self, signal: Tensor) -> Tensor:
        if not self.training or not (rate := self.shape.dropout):
            return signal
        # On a CPU, torch's own dropout takes several times as long to draw its mask.
        return signal * ((torch.rand_like(signal) >= rate) / (1 - rate))

    def arrays(self) -> dict[str, Array]:
        return {name: each.cpu().numpy().copy() for name, each in self.state_dict().items()}

    def load(self, arrays: dict[str, Array]) -> Self:
        self.load_state_dict({name: torch.tensor(each) for name, each in arrays.items()})
        return self

    @classmethod
    def of(cls, shape: Shape, lexicon: Lexicon, arrays: dict[str, Array]) -> Self:
        """Return a trained network, to read with. The caller's random numbers are left alone."""
        with torch.random.fork_rng(devices=[]):
            return cls(shape, lexicon).load(arrays).eval()


@torch.no_grad()
def shrink(net: Net, amount: float) -> None:
    """The proximal step of the l2,1 norm."""
    for layer in net.body.modules():
        if isinstance(layer, torch.nn.Linear):
            length = torch.column_stack((layer.weight, layer.bias)).norm(dim=1)
            scale = (1 - amount / length).clamp(min=0)
            layer.weight.mul_(scale[:, None])
            layer.bias.mul_(scale)


def pruned(net: Net) -> Net:
    arrays, hidden = net.arrays(), []
    names = [f"body.layers.{n}" for n in range(len(net.shape.hidden))]
    for name, following in zip(names, [*names[1:], "projection"], strict=True):
        weight, bias, onward = f"{name}.weight", f"{name}.bias", f"{following}.weight"
        alive = np.abs(arrays[weight]).sum(axis=1) + np.abs(arrays[bias]) > 0
        alive[0] |= not alive.any()
        arrays |= {weight: arrays[weight][alive], bias: arrays[bias][alive]}
        arrays[onward] = arrays[onward][:, alive]
        hidden.append(int(alive.sum()))
    return Net.of(replace(net.shape, hidden=hidden), net.lexicon, arrays)
