"""For `repeat`: the reasons for which an operand or a branch stands twice on purpose."""

import re

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.rules.variation import definitions_at, type_words
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeKind
from codenat.syntax.words import subwords

_FLOAT = re.compile(
    r"(?i)\w*(?:double|float)\w*|f(?:16|32|64|128)|half|complex\d*|(?:\w+_)?(?:real|scalar)(?:_t)?"
)
_EXACT = re.compile(
    r"(?i)u?(?:int(?:eger)?\d*(?:_t)?|long|short|char|byte|s?size_t)|[iu](?:\d+|size)|unsigned"
    r"|bool(?:ean)?|str(?:ing)?"
)
_ABOUT_NAN = re.compile(r"(?i:\b(?:is_?)?nans?\b|not[ _]a[ _]number|finite)|NaN|Nan(?![a-z])|_nan")
_NEARBY = 25  # Tokens.
_TEST_MARKS = ("test", "Test", "Fact", "Theory", "TestMethod", "TEST", "TEST_F", "TEST_CASE")
_HEADING = 10  # Tokens around the start of a function.
_NARROWING = ("typeof", "instanceof", "isinstance", "isArray", "is")


def counterpart(context: DetectorContext, position: int) -> str | None:
    """Return the other of a function's two objects: `b`, for `a` in `equal(a, b)`."""
    code, table = context.code, context.code.definitions
    function = int(context.function_at(position))
    tokens = table.token[(table.role == Role.PARAMETER) & (table.scope == function)].tolist()
    names, name = list(map(code.spelling, tokens)), code.spelling(position)
    if name not in names and name in code.semantics.receivers:
        names.append(name)
    elif (
        len(names) != 2
        or len({code.bindings.type[code.bindings.of[token]] for token in tokens} - {0}) > 1
    ):
        return None
    return names[names[0] == name] if len(names) == 2 and name in names else None


def _subject(context: DetectorContext, operand: range) -> int:
    """Return the name that gives an operand its type: `b` in `*a.b[i]` and in `a.b(c)`."""
    code, last = context.code, operand.stop - 1
    while code.closes[last] and code.bracket[last] > operand.start:
        last = int(code.bracket[last]) - 1
    return last


def _type_of(context: DetectorContext, operand: range) -> list[str]:
    """Return the words of an operand's declared type."""
    subject = _subject(context, operand)
    if context.code.kind[subject] != Kind.NAME:
        return []
    return [
        word for definition in definitions_at(context, subject) for word in type_words(definition)
    ]


def _has_partner(context: DetectorContext, operand: range) -> bool:
    """Whether a second object is at hand, which the right operand plainly should have used."""
    code, table = context.code, context.code.operations
    is_near = np.abs(table.left_stop - operand.stop) <= _NEARBY
    is_near &= code.ids[table.left_stop] == code.ids[operand.start - 1]
    is_near &= code.scope[table.left_stop] == code.scope[operand.start]
    is_near &= code.ids[table.left_stop - 1] == code.ids[table.right_stop - 1]
    is_near &= code.ids[table.left_first] != code.ids[table.right_first]
    is_near &= table.left_stop - table.left_first == table.right_stop - table.right_first
    if is_near.any():  # As in `a.x == a.x && a.y == b.y`.
        return True
    is_member = code.spelling(operand.start + 1) in code.semantics.accessors
    if not (is_member and (other := counterpart(context, operand.start))):
        return False
    function = context.function_at(operand.start)
    first, stop = code.scopes.first[function], code.scopes.stop[function]
    uses = first + np.flatnonzero(code.spelled(other)[first:stop])
    return len(uses) <= 1 or bool(code.spelled(*code.semantics.accessors)[uses + 1].any())


def tests_for_nan(context: DetectorContext, one: range, other: range) -> bool:
    """Whether `x != x`, `x == x` or `x - x == 0` asks if a value is a number.

    A declared type decides. Without one, the code around the test must point that way.
    """
    code = context.code
    compares, operator = (*code.keywords.equal, *code.keywords.unequal), code.spelling(one.stop)
    after = other.stop + (code.spelling(other.stop) == ")")
    if operator not in compares and not (operator == "-" and code.spelling(after) in compares):
        return False
    line = context.line_around(one.stop)
    is_alone = np.count_nonzero(code.spelled(*compares)[line]) == 1
    is_alone &= operator in code.keywords.unequal and not code.invocations.is_callee[line].any()
    types = _type_of(context, other)
    is_exact = _is_exact(types)
    if (len(other) == 1 and operator != "-") or (is_alone and not is_exact):
        return True
    if is_exact or _has_partner(context, other):
        return False
    is_converted = code.spelling(other.start) in ("+", "float", "Number", "parseFloat")
    return (
        any(map(_FLOAT.fullmatch, types))
        or operator == "-"
        or is_converted
        or _filters(context, one, other)
        or _speaks_of_nan(context, one.start)
    )


def may_test_for_nan(context: DetectorContext, one: range, other: range) -> bool:
    """Whether a comparison could be a test for NaN, though nothing around it says so."""
    code = context.code
    if code.spelling(one.stop) not in (*code.keywords.equal, *code.keywords.unequal):
        return False
    return not (_is_exact(_type_of(context, other)) or _has_partner(context, other))


def _is_exact(types: list[str]) -> bool:
    """Whether the words of a type say that it cannot be NaN."""
    return any(map(_EXACT.fullmatch, types)) and not any(map(_FLOAT.fullmatch, types))


def _filters(context: DetectorContext, one: range, other: range) -> bool:
    """Whether the test is a mask, stands beside others like it, or guards a use of its value."""
    code, table = context.code, context.code.operations
    if code.spelling(one.start - 1) == "[" and code.spelling(other.stop) == "]":
        return True
    line = context.line_around(one.stop)
    rows = (line.start <= table.left_stop) & (table.left_stop < line.stop)
    left = context.text_hash(table.left_first[rows], table.left_stop[rows])
    right = context.text_hash(table.right_first[rows], table.right_stop[rows])
    starts = np.arange(other.stop, min(other.stop + _NEARBY, code.size - len(other)))
    starts = np.append(np.arange(line.start, one.start), starts)
    starts = starts[context.function_at(starts) == context.function_at(one.start)]
    value = context.text_hash(np.array([other.start]), np.array([other.stop]))
    is_used = (context.text_hash(starts, starts + len(other)) == value).any()
    is_selected = code.spelled("for", "filter", "select", "Where")[line.start : one.start].any()
    return bool(is_used or is_selected or np.count_nonzero(left == right) > 1)


def _speaks_of_nan(context: DetectorContext, position: int) -> bool:
    """Whether NaN is mentioned by the function's name, or by the text on or above the line."""
    code = context.code
    module, token = context.locate(position)
    name = code.spelling(code.function_name[int(context.function_at(position))])
    line, starts = module.stream.line.item(token), module.stream.line_start
    text = context.model.files.text(module.path) if not module.container else ""
    nearby = text[starts[max(line - 3, 0)] : starts[line] if line < len(starts) else None]
    is_named = not {"nan", "missing", "number", "numeric"}.isdisjoint(subwords(name))
    return is_named or bool(_ABOUT_NAN.search(nearby))


def coerces(context: DetectorContext, one: range, other: range) -> bool:
    """Whether `n & n` cuts a number to 32 bits or makes a list distinct, or `n ^ n` clears it."""
    code, operator = context.code, context.code.spelling(one.stop)
    if operator not in ("&", "|", "^"):
        return False
    first = max(one.start - 1 - len(one), 0)
    if code.spelling(one.start - 1) == "=" and context.is_same_text(
        range(first, first + len(one)), one
    ):
        return True
    is_variable = code.words.case[code.word[other.stop - 1]] == 0
    is_whole = code.spelling(other.stop) != operator and not _has_partner(context, other)
    return bool(operator in code.keywords.coercing and is_variable and is_whole)


def is_overloaded(context: DetectorContext, one: range, other: range) -> bool:
    """Whether an operand's class may give an operator another meaning, as `path / path` has."""
    code = context.code
    if code.spelling(one.stop) not in code.keywords.overloadable:
        return False
    subject = _subject(context, other)
    definitions = definitions_at(context, subject) if subject == other.stop - 1 else []
    classes = (
        context.model.type_at(definition.module, definition.declared) for definition in definitions
    )
    return any(space and space.place for space in classes) and not _has_partner(context, other)


def has_purpose(context: DetectorContext, target: range) -> bool:
    """Whether assigning something to itself has an effect, or is there to silence a compiler."""
    code, last = context.code, target.stop - 1
    module, _ = context.locate(last)
    if module.container and module.container.is_reactive:
        return True
    if len(target) == 1:
        row = code.bindings.of[last]
        is_unread = row >= 0 and code.bindings.reads[row] <= 1
        return bool(is_unread and context.model.rules.macros and not _is_member_too(context, last))
    if code.spelling(target.start) in code.semantics.receivers and len(target) == 3:
        return any(
            definition.flags & Flag.DECORATED for definition in definitions_at(context, last)
        )
    is_register = context.model.rules.macros and code.words.case[code.word[last]] == 2
    return bool(is_register) or code.spelling(last) in code.keywords.reacting


def _is_member_too(context: DetectorContext, position: int) -> bool:
    """Whether the class around a name has a member of that name."""
    space = context.model.class_around(*context.locate(position))
    return bool(space and context.code.spelling(position) in space.names())


def is_in_test(context: DetectorContext, position: int) -> bool:
    """Whether a token is in a test file, or in a function that is marked as a test."""
    code = context.code
    function = int(context.function_at(position))
    if context.in_test[position] or code.scopes.kind[function] != ScopeKind.FUNCTION:
        return bool(context.in_test[position])
    first, name = code.scopes.first[function], code.function_name[function]
    heading = slice(max(first - _HEADING // 2, 0), max(name, first) + 1)
    is_marked = code.spelled(*_TEST_MARKS)[heading].any()
    return bool(is_marked) or subwords(code.spelling(name))[:1] == ["test"]


def differs_unseen(context: DetectorContext, condition: range, one: range, other: range) -> bool:
    """Whether equal branches differ in the type that a checker sees, or in what comments say."""
    code = context.code
    if code.spelled(*_NARROWING)[condition.start : condition.stop].any() and not (
        code.spelled(*code.keywords.null)[condition.start : condition.stop].any()
    ):
        return True
    document, first = code.locate(one.start)
    stream = code.streams[document]
    start, end = stream.start[first - 1], stream.end[first + other.stop - one.start - 1]
    return bool(((start < stream.comments[:, 0]) & (stream.comments[:, 0] < end)).any())
