"""Small helpers for messages."""

from collections.abc import Sequence
from time import gmtime, strftime


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 20) -> str:
    rest = [f"{len(names) - most:,} more"] * (len(names) > most)
    *others, last = [*names[:most], *rest] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def first_of(paths: Sequence[str]) -> str:
    """Name the first file, and count the others."""
    return paths[0] + f" and {counted(len(paths) - 1, 'more file')}" * (len(paths) > 1)


def date(time: int) -> str:
    """Return the day of a commit's time, in UTC."""
    return strftime("%Y-%m-%d", gmtime(min(time, 1 << 37)))


def qualified(owner: str | None, name: str | None) -> str:
    return ".".join(filter(None, (owner, name)))
