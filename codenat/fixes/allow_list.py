"""Silence findings about a name, by adding it to `allow` in the settings.

The settings keep their layout and comments. So the places where the name might go are tried, the
most usual first, until the file parses to what it should.
"""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from codenat.detect.results import Finding
from codenat.errors import Error
from codenat.fixes.ignore_comments import margin_of
from codenat.fixes.working_files import WorkingFile
from codenat.sources.documents import BYTE_ORDER_MARK, line_ending
from codenat.sources.languages import language_of
from codenat.sources.settings import OWN_FILE, SETTINGS_FILES, SHARED_FILE, parse_settings
from codenat.sources.text import NO_EDIT, TextEdit
from codenat.syntax.grammar import grammar
from codenat.syntax.words import bare

_STRING = r"""(?:"{3}(?s:\\.|[^\\])*?"{3,5}|'{3}(?s:.)*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*')"""
_SPACE = r"(?:[\s,]|#.*)*+"
_ALLOW_LIST = re.compile(rf"""allow["']?\s*=\s*\[(?:{_SPACE}({_STRING}))*+({_SPACE})\]""")
_SECTION = r"""^\ufeff?[ \t]*\[+[ \t]*["']?tool["']?[ \t]*\.[ \t]*["']?codenat["']?[ \t]*"""


def name_to_allow(finding: Finding) -> str | None:
    """Return the name that `allow` would need, if the finding is about one."""
    if finding._subject:
        return finding._subject
    name, language = bare(finding.found), language_of(finding.path)
    is_keyword = language is not None and finding.found in grammar(language).literals
    return name if name.isidentifier() and not is_keyword else None


def allow(root: Path, name: str) -> str:
    """Add a name to the settings on disk, where it takes effect. Return the file that holds it."""
    files = {
        path: WorkingFile(root, path) for path in SETTINGS_FILES if os.path.lexists(root / path)
    }
    path, edit = allow_edit({path: file.document.text for path, file in files.items()}, name)
    file = files.get(path) or WorkingFile(root, path, may_be_new=True)
    file.edit(edit)
    file.save()
    return path


def allow_edit(texts: Mapping[str, str], name: str) -> tuple[str, TextEdit]:
    """Return the settings file to change, and the edit that adds a name to its `allow`.

    `texts` holds those `SETTINGS_FILES` that exist. The file may be a new `codenat.toml`. The
    edit is empty if the name is allowed already.
    """
    plain = {file: text.removeprefix(BYTE_ORDER_MARK) for file, text in texts.items()}
    allowed, shared = parse_settings(plain).allow, plain.get(SHARED_FILE, "")
    is_shared = OWN_FILE not in texts and "codenat" in shared and _has_section(_toml(shared))
    file = SHARED_FILE if is_shared else OWN_FILE
    text = texts.get(file, "")
    if name in allowed:
        return file, NO_EDIT
    wanted = table = _toml(text)
    if is_nested := _has_section(wanted):
        table = wanted["tool"]["codenat"]
    table["allow"] = [*allowed, name]
    quoted = json.dumps(name, ensure_ascii=False).replace("\x7f", r"\u007f")
    for edit in (*_new_items(text, quoted), *_new_keys(text, f"allow = [{quoted}]", is_nested)):
        with suppress(tomllib.TOMLDecodeError, Error):
            new = edit.applied(text).removeprefix(BYTE_ORDER_MARK)
            if _toml(new) == wanted and name in parse_settings({file: new}).allow:
                return file, edit
    raise Error(f"found no place for {quoted} in {file}: add it to `allow` there yourself")


def _toml(text: str) -> dict[str, Any]:
    """Parse TOML for comparison. Floats stay text, since `nan` would not equal itself."""
    return tomllib.loads(text.removeprefix(BYTE_ORDER_MARK), parse_float=str)


def _has_section(table: dict[str, Any]) -> bool:
    """Whether parsed TOML has `[tool.codenat]`."""
    return isinstance(table.get("tool"), dict) and "codenat" in table["tool"]


def _new_items(text: str, quoted: str) -> Iterator[TextEdit]:
    """Yield an edit for each list that might be `allow`. One that is wrapped gains a line."""
    for match in _ALLOW_LIST.finditer(text):
        (start, end), has_items = match.span(2), bool(match[1])
        if (last_break := text.rfind("\n", start, end)) < 0:
            yield TextEdit(start, start, f", {quoted}" if has_items else quoted)
            continue
        margin = margin_of(text[text.rfind("\n", 0, start) + 1 : start]) or "    "
        has_comma = "," in re.sub("#.*", "", match[2]) or not has_items
        item = f"{margin}{quoted}{',' * has_comma}{line_ending(text, start)}"
        kept = text[start : last_break + 1]
        yield TextEdit(start, last_break + 1, f"{',' * (not has_comma)}{kept}{item}")


def _new_keys(text: str, entry: str, is_nested: bool) -> Iterator[TextEdit]:
    """Yield edits that add an entry to each table that might be codenat's, in any notation."""
    ending = line_ending(text)

    def lines_at(at: int, lines: str) -> TextEdit:
        opening = "" if text[:at][-1:] in ("", "\n", BYTE_ORDER_MARK) else ending
        return TextEdit(at, at, opening + lines.replace("\n", ending))

    # A comment at the top stays there, unless it belongs to what follows it.
    opening = rf"(?m){_SECTION}\].*\n?" if is_nested else r"\A\ufeff?(?:(?:#.*\n?)++(?:\r?\n|\Z))?"
    for match in re.finditer(opening, text):
        entries = re.compile(r"(?:(?:[ \t\r]*(?:#.*)?\n)*+[ \t]*[^\s#\[].*\n?)*")
        last = entries.match(text, match.end()) or match
        yield from (lines_at(at, f"{entry}\n") for at in (last.end(), match.end()))
    for match in re.finditer(r"(?m)^[ \t]*(?:tool\.)?codenat\.", text):  # Dotted keys.
        yield lines_at(match.start(), f"{match[0]}{entry}\n")
    for match in re.finditer(r"codenat\s*=\s*\{ *(\}?)", text):  # An inline table.
        yield TextEdit(match.start(1), match.start(1), entry if match[1] else f"{entry}, ")
    for match in re.finditer(rf"(?m)(?:^#.*\n)*{_SECTION}\.", text):  # Only tables below it.
        yield lines_at(match.start(), f"[tool.codenat]\n{entry}\n\n")
