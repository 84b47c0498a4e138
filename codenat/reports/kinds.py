"""The manual of the kinds of finding."""

import textwrap

from codenat.detect.registry import PAGES, UNNATURAL, enabled_kinds
from codenat.errors import Error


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
