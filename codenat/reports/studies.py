"""What `lm compare` prints and draws."""

import math

from codenat.lm.study import StudiedModel, Study
from codenat.reports.models import table
from codenat.reports.svg import box, label, line, picture
from codenat.wording import counted

_LEFT, _WIDTH, _ROW, _TOP = 300, 440, 28, 50
_INK, _GRID = "#0072b2", "#dddddd"


def _cells(row: StudiedModel, is_first: bool) -> dict[str, str]:
    difference = f"{row.difference:+.3f} ({row.difference_low:+.3f} to {row.difference_high:+.3f})"
    return {
        "file": row.file,
        "model": row.model,
        "bits (95%)": f"{row.bits_per_token:.3f} ({row.bits_low:.3f} to {row.bits_high:.3f})",
        "against the first": "" if is_first else difference,
        **({} if row.mrr is None else {"MRR": f"{row.mrr:.4f}"}),
        "MB": f"{row.bytes / 1e6:.1f}",
        "train s": "unknown" if row.train_seconds is None else f"{row.train_seconds:,.1f}",
        "tokens/s": f"{row.tokens_per_second:,.0f}",
        "predict ms": f"{row.predict_ms:.1f}",
    }


def study_text(study: Study) -> str:
    """Return a row for each model, aligned for a reader."""
    rows = [_cells(row, not number) for number, row in enumerate(study.models)]
    size = f"{counted(study.documents, 'document')}, {counted(study.tokens, 'token')}"
    cells = [list(rows[0]), *(list(row.values()) for row in rows)]
    return f"{size} with their ends\n{table(cells, 2)}"


def study_svg(study: Study) -> str:
    """Return a picture of each model's bits per token, with its interval."""
    finite = [row for row in study.models if math.isfinite(row.bits_high)]
    least = math.floor(2 * min((row.bits_low for row in finite), default=0)) / 2
    most = max(math.ceil(2 * max((row.bits_high for row in finite), default=0)) / 2, least + 0.5)
    bottom, title = _TOP + _ROW * len(study.models), "Bits per token, with 95% intervals"

    def x(bits: float) -> float:
        return round(_LEFT + _WIDTH * (bits - least) / (most - least), 1)

    parts = [label(_LEFT + _WIDTH / 2, 20, title)]
    for tick in (least + (most - least) * fifth / 5 for fifth in range(6)):
        parts.append(line(f"{x(tick)},{_TOP - 10} {x(tick)},{bottom}", _GRID))
        parts.append(label(x(tick), bottom + 14, f"{tick:.1f}"))
    for number, row in enumerate(study.models):
        height = _TOP + _ROW * number + 6
        parts.append(label(_LEFT - 12, height, row.file[-36:], "end"))
        if row in finite:
            span = f"{x(row.bits_low)},{height} {x(row.bits_high)},{height}"
            parts += (
                line(span, _INK, width=2),
                box(x(row.bits_per_token) - 4, height - 4, 8, 8, _INK),
            )
        else:
            parts.append(label(_LEFT + 8, height, "infinite", "start"))
    return picture(title, _LEFT + _WIDTH + 30, bottom + 36, parts)
