"""Keep source text and file names from acting on whatever shows them."""

import re
from functools import cache

_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


@cache
def _unsafe(kept: str) -> re.Pattern[str]:
    return re.compile(_UNSAFE + f"(?<![{re.escape(kept)}])" * bool(kept))


def printable(text: str, kept: str = "") -> str:
    """Replace controls, direction overrides and undecodable bytes, one character for one."""
    return _unsafe(kept).sub(lambda match: " " if match[0] in "\t\f\r\n" else "\ufffd", text)
