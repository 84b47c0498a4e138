"""Spread work over this machine's cores.

The workers are plain child processes. Unlike those of `multiprocessing`, they neither fork a
threaded caller nor import its main module.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, TYPE_CHECKING

from codenat.executors.cores import SINGLE_THREADED, cores
from codenat.executors.executor import Executor

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor


def send(pipe: IO[bytes], message: bytes) -> None:
    """Write one message to a pipe, after its length."""
    pipe.write(len(message).to_bytes(8, "little"))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """Read one message from a pipe. Return None if the other end is gone."""
    size = int.from_bytes(header := pipe.read(8), "little")
    return message if len(header) == 8 and len(message := pipe.read(size)) == size else None


class Processes(Executor):
    """Runs tasks in child processes. Each is fed by a thread of this process."""

    def __init__(self) -> None:
        super().__init__()
        self._pool: ThreadPoolExecutor | None = None
        self._count = 0
        self._started: list[Popen[bytes]] = []
        self._by_thread = threading.local()

    def workers(self, wanted: int) -> int:
        count = min(cores(), wanted)
        return count if count > 1 else 0

    def _sender(self, job: bytes, count: int) -> Callable[[object], Callable[[], object]]:
        from concurrent.futures import ThreadPoolExecutor

        if not self._pool or count > self._count:
            self._stop()
            self._pool, self._count = ThreadPoolExecutor(count), count
        pool, name = self._pool, os.urandom(8).hex()
        return lambda task: pool.submit(self._delegate, name, job, task).result

    def _delegate(self, name: str, job: bytes, task: object) -> object:
        """Have this thread's worker do a task. Return None if it dies.

        If no worker can be started, the task is done here.
        """
        thread = self._by_thread
        if not getattr(thread, "worker", None) or thread.worker.poll() is not None:
            thread.worker, thread.name = self._spawn(), None
        if not (worker := thread.worker):
            work, shared = pickle.loads(job)
            return work(shared, task)
        with suppress(OSError):
            send(worker.stdin, pickle.dumps((name, b"" if thread.name == name else job, task)))
            thread.name = name
            if (reply := receive(worker.stdout)) is not None:
                return pickle.loads(reply)
        worker.wait()
        return None

    def _spawn(self) -> "Popen[bytes] | None":
        """Start a worker and wait until it is ready. Return None if that fails."""
        # -P keeps the current folder, which holds the code being scanned, off the module path.
        command = [sys.executable, "-P", "-m", "codenat.executors.worker"]
        environment = os.environ | SINGLE_THREADED | {"OMP_NUM_THREADS": "1"}
        try:
            worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment)
        except OSError:
            return None
        self._started.append(worker)
        assert worker.stdout
        return None if receive(worker.stdout) is None else worker

    def _stop(self) -> None:
        if not (pool := self._pool):
            return
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in self._started:
            worker.kill()
        pool.shutdown()
        for worker in self._started:
            with suppress(OSError), worker:
                worker.kill()
        self._pool, self._started = None, []


def executor_for(cluster: str | None, *roots: Path) -> Executor:
    """Return the cluster at an address or, without one, this machine's processes.

    `roots` are the folders that a cluster's workers read, besides the cache.
    """
    if cluster is None:
        return Processes()
    from codenat.executors.cluster import Cluster

    return Cluster(cluster, roots)
