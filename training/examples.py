"""The one format in which the detectors' training examples are stored."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

CLEAN = -1


class Examples(NamedTuple):
    """The proposals for one network. Arrays have a row for each."""

    names: tuple[str, ...]  # Of the features.
    features: np.ndarray
    symbols: np.ndarray
    kind: np.ndarray  # The number of the kind of slip that it finds, or CLEAN.
    line: np.ndarray  # Tells lines apart. Negative in a copy that holds slips.


class PackageExamples(NamedTuple):
    examples: dict[str, Examples]  # By network.
    lines: int  # Of clean code.
    slips: np.ndarray  # How many of each kind were put in.

    def save(self, path: Path) -> None:
        arrays = {
            f"{network} {column}": getattr(each, column)
            for network, each in self.examples.items()
            for column in Examples._fields[1:]
        }
        names = {network: each.names for network, each in self.examples.items()}
        facts = {"names": json.dumps(names), "lines": str(self.lines)}
        save_file(arrays | {"slips": self.slips}, path, facts)

    @classmethod
    def load(cls, path: Path) -> "PackageExamples":
        with safe_open(path, "numpy") as file:
            facts = file.metadata()
        arrays = load_file(path)
        examples = {
            network: Examples(
                tuple(names), *(arrays[f"{network} {n}"] for n in Examples._fields[1:])
            )
            for network, names in json.loads(facts["names"]).items()
        }
        return cls(examples, int(facts["lines"]), arrays["slips"])


def joined(parts: Sequence[Examples]) -> Examples:
    names, *columns = zip(*parts, strict=True)
    if differing := set().union(*names) - set.intersection(*map(set, names)) or len(set(names)) > 1:
        raise ValueError(f"the examples disagree about their features ({differing}): collect again")
    return Examples(names[0], *map(np.concatenate, columns))
