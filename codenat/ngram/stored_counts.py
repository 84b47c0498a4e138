"""The counts of a snapshot: stored tables, corrected for the files that differ from them.

A base holds a whole snapshot. In a large project a stored patch may follow it, so that a pull
costs what it changed and not what the project holds.
"""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from codenat.executors.cores import release_memory
from codenat.ngram.recount import count_files
from codenat.ngram.stats import RepositoryStats
from codenat.sources.languages import languages
from codenat.storage.cache import Record, digest
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream, token_id

_MOST_DRIFT = 0.25  # Of the base. Past that, a new one is cheaper.
MOST_UNSTORED = 100_000  # Tokens. Until a correction is stored, every run counts it anew.
SAMPLE_TOKENS = 32_000
_LONGEST_SAMPLED = SAMPLE_TOKENS // 4


class _Layers(NamedTuple):
    """Statistics, and the streams that they count."""

    stats: RepositoryStats
    copies: dict[str, int]  # By a stream's key: how many files have that content,
    lengths: dict[str, int]  # and how many tokens it has.

    def plus(self, record: Record) -> "_Layers":
        """Add a stored layer."""
        facts = record.facts
        return _Layers(self.stats.with_layer(record.arrays), facts["copies"], facts["lengths"])

    def record(self) -> Record:
        """Return the last layer, as it is stored."""
        lengths = {key: self.lengths[key] for key in self.copies}
        return Record({"copies": self.copies, "lengths": lengths}, self.stats.last_layer())


def load_stats(streams: Streams, family: str, series: str) -> RepositoryStats:
    """Return the statistics of one language family, counting only what the cache lacks.

    `series` names a series of snapshots that resemble each other, and so share a base. Stored or
    not, the counts are the same.
    """
    language = languages()[family]
    name = digest("counts", series, family)
    keys = {
        path: key for path in streams.family(family) if isinstance(key := streams.key(path), str)
    }
    nothing = _Layers(RepositoryStats(language), {}, {})
    stored = streams.cache.read(name)
    base = stored and nothing.plus(stored)
    if not (base and (now := _from_base(streams, base, name, keys))):
        del stored, base
        base = now = _recounted(streams, nothing, keys, name)
    lengths = {path: now.lengths[key] for path, key in keys.items() if key in now.copies}
    return replace(now.stats, lengths=lengths, base=digest(*base.copies))


def _recounted(
    streams: Streams, nothing: _Layers, keys: dict[str, str], name: str | None
) -> _Layers:
    """Count all files anew, and store that as the base if there is a `name`.

    The stored copy is the one to go on with: it is mapped, and so shared with the workers.
    """
    with streams.executor.running():
        if not (lengths := streams.lengths(keys)[0]):
            return nothing
        stats = count_files(streams, nothing.stats.language, lengths)
    copies = Counter(keys[path] for path in lengths)
    counted = _Layers(stats, dict(copies), {keys[path]: size for path, size in lengths.items()})
    if not (name and streams.cache.write(name, counted.record())):
        return counted
    del stats, counted
    release_memory()
    stored = streams.cache.read(name)
    if stored and stored.facts["copies"] == copies:  # Or else another run has replaced it.
        return nothing.plus(stored)
    return _recounted(streams, nothing, keys, None)


def _from_base(streams: Streams, base: _Layers, name: str, keys: dict[str, str]) -> _Layers | None:
    """Bring a base up to date, through its patch if it has one. Return None if it is too old."""
    drift = _MOST_DRIFT * sum(base.lengths.values())
    if drift <= MOST_UNSTORED:
        return _corrected(streams, base, keys, drift)
    name = digest(name, repr(base.copies))
    patch = streams.cache.read(name)
    for layers in [base.plus(patch), base] if patch else [base]:
        if now := _corrected(streams, layers, keys, MOST_UNSTORED):
            return now
    if now := _corrected(streams, base, keys, drift):
        streams.cache.write(name, now.record())
    return now


def _corrected(streams: Streams, old: _Layers, keys: dict[str, str], most: float) -> _Layers | None:
    """Add a layer for the files that have come and gone. `keys` has today's, by path.

    Return None if that would mean counting more than `most` tokens, or a stream that is lost.
    """
    new, _ = streams.lengths(path for path, key in keys.items() if key not in old.lengths)
    lengths = old.lengths | {keys[path]: size for path, size in new.items()}
    now, then = Counter(key for key in keys.values() if key in lengths), Counter(old.copies)
    come, gone = (list(difference.elements()) for difference in (now - then, then - now))
    if sum(lengths[key] for key in come + gone) > most:
        return None
    added, removed = (
        [stream for key in change if isinstance(stream := streams.cached(key), Stream)]
        for change in (come, gone)
    )
    if len(added + removed) < len(come + gone):
        return None  # The cache has let go of a version that must be forgotten.
    streams.progress("Counting", 0, 1)
    return _Layers(old.stats.changed(added, removed), dict(now), lengths)


def sample_of(lengths: dict[str, int]) -> list[str]:
    """Choose the files that say what is usual for each type of line: all, in a small project.

    A fixed sample makes a line's z the same whichever paths are scanned, at a bounded cost.
    """
    # By a hash of the path, and long files last.
    shuffled = sorted(lengths, key=lambda path: (lengths[path] > _LONGEST_SAMPLED, token_id(path)))
    chosen, tokens = [], 0
    for path in shuffled:
        if tokens < SAMPLE_TOKENS:
            chosen.append(path)
            tokens += lengths[path]
    return sorted(chosen)
