"""The inside of a network, as text and as pictures."""

import math
from collections.abc import Iterator

from codenat.lm.insight import Activity, Neighbourhood
from codenat.reports.models import table
from codenat.reports.svg import box, label, line, picture

_LONGEST = 28
_PANELS = {"cell": "cell", "input": "input gate", "forget": "forget gate", "output": "output gate"}
_SIGNED, _SHADES = "▼▾·▴▲", " ░▒▓█"
_BLUE, _ORANGE, _GREY = (0, 114, 178), (213, 94, 0), (40, 40, 40)
_ROW, _COLUMN, _LEFT, _TOP = 13, 13, 230, 84


def _short(token: str) -> str:
    return token if len(token) <= _LONGEST else token[: _LONGEST - 1] + "…"


def neighbours_text(found: Neighbourhood) -> str:
    rows = ([each.token, f"{each.similarity:.3f}"] for each in found.neighbours)
    return table([[f"nearest to {found.token.token}", "cosine"], *rows], 1)


def neighbours_svg(found: Neighbourhood) -> str:
    """Both axes have one scale. A label that would cover another moves down, on a thread."""
    points = sorted([found.token, *found.neighbours], key=lambda each: each.y)
    left, top = min(each.x for each in points), points[0].y
    scale = 520 / max(max(each.x for each in points) - left, points[-1].y - top, 1e-6)
    title = f"Tokens nearest to {_short(found.token.token)}, by their two principal components"
    parts, taken = [label(400, 22, title)], list[tuple[float, float, float]]()
    for each in points:
        x, y = round(40 + (each.x - left) * scale), round(60 + (each.y - top) * scale)
        text, height = _short(each.token), y
        right = x + 10 + 7 * len(text)
        while any(
            x < stop and start < right and abs(height - at) < 13 for start, stop, at in taken
        ):
            height += 2
        taken.append((x, right, height))
        size, colour = (5, "#d55e00") if each is found.token else (3, "#0072b2")
        parts.append(line(f"{x},{y} {x + 8},{height}", "#aaaaaa"))
        parts += (
            box(x - size, y - size, 2 * size, 2 * size, colour),
            label(x + 9, height, text, "start"),
        )
    return picture(title, 800, round(max(at for *_, at in taken)) + 30, parts, 12)


def _panels(activity: Activity) -> Iterator[dict[str, list[float]]]:
    """Yield each token's values by panel. A cell is squashed by tanh, as the network reads it."""
    for moment in activity.tokens:
        values = {name: getattr(moment, name) for name in _PANELS}
        yield values | {"cell": list(map(math.tanh, moment.cell))}


def _numbers(activity: Activity) -> list[str]:
    """Only a line's first token has its number."""
    lines = [each.line for each in activity.tokens]
    return [str(now) * (now != before) for before, now in zip([0, *lines], lines, strict=False)]


def activity_text(activity: Activity) -> str:
    rows = [["line", "token", *_PANELS.values()]]
    for number, moment, values in zip(
        _numbers(activity), activity.tokens, _panels(activity), strict=True
    ):
        cells = "".join(_SIGNED[round(2 * each + 2)] for each in values.pop("cell"))
        gates = ("".join(_SHADES[round(4 * each)] for each in gate) for gate in values.values())
        rows.append([number, _short(moment.token), cells, *gates])
    units = " ".join(map(str, activity.units))
    legend = f"Cells run from -1 to 1 ({_SIGNED}), and gates from shut to open ({_SHADES})."
    return f"Layer {activity.layer}, units {units}\n{legend}\n\n{table(rows, len(rows[0]))}"


def _colour(name: str, value: float) -> str:
    full = _GREY if name != "cell" else _ORANGE if value > 0 else _BLUE
    return "#" + "".join(f"{round(255 + (each - 255) * abs(value)):02x}" for each in full)


def activity_svg(activity: Activity) -> str:
    width = max(_COLUMN * len(activity.units), 70) + 16
    title = f"{activity.path}, layer {activity.layer}: cells are blue below 0, and open gates dark"
    parts = [label(10, 16, title, "start")]
    for panel, heading in enumerate(_PANELS.values()):
        left = _LEFT + panel * width
        parts.append(label(left, 42, heading, "start"))
        for column, unit in enumerate(activity.units):
            upright = label(4 - _TOP, left + (column + 0.5) * _COLUMN, str(unit), "start")
            parts.append(f'<g transform="rotate(-90)">{upright}</g>')
    rows = zip(_numbers(activity), activity.tokens, _panels(activity), strict=True)
    for row, (number, moment, values) in enumerate(rows):
        top = _TOP + row * _ROW
        if number:
            parts.append(line(f"10,{top} {_LEFT},{top}", "#dddddd"))
            parts.append(label(10, top + _ROW / 2, number, "start"))
        parts.append(label(_LEFT - 6, top + _ROW / 2, _short(moment.token), "end"))
        parts += (
            box(_LEFT + panel * width + column * _COLUMN, top, _COLUMN, _ROW, _colour(name, value))
            for panel, name in enumerate(_PANELS)
            for column, value in enumerate(values[name])
        )
    height = _TOP + _ROW * len(activity.tokens) + 10
    return picture(title, _LEFT + len(_PANELS) * width, height, parts, 11)
