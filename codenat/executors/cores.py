"""Use the machine well: count its cores, tune its memory allocator, and run threads."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
MOST_CORES = 16  # Each worker holds a batch in memory.
_LARGE_BLOCK = 30 << 20
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # See mallopt(3).

SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1"}
"""Our matrices are small. BLAS's own threads would spin beside ours, and gain nothing."""


def cores() -> int:
    """Return how many cores this process may use, up to `MOST_CORES`."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_CORES)


def tune_memory() -> None:
    """Trade memory for speed, in a process that is codenat's alone.

    A run makes millions of small objects and few cycles, so the cycle collector is turned off.
    """
    gc.disable()
    # Once it has freed a block this large, glibc keeps such blocks instead of mapping each anew.
    bytes(_LARGE_BLOCK)


def _call_allocator(name: str, *arguments: int) -> None:
    """Call a function of glibc's allocator. With another C library, do nothing."""
    if sys.platform == "linux":
        import ctypes

        if function := getattr(ctypes.CDLL(None), name, None):
            function(*arguments)


def release_memory() -> None:
    """Give back what the allocator keeps, when this process has finished a large job."""
    _call_allocator("malloc_trim", 0)


@contextmanager
def tuned_for_task() -> Iterator[None]:
    """Do as `tune_memory` does, for one task in a dask worker.

    There the cycle collector runs, and every freed block is given back at once. Both are slow.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    _call_allocator("mallopt", _MMAP_THRESHOLD, _LARGE_BLOCK)
    _call_allocator("mallopt", _TRIM_THRESHOLD, 2 * _LARGE_BLOCK)
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def torchrun_rank() -> tuple[int, int]:
    """Return this process's rank, and how many torchrun started: 0 and 1 without it."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return 0, 1
    return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])


def in_threads(work: Callable[[_Task], _Result], tasks: Sequence[_Task]) -> Iterator[_Result]:
    """Do what `map` does, on all cores. Threads are enough, as numpy releases the GIL."""
    if len(tasks) < 2:
        yield from map(work, tasks)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(cores()) as pool:
        yield from pool.map(work, tasks)
