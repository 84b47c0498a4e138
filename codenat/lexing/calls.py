"""Calls with their arguments, and functions with their parameters, read off the brackets."""

import numpy as np

from codenat.arrays import Bools, Ints, ordinals, run_starts
from codenat.lexing.sheet import Sheet
from codenat.lexing.stream import Kind, Role


class Calls:
    def __init__(self, sheet: Sheet) -> None:
        bracket = sheet.bracket
        self.is_callee: Bools = np.roll(sheet.spelled("("), -1) & sheet.has_role(
            Role.USE, Role.TYPE, Role.MEMBER
        )
        in_call = (bracket > 0) & self.is_callee[bracket - 1]

        # One element an argument, by call and then by position:
        ends = np.flatnonzero(in_call & (sheet.closes | sheet.spelled(",")))
        ends = ends[np.argsort(bracket[ends], kind="stable")]
        first = np.where(run_starts(bracket[ends]), bracket[ends], np.roll(ends, 1)) + 1
        self.first: Ints = first[first < ends]
        self.stop: Ints = ends[first < ends]
        self.callee: Ints = bracket[self.stop] - 1
        self.index = ordinals(self.callee)
        self.is_keyword: Bools = sheet.role[self.first] == Role.KEY
        # Its head says most about an argument: `b` in `a.b`, `a.b(c)` and `&b[0]`.
        words = np.flatnonzero(in_call & (sheet.kind <= Kind.STRING))
        places = np.append(-1, np.sort(bracket[words] * sheet.size + words))
        latest = places[places.searchsorted((self.callee + 1) * sheet.size + self.stop) - 1]
        self.head: Ints = np.maximum(latest - (self.callee + 1) * sheet.size, self.first)

        # One element a token:
        self.arity: Ints = np.bincount(self.callee, minlength=sheet.size)
        self.callee_around: Ints = np.where(in_call, bracket - 1, 0)
        self.heads_argument = np.full(sheet.size, -1)  # The positional argument's index.
        self.heads_argument[self.head[~self.is_keyword]] = self.index[~self.is_keyword]


class Signatures:
    """A constructor goes by its class's name. A receiver is no parameter."""

    def __init__(self, sheet: Sheet) -> None:
        names = sheet.function_name
        classes = np.maximum.accumulate(np.arange(sheet.size) * (sheet.role == Role.CLASS))[names]
        constructs = sheet.spelled(*sheet.semantics.constructors)[names]
        called = np.where(
            constructs & (sheet.document[classes] == sheet.document[names]), classes, names
        )

        is_parameter = (sheet.role == Role.PARAMETER) & ~sheet.spelled(*sheet.semantics.receivers)
        tokens = np.flatnonzero(is_parameter)
        name = names[sheet.scope[tokens]]
        tokens = tokens[(name > 0) & (name < tokens)]
        # One element a parameter, by function and then by position:
        self.parameter: Ints = tokens[np.argsort(sheet.scope[tokens], kind="stable")]
        scope = sheet.scope[self.parameter]
        self.owner: Ints = called[scope]
        self.index = ordinals(scope)
        # One element a function:
        self.name: Ints = called[names > 0]
        self.arity: Ints = np.bincount(scope, minlength=len(names))[names > 0]
