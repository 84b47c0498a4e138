"""Keep source text and file names from acting on a terminal, a page or a CI runner."""

import re
from functools import cache

_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


@cache
def _unsafe(kept: str) -> re.Pattern[str]:
    return re.compile(_UNSAFE + f"(?<![{re.escape(kept)}])" * bool(kept))


def printable(text: str, kept: str = "") -> str:
    """Replace controls, direction overrides and undecodable bytes, one character for one."""
    return _unsafe(kept).sub(lambda match: " " if match[0] in "\t\f\r\n" else "\ufffd", text)


# GitHub's runner obeys a line whose first visible characters are `::`, and `##[` anywhere in a
# line. Azure Pipelines has `##vso[`, and TeamCity `##teamcity[`.
_BRACKETED = r"(##(?:vso|teamcity)?)\["
COLOUR_CODE = r"\x1b\[[\d;]*m"
_INVISIBLE = r"[^\S\n]|[\xad\u200b-\u200d\u2060\ufeff]"
# A command has a name, so the token `::` alone is none.
_LEADING = rf"(?m)^(?:{_INVISIBLE}|{COLOUR_CODE})*(?=::\S)"


def inert_text(text: str) -> str:
    """Return text for people, with a mark wherever a runner would see a command begin."""
    if "##" in text:
        text = re.sub(_BRACKETED, r"\1\\[", text)
    return re.sub(_LEADING, _marked, text) if "::" in text else text


def _marked(margin: re.Match[str]) -> str:
    """Return a margin with a mark. An indented line gets a bar, so that carets below still fit."""
    return f"|{margin[0][1:]}" if margin[0].startswith(" ") else f"{margin[0]}\\"


def inert_json(text: str) -> str:
    """Return JSON of the same value, in which no string spells a command."""
    return re.sub(_BRACKETED, r"\1\\u005b", text) if "##" in text else text
