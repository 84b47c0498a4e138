"""The patterns of paths in the settings: lines of `.gitignore`, with the usual slips forgiven."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from codenat.errors import Error
from codenat.sources.settings import Settings

_WINDOWS_SEPARATOR = re.compile(r"\\+(?=[\w.*]|$)")
_REDUNDANT_STEPS = re.compile(r"/(?:\.?/)+")
_HERE = re.compile(r"^(!?)\./(?=.)")
_SLIPS = {
    r"^\^|\$$|\||\\[dw][+*]|\w/\.\*$": "it is read as in .gitignore, not as a regular expression",
    r"\{.*,.*\}|,": "give each path a string of its own",
    r"[\x00-\x1f]": "write / between folders, as TOML reads a backslash as an escape",
    r"^\s": "leave out the space before it",
    r"^\./?$": 'write "**" for every file',
    r"(?:^|/)\.\.(?:/|$)|^~/|^[A-Za-z]:[/\\]|^/(?:home|Users)/": "write it from the project's root",
}


def _forms(pattern: str) -> list[str]:
    """Return the lines of `.gitignore` that a pattern stands for.

    Git would find nothing for `./old` or `old\\sub`. A backslash may be an escape too.
    """
    slashed = _WINDOWS_SEPARATOR.sub("/", pattern)
    forms = dict.fromkeys([slashed] if pattern.endswith("\\") else [pattern, slashed])
    return [_HERE.sub(r"\1/", _REDUNDANT_STEPS.sub("/", form)) for form in forms]


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Return a test of whether the patterns match a path. The last one that does decides."""
    if not (patterns := list(patterns)):
        return lambda path: False
    from pathspec import GitIgnoreSpec

    def compiled(lines: Iterable[str]) -> GitIgnoreSpec:
        return GitIgnoreSpec.from_lines([form for line in lines for form in _forms(line)])

    for pattern in patterns:
        try:
            compiled([pattern])
        except (ValueError, re.error) as error:
            cause = f" ({error.msg})" if isinstance(error, re.error) else ""
            raise Error(
                f"the pattern {pattern!r} in the settings is wrong{cause}: "
                "write it as in .gitignore"
            ) from None
    return compiled(patterns).match_file


def idle_patterns(settings: Settings, paths: Sequence[str]) -> Iterator[str]:
    """Warn of each pattern that matches none of the paths because of how it is written.

    A sound one may match nothing too, as `build` does where git ignores that folder.
    """
    overridden = [pattern for override in settings.overrides for pattern in override.paths]
    patterns = dict.fromkeys([*settings.exclude, *settings.include, *overridden])
    listing = "/".join(["", *paths, ""]) if patterns else ""
    lowered = listing.lower()
    for pattern in patterns:
        plain = pattern.removeprefix("!")
        remedies = [remedy for slip, remedy in _SLIPS.items() if re.search(slip, plain)]
        name = f"/{plain.removeprefix('./').rstrip('*').strip('/')}/"
        if name not in listing and name.lower() in lowered:
            remedies.append("upper and lower case differ")
        if remedies and not plain.startswith("#") and not any(map(matcher([plain]), paths)):
            yield f"the pattern {pattern!r} in the settings matches no source file: {remedies[0]}"
