"""What the query's captures and the tree say about tokens: roles and line types."""

import numpy as np
import tree_sitter

from codenat.arrays import Bools, Ints, covered, ranges, run_starts
from codenat.syntax.limits import WorkLimit
from codenat.syntax.stream import DATA_LINE, IMPORT_LINE, Kind, Role

_ON_ANY_KIND = (Role.PARAMETER, Role.IMPORT, Role.WILDCARD, Role.BINARY, Role.NEGATION)
"""The roles that a token may have without being a name."""
_LINES_AT_ONCE = 500


def within(spans: Ints, start: Ints) -> Bools:
    """Mark the tokens that start inside any of the spans."""
    first, stop = np.searchsorted(start, spans.T)
    return covered(first, stop, len(start))


def token_roles(captures: dict[str, Ints], start: Ints, kind: Ints, is_accessor: Bools) -> Ints:
    """Return each token's role. A name that no capture gives one is a use."""
    is_name = kind == Kind.NAME
    role: Ints = is_name.astype(np.uint8) * np.uint8(Role.USE)
    for captured_role in Role:
        if (spans := captures.get(captured_role.name.lower())) is not None:
            tokens, stops = start.searchsorted(spans.T)
            if (stops - tokens != 1).any():
                _, tokens = ranges(tokens, stops)
            if captured_role == Role.PARAMETER:
                tokens = tokens[kind[tokens] <= Kind.KEYWORD]
            elif captured_role not in _ON_ANY_KIND:
                tokens = tokens[is_name[tokens]]
            role[tokens] = captured_role
    # In a qualified type, a macro's arguments or broken code, `a.b` is still a member.
    is_bare = (role[1:] == Role.USE) | (role[1:] == Role.TYPE)
    role[1:][is_bare & is_accessor[:-1]] = Role.MEMBER
    return role


def line_types(
    root: tree_sitter.Node,
    line: Ints,
    byte_spans: Ints,
    kind: Ints,
    role: Ints,
    is_separator: Bools,
) -> tuple[Ints, list[str]]:
    """Return the lines that hold code, and the syntactic type of each.

    That is the lowest node that spans the whole line (Ray et al., 2016), a trailing separator
    aside. Imports, and rows of nothing but literals, are types of their own.
    """
    first = np.flatnonzero(run_starts(line))
    if not len(first):
        return first, []
    last = np.append(first[1:], len(line)) - 1
    last -= is_separator[last] & (last > first)
    is_literal = (kind == Kind.NUMBER) | (kind == Kind.STRING)
    is_code = ((kind <= Kind.KEYWORD) & (role != Role.KEY)) | (role == Role.BINARY)
    is_data = np.logical_or.reduceat(is_literal, first) & ~np.logical_or.reduceat(is_code, first)
    is_import = np.logical_or.reduceat(role == Role.IMPORT, first)
    lowest, work = root.descendant_for_byte_range, WorkLimit()
    columns = np.array((byte_spans[first, 0], byte_spans[last, 1], is_import, is_data))
    types: list[str] = []
    for at in range(0, len(first), _LINES_AT_ONCE):  # Each costs as much as it is deep.
        work.require(int(columns[0, at]))
        types += [
            IMPORT_LINE if imports else DATA_LINE if data else (lowest(start, end) or root).type
            for start, end, imports, data in columns[:, at : at + _LINES_AT_ONCE].T.tolist()
        ]
    return line[first], types
