"""What the `lm` commands print: as text, as JSON, and as tables for other programs."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from codenat.lm.comparison import ComparedModel, Comparison
from codenat.lm.evaluation import Evaluation
from codenat.lm.token_scores import TokenPlace, TokenScore, bits_of, token_places, token_scores
from codenat.reports.data import SCHEMA
from codenat.reports.escaping import inert_json, printable
from codenat.wording import counted

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_COLUMNS: dict[str, Callable[[Evaluation], str]] = {
    "vocabulary": lambda figures: f"{figures.vocabulary:,}",
    "unknown": lambda figures: f"{figures.unknown_rate:.2%}",
    "log-likelihood": lambda figures: f"{figures.log_likelihood:,.1f}",
    "bits": lambda figures: f"{figures.bits_per_token:.4f}",
    "perplexity": lambda figures: f"{figures.perplexity:,.3f}",
}
_RANKS = {"top 1": "top_1", "top 5": "top_5", "top 10": "top_10", "MRR": "mrr"}


@dataclass(frozen=True)
class SavedModelSummary:
    """What a command says of the model that it wrote. The fields are those of the JSON."""

    file: str
    model: str
    vocabulary: int
    bytes: int  # 0 if it went to a stream.
    notes: list[str]
    weights: list[float] | None = None  # Of a linear mixture.


def saved_model_text(summary: SavedModelSummary) -> str:
    """Return the line that says which model was saved where."""
    size = counted(summary.vocabulary, "distinct token")
    size += f", {summary.bytes / 1e6:.1f} MB" if summary.bytes else ""
    return printable(f"Saved {summary.file}: {summary.model}, {size}") + "\n"


def table(rows: Sequence[Sequence[str]], labels: int) -> str:
    """Return rows as aligned text: the first `labels` columns to the left, the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [
            cell.ljust(widths[column]) if column < labels else cell.rjust(widths[column])
            for column, cell in enumerate(row)
        ]
        lines.append(printable("  ".join(cells).rstrip()) + "\n")
    return "".join(lines)


def comparison_text(comparison: Comparison) -> str:
    """Return each model's figures, aligned for a reader."""
    entries = comparison.entries
    first = entries[0].evaluation
    ranks = _RANKS if first.mrr is not None else {}
    has_nce = any(entry.evaluation.mean_abs_log_z is not None for entry in entries)
    rows = [["file", "model", *_COLUMNS, *ranks, *["mean |log Z|"] * has_nce]]
    for file, description, evaluation, _ in entries:
        figures = [show(evaluation) for show in _COLUMNS.values()]
        figures += [f"{getattr(evaluation, name):.4f}" for name in ranks.values()]
        log_z = evaluation.mean_abs_log_z
        figures += ["" if log_z is None else f"{log_z:.3f}"] * has_nce
        rows.append([file, description, *figures])
    size = (
        f"{counted(first.documents, 'document')}, {counted(first.tokens, 'token')} with their ends"
    )
    return f"{size}\n{table(rows, 2)}"


def _finite(value: object) -> object:
    """Return plain values with None for each number that is infinite, or no number."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def finite_json(result: Mapping[str, object]) -> str:
    """Return plain values as one line of JSON, in which an infinite figure is null."""
    return inert_json(json.dumps(_finite({"schema": SCHEMA, **result}))) + "\n"


def _entry_json(comparison: Comparison, entry: ComparedModel, per_token: bool) -> dict[str, object]:
    """Return one model's figures as plain values."""
    figures = asdict(entry.evaluation)
    record: dict[str, object] = {"file": entry.file, "model": entry.description}
    record |= {name: value for name, value in figures.items() if value is not None}
    if per_token:
        names = [one.name for one in fields(TokenScore)]
        names = [name for name in names if name != "rank" or len(entry.scores.rank)]
        rows = token_scores(comparison.corpus, entry.scores)
        record["scores"] = [{name: getattr(row, name) for name in names} for row in rows]
    return record


def comparison_json(comparison: Comparison, per_token: bool) -> str:
    """Return the first model's figures as JSON, with the others under `compared`."""
    first, *others = (_entry_json(comparison, entry, per_token) for entry in comparison.entries)
    return finite_json({**first, "compared": others, "warnings": comparison.warnings})


def delimiter_of(output: Path | None) -> str | None:
    """Return what parts the cells of a file whose name says that it is a table."""
    return {".tsv": "\t", ".csv": ","}.get(output.suffix.lower()) if output else None


def records_table(records: Sequence["DataclassInstance"], delimiter: str) -> str:
    """Return a header and a row for each of some records, named as in the JSON."""
    names = [one.name for one in fields(records[0])]
    rows = ([getattr(record, name) for name in names] for record in records)
    rounded = (
        [round(cell, 4) if isinstance(cell, float) else cell for cell in row] for row in rows
    )
    return delimited([names, *rounded], delimiter)


def delimited(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    """Return rows as lines, quoted as in RFC 4180. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(
        [printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def token_rows(comparison: Comparison) -> Iterator[Sequence[object]]:
    """Yield a header, and then each token with its bits and rank by model, and its place."""
    places = zip(
        TokenPlace._fields, zip(*token_places(comparison.corpus), strict=True), strict=True
    )
    columns: dict[str, Sequence[object]] = dict(islice(places, 2))
    for entry in comparison.entries:
        columns[f"bits:{entry.file}"] = bits_of(entry.scores)
        if len(entry.scores.rank):
            columns[f"rank:{entry.file}"] = [rank or None for rank in entry.scores.rank.tolist()]
    columns.update(places)
    yield list(columns)
    yield from zip(*columns.values(), strict=True)


def figure_rows(comparison: Comparison) -> Iterator[Sequence[object]]:
    """Yield a header, and then each model's figures, named as in the JSON."""
    yield ["file", "model", *asdict(comparison.entries[0].evaluation)]
    for entry in comparison.entries:
        yield [entry.file, entry.description, *asdict(entry.evaluation).values()]
