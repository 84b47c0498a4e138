"""What the names of a batch refer to, as arrays. The model is asked once for each distinct use."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache, cached_property, lru_cache

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, combine, find
from codenat.semantics.answers import UNKNOWN, Absent, Answer, Namespace, Receiver, Standard
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.semantics.signatures import Signature
from codenat.semantics.standard_library import StandardNamespace
from codenat.syntax.scopes import enclosing_scopes
from codenat.syntax.stream import REFERRING, Kind, Role, token_id
from codenat.syntax.structure import AnalysedBatch
from codenat.syntax.tables import Flag, ScopeKind
from codenat.syntax.words import Words, bare

_LONGEST_CHAIN = 5
_NO_NAME = "?"  # Only a namespace whose members are all known is sure to lack it.


class Status(IntEnum):
    """What a name resolves to."""

    UNKNOWN = 0
    DEFINED = 1  # In the project or a dependency.
    STANDARD = 2  # By the language or its library.
    ABSENT = 3  # It certainly does not exist.


def _status(answer: Answer) -> Status:
    if isinstance(answer, Standard | StandardNamespace):
        return Status.STANDARD
    if isinstance(answer, Absent):
        return Status.ABSENT
    return Status.UNKNOWN if answer is UNKNOWN else Status.DEFINED


def _for_distinct(keys: Hashes, positions: Ints, ask: Callable[[int], int]) -> Ints:
    """Ask at the first position that has each key, and give that answer to all that have it."""
    _, first, number = np.unique(keys, return_index=True, return_inverse=True)
    answers: Ints = np.fromiter(map(ask, positions[first].tolist()), int, len(first))[number]
    return answers


@lru_cache(1 << 16)
def _bare_id(name: str) -> int:
    return token_id(bare(name))


def _member_ids(space: Namespace) -> Hashes:
    return np.fromiter(map(_bare_id, space.names()), np.uint64)


@cache
def _standard_ids(space: StandardNamespace) -> Hashes:
    return np.sort(_member_ids(space))


class Resolutions:
    """What each name of a batch refers to. Arrays have an element for each position."""

    def __init__(
        self, code: AnalysedBatch, modules: Sequence[Module], model: SemanticModel
    ) -> None:
        self._code, self._modules, self._model = code, modules, model
        is_member, is_bound = code.has_role(Role.MEMBER), code.bindings.of >= 0
        is_free = code.has_role(*REFERRING) & ~is_bound
        is_asked = (is_member & ~self._of_untyped()) | is_free | (code.role == Role.IMPORT)
        at = np.flatnonzero(is_asked & (code.kind == Kind.NAME))
        self.receivers: list[Receiver] = []
        self.receiver: Ints = np.full(code.size, -1)  # Index into `receivers`.
        self._find_receivers(at[is_member[at]])
        if model.rules.imports != "crate":  # There a path may be judged without its receiver.
            at = at[~is_member[at] | (self.receiver[at] >= 0)]
        self.status: Ints = is_bound * np.int8(Status.DEFINED)
        self.status[at] = _for_distinct(self._wide_keys(at), at, self._status_by_lookup)
        at = at[(self.status[at] == Status.UNKNOWN) | (self.status[at] == Status.ABSENT)]
        self.status[at] = _for_distinct(self._keys[at], at, lambda use: _status(self.answer(use)))
        # What is certain of one use need not be so of the next.
        for position in np.flatnonzero(self.status == Status.ABSENT).tolist():
            self.status[position] = _status(self.answer(position))
        self._signatures: dict[tuple[int, int], Signature | None] = {}

    def _find_receivers(self, members: Ints) -> None:
        """Number what some members are asked of. The chain before each is looked at once."""
        code, numbers = self._code, dict[Receiver, int]()

        def number_at(position: int) -> int:
            receiver = self._model.receiver(*self._locate(position))
            return numbers.setdefault(receiver, len(numbers)) if receiver else -1

        is_qualified = code.spelled(*code.semantics.accessors)[members - 1]
        chains = combine(self._keys[self._chain_ends[members - 2]], code.ids[members - 2])
        keys = np.where(is_qualified, chains, self._keys[members])
        self.receiver[members] = _for_distinct(keys, members, number_at)
        self.receivers += numbers

    def _status_by_lookup(self, position: int) -> Status:
        return _status(self._model.lookup(*self._locate(position)))

    def _wide_keys(self, at: Ints) -> Hashes:
        """Return hashes that are equal where a lookup finds the same, if it finds anything.

        Those are the members of one receiver, and the free names of the scopes that see the same.
        """
        code, scopes = self._code, self._code.scopes
        sees_more = scopes.kind <= ScopeKind.CLASS
        sees_more |= np.append(code.definitions.owner_stop > code.definitions.owner_first, False)[
            scopes.definition
        ]
        sees_more[code.scope[code.has_role(Role.IMPORT, Role.WILDCARD)]] = True
        home = np.where(sees_more, np.arange(len(sees_more)), scopes.parent)
        while not np.array_equal(further := home[home], home):
            home = further
        place = np.where(self.receiver[at] >= 0, ~self.receiver[at], home[code.scope[at]])
        keys = combine(place, code.role[at], *(code.ids[at + offset] for offset in (-1, 0)))
        is_apart = (code.role[at] == Role.IMPORT) | code.spelled("\\")[at - 1]
        is_apart |= code.spelled("::")[at + 1] | code.inside(code.bases.first, code.bases.stop)[at]
        is_apart |= (code.role[at] == Role.MEMBER) & (self.receiver[at] < 0)
        return np.where(is_apart, self._keys[at], keys)

    def _of_untyped(self) -> Bools:
        """Mark the members in chains from a variable that has neither a type nor a value."""
        code, table, rules = self._code, self._code.definitions, self._model.rules
        is_bare = (table.type_first >= table.type_stop) & (table.body <= 0)
        is_bare &= (table.value_first >= table.value_stop) & (table.flags & Flag.EXPORTED == 0)
        is_bare &= (table.role == Role.PARAMETER) | (table.role == Role.VARIABLE)
        # Python's `with` and Go's assignments give values that the table does not hold.
        is_bare &= ~code.spelled("as")[table.token - 1] & (rules.imports != "folder")
        follows = np.roll(code.spelled(*code.semantics.accessors), 1)
        marks: Bools = (
            np.append(is_bare, False)[code.bindings.of] & (code.role == Role.USE) & ~follows
        )
        marks &= ~code.spelled(*code.semantics.receivers, *rules.supers)
        for _ in range(_LONGEST_CHAIN):
            marks |= np.roll(marks, 2) & follows & (code.kind == Kind.NAME)
        return marks

    def _locate(self, position: int) -> tuple[Module, int]:
        document, token = self._code.locate(position)
        return self._modules[document], token

    def tally(self, wanted: Bools) -> list[tuple[int, int]]:
        """Count each file's wanted uses of names that have an answer, and those with none."""
        code = self._code
        is_use = code.has_role(*REFERRING, Role.MEMBER) & (code.kind == Kind.NAME) & wanted
        cells = 2 * code.document[is_use] + (self.status[is_use] == Status.UNKNOWN)
        counts = np.bincount(cells, minlength=2 * len(code.streams)).tolist()
        return list(zip(counts[::2], counts[1::2], strict=True))

    def answer(self, position: int) -> Answer:
        """Return what the name at one position refers to."""
        return self._model.resolve(*self._locate(position))

    @cached_property
    def _chain_ends(self) -> Ints:
        """By position: the name that a call's closing bracket stands for, or else itself."""
        calls, ends = self._code.calls, np.arange(self._code.size)
        is_bracket = self._code.spelled(")")[calls.stop - 1]
        ends[calls.stop[is_bracket] - 1] = calls.callee_token[is_bracket]
        return ends

    @cached_property
    def _keys(self) -> Hashes:
        """By position: a hash that is equal for two uses of the same thing.

        Those are the same chain of names, from one binding or one scope.
        """
        code, binding = self._code, self._code.bindings.of
        dynamic = code.scope * (code.scopes.flags[code.scope] > 0)
        outer = enclosing_scopes(code.scopes, ScopeKind.FUNCTION, ScopeKind.CLASS)[code.scope]
        unqualified = combine(
            np.where(binding >= 0, binding, ~outer), dynamic, code.ids, code.role, code.unparsed
        )
        unqualified = np.where(code.role == Role.IMPORT, combine(np.arange(code.size)), unqualified)
        qualified = np.flatnonzero(
            np.roll(code.spelled(*code.semantics.accessors), 1) & (code.ids > 0)
        )
        before, keys = self._chain_ends[qualified - 2], unqualified.copy()
        form = combine(code.ids[qualified], code.role[qualified], code.ids[qualified - 2])
        form = combine(form, code.spelled("(")[qualified + 1], code.unparsed[qualified])
        for _ in range(_LONGEST_CHAIN):
            keys[qualified] = combine(keys[before], form)
        return np.where(code.role == Role.IMPORT, unqualified, keys)

    def signature(self, callee: int) -> Signature | None:
        """Return the parameters of the function that is called at a position, if they are known."""
        is_constructor = self._code.spelling(callee) == self._model.rules.maker
        if self.status.item(callee) != Status.DEFINED and not is_constructor:
            return None
        key = int(self._keys[callee]), int(self._code.invocations.arity[callee])
        if key not in self._signatures:
            self._signatures[key] = self._model.signature(*self._locate(callee), key[1])
        return self._signatures[key]

    def parameters(self, arguments: Ints) -> tuple[Words, Ints]:
        """Return the parameter that each positional argument goes to. Word 0 is none."""
        calls, numbers = self._code.invocations, {"": 0}
        callees, call_of = np.unique(calls.callee[arguments], return_inverse=True)
        signatures = map(self.signature, callees.tolist())
        names = [signature.positional if signature else [] for signature in signatures]
        words = [
            numbers.setdefault(names[call][index], len(numbers)) if index < len(names[call]) else 0
            for call, index in zip(call_of.tolist(), calls.index[arguments].tolist(), strict=True)
        ]
        return Words(list(numbers), np.zeros(len(numbers), np.uint64)), np.array(words, int)

    def membership(self, at: Ints, names: Hashes) -> tuple[Bools, Bools]:
        """Return whether each receiver has a member of a name, and whether all are known."""
        used, number = np.unique(self.receiver[at], return_inverse=True)
        keys, is_closed = [np.zeros(0, np.uint64)], []
        for index, receiver in enumerate(used.tolist()):
            space = self.receivers[receiver].namespace if receiver >= 0 else None
            is_closed.append(bool(space and isinstance(space.member(_NO_NAME), Absent)))
            keys += [combine(_member_ids(space), index)] if space else []
        has: Bools = find(np.sort(np.concatenate(keys)), combine(names, number)) >= 0
        return has, np.array(is_closed, bool)[number]

    def are_standard(self, names: Hashes) -> Bools:
        """Mark the names that the language or its standard library defines in every file."""
        return find(_standard_ids(self._model.globals), names) >= 0
