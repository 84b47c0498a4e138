"""Where training runs: on which device, at what precision, and beside which other processes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from codenat.errors import Error
from codenat.executors.cores import cores, torchrun_rank


@dataclass(frozen=True)
class Hardware:
    """This process's device, and its place among the processes that train together."""

    device: torch.device
    half: torch.dtype | None  # The type for mixed precision.
    rank: int
    processes: int

    def total(self, values: Tensor) -> Tensor:
        """Sum over the processes, in place."""
        if self.processes > 1:
            shared = values.cpu() if values.is_mps else values  # No backend takes an MPS tensor.
            distributed.all_reduce(shared)
            values.copy_(shared)
        return values


def _device(name: str) -> tuple[torch.device, torch.dtype | None]:
    """Return the device of that name, and the type for mixed precision on it, if any."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind in present if present[kind])
    if not present[name]:
        raise Error(f"PyTorch finds no {name} device: install a build for it, or use --device cpu")
    if name != "cuda":
        return torch.device(name), None  # On MPS, older releases of torch cannot scale gradients.
    number = int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count()
    torch.cuda.set_device(number)
    has_bfloat = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.device(name, number), torch.bfloat16 if has_bfloat else torch.float16


def _backend(device: torch.device) -> str:
    """Choose how the processes talk to each other.

    NCCL is the faster, but it refuses two processes on one GPU, and Windows lacks it.
    """
    has_own_gpu = int(os.environ.get("LOCAL_WORLD_SIZE", 1)) <= torch.cuda.device_count()
    is_fit = device.type == "cuda" and has_own_gpu and distributed.is_nccl_available()
    return "nccl" if is_fit else "gloo"


@contextmanager
def hardware(name: str) -> Iterator[Hardware]:
    """Join the processes that torchrun started, if any. The caller's seed and threads are kept."""
    device, half = _device(name)
    rank, processes = torchrun_rank()
    if processes > 1 and not distributed.is_initialized():
        distributed.init_process_group(_backend(device))
    threads = torch.get_num_threads()
    if "OMP_NUM_THREADS" not in os.environ:  # Torch counts a pair of hyperthreads as one core.
        torch.set_num_threads(max(cores() // processes, 1))
    try:
        with torch.random.fork_rng(devices=[device] * (device.type == "cuda")):
            yield Hardware(device, half, rank, processes)
    finally:
        torch.set_num_threads(threads)
