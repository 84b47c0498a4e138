"""The tokens that may be slips, and the words that may have been meant in their place."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from codenat.arrays import Array, Bools, Hashes, Ints, combine, distinct, find, ranges, run_starts
from codenat.bugs.repairs.respelling import opposites, renamed_alike, spelled_alike
from codenat.bugs.repairs.scene import Scene, confusions
from codenat.bugs.repairs.twins import Twins, renames_at
from codenat.counts.facts import Fact
from codenat.lexing.stream import Kind, Role, ScopeKind, token_id
from codenat.lexing.words import Words

SURPRISING_BITS, UNUSUAL_BITS = 3.5, 1.2
"""A token this surprising gets every candidate, and one this unusual only its close relatives."""
_RARE = 2
_FEW_FOLLOWERS = 6
_MOST_ECHOES = 64  # Subwords of one line's strings.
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


class Source(IntEnum):
    """Why a word is a candidate."""

    LOCAL = 0
    NEARBY = 1
    SAME_CONTEXT = 2
    SIBLING = 3
    EXPECTED = 4
    SPELLED_ALIKE = 5
    OPPOSITE = 6
    COPY = 7
    ECHO = 8


@dataclass(frozen=True)
class Candidates:
    """One element a pair, by position."""

    words: Words  # The sheet's, then others from the repository.
    position: Ints
    word: Ints
    sources: Ints  # A bit for each `Source`.

    def where(self, rows: Array) -> "Candidates":
        return Candidates(self.words, self.position[rows], self.word[rows], self.sources[rows])


def slots(scene: Scene) -> Ints:
    sheet, called = scene.sheet, scene.sheet.calls.is_callee
    by_role = np.zeros(len(Role), np.int64)
    by_role[[Role.USE, Role.ASSIGNED, Role.VARIABLE, Role.PARAMETER, Role.GLOBAL]] = Slot.VARIABLE
    by_role[[Role.FUNCTION, Role.METHOD, Role.KEY]] = Slot.FUNCTION, Slot.METHOD, Slot.KEY
    by_role[[Role.TYPE, Role.CLASS]] = Slot.TYPE
    by_role[[Role.MEMBER, Role.FIELD]] = Slot.FIELD
    slot: Ints = by_role[sheet.role] * (sheet.kind == Kind.NAME)
    slot[called & (slot == Slot.VARIABLE)] = Slot.FUNCTION
    slot[called & (slot == Slot.FIELD)] = Slot.METHOD
    slot[(sheet.kind == Kind.STRING) & (sheet.words.parts[sheet.word] > 0)] = Slot.STRING
    operators, literals = (sheet.spelled(*np.ravel(each)) for each in confusions()[:2])
    slot[operators & ((sheet.role == Role.BINARY) | sheet.spelled("="))] = Slot.OPERATOR
    slot[literals & (sheet.kind != Kind.STRING)] = Slot.LITERAL
    return slot


def find_candidates(scene: Scene, slot: Ints, twins: Iterable[Twins]) -> Candidates:
    sheet = scene.sheet
    declares = sheet.has_role(Role.PARAMETER, Role.FUNCTION, Role.METHOD, Role.CLASS, Role.GLOBAL)
    sites = np.flatnonzero(
        scene.open & (slot > 0) & ~declares & ~sheet.spelled(*sheet.semantics.receivers)
    )
    unusual = sites[scene.surprisal[sites] >= UNUSUAL_BITS]
    uses = unusual[(sheet.role[unusual] != Role.VARIABLE) & (slot[unusual] < Slot.KEY)]
    surprising = uses[scene.surprisal[uses] >= SURPRISING_BITS]
    words_at = sites[slot[sites] <= Slot.STRING]

    found = [
        *((Source.LOCAL, each) for each in _locals(scene, slot, sites)),
        (
            Source.NEARBY,
            _nearest(
                scene, combine(slot), slot > 0, surprising[slot[surprising] == Slot.VARIABLE], 2
            ),
        ),
        *((Source.SAME_CONTEXT, each) for each in _same_context(scene, slot, surprising)),
        *((Source.SIBLING, each) for each in _siblings(scene, slot, uses)),
        (Source.EXPECTED, _expected(scene, surprising[slot[surprising] >= Slot.FIELD])),
        (
            Source.SPELLED_ALIKE,
            _respelled(scene, _unfamiliar(scene, slot, words_at), spelled_alike_in(scene)),
        ),
        (Source.OPPOSITE, _respelled(scene, words_at, _opposite_names)),
        (
            Source.OPPOSITE,
            _respelled(scene, unusual[slot[unusual] >= Slot.OPERATOR], _confused_symbols),
        ),
        *((Source.COPY, _unfinished_renames(scene, each, words_at)) for each in twins),
        (Source.ECHO, _echoed(scene, slot, words_at[sheet.role[words_at] != Role.VARIABLE])),
    ]
    position, ids = (np.concatenate([pairs[n] for _, pairs in found]) for n in (0, 1))
    source = np.repeat([each for each, _ in found], [len(pairs[0]) for _, pairs in found])

    word = find(sheet.words.ids, ids)
    foreign = distinct(ids[word < 0])
    spelled = scene.knowledge.words(foreign)
    foreign = np.array(sorted(spelled), np.uint64)
    words = sheet.words.plus([spelled[each] for each in foreign.tolist()])
    elsewhere = find(foreign, ids[word < 0])
    word[word < 0] = np.where(elsewhere < 0, -1, elsewhere + len(sheet.words.ids))
    own = sheet.word[position]
    alike = (words.dress[word] == words.dress[own]) | (slot[position] >= Slot.OPERATOR)
    kept = (word > 0) & (word != own) & alike
    keys = np.sort((position[kept] * len(words.ids) + word[kept]) * len(Source) + source[kept])
    pairs, source = np.divmod(keys, len(Source))
    first = np.flatnonzero(run_starts(pairs))
    return Candidates(
        words, *np.divmod(pairs[first], len(words.ids)), np.bitwise_or.reduceat(1 << source, first)
    )


def _nearest(
    scene: Scene,
    group: Hashes,
    member: Bools,
    sites: Ints,
    reach: int,
    sought: Hashes | None = None,
) -> _Pairs:
    """Pair each site with the members nearest in its file, of its own group or the one sought."""
    sheet = scene.sheet
    members = np.flatnonzero(member)
    low = np.uint64(0xFFFFFFFF)
    keys = np.sort(
        combine(group[members], sheet.document[members]) & ~low | members.astype(np.uint64)
    )
    own = combine(group[sites] if sought is None else sought, sheet.document[sites]) & ~low
    at = keys.searchsorted(own | sites.astype(np.uint64))
    first, stop = keys.searchsorted(own), keys.searchsorted(own | low)
    owner, index = ranges(np.maximum(at - reach, first), np.minimum(at + reach + 1, stop))
    return sites[owner], sheet.ids[(keys[index] & low).astype(np.intp)]


def _locals(scene: Scene, slot: Ints, sites: Ints) -> Iterator[_Pairs]:
    """A function's variables stand in for a surprising one. Its unused ones, and those just
    defined, stand in for any."""
    sheet, bindings = scene.sheet, scene.sheet.bindings
    function = sheet.function[sheet.scope]
    is_local = np.zeros(sheet.size, bool)
    is_local[bindings.first] = True
    is_local &= (slot == Slot.VARIABLE) & (sheet.scope_kind[function] == ScopeKind.FUNCTION)
    is_local &= ~sheet.spelled(*sheet.semantics.receivers)
    sites = sites[(slot[sites] == Slot.VARIABLE) & (sheet.role[sites] != Role.VARIABLE)]
    group = function.astype(np.uint64)
    yield _nearest(scene, group, is_local, sites[scene.surprisal[sites] >= SURPRISING_BITS], 7)
    yield _nearest(scene, group, is_local & (bindings.reads[bindings.of] == 0), sites, 2)
    for back in (0, 1):
        yield _nearest(
            scene,
            sheet.line.astype(np.uint64),
            is_local & (sheet.role == Role.VARIABLE),
            sites,
            1,
            (sheet.line[sites] - back).astype(np.uint64),
        )


def _echoed(scene: Scene, slot: Ints, sites: Ints) -> _Pairs:
    """Names whose last subword is heard in a long string on the line, but is not in the token."""
    sheet = scene.sheet
    sites = sites[slot[sites] < Slot.KEY]
    lines, subwords = scene.hints
    first, stop = lines.searchsorted([sheet.line[sites], sheet.line[sites] + 1])
    owner, index = ranges(first, np.minimum(stop, first + _MOST_ECHOES))
    sites, subwords = sites[owner], subwords[index]
    new = ~(sheet.words.subwords[:, sheet.word[sites]] == subwords).any(axis=0)
    member = _first_in_file(scene, slot, sheet.function[sheet.scope]) & (slot > 0)
    group = combine(slot, sheet.words.last[sheet.word])
    return _nearest(scene, group, member, sites[new], 1, combine(slot[sites[new]], subwords[new]))


def _first_in_file(scene: Scene, *keys: Array) -> Bools:
    """Mark the first token of each file that has each word, with each combination of the keys."""
    _, first = np.unique(combine(scene.sheet.document, scene.sheet.ids, *keys), return_index=True)
    marks = np.zeros(scene.sheet.size, bool)
    marks[first] = True
    return marks


def _same_context(scene: Scene, slot: Ints, sites: Ints) -> Iterator[_Pairs]:
    ids = scene.sheet.ids
    for offsets in ((1, 2), (1, -1, -2)):
        group = combine(slot, *(np.roll(ids, each) for each in offsets))
        yield _nearest(scene, group, slot > 0, sites, 2)


def _siblings(scene: Scene, slot: Ints, sites: Ints) -> Iterator[_Pairs]:
    """Names in the file that begin or end with the same subword."""
    sheet = scene.sheet
    # A method is defined as a function, and a field as a variable, in some languages.
    called = np.where(slot == Slot.METHOD, Slot.FUNCTION, slot)
    member = _first_in_file(scene, called) & (slot > 0)
    for subword in (sheet.words.subwords[0], sheet.words.last):
        group = combine(called, subword[sheet.word])
        is_surprising = scene.surprisal[sites] >= SURPRISING_BITS
        yield _nearest(scene, group, member, sites[is_surprising], 2)
        yield _nearest(scene, group, member, sites[~is_surprising], 1)


def _expected(scene: Scene, sites: Ints) -> _Pairs:
    """The members that the repository uses on the same receiver, where they are few."""
    batch = scene.batch
    context = batch.levels[1].gram_at[sites - 2]
    few = (context >= 0) & (batch.rest[2].followers[context] <= _FEW_FOLLOWERS)
    sites = sites[few]
    # The lists include a file's own members, which may be thousands: so ask once a receiver.
    contexts, first, number = np.unique(context[few], return_index=True, return_inverse=True)
    owner, ids, _ = map(np.concatenate, zip(*batch.followers(2, contexts), strict=True))
    is_known = batch.spanning(sites[first][owner], 2, ids, np.arange(len(ids))[None])[0][0] > 0
    order = np.flatnonzero(is_known)[np.argsort(owner[is_known], kind="stable")]
    site, row = ranges(*owner[order].searchsorted([number, number + 1]))
    return sites[site], ids[order[row]]


def _unfamiliar(scene: Scene, slot: Ints, sites: Ints) -> Ints:
    """Keep the sites whose word is rare, or is defined nowhere that we can see."""
    sheet, knowledge = scene.sheet, scene.knowledge
    word = sheet.word[sites]
    rare = knowledge.frequency(sheet.words.ids) <= _RARE
    undefined = knowledge.stated(Fact.DEFINED.of(sheet.words.bare)) == 0
    unknown = undefined & (scene.prior.stated(Fact.MEMBER.of(sheet.words.bare)) == 0)
    no_builtin = scene.prior.stated(Fact.FREE.of(sheet.words.bare)) == 0
    is_member = (slot[sites] == Slot.FIELD) | (slot[sites] == Slot.METHOD)
    unbound = (slot[sites] <= Slot.TYPE) & (sheet.bindings.of[sites] < 0) & no_builtin[word]
    unbound &= undefined[word] | ~scene.compiled[sheet.document[sites]]
    is_novel = scene.surprisal[sites] >= SURPRISING_BITS
    is_bound = (
        (slot[sites] <= Slot.TYPE)
        & (sheet.role[sites] != Role.VARIABLE)
        & (sheet.bindings.of[sites] >= 0)
    )
    is_strange = (rare[word] & ~is_bound) | (is_member & unknown[word]) | (slot[sites] == Slot.KEY)
    sites = sites[np.flatnonzero(unbound | (is_novel & is_strange))]
    is_table = np.bincount(sheet.document[sites]) > _MOST_UNFAMILIAR
    return sites[np.flatnonzero(~is_table[sheet.document[sites]])]


_Respeller = Callable[[list[str]], Iterable[tuple[int, str]]]


def spelled_alike_in(scene: Scene) -> _Respeller:
    return lambda spellings: spelled_alike(spellings, scene.knowledge)


def _opposite_names(spellings: list[str]) -> Iterator[tuple[int, str]]:
    return ((index, other) for index, each in enumerate(spellings) for other in opposites(each))


def _confused_symbols(spellings: list[str]) -> Iterator[tuple[int, str]]:
    pairs = confusions().operators + confusions().literals
    for index, spelling in enumerate(spellings):
        yield from ((index, other) for pair in pairs if spelling in pair for other in pair)


def _respelled(scene: Scene, sites: Ints, respell: _Respeller) -> _Pairs:
    """Ask once for each distinct word."""
    words, number = np.unique(scene.sheet.word[sites], return_inverse=True)
    spellings = [scene.sheet.words.spellings[each] for each in words.tolist()]
    found = sorted((index, token_id(other)) for index, other in respell(spellings))
    index, ids = np.array(found, np.uint64).reshape(-1, 2).T
    owner, row = ranges(*index.astype(np.int64).searchsorted([number, number + 1]))
    return sites[owner], ids[row]


def _unfinished_renames(scene: Scene, twins: Twins, sites: Ints) -> _Pairs:
    """Apply each rename between a copy and its original to the tokens that stayed the same."""
    sheet, words = scene.sheet, scene.sheet.words
    shift = twins.shift[twins.row[sites]]
    sites = sites[(shift != 0) & (sheet.word[sites] == sheet.word[sites + shift])]
    owner, renamed = renames_at(twins, sites)
    sites = sites[owner]
    own, old, new = (
        sheet.word[each] for each in (sites, renamed + twins.shift[twins.row[sites]], renamed)
    )
    gone = words.missing(old, new).max(axis=0, initial=0)
    applies = (own == old) | ((words.subwords[:, own] == gone).any(axis=0) & (gone > 0))
    applies &= (sheet.kind[renamed] == Kind.NAME) | (sheet.kind[renamed] == Kind.STRING)
    triples = zip(
        *(map(words.spellings.__getitem__, each[applies].tolist()) for each in (own, old, new)),
        strict=True,
    )
    return sites[applies], np.array([token_id(renamed_alike(*each)) for each in triples], np.uint64)
