"""What the `lm` commands print: as text, as JSON, and as tables for other programs."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

from codenat.lm.comparison import ComparedModel, Comparison
from codenat.lm.evaluation import Evaluation
from codenat.reports.data import SCHEMA
from codenat.reports.escaping import printable
from codenat.wording import counted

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


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _entry_json(comparison: Comparison, entry: ComparedModel, per_token: bool) -> dict[str, object]:
    """Return one model's figures as plain values. An infinite one becomes None."""
    figures = asdict(entry.evaluation)
    record: dict[str, object] = {"file": entry.file, "model": entry.description}
    record |= {name: _finite(value) for name, value in figures.items() if value is not None}
    if per_token:
        scores = entry.scores
        columns = zip(comparison.tokens(), entry.bits, scores.is_unknown.tolist(), strict=True)
        record["scores"] = rows = [
            {"document": name, "token": token, "bits": _finite(bits), "unknown": is_unknown}
            for (name, token), bits, is_unknown in columns
        ]
        for row, rank in zip(rows, scores.rank.tolist(), strict=False):
            row["rank"] = rank or None
    return record


def comparison_json(comparison: Comparison, per_token: bool) -> str:
    """Return the first model's figures as JSON, with the others under `compared`."""
    first, *others = (_entry_json(comparison, entry, per_token) for entry in comparison.entries)
    result = {"schema": SCHEMA, **first, "compared": others, "warnings": comparison.warnings}
    return json.dumps(result, allow_nan=False) + "\n"


def delimited(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    """Return rows as lines, quoted as in RFC 4180. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(
        [printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def token_rows(comparison: Comparison) -> Iterator[Sequence[object]]:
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


def figure_rows(comparison: Comparison) -> Iterator[Sequence[object]]:
    """Yield a header, and then each model's figures, named as in the JSON."""
    yield ["file", "model", *asdict(comparison.entries[0].evaluation)]
    for entry in comparison.entries:
        yield [entry.file, entry.description, *asdict(entry.evaluation).values()]
