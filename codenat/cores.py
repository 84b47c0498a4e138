"""Spread array work over the machine's cores."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
MOST_CORES = 16  # Each worker holds a batch in memory.

SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1"}
"""Our matrices are small. BLAS's own threads would spin beside ours, and gain nothing."""


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_CORES)


def tune_memory() -> None:
    """For a process of our own. A run makes millions of small objects, and few cycles."""
    gc.disable()
    # Once it has freed a block this large, glibc keeps such blocks instead of mapping each anew.
    bytes(30 << 20)


def release_memory() -> None:
    """Have glibc give back what it keeps, when this process will only wait for its workers."""
    if sys.platform == "linux":
        import ctypes

        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)


def launched() -> tuple[int, int]:
    """Return this process's rank, and how many torchrun started: 0 and 1 without it."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return 0, 1
    return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])


def in_threads(work: Callable[[_Task], _Result], tasks: Sequence[_Task]) -> Iterator[_Result]:
    """Like `map`. Numpy releases the interpreter's lock, so threads are enough."""
    if len(tasks) < 2:
        yield from map(work, tasks)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(cores()) as pool:
        yield from pool.map(work, tasks)
