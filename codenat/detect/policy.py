"""Which kinds are reported in a file, and how readily."""

from collections.abc import Sequence
from typing import NamedTuple

from codenat.detect.candidates import Candidate
from codenat.detect.registry import PAGES, enabled_kinds
from codenat.detect.thresholds import SENSITIVITY
from codenat.sources.settings import Settings, matcher
from codenat.syntax.stream import Stream


class Policy(NamedTuple):
    kinds: set[str]
    shift: float  # Of every threshold.


class Policies:
    """Of the overrides that match a path, the last one that gives a setting decides it."""

    def __init__(self, settings: Settings) -> None:
        self._usual = Policy(enabled_kinds(settings.kinds), SENSITIVITY[settings.sensitivity])
        self._overrides = [
            (matcher(each.paths), each.kinds and enabled_kinds(each.kinds), each.sensitivity)
            for each in settings.overrides
        ]

    def of(self, path: str) -> Policy:
        kinds, shift = self._usual
        for matches, own, sensitivity in self._overrides:
            if matches(path):
                kinds = kinds if own is None else set(own)
                shift = SENSITIVITY.get(sensitivity, shift)
        return Policy(kinds, shift)


def silenced_lines(stream: Stream, kind: str | None = None) -> set[int]:
    """Return those that are silent for a kind, or for all. A word that is no kind means all."""
    named = stream.ignored_kinds.items()
    lines = (each for word, each in named if word == kind or word not in PAGES)
    return set(stream.ignored.tolist()).union(*lines)


def silenced(stream: Stream, line: int, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Another kind that blames the same token goes too, or it would only take the first's place."""
    kinds = {word for word, lines in stream.ignored_kinds.items() if line in lines}
    tokens = {each.token for each in candidates if each.kind in kinds}
    return [each for each in candidates if each.token in tokens]
