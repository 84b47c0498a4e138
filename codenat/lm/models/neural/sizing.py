"""Let a feed-forward network choose how many units it needs (Murray and Chiang, 2015).

A penalty on the length of each unit's incoming weights, its bias included, drives whole units to
zero. Those are then taken out, which changes no prediction.
"""

from dataclasses import replace

import numpy as np
import torch

from codenat.lm.models.neural.net import Net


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
