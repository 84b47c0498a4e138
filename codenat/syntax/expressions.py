"""Tables of calls, assignments, operations, conditions and collections, from a query's captures.

The captures of one pattern arrive apart, so parts are matched by where they stand.
"""

import numpy as np

from codenat.arrays import Bools, Ints
from codenat.syntax.stream import Kind
from codenat.syntax.tables import Arguments, Calls, Conditions, Items, Pairs
from codenat.syntax.tokens import NO_SPANS

_NONE = np.array([-1])


class TokenCaptures:
    """A query's captures as spans of tokens, outer before inner."""

    def __init__(self, captures: dict[str, Ints], start: Ints) -> None:
        self._size = len(start)
        spans = start.searchsorted(np.concatenate([NO_SPANS, *captures.values()]).T)
        capture = np.repeat(np.arange(len(captures)), list(map(len, captures.values())))
        kept = np.flatnonzero(spans[0] < spans[1])
        keys = (capture * (self._size + 1) + spans[0]) * (self._size + 1) - spans[1]
        spans = spans[:, kept[keys[kept].argsort()]]
        edges = capture[kept].searchsorted(np.arange(len(captures) + 1)).tolist()
        self._spans = {name: spans[:, edges[n] : edges[n + 1]] for n, name in enumerate(captures)}

    def __getitem__(self, name: str) -> Ints:
        """Return a capture's spans as (2, n): their first tokens, and their stops."""
        return self._spans.get(name, NO_SPANS.T)

    def marks(self, name: str, side: int, tokens: Ints) -> Bools:
        """Mark the tokens at which a capture starts (side 0) or stops (side 1)."""
        marks = np.zeros(self._size + 1, bool)
        marks[self[name][side]] = True
        return marks[tokens]


def innermost(spans: Ints, tokens: Ints) -> Ints:
    """Return the innermost of some nested spans around each token, or -1."""
    # A token's span is the last one that starts at or before it, among those of the token's depth.
    first, stops = spans[0], np.sort(spans[1])
    span_depth = np.arange(1, len(first) + 1) - stops.searchsorted(first, "right")
    keys = span_depth << 32 | first
    depth = first.searchsorted(tokens, "right") - stops.searchsorted(tokens, "right")
    order = np.argsort(keys, kind="stable")
    rank = keys[order].searchsorted(depth << 32 | tokens, "right")
    rows: Ints = np.concatenate((_NONE, order))[rank]
    return rows


def _latest_before(spans: Ints, tokens: Ints) -> Ints:
    """Return the span that stopped last before each token, or -1."""
    order = np.argsort(spans[1], kind="stable")
    rows: Ints = np.concatenate((_NONE, order))[spans[1, order].searchsorted(tokens, "right")]
    return rows


def calls_of(captured: TokenCaptures, kind: Ints) -> tuple[Calls, Arguments]:
    """Return the tables of calls and of their arguments."""
    lists = captured["arguments"]
    before = lists[0] - 1
    callee = np.where((before >= 0) & (kind[before] <= Kind.KEYWORD), before, -1)
    if (generic := captured["callee"][0]).size:  # Type arguments stand between.
        call = lists[0].searchsorted(generic, "right")
        callee[call[call < len(callee)]] = generic[call < len(callee)]
    spans = captured["argument"]
    call = innermost(lists, spans[0])
    order = np.argsort(call, kind="stable")[np.count_nonzero(call < 0) :]
    first, stop = spans[:, order]
    return (
        Calls(callee, lists[0], lists[1], captured.marks("discarded", 1, lists[1]) * 1),
        Arguments(call[order], first, stop, captured.marks("spread", 0, first) * 1),
    )


def pairs_of(captured: TokenCaptures, left: str, right: str) -> Pairs:
    """Pair each span of the capture `right` with the last of `left` that ends before it."""
    lefts, rights = captured[left], captured[right]
    row = _latest_before(lefts, rights[0])
    return Pairs(*lefts[:, row[row >= 0]], *rights[:, row >= 0])


def conditions_of(captured: TokenCaptures) -> Conditions:
    """Return the table of branches. An `else if` belongs to the statement of its first `if`."""
    statements, tests = captured["if"], captured["condition"]
    if not statements.size:
        return Conditions(*[tests[0, :0]] * len(Conditions._fields))
    statements = statements[:, ~captured.marks("if.else", 0, statements[0])]
    otherwise = captured["alternative"]
    otherwise = otherwise[:, ~captured.marks("if.else", 0, otherwise[0])]
    then, branches = captured["consequence"], np.zeros_like(tests)
    row = _latest_before(tests, then[0])
    branches[:, row[row >= 0]] = then[:, row >= 0]
    # A branch may begin with a statement of its own, so the token before it decides.
    at = np.append(tests[0], otherwise[0] - 1)
    statement = innermost(statements, at)
    rows = np.hstack(
        (np.vstack((tests, branches)), np.vstack((np.zeros_like(otherwise), otherwise)))
    )
    order = np.lexsort((at, statement))[np.count_nonzero(statement < 0) :]
    return Conditions(statements[0, statement[order]], *rows[:, order])


def items_of(captured: TokenCaptures) -> Items:
    """Return the table of the items and keys in literal collections."""
    collections, keys = captured["collection"], captured["item.key"]
    spans = np.hstack((keys, captured["item"]))
    owner = innermost(collections, spans[0])
    order = np.lexsort((spans[0], owner))[np.count_nonzero(owner < 0) :]
    first, stop = spans[:, order]
    return Items(collections[0, owner[order]], first, stop, (order < keys.shape[1]) * 1)
