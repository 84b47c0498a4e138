"""Which function each line of a file belongs to."""

import numpy as np

from codenat.arrays import Ints
from codenat.ngram.lines import Lines
from codenat.syntax.stream import Stream
from codenat.syntax.tables import ScopeKind


def function_of(file: Lines) -> Ints:
    """Return, by line, the scope of the innermost function that has a name, or else 0."""
    scopes = file.stream.scopes
    is_named = (scopes.kind == ScopeKind.FUNCTION) & (scopes.definition >= 0)
    above = np.where(is_named, np.arange(len(is_named)), scopes.parent)
    while not np.array_equal(further := above[above], above):
        above = further
    return file.per_line(above[file.stream.scope], np.maximum)


def name_of(stream: Stream, scope: int) -> tuple[str, str | None]:
    """Return a function's name, and that of its class."""
    table, scopes = stream.definitions, stream.scopes
    row, around = scopes.definition[scope], scopes.parent[scope]
    spelled = range(table.owner_first[row], table.owner_stop[row])
    owner = next((word for word in map(stream.spelling, spelled) if word.isidentifier()), None)
    if scopes.kind[around] == ScopeKind.CLASS and scopes.definition[around] >= 0:
        owner = stream.name(table.name[scopes.definition[around]])
    return stream.name(table.name[row]), owner
