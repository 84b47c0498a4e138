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

_OPENING_BYTES, _RECENT_BYTES, _KEPT_BYTES = 256, 4 << 20, 64 << 20
_MOST_LINKS = 40
_SYMLINK_MODE, _SUBMODULE_MODE = "120000", "160000"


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

    def follow(self, path: str) -> bytes | Skipped:
        """Return the content of a file or, if it is a link, of what it leads to."""


class DiskTree:
    """An edit during the run cannot part a content from its id.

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
    real = Path(os.path.realpath(path))
    return DiskTree(real.parent, [])._load(real.name)


class GitTree:
    def __init__(self, repository: Repository, entries: Iterable[tuple[str, str, str]]) -> None:
        """Entries are (mode, blob, path)."""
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
        holders: dict[str, list[str]] = {}
        for path in paths:
            if not isinstance(blob := self.blob(path), str):
                yield path, blob
            elif (content := self._contents.get(blob)) and not too_large(path, len(content)):
                yield path, content
            else:
                holders.setdefault(blob, []).append(path)
        sizes = self._repository.sizes(list(holders))
        wanted: dict[str, list[str]] = {}
        for blob, own in holders.items():
            for path in own:
                if reason := too_large(path, sizes[blob]) if blob in sizes else MISSING:
                    yield path, Skipped(path, reason)
                else:
                    wanted.setdefault(blob, []).append(path)
        for blob, content in self._repository.blobs({blob: sizes[blob] for blob in wanted}):
            self._contents.put(blob, content, len(content))
            yield from ((path, content) for path in wanted[blob])

    def openings(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return (
            (path, each[:_OPENING_BYTES])
            for path, each in self.read(paths)
            if isinstance(each, bytes)
        )

    def follow(self, path: str) -> bytes | Skipped:
        """A link that leaves the tree, or enters a submodule, is followed on disk."""
        if (path := self.destination(path)) not in self.paths:
            return _followed(self._repository.root / path)
        [(_, content)] = self.read([path])
        return content

    def destination(self, path: str) -> str:
        """Return where a path leads through the tree's links, which may be outside the tree."""
        for _ in range(_MOST_LINKS):
            parts = path.split("/")
            prefixes = ("/".join(parts[:n]) for n in range(1, len(parts) + 1))
            link = next((each for each in prefixes if self._is_link(each)), None)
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
        return self.entries[path][0] == _SUBMODULE_MODE

    def _is_link(self, path: str) -> bool:
        return path in self.entries and self.entries[path][0] == _SYMLINK_MODE


def work_tree(repository: Repository) -> DiskTree:
    """Tracked files that are on disk, and untracked ones that are not ignored."""
    listed = repository.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    root = repository.root
    present = {path for path in listed if path[-1] != "/" and os.path.lexists(f"{root}/{path}")}
    return DiskTree(root, present, repository.algorithm)


def revision_tree(repository: Repository, commit: str) -> GitTree:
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
    """What is staged. A file with an open conflict counts as our side of it."""
    rows = (row.split("\t", 1) for row in repository.fields("ls-files", "-z", "--stage"))
    return GitTree(
        repository,
        ((about[:6], about[7:-2], path) for about, path in rows if about[-1] in "02"),
    )


def folder_tree(root: Path, parts: Iterable[str]) -> DiskTree:
    """The files in some parts of a folder outside git. Hidden folders are passed over."""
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
