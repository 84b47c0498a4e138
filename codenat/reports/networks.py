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


def neighbours_text(neighbourhood: Neighbourhood) -> str:
    """Return a table of the tokens nearest to one, with their cosines."""
    rows = (
        [neighbour.token, f"{neighbour.similarity:.3f}"] for neighbour in neighbourhood.neighbours
    )
    return table([[f"nearest to {neighbourhood.token.token}", "cosine"], *rows], 1)


def neighbours_svg(neighbourhood: Neighbourhood) -> str:
    """Return a picture of a token and its neighbours in two dimensions.

    Both axes have one scale. A label that would cover another moves down, joined to its point by a
    line.
    """
    points = sorted([neighbourhood.token, *neighbourhood.neighbours], key=lambda point: point.y)
    left, top = min(point.x for point in points), points[0].y
    scale = 520 / max(max(point.x for point in points) - left, points[-1].y - top, 1e-6)
    title = (
        f"Tokens nearest to {_short(neighbourhood.token.token)}, by their two principal components"
    )
    parts, taken = [label(400, 22, title)], list[tuple[float, float, float]]()
    for point in points:
        x, y = round(40 + (point.x - left) * scale), round(60 + (point.y - top) * scale)
        text, height = _short(point.token), y
        right = x + 10 + 7 * len(text)
        while any(
            x < stop and start < right and abs(height - at) < 13 for start, stop, at in taken
        ):
            height += 2
        taken.append((x, right, height))
        size, colour = (5, "#d55e00") if point is neighbourhood.token else (3, "#0072b2")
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


def _line_numbers(activity: Activity) -> list[str]:
    """Return for each token the number of its line, or "" unless it is the line's first."""
    lines = [moment.line for moment in activity.tokens]
    return [str(now) * (now != before) for before, now in zip([0, *lines], lines, strict=False)]


def activity_text(activity: Activity) -> str:
    """Return a table of an LSTM's cells and gates: a row a token, and a character a unit."""
    rows = [["line", "token", *_PANELS.values()]]
    for number, moment, values in zip(
        _line_numbers(activity), activity.tokens, _panels(activity), strict=True
    ):
        cells = "".join(_SIGNED[round(2 * value + 2)] for value in values.pop("cell"))
        gates = ("".join(_SHADES[round(4 * value)] for value in gate) for gate in values.values())
        rows.append([number, _short(moment.token), cells, *gates])
    units = " ".join(map(str, activity.units))
    legend = f"Cells run from -1 to 1 ({_SIGNED}), and gates from shut to open ({_SHADES})."
    return f"Layer {activity.layer}, units {units}\n{legend}\n\n{table(rows, len(rows[0]))}"


def _colour(name: str, value: float) -> str:
    """Return the colour of a value in the named panel: white at 0, and full at 1 or -1."""
    signed = _ORANGE if value > 0 else _BLUE
    full = signed if name == "cell" else _GREY
    return "#" + "".join(f"{round(255 + (channel - 255) * abs(value)):02x}" for channel in full)


def activity_svg(activity: Activity) -> str:
    """Return a picture of an LSTM's cells and gates: a row a token, and a square a unit."""
    width = max(_COLUMN * len(activity.units), 70) + 16
    title = f"{activity.path}, layer {activity.layer}: cells are blue below 0, and open gates dark"
    parts = [label(10, 16, title, "start")]
    for panel, heading in enumerate(_PANELS.values()):
        left = _LEFT + panel * width
        parts.append(label(left, 42, heading, "start"))
        for column, unit in enumerate(activity.units):
            upright = label(4 - _TOP, left + (column + 0.5) * _COLUMN, str(unit), "start")
            parts.append(f'<g transform="rotate(-90)">{upright}</g>')
    rows = zip(_line_numbers(activity), activity.tokens, _panels(activity), strict=True)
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
