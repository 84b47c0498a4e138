"""Conditions taken apart: chains of `and` or `or`, and the simple tests in them."""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, find
from codenat.detect.analyses.context import DetectorContext
from codenat.syntax.stream import Kind

TRUE, FALSE, EQUAL, UNEQUAL, ORDERED, OTHER = range(6)
"""The forms of a test: `x`, `not x`, `x == y`, `x != y`, `x < y` and its kin, or none of them."""
_MOST_PARENTHESES = 2


class Chains(NamedTuple):
    """The operands of each run of `and` or of `or`: an element each, by chain and in order."""

    chain: Ints
    first: Ints
    stop: Ints
    is_and: Bools


class Tests(NamedTuple):
    """Spans read as simple tests, with an element for each.

    In `a.b == 1`, `a.b` is the subject, which `first` and `stop` span, and `1` is the value.
    """

    form: Ints
    first: Ints
    stop: Ints
    subject: Hashes
    value_first: Ints
    value_stop: Ints
    is_null: Bools  # It holds if the subject is null or false,
    is_present: Bools  # or if it is not.


def _rows_of(context: DetectorContext, first: Ints, stop: Ints) -> Ints:
    """Return the operation that each span is, or -1."""
    table, size = context.code.operations, context.code.size
    keys = table.left_first * size + table.right_stop
    order = np.argsort(keys)
    rows: Ints = np.append(order, -1)[find(keys[order], first * size + stop)]
    return rows


def chains(context: DetectorContext) -> Chains:
    """Return the operands of every `and` and `or` in a batch."""
    code, table = context.code, context.code.operations
    is_and = code.spelled(*code.keywords.conjunction)[table.left_stop]
    rows = np.flatnonzero(is_and | code.spelled(*code.keywords.disjunction)[table.left_stop])
    # The operators lean left, so the operations of one chain all start at its first token.
    chain = 2 * table.left_first[rows] + is_and[rows]
    inner = _rows_of(context, table.left_first[rows], table.left_stop[rows])
    is_head = (inner < 0) | (code.word[table.left_stop[inner]] != code.word[table.left_stop[rows]])
    chain = np.append(chain[is_head], chain)
    first = np.append(table.left_first[rows[is_head]], table.right_first[rows])
    stop = np.append(table.left_stop[rows[is_head]], table.right_stop[rows])
    order = np.lexsort((first, chain))
    return Chains(chain[order], first[order], stop[order], chain[order] % 2 == 1)


def tests_of(context: DetectorContext, first: Ints, stop: Ints) -> Tests:
    """Read each span as a simple test, inside any parentheses."""
    code, words = context.code, context.code.keywords
    for _ in range(_MOST_PARENTHESES):
        is_wrapped = (
            code.spelled("(")[first] & (code.bracket[stop - 1] == first) & (stop - first > 2)
        )
        first, stop = first + is_wrapped, stop - is_wrapped
    row = _rows_of(context, first, stop)
    _, left_stop, right_first, _ = (np.append(column, 0)[row] for column in code.operations)
    is_long = right_first - left_stop > 1  # As `is not` is.
    is_equal = code.spelled(*words.equal)[left_stop]
    is_negated = code.spelled(words.negation)[first] & (row < 0)
    form = np.select(
        [
            is_equal & ~is_long,
            is_equal | code.spelled(*words.unequal)[left_stop],
            code.spelled("<", "<=", ">", ">=")[left_stop],
            row >= 0,
            is_negated,
        ],
        [EQUAL, UNEQUAL, ORDERED, OTHER, FALSE],
        TRUE,
    )
    value_first, value_stop = np.where(row >= 0, right_first, stop), stop
    first, stop = first + is_negated, np.where(row >= 0, left_stop, stop)
    is_chain = (code.chain_start[stop - 1] == first) & (code.kind[first] <= Kind.KEYWORD)
    form[~is_chain] = OTHER
    with_null = code.spelled(*words.null)[value_first] & (value_stop - value_first == 1)
    return Tests(
        form,
        first,
        stop,
        context.text_hash(first, stop),
        value_first,
        value_stop,
        (form == FALSE) | ((form == EQUAL) & with_null),
        (form == TRUE) | ((form == UNEQUAL) & with_null),
    )


def unevaluated(context: DetectorContext) -> Bools:
    """Mark the operands of `sizeof`, `decltype`, `requires` and their like, which never run."""
    code = context.code
    closers = np.flatnonzero(code.closes & (code.bracket > 0))
    openers, follows = code.bracket[closers], code.spelled(*code.keywords.unevaluated)
    is_operand = follows[openers - 1]
    # The requirements of `requires (T a) { ... }` come after its parameters.
    parameters = closers[is_operand & code.spelled("requires")[openers - 1]]
    is_operand |= np.isin(openers - 1, parameters) & code.spelled("{")[openers]
    return code.inside(openers[is_operand], closers[is_operand])
