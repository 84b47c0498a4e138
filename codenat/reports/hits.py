"""Search results in the terminal."""

from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from codenat.reports.escaping import printable
from codenat.search.results import Description, Descriptions, Hit, Hits
from codenat.search.terms import WORD, term_of, terms
from codenat.sources.embedded import in_cell
from codenat.wording import qualified

_MORE_LINES, _LONGEST_LINE = 2, 400
_RELATIONS = {
    "class": "the class that it makes",
    "base": "which it overrides",
    "namesake": "which has its name and similar code",
    "alike": "which has very similar code",
}


def _marked(text: str, wanted: set[str], style: str = "") -> Text:
    """Return a line with the words highlighted whose terms are wanted."""
    shown = Text(printable(text[:_LONGEST_LINE]), style)
    for word in WORD.finditer(shown.plain):
        if term_of(word[0]) in wanted:
            shown.stylize("bold yellow", *word.span())
    return shown


def _place(at: Hit | Description, name: str) -> Text:
    place = f"{printable(at.path)}:{at.line}{in_cell(at.cell, at.cell_line)}"
    return Text.assemble((place, "cyan"), " ", (printable(name), "bold"))


def _lines_to_show(hit: Hit, lines: list[str], wanted: set[str]) -> list[int]:
    """Return the line of the name, and those that have the most of the query's words."""
    summary, matched = hit.summary or "", {}
    for number in hit._lines[1:]:
        line = lines[number - 1][:_LONGEST_LINE]
        if line.strip("\"' \t")[:40] not in summary and not (summary and summary in line):
            matched[number] = len(wanted.intersection(terms(line)))
    best = sorted(filter(matched.get, matched), key=lambda number: -matched[number])
    return [hit._lines[0], *sorted(best[:_MORE_LINES])]


def show_hits(console: Console, result: Hits, texts: Mapping[str, str]) -> None:
    """Print each hit's place, its summary and a few of its lines. `texts` are by path."""
    for rank, hit in enumerate(result.hits):
        if rank:
            console.print()
        console.print(_place(hit, qualified(hit.owner, hit.name)), soft_wrap=True)
        rows = [Text("  ") + _marked(hit.summary, result._terms, "italic")] if hit.summary else []
        lines = texts[hit.path].split("\n")
        shift = (hit.cell_line or hit.line) - hit._lines[0]
        width = len(str(hit._lines[-1] + shift))
        for number in _lines_to_show(hit, lines, result._terms):
            source = _marked(lines[number - 1].strip(), result._terms)
            rows.append(Text.assemble((f"  {number + shift:>{width}}  ", "dim"), source))
        for row in rows:
            console.print(row, no_wrap=True, overflow="ellipsis")


def show_descriptions(console: Console, result: Descriptions) -> None:
    """Print each description and where it is from, or else the code's own words."""
    for description in result.descriptions:
        console.print(Text(printable(description.text)), soft_wrap=True)
        source = Text("    from ") + _place(
            description, qualified(description.owner, description.name)
        )
        console.print(source + Text(f", {_RELATIONS[description.relation]}", "dim"), soft_wrap=True)
    if result.words and not result.descriptions:
        console.print(Text(f"Its own words: {printable(', '.join(result.words))}"), soft_wrap=True)
