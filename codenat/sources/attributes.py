"""Read `.gitattributes` as git does (gitattributes(5)).

`git check-attr` cannot do this job, although with `--cached` and a temporary index it would read
any tree that is in git's objects:

- It needs a repository, and a plain folder is scanned without one, even where git is not installed.
- It always obeys `.git/info/attributes`, and no option turns that off. One commit would then be
  judged differently in two clones.
- Paths are asked about one at a time, also by workers and for an editor's unsaved file. Each of
  those would have to start git, and the hook would have to write an index first.

Nor can a library for `.gitignore`: here a pattern that matches a folder says nothing about the
files in it. A test compares this module's answers with git's, on random patterns.
"""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from fnmatch import translate
from typing import NamedTuple

from codenat.sources.git import unquoted

State = bool | str | None  # Set or unset, a value, or unspecified.
_Matcher = Callable[[str], object]
_LINE = re.compile(r'[ \t\r]*(?:"((?:[^"\\]|\\.)*)"|([^# \t\r][^ \t\r]*))(.*)')
_STATE = re.compile(r"([-!]?)([^\s=]+)(?:=(\S*))?")
_MACRO = "[attr]"
_GLOB_PART = re.compile(r"\\(.)|\[([!^]?)(\]?(?:\[:\w+:\]|\\.|[^\]])*)\]|(\[|\\$)")
_CLASSES = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": " \t", "digit": "0-9", "lower": "a-z",
    "punct": ":-@!-/[-\\^-`{-~", "space": " \t-\r", "upper": "A-Z", "xdigit": "0-9a-fA-F",
}  # fmt: skip


class _Rule(NamedTuple):
    """One line of a `.gitattributes`."""

    folder: str
    segments: Sequence[_Matcher | None]  # The pattern, cut at each `/`. None stands for `**`.
    is_anchored: bool  # Whether it matches the path from the folder on, and not the name alone.
    states: dict[str, State]


class Attributes:
    """The attributes that a project's `.gitattributes` files give to its paths."""

    def __init__(self, files: Mapping[str, str], names: Container[str]) -> None:
        """Take each file's text, by its folder and a `/`. Only `names` can be asked for."""
        macros = {
            pattern.removeprefix(_MACRO): states
            for pattern, states in _lines(files.get("", ""))
            if pattern.startswith(_MACRO)
        }
        self._rules: list[_Rule] = []
        for folder in sorted(files, key=len):
            for pattern, states in _lines(files[folder]):
                expanded = _expanded(states, macros)
                wanted = {name: state for name, state in expanded.items() if name in names}
                if wanted and not pattern.startswith(("!", _MACRO)):
                    segments = pattern.removeprefix("/").split("/")
                    is_anchored = "/" in pattern
                    matchers = [_matcher(segment, is_anchored) for segment in segments]
                    self._rules.append(_Rule(folder, matchers, is_anchored, wanted))

    def __bool__(self) -> bool:
        return bool(self._rules)

    def of(self, path: str, name: str) -> State:
        """Return the state of one attribute for a path. The last line that matches decides."""
        for folder, segments, is_anchored, states in reversed(self._rules):
            if name in states and path.startswith(folder):
                parts = path[len(folder) :].split("/")
                if _matches(segments, parts if is_anchored else parts[-1:]):
                    return states[name]
        return None


def _lines(text: str) -> Iterator[tuple[str, list[tuple[str, State]]]]:
    """Yield the pattern of each line, with the attributes that it names."""
    for line in filter(None, map(_LINE.match, text.split("\n"))):
        quoted, plain, rest = line.groups()
        pattern = plain or unquoted(quoted.encode())
        yield pattern, [_state_of(match) for match in _STATE.finditer(rest)]


def _state_of(match: re.Match[str]) -> tuple[str, State]:
    """Read `name`, `-name`, `!name` or `name=value`."""
    sign, name, value = match.groups()
    if sign:
        return name, False if sign == "-" else None
    return name, True if value is None else value


def _expanded(
    states: Sequence[tuple[str, State]], macros: Mapping[str, Sequence[tuple[str, State]]]
) -> dict[str, State]:
    """Return a line's attributes, with those of its macros. Of two states, the later holds."""
    expanded: dict[str, State] = {}
    waiting = list(states)
    while waiting:
        name, state = waiting.pop()
        if name not in expanded:
            expanded[name] = state
            if state is True:
                waiting += macros.get(name, ())
    return expanded


def _matcher(segment: str, is_anchored: bool) -> _Matcher | None:
    """Return a test for one segment of a pattern, or None for `**`."""
    if is_anchored and len(segment) > 1 and not segment.strip("*"):
        return None
    return re.compile(translate(_GLOB_PART.sub(_as_fnmatch, segment))).match


def _as_fnmatch(part: re.Match[str]) -> str:
    """Rewrite an escape or a class of git's globs as `fnmatch` spells it."""
    escaped, negated, members, unclosed = part.groups()
    if escaped:
        return f"[{escaped}]" if escaped in "*?[" else escaped
    if unclosed:
        return "/"  # Which no segment holds.
    members = re.sub(r"\\(.)|\[:(\w+):\]", lambda m: m[1] or _CLASSES.get(m[2], "/"), members)
    return f"[{'!' * bool(negated)}{members}]"


def _matches(segments: Sequence[_Matcher | None], parts: Sequence[str]) -> bool:
    """Whether the segments of a pattern match all the parts of a path."""
    reached = {0}  # How many of the parts the segments so far may have taken.
    for number, segment in enumerate(segments, 1):
        if segment:
            reached = {n + 1 for n in reached if n < len(parts) and segment(parts[n])}
        else:  # `**` takes any number of parts, and at the pattern's end at least one.
            reached = set(range(min(reached) + (number == len(segments)), len(parts) + 1))
        if not reached:
            return False
    return len(parts) in reached
