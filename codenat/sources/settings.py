"""Read `codenat.toml`, or `[tool.codenat]` in `pyproject.toml`, and match its patterns of paths.

A pattern is a line of `.gitignore`, with the usual slips forgiven.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from codenat.errors import Error

OWN_FILE, SHARED_FILE = SETTINGS_FILES = ("codenat.toml", "pyproject.toml")

SENSITIVITIES = ("low", "normal", "high")
CONFIDENCES = ("certain", "likely", "possible")
"""From the surest down."""
_CHOICES = {"sensitivity": SENSITIVITIES, "fail-on": CONFIDENCES}
_HEADING = re.compile(r"(?m)^[ \t]*\[+([\w \t.\"'-]+)\]+[ \t]*(?:#|\r?$)")
_NEAR = 0.85  # How alike two words must be, which allows one wrong letter in seven.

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
"""The usual mistakes in a pattern of paths, each with its remedy."""


@dataclass(frozen=True)
class Override:
    """Other settings for some paths."""

    paths: tuple[str, ...] = ()
    kinds: tuple[str, ...] | None = None
    extend_kinds: tuple[str, ...] = ()
    ignore_kinds: tuple[str, ...] = ()
    sensitivity: str = ""


@dataclass(frozen=True)
class Settings:
    """A project's settings. docs/reference.md explains each key, in which `-` stands for `_`."""

    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    sensitivity: str = "normal"
    fail_on: str = "likely"  # The lowest confidence that fails a check.
    kinds: tuple[str, ...] | None = None  # By default, those that each detector chooses.
    extend_kinds: tuple[str, ...] = ()
    ignore_kinds: tuple[str, ...] = ()
    dependencies: bool | tuple[str, ...] = True
    overrides: tuple[Override, ...] = ()
    baseline: str = ""
    judge: str = ""
    judge_seconds: int = 20  # For a staged change.
    history_commits: int = 2000
    fix_pattern: str = ""
    not_fix_pattern: str = ""
    warnings: tuple[str, ...] = ()  # Not a key. It warns of sections that have no effect.


def parse_settings(texts: Mapping[str, str]) -> Settings:
    """Read the settings from the texts of those `SETTINGS_FILES` that exist."""
    return replace(_parsed(texts), warnings=tuple(dict.fromkeys(_unread_sections(texts))))


def _unread_sections(texts: Mapping[str, str]) -> Iterator[str]:
    """Warn of each section that was meant for codenat, and has no effect."""
    for file, text in texts.items():
        for heading in _HEADING.findall(text):
            keys = [key.strip(" \t\"'") for key in heading.split(".")]
            if keys[:2] == ["tool", "codenat"]:
                if file == SHARED_FILE and OWN_FILE in texts:
                    yield f"[tool.codenat] in {file} is not read: move its settings to {OWN_FILE}"
            elif any(map(_is_our_name, keys[: 2 if keys[0].lower() in ("tool", "tools") else 1])):
                yield f"[{heading}] in {file} is not read: did you mean [tool.codenat]?"
            elif file == OWN_FILE and keys[0] == "tool" and len(keys) > 1:
                yield f"[{heading}] in {file} is not read: only [tool.codenat] is"


def _is_our_name(key: str) -> bool:
    """Whether a key is "codenat", or nearly so."""
    from difflib import get_close_matches

    return bool(get_close_matches(key.lower(), ["codenat"], cutoff=_NEAR))


def _parsed(texts: Mapping[str, str]) -> Settings:
    if OWN_FILE in texts:
        table = _toml(OWN_FILE, texts[OWN_FILE])
        # People copy the section over from pyproject.toml with its heading.
        return _settings(OWN_FILE, _section(table) if table.keys() == {"tool"} else table)
    if "codenat" in texts.get(SHARED_FILE, ""):
        section = _section(_toml(SHARED_FILE, texts[SHARED_FILE]))
        return _settings(f"[tool.codenat] in {SHARED_FILE}", section)
    return Settings()


def _toml(name: str, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Error(f"{name} is not valid TOML: {error}") from None


def _section(table: dict[str, Any]) -> object:
    """Return the `[tool.codenat]` of a file's table."""
    tools = table.get("tool")
    return tools.get("codenat", {}) if isinstance(tools, dict) else {}


def _settings(place: str, table: object) -> Settings:
    return Settings(**_values(Settings, place, table))


def _overrides(place: str, tables: object) -> tuple[Override, ...]:
    if not isinstance(tables, list):
        raise Error(f"{place} must be a list of tables: give each heading two pairs of brackets")
    overrides = tuple(Override(**_values(Override, f"one of {place}", table)) for table in tables)
    if not all(override.paths for override in overrides):
        raise Error(f'each of {place} needs paths, such as paths = ["tests/**"]')
    return overrides


def _values(record: type[Settings | Override], place: str, table: object) -> dict[str, Any]:
    """Check a table's keys and values, and return them by the record's fields.

    `place` names the table in an error's message.
    """
    if not isinstance(table, dict):
        raise Error(f"{place} must be a table of settings")
    known = {field.name.replace("_", "-"): field for field in fields(record)}
    known.pop("warnings", None)
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in known:
            from difflib import get_close_matches

            close = get_close_matches(key, known, 1)
            remedy = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
            raise Error(f"{place} has the unknown key {key!r}: {remedy}")
        where, field = f"{key!r} in {place}", known[key]
        if key == "overrides":
            values[field.name] = _overrides(where, value)
        else:
            values[field.name] = _value(where, value, field.default)
        if key in _CHOICES and value not in _CHOICES[key]:
            raise Error(f"{where} cannot be {value!r}: choose from {', '.join(_CHOICES[key])}")
    return values


def _value(place: str, value: object, default: object) -> object:
    """Check that a value has the type of its default, and return it with a list as a tuple."""
    if isinstance(default, bool):
        if not isinstance(value, bool | str | list):
            raise Error(f"{place} must be true, false, a folder or a list of folders")
        if isinstance(value, bool):
            return value
        return _value(place, [value] if isinstance(value, str) else value, ())
    if isinstance(default, tuple | None):
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise Error(f'{place} must be a list of strings, such as ["a", "b"]')
        return tuple(value)
    if isinstance(default, str) and not isinstance(value, str):
        raise Error(f"{place} must be a string")
    if isinstance(default, int) and not (type(value) is int and 0 < value <= 1_000_000):
        raise Error(f"{place} must be a whole number from 1 to 1000000")
    return value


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
