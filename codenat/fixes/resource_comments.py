"""Find a place for a comment in a file that is not code, where it changes nothing else."""

import re

from codenat.references.data_files import entries_of
from codenat.references.regions import fenced_blocks, template_tags
from codenat.sources.documents import line_ending
from codenat.sources.resources import Purpose, ResourceType
from codenat.sources.text import TextEdit, with_line_feeds

_LINE_START = re.compile(r"\r\n|[\r\n]|\A\ufeff?")
_LONG_TEXT = re.compile(r"(?m)<<-?\s*[\"']?\w|^define ")
"""The start of a here-document or of Make's variable, in which a comment would be text."""
_RAW_ELEMENT = re.compile(r"(?i)<(/?)(?:script|style|pre|textarea|title)\b")


def comment_in_resource(text: str, kind: ResourceType, line: int, words: str) -> TextEdit | None:
    """Return the edit that puts a comment above a line, or in docs above its paragraph.

    The answer is None if the format has no comments, or if there the comment would be content.
    """
    starts = [match.end() for match in _LINE_START.finditer(text)][:line]
    if not kind.comment or len(starts) < line:
        return None
    start = starts[-1]
    if kind.purpose is Purpose.DOCS:
        while len(starts) > 1 and text[starts[-2] : starts[-1]].strip():
            starts.pop()
        start = starts[-1]
    margin = re.match(r"[ \t]*", text[start:])
    assert margin
    comment = kind.comment.replace("{}", words)
    # A tab would make the comment a command of Make's, and docs need a blank line after one.
    comment = (
        margin[0] * (kind.name != "Make") + comment + "\n" * (1 + (kind.purpose is Purpose.DOCS))
    )
    edit = TextEdit(start, start, comment.replace("\n", line_ending(text, start)))
    return edit if _is_safe(text, kind, edit, is_indented=bool(margin[0])) else None


def _is_safe(text: str, kind: ResourceType, edit: TextEdit, is_indented: bool) -> bool:
    before = text[: edit.start]
    match kind.purpose:
        case Purpose.DATA:
            old, new = (
                entries_of(kind.name, with_line_feeds(version).lstrip("\ufeff"))
                for version in (text, edit.applied(text))
            )
            return old is not None and old == new
        case Purpose.SCRIPT:
            code = re.sub(r"(?m)^\s*#.*", "", before)
            is_quoted = code.count('"') % 2 or code.count("'") % 2
            is_first = not before and text.startswith("#!")
            is_continued = before.rstrip("\r\n").endswith("\\")
            return not (is_quoted or is_first or is_continued or _LONG_TEXT.search(before))
        case Purpose.TEMPLATE:
            is_in_tag = any(start < edit.start < end for start, end in template_tags(text))
            closings = _RAW_ELEMENT.findall(before)
            is_raw = bool(closings) and not closings[-1]
            is_in_element = before.rfind("<") > before.rfind(">")
            # Only markup ignores the line that a comment leaves.
            return "<" in text and not (is_in_tag or is_raw or is_in_element)
    is_fenced = any(start < edit.start < end for start, end in fenced_blocks(text))
    return not (is_indented or is_fenced or text.startswith("---", edit.start))
