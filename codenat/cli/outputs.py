"""Keep an output file from doing harm, and a command's remarks out of that file."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from codenat.errors import Error
from codenat.sources.discovery import repository_around
from codenat.sources.languages import language_of, unread_language_of
from codenat.sources.location import escape_of
from codenat.sources.settings import SETTINGS_FILES
from codenat.sources.text import decode
from codenat.storage.files import STDOUT, descriptor_of, is_stream

_OPENING_BYTES, _MOST_LINKS = 4096, 40
_PAGE_SUFFIXES = (".html", ".htm")
_OUR_PAGE = '<meta name="generator" content="codenat'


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
    try:
        with path.open("rb") as file:
            opening = decode(file.read(_OPENING_BYTES))
    except OSError:
        opening = ""
    if path.suffix.lower() in _PAGE_SUFFIXES:
        return opening.lstrip().startswith(("<", "{%", "{{", "---")) and _OUR_PAGE not in opening
    is_named_so = language_of(path.name) or unread_language_of(path.name)
    return "\0" not in opening and bool(is_named_so or opening.startswith("#!"))
