"""Put numbers, lists, dates and names into the words of a message."""

from collections.abc import Sequence
from time import gmtime, strftime

_LATEST_TIME = 1 << 37  # A commit may claim any time, but a year has four digits.


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun: "1 file", or "1,200 files"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 20) -> str:
    """Return names as "a, b and c" or, past `most` of them, as "a, b and 3 more"."""
    items = list(names[:most])
    if len(names) > most:
        items.append(f"{len(names) - most:,} more")
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def first_of(paths: Sequence[str]) -> str:
    """Name the first file and count the others: "a.py and 2 more files"."""
    if len(paths) == 1:
        return paths[0]
    return f"{paths[0]} and {counted(len(paths) - 1, 'more file')}"


def date(time: int) -> str:
    """Return the day of a commit's time, in UTC."""
    return strftime("%Y-%m-%d", gmtime(min(time, _LATEST_TIME)))


def qualified(owner: str | None, name: str | None) -> str:
    """Return a name after that of its class, as "Basket.total". Either may be missing."""
    return ".".join(filter(None, (owner, name)))
