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
    corpus: Streams

    @property
    def stats(self) -> RepositoryStats: ...


def _indexes(stats: RepositoryStats, name: str) -> dict[str, KeyIndex]:
    """Return them by their names in the cache, which tell those of another base apart."""
    counts, facts = stats.counts.tables[0], stats.facts.tables[0]
    every = enumerate([*reversed(counts.grams), counts.numbers, facts.numbers])
    return {
        digest(name, stats.base, str(n)): each for n, each in every if len(each) >= _FEWEST_KEYS
    }


def _store(shared: tuple[Counted, str], own: str) -> bool:
    counted, name = shared
    index = _indexes(counted.stats, name).get(own)
    return bool(index and counted.corpus.cache.write(own, Record({}, index.hash_table())))


@contextmanager
def stored_hashes(counted: Counted, workers: int) -> Iterator[str]:
    """Yield the name to `adopt_hashes` by. They are larger than they are slow to build again."""
    corpus, name = counted.corpus, os.urandom(16).hex()
    names = list(_indexes(counted.stats, name)) if corpus.executor.workers(workers) else []
    try:
        list(corpus.executor.map(_store, (counted, name), names, workers))
        yield name
    finally:
        for each in names:
            corpus.cache.remove(each)


def adopt_hashes(stats: RepositoryStats, cache: Cache, name: str) -> None:
    for own, index in _indexes(stats, name).items():
        if record := cache.read(own):
            index.adopt(record.arrays)
