"""Share out the files that the cache lacks among an executor's workers."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from codenat.executors.cores import MOST_CORES
from codenat.executors.executor import Executor
from codenat.storage.cache import Cache
from codenat.syntax.jobs import Lexed, LexingJob, lex_jobs

_BYTES_A_TASK, _TASKS_A_WORKER = 130_000, 3  # Less is lexed sooner than a process starts.


def _tasks(jobs: Iterable[LexingJob]) -> Iterator[list[LexingJob]]:
    task, size = list[LexingJob](), 0
    for job in jobs:
        task.append(job)
        if (size := size + len(job.content)) >= _BYTES_A_TASK:
            yield task
            task, size = [], 0
    if task:
        yield task


def lex_all(
    jobs: Iterable[LexingJob], cache: Cache, executor: Executor
) -> Iterator[tuple[str, Lexed | None]]:
    """Yield each key with its result. A file that kills its worker costs that file alone."""
    tasks, crashed = _tasks(jobs), []
    ahead = list(islice(tasks, _TASKS_A_WORKER * MOST_CORES))
    wanted = len(ahead) // _TASKS_A_WORKER
    with executor.running():
        for task, results in executor.attempts(lex_jobs, cache, chain(ahead, tasks), wanted):
            crashed += [[job] for job in task if results is None]
            yield from zip((job.key for job in task), results or (), strict=False)
        for [job], results in (
            executor.attempts(lex_jobs, cache, crashed, wanted) if crashed else ()
        ):
            yield job.key, results[0] if results else None
