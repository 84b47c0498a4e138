"""Every detector. To add one, write its module and list it here."""

from collections.abc import Sequence

from codenat.detect.detectors import (
    argument,
    comma,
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
    variable,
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
    variable,
    comma,
)
"""These look for code that cannot be right, or that breaks a habit."""
DETECTORS = (*EDITS, *RULES)
DEFAULT_KINDS = frozenset(detector.KIND for detector in DETECTORS if detector.IS_DEFAULT)
PARTLY_DEFAULT_KINDS = frozenset((convention.KIND, swap.KIND))
"""These are off, but for their rules that are nearly never wrong."""
ALWAYS_RUN = PARTLY_DEFAULT_KINDS | {
    detector.KIND for detector in (name, key, copy, operator, literal)
}
"""These run even while they are off, because their suspicions put more real bugs among the riskiest
lines. The last five share one search."""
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


def known_kinds(kinds: Sequence[str], setting: str) -> set[str]:
    """Return the kinds that a setting names, or raise an error if one of them is none."""
    known = [detector.KIND for detector in DETECTORS]
    if wrong := [kind for kind in kinds if kind not in known]:
        raise Error(
            f"'{setting}' in the settings cannot be {wrong[0]!r}: choose from {', '.join(known)}"
        )
    return set(kinds)
