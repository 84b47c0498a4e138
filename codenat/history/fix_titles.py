"""Tell bug fixes from other commits by what their authors wrote."""

import re
from collections.abc import Sequence

from codenat.errors import Error
from codenat.sources.settings import Settings

_FIX = (
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|defects?|wrong(?:ly)?|incorrect(?:ly)?|mistakes?"
    r"|crash(?:e[sd])?|regressions?|segfaults?|leaks?|deadlocks?|race conditions?|npe|wh?oops|oops"
    r"|correctly|broken|off[- ]by[- ]one)\b"
)
_NOT_A_FIX = (
    r"\b(?:(?:java|js|rust|go)?docs?|docstrings?|documentation|readme|changelog|comments?|spelling"
    r"|(?:check|code)?style|formatting|white ?space|indent(?:ation)?|pep-?8|grammar|wording"
    r"|(?:es|go|py|ts)?lint(?:er|ing)?|(?:py)?flakes?8?|clippy|mypy|warnings?|typing|licen[sc]es?"
    r"|refactor\w*|clean-?ups?|bump\w*|tests?|testing|flaky|builds?|ci|dependabot|renovate)\b"
)
_CONVENTIONAL = re.compile(
    r"(fix|bugfix|hotfix|feat|docs?|style|refactor|perf|tests?|build|ci|chore|revert)"
    r"(?:\(([^)]*)\))?!?: ",
    re.IGNORECASE,
)
_WITH_TESTS = re.compile(r"(?i)(?:,|\band\b|\bwith\b|[;+&])\s*(?:\w+ ){0,3}tests?\b.*")
_REVERT = re.compile(r"(?i)revert\b")


class FixTitles:
    """Decides by a commit's title whether it fixes a bug. The settings may give the patterns."""

    def __init__(self, settings: Settings) -> None:
        self._own_pattern = bool(settings.fix_pattern)
        self._fix = _compile("fix-pattern", settings.fix_pattern or _FIX)
        self._not_a_fix = _compile("not-fix-pattern", settings.not_fix_pattern or _NOT_A_FIX)

    def is_fix(self, title: str) -> bool:
        """Whether a title speaks of a fix, and not of one in the docs, the style or the tests."""
        if _REVERT.match(title):
            return False  # The rest of the title describes the commit that it undoes.
        if not self._own_pattern and (conventional := _CONVENTIONAL.match(title)):
            says_fix = conventional[1].lower().endswith("fix")
        else:
            says_fix = bool(self._fix.search(title))
        return says_fix and not self._not_a_fix.search(_WITH_TESTS.sub("", title))

    def is_merged_fix(self, title: str, merged: Sequence[str]) -> bool:
        """Whether a merge is a fix, by its own title or by those of most commits that it brings."""
        return self.is_fix(title) or 2 * sum(map(self.is_fix, merged)) > len(merged)


def _compile(key: str, pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE)
    except re.error as error:
        raise Error(f"the setting {key!r} is not a regular expression: {error}") from None
