"""The formats in which `scan` and `check` write a report, besides text for the terminal.

A new format is one function from a `Report` to a string, and one row in `FORMATS`. The command
line reads its choices from that table at every start, so a row names its function and does not
import it.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from codenat.pipeline.report import Sort
    from codenat.pipeline.results import Report


class Format(NamedTuple):
    """One value of `--format`: what writes it, and what the commands must know about it."""

    function: str  # As `module.name`, in this package.
    opening: str  # A pattern for how it begins, by which `-o` knows a file that it may replace.
    has_lines: bool = False  # It lists ranked lines too, and not only findings.
    is_page: bool = (
        False  # It is for a browser, and its function takes a title, `sort` and `whole`.
    )
    is_verbatim: bool = False  # It is printed as it is, even what a CI runner reads as a command.


FORMATS = {
    "json": Format(
        "data.to_json", r'\{\s*"schema": ?\d+,\s*"summary": ?\{\s*"files":', has_lines=True
    ),
    "html": Format(
        "pages.report_page",
        r'(?s)<!doctype html>.*<meta name="generator" content="codenat',
        has_lines=True,
        is_page=True,
        is_verbatim=True,
    ),
    # Any tool's log counts, as `rerank` writes those too.
    "sarif": Format(
        "annotations.to_sarif",
        r'(?s)\s*\{.*("\$schema"\s*:\s*"[^"]*sarif|"runs"\s*:\s*\[.*"(driver|ruleId)"\s*:)',
    ),
    "github": Format("annotations.to_github", r"::\w+ file=.*,title=codenat", is_verbatim=True),
    "gitlab": Format(
        "annotations.to_gitlab", r'\[\]\s*\Z|\[\s*\{\s*"description":.*\s*"check_name": ?"codenat/'
    ),
    "rdjson": Format("annotations.to_rdjson", r'\{\s*"source": ?\{\s*"name": ?"codenat"'),
    "markdown": Format("markdown.to_markdown", r"### codenat: "),
}


def render(report: "Report", form: str, root: Path, sort: "Sort", whole: bool = False) -> str:
    """Return a report in one of `FORMATS`.

    Only a page uses the other arguments: it is named after the project's `root`, says by what its
    lines are sorted, and with `whole` holds the source of every file.
    """
    module, name = FORMATS[form].function.split(".")
    function: Callable[..., str] = getattr(import_module(f"{__package__}.{module}"), name)
    if FORMATS[form].is_page:
        return function(report, root.name, sort, whole)
    return function(report)
