"""Run a function over tasks. This executor does so in place, and its subclasses in workers."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_Shared = TypeVar("_Shared")
_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
Work = Callable[[_Shared, _Task], _Result]
"""A module's function. It never returns None, and may be run twice on one task."""

_TASKS_A_WORKER = 4  # Sent ahead, so that one slow task leaves no worker idle.
_jobs: dict[int, tuple[str, Any, Any]] = {}  # By thread: the last one's name, work and shared part.


class Executor:
    def __init__(self) -> None:
        self._is_running = False

    @contextmanager
    def running(self) -> Iterator[None]:
        """Workers last as long as the outermost such block or, outside one, a single `map`."""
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
        """Return how many would share work that is worth starting so many for: 0, or 2 and more."""
        return 0

    def map(
        self,
        work: Work[_Shared, _Task, _Result],
        shared: _Shared,
        tasks: Iterable[_Task],
        wanted: int,
    ) -> Iterator[_Result]:
        """Yield the results in order. What a worker fails at is done here."""
        for task, result in self.attempts(work, shared, tasks, wanted):
            yield work(shared, task) if result is None else result

    def attempts(
        self,
        work: Work[_Shared, _Task, _Result],
        shared: _Shared,
        tasks: Iterable[_Task],
        wanted: int,
    ) -> Iterator[tuple[_Task, _Result | None]]:
        """Yield each task with its result, which is None if it cost a worker its life.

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
    """A worker's side. Each of its threads keeps the last job, by name."""
    own = _jobs.get(thread := threading.get_ident())
    if not own or own[0] != name:
        _jobs.pop(thread, None)
        del own
        work, shared = pickle.loads(job)
        _jobs[thread] = own = name, work, shared
    return own[1](own[2], task)


def forget_jobs() -> None:
    """Free a worker that outlives the run."""
    _jobs.clear()
