"""The state of a training run on disk. It is disposable, so it has no format version."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors import numpy as tensors
from safetensors.numpy import safe_open  # type: ignore[attr-defined]

from codenat.arrays import Array, under_prefix
from codenat.errors import Error
from codenat.lm.models.files import checksum_of
from codenat.lm.models.neural.net import Net
from codenat.storage.cache import digest
from codenat.storage.files import write_file


@dataclass
class TrainingState:
    """How far a run has come."""

    step: int = 0  # How many are done.
    first_loss: float = math.inf
    dev: list[float] = field(default_factory=list)  # Nats a token, after each epoch.


def _checksum(facts: dict[str, str], arrays: dict[str, Array]) -> str:
    return digest(facts["standing"], checksum_of(arrays).hex())


@dataclass(frozen=True)
class Checkpoint:
    """The file from which one run can be resumed."""

    path: Path
    run: str  # A digest of the data and the options.

    def save(
        self,
        training_state: TrainingState,
        net: Net,
        optimiser: torch.optim.Optimizer,
        best: dict[str, Array],
    ) -> None:
        """Write the run's state, its weights, its optimiser's moments and its best weights."""
        arrays = {f"net/{name}": array for name, array in net.arrays().items()}
        arrays |= {f"best/{name}": array for name, array in best.items()}
        for number, moments in optimiser.state_dict()["state"].items():
            arrays |= {f"{number}/{name}": moment.cpu().numpy() for name, moment in moments.items()}
        facts = {"run": self.run, "standing": json.dumps(asdict(training_state))}
        facts["checksum"] = _checksum(facts, arrays)
        write_file(self.path, tensors.save(arrays, facts))

    def restore(
        self, net: Net, optimiser: torch.optim.Optimizer
    ) -> tuple[TrainingState, dict[str, Array]]:
        """Load the network and the optimiser. Return where the run stood, and its best weights."""
        if not self.path.exists():
            return TrainingState(), {}
        try:
            with safe_open(self.path, "numpy") as file:
                facts = file.metadata() or {}
            arrays = tensors.load_file(self.path)
            if "checksum" in facts and facts["checksum"] != _checksum(facts, arrays):
                raise ValueError
        except (SafetensorError, OSError, KeyError, TypeError, ValueError):
            raise Error(f"{self.path} is not a sound checkpoint: delete it to start over") from None
        if facts.get("run") != self.run:
            raise Error(
                f"{self.path} is the checkpoint of a run with other data or options: "
                "repeat those to resume, or delete it to start over"
            )
        net.load(under_prefix("net/", arrays))
        state = {
            number: {name: torch.tensor(moment) for name, moment in moments.items()}
            for number, _ in enumerate(net.parameters())
            if (moments := under_prefix(f"{number}/", arrays))
        }
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return TrainingState(**json.loads(facts["standing"])), under_prefix("best/", arrays)
