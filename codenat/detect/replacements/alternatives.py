"""The tokens that may be slips, and the words that may have been meant in their place."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from codenat.arrays import (
    Array,
    Bools,
    Hashes,
    Ints,
    combine,
    distinct,
    find,
    firsts_of,
    ranges,
    run_starts,
)
from codenat.detect.analyses.clones import ClonePairs, renames_at
from codenat.detect.analyses.context import DetectorContext, confusions
from codenat.detect.analyses.respelling import keys_alike, opposites, renamed_alike, spelled_alike
from codenat.ngram.facts import Fact
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.tables import ScopeKind
from codenat.syntax.words import Words

SURPRISING_BITS, UNUSUAL_BITS = 3.5, 1.2
"""A token this surprising gets every candidate, and one this unusual only its close relatives."""
_RARE = 2
_FEW_FOLLOWERS = 6
_MOST_QUOTED = 64  # Subwords of one line's strings.
_MOST_UNFAMILIAR = 10_000  # In one file. With more it is a table, where every word is near another.
_Pairs = tuple[Ints, Hashes]  # Positions, and the ids of what might stand there.


class Slot(IntEnum):
    """What kind of thing a token is. Only like replaces like."""

    NONE = 0
    VARIABLE = 1
    FUNCTION = 2
    TYPE = 3
    FIELD = 4
    METHOD = 5
    KEY = 6
    STRING = 7
    OPERATOR = 8
    LITERAL = 9


class WordSource(IntEnum):
    """Why a word is a candidate."""

    LOCAL = 0
    NEARBY = 1
    SAME_CONTEXT = 2
    SIBLING = 3
    EXPECTED = 4
    SPELLED_ALIKE = 5
    OPPOSITE = 6
    COPY = 7
    QUOTED = 8
    KEY_ALIKE = 9


@dataclass(frozen=True)
class Alternatives:
    """One element a pair, by position."""

    words: Words  # The batch's, then others from the repository.
    position: Ints
    word: Ints
    sources: Ints  # A bit for each `WordSource`.

    def where(self, rows: Array) -> "Alternatives":
        return Alternatives(self.words, self.position[rows], self.word[rows], self.sources[rows])


def slots(context: DetectorContext) -> Ints:
    code, called = context.code, context.code.invocations.is_callee
    by_role = np.zeros(len(Role), np.int64)
    by_role[[Role.USE, Role.ASSIGNED, Role.VARIABLE, Role.PARAMETER, Role.GLOBAL]] = Slot.VARIABLE
    by_role[[Role.FUNCTION, Role.METHOD, Role.KEY]] = Slot.FUNCTION, Slot.METHOD, Slot.KEY
    by_role[[Role.TYPE, Role.CLASS]] = Slot.TYPE
    by_role[[Role.MEMBER, Role.FIELD]] = Slot.FIELD
    slot: Ints = by_role[code.role] * (code.kind == Kind.NAME)
    slot[called & (slot == Slot.VARIABLE)] = Slot.FUNCTION
    slot[called & (slot == Slot.FIELD)] = Slot.METHOD
    slot[(code.kind == Kind.STRING) & (code.words.parts[code.word] > 0)] = Slot.STRING
    operators, literals = (code.spelled(*np.ravel(each)) for each in confusions()[:2])
    slot[operators & ((code.role == Role.BINARY) | code.spelled("="))] = Slot.OPERATOR
    slot[literals & (code.kind != Kind.STRING)] = Slot.LITERAL
    return slot


def find_alternatives(
    context: DetectorContext, slot: Ints, clones: Iterable[ClonePairs]
) -> Alternatives:
    code = context.code
    declares = code.has_role(Role.PARAMETER, Role.FUNCTION, Role.METHOD, Role.CLASS, Role.GLOBAL)
    sites = np.flatnonzero(
        context.replaceable & (slot > 0) & ~declares & ~code.spelled(*code.semantics.receivers)
    )
    unusual = sites[context.surprisal[sites] >= UNUSUAL_BITS]
    uses = unusual[(code.role[unusual] != Role.VARIABLE) & (slot[unusual] < Slot.KEY)]
    surprising = uses[context.surprisal[uses] >= SURPRISING_BITS]
    words_at = sites[slot[sites] <= Slot.STRING]

    unfamiliar = _unfamiliar(context, slot, words_at)
    keys, quoted = unfamiliar[slot[unfamiliar] == Slot.STRING], dict[int, str]()

    def written_alike(spellings: list[str]) -> Iterator[tuple[int, str]]:
        for index, other in keys_alike(spellings, context.stats):
            quoted[token_id(other)] = other
            yield index, other

    found = [
        *((WordSource.LOCAL, each) for each in _locals(context, slot, sites)),
        (
            WordSource.NEARBY,
            _nearest(
                context, combine(slot), slot > 0, surprising[slot[surprising] == Slot.VARIABLE], 2
            ),
        ),
        *((WordSource.SAME_CONTEXT, each) for each in _same_context(context, slot, surprising)),
        *((WordSource.SIBLING, each) for each in _siblings(context, slot, uses)),
        (WordSource.EXPECTED, _expected(context, surprising[slot[surprising] >= Slot.FIELD])),
        (
            WordSource.SPELLED_ALIKE,
            _respelled(context, unfamiliar, spelled_alike_in(context)),
        ),
        (WordSource.OPPOSITE, _respelled(context, words_at, _opposite_names)),
        (WordSource.KEY_ALIKE, _respelled(context, keys, written_alike)),
        (
            WordSource.OPPOSITE,
            _respelled(context, unusual[slot[unusual] >= Slot.OPERATOR], _confused_symbols),
        ),
        *((WordSource.COPY, _unfinished_renames(context, each, words_at)) for each in clones),
        *((WordSource.COPY, _uneven_renames(context, each, words_at)) for each in clones),
        (WordSource.QUOTED, _quoted(context, slot, words_at[code.role[words_at] != Role.VARIABLE])),
    ]
    position, ids = (np.concatenate([pairs[n] for _, pairs in found]) for n in (0, 1))
    source = np.repeat([each for each, _ in found], [len(pairs[0]) for _, pairs in found])

    word = find(code.words.ids, ids)
    foreign = distinct(ids[word < 0])
    spelled = context.stats.words(foreign)
    spelled |= {each: quoted[each] for each in foreign.tolist() if each in quoted}
    foreign = np.array(sorted(spelled), np.uint64)
    words = code.words.plus([spelled[each] for each in foreign.tolist()])
    elsewhere = find(foreign, ids[word < 0])
    word[word < 0] = np.where(elsewhere < 0, -1, elsewhere + len(code.words.ids))
    own = code.word[position]
    alike = (words.sigil[word] == words.sigil[own]) | (slot[position] >= Slot.OPERATOR)
    kept = (word > 0) & (word != own) & alike
    rows = np.sort((position[kept] * len(words.ids) + word[kept]) * len(WordSource) + source[kept])
    pairs, source = np.divmod(rows, len(WordSource))
    first = np.flatnonzero(run_starts(pairs))
    return Alternatives(
        words, *np.divmod(pairs[first], len(words.ids)), np.bitwise_or.reduceat(1 << source, first)
    )


def _nearest(
    context: DetectorContext,
    group: Hashes,
    member: Bools,
    sites: Ints,
    reach: int,
    sought: Hashes | None = None,
) -> _Pairs:
    """Pair each site with the members nearest in its file, of its own group or the one sought."""
    code = context.code
    members = np.flatnonzero(member)
    low = np.uint64(0xFFFFFFFF)
    keys = np.sort(
        combine(group[members], code.document[members]) & ~low | members.astype(np.uint64)
    )
    own = combine(group[sites] if sought is None else sought, code.document[sites]) & ~low
    at = keys.searchsorted(own | sites.astype(np.uint64))
    margin = np.zeros(reach + 1, np.uint64)
    near = np.concatenate((margin[1:], keys, margin))[at[:, None] + np.arange(2 * reach + 1)]
    owner, column = np.nonzero((near ^ own[:, None] <= low) & (near > 0))
    return sites[owner], code.ids[(near[owner, column] & low).astype(np.intp)]


def _locals(context: DetectorContext, slot: Ints, sites: Ints) -> Iterator[_Pairs]:
    """A function's variables stand in for a surprising one. Its unused ones, and those just
    defined, stand in for any."""
    code, bindings = context.code, context.code.bindings
    function = code.function[code.scope]
    is_local = np.zeros(code.size, bool)
    is_local[bindings.first] = True
    is_local &= (slot == Slot.VARIABLE) & (code.scopes.kind[function] == ScopeKind.FUNCTION)
    is_local &= ~code.spelled(*code.semantics.receivers)
    sites = sites[(slot[sites] == Slot.VARIABLE) & (code.role[sites] != Role.VARIABLE)]
    group = function.astype(np.uint64)
    yield _nearest(context, group, is_local, sites[context.surprisal[sites] >= SURPRISING_BITS], 7)
    yield _nearest(context, group, is_local & (bindings.reads[bindings.of] == 0), sites, 2)
    for back in (0, 1):
        yield _nearest(
            context,
            code.line.astype(np.uint64),
            is_local & (code.role == Role.VARIABLE),
            sites,
            1,
            (code.line[sites] - back).astype(np.uint64),
        )


def _quoted(context: DetectorContext, slot: Ints, sites: Ints) -> _Pairs:
    """Names whose last subword stands in a long string on the line, but is not in the token."""
    code = context.code
    sites = sites[slot[sites] < Slot.KEY]
    lines, subwords = context.string_words
    first, stop = lines.searchsorted([code.line[sites], code.line[sites] + 1])
    owner, index = ranges(first, np.minimum(stop, first + _MOST_QUOTED))
    sites, subwords = sites[owner], subwords[index]
    new = ~(code.words.subwords[:, code.word[sites]] == subwords).any(axis=0)
    member = _first_in_file(context, slot, code.function[code.scope]) & (slot > 0)
    group = combine(slot, code.words.last[code.word])
    return _nearest(context, group, member, sites[new], 1, combine(slot[sites[new]], subwords[new]))


def _first_in_file(context: DetectorContext, *keys: Array) -> Bools:
    """Mark the first token of each file that has each word, with each combination of the keys."""
    marks = np.zeros(context.code.size, bool)
    marks[firsts_of(combine(context.code.document, context.code.ids, *keys))] = True
    return marks


def _same_context(context: DetectorContext, slot: Ints, sites: Ints) -> Iterator[_Pairs]:
    ids = context.code.ids
    for offsets in ((1, 2), (1, -1, -2)):
        group = combine(slot, *(np.roll(ids, each) for each in offsets))
        yield _nearest(context, group, slot > 0, sites, 2)


def _siblings(context: DetectorContext, slot: Ints, sites: Ints) -> Iterator[_Pairs]:
    """Names in the file that begin or end with the same subword."""
    code = context.code
    # A method is defined as a function, and a field as a variable, in some languages.
    called = np.where(slot == Slot.METHOD, Slot.FUNCTION, slot)
    member = _first_in_file(context, called) & (slot > 0)
    for subword in (code.words.subwords[0], code.words.last):
        group = combine(called, subword[code.word])
        is_surprising = context.surprisal[sites] >= SURPRISING_BITS
        yield _nearest(context, group, member, sites[is_surprising], 2)
        yield _nearest(context, group, member, sites[~is_surprising], 1)


def _expected(context: DetectorContext, sites: Ints) -> _Pairs:
    """The members that the repository uses on the same receiver, where they are few."""
    batch = context.batch
    gram = batch.levels[1].gram_at[sites - 2]
    few = (gram >= 0) & (batch.rest[2].followers[gram] <= _FEW_FOLLOWERS)
    sites = sites[few]
    # The lists include a file's own members, which may be thousands: so ask once a receiver.
    contexts, first, number = np.unique(gram[few], return_index=True, return_inverse=True)
    owner, ids, _ = map(np.concatenate, zip(*batch.followers(2, contexts), strict=True))
    is_known = batch.spanning(sites[first][owner], 2, ids, np.arange(len(ids))[None])[0][0] > 0
    order = np.flatnonzero(is_known)[np.argsort(owner[is_known], kind="stable")]
    site, row = ranges(*owner[order].searchsorted([number, number + 1]))
    return sites[site], ids[order[row]]


def _unfamiliar(context: DetectorContext, slot: Ints, sites: Ints) -> Ints:
    """Keep the sites whose word is rare, or is defined nowhere that we can see."""
    code, stats = context.code, context.stats
    word = code.word[sites]
    rare = stats.frequency(code.words.ids) <= _RARE
    undefined = stats.count(Fact.DEFINED.of(code.words.bare)) == 0
    unknown = undefined & (context.prior.count(Fact.MEMBER.of(code.words.bare)) == 0)
    no_builtin = context.prior.count(Fact.FREE.of(code.words.bare)) == 0
    is_member = (slot[sites] == Slot.FIELD) | (slot[sites] == Slot.METHOD)
    unbound = (slot[sites] <= Slot.TYPE) & (code.bindings.of[sites] < 0) & no_builtin[word]
    unbound &= undefined[word] | ~context.compiled[code.document[sites]]
    is_novel = context.surprisal[sites] >= SURPRISING_BITS
    is_bound = (
        (slot[sites] <= Slot.TYPE)
        & (code.role[sites] != Role.VARIABLE)
        & (code.bindings.of[sites] >= 0)
    )
    is_strange = (rare[word] & ~is_bound) | (is_member & unknown[word]) | (slot[sites] == Slot.KEY)
    sites = sites[np.flatnonzero(unbound | (is_novel & is_strange))]
    is_table = np.bincount(code.document[sites]) > _MOST_UNFAMILIAR
    return sites[np.flatnonzero(~is_table[code.document[sites]])]


_Respeller = Callable[[list[str]], Iterable[tuple[int, str]]]


def spelled_alike_in(context: DetectorContext) -> _Respeller:
    return lambda spellings: spelled_alike(spellings, context.stats)


def _opposite_names(spellings: list[str]) -> Iterator[tuple[int, str]]:
    return ((index, other) for index, each in enumerate(spellings) for other in opposites(each))


def _confused_symbols(spellings: list[str]) -> Iterator[tuple[int, str]]:
    pairs = confusions().operators + confusions().literals
    for index, spelling in enumerate(spellings):
        yield from ((index, other) for pair in pairs if spelling in pair for other in pair)


def _respelled(context: DetectorContext, sites: Ints, respell: _Respeller) -> _Pairs:
    """Ask once for each distinct word."""
    words, number = np.unique(context.code.word[sites], return_inverse=True)
    spellings = [context.code.words.spellings[each] for each in words.tolist()]
    found = sorted((index, token_id(other)) for index, other in respell(spellings))
    index, ids = np.array(found, np.uint64).reshape(-1, 2).T
    owner, row = ranges(*index.astype(np.int64).searchsorted([number, number + 1]))
    return sites[owner], ids[row]


def _unfinished_renames(context: DetectorContext, clones: ClonePairs, sites: Ints) -> _Pairs:
    """Apply each rename between a copy and its original to the tokens that stayed the same."""
    code, words = context.code, context.code.words
    shift = clones.shift[clones.row[sites]]
    sites = sites[(shift != 0) & (code.word[sites] == code.word[sites + shift])]
    owner, renamed = renames_at(clones, sites)
    sites = sites[owner]
    own, old, new = (
        code.word[each] for each in (sites, renamed + clones.shift[clones.row[sites]], renamed)
    )
    gone = words.missing(old, new).max(axis=0, initial=0)
    applies = (own == old) | ((words.subwords[:, own] == gone).any(axis=0) & (gone > 0))
    applies &= (code.kind[renamed] == Kind.NAME) | (code.kind[renamed] == Kind.STRING)
    triples = zip(
        *(map(words.spellings.__getitem__, each[applies].tolist()) for each in (own, old, new)),
        strict=True,
    )
    return sites[applies], np.array([token_id(renamed_alike(*each)) for each in triples], np.uint64)


def _uneven_renames(context: DetectorContext, clones: ClonePairs, sites: Ints) -> _Pairs:
    """Where a word that stands twice on a line became two, offer each in place of the other."""
    code = context.code
    shift = clones.shift[clones.row]
    sites = sites[code.word[sites] != code.word[sites + shift[sites]]]
    owner, renamed = renames_at(clones, sites)
    sites = sites[owner]
    is_pair = code.word[renamed + shift[sites]] == code.word[sites + shift[sites]]
    is_pair &= (code.line[renamed] == code.line[sites]) & (code.kind[renamed] == code.kind[sites])
    return sites[is_pair], code.ids[renamed[is_pair]]
