"""The figures of all judged lines and functions, as columns that are quick to sort and store."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from codenat.arrays import Array, Bools, Floats, Ints, ranges
from codenat.ngram.lines import Lines, Scored
from codenat.risk.ranking import RISK_DIGITS, Ranked
from codenat.syntax.stream import DATA_LINE, IMPORT_LINE, Stream
from codenat.syntax.tables import ScopeKind

DIGITS = {"entropy": 4, "z": 4, "suspicion": 4, "risk": RISK_DIGITS}
"""The figures of a line, with the decimal places that are reported."""
_FEWEST_TOKENS, _MOST_TOKENS = 4, 150
_FILE_COLUMNS, _FUNCTION_COLUMNS = ("lines", "functions"), ("scope", "size", "total")


def is_plain(file: Scored) -> Bools:
    """Mark imports, data, and very short or long lines: often surprising, seldom worth a look."""
    is_odd_size = (file.tokens < _FEWEST_TOKENS) | (file.tokens > _MOST_TOKENS)
    return file.of_type(IMPORT_LINE) | file.of_type(DATA_LINE) | is_odd_size


class LineTable(NamedTuple):
    """A table of files, one of their lines and one of their functions, all in order of path."""

    # For each file, how many rows it has in the other two:
    lines: Ints
    functions: Ints
    # For each line. The four figures are whole numbers of their last digit.
    number: Ints
    tokens: Ints
    is_plain: Bools
    entropy: Ints
    z: Ints
    suspicion: Ints
    risk: Ints
    # For each function, however little of it is judged:
    scope: Ints
    size: Ints  # In lines.
    total: Floats  # The sum of its lines' risks.

    @classmethod
    def of(cls, file: Ranked, rows: Bools | slice) -> Self:
        """Tabulate some lines of one file. Only `joined` gives the columns their final types."""

        def whole(name: str, values: Floats) -> Array:
            scaled: Floats = values[rows].astype(np.float64) * 10 ** DIGITS[name]
            return np.rint(scaled)

        scored, function = file.scored, function_of(file.scored)
        sizes, numbers = np.bincount(function), scored.numbers[rows]
        scopes = np.flatnonzero(sizes[1:]) + 1  # Scope 0 holds the lines outside any function.
        return cls(
            lines=np.array([len(numbers)]),
            functions=np.array([len(scopes)]),
            number=numbers,
            tokens=scored.tokens[rows],
            is_plain=is_plain(scored)[rows],
            entropy=whole("entropy", scored.entropy),
            z=whole("z", file.z),
            suspicion=whole("suspicion", file.suspects.suspicion),
            risk=whole("risk", file.risk),
            scope=scopes,
            size=sizes[scopes],
            total=np.bincount(function, file.risk)[scopes].astype(np.float64),
        )

    @classmethod
    def joined(cls, tables: Iterable["LineTable"]) -> Self:
        """Put some tables end to end."""
        types = {"is_plain": np.bool_, "total": np.float64}
        empty: list[Array] = [np.zeros(0, types.get(name, np.int32)) for name in cls._fields]
        return cls._make(
            np.concatenate(pieces, dtype=pieces[0].dtype, casting="unsafe")
            for pieces in zip(empty, *tables, strict=True)
        )

    def reordered(self, files: Ints) -> "LineTable":
        """Return the tables with the files in another order, given by their present indices."""

        def rows_of(sizes: Ints) -> Ints:
            stops = np.cumsum(sizes)[files]
            return ranges(stops - sizes[files], stops)[1]

        rows = dict.fromkeys(self._fields, rows_of(self.lines))
        rows |= dict.fromkeys(_FILE_COLUMNS, files)
        rows |= dict.fromkeys(_FUNCTION_COLUMNS, rows_of(self.functions))
        return LineTable._make(column[rows[name]] for name, column in self._asdict().items())

    def figure(self, name: str, rows: Ints) -> list[float]:
        """Return one of the four figures for some lines."""
        values: list[float] = (getattr(self, name)[rows] / 10 ** DIGITS[name]).tolist()
        return values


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
