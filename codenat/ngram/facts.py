"""Facts about names that n-grams cannot hold, hashed so that they are counted like tokens.

A repository's own facts are counted in its `RepositoryStats`. A `Prior` has those of other people's
code.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from codenat.arrays import Array, Hashes, Ints, combine, find, ranges
from codenat.sources.languages import FOLDER
from codenat.syntax.stream import Kind, Role
from codenat.syntax.structure import AnalysedBatch
from codenat.syntax.tables import ScopeKind


class Fact(IntEnum):
    """A kind of statement about names. The comment on each lists what it is hashed from.

    Names are `Words.bare`, except where a name passed meets a name declared: those are `plain`. The
    numbers are part of the shipped priors.
    """

    DEFINED = 1  # name: as a function, a class, a field, or a variable outside any function
    MEMBER = 2  # name: used after a dot
    FREE = 3  # name: used, and defined nowhere in its file
    IMPORTED = 4  # name
    KEY = 5  # name: as a keyword argument, or a key in a literal
    QUOTED = 6  # name: as a string
    ANY_PARAMETER = 7  # name
    CALLED_WITH = 8  # callee, number of arguments
    TAKES = 9  # function, number of parameters
    PASSED = 10  # callee, index, the argument's head
    PASSED_KIND = 11  # callee, index, that head's kind
    PARAMETER = 12  # function, index, name
    PARAMETER_WORD = 13  # function, index, one of the name's subwords
    ACCEPTS = 14  # function, parameter
    KEYWORD = 15  # callee, keyword
    AFTER = 16  # two tokens, then the token (in the priors only, like the next two)
    BETWEEN = 17  # a token, the token, a token
    BEFORE = 18  # the token, then two tokens
    OVERRIDES = 19  # a class's base, one of the class's methods
    CALLED = 20  # callee
    DISCARDED = 21  # callee: its call is a whole statement
    AWAITED = 22  # callee

    def of(self, *parts: Array | int) -> Hashes:
        """Return the facts of this kind about some names and numbers, element by element."""
        return combine(self.value, *parts)


def name_facts(code: AnalysedBatch) -> Array:
    """Return, by token, the `Fact` that it states about its name alone, or 0."""
    by_role = np.zeros(len(Role), np.uint8)
    by_role[[Role.FUNCTION, Role.METHOD, Role.CLASS, Role.FIELD, Role.GLOBAL]] = Fact.DEFINED
    by_role[[Role.MEMBER, Role.IMPORT, Role.KEY]] = Fact.MEMBER, Fact.IMPORTED, Fact.KEY
    by_role[Role.PARAMETER] = Fact.ANY_PARAMETER
    fact_of: Array = by_role[code.role] * (code.kind == Kind.NAME)
    outside = code.scopes.kind[code.function] == ScopeKind.FILE
    outside |= code.scopes.kind == ScopeKind.CLASS
    fact_of[(code.role == Role.VARIABLE) & outside[code.scope]] = Fact.DEFINED
    fact_of[code.has_role(Role.USE, Role.TYPE, Role.ASSIGNED) & (code.bindings.of < 0)] = Fact.FREE
    fact_of[code.kind == Kind.STRING] = Fact.QUOTED
    return fact_of


def facts_of(code: AnalysedBatch) -> Iterator[tuple[Ints, Hashes]]:
    """Yield facts, with the tokens that state them."""
    words, calls, signatures = code.words, code.invocations, code.signatures
    bare, plain = words.bare[code.word], words.plain[code.word]
    fact_of = name_facts(code)
    tokens = np.flatnonzero(fact_of)
    yield tokens, combine(fact_of[tokens], bare[tokens])

    yield from _habits(code, bare)
    tokens = np.flatnonzero(calls.is_callee)
    yield tokens, Fact.CALLED_WITH.of(bare[tokens], calls.arity[tokens])
    callee, index, head = (
        column[~calls.is_keyword] for column in (calls.callee, calls.index, calls.head)
    )
    yield callee, Fact.PASSED.of(bare[callee], index, plain[head])
    yield callee, Fact.PASSED_KIND.of(bare[callee], index, code.kind[head])
    callee = calls.callee[calls.is_keyword]
    yield callee, Fact.KEYWORD.of(bare[callee], bare[calls.first[calls.is_keyword]])

    owner, index, parameter = signatures.owner, signatures.index, signatures.parameter
    yield signatures.name, Fact.TAKES.of(bare[signatures.name], signatures.arity)
    yield owner, Fact.PARAMETER.of(bare[owner], index, plain[parameter])
    yield owner, Fact.ACCEPTS.of(bare[owner], bare[parameter])
    subwords = words.subwords[:, code.word[parameter]]
    _, which = np.nonzero(subwords)
    yield (
        owner[which],
        Fact.PARAMETER_WORD.of(bare[owner[which]], index[which], subwords[subwords > 0]),
    )


def _habits(code: AnalysedBatch, bare: Hashes) -> Iterator[tuple[Ints, Hashes]]:
    """Yield what is done with each function's result, and what each base's subclasses define."""
    callee = code.calls.callee_token
    for fact, tokens in (
        (Fact.CALLED, callee),
        (Fact.DISCARDED, callee[code.calls.is_discarded > 0]),
        (Fact.AWAITED, callee[code.is_awaited]),
    ):
        yield tokens, fact.of(bare[tokens])
    table = code.definitions
    rows = np.flatnonzero((table.role == Role.FUNCTION) | (table.role == Role.METHOD))
    rows = rows[np.argsort(table.scope[rows], kind="stable")]
    base, index = ranges(*table.scope[rows].searchsorted([code.bases.scope, code.bases.scope + 1]))
    methods = table.token[rows[index]]
    yield methods, Fact.OVERRIDES.of(bare[code.base_names[base]], bare[methods])


def all_facts(code: AnalysedBatch) -> Hashes:
    """Return every fact that the code states, as often as it does."""
    return np.concatenate([facts for _, facts in facts_of(code)])


@dataclass(frozen=True)
class Prior:
    """How common each fact is in other people's code. Facts are hashed, so no code is shipped."""

    keys: Array  # The facts' low 32 bits, ascending.
    counts: Ints

    def count(self, facts: Hashes) -> Ints:
        """Return each fact's count, which is 0 for one that the prior lacks."""
        at = find(self.keys, facts.astype(np.uint32))
        return np.where(at >= 0, self.counts[at], 0)


def prior_file(family: str) -> Path:
    """Return the path of a language family's prior, whether or not it exists."""
    return FOLDER / family / "prior.safetensors"


@cache
def shipped_prior(family: str) -> Prior:
    """Load a language family's prior, once."""
    if not prior_file(family).exists():  # A language works before anyone has built its prior.
        return Prior(np.zeros(1, np.uint32), np.zeros(1, np.uint8))
    return Prior(**load_file(prior_file(family)))
