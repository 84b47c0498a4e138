"""The manual of the kinds of finding."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from codenat.detect.registry import PAGES, UNNATURAL, enabled_kinds
from codenat.errors import Error
from codenat.reports.escaping import printable

if TYPE_CHECKING:
    from codenat.risk.rerank import Alert
    from codenat.syntax.listing import Listing


def _summary(kind: str) -> str:
    if kind == UNNATURAL:
        return f"{PAGES[kind].summary} Only with `check --max-z`."
    return PAGES[kind].summary + " Off by default." * (kind not in enabled_kinds(None))


def kinds_text() -> str:
    width = max(map(len, PAGES)) + 2
    return "".join(f"{kind:{width}}{_summary(kind)}\n" for kind in PAGES)


def kind_text(kind: str) -> str:
    if not (page := PAGES.get(kind)):
        raise Error(f"there is no kind {kind!r}: choose from {', '.join(PAGES)}")
    return f"{kind}: {page.title}\n{_summary(kind)}\n\n{textwrap.indent(page.example, '    ')}\n"


def alerts_text(alerts: Sequence["Alert"]) -> str:
    rows = (
        f"{each.path or each.uri}:{each.line or ''}  {each.level}  "
        f"risk {'unknown' if each.risk is None else f'{each.risk:.2%}'}  {each.rule} {each.message}"
        for each in alerts
    )
    return "".join(f"{printable(row)}\n" for row in rows)


def tokens_text(listing: "Listing") -> str:
    rows = [f"{'place':10}{'kind':13}{'role':11}{'line type':28}token"]
    for each in listing.tokens:
        place, role = f"{each.line}:{each.column}", each.role or "-"
        rows.append(f"{place:9} {each.kind:13}{role:11}{each.line_type:27} {each.text}")
    return "".join(f"{printable(row)}\n" for row in rows)
