"""What a user is told about files that were left out, or not read as they were written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codenat.wording import listed

SYMLINK, MISSING = "symbolic link", "missing from this clone"


CHANGED = "changed during the run"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A source file that was left out, and why."""

    path: str
    reason: str


NO_CODE = "without code"
"""Said of a page, a component or a notebook. It is no source file, so no report lists it."""
BY_DESIGN = ("vendored", "generated", "minified", "excluded by the settings", SYMLINK, NO_CODE)
"""The reasons to leave a file out that need nobody's attention."""


def omission_warnings(skipped: Iterable[Skipped]) -> list[str]:
    """Return a warning for each reason that is not by design."""
    paths: dict[str, list[str]] = {}
    for each in skipped:
        if each.reason not in BY_DESIGN:
            paths.setdefault(each.reason, []).append(each.path)
    return [
        f"{listed(own)} {'was' if len(own) == 1 else 'were'} left out: {reason}"
        for reason, own in paths.items()
    ]


def encoding_warnings(paths: Sequence[str]) -> list[str]:
    verb, them = ("is", "it") if len(paths) == 1 else ("are", "them")
    warning = (
        f"{listed(paths)} {verb} not UTF-8, so code in {them} may be misread: "
        f"save {them} as UTF-8 (`iconv -f ENCODING -t UTF-8`), or `exclude` {them} in codenat.toml"
    )
    return [warning] if paths else []
