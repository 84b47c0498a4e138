"""What the ranker sees of each candidate. Run training/ranker.py again after any change here."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Floats, Hashes, Ints, combine, find
from codenat.completion import name_signals
from codenat.completion.candidates import CandidateTokens
from codenat.completion.context import CompletionContext
from codenat.completion.lexical import Category, ids_of, shapes
from codenat.completion.outline import ZONES, Zone
from codenat.ngram.experts import (
    EXPERT_NAMES,
    FEATURE_NAMES,
    FILE,
    FILE_KINDS,
    REST_KINDS,
    UNIFORM,
)
from codenat.syntax.words import Words, subword_ids

SYMBOLS = 8192
_NEARBY_NAMES = 24
_FAR = 1 << 16
_SHARED_STATISTICS = [
    *range(FILE + 4),
    REST_KINDS + 1,
    REST_KINDS + 2,
    FILE_KINDS + 1,
    FILE_KINDS + 2,
]
_LATER = (
    "count", "after_1", "after_2", "after_3", "nearness", "is_next",
    "rest_bigram", "rest_trigram", "file_bigram", "file_trigram",
)  # fmt: skip

Rows = tuple[tuple[str, ...], Array]
"""The names of some features, and a row for each."""


class Features(NamedTuple):
    """A column for each candidate, and a last one for all other tokens together."""

    log_probability: Floats  # By the cache model. The ranker adds to it.
    values: Floats
    symbols: Ints
    names: tuple[str, ...]  # Of the rows of `values`.


@cache
def _names(group: str, *members: str | int) -> tuple[str, ...]:
    return tuple(f"{group}.{each}" for each in members)


def _scaled(count: Array) -> Floats:
    scaled: Floats = np.log2(count + 1, dtype=np.float32) / 4
    return scaled


def _tally(columns: Ints, size: int) -> Ints:
    return np.bincount(columns + 1, minlength=size + 1)[1:]


def _latest(column: Ints, tokens: Ints, size: int) -> Ints:
    """For each candidate, the last of some ascending tokens that it is, or -1."""
    latest = np.full(size + 1, -1)
    latest[column[tokens]] = tokens  # Of repeated indices, the last wins.
    return latest[:-1]


def _counted(context: CompletionContext, found: CandidateTokens) -> Iterator[Rows]:
    totals = context.position.statistics[:UNIFORM, None]
    yield _names("hits", *EXPERT_NAMES[:UNIFORM]), _scaled(found.hits[:UNIFORM])
    shares = found.hits[1:UNIFORM] / np.maximum(totals[1:], 1)
    yield _names("share", *EXPERT_NAMES[1:UNIFORM]), np.sqrt(shares)
    counts = context.view.counts
    grams = [find(table.vocabulary, found.ids) for table in counts.tables]
    tally = counts.tally(1, grams, len(found.ids))
    yield ("followers", "precursors"), _scaled(np.array([tally.followers, tally.precursors]))
    for relation, (names, count) in context.related.items():
        own = np.append(count, 0)[find(names, found.ids)]
        share = own / max(count.sum(), 1)
        yield _names(relation, "files", "share"), np.array([_scaled(own), np.sqrt(share)])


def _placed(context: CompletionContext, found: CandidateTokens, shape: Hashes) -> Iterator[Rows]:
    """Where a candidate stands before the cursor. A member and a plain name count apart."""
    outline, column, size, cursor = context.outline, found.column, len(found.ids), context.cursor
    tokens = np.flatnonzero(column >= 0)
    is_alike = outline.is_member[tokens] == outline.is_member[-1]
    alike, declared = tokens[is_alike], outline.declarations[0]
    zone = outline.zones[alike]
    in_zones = np.bincount(zone * size + column[alike], minlength=ZONES * size)
    yield _names("zone", *range(ZONES)), _scaled(in_zones).reshape(ZONES, size)

    names, position = context.names, context.position
    repeats = np.flatnonzero(context.before.ids[names[:-1]] == context.before.ids[names[-1:]])
    patterned = np.arange(min(3, cursor), cursor)
    for back in range(1, min(3, cursor) + 1):
        patterned = patterned[shape[patterned - back] == shape[cursor - back]]
    skipped = position.ids[:-2] == position.ids[-2:-1]
    callees = outline.callees(np.append(alike[-2000:], cursor))
    statement = outline.statement_of
    beside_last = np.zeros(len(outline.statements), bool)
    beside_last[statement[names[repeats]]] = True
    groups = {
        "alike": alike,
        "in_reach": alike[zone < Zone.OUT_OF_REACH],
        "unlike": tokens[~is_alike],
        "declared": declared,
        "after_1": position.continuations[1] - 1,
        "after_2": position.continuations[2] - 1,
        "of_receiver": context.receiver_members[1],
        "after_last_name": names[repeats + 1],
        "after_pattern": patterned,  # What came after the same keywords and symbols.
        "skip_gram": np.flatnonzero(skipped) + 1,  # What came two after the last token but one.
        "in_function": alike[alike >= context.function_start],
        "in_reach_in_function": alike[
            (alike >= context.function_start) & (zone < Zone.OUT_OF_REACH)
        ],
        "beside_last_name": tokens[beside_last[statement[tokens]]],
        "in_same_call": alike[-2000:][(callees[:-1] == callees[-1]) & (callees[-1] > 0)],
    }
    for name, group in groups.items():
        latest, count = _latest(column, group, size), _tally(column[group], size)
        nearness = (latest >= 0) * (4 - _scaled(cursor - latest)) / 2
        yield _names(name, "count", "nearness"), np.array([_scaled(count), nearness])
    latest = _latest(column, tokens, size)
    is_ago = (cursor - latest == np.arange(1, 6)[:, None]) & (latest >= 0)
    yield _names("tokens_ago", *range(1, 6)), is_ago
    last_declared = _latest(column, declared, size)
    yield ("unused_since_declared",), (last_declared == latest) & (latest >= 0)
    first = _latest(column, tokens[::-1], size)
    yield ("first_nearness",), (first >= 0) * (4 - _scaled(cursor - first)) / 2
    ranked = np.sort(latest[found.category < Category.KEYWORD])
    yield ("recency_rank",), _scaled(len(ranked) - ranked.searchsorted(latest))


def _later(context: CompletionContext, found: CandidateTokens) -> Iterator[Rows]:
    """What the text after the cursor says."""
    after, size = context.after.ids, len(found.ids)
    if not len(after):
        yield _names("later", *_LATER), np.zeros((len(_LATER), size))
        return
    column = find(found.ids, after)
    continuing = np.array([_tally(column[at], size) for at in context.later_continuations[:4]])
    soonest = _latest(column, np.arange(min(len(after), _FAR))[::-1], size)
    nearness = (soonest >= 0) * (4 - _scaled(soonest + 1)) / 2
    counts = np.zeros((4, size))
    if len(following := context.next_on_line):
        previous = context.position.ids[-1:]
        grams = np.array(np.broadcast_arrays(previous, found.ids, following))
        counts[0], counts[1] = (
            context.view.counts.of(grams[1:])[1],
            context.view.counts.of(grams)[2],
        )
        for ids, columns in ((context.before.ids, found.column), (after, column)):
            at = np.flatnonzero(ids[2:] == following) + 1
            counts[2:] += [
                _tally(columns[each], size) for each in (at, at[ids[at - 1] == previous])
            ]
    rows = [_scaled(continuing), nearness, soonest == 0, _scaled(counts)]
    yield _names("later", *_LATER), np.vstack(rows)


def _spelled(context: CompletionContext, found: CandidateTokens, words: Words) -> Iterator[Rows]:
    """How much of a candidate's spelling is at hand."""
    ids, is_name = context.before.ids, found.category < Category.KEYWORD
    form = np.array([_scaled(words.length), words.parts / 4, words.underscored])
    yield ("length", "subwords", "underscored"), form * is_name
    groups = {
        "last_name": context.names[-1:],
        "name_before_last": context.names[-2:-1],
        "statement_names": context.statement_names[-_NEARBY_NAMES:],
        "heading_names": context.heading_names[-_NEARBY_NAMES:],
        "nearby_names": context.names[-_NEARBY_NAMES:],
    }
    tokens = np.concatenate(list(groups.values()))
    near = Words([context.spelling(key) for key in ids[tokens].tolist()], ids[tokens])
    is_other = (ids[tokens][:, None] != found.ids) & is_name
    # By a name at hand, a candidate's subword and the candidate.
    shares = (near.subwords[:, :, None, None] == words.subwords).any(axis=0)
    shares &= is_other[:, None] & (words.subwords > 0)
    parts, first = np.maximum((words.subwords > 0).sum(axis=0), 1), 0
    for name, group in groups.items():
        rows, first = slice(first, first + len(group)), first + len(group)
        shared = shares[rows].any(axis=0).sum(axis=0)
        ends_alike = (near.last[rows, None] == words.last) & is_other[rows]
        is_same = (near.plain[rows, None] == words.plain) & is_other[rows]
        yield (
            _names(name, "subword_share", "subwords", "ends_alike", "same_but_for_style"),
            np.array([shared / parts, shared / 2, ends_alike.any(axis=0), is_same.any(axis=0)]),
        )
    in_path = np.array(subword_ids(context.view.path.rpartition(".")[0]), np.int64)
    shared = (in_path[:, None, None] == words.subwords).any(axis=0).sum(axis=0)
    yield ("path.subword_share",), shared / parts


def _situation(context: CompletionContext, typed: int) -> Rows:
    """What is the same for every candidate, as one column."""
    outline, statistics = context.outline, context.position.statistics
    counts = {
        **{FEATURE_NAMES[row]: statistics[row] for row in _SHARED_STATISTICS},
        **{relation: len(names) for relation, (names, _) in context.related.items()},
        "receiver_members": len(context.receiver_members[1]),
        "tokens_after": len(context.after.ids),
        "tokens_in_statement": context.cursor - outline.statements[-1],
        "open_blocks": len(outline.headings),
    }
    facts = {
        "is_member": outline.is_member[-1],
        "opens_line": context.margin >= 0,
        "line_goes_on": len(context.next_on_line),
        "typed": min(typed, 3) / 2,
        **name_signals.situation(context),
    }
    values = np.append(_scaled(np.array(list(counts.values()))) / 2, list(facts.values()))
    return _names("cursor", *counts, *facts), values[:, None]


def _symbols(context: CompletionContext, found: CandidateTokens, shape: Hashes) -> Hashes:
    """Pair the kind of each candidate with the keywords and symbols around the cursor."""
    outline, cursor = context.outline, context.cursor
    own = np.append(shapes(found.ids, found.category), ids_of(["<other>"]))
    latest = np.append(_latest(found.column, np.arange(cursor), len(found.ids)), -1)
    is_name = (latest >= 0) & (np.append(found.category, Category.OTHER) < Category.KEYWORD)
    shape = np.append(shape, np.zeros(2, np.uint64))
    left, right = shape[latest - 1] * is_name, shape[latest + 1] * is_name
    plain = np.flatnonzero(outline.is_member[:-1] == outline.is_member[-1])
    first = np.append(_latest(found.column, plain[::-1], len(found.ids)), -1)
    # Where a name first stands is, as a rule, where it is declared.
    zone = (outline.zones[first] + 1).astype(np.uint64) * ((first >= 0) & is_name)
    opening = outline.statements[outline.statements.searchsorted(first, "right") - 1]
    local = plain[plain >= context.function_start][::-1]
    local = np.append(_latest(found.column, local, len(found.ids)), -1)
    is_local = (local >= 0) & is_name
    heading = np.append(-1, outline.statements[outline.headings])[-1]
    opens_line, previous = context.margin >= 0, shape[cursor - 1]
    pairs = [
        (own, previous),
        (own * np.uint64(3) + previous, shape[cursor - 2]),
        (own, shape[outline.statements[-1]]),
        (own, shape[outline.bracket[-1]]),
        (own, shape[outline.sibling] * opens_line),
        (own, shape[heading] * opens_line),
        (left, right),
        (left, previous),
        (right, previous),
        (zone, shape[first - 1] * (zone > 0)),
        (zone, shape[first + 1] * (zone > 0)),
        (zone, shape[opening] * (zone > 0)),
        (shape[local - 1] * is_local, shape[local + 1] * is_local),
        (right, shape[outline.statements[-1]]),
    ]
    rows = np.empty((2, len(pairs), len(own)), np.uint64)
    for number, pair in enumerate(pairs):
        rows[0, number], rows[1, number] = pair
    return combine(np.arange(len(pairs))[:, None], *rows)


def features_of(context: CompletionContext, found: CandidateTokens, typed: int) -> Features:
    """`typed` is how many characters of the token are there."""
    code = context.outline.code
    shape, words = shapes(code.ids, code.category), Words(found.spellings, found.ids)
    resolved = name_signals.resolved(context, found, words)
    in_prior = name_signals.in_prior(context, found, words)
    named, rows = zip(
        *_counted(context, found),
        *_placed(context, found, shape),
        *_later(context, found),
        *_spelled(context, found, words),
        (tuple(resolved), np.array([*resolved.values()])),
        (tuple(in_prior), _scaled(np.array([*in_prior.values()], int))),
        strict=True,
    )
    own, (shared, situation) = np.vstack(rows, dtype=np.float32), _situation(context, typed)
    names = (*chain(*named), *shared, "log_probability", "is_other")
    probability = np.append(found.probability, found.others)
    log_probability = np.log(probability / probability.sum())
    values = np.zeros((len(names), len(probability)), np.float32)
    values[: len(own), :-1], values[len(own) : -2] = own, situation
    values[-2], values[-1, -1] = log_probability / 4 + 1, 1
    symbols = (_symbols(context, found, shape) % SYMBOLS).astype(int)
    return Features(log_probability, values, symbols, names)
