"""Why files were left out or not read as they were written, and what a user is told of that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codenat.wording import listed

SYMLINK = "symbolic link"
MISSING = "missing from this clone"
CHANGED = "changed during the run"
NO_CODE = "without code"
"""Said of a page, a component or a notebook. It is no source file, so no report lists it."""
BY_DESIGN = ("vendored", "generated", "minified", "excluded by the settings", SYMLINK, NO_CODE)
"""The reasons to leave a file out that need nobody's attention."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A source file that was left out, and why."""

    path: str
    reason: str


def omission_warnings(skipped: Iterable[Skipped]) -> list[str]:
    """Return a warning for each reason to skip files that is not by design."""
    by_reason: dict[str, list[str]] = {}
    for file in skipped:
        if file.reason not in BY_DESIGN:
            by_reason.setdefault(file.reason, []).append(file.path)
    return [
        f"{listed(paths)} {'was' if len(paths) == 1 else 'were'} left out: {reason}"
        for reason, paths in by_reason.items()
    ]


def encoding_warnings(paths: Sequence[str]) -> list[str]:
    """Return a warning that some files are not UTF-8, or none if there are no such files."""
    verb, them = ("is", "it") if len(paths) == 1 else ("are", "them")
    warning = (
        f"{listed(paths)} {verb} not UTF-8, so code in {them} may be misread: "
        f"save {them} as UTF-8 (`iconv -f ENCODING -t UTF-8`), or `exclude` {them} in codenat.toml"
    )
    return [warning] if paths else []
