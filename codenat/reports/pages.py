"""Reports as single HTML files that need no network. The templates and scripts are in web/."""

import base64
import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup

from codenat import __version__
from codenat.backtest.curves import CURVE_COSTS
from codenat.backtest.verdict import RANKS_BY
from codenat.detect.registry import PAGES
from codenat.detect.results import Finding
from codenat.executors.processes import Processes
from codenat.pipeline.analysis import Excerpt
from codenat.pipeline.results import Report, Review
from codenat.pipeline.views import stored_page, views_of
from codenat.reports import curves, summaries
from codenat.reports.diff_page import shown_diff
from codenat.reports.escaping import printable
from codenat.reports.payload import encoded, file_numbers, index_block, shown_files, view_block
from codenat.reports.source import SHADES
from codenat.sources.places import Place

if TYPE_CHECKING:
    from codenat.backtest.run import Backtest

_WEB = Path(__file__).with_name("web")
_SOURCE_SCRIPTS = ("elements", "address", "view", "tip", "search", "source", "files", "navigation")
_REPORT_SCRIPTS: tuple[str, ...] = (*_SOURCE_SCRIPTS, "treemap", "lines", "report")
_REVIEW_SCRIPTS = (*_SOURCE_SCRIPTS, "review")


def _printable_value(value: object) -> object:
    return printable(value) if type(value) is str else value


def _marked_up(message: str, links: Mapping[str, str] | None = None) -> Markup:
    """Return a message as HTML: code for what is in backticks, and a link for each of `links`."""
    links = {printable(phrase): address for phrase, address in (links or {}).items()}
    pattern = "|".join([*(rf"{re.escape(phrase)}(?!\d)" for phrase in links), "`[^`]+`"])
    parts: list[str] = re.split(f"({pattern})", printable(message))
    parts[1::2] = [
        Markup('<a href="{}">{}</a>').format(links[part], part)
        if part in links
        else Markup("<code>{}</code>").format(part[1:-1])
        for part in parts[1::2]
    ]
    return Markup("").join(parts)


def _page(template: str, scripts: tuple[str, ...], **values: object) -> str:
    """Fill a template with values, and return the page with its style and scripts inside it.

    The page's policy lets it run those, and load nothing.
    """
    style = (_WEB / "style.css").read_text("utf-8")
    theme = (_WEB / "theme.js").read_text("utf-8")
    script = "".join((_WEB / f"{name}.js").read_text("utf-8") for name in scripts)
    style_hash, theme_hash, script_hash = (
        base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
        for source in (style, theme, script)
    )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_WEB),
        autoescape=True,
        finalize=_printable_value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["marked_up"] = _marked_up
    page = environment.get_template(template).render(
        policy=f"default-src 'none'; style-src 'sha256-{style_hash}'; "
        f"script-src 'sha256-{theme_hash}' 'sha256-{script_hash}'",
        theme=Markup(theme),
        style=Markup(style),
        script=Markup(script),
        version=__version__,
        summaries=summaries,
        **values,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()  # For any terminal's encoding.


def _pieces(finding: Finding, excerpt: Excerpt) -> Iterator[tuple[str, str]]:
    """Cut a line into its tokens and the gaps between them, each with its CSS classes."""
    first, last = summaries.span_of(finding, excerpt)
    text = excerpt.text
    at = len(text) - len(text.lstrip())
    if not excerpt.tokens:
        yield from ((text[at:first], ""), (text[first:last], "found"))
        at = last
    for start, end, bits in excerpt.tokens:
        yield text[at:start], ""
        yield (
            text[start:end],
            f"s{bisect_right(SHADES, bits)}" + " found" * (first < end and start < last),
        )
        at = end
    yield text[at:], ""


def _line_address(path: str, line: int) -> str:
    return f"#file={encoded(path)}&line={line}"


def report_page(report: Report, name: str, sort: str, whole: bool) -> str:
    """Return a report's page. With `whole` it holds the source of every file, however large."""
    return stored_page(report, (name, sort, whole), lambda: _report_page(report, name, sort, whole))


def _report_page(report: Report, name: str, sort: str, whole: bool) -> str:
    """Make a report's page anew."""
    analysis = report._analysis
    with (executor := Processes()).running():  # A scan's cluster has been let go by now.
        views = {
            view.file.path: Markup(view_block(view, analysis.places))
            for view in views_of(analysis, shown_files(report, whole), executor)
        }

    def address(place: Place) -> str:
        return _line_address(place.path, analysis.places.line_of(place))

    def links(finding: Finding) -> dict[str, str]:
        """Return the address for each phrase by which a finding's message may name a place.

        That is its path and line, or in the finding's own file perhaps the line alone.
        """
        addresses = {}
        for place in [finding.place, *finding.evidence]:
            if place.path in views:
                addresses[str(place)] = address(place)
                if place.path == finding.path:
                    line = str(place).removeprefix(f"{place.path}:")
                    addresses[f"line {line}"] = address(place)
        return addresses

    places = [finding.place for finding in report.findings]
    excerpts = analysis.excerpts(places, with_reasons=False)
    template, scripts, of_review = "report.html", _REPORT_SCRIPTS, dict[str, object]()
    if isinstance(report, Review):
        template, scripts = "review.html", _REVIEW_SCRIPTS
        of_review = {"diff": shown_diff(report), "cut": summaries.cut_of(report)}
    return _page(
        template,
        scripts,
        **of_review,
        name=name,
        report=report,
        rules=PAGES,
        shades=SHADES,
        sort=sort,
        findings=[
            (finding, list(_pieces(finding, excerpt)), links(finding))
            for finding, excerpt in zip(report.findings, excerpts, strict=True)
        ],
        links=links,
        line_address=_line_address,
        address=address,
        number=file_numbers(report),
        index=Markup(index_block(report, sort)),
        views=views,
    )


def backtest_page(result: "Backtest", name: str) -> str:
    """Return a backtest's page, with its curves and tables. `name` is the project's."""
    return _page(
        "backtest.html",
        (),
        name=name,
        result=result,
        curves=curves,
        ranks_by=RANKS_BY,
        costs=CURVE_COSTS.tolist(),
    )
