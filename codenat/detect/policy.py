"""What the user asks to be told: by the settings, and by `codenat: ignore` comments."""

from collections.abc import Sequence
from typing import NamedTuple

from codenat.detect.candidates import Candidate
from codenat.detect.registry import DEFAULT_KINDS, PAGES, PARTLY_DEFAULT_KINDS, known_kinds
from codenat.detect.thresholds import SENSITIVITY
from codenat.sources.settings import Override, Settings, matcher
from codenat.syntax.stream import Stream
from codenat.syntax.words import bare


class Policy(NamedTuple):
    """Which kinds are reported in a file, and how readily."""

    kinds: frozenset[str] = DEFAULT_KINDS
    partial_kinds: frozenset[str] = PARTLY_DEFAULT_KINDS  # Only their dependable rules are.
    shift: float = 0.0  # Of every threshold.

    def changed(self, settings: Settings | Override) -> "Policy":
        """Return it as some settings change it: `kinds` replaces, and the other two then adjust."""
        kinds, partial, shift = self
        if settings.kinds is not None:
            kinds, partial = frozenset(known_kinds(settings.kinds, "kinds")), frozenset()
        kinds |= known_kinds(settings.extend_kinds, "extend-kinds")
        ignored = known_kinds(settings.ignore_kinds, "ignore-kinds")
        return Policy(
            kinds - ignored, partial - ignored, SENSITIVITY.get(settings.sensitivity, shift)
        )

    def reports(self, candidate: Candidate) -> bool:
        """Whether a candidate is of a kind, or of a rule, that is on."""
        kind = candidate.kind
        return kind in self.kinds or (candidate.is_dependable and kind in self.partial_kinds)


class Policies:
    """The policy of each path: the usual one, as the overrides in the settings change it."""

    def __init__(self, settings: Settings) -> None:
        self._usual = Policy().changed(settings)
        self._overrides = [(matcher(override.paths), override) for override in settings.overrides]
        # An override that matches no file must be right too.
        others = [self._usual.changed(override).kinds for override in settings.overrides]
        self.kinds = self._usual.kinds.union(*others)
        """The kinds that may be on for some file."""

    def of(self, path: str) -> Policy:
        """Return a file's policy. The overrides that match it apply in their order."""
        policy = self._usual
        for matches, override in self._overrides:
            if matches(path):
                policy = policy.changed(override)
        return policy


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
