"""A file's bytes as text."""

import webencodings

MAX_BYTES = 4 << 20
TOO_LARGE = f"larger than {MAX_BYTES >> 20} MiB"
UNDECODED = "\ufffd"
"""Stands for a byte that is not UTF-8."""


def decode(data: bytes, errors: str = "replace") -> str:
    """Return text whose lines end in a line feed and are numbered as git numbers them."""
    text: str = webencodings.decode(data, webencodings.UTF8, errors)[0]
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def is_decodable(data: bytes) -> bool:
    try:
        webencodings.decode(data, webencodings.UTF8, "strict")
    except UnicodeDecodeError:
        return False
    return True
