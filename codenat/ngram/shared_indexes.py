"""Hash tables over the largest counts, built once and then mapped by every worker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from codenat.arrays import KeyIndex
from codenat.ngram.stats import RepositoryStats
from codenat.storage.cache import Cache, Record, digest
from codenat.syntax.loader import Streams

_FEWEST_KEYS = 50_000  # A worker sooner hashes fewer by itself.


class Counted(Protocol):
    """Something that is sent to workers, and loads the same statistics in each."""

    streams: Streams

    @property
    def stats(self) -> RepositoryStats:
        """The statistics whose indexes are shared."""


def _indexes(stats: RepositoryStats, name: str) -> dict[str, KeyIndex]:
    """Return the large indexes of the base, by names in the cache that no other base has."""
    counts, facts = stats.counts.tables[0], stats.facts.tables[0]
    indexes = [*reversed(counts.grams), counts.numbers, facts.numbers]
    return {
        digest(name, stats.base, str(number)): index
        for number, index in enumerate(indexes)
        if len(index) >= _FEWEST_KEYS
    }


def _store(shared: tuple[Counted, str], index_name: str) -> bool:
    """Build one index's hash table, and return whether it could be written to the cache."""
    counted, name = shared
    index = _indexes(counted.stats, name).get(index_name)
    return bool(index and counted.streams.cache.write(index_name, Record({}, index.hash_table())))


@contextmanager
def stored_hashes(counted: Counted, workers: int) -> Iterator[str]:
    """Have the workers build and store the hash tables, and yield the name to adopt them by.

    They are removed afterwards, since they are large and do not take long to build.
    """
    streams, name = counted.streams, os.urandom(16).hex()
    names = list(_indexes(counted.stats, name)) if streams.executor.workers(workers) else []
    try:
        list(streams.executor.map(_store, (counted, name), names, workers))
        yield name
    finally:
        for index_name in names:
            streams.cache.remove(index_name)


def adopt_hashes(stats: RepositoryStats, cache: Cache, name: str) -> None:
    """Make the indexes of the statistics use the hash tables stored under that name, if any."""
    for index_name, index in _indexes(stats, name).items():
        if record := cache.read(index_name):
            index.adopt(record.arrays)
