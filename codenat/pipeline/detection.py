"""The detect stage: share a family's files out in batches, to be scored and searched for slips.

What the store holds of an earlier scan is used as far as it still holds, which `reuse.py` decides.
"""

import gc
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace

from codenat.executors.cores import release_memory
from codenat.ngram.batch import batches
from codenat.ngram.shared_indexes import adopt_hashes, stored_hashes
from codenat.ngram.stats import RepositoryStats
from codenat.pipeline.batches import BatchResult, BatchScorer, FileScores
from codenat.pipeline.catalogue import (
    BatchEntry,
    Catalogue,
    FamilyState,
    FileEntry,
    label_of_batch,
    label_of_file,
    write_scores,
)
from codenat.pipeline.families import Family, Names
from codenat.pipeline.parsing import Parsed
from codenat.pipeline.scores import FamilyScores
from codenat.pipeline.store import ResultStore
from codenat.semantics.dependencies import Dependencies
from codenat.semantics.language_rules import rules_of
from codenat.sources.omissions import Skipped
from codenat.storage.cache import Record

NEAR_THRESHOLD = -1.5
"""From this margin up, any edit of the family may make a candidate a finding, or change one."""
_BATCHES_A_WORKER = 2
_NEVER_IMPORTED = (".html", ".json", ".sarif", ".md", ".txt", ".svg", ".log")
"""Such a file, as a report is, bears on a scan only by making its folder exist."""


def stored_scores(parsed: Parsed, family: str, store: ResultStore) -> FamilyScores | None:
    """Return the scores that `detect` has stored, if no file needs any work."""
    if family in parsed.earlier or not (catalogue := Catalogue.read(store)):
        return None
    if catalogue.state != _state_of(parsed, family):
        return None
    if _trusted(parsed, family, store, catalogue).keys() != catalogue.files.keys():
        return None
    focus = dict.fromkeys(catalogue.files)
    scorer = BatchScorer(Family(parsed.streams, family, parsed.options), focus)
    return FamilyScores(scorer, store, catalogue)


def detect(
    parsed: Parsed, stats: RepositoryStats, names: Names, store: ResultStore
) -> FamilyScores:
    """Score the files of a family that are in the focus, and run the detectors on them."""
    streams = parsed.streams
    family = Family(streams, stats.language.family, parsed.options, (stats, names.files))
    scorer, version = BatchScorer(family, names.focus, names.stale), os.urandom(8).hex()
    former = Catalogue.read(store)
    kept = _kept(parsed, scorer, store, former, version)
    paths = [path for path in stats.lengths if path in names.focus and path not in kept.files]
    scores = _with_scored(kept, paths, _ScoringJob(scorer, store, version))
    # A failure may not happen next time, so only a complete scan is found again.
    is_complete = not (scores.unstored or scores.failed or streams.has_failures)
    if is_complete and scores.catalogue != former and scores.catalogue.files:
        scores.catalogue.write(store, former)
    return scores


def _state_of(parsed: Parsed, family: str) -> FamilyState:
    streams, paths = parsed.streams, list(parsed.streams.snapshot.tree.paths)
    if rules_of(family).imports != "path":
        folders = (p[: p.rfind("/") + 1] if p.endswith(_NEVER_IMPORTED) else p for p in paths)
        paths = sorted(set(folders) - {""})
    return FamilyState({path: str(streams.key(path)) for path in streams.family(family)}, paths)


def _trusted(
    parsed: Parsed, family: str, store: ResultStore, catalogue: Catalogue
) -> dict[str, FileEntry]:
    """Return the files of a catalogue whose scores are there, and may be used in its state.

    Each manifest and each dependency that was looked at must give the same answer again.
    """
    streams, checkout, state = parsed.streams, parsed.options.checkout, catalogue.state.name
    dependencies = checkout and Dependencies(checkout, family, streams.cache)
    if dependencies and not dependencies.is_unchanged(catalogue.observed):
        return {}
    tree = streams.snapshot.tree
    present = set(tree.paths)
    current = {
        name
        for name, batch in catalogue.batches.items()
        if batch.contents.keys() <= present
        if all(str(tree.blob(path)) == then for path, then in batch.contents.items())
    }

    def is_near(path: str, entry: FileEntry) -> bool:
        return entry.totals.margin(path in parsed.new) >= NEAR_THRESHOLD

    return {
        path: entry
        for path, entry in catalogue.files.items()
        if entry.batch in current and store.has(label_of_file(path))
        if entry.state == state or (entry.state and not is_near(path, entry))
    }


def _kept(
    parsed: Parsed, scorer: BatchScorer, store: ResultStore, former: Catalogue | None, version: str
) -> Catalogue:
    """Return the catalogue of the present state, with those stored files that need no scoring."""
    family = scorer.family
    nothing = Catalogue(
        _state_of(parsed, family.name) if store.key else FamilyState({}, []), version
    )
    if not former:
        return nothing
    present, left_behind = replace(former, state=nothing.state), {use.path for use in scorer.stale}
    files = {
        path: entry
        for path, entry in _trusted(parsed, family.name, store, present).items()
        if path in scorer.focus and path not in left_behind
    }
    kept: Catalogue | None = replace(present, files=files)
    if not family.may_lag:
        # Other batches would round the figures in another way, so all or nothing is kept.
        return former if kept == former else nothing
    if kept and files and former.state != present.state:
        from codenat.pipeline.reuse import still_valid

        kept = still_valid(family, store, former, kept, version)
    return kept if kept and kept.files else nothing


@dataclass
class _ScoringJob:
    """What each worker is given once, for all of its batches."""

    scorer: BatchScorer
    store: ResultStore
    version: str
    hashes: str = ""  # Names the hash tables over the counts, until the worker has mapped them.


def _with_scored(kept: Catalogue, paths: list[str], job: _ScoringJob) -> FamilyScores:
    """Score some files, and add them to a catalogue."""
    family, state = job.scorer.family, kept.state.name
    streams, left_behind = family.streams, {use.path for use in job.scorer.stale}
    tasks = [paths[part] for part in batches([family.stats.lengths[path] for path in paths])]
    files, all_batches, observed = dict(kept.files), dict(kept.batches), set(kept.observed)
    failed, unstored = list[Skipped](), dict[str, FileScores]()
    for batch, result in _score_all(job, tasks):
        for path, totals in result.totals.items():
            files[path] = FileEntry(totals, job.version, batch, state * (path not in left_behind))
        reads = result.reads
        contents = {path: str(streams.snapshot.tree.blob(path)) for path in reads.contents}
        all_batches[batch] = BatchEntry(contents, reads.dependencies, reads.unread)
        observed.update(reads.observed)
        failed += [Skipped(path, f"scoring failed on it ({why})") for path, why in result.failures]
        unstored |= result.scores
        streams.progress("Scoring", len(files) - len(kept.files), len(paths))
    catalogue = replace(
        kept,
        files={path: files[path] for path in family.stats.lengths if path in files},
        batches={entry.batch: all_batches[entry.batch] for entry in files.values()},
        observed=sorted(observed),
    )
    return FamilyScores(job.scorer, job.store, catalogue, failed, unstored)


def _score_all(job: _ScoringJob, tasks: list[list[str]]) -> Iterator[tuple[str, BatchResult]]:
    """Yield the name and the result of each batch. Workers score them, if there are enough."""
    if not tasks:
        return
    family, streams = job.scorer.family, job.scorer.family.streams
    streams.progress("Scoring", 0, sum(map(len, tasks)))
    workers = streams.workers_for(len(tasks) // _BATCHES_A_WORKER)
    if streams.executor.workers(workers):
        family.files.prepare()  # Or else each worker would build the index of names.
        release_memory()
    with stored_hashes(family, workers) as hashes:
        job = replace(job, hashes=hashes)
        yield from streams.executor.map(_score_and_store, job, enumerate(tasks), workers)


def _score_and_store(job: _ScoringJob, task: tuple[int, list[str]]) -> tuple[str, BatchResult]:
    """Score a numbered batch, and put its scores and its trace in the store if that takes them."""
    (number, paths), store = task, job.store
    if job.hashes:
        adopt_hashes(job.scorer.family.stats, store.cache, job.hashes)
        job.hashes = ""
    batch, result = f"{job.version} {number}", job.scorer.score(paths)
    questions, _, misses, receivers, *_ = result.reads
    trace = Record({"misses": misses, "receivers": receivers}, {"questions": questions})
    store.write(label_of_batch(batch), trace)
    result = result._replace(scores=write_scores(store, result.scores, job.version))
    store.cache.note_writes()
    if number:
        gc.collect(0)  # A semantic model is full of cycles, and our commands run no collector.
    return batch, result
