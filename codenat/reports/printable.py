"""Keep source text and file names from acting on whatever shows them."""

import re

_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str, kept: str = "") -> str:
    """Replace controls, direction overrides and undecodable bytes, one character for one."""
    blanks = dict.fromkeys("\t\f\r\n", " ") | {each: each for each in kept}
    return _UNSAFE.sub(lambda match: blanks.get(match[0], "\ufffd"), text)
