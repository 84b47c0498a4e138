"""Calls with their arguments, and functions with their parameters, read off the brackets."""

import numpy as np

from codenat.arrays import Bools, Ints, ordinals, run_starts
from codenat.syntax.batch import TokenBatch
from codenat.syntax.stream import Kind, Role


class Calls:
    def __init__(self, code: TokenBatch) -> None:
        bracket = code.bracket
        self.is_callee: Bools = np.roll(code.spelled("("), -1) & code.has_role(
            Role.USE, Role.TYPE, Role.MEMBER
        )
        in_call = (bracket > 0) & self.is_callee[bracket - 1]

        # One element an argument, by call and then by position:
        ends = np.flatnonzero(in_call & (code.closes | code.spelled(",")))
        ends = ends[np.argsort(bracket[ends], kind="stable")]
        first = np.where(run_starts(bracket[ends]), bracket[ends], np.roll(ends, 1)) + 1
        self.first: Ints = first[first < ends]
        self.stop: Ints = ends[first < ends]
        self.callee: Ints = bracket[self.stop] - 1
        self.index = ordinals(self.callee)
        self.is_keyword: Bools = code.role[self.first] == Role.KEY
        # Its head says most about an argument: `b` in `a.b`, `a.b(c)` and `&b[0]`.
        words = np.flatnonzero(in_call & (code.kind <= Kind.STRING))
        places = np.append(-1, np.sort(bracket[words] * code.size + words))
        latest = places[places.searchsorted((self.callee + 1) * code.size + self.stop) - 1]
        self.head: Ints = np.maximum(latest - (self.callee + 1) * code.size, self.first)

        # One element a token:
        self.arity: Ints = np.bincount(self.callee, minlength=code.size)
        self.callee_around: Ints = np.where(in_call, bracket - 1, 0)
        self.heads_argument = np.full(code.size, -1)  # The positional argument's index.
        self.heads_argument[self.head[~self.is_keyword]] = self.index[~self.is_keyword]


class Signatures:
    """A constructor goes by its class's name. A receiver is no parameter."""

    def __init__(self, code: TokenBatch) -> None:
        names = code.function_name
        classes = np.maximum.accumulate(np.arange(code.size) * (code.role == Role.CLASS))[names]
        constructs = code.spelled(*code.semantics.constructors)[names]
        called = np.where(
            constructs & (code.document[classes] == code.document[names]), classes, names
        )

        is_parameter = (code.role == Role.PARAMETER) & ~code.spelled(*code.semantics.receivers)
        tokens = np.flatnonzero(is_parameter)
        name = names[code.scope[tokens]]
        tokens = tokens[(name > 0) & (name < tokens)]
        # One element a parameter, by function and then by position:
        self.parameter: Ints = tokens[np.argsort(code.scope[tokens], kind="stable")]
        scope = code.scope[self.parameter]
        self.owner: Ints = called[scope]
        self.index = ordinals(scope)
        # One element a function:
        self.name: Ints = called[names > 0]
        self.arity: Ints = np.bincount(scope, minlength=len(names))[names > 0]
