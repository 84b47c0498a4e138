"""Sets of files with contents: on disk, or in git's objects."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from codenat.settings import SETTINGS_FILES
from codenat.sources.git import Repository, blob_id
from codenat.sources.text import MAX_BYTES, TOO_LARGE

_OPENING_BYTES = 256
_SYMLINK = "symbolic link"
_SYMLINK_MODE, _SUBMODULE_MODE = "120000", "160000"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A source file that was left out, and why."""

    path: str
    reason: str


class Tree(Protocol):
    @property
    def paths(self) -> list[str]:
        """Relative to the root, with `/`, sorted."""

    def blob(self, path: str) -> str | Skipped:
        """Return git's id of the content."""

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        """Yield each path with its content, in any order."""

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the first bytes of those files that can be read."""


class DiskTree:
    """A file is read once, so that an edit during the run cannot part a content from its id."""

    def __init__(self, root: Path, paths: Iterable[str], algorithm: str = "sha1") -> None:
        self._root = root
        self._algorithm = algorithm
        self._contents: dict[str, bytes | Skipped] = {}
        self.paths = sorted(paths)

    def blob(self, path: str) -> str | Skipped:
        content = self._content(path)
        return blob_id(content, self._algorithm) if isinstance(content, bytes) else content

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        return ((path, self._content(path)) for path in paths)

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        loaded = ((path, self._load(path, _OPENING_BYTES)) for path in paths)
        return ((path, content) for path, content in loaded if isinstance(content, bytes))

    def _content(self, path: str) -> bytes | Skipped:
        if path not in self._contents:
            self._contents[path] = self._load(path)
        return self._contents[path]

    def _load(self, path: str, most: int = -1) -> bytes | Skipped:
        try:
            status = os.lstat(name := f"{self._root}/{path}")
            if not stat.S_ISREG(status.st_mode):
                return Skipped(path, _SYMLINK if stat.S_ISLNK(status.st_mode) else "not a file")
            if status.st_size > MAX_BYTES:
                return Skipped(path, TOO_LARGE)
            with open(name, "rb", buffering=0) as file:
                return file.read(most)
        except OSError as error:
            return Skipped(path, f"unreadable ({error.strerror})")


class GitTree:
    def __init__(self, repository: Repository, entries: Iterable[tuple[str, str, str]]) -> None:
        """Entries are (mode, blob, path)."""
        self._repository = repository
        self._blobs: dict[str, str | Skipped] = {
            path: Skipped(path, _SYMLINK) if mode == _SYMLINK_MODE else blob
            for mode, blob, path in entries
            if mode != _SUBMODULE_MODE
        }
        self.paths = sorted(self._blobs)

    def blob(self, path: str) -> str | Skipped:
        return self._blobs[path]

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        holders: dict[str, list[str]] = {}
        for path in paths:
            if isinstance(blob := self._blobs[path], str):
                holders.setdefault(blob, []).append(path)
            else:
                yield path, blob
        sizes = self._repository.sizes(list(holders))
        wanted = {blob: size for blob, size in sizes.items() if size <= MAX_BYTES}
        for blob in holders.keys() - wanted.keys():
            reason = TOO_LARGE if blob in sizes else "missing from this clone"
            yield from ((path, Skipped(path, reason)) for path in holders[blob])
        for blob, content in self._repository.blobs(wanted):
            yield from ((path, content) for path in holders[blob])

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return (
            (path, each[:_OPENING_BYTES])
            for path, each in self.read(paths)
            if isinstance(each, bytes)
        )


def work_tree(repository: Repository) -> DiskTree:
    """Tracked files that are on disk, and untracked ones that are not ignored."""
    listed = repository.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    root = repository.root
    present = {path for path in listed if path[-1] != "/" and os.path.lexists(f"{root}/{path}")}
    return DiskTree(root, present, repository.algorithm)


def revision_tree(repository: Repository, commit: str) -> GitTree:
    rows = (row.split("\t", 1) for row in repository.fields("ls-tree", "-r", "-z", commit))
    return GitTree(repository, ((about[:6], about.split()[2], path) for about, path in rows))


def index_tree(repository: Repository) -> GitTree:
    """What is staged. A file with an open conflict counts as our side of it."""
    rows = (row.split("\t", 1) for row in repository.fields("ls-files", "-z", "--stage"))
    return GitTree(
        repository,
        ((about[:6], about.split()[1], path) for about, path in rows if about[-1] in "02"),
    )


def folder_tree(root: Path, parts: Iterable[str]) -> DiskTree:
    """The files in some parts of a folder outside git. Hidden folders are passed over."""
    paths = {name for name in SETTINGS_FILES if os.path.exists(root / name)}
    for part in parts:
        if not os.path.isdir(root / part):
            paths.add(part)
        for folder, folders, files in os.walk(root / part):
            folders[:] = [name for name in folders if not name.startswith(".")]
            prefix = Path(folder).relative_to(root).as_posix()
            paths.update(name if prefix == "." else f"{prefix}/{name}" for name in files)
    return DiskTree(root, paths)
