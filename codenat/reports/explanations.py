"""The explanation of one line, in the terminal."""

from typing import TYPE_CHECKING

from rich.console import Console

from codenat.reports.source import style_for
from codenat.reports.terminal import heading, say, show_line
from codenat.risk.reasons import in_words
from codenat.sources.embedded import in_cell
from codenat.wording import counted

if TYPE_CHECKING:
    from codenat.pipeline.explain import Explanation

_LEAST_SHOWN = 0.02  # The probability from which an expected token is listed after the first.


def show_explanation(console: Console, explanation: "Explanation") -> None:
    """Print what is odd about a line and what is usual there, and then its figures and tokens."""
    cell, finding = in_cell(explanation.cell, explanation.cell_line), explanation.finding
    place = f"{explanation.path}:{explanation.line}{cell}", "cyan"
    say(console, place, "  ", (explanation.summary, "bold"))
    show_line(console, explanation._excerpt, finding)
    if finding:
        about = f"    {finding.kind}: ", finding.message
        say(console, *about, (f"  [{finding.confidence}]", "dim"))

    figures = f"entropy {explanation.entropy:.1f}  z {explanation.z:+.1f}"
    heading(
        console, f"risk {explanation.risk:.1%}", f"{figures} among lines of type {explanation.type}"
    )
    others = [
        reason for reason in explanation.reasons if not (finding and reason in finding.message)
    ]
    if others or not explanation.reasons:
        say(console, f"    {in_words(others)}")

    if explanation.opinions:
        heading(console, "counts   judge  together  repair")
    for opinion in explanation.opinions:
        edit = " → ".join(" ".join(text.split()) for text in (opinion.found, opinion.suggestion))
        say(
            console,
            f"{opinion.counts:+6.1f}  {opinion.judge:+6.1f}  {opinion.suspicion:+8.1f}  {edit}",
        )

    _show_tokens(console, explanation)


def _show_tokens(console: Console, explanation: "Explanation") -> None:
    """Print each token's bits, what was expected in its place, and where that is used."""
    width = min(max(5, *(len(token.text) for token in explanation.tokens)), 32)
    heading(console, f"{'token':{width}}   bits  forward  backward  expected, reading forwards")
    for token in explanation.tokens:
        runners_up = [guess for guess in token.expected[1:] if guess.probability >= _LEAST_SHOWN]
        likely = [*token.expected[:1], *runners_up]
        say(
            console,
            (f"{token.text:{width}}  {token.bits:5.1f}", style_for(token.bits)),
            f"  {token.forward_bits:7.1f}  {token.backward_bits:8.1f}  ",
            "   ".join(f"{guess.text} {guess.probability:.0%}" for guess in likely),
        )
        has_example = likely and token.text != likely[0].text != likely[0].usage
        if has_example and (place := likely[0].place):
            usage = f"`{likely[0].usage}` appears {counted(likely[0].count, 'time')}"
            say(console, " " * (width + 28), (f"{usage}, e.g. {place}", "dim"))
