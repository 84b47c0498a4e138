"""A small rectified network in numpy, for the mixer and the classifiers."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from codenat.arrays import Floats, Ints

Gradient = Callable[[Floats, Ints], Floats]
"""Takes the outputs for some examples and their indices. Returns the loss's gradient there."""


class Network:
    """Inputs and outputs are (units, examples). A symbol's embedding joins the first layer."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._layers = sum(name.startswith("bias") for name in weights)

    @classmethod
    def random(cls, units: Sequence[int], symbols: int, rng: np.random.Generator) -> Self:
        weights: dict[str, Floats] = {"embedding": np.zeros((units[1], symbols))}
        for layer, (inputs, outputs) in enumerate(pairwise(units)):
            weights[f"matrix{layer}"] = rng.normal(0, inputs**-0.5, (outputs, inputs))
            weights[f"bias{layer}"] = np.zeros((outputs, 1))
        return cls(weights)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(load_file(path))

    def save(self, path: Path) -> None:
        save_file({name: array.astype(np.float16) for name, array in self.weights.items()}, path)

    def __call__(self, features: Floats, symbols: Ints) -> Floats:
        """An example has one symbol, or a column of them."""
        return self._activations(features, symbols)[-1]

    def _activations(self, features: Floats, symbols: Ints) -> list[Floats]:
        activations = [features]
        for layer in range(self._layers):
            units = self.weights[f"matrix{layer}"] @ activations[-1]
            units += self.weights[f"bias{layer}"]
            if layer == 0:
                for row in np.atleast_2d(symbols):
                    units += self.weights["embedding"].take(row, axis=1)
            if layer < self._layers - 1:
                np.maximum(units, 0, out=units)
            activations.append(units)
        return activations

    def fit(
        self,
        examples: Floats,
        symbols: Ints,
        gradient: Gradient,
        draws: Ints,
        *,
        rate: float,
        decay: float = 0.01,
    ) -> None:
        """AdamW with a rate that falls to zero.

        `examples` has one in each row. `draws` is (steps, batch): the rows of each step.
        """
        steps, batch = draws.shape
        moments = {
            name: np.zeros((2, *each.shape), np.float32) for name, each in self.weights.items()
        }
        for step, chosen in enumerate(draws, 1):
            activations = self._activations(examples[chosen].astype(np.float32).T, symbols[chosen])
            error: Floats = (gradient(activations.pop(), chosen) / batch).astype(np.float32)
            slopes: dict[str, Floats] = {"embedding": np.zeros_like(self.weights["embedding"])}
            for layer in reversed(range(self._layers)):
                slopes[f"matrix{layer}"] = error @ activations[layer].T
                slopes[f"bias{layer}"] = error.sum(axis=1, keepdims=True)
                if layer:
                    error = self.weights[f"matrix{layer}"].T @ error * (activations[layer] > 0)
            cells = np.arange(len(error))[:, None] * slopes["embedding"].shape[1] + symbols[chosen]
            np.add.at(slopes["embedding"].ravel(), cells.ravel(), error.ravel())
            pace = rate * (1 - (step - 1) / steps)
            correction = (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            for name, slope in slopes.items():
                mean, square = moments[name]
                mean += 0.1 * (slope + 1e-12 - mean)  # The offsets keep denormals away.
                square += 0.001 * (slope * slope + 1e-20 - square)
                self.weights[name] *= 1 - pace * decay
                self.weights[name] -= pace * correction * mean / (np.sqrt(square) + 1e-6)
