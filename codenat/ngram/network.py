"""A small rectified network in numpy, for the mixer and the classifiers."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from codenat.arrays import Array, Floats, Ints
from codenat.errors import Error

Gradient = Callable[[Floats, Ints], Floats]
"""Takes the outputs for some examples and their indices. Returns the loss's gradient there."""


def _require_features(stored: Collection[str], given: Collection[str], owner: str) -> None:
    """Raise unless a network is given the very features that it was trained on."""
    if set(stored) == set(given):
        return
    differences = {
        "missing": [name for name in stored if name not in given],
        "extra": [name for name in given if name not in stored],
    }
    complaints = [f"{kind}: {', '.join(names)}" for kind, names in differences.items() if names]
    raise Error(
        f"{owner} was trained on other features than it is given ({'; '.join(complaints)}):"
        " train it again"
    )


class Network:
    """A perceptron with rectified hidden layers. Inputs and outputs are (units, examples).

    An example also has symbols, whose embeddings are added to the first layer. `features` names the
    inputs in order, or is empty if they have no names.
    """

    def __init__(self, weights: dict[str, Floats], features: Sequence[str] = ()) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._layers = sum(name.startswith("bias") for name in weights)
        self.features = tuple(features)
        if self.features and not (
            len(self.features) == len(set(self.features)) == weights["matrix0"].shape[1]
        ):
            raise Error(
                f"the network has {weights['matrix0'].shape[1]} inputs: give each one name of its"
                f" own, not {len(self.features)} names of which {len(set(self.features))} differ"
            )

    @classmethod
    def random(
        cls,
        units: Sequence[int],
        symbols: int,
        rng: "np.random.Generator",
        features: Sequence[str] = (),
    ) -> Self:
        """Return an untrained network. `units` are the sizes of its layers, the inputs first."""
        weights: dict[str, Floats] = {"embedding": np.zeros((units[1], symbols))}
        for layer, (inputs, outputs) in enumerate(pairwise(units)):
            weights[f"matrix{layer}"] = rng.normal(0, inputs**-0.5, (outputs, inputs))
            weights[f"bias{layer}"] = np.zeros((outputs, 1))
        return cls(weights, features)

    @classmethod
    def load(cls, path: Path, features: Sequence[str] | None = None) -> Self:
        """Read a network from a file.

        `features` must be the stored ones. The network then takes them in the order given.
        """
        with safe_open(path, "numpy") as file:
            stored = json.loads((file.metadata() or {}).get("features", "[]"))
        weights = load_file(path)
        if features is None or list(features) == stored:
            return cls(weights, stored)
        _require_features(stored, features, str(path))
        weights["matrix0"] = weights["matrix0"].take(list(map(stored.index, features)), axis=1)
        return cls(weights, features)

    def save(self, path: Path) -> None:
        """Write the weights at half precision, with the names of the features."""
        arrays = {name: array.astype(np.float16, "C") for name, array in self.weights.items()}
        save_file(arrays, path, {"features": json.dumps(self.features)})

    def inputs(self, columns: Mapping[str, Array]) -> Floats:
        """Stack each feature's values into (features, examples)."""
        _require_features(self.features, columns, "the network")
        return np.array([columns[name] for name in self.features], np.float32)

    def __call__(self, features: Floats, symbols: Ints) -> Floats:
        """Return the outputs. An example has one symbol, or a column of them."""
        if symbols.ndim == 1:
            embedded = self.weights["embedding"].take(symbols, axis=1)
        else:
            embedded = self._by_symbol[symbols].sum(axis=0).T
        return self._activations(features, embedded)[-1]

    @cached_property
    def _by_symbol(self) -> Floats:
        """The embedding as (symbols, units). A large one is read much faster by rows."""
        return self.weights["embedding"].T.copy()

    def _activations(self, features: Floats, embedded: Floats) -> list[Floats]:
        """Return the inputs, and then the (units, examples) values of each layer."""
        activations = [features]
        for layer in range(self._layers):
            units = self.weights[f"matrix{layer}"] @ activations[-1]
            units += self.weights[f"bias{layer}"]
            if layer == 0:
                units += embedded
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
        """Train in place by AdamW, with a rate that falls to zero.

        `examples` has one in each row, and `symbols` a symbol for each. `draws` is (steps, batch):
        the rows of each step.
        """
        steps, batch = draws.shape
        vars(self).pop("_by_symbol", None)
        moments = {
            name: np.zeros((2, *weight.shape), np.float32) for name, weight in self.weights.items()
        }
        for step, chosen in enumerate(draws, 1):
            embedded = self.weights["embedding"].take(symbols[chosen], axis=1)
            activations = self._activations(examples[chosen].astype(np.float32).T, embedded)
            error: Floats = (gradient(activations.pop(), chosen) / batch).astype(np.float32)
            slopes: dict[str, Floats] = {"embedding": np.zeros_like(self.weights["embedding"])}
            for layer in reversed(range(self._layers)):
                slopes[f"matrix{layer}"] = error @ activations[layer].T
                slopes[f"bias{layer}"] = error.sum(axis=1, keepdims=True)
                if layer:
                    error = self.weights[f"matrix{layer}"].T @ error * (activations[layer] > 0)
            units = np.arange(len(error))[:, None] * slopes["embedding"].shape[1]
            np.add.at(slopes["embedding"].ravel(), (units + symbols[chosen]).ravel(), error.ravel())
            pace = rate * (1 - (step - 1) / steps)
            correction = (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
            for name, slope in slopes.items():
                mean, square = moments[name]
                mean += 0.1 * (slope + 1e-12 - mean)  # The offsets keep denormals away.
                square += 0.001 * (slope * slope + 1e-20 - square)
                self.weights[name] *= 1 - pace * decay
                self.weights[name] -= pace * correction * mean / (np.sqrt(square) + 1e-6)
