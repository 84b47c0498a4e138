"""Search all the code of an installed package for a word, without lexing any of it."""

import os
import re
from collections.abc import Iterator

from codenat.semantics.installed.manifests import listed, read_bytes
from codenat.semantics.paths import joined
from codenat.storage.recent import Recent

MOST_BYTES = 64 << 20
"""A package with more code than this is not searched, and so may have any word."""
_NO_CODE = ("node_modules/", "__pycache__/")


def code_in(package: str, suffixes: tuple[str, ...], room: int) -> Iterator[bytes | None]:
    """Yield a package's files from the top down, and None if room runs out."""
    folders = [package]
    for folder in folders:
        for name in listed(folder):
            if name.endswith(suffixes):
                yield (code := read_bytes(f"{folder}/{name}", room + 1) or b"")
                if (room := room - len(code)) < 0:
                    yield None
                    return
            elif name.endswith("/") and name not in _NO_CODE:
                below = joined(folder, name)
                if not os.path.islink(below):
                    folders.append(below)


def whole_word(word: str) -> re.Pattern[bytes]:
    """Return a pattern for a word. It begins with the word itself, which makes a search fast."""
    escaped = re.escape(word.encode())
    return re.compile(rb"%s(?![\w$])(?<![\w$]%s)" % (escaped, escaped))


class PackageTexts:
    """The code of some packages. That of the latest is kept for the next question."""

    def __init__(self, *suffixes: str) -> None:
        self._suffixes, self._texts = suffixes, Recent[list[bytes | None]](MOST_BYTES)

    def has(self, package: str, word: str, pattern: str = "") -> bool | None:
        """Whether a word stands in a package, in a file that also matches `pattern`.

        The answer is None if the package is too large to tell.
        """
        if (files := self._texts.get(package)) is None:
            files = list(code_in(package, self._suffixes, MOST_BYTES))
            files = [None] if None in files else files
            self._texts.put(package, files, sum(len(code or b"") for code in files))
        if None in files:
            return None
        patterns = whole_word(word), re.compile(pattern.encode())
        return any(code and all(one.search(code) for one in patterns) for code in files)
