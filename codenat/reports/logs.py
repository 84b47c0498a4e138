"""Keep a CI runner from reading file names, source text and messages as its own commands.

GitHub's runner obeys a line whose first visible characters are `::`, and `##[` anywhere in a line.
Azure Pipelines has `##vso[`, and TeamCity `##teamcity[`.
"""

import re

_BRACKETED = r"(##(?:vso|teamcity)?)\["
_COLOUR = r"\x1b\[[\d;]*m"
_INVISIBLE = r"[^\S\n]|[\xad\u200b-\u200d\u2060\ufeff]"
# A command has a name, so the token `::` alone is none.
_LEADING = rf"(?m)^(?:{_INVISIBLE}|{_COLOUR})*(?=::\S)"


def inert_text(text: str) -> str:
    """Return text for people, with a mark wherever a runner would see a command begin."""
    if "##" in text:
        text = re.sub(_BRACKETED, r"\1\\[", text)
    return re.sub(_LEADING, _marked, text) if "::" in text else text


def _marked(margin: re.Match[str]) -> str:
    """An indented line gets a bar in its margin, so that the carets below it still fit."""
    return f"|{margin[0][1:]}" if margin[0].startswith(" ") else f"{margin[0]}\\"


def inert_json(text: str) -> str:
    """Return JSON of the same value, in which no string spells a command."""
    return re.sub(_BRACKETED, r"\1\\u005b", text) if "##" in text else text
