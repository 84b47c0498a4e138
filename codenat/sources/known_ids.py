"""Remember each file's blob id by its stamp, as git's index does, so that it need not be read."""

import time
from pathlib import Path

from codenat.sources.stamps import stamp_of
from codenat.sources.trees import DiskTree
from codenat.storage.cache import Cache, Record, digest

FEWEST_FILES = 1000  # Fewer are sooner read.
SETTLED_SECONDS = 3
"""A file that changed more lately may change again within one tick of its file system's clock."""


def recall_ids(tree: DiskTree, root: Path, paths: list[str], cache: Cache) -> None:
    """Give the tree the ids of the paths, and read only the files that have new stamps."""
    if len(paths) < FEWEST_FILES:
        return
    name, settled = (
        digest("ids", str(root), tree.algorithm),
        time.time_ns() - SETTLED_SECONDS * 10**9,
    )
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
