"""Count the n-grams of a text that is too large to sort at once.

A shard holds the grams that begin with the tokens of one range. Shards in order of range, laid
end to end, are the levels of the whole trie.
"""

import os
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from codenat.arrays import Hashes, Ints, distinct, gaps, run_starts
from codenat.executors.executor import Executor
from codenat.executors.progress import Progress
from codenat.ngram.grams import TOKEN_BITS, sorted_keys
from codenat.ngram.table import ORDER, Table, Tally
from codenat.storage.cache import Cache, Record

_SHARDS_A_WORKER = 2
SHARD_TOKENS, _MOST_SHARDS = 150_000, 100
"""A small one is sorted in the processor's cache, but each has to look through the whole text."""


class Numbered(NamedTuple):
    """A text with no more than counting needs. The fields are as in `Text`; a boundary is 0."""

    vocabulary: Hashes
    token: Ints
    starts: Ints


class _SharedText:
    """A text that is pickled as its name alone, so that workers read it from the cache."""

    def __init__(self, cache: Cache, text: Numbered) -> None:
        self.cache, self.name, self.text = cache, os.urandom(16).hex(), text

    def __getstate__(self) -> dict[str, object]:
        return {"cache": self.cache, "name": self.name}

    @cached_property
    def text(self) -> Numbered:
        record = self.cache.read(self.name)
        assert record
        return Numbered(**record.arrays)


class _ShardLevel(NamedTuple):
    """A shard's grams of one length. They, and their prefixes, are numbered within the shard."""

    keys: Ints
    tally: Tally


def sharded_table(text: Numbered, cache: Cache, executor: Executor, progress: Progress) -> Table:
    """Count a text's n-grams, shard by shard, in workers if there are enough shards."""
    sizes = np.zeros(len(text.vocabulary), np.int64)
    np.add.at(sizes, text.token, 1)
    np.cumsum(sizes, out=sizes)
    shard = sizes // max(SHARD_TOKENS, len(text.token) // _MOST_SHARDS)
    edges = [*np.flatnonzero(run_starts(shard)).tolist(), len(sizes)]
    spans, shared = list(pairwise(edges)), _SharedText(cache, text)
    wanted = len(spans) // _SHARDS_A_WORKER
    is_shared = executor.workers(wanted) and cache.write(shared.name, Record({}, text._asdict()))

    def shards() -> Iterable[list[_ShardLevel]]:
        for done, levels in enumerate(executor.map(_shard, shared, spans, wanted * is_shared), 1):
            progress("Counting n-grams", done, len(spans))
            yield levels

    try:
        return _joined(text, shards())
    finally:
        cache.remove(shared.name)


def _shard(shared: _SharedText, span: tuple[int, int]) -> list[_ShardLevel]:
    """Count the grams whose first token's number lies in the span, from unigrams up."""
    vocabulary, token, starts = shared.text
    at = np.flatnonzero((token >= span[0]) & (token < span[1]))
    document = starts.searchsorted(at, "right")
    room = starts[document] - at  # The tokens from there to the document's end.
    before = np.where(at > starts[document - 1], token[at - 1], -1)
    rows: Ints = np.arange(len(at), dtype=np.int32)
    gram, levels = np.zeros(len(at), np.int32), list[_ShardLevel]()
    for length in range(1, ORDER + 1):
        fits = room[rows] >= length
        rows, last = rows[fits], token[at[rows[fits]] + length - 1]
        keys, rows = sorted_keys(gram[fits], last, rows, len(vocabulary), len(at))
        first = np.flatnonzero(is_first := run_starts(keys))
        gram, keys = np.cumsum(is_first, dtype=np.int32) - 1, keys[first]
        if levels:
            shorter = levels[-1].tally.followers
            shorter[:] = np.bincount(keys >> TOKEN_BITS, minlength=len(shorter))
        followers, precursors = np.zeros((2, len(first) * (length < ORDER)), np.int32)
        if length < ORDER:
            pairs = (gram.astype(np.int64) << TOKEN_BITS | before[rows])[before[rows] >= 0]
            precursors[:] = np.bincount(distinct(pairs) >> TOKEN_BITS, minlength=len(first))
        frequency = gaps(first, len(rows)).astype(np.int32)
        levels.append(_ShardLevel(keys, Tally(frequency, followers, precursors)))
    return levels


def _joined(text: Numbered, shards: Iterable[list[_ShardLevel]]) -> Table:
    """Lay the shards end to end. A bytearray grows in place, so the table is never held twice."""
    keys = [bytearray() for _ in range(ORDER)]
    tallies = [[bytearray() for _ in Tally._fields] for _ in range(ORDER)]
    for shard in shards:
        earlier = [0, *(len(level_keys) // np.int64().itemsize for level_keys in keys)]
        for level, joined_keys, columns, prefixes in zip(
            shard, keys, tallies, earlier, strict=False
        ):
            joined_keys += (level.keys + (prefixes << TOKEN_BITS)).data
            for column, values in zip(columns, level.tally, strict=True):
                column += values.data
    words, tokens = len(text.vocabulary), len(text.token) - len(text.starts) + 1
    table_tallies = [Tally(*np.array([[tokens, 0], [words, 0], [words, 0]], np.int32))]
    for columns in tallies:
        for column in columns:
            column += np.int32(0).tobytes()
        table_tallies.append(Tally(*(np.frombuffer(column, np.int32) for column in columns)))
    table_tallies[1].frequency[0] //= (
        2  # Either way of reading meets one of a document's two boundaries.
    )
    levels = [np.frombuffer(level_keys, np.int64) for level_keys in keys]
    return Table(text.vocabulary, [np.zeros(1, np.int64), *levels], table_tallies)
