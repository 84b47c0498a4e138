"""A batch with what detectors and counts ask of its tables, each part worked out once."""

from functools import cached_property

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, combine, ordinals
from codenat.syntax.batch import TokenBatch
from codenat.syntax.scopes import Resolver
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeFlag

_LONGEST_QUALIFIER = 4


class Bindings:
    """What is known of each binding in a batch. A binding is a name in a scope.

    It is numbered by the row of its first definition. Arrays by binding end in an extra element,
    which -1 finds.
    """

    def __init__(self, code: TokenBatch) -> None:
        table, self._scope = code.definitions, code.scope
        ids = np.concatenate([stream.definition_ids for stream in code.streams])
        self._resolver = Resolver(code.scopes, table, ids, code.semantics.implicit_receiver)
        local = code.spread([stream.binding for stream in code.streams], -1)
        # By position: the binding that the name there refers to, or -1.
        self.of: Ints = local + code.first_rows("definitions")[code.document] * (local >= 0)
        self.first: Ints = np.append(table.token, 0)  # The token of its first definition.
        self.home: Ints = np.append(table.scope.clip(0), 0)  # The scope that it belongs to.
        self.flags: Ints = np.append(table.flags, 0)
        # How many definitions it has.
        self.definitions: Ints = np.bincount(
            table.binding[table.binding >= 0], minlength=len(self.first)
        )
        # A read that the syntax does not show counts as one.
        is_dynamic = code.scopes.flags[code.function[self.home[:-1]]]
        is_dynamic &= ScopeFlag.DYNAMIC_NAMES | ScopeFlag.DYNAMIC_READS
        is_read = (is_dynamic | table.flags & Flag.EXPORTED) > 0
        self.reads: Ints = np.append(table.reads + is_read, 0)
        self.type: Hashes = np.append(self._declared_types(code), np.uint64(0))
        # (2, bindings): the span of the value that its first definition gives it.
        self.value: Ints = np.pad([table.value_first, table.value_stop], ((0, 0), (0, 1)))

    def resolve(self, positions: Ints, ids: Hashes) -> Ints:
        """Return the binding that each name would have at its position, or -1."""
        return self._resolver.resolve(self._scope[positions], ids)

    @staticmethod
    def _declared_types(code: TokenBatch) -> Hashes:
        """Hash the ends of each variable's declared type. 0 where none is written."""
        table = code.definitions
        first, last = table.type_first, table.type_stop - 1
        is_written = (first <= last) & (table.role <= Role.PARAMETER)
        is_written &= ~code.spelled("var", "auto")[first]
        is_pointer = code.spelled("*")[table.token - 1]
        types = combine(code.ids[first], code.ids[last], last - first, is_pointer)
        return np.where(is_written, types, np.uint64(0))


class Invocations:
    """The calls that have a name, with their arguments."""

    def __init__(self, code: TokenBatch) -> None:
        calls, arguments = code.calls, code.arguments
        is_name = code.has_role(Role.USE, Role.TYPE, Role.MEMBER)
        named = is_name[calls.callee_token]
        kept = named[arguments.call]
        # One element an argument, by call and then by position:
        self.call: Ints = arguments.call[kept]
        self.first: Ints = arguments.first[kept]
        self.stop: Ints = arguments.stop[kept]
        self.callee: Ints = calls.callee_token[self.call]
        self.index = ordinals(self.call)
        self.is_keyword: Bools = code.role[self.first] == Role.KEY
        self.is_spread: Bools = arguments.is_spread[kept] > 0
        # Its head says most about an argument: `b` in `a.b`, `a.b(c)` and `&b[0]`.
        words = np.flatnonzero(code.kind <= Kind.STRING)
        places = np.append(-code.size - 1, np.sort(code.bracket[words] * code.size + words))
        base = code.bracket[self.first] * code.size
        self.head: Ints = np.maximum(
            places[places.searchsorted(base + self.stop) - 1] - base, self.first
        )

        # One element a token. A macro's arguments hold calls that the parser does not see.
        self.is_callee: Bools = np.roll(code.spelled("("), -1) & is_name
        self.is_callee[calls.callee_token[named]] = True
        self.arity: Ints = np.bincount(self.callee, minlength=code.size)
        opened = np.zeros(code.size + 1, int)
        opened[calls.first[named]] = calls.callee_token[named]
        self.callee_around: Ints = opened[code.bracket]
        self.callee_around[self.first] = self.callee_around[self.head] = self.callee
        self.heads_argument = np.full(code.size, -1)  # The positional argument's index.
        self.heads_argument[self.head[~self.is_keyword]] = self.index[~self.is_keyword]


class Signatures:
    """The named functions of a batch, with their parameters.

    A constructor goes by its class's name. A receiver is no parameter.
    """

    def __init__(self, code: TokenBatch) -> None:
        table, opener = code.definitions, code.scopes.definition
        token, flags = np.append(table.token, 0), np.append(table.flags, 0)
        classes = token[opener[np.append(table.scope.clip(0), 0)[opener]]]
        called = np.where(flags[opener] & Flag.CONSTRUCTOR > 0, classes, code.function_name)

        rows = np.flatnonzero((table.role == Role.PARAMETER) & (table.flags & Flag.RECEIVER == 0))
        rows = rows[called[table.scope[rows]] > 0]
        rows = rows[np.argsort(table.scope[rows], kind="stable")]
        scope = table.scope[rows]
        # One element a parameter, by function and then by position:
        self.parameter: Ints = table.token[rows]
        self.owner: Ints = called[scope]
        self.index = ordinals(scope)
        # One element a function:
        self.name: Ints = called[called > 0]
        self.arity: Ints = np.bincount(scope, minlength=len(called))[called > 0]


class AnalysedBatch(TokenBatch):
    """A batch with its bindings, calls and signatures, each worked out on first use."""

    @cached_property
    def bindings(self) -> Bindings:
        """What is known of each binding."""
        return Bindings(self)

    @cached_property
    def invocations(self) -> Invocations:
        """The calls that have a name, with their arguments."""
        return Invocations(self)

    @cached_property
    def signatures(self) -> Signatures:
        """The named functions, with their parameters."""
        return Signatures(self)

    @cached_property
    def base_names(self) -> Ints:
        """For each base, the token that names it: `B` in `a.B<C>`."""
        names, is_accessor = self.bases.first.copy(), self.spelled(*self.semantics.accessors, "\\")
        for _ in range(_LONGEST_QUALIFIER):
            names += 2 * (is_accessor[names + 1] & (names + 2 < self.bases.stop))
        return names

    @cached_property
    def is_awaited(self) -> Bools:
        """For each call, whether it is awaited."""
        calls, awaits = self.calls, self.spelled(*self.keywords.awaits)
        before = self.chain_start[calls.callee_token] - 1
        after = self.around(calls.stop - 1, 2)  # Rust's comes after a dot.
        marks: Bools = awaits[before] | (awaits[after] & self.spelled(".")[after - 1])
        return marks
