"""The work tree as the index and its unstaged edits.

Git is not asked what is edited, since it might run the repository's filters to find out.
"""

import os
from collections.abc import Iterable, Iterator

from codenat.sources.git import Repository, blob_id
from codenat.sources.languages import language_of, suffix_of
from codenat.sources.trees import DiskTree, GitTree, Skipped, work_tree

_FILE_MODE = "100644"


def edited(
    repository: Repository, index: GitTree, disk: DiskTree, paths: Iterable[str]
) -> list[str]:
    """Return those that are not as they are staged. A checkout may have changed the line ends."""

    def is_staged(path: str, content: bytes | Skipped) -> bool:
        if path not in index.entries:
            return False
        if isinstance(content, Skipped):
            return True
        forms = content, content.replace(b"\r\n", b"\n")
        return any(blob_id(each, repository.algorithm) == index.blob(path) for each in forms)

    return [path for path, content in disk.read(paths) if not is_staged(path, content)]


class EditedTree(GitTree):
    """What `git add --all` would stage of the source files."""

    def __init__(self, repository: Repository, index: GitTree) -> None:
        self._disk = disk = work_tree(repository)
        sources = {path for path in disk.paths if language_of(path) or not suffix_of(path)}
        untracked = set(disk.paths) - index.entries.keys()
        self._on_disk = untracked.union(edited(repository, index, disk, sources - untracked))
        listed = repository.fields("ls-files", "-z", "-t")
        sparse = {row[2:] for row in listed if row[0] == "S"}
        kept = (
            (mode, blob, path)
            for path, (mode, blob) in index.entries.items()
            if path in sparse or os.path.lexists(f"{repository.root}/{path}")
        )
        # An empty id differs from that of any parent, and costs no reading.
        super().__init__(repository, [*kept, *((_FILE_MODE, "", path) for path in self._on_disk)])

    def blob(self, path: str) -> str | Skipped:
        return self._disk.blob(path) if path in self._on_disk else super().blob(path)

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        wanted = list(paths)
        yield from self._disk.read(path for path in wanted if path in self._on_disk)
        yield from super().read(path for path in wanted if path not in self._on_disk)
