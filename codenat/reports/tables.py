"""The results of `lm eval` as tables for other programs to read."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from codenat.lm.comparison import Comparison
from codenat.reports.printable import printable

_Row = Sequence[object]


def delimited(rows: Iterable[_Row], delimiter: str) -> str:
    """Return rows as lines, quoted as in RFC 4180. None is an empty cell."""
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n")
    writer.writerows(
        [printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def token_rows(comparison: Comparison) -> Iterator[_Row]:
    """Yield a header, and then each token with its bits and rank under each model."""
    header = ["document", "token"]
    columns: list[Sequence[object]] = list(zip(*comparison.tokens(), strict=True))
    for entry in comparison.entries:
        header.append(f"bits:{entry.file}")
        columns.append(entry.bits)
        if len(entry.scores.rank):
            header.append(f"rank:{entry.file}")
            columns.append([rank or None for rank in entry.scores.rank.tolist()])
    yield header
    yield from zip(*columns, strict=True)


def figure_rows(comparison: Comparison) -> Iterator[_Row]:
    """Yield a header, and then each model's figures, named as in the JSON."""
    yield ["file", "model", *asdict(comparison.entries[0].evaluation)]
    for entry in comparison.entries:
        yield [entry.file, entry.description, *asdict(entry.evaluation).values()]
