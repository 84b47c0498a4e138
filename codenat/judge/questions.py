"""What a judge is asked: whether some edits make a stretch of text likelier."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from codenat.sources.text import TextEdit

_BEFORE, _AFTER = 1200, 200  # Characters: about as many as the sub-words that are read.


class Question(NamedTuple):
    """A text and some edits of it. The model reads `related`, the end of `before`, and `text`."""

    related: str  # Lines from elsewhere.
    before: str
    text: str
    edits: Sequence[TextEdit]  # Of `text`.

    @classmethod
    def about(cls, source: str, start: int, edits: Sequence[TextEdit], related: str) -> "Question":
        """Cut a question out of a file's source. The edits are of that, and lie after `start`."""
        text = source[start : max(edit.end for edit in edits) + _AFTER]
        moved = [TextEdit(edit.start - start, edit.end - start, edit.text) for edit in edits]
        return cls(related, source[max(start - _BEFORE, 0) : start], text, moved)

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Question":
        """Rebuild a question from the lists that JSON has made of it."""
        related, before, text, edits = fields
        return cls(related, before, text, [TextEdit(*edit) for edit in edits])


class Answer(NamedTuple):
    """What a judge says to a question."""

    ratios: list[float]  # For each edit: how much likelier it makes the text, in nats.
    bits: float  # The judge's, for each character of the sample.
