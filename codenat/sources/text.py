"""A file's bytes as text, the limits on its size, and edits of a text."""

import re
from typing import NamedTuple

import webencodings

from codenat.sources.languages import is_notebook

MAX_BYTES = 4 << 20
TOO_LARGE = f"larger than {MAX_BYTES >> 20} MiB"
MAX_NOTEBOOK_BYTES = 64 << 20
"""The limit for a notebook with its outputs. `MAX_BYTES` applies to its code."""
UNDECODED = "\ufffd"
"""Stands for a byte that is not UTF-8."""


def too_large(path: str, size: int) -> str | None:
    """Return the reason not to read a file of some size, if there is one."""
    if size <= MAX_BYTES:
        return None
    if not is_notebook(path):
        return TOO_LARGE
    return f"larger than {MAX_NOTEBOOK_BYTES >> 20} MiB" if size > MAX_NOTEBOOK_BYTES else None


def decode(data: bytes, errors: str = "replace") -> str:
    """Return text whose lines end in a line feed and are numbered as git numbers them."""
    text: str = webencodings.decode(data, webencodings.UTF8, errors)[0]
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    """Replace each CRLF by a line feed. In a text with no line feed, replace each CR."""
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def line_starts(text: str) -> list[int]:
    """Return the offset at which each line starts."""
    return [0, *(match.end() for match in re.finditer("\n", text))]


def is_decodable(data: bytes) -> bool:
    """Whether bytes are valid UTF-8, or valid UTF-16 after a byte order mark."""
    try:
        webencodings.decode(data, webencodings.UTF8, "strict")
    except UnicodeDecodeError:
        return False
    return True


class TextEdit(NamedTuple):
    """An edit, in which `text` takes the place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str

    def applied(self, source: str) -> str:
        """Return `source` with this edit made."""
        return source[: self.start] + self.text + source[self.end :]


NO_EDIT = TextEdit(0, 0, "")
