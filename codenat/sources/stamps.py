"""Notice that files have changed, without reading them or asking git."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from codenat.sources.settings import SETTINGS_FILES

Stamp = tuple[int, ...]
_PER_FOLDER = (".gitignore", ".gitattributes")
_RULES = (*SETTINGS_FILES, *_PER_FOLDER)


def stamp_of(root: Path, path: str) -> Stamp:
    """A link to settings is followed, so its stamp is its target's."""
    try:
        status = os.lstat(name := f"{root}/{path}")
        if stat.S_ISLNK(status.st_mode) and path.endswith(_RULES):
            status = os.stat(name)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def settings_stamps(root: Path, path: str) -> list[Stamp]:
    """Stamp the files that say whether and how one file is judged, present or not."""
    above = (str(folder / name) for folder in PurePosixPath(path).parents for name in _PER_FOLDER)
    return [stamp_of(root, each) for each in (*SETTINGS_FILES, ".git/info/attributes", *above)]


class Stamps:
    def __init__(self, root: Path, files: Iterable[str], listed: Iterable[str]) -> None:
        """Watch the content of `files`, and the folders of all `listed` ones for new entries."""
        watched = {"", *SETTINGS_FILES, *files}
        for path in listed:
            if path.endswith(_RULES):
                watched.add(path)
            while (path := path.rpartition("/")[0]) not in watched:
                watched.add(path)
        self._root = root
        self._stamps = {path: stamp_of(root, path) for path in watched}

    def have_changed(self, but_for: str = "") -> bool:
        return any(
            stamp_of(self._root, path) != stamp and not (path and path == but_for)
            for path, stamp in self._stamps.items()
        )
