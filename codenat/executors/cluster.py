"""Spread work over a dask.distributed cluster. docs/cluster.md says what its workers must share."""

import logging
import os
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from codenat import __version__
from codenat.errors import Error
from codenat.executors.executor import Executor, forget_jobs
from codenat.storage.cache import Cache, Record
from codenat.storage.version import program_version

CONNECT_SECONDS, WORKERLESS_SECONDS = 10, 60
_POLL_SECONDS = 1


def _remote(version: str, folders: Mapping[str, str]) -> Callable[..., tuple[str, bytes]]:
    """Return what a worker runs. It is sent as code, since the worker may have any codenat.

    It returns a complaint, or else the result.
    """
    release = __version__

    def run(name: str = "", job: bytes = b"", task: bytes = b"") -> tuple[str, bytes]:
        try:
            import codenat
        except ImportError:
            return f"has no codenat: install version {release} there", b""
        try:
            from codenat.executors.cores import tuned_for_task
            from codenat.executors.executor import perform
            from codenat.storage.version import program_version

            is_same = program_version() == version
        except ImportError:
            is_same = False
        if (
            installed := getattr(codenat, "__version__", "of no version")
        ) != release or not is_same:
            other = f"codenat {installed}, not {release}"
            if installed == release:
                other = f"another build of codenat {release}, or other versions of its libraries"
            return f"has {other}: install the same packages on every worker", b""
        for path, title in folders.items():
            if not os.path.exists(path):
                return f"cannot see {title}: mount it at the same path on every worker", b""
        if not name:
            return "", b""
        with tuned_for_task():
            # Dask would look through a result's parts, to measure and to compress them.
            return "", pickle.dumps(perform(name, job, pickle.loads(task)), pickle.HIGHEST_PROTOCOL)

    return run


class Cluster(Executor):
    """Runs tasks on a dask cluster for one `running` block, and after that in place."""

    def __init__(self, address: str, roots: Sequence[Path]) -> None:
        super().__init__()
        self._address = address
        self._client: Any = None
        self._threads, self._counted_at, self._is_connected = 0, 0.0, False
        self._cache, self._probe = Cache(), os.urandom(16).hex()
        self._roots = roots

    def _start(self) -> None:
        """Connect, and check that each worker has this codenat and sees the shared folders."""
        if self._client:
            return
        try:
            from distributed import Client
        except ImportError:
            raise Error("--cluster needs dask: run `pip install 'codenat[cluster]'`") from None
        if not self._cache.write(self._probe, Record({}, {})):
            raise Error(
                f"cannot write to the cache {self._cache.root}: "
                "set CODENAT_CACHE_DIR to a shared folder"
            )
        folders = {str(root): f"the repository {root}" for root in self._roots}
        folders[self._cache.path(self._probe)] = f"the cache {self._cache.root} (CODENAT_CACHE_DIR)"
        self._run = _remote(program_version(), folders)
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            if not self._address.strip():
                raise ValueError("it is empty")  # Dask might start a cluster of its own.
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise Error(
                f"no dask scheduler answers at {self._address!r} ({cause}): "
                "give the address that `dask scheduler` prints, such as tcp://host:8786"
            ) from None
        self._is_connected = True
        self._wait(lambda: self._thread_count() > 0, CONNECT_SECONDS)
        for worker, answer in self._client.run(self._run, on_error="return").items():
            if isinstance(answer, Exception):
                raise Error(
                    f"the worker at {worker} failed ({answer!r}): give it this Python and dask"
                )
            if answer[0]:
                raise Error(f"the worker at {worker} {answer[0]}")

    def _thread_count(self) -> int:
        """Return how many threads the workers have. They may come and go."""
        if time.monotonic() - self._counted_at > _POLL_SECONDS or not self._threads:
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception:
                raise self._lost() from None
            self._counted_at = time.monotonic()
        return self._threads

    def _lost(self) -> Error:
        return Error(f"the scheduler at {self._address} is gone: start it, and run this again")

    def _wait(self, is_done: Callable[[], bool], patience: float) -> None:
        """Wait until `is_done`, but raise if the cluster has no worker for `patience` seconds."""
        had_worker_at = time.monotonic()
        while not is_done():
            if self._thread_count():
                had_worker_at = time.monotonic()
            elif time.monotonic() - had_worker_at > patience:
                raise Error(
                    f"the cluster has had no worker for {patience} s: "
                    f"start some with `dask worker {self._address}`"
                )
            else:
                time.sleep(_POLL_SECONDS / 10)

    def workers(self, wanted: int) -> int:
        return max(self._thread_count(), 2) if self._is_connected and wanted else 0

    def _sender(self, job: bytes, count: int) -> Callable[[object], Callable[[], object]]:
        # A task's result, unlike scattered data, is made again if its worker dies.
        name, shared = os.urandom(8).hex(), self._client.submit(bytes, job, pure=False)

        def submit(task: object) -> Callable[[], object]:
            sent = self._client.submit(self._run, name, shared, pickle.dumps(task), pure=False)
            return partial(self._result, sent)

        return submit

    def _result(self, future: Any) -> object:
        """Wait for a task's result, which is None if it killed its worker."""
        from distributed import KilledWorker

        answers = []

        def is_done() -> bool:
            with suppress(TimeoutError):
                answers.append(future.result(_POLL_SECONDS))
            return bool(answers)

        try:
            self._wait(is_done, WORKERLESS_SECONDS)
            [(complaint, result)] = answers
        except KilledWorker:
            return None
        except Error:
            raise
        except Exception as error:
            if self._client.status != "running" or future.cancelled():
                raise self._lost() from None
            complaint = f"failed: {error!r}"
        if complaint:
            raise Error(f"a worker {complaint}")
        return pickle.loads(result)

    def _stop(self) -> None:
        if self._is_connected:
            with suppress(Exception):
                if self._client.status == "running":
                    self._client.run(forget_jobs, on_error="ignore")
            with suppress(Exception):
                self._client.close(CONNECT_SECONDS)
        self._is_connected = False
        self._cache.remove(self._probe)
