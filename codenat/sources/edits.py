"""A change to a text."""

from typing import NamedTuple


class TextEdit(NamedTuple):
    """`text` takes the place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str

    def applied(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


NO_EDIT = TextEdit(0, 0, "")
