"""Decide which stored scores still hold after an edit.

The detectors run again on a file if it was edited, if a candidate in it is near its threshold, if
the resolver may now answer it in another way, or if the standing of one of its words has changed.
So the findings are those of a first scan. Any other file keeps its suspects. It keeps its bits too,
unless the count of one of its n-grams has changed by more than `MOST_LAG`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from codenat.arrays import find
from codenat.detect.edited_words import EditedWords, edited_words
from codenat.detect.policy import Policies
from codenat.ngram.batch import Batch, batches
from codenat.ngram.cache_model import by_document, surprisal
from codenat.ngram.differences import GramChanges
from codenat.ngram.lines import Scored
from codenat.pipeline.catalogue import (
    Catalogue,
    FamilyState,
    FileEntry,
    label_of_batch,
    read_scores,
    write_scores,
)
from codenat.pipeline.families import Family
from codenat.pipeline.store import ResultStore
from codenat.semantics.changes.interfaces import (
    InterfaceChange,
    changed_listings,
    interface_change,
)
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Module
from codenat.semantics.trace import ANY, about_module, about_name
from codenat.sources.languages import language_of
from codenat.syntax.stream import Kind, Stream
from codenat.syntax.words import bare

MOST_LAG = 0.25
"""In bits, so a fifth of a count. A line's entropy then lags by less than 0.1 bits."""
MOST_EDITED = 0.1
"""Once this share of a family's tokens has been edited, every file is scored again."""
_MOST_COMPARED = 0.5  # The share of the tokens that the edited files may hold.
_TELLING_RISE = 2.0  # Bits. A name that gains so many has lost what spoke for it.
_BATCHES_A_WORKER = 10


class _Concerns(NamedTuple):
    """What has changed in the files that one batch has read."""

    names: set[str]
    lost_words: set[str]
    misses: Mapping[str, list[str]]  # These two are those of its trace.
    receivers: Mapping[str, list[str]]


def still_valid(
    family: Family, store: ResultStore, former: Catalogue, present: Catalogue, version: str
) -> Catalogue | None:
    """Leave only those of the `former` files in a catalogue whose scores hold in its state.

    Bits that lag too far are worked out anew, and stored under `version`.
    Return None if so much was edited that every file should be scored.
    """
    state = present.state
    if (edits := _edited_modules(family, former.state, state)) is None:
        return None
    removed, added = (
        [module.stream for versions in edits.values() if (module := versions[side])]
        for side in (0, 1)
    )
    grams = GramChanges.of(family.stats, added, removed)
    edited_tokens = former.edited_tokens + grams.edited_tokens
    if edited_tokens > MOST_EDITED * sum(family.stats.lengths.values()):
        return None
    changes = {path: interface_change(*versions) for path, versions in edits.items()}
    concerns = dict(_concerns(store, former, state, changes))
    kinds = Policies(family.streams.snapshot.settings).kinds
    words = edited_words(family.stats, grams, added, removed, kinds)
    entries = {
        path: entry
        for path, entry in present.files.items()
        if entry.batch in concerns and path not in edits
    }
    if edits:
        entries = _checked(_FileCheck(family, store, version, concerns, words, grams), entries)
    return replace(present, edited_tokens=edited_tokens, files=entries)


def _edited_modules(
    family: Family, then: FamilyState, now: FamilyState
) -> dict[str, tuple[Module | None, Module | None]] | None:
    """Return each edited file as it was and as it is, unless they are too many or one is lost."""
    streams, lengths = family.streams, family.stats.lengths
    paths = sorted({path for path, _ in then.keys.items() ^ now.keys.items()})
    room, edits = 2 * _MOST_COMPARED * sum(lengths.values()), {}
    for path in paths:
        old = streams.cached(then.keys[path]) if path in then.keys else "new"
        language = streams.snapshot.languages.get(path) or language_of(path)
        room -= lengths.get(path, 0) + (len(old) if isinstance(old, Stream) else 0)
        if old is None or not language or room < 0:
            return None
        before = Module(path, old, language) if isinstance(old, Stream) else None
        edits[path] = before, family.files.module(path)
    return edits


def _concerns(
    store: ResultStore,
    former: Catalogue,
    state: FamilyState,
    changes: Mapping[str, InterfaceChange],
) -> Iterator[tuple[str, _Concerns]]:
    """Yield the batches to which no answer has changed, but for names that their files spell."""
    answered_anew = set[int]().union(*(change.searches for change in changes.values()))
    if former.state.paths != state.paths:
        answered_anew |= changed_listings(former.state.paths, state.paths)
    shared = np.array(sorted(answered_anew), np.uint64)
    modules = np.array(list(map(about_module, changes)), np.uint64)
    # A batch's list of dependencies would go on naming one that its file no longer imports.
    shrunk = {
        former.files[path].batch
        for path, change in changes.items()
        if change.drops_import and path in former.files
    }
    for batch, entry in former.batches.items():
        if batch in shrunk and (entry.dependencies or entry.unread):
            continue
        if not (trace := store.read(label_of_batch(batch))):
            continue
        questions = trace.arrays["questions"]
        read = list(compress(changes.values(), find(questions, modules) >= 0))
        names = set[str]().union(*(change.names for change in read))
        asked = np.append(shared, np.array(list(map(about_name, names)), np.uint64))
        if not (any(change.is_total for change in read) or (find(questions, asked) >= 0).any()):
            lost_words = set[str]().union(*(change.lost_words for change in read))
            yield (
                batch,
                _Concerns(names, lost_words, trace.facts["misses"], trace.facts["receivers"]),
            )


@dataclass(frozen=True, eq=False)
class _FileCheck:
    """Looks through the files that were not edited. Each worker has a copy."""

    family: Family
    store: ResultStore
    version: str
    concerns: Mapping[str, _Concerns]  # By batch.
    words: EditedWords
    grams: GramChanges

    def valid(self, entries: dict[str, FileEntry]) -> dict[str, FileEntry]:
        """Return those of some files whose suspects still hold, with bits that are near enough."""
        loaded, _ = self.family.streams.load(entries)
        streams = {
            path: stream
            for path, stream in loaded.items()
            if not self._is_affected(path, stream, self.concerns[entries[path].batch])
        }
        changes = self.grams.largest(list(streams.values())).tolist()
        entries = {
            path: entries[path]._replace(lag=entries[path].lag + change)
            for path, change in zip(streams, changes, strict=True)
        }
        lagging = {path: streams[path] for path in streams if entries[path].lag > MOST_LAG}
        current = {path: entry for path, entry in entries.items() if path not in lagging}
        return current | dict(self._with_new_bits(lagging, entries))

    def _is_affected(self, path: str, stream: Stream, concerns: _Concerns) -> bool:
        """Whether a file has a word of which the resolver or the counts now say something else."""
        words, misses = self.words, set(concerns.misses.get(path, ()))
        if ANY in misses and (concerns.names or not words.strengthened.isdisjoint(misses)):
            return True
        if not concerns.lost_words.isdisjoint(map(bare, misses)):
            return True
        if not words.receivers.isdisjoint(concerns.receivers.get(path, ())):
            return True
        key = rules_of(self.family.name).key
        names = set(map(key, concerns.names | words.weakened))
        is_named = names and not names.isdisjoint(map(key, map(bare, stream.words)))
        return bool(is_named) or not words.spellings.isdisjoint(stream.words)

    def _with_new_bits(
        self, streams: Mapping[str, Stream], entries: Mapping[str, FileEntry]
    ) -> Iterator[tuple[str, FileEntry]]:
        """Store the present bits of some files, and yield those whose suspects still hold."""
        if not streams:
            return
        batch = Batch(self.family.stats.counts, [stream.ids for stream in streams.values()])
        all_bits = by_document(batch, surprisal(batch))
        for (path, stream), bits in zip(streams.items(), all_bits, strict=True):
            entry = entries[path]
            if not (old := read_scores(self.store, path, entry.version)):
                continue
            if ((bits - old.bits)[:, stream.kind == Kind.NAME] > _TELLING_RISE).any():
                continue
            scores = old.with_bits(bits)
            if not write_scores(self.store, {path: scores}, self.version):
                total = Scored(stream, scores.bits).total_bits(slice(None))
                totals = entry.totals._replace(bits=total)
                yield path, entry._replace(totals=totals, version=self.version, lag=0.0)


def _checked(check: _FileCheck, entries: dict[str, FileEntry]) -> dict[str, FileEntry]:
    """Share the check of some files out among workers."""
    rows, streams = list(entries.items()), check.family.streams
    tasks = [dict(rows[part]) for part in batches([entry.totals.length for _, entry in rows])]
    workers, valid = streams.workers_for(len(tasks) // _BATCHES_A_WORKER), dict[str, FileEntry]()
    for done, part in enumerate(streams.executor.map(_valid, check, tasks, workers), 1):
        valid |= part
        streams.progress("Comparing", done, len(tasks))
    return valid


def _valid(check: _FileCheck, entries: dict[str, FileEntry]) -> dict[str, FileEntry]:
    valid = check.valid(entries)
    check.store.cache.note_writes()
    return valid
