"""What the user asks to be told: by the settings, and by `codenat: ignore` comments."""

from collections.abc import Sequence
from typing import NamedTuple

from codenat.detect.candidates import Candidate
from codenat.detect.registry import PAGES, enabled_kinds
from codenat.detect.thresholds import SENSITIVITY
from codenat.sources.settings import Settings, matcher
from codenat.syntax.stream import Stream
from codenat.syntax.words import bare


class Policy(NamedTuple):
    """Which kinds are reported in a file, and how readily."""

    kinds: set[str]
    shift: float  # Of every threshold.


class Policies:
    """The policy of each path: the usual one, as the overrides in the settings change it."""

    def __init__(self, settings: Settings) -> None:
        self._usual = Policy(enabled_kinds(settings.kinds), SENSITIVITY[settings.sensitivity])
        self._overrides = [
            (
                matcher(override.paths),
                None if override.kinds is None else enabled_kinds(override.kinds),
                override.sensitivity,
            )
            for override in settings.overrides
        ]

    def of(self, path: str) -> Policy:
        """Return a file's policy. The last override that matches and gives a setting decides it."""
        kinds, shift = self._usual
        for matches, override_kinds, sensitivity in self._overrides:
            if matches(path):
                kinds = kinds if override_kinds is None else override_kinds
                shift = SENSITIVITY.get(sensitivity, shift)
        return Policy(kinds, shift)


def is_allowed(settings: Settings, spelling: str) -> bool:
    """Whether the setting `allow` lists a word, with or without its sigil or quotes."""
    return spelling in settings.allow or bare(spelling) in settings.allow


def silenced_lines(stream: Stream, kind: str | None = None) -> set[int]:
    """Return the lines that comments silence for all kinds, or for the given one.

    A comment that names something which is no kind silences all kinds.
    """
    silenced = set(stream.ignored.tolist())
    for word, lines in stream.ignored_kinds.items():
        if word == kind or word not in PAGES:
            silenced.update(lines)
    return silenced


def silenced_candidates(
    stream: Stream, line: int, candidates: Sequence[Candidate]
) -> list[Candidate]:
    """Return those of a line's candidates that an `ignore[KIND]` comment silences.

    Another kind that blames the same token goes too, or it would only take the first's place.
    """
    kinds = {word for word, lines in stream.ignored_kinds.items() if line in lines}
    tokens = {candidate.token for candidate in candidates if candidate.kind in kinds}
    return [candidate for candidate in candidates if candidate.token in tokens]
