"""The tokens that may be slips, and the words that may have been meant in their place."""

from collections.abc import Iterable, Iterator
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
from codenat.detect.analyses.clones import ClonePairs
from codenat.detect.analyses.context import DetectorContext, confusions
from codenat.detect.analyses.respelling import keys_alike, spelled_alike
from codenat.detect.replacements.derived_words import (
    Offers,
    confused_symbols,
    opposite_names,
    respelled,
    uneven_renames,
    unfinished_renames,
)
from codenat.ngram.facts import Fact
from codenat.syntax.stream import Kind, Role, token_id
from codenat.syntax.tables import ScopeKind
from codenat.syntax.words import Words

SURPRISING_BITS, UNUSUAL_BITS = 3.5, 1.2
"""A token this surprising is offered every word, and one this unusual only its close relatives."""
RARE = 2  # Uses.
_FEW_FOLLOWERS = 6
_MOST_QUOTED = 64  # Subwords of one line's strings.
_MOST_UNFAMILIAR = 10_000  # In one file. With more it is a table, where every word is near another.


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
    """Why a word is offered. A feature is named after each."""

    LOCAL = 0  # A variable of the same function.
    NEARBY = 1  # A variable close by.
    SAME_CONTEXT = 2  # It stands between the same tokens elsewhere.
    SIBLING = 3  # It has the same first or last subword.
    EXPECTED = 4  # It is a usual member of the same receiver.
    SPELLED_ALIKE = 5
    OPPOSITE = 6  # As grammars/confusions.toml lists.
    COPY = 7  # It would finish the renames of a copy.
    QUOTED = 8  # A string on the line mentions it.
    KEY_ALIKE = 9  # It is the name of a key that is spelled alike.


@dataclass(frozen=True)
class Alternatives:
    """Pairs of a position and a word that might stand there, ordered by position."""

    words: Words  # The batch's, then others from the repository.
    position: Ints
    word: Ints
    sources: Ints  # A bit for each `WordSource`.

    def where(self, rows: Array) -> "Alternatives":
        """Return some of the pairs."""
        return Alternatives(self.words, self.position[rows], self.word[rows], self.sources[rows])


def slots(context: DetectorContext) -> Ints:
    """Return the `Slot` of each position."""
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
    operators, literals = (code.spelled(*np.ravel(table)) for table in confusions()[:2])
    slot[operators & ((code.role == Role.BINARY) | code.spelled("="))] = Slot.OPERATOR
    slot[literals & (code.kind != Kind.STRING)] = Slot.LITERAL
    return slot


def find_alternatives(
    context: DetectorContext, slot: Ints, clones: Iterable[ClonePairs]
) -> Alternatives:
    """Return the words that might stand at each position, each with all the reasons for it."""
    quoted_keys: dict[int, str] = {}
    offers = list(_offers(context, slot, clones, quoted_keys))
    position = np.concatenate([positions for _, (positions, _) in offers])
    ids = np.concatenate([offered for _, (_, offered) in offers])
    source = np.repeat([source for source, _ in offers], [len(pairs[0]) for _, pairs in offers])

    words, word = _numbered(context, ids, quoted_keys)
    written = context.code.word[position]
    alike = (words.sigil[word] == words.sigil[written]) | (slot[position] >= Slot.OPERATOR)
    kept = (word > 0) & (word != written) & alike
    rows = np.sort((position[kept] * len(words.ids) + word[kept]) * len(WordSource) + source[kept])
    pairs, source = np.divmod(rows, len(WordSource))
    first = np.flatnonzero(run_starts(pairs))
    return Alternatives(
        words, *np.divmod(pairs[first], len(words.ids)), np.bitwise_or.reduceat(1 << source, first)
    )


def _offers(
    context: DetectorContext, slot: Ints, clones: Iterable[ClonePairs], quoted_keys: dict[int, str]
) -> Iterator[tuple[WordSource, Offers]]:
    """Yield the words that each source offers, for the sites that are surprising enough for it.

    `quoted_keys` receives the spellings of the strings that are made up here, by id.
    """
    code = context.code
    declares = code.has_role(Role.PARAMETER, Role.FUNCTION, Role.METHOD, Role.CLASS, Role.GLOBAL)
    is_receiver = code.spelled(*code.semantics.receivers)
    sites = np.flatnonzero(context.replaceable & (slot > 0) & ~declares & ~is_receiver)
    unusual = sites[context.surprisal[sites] >= UNUSUAL_BITS]
    uses = unusual[(code.role[unusual] != Role.VARIABLE) & (slot[unusual] < Slot.KEY)]
    surprising = uses[context.surprisal[uses] >= SURPRISING_BITS]
    words, symbols = sites[slot[sites] <= Slot.STRING], unusual[slot[unusual] >= Slot.OPERATOR]
    unfamiliar = _unfamiliar(context, slot, words)
    variables = surprising[slot[surprising] == Slot.VARIABLE]
    keys = unfamiliar[slot[unfamiliar] == Slot.STRING]

    def near_names(spellings: list[str]) -> Iterator[tuple[int, str]]:
        return spelled_alike(spellings, context.stats)

    def near_keys(spellings: list[str]) -> Iterator[tuple[int, str]]:
        for index, other in keys_alike(spellings, context.stats):
            quoted_keys[token_id(other)] = other
            yield index, other

    for pairs in _locals(context, slot, sites):
        yield WordSource.LOCAL, pairs
    yield WordSource.NEARBY, _nearest(context, combine(slot), slot > 0, variables, 2)
    for pairs in _same_context(context, slot, surprising):
        yield WordSource.SAME_CONTEXT, pairs
    for pairs in _siblings(context, slot, uses):
        yield WordSource.SIBLING, pairs
    yield WordSource.EXPECTED, _expected(context, surprising[slot[surprising] >= Slot.FIELD])
    yield WordSource.SPELLED_ALIKE, respelled(context, unfamiliar, near_names)
    yield WordSource.KEY_ALIKE, respelled(context, keys, near_keys)
    yield WordSource.OPPOSITE, respelled(context, words, opposite_names)
    yield WordSource.OPPOSITE, respelled(context, symbols, confused_symbols)
    for side in clones:
        yield WordSource.COPY, unfinished_renames(context, side, words)
        yield WordSource.COPY, uneven_renames(context, side, words)
    yield WordSource.QUOTED, _quoted(context, slot, words[code.role[words] != Role.VARIABLE])


def _numbered(context: DetectorContext, ids: Hashes, made_up: dict[int, str]) -> tuple[Words, Ints]:
    """Return the batch's words with those of some ids added, and each id's index there, or -1."""
    batch_words = context.code.words
    word = find(batch_words.ids, ids)
    foreign = distinct(ids[word < 0])
    spellings = context.stats.words(foreign)
    spellings |= {key: made_up[key] for key in foreign.tolist() if key in made_up}
    foreign = np.array(sorted(spellings), np.uint64)
    elsewhere = find(foreign, ids[word < 0])
    word[word < 0] = np.where(elsewhere < 0, -1, elsewhere + len(batch_words.ids))
    return batch_words.plus([spellings[key] for key in foreign.tolist()]), word


def _nearest(
    context: DetectorContext,
    group: Hashes,
    member: Bools,
    sites: Ints,
    reach: int,
    sought: Hashes | None = None,
) -> Offers:
    """Pair each site with the members nearest in its file, of its own group or the one sought."""
    code = context.code
    members = np.flatnonzero(member)
    low = np.uint64(0xFFFFFFFF)
    keys = np.sort(
        combine(group[members], code.document[members]) & ~low | members.astype(np.uint64)
    )
    wanted = combine(group[sites] if sought is None else sought, code.document[sites]) & ~low
    at = keys.searchsorted(wanted | sites.astype(np.uint64))
    margin = np.zeros(reach + 1, np.uint64)
    near = np.concatenate((margin[1:], keys, margin))[at[:, None] + np.arange(2 * reach + 1)]
    owner, column = np.nonzero((near ^ wanted[:, None] <= low) & (near > 0))
    return sites[owner], code.ids[(near[owner, column] & low).astype(np.intp)]


def _locals(context: DetectorContext, slot: Ints, sites: Ints) -> Iterator[Offers]:
    """Offer a function's variables for one of its own.

    Any may stand in for a surprising one. The unused ones, and those just defined, may for all.
    """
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


def _quoted(context: DetectorContext, slot: Ints, sites: Ints) -> Offers:
    """Offer the names whose last subword is in a long string on the line, and not in the token."""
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


def _same_context(context: DetectorContext, slot: Ints, sites: Ints) -> Iterator[Offers]:
    """Offer the words that stand between the same tokens elsewhere in the file."""
    ids = context.code.ids
    for offsets in ((1, 2), (1, -1, -2)):
        group = combine(slot, *(np.roll(ids, offset) for offset in offsets))
        yield _nearest(context, group, slot > 0, sites, 2)


def _siblings(context: DetectorContext, slot: Ints, sites: Ints) -> Iterator[Offers]:
    """Offer the names in the file that begin or end with the same subword."""
    code = context.code
    # A method is defined as a function, and a field as a variable, in some languages.
    called = np.where(slot == Slot.METHOD, Slot.FUNCTION, slot)
    member = _first_in_file(context, called) & (slot > 0)
    for subword in (code.words.subwords[0], code.words.last):
        group = combine(called, subword[code.word])
        is_surprising = context.surprisal[sites] >= SURPRISING_BITS
        yield _nearest(context, group, member, sites[is_surprising], 2)
        yield _nearest(context, group, member, sites[~is_surprising], 1)


def _expected(context: DetectorContext, sites: Ints) -> Offers:
    """Offer the members that the repository uses on the same receiver, where they are few."""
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
    rare = stats.frequency(code.words.ids) <= RARE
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
