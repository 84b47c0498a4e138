"""Notice that files have changed, without reading them or asking git."""

import os
from collections.abc import Iterable
from pathlib import Path

from codenat.settings import SETTINGS_FILES

_RULES = (*SETTINGS_FILES, ".gitignore", ".gitattributes")


class Stamps:
    def __init__(self, root: Path, files: Iterable[str], listed: Iterable[str]) -> None:
        """Watch the content of `files`, and the folders of all `listed` ones for new entries."""
        watched = {"", *files}
        for path in listed:
            if path.endswith(_RULES):
                watched.add(path)
            while (path := path.rpartition("/")[0]) not in watched:
                watched.add(path)
        self._root = root
        self._stamps = {path: self._stamp(path) for path in watched}

    def _stamp(self, path: str) -> tuple[int, ...]:
        try:
            status = os.lstat(f"{self._root}/{path}")
        except OSError:
            return ()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def have_changed(self, but_for: str = "") -> bool:
        return any(
            self._stamp(path) != stamp and not (path and path == but_for)
            for path, stamp in self._stamps.items()
        )
