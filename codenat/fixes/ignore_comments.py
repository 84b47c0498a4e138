"""Silence a finding with a `codenat: ignore` comment in the code.

The places where a comment may go are tried, the most usual first, until the file has the same
tokens as before and the line is silenced. So little needs to be known of any language.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

from codenat.arrays import Ints
from codenat.errors import Error
from codenat.fixes.resource_comments import comment_in_resource
from codenat.sources.documents import Document, line_ending
from codenat.sources.drafts import Draft
from codenat.sources.embedded import as_written, notebook_code
from codenat.sources.languages import Language
from codenat.sources.resources import SHELL, is_shell_script, resource_type
from codenat.sources.text import NO_EDIT, TextEdit
from codenat.syntax.grammar import grammar
from codenat.syntax.lexer import lex, lex_file
from codenat.syntax.parser import parse
from codenat.syntax.stream import Kind
from codenat.syntax.tokens import NO_SPANS, Offsets

_MARK = "codenat: ignore"
_LISTED_KINDS = re.compile(r"codenat\s*:\s*ignore\[([\w\s,-]*?)[\s,]*\]", re.IGNORECASE)
_LINE_COMMENTS, _BLOCK_COMMENTS = ("// {}", "# {}", "-- {}"), ("/* {} */",)
_MOST_GAPS, _MOST_LINES_BACK = 6, 40  # Each place that is tried costs a parse of the file.


def ignore_edit(path: str, text: str, line: int, kind: str) -> TextEdit | None:
    """Return the edit that silences one kind of finding on a line, if there is a safe place.

    Lines count from 1. The edit is empty if the line's comment names the kind already.
    """
    source, resource = None, resource_type(path) or (SHELL if is_shell_script(text) else None)
    with suppress(Error):
        source = _LexedText(path, text)
    on_line = source.stream.on_line(line) if source else []
    if resource and (not on_line or resource.name == "Blade"):
        return comment_in_resource(text, resource, line, f"{_MARK}[{kind}]")
    if not (source and on_line):
        return None
    if extended := source.extending(line, kind):
        return extended
    tokens = source.tokens()
    for offset, form in source.places(line):
        with suppress(Error):  # The comment may take the text past a limit.
            # A comment that names a kind reaches the same lines as one that does not.
            trial = _LexedText(path, TextEdit(offset, offset, form.format(_MARK)).applied(text))
            if trial.tokens() == tokens and trial.stream.line[on_line[0]] in trial.stream.ignored:
                return TextEdit(offset, offset, form.format(f"{_MARK}[{kind}]"))
    return None


def ignore_edit_in_cell(path: str, text: str, cell: int, line: int, kind: str) -> TextEdit | None:
    """Like `ignore_edit`, for a line of a notebook's cell. It edits the notebook's JSON."""
    if not (code := notebook_code(text)) or not code.cells:
        return None
    script = f"{path}{code.language.suffixes[0]}"
    edit = ignore_edit(script, code.text, code.cells.line_of(cell, line), kind)
    if not edit or edit == NO_EDIT:
        return edit
    offset = Document(text.encode()).offset(*code.cells.position(edit.start, is_end=True))
    return TextEdit(offset, offset, as_written(path, edit.text))


@cache
def _comment_forms(language: Language) -> tuple[list[str], list[str]]:
    """Return the forms of line comments and of block comments.

    All remain possible in a language, such as PHP, whose files do not begin in code.
    """
    line, block = (
        [form for form in forms if not len(lex(form.format(_MARK), language))]
        for forms in (_LINE_COMMENTS, _BLOCK_COMMENTS)
    )
    return (line, block) if line or block else (list(_LINE_COMMENTS), list(_BLOCK_COMMENTS))


def _is_inside(spans: Ints, offset: int) -> bool:
    """Whether an offset lies strictly inside one of some spans, of shape (n, 2)."""
    return bool(((spans[:, 0] < offset) & (offset < spans[:, 1])).any())


def margin_of(line: str) -> str:
    """Return the spaces and tabs that a line begins with."""
    return line.removesuffix(line.lstrip(" \t"))


class _LexedText:
    """A lexed text. Offsets are those of its draft, except in what the public methods return."""

    def __init__(self, path: str, text: str) -> None:
        self._text, self._draft = text, Draft(path, text)
        self._code, self._language = self._draft.code.blanked, self._draft.code.language
        self.stream = lex_file(self._draft.code, self._draft.language)

    def tokens(self) -> list[tuple[str, str, bool]]:
        """Return what a comment must not change: each token's spelling, text and parse.

        The text is needed because spellings shorten long strings.
        """
        stream = self.stream
        spellings = map(stream.words.__getitem__, stream.word.tolist())
        texts = map(self._code.__getitem__, map(slice, stream.start.tolist(), stream.end.tolist()))
        return list(zip(spellings, texts, stream.unparsed.tolist(), strict=True))

    def extending(self, line: int, kind: str) -> TextEdit | None:
        """Return the edit that adds a kind to an `ignore[...]` on the line, or alone above it."""
        stream = self.stream
        earlier = stream.line[(stream.line < line) & (stream.kind != Kind.LAYOUT)]
        start, end = stream.line_start[earlier.max(initial=0)], self._span(line)[1]
        for match in _LISTED_KINDS.finditer(self._code, start, end):
            at = match.end(1)
            if _is_inside(stream.comments, at) and not _is_inside(self._strings, at):
                if kind in re.split(r"[\s,]+", match[1]):
                    return NO_EDIT
                at = self._draft.outward(at)
                return TextEdit(at, at, f", {kind}" if match[1] else kind)
        return None

    def places(self, line: int) -> Iterator[tuple[int, str]]:
        """Yield where a comment might go, and what would be inserted, with `{}` for its words."""
        for offset, form in self._places(line):
            # Code in a string takes no line comment: before 3.12, Python's f-strings refuse it.
            is_refused = form.strip() in _LINE_COMMENTS and _is_inside(self._strings, offset)
            if not is_refused and not _is_inside(self.stream.comments, offset):
                offset = self._draft.outward(offset)
                yield offset, form.replace("\n", line_ending(self._text, offset))

    def _places(self, line: int) -> Iterator[tuple[int, str]]:
        # Other tools read comments too, so theirs are at first neither extended nor displaced.
        if not self._has_comment(line):
            yield from self._at_end(line)
        if not self._has_comment(line - 1):
            yield from self._above(line)
        yield from self._in_gaps(line)
        if self._has_comment(line):
            yield from self._at_end(line)
        if self._has_comment(line - 1):
            yield from self._above(line)
        # A comment above a wrapped statement silences all of it.
        for earlier in range(line - 1, max(line - _MOST_LINES_BACK, 0), -1):
            if self.stream.on_line(earlier):
                yield from self._above(earlier)

    def _at_end(self, line: int) -> Iterator[tuple[int, str]]:
        if not self._is_continued(line):
            layout = self._language.layout
            gap = "  " if layout and layout.indent else " "  # PEP 8 asks for two.
            for form in _comment_forms(self._language)[0]:
                yield self._span(line)[1], gap + form

    def _above(self, line: int) -> Iterator[tuple[int, str]]:
        if not self._is_continued(line - 1):
            start, end = self._span(line)
            margin = margin_of(self._code[start:end])
            for form in _comment_forms(self._language)[0]:
                yield start, f"{margin}{form}\n"

    def _in_gaps(self, line: int) -> Iterator[tuple[int, str]]:
        """Yield places for a block comment after a token.

        Best is the last one before a brace, as in JSX, or else before a space.
        """
        stream, code, ranked = self.stream, self._code, []
        for token in stream.on_line(line):
            following = code[(end := int(stream.end[token])) : end + 1]
            is_spaced = not following.strip()
            # A macro's body may be turned into a string, in which a new space would show.
            if end <= self._span(line)[1] and (is_spaced or not stream.unparsed[token]):
                ranked.append((following == "}", is_spaced, end))
        for *_, end in sorted(ranked, reverse=True)[:_MOST_GAPS]:
            for form in _comment_forms(self._language)[1]:
                yield end, f" {form}"

    def _span(self, line: int) -> tuple[int, int]:
        """Return the offsets of a line's start and end."""
        start = int(self.stream.line_start[line - 1])
        end = self._code.find("\n", start)
        return start, end if end >= 0 else len(self._code)

    def _is_continued(self, line: int) -> bool:
        """Whether a line ends in a backslash."""
        return line > 0 and self._code[slice(*self._span(line))].rstrip().endswith("\\")

    def _has_comment(self, line: int) -> bool:
        (first, last), (start, end) = self._span(max(line, 1)), self.stream.comments.T
        return line > 0 and bool(((start < last) & (end > first)).any())

    @cached_property
    def _strings(self) -> Ints:
        """The spans of whole strings, with the code in them. Docstrings are among them."""
        source = f"{self._code}\n".encode()
        captures = grammar(self._language).read(parse(self._language, source)).captures
        return Offsets(source).characters(captures.get("string", NO_SPANS))
