"""Every detector. To add one, write its module and list it here."""

from collections.abc import Sequence

from codenat.detect.detectors import (
    argument,
    contradiction,
    convention,
    copy,
    key,
    literal,
    name,
    negation,
    operator,
    override,
    repeat,
    stale,
    swap,
    undefined,
    unused,
)
from codenat.detect.protocol import Detector, Page
from codenat.errors import Error

EDITS: tuple[Detector, ...] = (name, key, copy, swap, operator, literal, negation)
"""These look for a small edit that makes a line likelier."""
RULES: tuple[Detector, ...] = (
    undefined,
    stale,
    override,
    unused,
    repeat,
    contradiction,
    convention,
    argument,
)
"""These look for code that cannot be right, or that breaks a habit."""
DETECTORS = (*EDITS, *RULES)
EDIT_KINDS = {detector.KIND for detector in EDITS}

UNNATURAL = "unnatural"
"""The one kind that has no detector: `check --max-z` reports it from a line's entropy."""
PAGES = {
    **{detector.KIND: detector.PAGE for detector in EDITS},
    UNNATURAL: Page(
        "Unusual line",
        "The line is far more surprising than others of its kind.",
        "codenat check --max-z 3  # Only this flag reports it.",
    ),
    **{detector.KIND: detector.PAGE for detector in RULES},
}
"""The manual's entry for each kind, in the order in which kinds are listed."""


def enabled_kinds(kinds: Sequence[str] | None) -> set[str]:
    """Return the kinds that the setting `kinds` names, or the default ones if it is not set."""
    known = [detector.KIND for detector in DETECTORS]
    if kinds is None:
        return {detector.KIND for detector in DETECTORS if detector.IS_DEFAULT}
    if wrong := [kind for kind in kinds if kind not in known]:
        raise Error(
            f"'kinds' in the settings cannot be {wrong[0]!r}: choose from {', '.join(known)}"
        )
    return set(kinds)
