"""A backtest in the terminal, its curves as a picture, and the captions that its page shares."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple

from rich.console import Console
from rich.text import Text

from codenat.backtest.curves import CHANCE, CURVE_COSTS, Credit, Interval
from codenat.backtest.run import Backtest, too_few
from codenat.backtest.verdict import RANKS_BY
from codenat.reports.svg import label, line, picture
from codenat.reports.terminal import heading, say
from codenat.wording import counted

SCOPE = "Each snapshot was ranked with what was known then. Tests are left out."

AREA_COLUMNS = ("5%, partial", "5%, full", "20%, partial", "20%, full", "found in 5% of tokens")
AREA_TERMS = {
    "5%, 20%": "the area under the curve up to that share of lines, where chance is 1.0",
    "partial": "a bug counts by the share of its lines that were read",
    "full": "a bug counts whole once any of its lines was read, so even chance passes 1.0",
    "found in 5% of tokens": "the share of bugs found when a line costs its length to read",
    "brackets": "95% intervals, each of one ranking alone; the verdict compares bug by bug",
}

ENTROPY_COLUMNS = ("fix size", "lines", "buggy", "other", "d, other", "fixed", "d, fixed")
ENTROPY_TERMS = {
    "fix size": "the lines that a fix removed from a file; those over 10 count here alone",
    "lines": "how many buggy lines those fixes changed",
    "buggy": "their mean entropy, in bits per token",
    "other": "that of all lines that no small fix changed",
    "fixed": "that of the lines that the fixes wrote in their place",
    "d": "Cohen's: by how many standard deviations buggy is higher; 0.2 is small, 0.8 large",
}

SNAPSHOT_COLUMNS = ("date", "commit", "lines", "bugs")
SNAPSHOT_TERMS = {
    "date, commit": "the version that was ranked",
    "lines": "its lines of code, without tests",
    "bugs": "the small fixes that changed some of them before the next snapshot",
}

# Marks and dashes tell the curves apart without colour. The colours are Okabe and Ito's.
LOOKS = {
    "random": (".", "#888888", "2 4"),
    "tokens": ("t", "#e69f00", "8 4"),
    "history": ("h", "#009e73", "12 4 2 4"),
    "entropy": ("e", "#56b4e9", "none"),
    "z": ("z", "#0072b2", "4 3"),
    "weighted z": ("w", "#cc79a7", "14 4"),
    "risk": ("R", "#d55e00", "none"),
}
_ROWS, _COLUMNS = 15, 61


def ceiling_of(scorers: Sequence[Credit]) -> float:
    """Return the top of the chart's axis, a whole number of tenths."""
    return max(math.ceil(max(scorer.curve[-1] for scorer in scorers) * 10), 1) / 10


def summary_of(result: Backtest) -> tuple[str, str]:
    """Return how many snapshots and bugs were tested, and the words that say what a bug is."""
    snapshots, bugs = counted(len(result.snapshots), "snapshot"), counted(result.bugs, "bug")
    meaning = f": lines that small fixes changed in the next {result.days} days"
    return f"{snapshots}, {bugs}", meaning


def why_no_curves(result: Backtest) -> str:
    """Return the message for a backtest that has too few bugs to measure."""
    return too_few(result.days, bool(result.snapshots))


def areas_of(scorer: Credit) -> list[tuple[str, str]]:
    """Return a figure and its interval for each of `AREA_COLUMNS`."""
    small, large = (1 / area for area in CHANCE)
    return [
        *(_cell(area, small) for area in (scorer.aucec_5_partial, scorer.aucec_5_full)),
        *(_cell(area, large) for area in (scorer.aucec_20_partial, scorer.aucec_20_full)),
        _cell(scorer.recall_5_tokens, 100, "%"),
    ]


def show_backtest(console: Console, result: Backtest) -> None:
    """Print a backtest: its snapshots and verdict, the curves, and the tables."""
    if not result.snapshots:
        say(console, why_no_curves(result))
        return
    sizes, meaning = summary_of(result)
    say(console, (sizes, "bold"), meaning)
    say(console, SCOPE)
    for trial in result.snapshots:
        sizes = f"{counted(trial.lines, 'line')}, {counted(trial.bugs, 'bug')}"
        say(console, f"  {trial.date}  ", (trial.commit[:10], "cyan"), f"  {sizes}")
    if not result.verdict:
        say(console, why_no_curves(result))
        return

    console.print()
    console.print(Text(result.verdict.message))
    heading(console, "Bugs found by share of lines read", "partial credit")
    for drawn in _plot(result.scorers):
        say(console, drawn)
    for scorer in result.scorers:
        mark, colour, _ = LOOKS[scorer.name]
        say(console, (f"  {mark} {scorer.name:12}", colour), (RANKS_BY[scorer.name], "dim"))

    heading(console, "Area under that curve (AUCEC)")
    say(console, (" " * 12 + "".join(f"{title:17}" for title in AREA_COLUMNS), "bold"))
    for scorer in result.scorers:
        row = f"{scorer.name:12}" + "".join(f"{' '.join(cell):17}" for cell in areas_of(scorer))
        say(console, (row.rstrip(), "bold" if scorer.name == "risk" else ""))
    _show_terms(console, AREA_TERMS)

    if result.entropy:
        heading(console, "Entropy of buggy lines")
        say(console, ("fix size    lines   buggy   other      d   fixed      d", "bold"))
        for size in result.entropy:
            against = f"{size.other:8.2f}{size.d_other:+7.2f}{size.fixed:8.2f}{size.d_fixed:+7.2f}"
            say(console, f"{size.fix_size:9}{size.buggy_lines:8,}{size.buggy:8.2f}{against}")
        _show_terms(console, ENTROPY_TERMS)


def _show_terms(console: Console, terms: Mapping[str, str]) -> None:
    for term, meaning in terms.items():
        say(console, (f"  {term}: {meaning}", "dim"))


def _cell(estimate: Interval, scale: float, unit: str = "") -> tuple[str, str]:
    """Return the texts of an estimate and of its interval, both multiplied by `scale`."""
    value, low, high = (figure * scale for figure in astuple(estimate))
    return f"{value:.1f}{unit}", f"({low:.1f}-{high:.1f})"


def _plot(scorers: Sequence[Credit]) -> Iterator[Text]:
    """Yield the rows of a chart of the curves, drawn in characters."""
    top = ceiling_of(scorers)
    grid = [[(" ", "")] * _COLUMNS for _ in range(_ROWS + 1)]
    for scorer in scorers:
        for column in range(_COLUMNS):
            recall = scorer.curve[round(column / (_COLUMNS - 1) * (len(scorer.curve) - 1))]
            grid[round(recall / top * _ROWS)][column] = LOOKS[scorer.name][:2]
    for row in range(_ROWS, -1, -1):
        yield Text.assemble(f"{top * row / _ROWS:4.0%} |" if row % 5 == 0 else "     |", *grid[row])
    yield Text("     +" + "-" * _COLUMNS)
    yield Text("      " + "".join(f"{f'{share}%':15}" for share in range(0, 21, 5)).rstrip())


def curves_svg(result: Backtest) -> str:
    """Return a picture of the share of bugs that each ranking finds, by the share of lines read."""
    top, widest = ceiling_of(result.scorers), float(CURVE_COSTS[-1])

    def x(cost: float) -> str:
        return f"{70 + 480 * cost / widest:.1f}"

    def y(recall: float) -> str:
        return f"{380 - 330 * recall / top:.1f}"

    title = f"{counted(result.bugs, 'bug')}, partial credit"
    parts = [label(310, 22, title), label(310, 422, "share of lines read")]
    parts.append(f'<g transform="rotate(-90)">{label(-215, 18, "share of bugs found")}</g>')
    for recall in (tenth / 10 for tenth in range(round(top * 10) + 1)):
        parts.append(line(f"{x(0)},{y(recall)} {x(widest)},{y(recall)}", "#dddddd"))
        parts.append(label(62, y(recall), f"{recall:.0%}", "end"))
    parts += (label(x(share / 100), 396, f"{share}%") for share in range(0, 21, 5))
    for row, scorer in enumerate(sorted(result.scorers, key=lambda scorer: -scorer.curve[-1])):
        _, colour, dashes = LOOKS[scorer.name]
        width, height = 4 if scorer.name == "risk" else 2, 60 + 24 * row
        points = " ".join(
            f"{x(cost)},{y(recall)}" for cost, recall in zip(CURVE_COSTS, scorer.curve, strict=True)
        )
        parts += (
            line(path, colour, dashes, width) for path in (points, f"570,{height} 610,{height}")
        )
        parts.append(label(618, height, scorer.name, "start"))
    return picture(title, 720, 440, parts)
