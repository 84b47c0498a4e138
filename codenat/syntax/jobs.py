"""Lex the files that the cache lacks, shared out among an executor's workers, and store them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from codenat.executors.cores import MOST_CORES
from codenat.executors.executor import Executor
from codenat.sources.content import code_to_read
from codenat.sources.documents import Document
from codenat.sources.languages import Language, language_of_script
from codenat.storage.cache import Cache, Record
from codenat.syntax.lexer import lex_file
from codenat.syntax.limits import Refusal
from codenat.syntax.stream import Kind, Stream

_BYTES_A_TASK, _TASKS_A_WORKER = 130_000, 3  # Less is lexed sooner than a process starts.
_UNPARSED_SHARE, _PROSE_SHARE, _FEWEST_WORDS = 0.2, 0.5, 20


class LexingJob(NamedTuple):
    """One file to lex, with all that a worker needs for it."""

    key: str  # In the cache.
    language: Language
    vouched_for: bool
    content: bytes


class LexingResult(NamedTuple):
    """What a worker answers for one file. The stream itself goes into the cache."""

    length: int | str  # In tokens, or else why the file has no stream.
    unstored: Record | None  # If the cache would not take it.


def lex_jobs(cache: Cache, jobs: list[LexingJob]) -> list[LexingResult | None]:
    """Lex some files into the cache. None stands for one on which the lexer failed."""
    results = [_lex_and_store(cache, job) for job in jobs]
    cache.note_writes()
    return results


def _lex_and_store(cache: Cache, job: LexingJob) -> LexingResult | None:
    try:
        record = lex_job(job)
    except Exception:
        return None
    length = record.facts.get("skipped") or len(record.arrays["word"])
    return LexingResult(length, None if cache.write(job.key, record) else record)


def lex_job(job: LexingJob) -> Record:
    """Return a stream's record, or one whose only fact is why the file is `skipped`."""
    document, language = Document(job.content), job.language
    if isinstance(code := code_to_read(document.text, language, job.vouched_for), str):
        return Record({"skipped": code}, {})
    try:
        stream = lex_file(code, language)
    except Refusal as refusal:
        return Record({"skipped": refusal.reason}, {})
    if not job.vouched_for and (other := _other_content(stream, code.text)):
        return Record({"skipped": f"not {code.language.name} but {other}"}, {})
    return replace(stream, misread=document.is_misread).to_record()


def _other_content(stream: Stream, text: str) -> str | None:
    """Say what a text is that does not parse, or return None if it may be code with a typo."""
    if not stream.unparsed.any():
        return None
    is_unparsed = stream.unparsed.mean() >= _UNPARSED_SHARE
    if is_unparsed and text.startswith("#!") and not language_of_script(text):
        return "a script for another program"
    is_name = stream.kind == Kind.NAME
    in_runs = np.count_nonzero(is_name[2:] & is_name[1:-1] & is_name[:-2])
    share = _UNPARSED_SHARE if is_unparsed else _PROSE_SHARE
    return "prose" if in_runs > max(share * len(stream), _FEWEST_WORDS) else None


def _tasks(jobs: Iterable[LexingJob]) -> Iterator[list[LexingJob]]:
    """Group the jobs into tasks of about equal size."""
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
) -> Iterator[tuple[str, LexingResult | None]]:
    """Lex files on workers, and yield each job's key with its result.

    If a worker dies, each file of its task is tried alone, so that only the culprit is lost.
    """
    tasks, crashed = _tasks(jobs), []
    ahead = list(islice(tasks, _TASKS_A_WORKER * MOST_CORES))
    wanted = len(ahead) // _TASKS_A_WORKER
    with executor.running():
        for task, results in executor.attempts(lex_jobs, cache, chain(ahead, tasks), wanted):
            if results is None:
                crashed += [[job] for job in task]
            else:
                yield from zip((job.key for job in task), results, strict=True)
        if crashed:
            for [job], results in executor.attempts(lex_jobs, cache, crashed, wanted):
                yield job.key, results[0] if results else None
