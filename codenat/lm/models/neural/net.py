"""A whole network: embedding, body and output layer; and the pruning of its units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from codenat.arrays import Array, Hashes
from codenat.lm.models.neural.bodies import Encoder, FeedForward, Recurrent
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
    """The architecture of a network, as its model file states it."""

    body: str
    output: str
    width: int
    hidden: list[int]  # The units of each layer.
    dropout: float
    order: int  # These two are for a feed-forward body,
    rectified: bool
    noise: int  # and this is for NCE.


class Net(nn.Module):
    """A network that turns the tokens read into contexts, which its `output` scores tokens by."""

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
        self.encoder = None
        if lexicon.sources is not None:
            tokens = len(lexicon.sources) + 2
            self.encoder = Encoder(tokens, shape.width, shape.hidden, shape.dropout)

    def start(self, source: Hashes) -> Tensor:
        """Return the state in which one document is begun."""
        if not self.encoder:
            return self.body.start(1)
        return self.encoder.forward([self.lexicon.source_rows(source)])

    def vectors(self, rows: Tensor) -> Tensor:
        """Return the body's (steps, documents, width) inputs."""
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
        """Return a copy of the weights, by name."""
        return {name: weight.cpu().numpy().copy() for name, weight in self.state_dict().items()}

    def load(self, arrays: dict[str, Array]) -> Self:
        """Take on the weights that `arrays` gave."""
        self.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return self

    @classmethod
    def of(cls, shape: Shape, lexicon: Lexicon, arrays: dict[str, Array]) -> Self:
        """Return a trained network, to read with. The caller's random numbers are left alone."""
        with torch.random.fork_rng(devices=[]):
            return cls(shape, lexicon).load(arrays).eval()


@torch.no_grad()
def shrink(net: Net, amount: float) -> None:
    """Shorten each unit's incoming weights, its bias included: the proximal step of the l2,1 norm.

    This drives whole units to zero, and so lets a feed-forward network choose how many it needs
    (Murray and Chiang, 2015).
    """
    for layer in net.body.modules():
        if isinstance(layer, torch.nn.Linear):
            length = torch.column_stack((layer.weight, layer.bias)).norm(dim=1)
            scale = (1 - amount / length).clamp(min=0)
            layer.weight.mul_(scale[:, None])
            layer.bias.mul_(scale)


def pruned(net: Net) -> Net:
    """Return the network without the units that `shrink` has zeroed. No prediction changes."""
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
