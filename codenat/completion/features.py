"""What the ranker sees of each candidate. Run training/ranker.py again after any change here.

A candidate is a *column*, and a feature a row. The weights are stored by the features' names.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Floats, Hashes, Ints, combine, count_each, find
from codenat.completion import name_signals, similarity_signals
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
from codenat.syntax.words import Words

SYMBOLS = 8192
"""The rows of the ranker's embedding, into which `_symbols` are hashed."""
_NEARBY_NAMES = 24
_MOST_CALLEES = 2000  # Only so many of the latest tokens are asked which call they are in.
_MOST_LATER = 1 << 16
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

_Rows = tuple[tuple[str, ...], Array]
"""The names of some features, and a row for each."""


class Features(NamedTuple):
    """The ranker's input: a column for each candidate, and a last one for all other tokens."""

    log_probability: Floats  # By the cache model. The ranker adds to it.
    values: Floats
    symbols: Ints  # Rows of the embedding.
    names: tuple[str, ...]  # Of the rows of `values`.


def features_of(context: CompletionContext, tokens: CandidateTokens, typed: int) -> Features:
    """Describe the candidates at a cursor, where `typed` characters of the token are there."""
    code = context.outline.code
    shape, words = shapes(code.ids, code.category), Words(tokens.spellings, tokens.ids)
    signals = name_signals.resolved(context, tokens, words)
    signals |= similarity_signals.at_similar_places(context, tokens)
    signals |= similarity_signals.near_last_names(context, tokens)
    in_prior = name_signals.in_prior(context, tokens, words)
    row_names, rows = zip(
        *_counts(context, tokens),
        *_earlier(context, tokens, shape),
        *_later(context, tokens),
        *_spelling(context, tokens, words),
        (tuple(signals), np.array([*signals.values()])),
        (tuple(in_prior), _scaled(np.array([*in_prior.values()], int))),
        strict=True,
    )
    by_candidate = np.vstack(rows, dtype=np.float32)
    situation_names, situation = _situation(context, typed)
    names = (*chain(*row_names), *situation_names, "log_probability", "is_other")
    probability = np.append(tokens.probability, tokens.others)
    log_probability = np.log(probability / probability.sum())
    values = np.zeros((len(names), len(probability)), np.float32)
    values[: len(by_candidate), :-1] = by_candidate
    values[len(by_candidate) : -2] = situation
    values[-2] = log_probability / 4 + 1
    values[-1, -1] = 1
    symbols = (_symbols(context, tokens, shape) % SYMBOLS).astype(int)
    return Features(log_probability, values, symbols, names)


@cache
def _names(group: str, *members: str | int) -> tuple[str, ...]:
    return tuple(f"{group}.{member}" for member in members)


def _scaled(count: Array) -> Floats:
    """Return counts on a logarithmic scale, on which 15 is 1."""
    scaled: Floats = np.log2(count + 1, dtype=np.float32) / 4
    return scaled


def _nearness(token: Ints, distance: Ints) -> Floats:
    """Return about 2 for a token beside the cursor, less for one further off, and 0 for -1."""
    return (token >= 0) * (4 - _scaled(distance)) / 2


def _last_of(column: Ints, places: Ints, size: int) -> Ints:
    """For each candidate, return the last of the listed places where it stands, or -1."""
    last = np.full(size + 1, -1)
    last[column[places]] = places  # Of repeated indices, the last wins.
    return last[:-1]


def _counts(context: CompletionContext, tokens: CandidateTokens) -> Iterator[_Rows]:
    """Yield what the n-gram counts and the relations of other files say."""
    totals = context.position.statistics[:UNIFORM, None]
    yield _names("hits", *EXPERT_NAMES[:UNIFORM]), _scaled(tokens.hits[:UNIFORM])
    shares = tokens.hits[1:UNIFORM] / np.maximum(totals[1:], 1)
    yield _names("share", *EXPERT_NAMES[1:UNIFORM]), np.sqrt(shares)
    counts = context.view.counts
    grams = [find(table.vocabulary, tokens.ids) for table in counts.tables]
    tally = counts.tally(1, grams, len(tokens.ids))
    yield ("followers", "precursors"), _scaled(np.array([tally.followers, tally.precursors]))
    for question, (names, count) in context.related.items():
        files = np.append(count, 0)[find(names, tokens.ids)]
        share = files / max(count.sum(), 1)
        yield _names(question, "files", "share"), np.array([_scaled(files), np.sqrt(share)])


def _earlier(context: CompletionContext, tokens: CandidateTokens, shape: Hashes) -> Iterator[_Rows]:
    """Yield where each candidate stands before the cursor.

    A place is *alike* if it follows a dot just when the cursor does.
    """
    outline, column, size, cursor = context.outline, tokens.column, len(tokens.ids), context.cursor
    places = np.flatnonzero(column >= 0)
    is_alike = outline.is_member[places] == outline.is_member[-1]
    alike, (declared, _) = places[is_alike], outline.declarations
    zone = outline.zones[alike]
    in_zones = np.bincount(zone * size + column[alike], minlength=ZONES * size)
    yield _names("zone", *range(ZONES)), _scaled(in_zones).reshape(ZONES, size)

    names, ids, position = context.names, context.before.ids, context.position
    # The earlier uses of the last name, as indices into `names`.
    repeats = np.flatnonzero(ids[names[:-1]] == ids[names[-1:]])
    has_last_name = np.zeros(len(outline.statements), bool)
    has_last_name[outline.statement_of[names[repeats]]] = True
    is_in_reach, is_in_function = zone < Zone.OUT_OF_REACH, alike >= context.function_start
    groups = {
        "alike": alike,
        "in_reach": alike[is_in_reach],
        "unlike": places[~is_alike],
        "declared": declared,
        "after_1": position.continuations[1] - 1,
        "after_2": position.continuations[2] - 1,
        "of_receiver": context.receiver_members,
        "after_last_name": names[repeats + 1],
        "after_pattern": _after_same_shapes(shape, cursor),
        # What came two after the last token but one.
        "skip_gram": np.flatnonzero(position.ids[:-2] == position.ids[-2:-1]) + 1,
        "in_function": alike[is_in_function],
        "in_reach_in_function": alike[is_in_function & is_in_reach],
        "beside_last_name": places[has_last_name[outline.statement_of[places]]],
        "in_same_call": _in_same_call(context, alike[-_MOST_CALLEES:]),
    }
    for name, group in groups.items():
        latest, count = _last_of(column, group, size), count_each(column[group], size)
        nearness = _nearness(latest, cursor - latest)
        yield _names(name, "count", "nearness"), np.array([_scaled(count), nearness])

    latest, first = _last_of(column, places, size), _last_of(column, places[::-1], size)
    is_ago = (cursor - latest == np.arange(1, 6)[:, None]) & (latest >= 0)
    yield _names("tokens_ago", *range(1, 6)), is_ago
    yield ("unused_since_declared",), (_last_of(column, declared, size) == latest) & (latest >= 0)
    yield ("first_nearness",), _nearness(first, cursor - first)
    by_recency = np.sort(latest[tokens.category < Category.KEYWORD])
    yield ("recency_rank",), _scaled(len(by_recency) - by_recency.searchsorted(latest))


def _after_same_shapes(shape: Hashes, cursor: int) -> Ints:
    """Return the places that follow three tokens of the same shapes as the cursor does."""
    length = min(3, cursor)
    places: Ints = np.arange(length, cursor)
    for back in range(1, length + 1):
        places = places[shape[places - back] == shape[cursor - back]]
    return places


def _in_same_call(context: CompletionContext, places: Ints) -> Ints:
    """Return those of the places that are in a call of the same name as the cursor is."""
    [callee] = context.callee
    return np.extract(context.outline.callees(places) == callee, places) if callee else places[:0]


def _later(context: CompletionContext, tokens: CandidateTokens) -> Iterator[_Rows]:
    """Yield what the text after the cursor says."""
    after, size = context.after.ids, len(tokens.ids)
    if not len(after):
        yield _names("later", *_LATER), np.zeros((len(_LATER), size))
        return
    column = find(tokens.ids, after)
    continuing = np.array([count_each(column[at], size) for at in context.later_continuations[:4]])
    soonest = _last_of(column, np.arange(min(len(after), _MOST_LATER))[::-1], size)
    # How often a candidate stands before the next token, and between the previous one and that:
    # first in the other files, and then in this one.
    counts = np.zeros((4, size))
    if len(following := context.next_on_line):
        previous = context.position.ids[-1:]
        trigrams = np.array(np.broadcast_arrays(previous, tokens.ids, following))
        counts[0] = context.view.counts.of(trigrams[1:])[1]
        counts[1] = context.view.counts.of(trigrams)[2]
        for ids, columns in ((context.before.ids, tokens.column), (after, column)):
            places = np.flatnonzero(ids[2:] == following) + 1
            counts[2] += count_each(columns[places], size)
            counts[3] += count_each(columns[places[ids[places - 1] == previous]], size)
    rows = [_scaled(continuing), _nearness(soonest, soonest + 1), soonest == 0, _scaled(counts)]
    yield _names("later", *_LATER), np.vstack(rows)


def _spelling(context: CompletionContext, tokens: CandidateTokens, words: Words) -> Iterator[_Rows]:
    """Yield how each candidate is spelled, and how much of that the names nearby have too."""
    is_name = tokens.category < Category.KEYWORD
    form = np.array([_scaled(words.length), words.parts / 4, words.underscored])
    yield ("length", "subwords", "underscored"), form * is_name
    groups = {
        "last_name": context.names[-1:],
        "name_before_last": context.names[-2:-1],
        "statement_names": context.statement_names[-_NEARBY_NAMES:],
        "heading_names": context.heading_names[-_NEARBY_NAMES:],
        "nearby_names": context.names[-_NEARBY_NAMES:],
    }
    near_ids = context.before.ids[np.concatenate(list(groups.values()))]
    near = Words(list(map(context.spelling, near_ids.tolist())), near_ids)
    is_other = (near_ids[:, None] != tokens.ids) & is_name
    # (nearby names, subwords, candidates): whether the name has that subword of the candidate.
    has_subword = (near.subwords[:, :, None, None] == words.subwords).any(axis=0)
    has_subword &= is_other[:, None] & (words.subwords > 0)
    parts, first = np.maximum((words.subwords > 0).sum(axis=0), 1), 0
    for name, group in groups.items():
        rows = slice(first, first + len(group))
        first = rows.stop
        shared = has_subword[rows].any(axis=0).sum(axis=0)
        ends_alike = (near.last[rows, None] == words.last) & is_other[rows]
        is_same = (near.plain[rows, None] == words.plain) & is_other[rows]
        yield (
            _names(name, "subword_share", "subwords", "ends_alike", "same_but_for_style"),
            np.array([shared / parts, shared / 2, ends_alike.any(axis=0), is_same.any(axis=0)]),
        )
    path = context.view.path.rpartition(".")[0]
    yield ("path.subword_share",), name_signals.subword_share(words, path)


def _situation(context: CompletionContext, typed: int) -> _Rows:
    """Return the features that are the same for every candidate, as one column."""
    outline, statistics = context.outline, context.position.statistics
    counts = {
        **{FEATURE_NAMES[row]: statistics[row] for row in _SHARED_STATISTICS},
        **{question: len(names) for question, (names, _) in context.related.items()},
        "receiver_members": len(context.receiver_members),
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
        **similarity_signals.situation(context),
    }
    values = np.append(_scaled(np.array(list(counts.values()))) / 2, list(facts.values()))
    return _names("cursor", *counts, *facts), values[:, None]


def _symbols(context: CompletionContext, tokens: CandidateTokens, shape: Hashes) -> Hashes:
    """Return hashed pairs of shapes, a row for each kind of pair.

    They pair a candidate's shape, and the shapes beside its earlier uses, with those at the cursor.
    """
    outline, cursor = context.outline, context.cursor

    def last_of(places: Ints) -> Ints:
        """The last column, which stands for all other tokens, has no place."""
        return np.append(_last_of(tokens.column, places, len(tokens.ids)), -1)

    candidate = np.append(shapes(tokens.ids, tokens.category), ids_of(["<other>"]))
    shape = np.append(shape, np.zeros(2, np.uint64))  # So that the places -1 and -2 have none.
    latest = last_of(np.arange(cursor))
    is_name = (latest >= 0) & (np.append(tokens.category, Category.OTHER) < Category.KEYWORD)
    left, right = shape[latest - 1] * is_name, shape[latest + 1] * is_name
    # Where a name first stands, in the file or in the function, is as a rule where it is declared.
    alike = np.flatnonzero(outline.is_member[:-1] == outline.is_member[-1])
    first = last_of(alike[::-1])
    zone = (outline.zones[first] + 1).astype(np.uint64) * ((first >= 0) & is_name)
    first_opening = outline.statements[outline.statements.searchsorted(first, "right") - 1]
    first_local = last_of(alike[alike >= context.function_start][::-1])
    is_local = (first_local >= 0) & is_name
    heading = np.append(-1, outline.statements[outline.headings])[-1]
    opens_line, previous = context.margin >= 0, shape[cursor - 1]
    pairs = [
        (candidate, previous),
        (candidate * np.uint64(3) + previous, shape[cursor - 2]),
        (candidate, shape[outline.statements[-1]]),
        (candidate, shape[outline.bracket[-1]]),
        (candidate, shape[outline.sibling] * opens_line),
        (candidate, shape[heading] * opens_line),
        (left, right),
        (left, previous),
        (right, previous),
        (zone, shape[first - 1] * (zone > 0)),
        (zone, shape[first + 1] * (zone > 0)),
        (zone, shape[first_opening] * (zone > 0)),
        (shape[first_local - 1] * is_local, shape[first_local + 1] * is_local),
        (right, shape[outline.statements[-1]]),
    ]
    rows = np.empty((2, len(pairs), len(candidate)), np.uint64)
    for number, pair in enumerate(pairs):
        rows[0, number], rows[1, number] = pair
    return combine(np.arange(len(pairs))[:, None], *rows)
