"""For `variable`: a comparator that takes different members of its two objects."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes, Ints, combine
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause
from codenat.detect.rules.violations import Violation
from codenat.detect.rules.wrong_variables import VariableRule, wrong_variable
from codenat.syntax.stream import Kind
from codenat.syntax.tables import ScopeKind
from codenat.syntax.words import subwords

_OPERATORS = ("==", "!=", "===", "!==", "<", ">", "<=", ">=", "<=>", "-")
_COMPARING = re.compile(
    r"(?i)\w*(?:compare|cmp)(?:to)?(?:ignorecase)?|(?:deep)?equals?(?:ignorecase)?"
)
_COMPARATOR = re.compile(r"less|compar\w+|cmp|eq(?:uals?)?|[lg]t|sort(?:ed)?")
_BOUND = re.compile(
    r"start|end|stop|begin|first|last|min|max|low?|hi(?:gh)?|from|to|next|prev|left|right"
    r"|top|bottom|source|src|target|de?st"
)
_HEADING = 6  # Tokens, within which a function says that it is an operator.
_FEWEST_ELSEWHERE = 3  # Members that match, in a function that is not named as a comparator.


class _Sides(NamedTuple):
    """One side of each comparison, read as a member of some object."""

    member: Ints  # Its position.
    owner: Hashes  # Of the tokens before it.
    is_member: Bools


def _compared(context: DetectorContext) -> Ints:
    """Return the spans of both sides of each comparison, shaped (4, comparisons), in order.

    They are those of an operator, of `compare(a, b)`, and of `a.equals(b)`.
    """
    code, calls = context.code, context.code.invocations
    spans = [np.array(code.operations)[:, code.spelled(*_OPERATORS)[code.operations.left_stop]]]
    is_named = code.spelled(*filter(_COMPARING.fullmatch, code.words.spellings))[calls.callee]
    rows = np.flatnonzero(is_named & (calls.index == 1))
    spans.append(
        np.array([calls.first[rows - 1], calls.stop[rows - 1], calls.first[rows], calls.stop[rows]])
    )
    is_method = code.spelled(*code.semantics.accessors)[calls.callee - 1]
    rows = np.flatnonzero(is_named & is_method & (calls.arity[calls.callee] == 1))
    callee = calls.callee[rows]
    spans.append(
        np.array([code.chain_start[callee], callee - 1, calls.first[rows], calls.stop[rows]])
    )
    joined: Ints = np.hstack(spans)
    return joined[:, np.argsort(joined[0], kind="stable")]


def _sides(context: DetectorContext, first: Ints, stop: Ints) -> _Sides:
    """Read spans such as `a[i].x` and `a.getX()`. Where `this` may be left out, `x` is one too."""
    code = context.code
    member = stop - 1 - 2 * (code.spelled(")")[stop - 1] & code.spelled("(")[stop - 2])
    is_member = (code.chain_start[member] == first) & (code.kind[member] == Kind.NAME)
    is_field = code.scopes.kind[code.bindings.home[code.bindings.of[member]]] <= ScopeKind.CLASS
    is_member &= (member > first) | (is_field & code.semantics.implicit_receiver)
    return _Sides(member, context.text_hash(first, np.maximum(member, first)), is_member)


def lopsided_comparisons(context: DetectorContext) -> Iterator[Violation]:
    """Yield the one comparison of two objects in a function whose members differ."""
    code, spans = context.code, _compared(context)
    left, right = _sides(context, *spans[:2]), _sides(context, *spans[2:])
    rows = np.flatnonzero(left.is_member & right.is_member & (left.owner != right.owner))
    one, other = left.member[rows], right.member[rows]
    pair = combine(context.function_at(one), left.owner[rows] ^ right.owner[rows])
    is_even = code.word[one] == code.word[other]
    is_suspect = ~is_even & np.isin(pair, pair[is_even]) & context.wanted[other]
    for row in np.flatnonzero(is_suspect).tolist():
        fellows = pair == pair[row]
        if np.count_nonzero(fellows & ~is_even) == 1:
            even = one[fellows & is_even].tolist()
            yield from _lopsided(context, int(one[row]), int(other[row]), even)


def _lopsided(
    context: DetectorContext, one: int, other: int, even: list[int]
) -> Iterator[Violation]:
    """Judge the members of one comparison, beside the left members of those that are even."""
    code = context.code
    left, right = code.spelling(one), code.spelling(other)
    matched = {code.spelling(position): position for position in even}
    if matched.keys().isdisjoint((left, right)):
        return
    if not (_is_comparator(context, one) or len(matched) >= _FEWEST_ELSEWHERE):
        return
    # Ranges are compared end to start, and a child's `parent_id` with its parent's `id`.
    words = set(subwords(left)), set(subwords(right))
    are_bounds = all(any(map(_BOUND.fullmatch, some)) for some in words)
    if are_bounds or words[0] < words[1] or words[1] < words[0]:
        return
    previous = max((position for position in even if position < one), default=None)
    if previous and code.spelling(previous + 1) in code.keywords.unequal:
        meant = code.spelling(previous)  # As in `if a.y != b.y { return a.y < b.x }`.
    else:
        meant = right if right not in matched else left
    meant = meant if meant in (left, right) else left
    claim = f"this compares one's `{left}` with the other's `{right}`"
    example = matched.get(right) or matched[left]
    template = "{line} compares `{}` with `{}`"
    reason = Clause(template, [code.spelling(example)] * 2, context.place_of(example))
    blamed = other if meant == left else one
    yield wrong_variable(context, VariableRule.COMPARATOR, blamed, meant, claim, reason)


def _is_comparator(context: DetectorContext, position: int) -> bool:
    """Whether the function around a position is named as a comparator, or is given to a sort."""
    code, function = context.code, context.function_at(position)
    first = code.scopes.first[function]
    names = [int(code.function_name[function]), int(code.invocations.callee_around[first])]
    names += code.chain_start[names].tolist()  # Go has `sort.Slice`.
    words = [word for at in names for word in subwords(code.spelling(at))]
    is_operator = code.spelled("operator", "<=>")[first : first + _HEADING].any()
    return bool(is_operator) or any(map(_COMPARATOR.fullmatch, words))
