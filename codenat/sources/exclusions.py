"""Which paths are not the project's own work, by convention, `.gitattributes` or the settings."""

import re
from functools import lru_cache
from typing import Literal

from codenat.sources.attributes import Attributes
from codenat.sources.settings import Settings, matcher

Mark = Literal["vendored", "generated"]
_FOLDERS: dict[Mark, re.Pattern[str]] = {
    "vendored": re.compile(
        r"(?:^|/)(?:_?vendor(?:ed)?|node_modules|bower_components|site-packages|\.yarn|Pods|Carthage"
        r"|(?i:(?:third|3rd)[-_]?party))/|^(?:deps|extern(?:als?)?)/"
    ),
    "generated": re.compile(r"(?:^|/)(?:dist|__generated__|\.ipynb_checkpoints)/"),
}
_GENERATED_NAME = re.compile(
    r"_pb2(?:_grpc)?\.pyi?$|\.pb\.(?:go|cc|h)$|\.(?i:(?:designer|g|generated)\.cs)$"
)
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


@lru_cache(1 << 10)
def _marks_of(folder: str) -> tuple[Mark, ...]:
    """Return what the files in a folder are by convention."""
    return tuple(mark for mark, convention in _FOLDERS.items() if convention.search(folder))


class Exclusions:
    """Decides by a file's path whether it is left out."""

    def __init__(self, settings: Settings, attributes: dict[str, str]) -> None:
        """Take the text of each `.gitattributes`, by its folder's path and a `/`."""
        self._arguments = settings, attributes
        self._excluded, self._included = matcher(settings.exclude), matcher(settings.include)
        self._attributes = Attributes(attributes, [f"linguist-{mark}" for mark in _FOLDERS])

    def __reduce__(self) -> tuple[object, ...]:
        return Exclusions, self._arguments

    def reason(self, path: str) -> str | None:
        """Return why a path is left out, or None."""
        if self._excluded(path):
            return "excluded by the settings"
        if self._included(path):
            return None
        cut = path.rfind("/") + 1
        usual = _marks_of(path[:cut])
        if _GENERATED_NAME.search(path, cut):
            usual = (*usual, "generated")
        if usual or self._attributes:
            for mark in _FOLDERS:
                state = self._marked(path, mark)
                if state or (state is None and mark in usual):
                    return mark
        return "minified" if _MINIFIED.search(path, cut) and not self.vouches_for(path) else None

    def vouches_for(self, path: str) -> bool:
        """Whether the file is to be read even if its content looks machine-made."""
        is_marked = bool(self._attributes) and self._marked(path, "generated") is False
        return is_marked or self._included(path)

    def _marked(self, path: str, mark: Mark) -> bool | None:
        """Whether `.gitattributes` gives a path the mark. None if it does not say."""
        state = self._attributes.of(path, f"linguist-{mark}")
        return None if state is None else state not in (False, "false")
