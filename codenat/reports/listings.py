"""Plain listings: the kinds of finding, another linter's warnings, and a file's tokens."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from codenat.detect.registry import DEFAULT_KINDS, PAGES, PARTLY_DEFAULT_KINDS, UNNATURAL
from codenat.errors import Error
from codenat.reports.escaping import printable

if TYPE_CHECKING:
    from codenat.risk.rerank import Alert
    from codenat.syntax.listing import Listing


def _summary(kind: str) -> str:
    if kind == UNNATURAL:
        return f"{PAGES[kind].summary} Only with `check --max-z`."
    if kind in PARTLY_DEFAULT_KINDS:
        return PAGES[kind].summary + " By default, only its surest rules are on."
    return PAGES[kind].summary + " Off by default." * (kind not in DEFAULT_KINDS)


def kinds_text() -> str:
    """Return a line for each kind of finding, which says what it means."""
    width = max(map(len, PAGES)) + 2
    return "".join(f"{kind:{width}}{_summary(kind)}\n" for kind in PAGES)


def kind_text(kind: str) -> str:
    """Return what one kind of finding means, with an example."""
    if not (page := PAGES.get(kind)):
        raise Error(f"there is no kind {kind!r}: choose from {', '.join(PAGES)}")
    return f"{kind}: {page.title}\n{_summary(kind)}\n\n{textwrap.indent(page.example, '    ')}\n"


def alerts_text(alerts: Sequence["Alert"]) -> str:
    """Return a line for each of another linter's warnings, with its risk."""
    rows = []
    for alert in alerts:
        place = f"{alert.path or alert.uri}:{alert.line or ''}"
        risk = "unknown" if alert.risk is None else f"{alert.risk:.2%}"
        rows.append(f"{place}  {alert.level}  risk {risk}  {alert.rule} {alert.message}")
    return "".join(f"{printable(row)}\n" for row in rows)


def tokens_text(listing: "Listing") -> str:
    """Return a table of a file's tokens."""
    rows = [f"{'place':10}{'kind':13}{'role':11}{'line type':28}token"]
    for token in listing.tokens:
        place, role = f"{token.line}:{token.column}", token.role or "-"
        rows.append(f"{place:9} {token.kind:13}{role:11}{token.line_type:27} {token.text}")
    return "".join(f"{printable(row)}\n" for row in rows)
