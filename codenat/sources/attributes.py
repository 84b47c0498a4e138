"""Read `.gitattributes` as git does. Its patterns are not those of `.gitignore`: one that matches
a folder says nothing about the files in it (gitattributes(5))."""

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
    folder: str
    segments: Sequence[_Matcher | None]  # None stands for `**`.
    is_anchored: bool
    states: dict[str, State]


class Attributes:
    def __init__(self, files: Mapping[str, str], names: Container[str]) -> None:
        """`files` holds each one's text, by its folder and a `/`. Only `names` can be asked for."""
        macros = {
            pattern.removeprefix(_MACRO): states
            for pattern, states in _lines(files.get("", ""))
            if pattern.startswith(_MACRO)
        }
        self._rules: list[_Rule] = []
        for folder in sorted(files, key=len):
            for pattern, states in _lines(files[folder]):
                expanded = dict(_expanded(states, macros))
                wanted = {name: state for name, state in expanded.items() if name in names}
                if wanted and not pattern.startswith(("!", _MACRO)):
                    segments = pattern.removeprefix("/").split("/")
                    is_anchored = "/" in pattern
                    matchers = [_matcher(each, is_anchored) for each in segments]
                    self._rules.append(_Rule(folder, matchers, is_anchored, wanted))

    def __bool__(self) -> bool:
        return bool(self._rules)

    def of(self, path: str, name: str) -> State:
        for folder, segments, is_anchored, states in reversed(self._rules):
            if name in states and path.startswith(folder):
                parts = path[len(folder) :].split("/")
                if _matches(segments, parts if is_anchored else parts[-1:]):
                    return states[name]
        return None


def _lines(text: str) -> Iterator[tuple[str, list[tuple[str, State]]]]:
    for line in filter(None, map(_LINE.match, text.split("\n"))):
        quoted, plain, rest = line.groups()
        pattern = plain or unquoted(quoted.encode())
        states: list[tuple[str, State]] = [
            (each[2], None if each[1] == "!" else not each[1] and (each[3] is None or each[3]))
            for each in _STATE.finditer(rest)
        ]
        yield pattern, states


def _expanded(
    states: Sequence[tuple[str, State]], macros: Mapping[str, Sequence[tuple[str, State]]]
) -> Iterator[tuple[str, State]]:
    """Of two states of one attribute, the later holds."""
    found: dict[str, State] = {}
    waiting = list(states)
    while waiting:
        name, state = waiting.pop()
        if name not in found:
            found[name] = state
            waiting += macros.get(name, ()) if state is True else ()
    return iter(found.items())


def _matcher(segment: str, is_anchored: bool) -> _Matcher | None:
    if is_anchored and len(segment) > 1 and not segment.strip("*"):
        return None
    return re.compile(translate(_GLOB_PART.sub(_as_fnmatch, segment))).match


def _as_fnmatch(part: re.Match[str]) -> str:
    escaped, negated, members, unclosed = part.groups()
    if escaped:
        return f"[{escaped}]" if escaped in "*?[" else escaped
    if unclosed:
        return "/"  # Which no segment holds.
    members = re.sub(r"\\(.)|\[:(\w+):\]", lambda m: m[1] or _CLASSES.get(m[2], "/"), members)
    return f"[{'!' * bool(negated)}{members}]"


def _matches(segments: Sequence[_Matcher | None], parts: Sequence[str]) -> bool:
    reached = {0}  # How many of the parts the segments so far may have taken.
    for number, segment in enumerate(segments, 1):
        if segment:
            reached = {n + 1 for n in reached if n < len(parts) and segment(parts[n])}
        else:
            reached = set(range(min(reached) + (number == len(segments)), len(parts) + 1))
        if not reached:
            return False
    return len(parts) in reached
