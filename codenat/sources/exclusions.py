"""Which paths are not the project's own work, by convention, `.gitattributes` or the settings."""

import re
from collections.abc import Callable, Iterable
from typing import Literal

from codenat.errors import Error
from codenat.settings import Settings
from codenat.sources.attributes import Attributes

Mark = Literal["vendored", "generated"]
_CONVENTIONS: dict[Mark, re.Pattern[str]] = {
    "vendored": re.compile(
        r"(?:^|/)(?:_?vendor(?:ed)?|node_modules|bower_components|site-packages|\.yarn|Pods|Carthage"
        r"|(?i:(?:third|3rd)[-_]?party))/|^(?:deps|extern(?:als?)?)/"
    ),
    "generated": re.compile(
        r"(?:^|/)(?:dist|__generated__|\.ipynb_checkpoints)/|_pb2(?:_grpc)?\.pyi?$|\.pb\.(?:go|cc|h)$"
        r"|(?i:\.(?:designer|g|generated)\.cs)$"
    ),
}
_MINIFIED = re.compile(r"[.-]min\.[cm]?js$")
_NOT_SHIPPED = re.compile(
    r"(?:^|/)(?:[\w.-]*[-_.])?(?i:tests?|testing|testsuite|testdata|specs?|fixtures?|e2e|examples?"
    r"|samples?|demos?|docs?|(?:micro)?bench(?:es|marks?)?)(?:[-_][\w-]*)?/"
    r"|(?:^|/)(?:tests?(?:[-_][^/]*)?|conftest)\.\w+$"
    r"|(?:[-_.](?:tests?|spec|unittest|bench)|Tests?|TestCase)\.\w+$|\.ipynb$"
    r"|(?:^|/)(?:\w*[a-z](?:UI)?Tests?|testFixtures)/.*\.(?:kt|swift)$"
)


def is_test(path: str) -> bool:
    """Whether a path is that of a test, an example, a benchmark or a notebook, by convention."""
    return bool(_NOT_SHIPPED.search(path))


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Match paths against lines of the kind that `.gitignore` holds."""
    if not (lines := list(patterns)):
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines).match_file


class Exclusions:
    def __init__(self, settings: Settings, attributes: dict[str, str]) -> None:
        """`attributes` holds the text of each `.gitattributes`, by the folder's path and a `/`."""
        self._given = settings, attributes
        try:
            self._excluded, self._included = matcher(settings.exclude), matcher(settings.include)
        except ValueError as error:
            raise Error(f"a pattern in the settings is wrong: {error}") from None
        self._attributes = Attributes(attributes, [f"linguist-{mark}" for mark in _CONVENTIONS])

    def __reduce__(self) -> tuple[object, ...]:
        return Exclusions, self._given

    def reason(self, path: str) -> str | None:
        """Return why a path is left out, or None."""
        if self._excluded(path):
            return "excluded by the settings"
        if self._included(path):
            return None
        for mark, convention in _CONVENTIONS.items():
            state = self._marked(path, mark)
            if state or (state is None and convention.search(path)):
                return mark
        return "minified" if _MINIFIED.search(path) and not self.vouches_for(path) else None

    def vouches_for(self, path: str) -> bool:
        """Whether the file is to be read even if its content looks machine-made."""
        return self._included(path) or self._marked(path, "generated") is False

    def _marked(self, path: str, mark: Mark) -> bool | None:
        state = self._attributes.of(path, f"linguist-{mark}")
        return None if state is None else state not in (False, "false")
