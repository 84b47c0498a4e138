"""A backtest in the terminal, and its curves as a picture."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from rich.console import Console
from rich.text import Text

from codenat.bugs.backtest.curves import BUDGETS, CURVE_COSTS, Estimate, Scorer
from codenat.bugs.backtest.run import FEWEST_BUGS, Backtest
from codenat.reports.svg import label, line, picture
from codenat.reports.terminal import heading, say
from codenat.wording import counted

# Marks and dashes tell the curves apart without colour. The colours are Okabe and Ito's.
_LOOKS = {
    "random": (".", "#888888", "2 4"),
    "tokens": ("t", "#e69f00", "8 4"),
    "history": ("h", "#009e73", "12 4 2 4"),
    "entropy": ("e", "#56b4e9", "none"),
    "z": ("z", "#0072b2", "4 3"),
    "weighted z": ("w", "#cc79a7", "14 4"),
    "risk": ("R", "#d55e00", "none"),
}
AREAS = ("5%, partial", "5%, full", "20%, partial", "20%, full", "found in 5% of tokens")
_CHANCE = [budget**2 / 2 for budget in BUDGETS]  # The areas of a random order.
_ROWS, _COLUMNS = 15, 61


def _ceiling(scorers: Sequence[Scorer]) -> float:
    return max(math.ceil(max(each.curve[-1] for each in scorers) * 10), 1) / 10


def summary_of(result: Backtest) -> tuple[str, str]:
    snapshots, bugs = counted(len(result.snapshots), "snapshot"), counted(result.bugs, "bug")
    meaning = f": lines that small fixes changed in the next {result.days} days"
    return f"{snapshots}, {bugs}", meaning


def excuse_of(result: Backtest) -> str:
    """Say why there are no curves."""
    remedy = "try more --snapshots, or set `fix-pattern` to match this project's fixes"
    if not result.snapshots:
        remedy = f"the history spans under {result.days} days; "
        remedy += "try fewer --days, or `git fetch --unshallow`"
    return f"Too few fixes to measure anything ({FEWEST_BUGS} are needed): {remedy}."


def verdict_of(result: Backtest) -> str:
    areas = {each.name: each.aucec_5_partial for each in result.scorers}
    risk, length = (areas[name].value / _CHANCE[0] for name in ("risk", "tokens"))
    doubt = " So few bugs cannot tell that from chance." * (
        areas["risk"].low <= _CHANCE[0] <= areas["risk"].high
    )
    return (
        f"In the first {BUDGETS[0]:.0%} of lines, risk does {risk:.1f} times as well as chance."
        f"{doubt} Reading the longest lines first does {length:.1f} times as well."
    )


def areas_of(scorer: Scorer) -> list[str]:
    """Return a cell for each of `AREAS`."""
    small, large = (1 / area for area in _CHANCE)
    return [
        *(_cell(area, small) for area in (scorer.aucec_5_partial, scorer.aucec_5_full)),
        *(_cell(area, large) for area in (scorer.aucec_20_partial, scorer.aucec_20_full)),
        _cell(scorer.recall_5_tokens, 100, "%"),
    ]


def show_backtest(console: Console, result: Backtest) -> None:
    sizes, meaning = summary_of(result)
    say(console, (sizes, "bold"), meaning)
    for trial in result.snapshots:
        sizes = f"{counted(trial.lines, 'line')}, {counted(trial.bugs, 'bug')}"
        say(console, f"  {trial.date}  ", (trial.commit[:10], "cyan"), f"  {sizes}")
    if not result.scorers:
        say(console, excuse_of(result))
        return

    console.print()
    console.print(verdict_of(result))
    heading(console, "Bugs found by share of lines read", "partial credit")
    for drawn in _plot(result.scorers):
        say(console, drawn)
    legend = [
        (f"  {_LOOKS[each.name][0]} {each.name}", _LOOKS[each.name][1]) for each in result.scorers
    ]
    say(console, "    ", *legend)

    heading(
        console,
        "Area under that curve (AUCEC)",
        "1.0 is a random order with partial credit; 95% intervals",
    )
    say(console, (" " * 12 + "".join(f"{title:17}" for title in AREAS), "bold"))
    for each in result.scorers:
        row = f"{each.name:12}" + "".join(f"{cell:17}" for cell in areas_of(each))
        say(console, (row.rstrip(), "bold" if each.name == "risk" else ""))

    if result.entropy:
        heading(
            console,
            "Entropy of buggy lines",
            "bits per token; d is Cohen's, against the buggy lines",
        )
        say(console, ("fix size    lines   buggy   other      d   fixed      d", "bold"))
    for size in result.entropy:
        against = f"{size.other:8.2f}{size.d_other:+7.2f}{size.fixed:8.2f}{size.d_fixed:+7.2f}"
        say(console, f"{size.fix_size:9}{size.buggy_lines:8,}{size.buggy:8.2f}{against}")


def _cell(estimate: Estimate, scale: float, unit: str = "") -> str:
    value, low, high = (each * scale for each in astuple(estimate))
    return f"{value:.1f}{unit} ({low:.1f}-{high:.1f})"


def _plot(scorers: Sequence[Scorer]) -> Iterator[Text]:
    top = _ceiling(scorers)
    grid = [[(" ", "")] * _COLUMNS for _ in range(_ROWS + 1)]
    for scorer in scorers:
        for column in range(_COLUMNS):
            found = scorer.curve[round(column / (_COLUMNS - 1) * (len(scorer.curve) - 1))]
            grid[round(found / top * _ROWS)][column] = _LOOKS[scorer.name][:2]
    for row in range(_ROWS, -1, -1):
        yield Text.assemble(f"{top * row / _ROWS:4.0%} |" if row % 5 == 0 else "     |", *grid[row])
    yield Text("     +" + "-" * _COLUMNS)
    yield Text("      " + "".join(f"{f'{share}%':15}" for share in range(0, 21, 5)).rstrip())


def curves_svg(result: Backtest) -> str:
    top, widest = _ceiling(result.scorers), float(CURVE_COSTS[-1])

    def x(cost: float) -> str:
        return f"{70 + 480 * cost / widest:.1f}"

    def y(found: float) -> str:
        return f"{380 - 330 * found / top:.1f}"

    title = f"{counted(result.bugs, 'bug')}, partial credit"
    parts = [label(310, 22, title), label(310, 422, "share of lines read")]
    parts.append(f'<g transform="rotate(-90)">{label(-215, 18, "share of bugs found")}</g>')
    for found in (tenth / 10 for tenth in range(round(top * 10) + 1)):
        parts.append(line(f"{x(0)},{y(found)} {x(widest)},{y(found)}", "#dddddd"))
        parts.append(label(62, y(found), f"{found:.0%}", "end"))
    parts += (label(x(share / 100), 396, f"{share}%") for share in range(0, 21, 5))
    for row, scorer in enumerate(sorted(result.scorers, key=lambda each: -each.curve[-1])):
        _, colour, dashes = _LOOKS[scorer.name]
        width, height = 4 if scorer.name == "risk" else 2, 60 + 24 * row
        points = " ".join(f"{x(c)},{y(f)}" for c, f in zip(CURVE_COSTS, scorer.curve, strict=True))
        parts += (
            line(each, colour, dashes, width) for each in (points, f"570,{height} 610,{height}")
        )
        parts.append(label(618, height, scorer.name, "start"))
    return picture(title, 720, 440, parts)
