"""Keep an output file from doing harm, and a command's remarks out of that file.

A file that exists is replaced only if it is empty, or begins as an earlier output of the same kind
does. Its content decides, so it makes no difference whether git tracks it.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from codenat.errors import Error
from codenat.reports.escaping import COLOUR_CODE
from codenat.reports.formats import FORMATS
from codenat.sources.discovery import repository_around
from codenat.sources.languages import language_of, unread_language_of
from codenat.sources.location import escape_of
from codenat.sources.settings import SETTINGS_FILES
from codenat.sources.text import decode
from codenat.storage.files import STDOUT, descriptor_of, is_stream

_OPENING_BYTES, _MOST_LINKS = 65_536, 40
_PAGE_SUFFIXES = (".html", ".htm")
_OUR_PAGE = '<meta name="generator" content="codenat'
_GZIP_MAGIC = b"\x1f\x8b"


class OutputKind(NamedTuple):
    """A kind of file that commands write. One may take the place of another of its kind."""

    name: str
    openings: tuple[str, ...]  # Patterns for the ways in which such a file begins.


REPORT = OutputKind(
    "a report",
    (
        *(report_format.opening for report_format in FORMATS.values()),
        r"[\d,]+ files?, [\d,]+ lines? of code, ",  # scan
        r"(?s)((No|New|No new) f|F)indings(  the baseline hides [^\n]*)?\n"
        r".*( in [\d,]+ files?[;.]|\[(certain|likely)\]\n|\nTop lines by )",
        r"(?=.+:\d+:\d+ ).*  \[(certain|likely)\]\n",  # check
        r"[\d,]+ notes?  only a guess",
        r"(no|[\d,]+) new or changed lines? of code",  # review
        r"[\d,]+ snapshots?, [\d,]+ bugs?: ",  # backtest
        r"[0-9a-f]{10} \d{4}-\d\d-\d\d .*\n  .+:\d+.*  \[\w+\]\n|The hook would have said nothing",
        r'\{\s*"schema": ?\d+,\s*"commits": ?\d+,\s*"flagged":',
        r"Too few fixes to measure anything",
        r'\{\s*"schema": ?\d+,\s*"days": ?\d+,\s*"bugs":',
        r".*:\d*  \S+  risk (unknown|[\d.]+%)  ",  # rerank
        r"[\d,]+ documents?, [\d,]+ tokens? with their ends",  # lm eval
        r'\{\s*"schema": ?\d+,\s*"file": ?".*",\s*"model":',
        r'file[,\t]model[,\t].*bits_per_token|document[,\t]token[,\t]"?bits:',
        r"path[,\t]line[,\t]tokens[,\t]unknown|id[,\t]rank[,\t]text[,\t]score",  # lm score
        r'\{\s*"schema": ?\d+,\s*"(sentences": ?\[|weight": ?[\d.]|documents": ?\d)',
    ),
)
PLOT = OutputKind("a plot", (r'<svg .* font-family="sans-serif" font-size="\d+">\s*<title>',))
MODEL = OutputKind("a model", (r'(?s).{,8}\{"__metadata__":\{"producer":"codenat"',))
ARPA = OutputKind("an ARPA file", (r"\s*\\data\\\s",))


def tell(text: str, beside: Path | None) -> None:
    """Print a remark on an output: to standard error, if the output took standard output."""
    (sys.stdout if beside and descriptor_of(beside) != STDOUT else sys.stderr).write(text)


def require_harmless(output: Path) -> None:
    """Raise if writing would destroy source code, or go where a committed link sends it."""
    for link, is_last in _links_on_the_way(output):
        repository = repository_around(link.parent)
        if not repository or repository.bare:
            continue
        escape = escape_of(link, repository.root, repository)
        name = link.relative_to(repository.root).as_posix()
        is_misleading = is_last or escape
        if is_misleading and repository.fields("ls-files", "-z", "--", f":(top,literal){name}"):
            raise Error(
                f"{name} is a link that came with the checkout, so {output} would be written to "
                f"{os.path.realpath(output)}: remove the link, or name another file"
            )
    if not is_stream(output) and os.path.exists(output) and _is_source(output.resolve()):
        raise Error(
            f"{output} holds source code or settings, which would be lost: name another file"
        )


def require_replaceable(output: Path | None, kind: OutputKind) -> None:
    """Raise if a file holds anything but an earlier output of this kind, or is the baseline."""
    if not output or not _has_content(output):
        return
    if _is_baseline(output):
        raise Error(
            f"{output} is the baseline that the settings name, which would be lost: "
            "name another file, or renew it with `codenat baseline`"
        )
    opening = re.sub(COLOUR_CODE, "", _unpacked_opening(output))
    if not any(re.match(pattern, opening) for pattern in kind.openings):
        raise _not_replaceable(output, f"{kind.name} of codenat's")


def require_earlier_corpus(output: Path, documents: Iterable[Sequence[str]]) -> None:
    """Raise if a file holds anything but the tokens of these documents, as `lm text` writes them.

    Such a file has no header to know it by, and the documents may have been edited since. So it
    is enough that half of its pairs of neighbouring tokens stand in them.
    """
    if not _has_content(output):
        return
    lines = filter(None, map(str.split, _unpacked_opening(output).split("\n")))
    pairs = [pair for tokens in lines for pair in pairwise(["", *tokens, ""])]
    foreign = set(pairs)
    for tokens in documents:
        foreign.difference_update(pairwise(["", *tokens, ""]))
    if not pairs or sum(pair in foreign for pair in pairs) > len(pairs) / 2:
        raise _not_replaceable(output, "an earlier text of this corpus")


def _not_replaceable(output: Path, expected: str) -> Error:
    return Error(
        f"{output} is not {expected}, and would be lost: name another file, or delete it first"
    )


def _has_content(path: Path) -> bool:
    return not is_stream(path) and os.path.exists(path) and path.stat().st_size > 0


def _is_baseline(path: Path) -> bool:
    """Whether the settings in any folder above a file name it as their baseline."""
    from codenat.sources.snapshot import settings_of
    from codenat.sources.trees import folder_tree

    for folder in path.resolve().parents:
        with suppress(Error, OSError, ValueError):  # Faulty settings name no baseline.
            name = settings_of(folder_tree(folder, [])).baseline
            if name and path.samefile(folder / name):
                return True
    return False


def _opening(path: Path) -> bytes:
    """Return a file's first bytes, or none if it cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(_OPENING_BYTES)
    except OSError:
        return b""


def _unpacked_opening(path: Path) -> str:
    """Return the text with which a file begins, even if it is gzipped."""
    opening = _opening(path)
    if opening.startswith(_GZIP_MAGIC):
        import zlib

        with suppress(zlib.error):
            opening = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(opening, _OPENING_BYTES)
    return decode(opening)


def _links_on_the_way(path: Path) -> Iterator[tuple[Path, bool]]:
    """Yield each link that opening a path follows, and whether it stands for the file itself."""
    anchor, *remaining = path.absolute().parts
    reached, followed = Path(anchor), 0
    while remaining:
        step = Path(os.path.normpath(reached / remaining.pop(0)))
        if not os.path.islink(step):
            reached = step
            continue
        if (followed := followed + 1) > _MOST_LINKS:
            raise Error(f"{path} leads through a loop of links: name another file")
        yield step, not remaining
        remaining[:0] = step.readlink().parts


def _is_source(path: Path) -> bool:
    """Whether a file is a program or settings. A report may have the name of a web page too."""
    if path.name in SETTINGS_FILES:
        return True
    opening = decode(_opening(path))
    if path.suffix.lower() in _PAGE_SUFFIXES:
        return opening.lstrip().startswith(("<", "{%", "{{", "---")) and _OUR_PAGE not in opening
    is_named_so = language_of(path.name) or unread_language_of(path.name)
    return "\0" not in opening and bool(is_named_so or opening.startswith("#!"))
