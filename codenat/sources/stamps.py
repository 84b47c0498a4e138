"""Tell from a file's stamp, which is its times, size and inode, that it has not changed."""

import os
import stat
import time
from pathlib import Path

from codenat.sources.settings import SETTINGS_FILES
from codenat.sources.trees import DiskTree
from codenat.storage.cache import Cache, Record, digest

Stamp = tuple[int, ...]
FOLDER_RULE_FILES = (".gitignore", ".gitattributes")
RULE_FILES = (*SETTINGS_FILES, *FOLDER_RULE_FILES)
"""The files that say which others are read."""
FEWEST_FILES = 1000  # Fewer are sooner read than their ids are recalled.
SETTLED_SECONDS = 3
"""A file that changed more lately may change again within one tick of its file system's clock."""


def stamp_of(root: Path, path: str) -> Stamp:
    """Return a file's stamp, or an empty one if it does not exist.

    A link to settings is followed, so its stamp is its target's.
    """
    try:
        status = os.lstat(name := f"{root}/{path}")
        if stat.S_ISLNK(status.st_mode) and path.endswith(RULE_FILES):
            status = os.stat(name)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def recall_ids(tree: DiskTree, root: Path, paths: list[str], cache: Cache) -> None:
    """Give the tree the blob ids of the paths, and read only the files that have new stamps.

    The ids are remembered in the cache, as git's index remembers them.
    """
    if len(paths) < FEWEST_FILES:
        return
    name = digest("ids", str(root), tree.algorithm)
    settled = time.time_ns() - SETTLED_SECONDS * 10**9
    stored = record.facts if (record := cache.read(name)) else {}
    known, fresh = {}, 0
    for path in paths:
        stamp = stamp_of(root, path)
        if (entry := stored.get(path)) and tuple(entry[1:]) == stamp:
            tree.assume(path, entry[0])
            known[path] = entry
        elif isinstance(blob := tree.blob(path), str) and stamp and max(stamp[:2]) < settled:
            known[path], fresh = [blob, *stamp], fresh + 1
    if fresh > len(paths) // 100:
        cache.write(name, Record(known, {}))
