"""What a judge is asked: whether some edits make a stretch of text likelier."""

from collections.abc import Sequence
from typing import Any, NamedTuple

_BEFORE, _AFTER = 1200, 200  # Characters: about as many as the sub-words that are read.


class Rewrite(NamedTuple):
    start: int
    end: int
    text: str


class Question(NamedTuple):
    """The model reads `related`, then the end of `before`, then `text`."""

    related: str  # Lines from elsewhere.
    before: str
    text: str
    edits: Sequence[Rewrite]  # Of `text`.

    @classmethod
    def about(cls, source: str, start: int, edits: Sequence[Rewrite], related: str) -> "Question":
        """The edits are of the source, and lie after `start`."""
        text = source[start : max(each.end for each in edits) + _AFTER]
        moved = [Rewrite(each.start - start, each.end - start, each.text) for each in edits]
        return cls(related, source[max(start - _BEFORE, 0) : start], text, moved)

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Question":
        related, before, text, edits = fields
        return cls(related, before, text, [Rewrite(*each) for each in edits])

    def edited(self, edit: Rewrite) -> str:
        return self.text[: edit.start] + edit.text + self.text[edit.end :]


class Answer(NamedTuple):
    ratios: list[float]  # For each edit: how much likelier it makes the text, in nats.
    bits: float  # The judge's, for each character of the sample.
