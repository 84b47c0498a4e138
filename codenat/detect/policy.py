"""Which kinds are reported in a file, and how readily."""

from typing import NamedTuple

from codenat.detect.registry import enabled_kinds
from codenat.sources.settings import Settings, matcher

SENSITIVITY = {"low": 1.0, "normal": 0.0, "high": -1.0}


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
