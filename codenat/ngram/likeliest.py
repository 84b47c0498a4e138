"""The tokens that the cache model expects most, at very many positions at once.

Scoring the whole vocabulary everywhere would take hours. So each expert names its commonest tokens,
and only those are scored. Their probabilities are exact, but a third best may be overlooked.
"""

from collections.abc import Iterator

import numpy as np

from codenat.arrays import (
    Floats,
    Hashes,
    Ints,
    KeyIndex,
    combine,
    distinct,
    highest,
    ranges,
    run_starts,
)
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import shipped_weights
from codenat.ngram.experts import (
    FILE,
    REST,
    ExpertCounts,
    count_for_experts,
    has_occurred,
    hits_for,
)
from codenat.ngram.grams import TOKEN_MASK
from codenat.ngram.table import ORDER, continuations

_AT_ONCE = 30_000
_NAMED_BY_EACH = 4
_RAREST = 64  # A named token makes up at least one in this many of its context's followers.
_Named = tuple[Ints, Hashes]  # Indices into the positions, and tokens.


def likeliest(batch: Batch, positions: Ints, most: int) -> tuple[Ints, Hashes, Floats]:
    """List up to `most` tokens for each position, reading forwards, the likeliest first.

    Return the position's index, the token and its probability.
    """
    expert_counts = count_for_experts(batch, False)
    parts = []
    for first in range(0, max(len(positions), 1), _AT_ONCE):
        part = positions[first : first + _AT_ONCE]
        row, ids, probability = _among_named(batch, part, expert_counts.at(part), most)
        parts.append((first + row, ids, probability))
    row, ids, probability = map(np.concatenate, zip(*parts, strict=True))
    return row, ids, probability


def _among_named(
    batch: Batch, positions: Ints, expert_counts: ExpertCounts, most: int
) -> tuple[Ints, Hashes, Floats]:
    """Do what `likeliest` does, for as many positions as fit in memory."""
    per_hit = expert_counts.per_hit(shipped_weights(expert_counts))
    named: list[_Named] = [(np.arange(len(positions)), batch.text.ids[positions])]
    for length in range(ORDER):
        for expert, named_by in ((REST, _in_other_files), (FILE, _in_this_file)):
            rows = np.flatnonzero(expert_counts.totals[expert + length])
            named += [(rows[at], ids) for at, ids in named_by(batch, positions[rows], length)]
    row, ids = map(np.concatenate, zip(*named, strict=True))
    pool = distinct(ids)
    row, token = np.divmod(distinct(row * len(pool) + KeyIndex(pool).find(ids)), len(pool))
    hits = hits_for(batch, positions[row], pool[token])
    probability = np.einsum("ij,ij->j", per_hit[:, row], hits) * has_occurred(hits)
    best = highest(row, probability, most)
    best = best[probability[best] > 0]
    return row[best], pool[token[best]], probability[best]


def _commonest(context: Ints, owner: Ints, ids: Hashes, count: Ints) -> _Named:
    """Give each position the commonest of the tokens that follow its context.

    `context` goes by position. The other arrays list a context, a token after it, and its count.
    """
    best = highest(owner, count, _NAMED_BY_EACH)
    at, index = ranges(*owner[best].searchsorted([context, context + 1]))
    return at, ids[best][index]


def _in_other_files(batch: Batch, positions: Ints, length: int) -> Iterator[_Named]:
    """Name what most often follows each position's context of that length, in all files."""
    text = batch.text
    if not length:
        owner, count = np.zeros(len(text.vocabulary), int), batch.counts.of(text.vocabulary[None])
        yield _commonest(np.zeros(len(positions), int), owner, text.vocabulary, count[0])
        return
    before = combine(*(text.ids[positions - back] for back in range(1, length + 1)))
    _, first, context = np.unique(before, return_index=True, return_inverse=True)
    tables = list(batch.followers(length, batch.context(positions[first], length)))
    owner, ids, count = map(np.concatenate, zip(*tables, strict=True))
    total = np.bincount(owner, count, len(first))
    # What is common in the sum of the tables is fairly common in one of them.
    kept = count * (_RAREST * len(tables)) >= total[owner]
    order = np.lexsort((ids[kept], owner[kept]))
    owner, ids = owner[kept][order], ids[kept][order]
    is_new = run_starts(owner) | run_starts(ids)
    owner, ids = owner[is_new], ids[is_new]
    [count] = np.add(
        *batch.spanning(positions[first][owner], length, ids, np.arange(len(ids))[None])
    )
    kept = count * _RAREST >= total[owner]
    yield _commonest(context, owner[kept], ids[kept], count[kept])


def _in_this_file(batch: Batch, positions: Ints, length: int) -> Iterator[_Named]:
    """Name what follows the context most often in the whole file, and what followed it last."""
    text, keys = batch.text, batch.levels[length].keys
    grams, context = np.unique(batch.context(positions, length), return_inverse=True)
    owner, gram = continuations(keys, grams)
    yield _commonest(
        context, owner, text.vocabulary[keys[gram] & TOKEN_MASK], batch.in_file[length + 1][gram]
    )
    if length:
        level, rank = batch.levels[length - 1], np.zeros(len(text), int)
        rank[level.positions] = np.arange(len(level.positions))
        for back in range(1, _NAMED_BY_EACH + 1):
            earlier = level.positions[rank[positions - length] - back]
            at = np.flatnonzero(
                (level.gram_at[earlier] == grams[context]) & (earlier < positions - length)
            )
            yield at, text.ids[earlier[at] + length]
