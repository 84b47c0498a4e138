"""The text in an editor, which takes the place of a stored file."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from codenat.errors import Error
from codenat.sources.code import Code, Unreadable
from codenat.sources.documents import BYTE_ORDER_MARK, LineEnds
from codenat.sources.embedded import code_in
from codenat.sources.git import blob_id
from codenat.sources.languages import (
    Language,
    is_notebook,
    language_of,
    language_of_script,
    suffix_of,
)
from codenat.sources.omissions import Skipped
from codenat.sources.resources import is_shell_script, resource_type
from codenat.sources.text import too_large, with_line_feeds
from codenat.sources.trees import Tree


def language_of_draft(path: str, text: str) -> Language | None:
    """Return the language of an editor's text, by its path or else by its `#!` line."""
    if (language := language_of(path)) or suffix_of(path):
        return language
    return language_of_script(text[:256])


def is_resource(path: str, text: str) -> bool:
    """Whether an editor's text is that of a resource, by its path or else by its `#!` line."""
    return bool(resource_type(path) or (not suffix_of(path) and is_shell_script(text)))


class DraftText:
    """The text of one file as an editor has it, saved or not. It may be code or a resource.

    `text` is as a stored file's would be, with line feeds and no byte order mark.
    """

    def __init__(self, path: str, text: str) -> None:
        if not (language_of_draft(path, text) or is_resource(path, text)):
            raise _no_language(path)
        if reason := too_large(path, len(text)):
            raise Error(f"{path} is {reason}, the limit for one file: split it")
        self.path, self._length = path, len(text)
        self._mark_length = int(text.startswith(BYTE_ORDER_MARK))
        self._line_ends = LineEnds(text[self._mark_length :])
        self.content = with_line_feeds(text[self._mark_length :]).encode(errors="replace")
        self.text = self.content.decode()

    def inward(self, offset: int) -> int:
        """Turn an offset in the editor's text into one in `text`."""
        if not 0 <= offset <= self._length:
            raise Error(f"the offset is {offset}: give one from 0 to {self._length}")
        return self._line_ends.inward(max(offset - self._mark_length, 0))

    def outward(self, offset: int) -> int:
        """Turn an offset in `text` into one in the editor's text."""
        return self._line_ends.outward(offset) + self._mark_length


class Draft(DraftText):
    """An editor's text that is code."""

    def __init__(self, path: str, text: str) -> None:
        if not (language := language_of_draft(path, text)):
            raise _no_language(path)
        super().__init__(path, text)
        self.language = language

    @cached_property
    def code(self) -> Code:
        """The code in `text`, with the same offsets. Raises `Unreadable` if there is none."""
        if is_notebook(self.path):
            raise Unreadable(f"{self.path} is a notebook's JSON: open it as a notebook")
        return code_in(self.text, self.language)


def _no_language(path: str) -> Error:
    return Error(f"{path} is in no language that codenat reads: name a source file")


class DraftTree:
    """A `Tree` in which a draft takes the place of its stored file."""

    def __init__(self, stored: Tree, draft: DraftText) -> None:
        self._stored, self._draft = stored, draft
        self.paths = sorted({*stored.paths, draft.path})

    def blob(self, path: str) -> str | Skipped:
        is_draft = path == self._draft.path
        return blob_id(self._draft.content, "sha1") if is_draft else self._stored.blob(path)

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        drafted, stored = self._split(paths)
        yield from drafted
        yield from self._stored.read(stored)

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        drafted, stored = self._split(paths)
        yield from drafted
        yield from self._stored.openings(stored)

    def follow(self, path: str) -> bytes | Skipped:
        return self._stored.follow(path)

    def _split(self, paths: Iterable[str]) -> tuple[list[tuple[str, bytes]], list[str]]:
        """Return the draft with its content, if it is among the paths, and the other paths."""
        draft, wanted = self._draft, list(paths)
        drafted = [(draft.path, draft.content)] if draft.path in wanted else []
        return drafted, [path for path in wanted if path != draft.path]
