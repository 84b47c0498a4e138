"""Read source files into snippets, and say why where that cannot be done."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from codenat.errors import isolated
from codenat.sources.content import code_to_read
from codenat.sources.omissions import Skipped, encoding_warnings, omission_warnings
from codenat.sources.snapshot import Snapshot
from codenat.sources.text import decode, is_decodable

if TYPE_CHECKING:
    from codenat.search.snippets import Snippet

_NOT_UTF8 = "not UTF-8"


class SourceFile(NamedTuple):
    path: str
    snippets: list["Snippet"]
    trouble: str  # Why it has no snippets, or that it is not UTF-8, or "".


def read_snippets(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[SourceFile]:
    """Yield the files in any order."""
    for path, content in snapshot.tree.read(paths):
        if isinstance(content, Skipped):
            yield SourceFile(path, [], content.reason)
        else:
            yield _read(snapshot, path, content)


def _read(snapshot: Snapshot, path: str, content: bytes) -> SourceFile:
    from codenat.search.snippets import snippets_of_code
    from codenat.syntax.limits import Refusal

    text, language = decode(content), snapshot.languages[path]
    code = code_to_read(text, language, snapshot.exclusions.vouches_for(path))
    if isinstance(code, str):
        return SourceFile(path, [], code)
    found: list[Snippet] = []
    try:
        for _, cause in isolated(lambda _: found.extend(snippets_of_code(code)), [path]):
            return SourceFile(path, [], f"reading failed on it ({cause})")
    except Refusal as refusal:
        return SourceFile(path, [], refusal.reason)
    return SourceFile(path, found, "" if is_decodable(content) else _NOT_UTF8)


def warnings_about(troubles: Iterable[tuple[str, str]]) -> list[str]:
    """Take paths, each with its `trouble`."""
    rows = [Skipped(*each) for each in sorted(troubles) if each[1]]
    misread = [each.path for each in rows if each.reason == _NOT_UTF8]
    return omission_warnings(each for each in rows if each.reason != _NOT_UTF8) + encoding_warnings(
        misread
    )
