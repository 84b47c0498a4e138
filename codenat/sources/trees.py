"""Sets of files with contents: on disk, or in git's objects."""

import os
import posixpath
import stat
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Protocol

from codenat.errors import Error
from codenat.sources.git import MissingObject, Repository, blob_id
from codenat.sources.omissions import CHANGED, MISSING, SYMLINK, Skipped
from codenat.sources.settings import SETTINGS_FILES
from codenat.sources.text import too_large
from codenat.storage.recent import Recent

_OPENING_BYTES = 256  # Enough for a `#!` line.
_RECENT_BYTES = 4 << 20  # Of the contents that a `GitTree` keeps in memory.
_KEPT_BYTES = 64 << 20  # Of those that a `DiskTree` keeps.
_MOST_LINKS = 40
_SYMLINK_MODE, _SUBMODULE_MODE = "120000", "160000"


class Tree(Protocol):
    """A set of files whose contents can be read. One that cannot be read is `Skipped`."""

    @property
    def paths(self) -> list[str]:
        """The paths of all files, sorted, and written from the root with `/`."""

    def blob(self, path: str) -> str | Skipped:
        """Return git's id of the content."""

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        """Yield each path with its content, in any order."""

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the first bytes of those files that can be read."""

    def follow(self, path: str) -> bytes | Skipped:
        """Return the content of a file or, if it is a link, of what it leads to."""


class DiskTree:
    """A `Tree` of files on disk, in which an edit during the run cannot part a content from its id.

    Contents are kept as they were first read, as far as there is room. One that has to be read
    again, and is different then, counts as unreadable.
    """

    def __init__(self, root: Path, paths: Iterable[str], algorithm: str = "sha1") -> None:
        self._root = root
        self.algorithm = algorithm
        self._blobs: dict[str, str | Skipped] = {}
        self._contents: dict[str, bytes] = {}
        self._room = _KEPT_BYTES
        self.paths = sorted(paths)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_contents": {}}

    def assume(self, path: str, blob: str) -> None:
        """Take a file's id on trust until the file is read."""
        self._blobs.setdefault(path, blob)

    def blob(self, path: str) -> str | Skipped:
        if path not in self._blobs:
            self._content(path)
        return self._blobs[path]

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        return ((path, self._content(path)) for path in paths)

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        loaded = ((path, self._load(path, _OPENING_BYTES)) for path in paths)
        return ((path, content) for path, content in loaded if isinstance(content, bytes))

    def follow(self, path: str) -> bytes | Skipped:
        return _followed(self._root / path)

    def _content(self, path: str) -> bytes | Skipped:
        """Return a file's content as it was first read, and note its id."""
        if path in self._contents:
            return self._contents[path]
        content = self._load(path)
        blob = blob_id(content, self.algorithm) if isinstance(content, bytes) else content
        if (first := self._blobs.setdefault(path, blob)) != blob:
            return first if isinstance(first, Skipped) else Skipped(path, CHANGED)
        if isinstance(content, bytes) and len(content) <= self._room:
            self._contents[path], self._room = content, self._room - len(content)
        return content

    def _load(self, path: str, most: int = -1) -> bytes | Skipped:
        """Read a file from the disk: all of it, or at `most` so many bytes."""
        try:
            status = os.lstat(name := f"{self._root}/{path}")
            if not stat.S_ISREG(status.st_mode):
                return Skipped(path, SYMLINK if stat.S_ISLNK(status.st_mode) else "not a file")
            if reason := too_large(path, status.st_size):
                return Skipped(path, reason)
            with open(name, "rb", buffering=0) as file:
                return file.read(most)
        except OSError as error:
            return Skipped(path, f"unreadable ({error.strerror})")


def _followed(path: Path) -> bytes | Skipped:
    """Read the file on disk that a path leads to."""
    real = Path(os.path.realpath(path))
    return DiskTree(real.parent, [])._load(real.name)


class GitTree:
    """A `Tree` of blobs in git's objects: those of a commit, or of the index."""

    def __init__(self, repository: Repository, entries: Iterable[tuple[str, str, str]]) -> None:
        """Take each entry as (mode, blob, path)."""
        self._repository = repository
        self.entries = {path: (mode, blob) for mode, blob, path in entries}
        """Links and submodules included."""
        self._contents = Recent[bytes](_RECENT_BYTES)  # By blob. Each reading starts two programs.

    @cached_property
    def paths(self) -> list[str]:
        return sorted(path for path, (mode, _) in self.entries.items() if mode != _SUBMODULE_MODE)

    def blob(self, path: str) -> str | Skipped:
        mode, blob = self.entries[path]
        return Skipped(path, SYMLINK) if mode == _SYMLINK_MODE else blob

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Skipped]]:
        paths_by_blob: dict[str, list[str]] = {}
        for path in paths:
            if not isinstance(blob := self.blob(path), str):
                yield path, blob
            elif (content := self._contents.get(blob)) and not too_large(path, len(content)):
                yield path, content
            else:
                paths_by_blob.setdefault(blob, []).append(path)
        sizes = self._repository.sizes(list(paths_by_blob))
        wanted: dict[str, list[str]] = {}
        for blob, same_paths in paths_by_blob.items():
            for path in same_paths:
                if reason := too_large(path, sizes[blob]) if blob in sizes else MISSING:
                    yield path, Skipped(path, reason)
                else:
                    wanted.setdefault(blob, []).append(path)
        for blob, content in self._repository.blobs({blob: sizes[blob] for blob in wanted}):
            self._contents.put(blob, content, len(content))
            yield from ((path, content) for path in wanted[blob])

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return (
            (path, content[:_OPENING_BYTES])
            for path, content in self.read(paths)
            if isinstance(content, bytes)
        )

    def follow(self, path: str) -> bytes | Skipped:
        """Follow links in the tree, and on disk once they leave it or enter a submodule."""
        if (path := self.destination(path)) not in self.paths:
            return _followed(self._repository.root / path)
        [(_, content)] = self.read([path])
        return content

    def destination(self, path: str) -> str:
        """Return where a path leads through the tree's links, which may be outside the tree."""
        for _ in range(_MOST_LINKS):
            parts = path.split("/")
            prefixes = ("/".join(parts[:n]) for n in range(1, len(parts) + 1))
            link = next((prefix for prefix in prefixes if self._is_link(prefix)), None)
            if link is None:
                break
            blob = self.entries[link][1]
            if not (sizes := self._repository.sizes([blob])):
                break
            [(_, target)] = self._repository.blobs(sizes)
            moved = posixpath.join(posixpath.dirname(link), os.fsdecode(target))
            path = posixpath.normpath(moved + path[len(link) :])
        return path

    def is_submodule(self, path: str) -> bool:
        """Whether one of the `entries` is a submodule."""
        return self.entries[path][0] == _SUBMODULE_MODE

    def _is_link(self, path: str) -> bool:
        return path in self.entries and self.entries[path][0] == _SYMLINK_MODE


def work_tree(repository: Repository) -> DiskTree:
    """Return the tracked files that are on disk, and the untracked ones that are not ignored."""
    listed = repository.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    root = repository.root
    present = {path for path in listed if path[-1] != "/" and os.path.lexists(f"{root}/{path}")}
    return DiskTree(root, present, repository.algorithm)


def revision_tree(repository: Repository, commit: str) -> GitTree:
    """Return the files of a commit."""
    try:
        listed = repository.fields("ls-tree", "-r", "-z", commit)
    except MissingObject:
        raise Error(
            f"this partial clone lacks the list of files of commit {commit[:12]}: "
            f"run `git diff --stat {commit[:12]}`, which fetches it, or clone without --filter"
        ) from None
    rows = (row.split("\t", 1) for row in listed)
    return GitTree(
        repository, ((about[:6], about.rpartition(" ")[2], path) for about, path in rows)
    )


def index_tree(repository: Repository) -> GitTree:
    """Return what is staged. A file with an open conflict counts as our side of it."""
    rows = (row.split("\t", 1) for row in repository.fields("ls-files", "-z", "--stage"))
    return GitTree(
        repository,
        ((about[:6], about[7:-2], path) for about, path in rows if about[-1] in "02"),
    )


def folder_tree(root: Path, parts: Iterable[str]) -> DiskTree:
    """Return the files in some parts of a folder outside git. Hidden folders are passed over."""
    paths = {name for name in SETTINGS_FILES if os.path.lexists(root / name)}
    for part in parts:
        if not os.path.isdir(root / part) or (part and os.path.islink(root / part)):
            paths.add(part)
            continue
        for folder, folders, files in os.walk(root / part, onerror=_refuse):
            folders[:] = [name for name in folders if not name.startswith(".")]
            prefix = Path(folder).relative_to(root).as_posix()
            paths.update(name if prefix == "." else f"{prefix}/{name}" for name in files)
    return DiskTree(root, paths)


def _refuse(error: OSError) -> None:
    raise Error(f"cannot list {error.filename}: {error.strerror}: allow that, or name other paths")
