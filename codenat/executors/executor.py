"""Run a function over tasks. This executor does so in place, and its subclasses in workers."""

import gc
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from codenat.executors.cores import release_memory

_Shared = TypeVar("_Shared")
_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
Work = Callable[[_Shared, _Task], _Result]
"""A top-level function, so that it pickles. It never returns None, and may do a task twice."""

_TASKS_A_WORKER = 4  # Sent ahead, so that one slow task leaves no worker idle.


class _Job(NamedTuple):
    """What the tasks of one `map` have in common, as a worker holds it."""

    name: str
    work: Work[Any, Any, object]
    shared: object


_jobs: dict[int, _Job] = {}  # By thread: its last one.


class Executor:
    """Runs tasks in this process. A subclass that has workers overrides the private methods."""

    def __init__(self) -> None:
        self._is_running = False

    @contextmanager
    def running(self) -> Iterator[None]:
        """Keep the workers for a whole block. Outside one, they last for a single `map`.

        Of nested blocks, the outermost counts.
        """
        if self._is_running:
            yield
            return
        self._is_running = True
        try:
            self._start()
            yield
        finally:
            self._is_running = False
            self._stop()

    def workers(self, wanted: int) -> int:
        """Return how many workers would share work that is worth `wanted` of them.

        That is 0, for work that is done in place, or else at least 2.
        """
        return 0

    def map(
        self,
        work: Work[_Shared, _Task, _Result],
        shared: _Shared,
        tasks: Iterable[_Task],
        wanted: int,
    ) -> Iterator[_Result]:
        """Yield `work(shared, task)` for each task in order, from up to `wanted` workers.

        A task that a worker fails at is done here.
        """
        for task, result in self.attempts(work, shared, tasks, wanted):
            yield work(shared, task) if result is None else result

    def attempts(
        self,
        work: Work[_Shared, _Task, _Result],
        shared: _Shared,
        tasks: Iterable[_Task],
        wanted: int,
    ) -> Iterator[tuple[_Task, _Result | None]]:
        """Yield each task with its result, which is None if its worker died.

        Each worker unpickles `shared` once, and may keep what it works out in it.
        """
        with self.running():
            if not (count := self.workers(wanted)):
                yield from ((task, work(shared, task)) for task in tasks)
                return
            submit = self._sender(pickle.dumps((work, shared), pickle.HIGHEST_PROTOCOL), count)
            waiting: deque[tuple[_Task, Callable[[], Any]]] = deque()
            for task in tasks:
                waiting.append((task, submit(task)))
                while len(waiting) > _TASKS_A_WORKER * self.workers(count):
                    yield waiting[0][0], waiting.popleft()[1]()
            while waiting:
                yield waiting[0][0], waiting.popleft()[1]()

    def _sender(self, job: bytes, count: int) -> Callable[[object], Callable[[], object]]:
        """Return a function that has a worker `perform` the job on a task.

        What that returns waits for the result, which is None if the worker was lost.
        """
        raise NotImplementedError

    def _start(self) -> None:
        """Get ready, if that cannot wait for the first task."""

    def _stop(self) -> None:
        """Let go of the workers."""


def perform(name: str, job: bytes, task: object) -> object:
    """Do one task, in a worker. Each thread unpickles a job once, and then knows it by name."""
    thread = threading.get_ident()
    current = _jobs.get(thread)
    if not current or current.name != name:
        _jobs.pop(thread, None)
        del current  # The old job's memory is freed before the new one is read.
        gc.collect()
        release_memory()
        _jobs[thread] = current = _Job(name, *pickle.loads(job))
    return current.work(current.shared, task)


def forget_jobs() -> None:
    """Free the memory of a worker that outlives the run."""
    _jobs.clear()
