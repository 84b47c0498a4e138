"""From the paths that a user names to a project's root and its snapshots."""

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from codenat.errors import Error
from codenat.sources.discovery import repository_around
from codenat.sources.git import Repository, may_be_sparse, sparse_paths
from codenat.sources.settings import OWN_FILE, SHARED_FILE, Settings
from codenat.sources.snapshot import Snapshot, paths_within, settings_of
from codenat.sources.trees import Tree, folder_tree, index_tree, revision_tree, work_tree

StrPath = str | os.PathLike[str]


def absolute(path: StrPath, keep_link: bool = False) -> Path:
    """Return an absolute path, with the links to folders on its way resolved.

    A link to a file stays what git sees: a link. With `keep_link`, so does one to a folder.
    """
    if "\0" in os.fspath(path):
        raise Error(f"{os.fspath(path)!r} is not a path")
    full = Path(path).absolute()
    if (os.path.isdir(full) and not (keep_link and os.path.islink(full))) or full.name == "..":
        return Path(os.path.realpath(full))
    return Path(os.path.realpath(full.parent), full.name)


@dataclass(frozen=True)
class Location:
    """Where a project is: its root, its repository, and the parts of it that a user named.

    A part is a file or a folder, written from the root with `/`.
    """

    root: Path
    repository: Repository | None
    parts: tuple[str, ...]  # What was named, relative to the root. "" is all of it.

    @classmethod
    def of(cls, paths: Sequence[StrPath]) -> Self:
        """Locate the project that holds some paths. Outside git, that is their common folder.

        Among several paths, a link to a folder in another project is left as a link.
        """
        named = [absolute(path) for path in paths]
        links = [absolute(path, keep_link=True) for path in paths]
        plain = (path for path, link in zip(named, links, strict=True) if path == link)
        first = next(plain, named[0])
        repository = repository_around(first)
        if (
            repository
            and first != repository.root
            and os.path.exists(first)
            and repository.ignores(first)
        ):
            repository = None  # Such as an unpacked download: not the repository's own code.
        if repository:
            root = repository.root
        else:
            folders = [path if os.path.isdir(path) else path.parent for path in named]
            root = Path(os.path.commonpath(folders))
        named = [
            path if path.is_relative_to(root) else link
            for path, link in zip(named, links, strict=True)
        ]
        if stray := next((path for path in named if not path.is_relative_to(root)), None):
            raise Error(f"{stray} is outside the repository {root}: run codenat once for each")
        return cls(root, repository, tuple(_part(root, path) for path in named))

    @classmethod
    def whole(cls, path: Path) -> Self:
        """Locate all of the repository around a path, even one that it ignores."""
        repository = repository_around(full := absolute(path))
        return cls(repository.root if repository else full, repository, ("",))

    @classmethod
    def holding(cls, paths: Sequence[Path]) -> Self:
        """Locate the repository whose change the paths belong to.

        A hook names all that is staged, and that may be a link to a folder, or a submodule.
        With no paths, it is the repository around the current folder.
        """
        if not paths:
            return cls.whole(Path())
        entry = absolute(paths[0], keep_link=True)
        outer = repository_around(entry.parent) if os.path.isdir(entry) else None
        if outer and not outer.bare:
            name = f":(top,literal){_part(outer.root, entry)}"
            is_tracked = outer.fields("ls-files", "-z", "--", name) == [_part(outer.root, entry)]
            if is_tracked and (
                len(paths) > 1
                or entry.is_symlink()
                or not outer.find_commit("HEAD")
                or outer.run("diff-index", "--cached", "--name-only", "HEAD", "--", name)
            ):
                return cls(outer.root, outer, ("",))
        return cls.whole(paths[0])

    @classmethod
    def around_file(cls, path: Path) -> tuple[Self, str]:
        """Locate a file as a report would name it. Return the location, and the file's name there.

        Reports name files from the repository's root, whatever the current folder. Outside git,
        the file's project is the current folder if it lies there, and otherwise its own.
        """
        here = cls.of(["."])
        if not os.path.lexists(path) and here.repository and not path.is_absolute():
            from_root = here.root / path
            if os.path.lexists(from_root) or here.repository.bare:
                path = from_root
        location, file = cls.of([path]), absolute(path)
        if not location.repository:
            inside = (
                not here.repository and not path.is_absolute() and file.is_relative_to(here.root)
            )
            location = cls(here.root if inside else file.parent, None, ("",))
        return location, location.part(file)

    def part(self, path: StrPath, links: Container[str] = ()) -> str:
        """Return the name of a path that is absolute, or relative to the root.

        A link to a folder stands for that folder, unless that is outside or it is among `links`.
        """
        full, link = absolute(self.root / path), absolute(self.root / path, keep_link=True)
        if link.is_relative_to(self.root) and (
            not full.is_relative_to(self.root) or _part(self.root, link) in links
        ):
            full = link
        if not full.is_relative_to(self.root):
            raise Error(f"{path} is outside {self.root}: name a path inside it")
        return _part(self.root, full)

    def __fspath__(self) -> str:
        return str(self.root)

    def series(self, past: bool) -> str:
        """Name a series of similar snapshots, so that old revisions leave today's counts alone."""
        return f"{self.root}\0{past}"

    def git(self, purpose: str) -> Repository:
        """Return the repository, or raise an `Error` which says that `purpose` needs one."""
        if not self.repository:
            raise Error(f"{purpose} needs git, and {self.root} is not in a git repository")
        return self.repository

    def settings(self, otherwise: Tree) -> Settings:
        """Return the settings on disk, which apply once they are saved, even if git ignores them.

        A bare repository has those of the tree `otherwise`, and a sparse checkout may have them
        only in its index.
        """
        repository, on_disk = self.repository, folder_tree(self.root, [])
        if repository and repository.bare:
            return settings_of(otherwise)
        if repository and OWN_FILE not in on_disk.paths and may_be_sparse(repository):
            hidden = sparse_paths(repository)
            if OWN_FILE in hidden or SHARED_FILE in hidden:
                return settings_of(index_tree(repository))
        return settings_of(on_disk)

    def snapshot(self, parts: Sequence[str], revision: str | None) -> tuple[Snapshot, str | None]:
        """Return the project's source files, and their commit unless they are on disk.

        The `parts` must exist. A snapshot of a repository still has all files, to learn from.
        """
        if revision is None and self.repository and self.repository.bare:
            revision = "HEAD"
        if revision is not None:
            repository = self.git("reading a revision")
            commit = repository.commit(revision)
            objects = revision_tree(repository, commit)
            for part in parts:
                if part and not paths_within([part], objects.paths):
                    raise Error(f"{part} does not exist in {revision}: check the path and revision")
            return Snapshot(objects, settings_of(objects)), commit
        for part in parts:
            if not os.path.lexists(self.root / part):
                raise Error(f"{self.root / part} does not exist: check the path")
        if self.repository:
            tree = work_tree(self.repository)
        else:
            tree = folder_tree(self.root, {*self.parts, *parts})
        return Snapshot(tree, self.settings(otherwise=tree)), None


def _part(root: Path, path: Path) -> str:
    return "" if path == root else path.relative_to(root).as_posix()


def escape_of(path: Path, root: Path, repository: Repository | None = None) -> str | None:
    """Say where a path leads, with its links followed, unless that is among the project's files.

    Settings and links come with a checkout, so a path that they give may lead anywhere.
    """
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root):
        return f"outside {root}"
    is_in_git_folder = repository and real.is_relative_to(repository.git_folder)
    if is_in_git_folder or ".git" in map(str.lower, real.relative_to(root).parts):
        return "in git's own folder"
    return None
