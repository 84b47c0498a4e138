"""Count a whole family of files from nothing, batch by batch, so that memory stays bounded."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Hashes, Ints, distinct, find, gaps, run_starts
from codenat.errors import Error
from codenat.ngram import shards
from codenat.ngram.batch import batches
from codenat.ngram.facts import all_facts
from codenat.ngram.grams import BOUNDARY
from codenat.ngram.small_counts import packed
from codenat.ngram.spellings import Spellings
from codenat.ngram.stats import RepositoryStats
from codenat.ngram.table import ORDER, Counts, Table, Tally
from codenat.sources.languages import Language
from codenat.syntax.loader import Streams
from codenat.syntax.structure import AnalysedBatch

_BATCHES_A_WORKER = 4
_UNMERGED_FACTS = 4_000_000
_SHORTEST_PACKED = 3  # Tokens. Most lookups of shorter grams find a large count.


class _BatchContent(NamedTuple):
    """The tokens, spellings and facts of a batch of files."""

    text: shards.Numbered
    spellings: Sequence[str]
    facts: Hashes  # Ascending,
    counts: Ints  # and how often each is stated.


def _summed(keys: Hashes, counts: Ints) -> tuple[Hashes, Ints]:
    """Return the distinct keys in order, and the sum of the counts of each."""
    order = keys.argsort()
    first = np.flatnonzero(run_starts(keys[order]))
    return keys[order[first]], np.add.reduceat(counts[order], first, dtype=np.int32)


def _read_batch(shared: tuple[Streams, Language], paths: list[str]) -> _BatchContent:
    source, language = shared
    streams, skipped = source.load(paths)
    if skipped:
        raise Error(f"{skipped[0].path} is {skipped[0].reason}: run the command again")
    code = AnalysedBatch(list(streams.values()), language)
    facts = np.sort(all_facts(code))
    first = np.flatnonzero(run_starts(facts))
    word = code.word.astype(np.min_scalar_type(len(code.words.ids)))
    text = shards.Numbered(code.words.ids, word, code.starts)
    return _BatchContent(
        text, code.words.spellings[1:], facts[first], gaps(first, len(facts)).astype(np.int32)
    )


def count_files(
    streams: Streams, language: Language, lengths: Mapping[str, int]
) -> RepositoryStats:
    """Return what `RepositoryStats.changed` would for these files, starting from nothing.

    `lengths` gives each file's number of tokens. Their streams are never all in memory.
    """
    paths, texts, spellings = list(lengths), [], set[str]()
    tasks = [paths[part] for part in batches(list(lengths.values()))]
    facts: list[tuple[Hashes, Ints]] = [(np.array([BOUNDARY]), np.ones(1, np.int32))]
    wanted = streams.workers_for(len(tasks) // _BATCHES_A_WORKER)
    for done, part in enumerate(
        streams.executor.map(_read_batch, (streams, language), tasks, wanted), 1
    ):
        texts.append(part.text)
        spellings.update(part.spellings)
        facts.append((part.facts, part.counts))
        waiting = sum(len(keys) for keys, _ in facts[1:])
        if done == len(tasks) or waiting > max(_UNMERGED_FACTS, len(facts[0][0])):
            facts = [_summed(*map(np.concatenate, zip(*facts, strict=True)))]
        streams.progress("Counting", done, len(tasks))
    spelled = Spellings.of(spellings)
    del spellings
    table = shards.sharded_table(_joined(texts), streams.cache, streams.executor, streams.progress)
    for length in range(_SHORTEST_PACKED, ORDER + 1):
        table.tallies[length] = Tally._make(map(packed, table.tallies[length]))
    return RepositoryStats(language, Counts([table]), Counts([_unigrams(*facts[0])], 1), (spelled,))


def _joined(texts: list[shards.Numbered]) -> shards.Numbered:
    """Join texts into one, with one vocabulary. The list is emptied, to make room."""
    vocabulary = distinct(np.concatenate([text.vocabulary for text in texts]))
    token, starts = np.empty(sum(len(text.token) for text in texts), np.int32), [np.zeros(1, int)]
    texts.reverse()
    while texts:
        text, first = texts.pop(), starts[-1][-1]
        token[first : first + len(text.token)] = find(vocabulary, text.vocabulary)[text.token]
        starts.append(text.starts[1:] + first)
    return shards.Numbered(vocabulary, token, np.concatenate(starts))


def _unigrams(ids: Hashes, counts: Ints) -> Table:
    """Return a table of order 1 that has these counts."""
    empty = np.array([[counts.sum(), 0], [len(ids), 0], [len(ids), 0]], np.int32)
    tallies = [Tally(*empty), Tally(np.append(counts, np.int32(0)), *np.zeros((2, 1), np.int32))]
    return Table(ids, [np.zeros(1, np.int64), np.arange(len(ids))], tallies)
