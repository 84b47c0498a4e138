"""The words inside a name: `maxHTTPRetries2` has max, http, retries and 2."""

import re
from zlib import crc32

SUBWORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def subwords(text: str) -> list[str]:
    return list(map(str.lower, SUBWORD.findall(text)))


def subword_ids(text: str) -> list[int]:
    """Return a 32-bit hash of each."""
    return list(map(crc32, map(str.encode, subwords(text))))
