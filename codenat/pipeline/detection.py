"""The detect stage: share a family's files out in batches, to be scored and searched for slips."""

import gc
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace

from codenat.executors.cores import release_memory
from codenat.ngram.batch import batches
from codenat.ngram.shared_indexes import adopt_hashes, stored_hashes
from codenat.ngram.stats import RepositoryStats
from codenat.pipeline.batches import BatchResult, BatchScorer, BatchScores, Totals
from codenat.pipeline.families import Family, Names
from codenat.pipeline.parsing import Parsed
from codenat.pipeline.scores import FamilyScores, batch_label
from codenat.pipeline.store import ResultStore
from codenat.semantics.dependencies import Dependencies, Observation
from codenat.sources.omissions import Skipped
from codenat.storage.cache import Record

_SUMMARY = "summary"
"""The label of the record that lists a family's stored batches. It is written last."""


def detect(
    parsed: Parsed, stats: RepositoryStats, names: Names, store: ResultStore
) -> FamilyScores:
    """Score the files of a family that are in the focus, and run every detector on them."""
    streams = parsed.streams
    family = Family(streams, stats.language.family, parsed.options, (stats, names.files))
    scorer = BatchScorer(family, names.focus, names.stale)
    if not (paths := [path for path in stats.lengths if path in names.focus]):
        return FamilyScores(scorer, store, [], {})
    tasks = [paths[part] for part in batches([stats.lengths[path] for path in paths])]
    # Two runs on one snapshot may see different dependencies, and must not mix their batches.
    batch_store = store.depending_on(os.urandom(16).hex())

    totals: dict[str, Totals] = {}
    failed: list[Skipped] = []
    unstored: dict[int, BatchScores] = {}
    texts, observed, dependencies = set[str](), set[Observation](), set[str]()
    unread = set[str]()
    streams.progress("Scoring", 0, len(paths))
    for number, result in enumerate(_score_all(scorer, batch_store, tasks)):
        totals |= result.totals
        failed += [Skipped(path, f"scoring failed on it ({why})") for path, why in result.failures]
        if result.scores:
            unstored[number] = result.scores
        texts.update(result.reads.texts)
        observed.update(result.reads.observed)
        dependencies.update(result.reads.dependencies)
        unread.update(result.reads.unread)
        streams.progress("Scoring", len(totals), len(paths))

    # A failure may not happen next time, so only a complete scan is found again.
    if store.key and not unstored and len(totals) == len(paths) and not streams.has_failures:
        summary = {
            "key": batch_store.key,
            "batches": tasks,
            "totals": totals,
            "dependencies": sorted(dependencies),
            "unread": sorted(unread),
            "texts": {path: str(streams.snapshot.tree.blob(path)) for path in texts},
            "observed": sorted(observed),
        }
        store.write(_SUMMARY, Record(summary, {}))
    return FamilyScores(
        scorer, batch_store, tasks, totals, sorted(dependencies), sorted(unread), failed, unstored
    )


def stored_scores(parsed: Parsed, family: str, store: ResultStore) -> FamilyScores | None:
    """Return the scores that `detect` has stored, if all that it looked at is as it was."""
    if not (record := store.read(_SUMMARY)):
        return None
    summary, streams, checkout = record.facts, parsed.streams, parsed.options.checkout
    is_current = (
        all(
            str(streams.snapshot.tree.blob(path)) == blob for path, blob in summary["texts"].items()
        )
        and all(store.has(batch_label(number)) for number in range(len(summary["batches"])))
        and (
            not checkout
            or Dependencies(checkout, family, streams.cache).is_unchanged(summary["observed"])
        )
    )
    if not is_current:
        return None
    totals = {path: Totals(*sums) for path, sums in summary["totals"].items()}
    scorer = BatchScorer(Family(streams, family, parsed.options), dict.fromkeys(totals))
    batch_store = replace(store, key=summary["key"])
    return FamilyScores(
        scorer, batch_store, summary["batches"], totals, summary["dependencies"], summary["unread"]
    )


@dataclass
class _ScoringJob:
    """What each worker is given once, for all of its batches."""

    scorer: BatchScorer
    store: ResultStore
    hashes: str  # Names the hash tables over the counts, until the worker has mapped them.


def _score_all(
    scorer: BatchScorer, store: ResultStore, tasks: list[list[str]]
) -> Iterator[BatchResult]:
    """Yield the result of each batch, in order. Workers score them, if there are enough."""
    family, streams = scorer.family, scorer.family.streams
    workers = streams.workers_for(len(tasks))
    if streams.executor.workers(workers):
        family.files.prepare()  # Or else each worker would build the index of names.
        release_memory()
    with stored_hashes(family, workers) as hashes:
        job = _ScoringJob(scorer, store, hashes)
        yield from streams.executor.map(_score_and_store, job, enumerate(tasks), workers)


def _score_and_store(job: _ScoringJob, task: tuple[int, list[str]]) -> BatchResult:
    """Score a numbered batch, and put its scores in the store if that takes them."""
    (number, paths), cache = task, job.store.cache
    if job.hashes:
        adopt_hashes(job.scorer.family.stats, cache, job.hashes)
        job.hashes = ""
    result = job.scorer.score(paths)
    if result.scores and job.store.write(batch_label(number), result.scores.record):
        result = result._replace(scores=None)
    cache.note_writes()
    if number:
        gc.collect(0)  # A semantic model is full of cycles, and our commands run no collector.
    return result
