"""Small helpers for messages."""

from time import gmtime, strftime


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def date(time: int) -> str:
    """Return the day of a commit's time, in UTC."""
    return strftime("%Y-%m-%d", gmtime(min(time, 1 << 37)))
