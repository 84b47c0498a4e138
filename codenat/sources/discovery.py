"""Find the repository around a path, also from inside a hook that has changed folder.

Git starts a hook at the root of the work tree. The variables that it exports may be relative to
that root, and say nothing about any other repository that the hook visits (githooks(5)).
"""

import os
from collections.abc import Iterator
from pathlib import Path

from codenat.errors import Error
from codenat.sources.git import Repository

_OBJECT_VARIABLES = ("GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE")
_SAMPLED_PATHS = 200


def repository_around(path: Path) -> Repository | None:
    """Return the innermost repository that holds an absolute path, which need not exist."""
    nearest = next(_repositories_above(path), None)
    named, base = _named_git_folder()
    if named and (not nearest or nearest[1] != named):
        root = _named_root(named, base)
        # Without a work tree named, a repository that is there anyway is the one meant.
        root = root or (None if nearest else Path.cwd())
        is_nested = nearest and root and nearest[0] != root and nearest[0].is_relative_to(root)
        if root and path.is_relative_to(root) and not is_nested:
            nearest = root, named
    if not nearest:
        return None
    root, git_folder = nearest
    owns_variables = (
        git_folder == named if os.environ.get("GIT_DIR") else Path.cwd().is_relative_to(root)
    )
    return Repository(root, git_folder, _environment(root, git_folder, owns_variables))


def _is_git_folder(folder: Path) -> bool:
    shared = _common_folder(folder)
    return all(map(os.path.exists, (folder / "HEAD", shared / "objects", shared / "refs")))


def _pointed_at(file: Path, prefix: str = "") -> Path:
    """Read a file that holds a path, as gitrepository-layout(5) has them."""
    target = os.fsdecode(file.read_bytes()).removeprefix(prefix).rstrip("\r\n")
    return (file.parent / target).resolve()


def _common_folder(git_folder: Path) -> Path:
    """Return the folder with the objects and refs, which linked work trees share."""
    pointer = git_folder / "commondir"
    return _pointed_at(pointer) if os.path.isfile(pointer) else git_folder


def _repositories_above(path: Path) -> Iterator[tuple[Path, Path]]:
    """Yield the root and the git folder of each repository that holds the path."""
    for folder in (path, *path.parents):
        if os.path.isfile(folder / ".git"):
            yield folder, _pointed_at(folder / ".git", "gitdir: ")
        elif _is_git_folder(folder / ".git"):
            yield folder, (folder / ".git").resolve()
        elif folder.name != ".git" and _is_git_folder(folder) and _common_folder(folder) == folder:
            yield folder, folder


def _named_git_folder() -> tuple[Path | None, Path | None]:
    """Return the folder that GIT_DIR names and, if that is relative, what it is relative to."""
    if name := os.environ.get("GIT_DIR"):
        for base in (Path.cwd(), *Path.cwd().parents):
            if _is_git_folder(folder := (base / name).resolve()):
                return folder, None if os.path.isabs(name) else base
    return None, None


def _named_root(git_folder: Path, base: Path | None) -> Path | None:
    """Return the work tree that the environment or the repository's configuration names."""
    name = os.environ.get("GIT_WORK_TREE")
    if name and (base or os.path.isabs(name)):
        return Path(base or "", name).resolve()
    here = Path.cwd()
    repository = Repository(here, git_folder, _environment(here, git_folder, owns_variables=True))
    if not name:
        configured = repository.optional("config", "core.worktree")
        return (git_folder / configured).resolve() if configured else None
    # It is relative to a folder that the hook may have left: the one that has the tracked files.
    tracked = repository.fields("ls-files", "-z")
    tracked = tracked[:: len(tracked) // _SAMPLED_PATHS + 1]
    roots = ((folder / name).resolve() for folder in (here, *here.parents))
    return max(roots, key=lambda root: sum(os.path.lexists(root / path) for path in tracked))


def _environment(root: Path, git_folder: Path, owns_variables: bool) -> dict[str, str]:
    """Return a replacement for each variable that would lead git away from this repository.

    `owns_variables` says that they were exported for this repository, as to one of its hooks.
    """
    common = _common_folder(git_folder)
    usual = (common / "objects", common, common / "shallow", common / "info/grafts")
    variables: dict[str, object] = {
        name: root / os.environ[name] if owns_variables else default
        for name, default in zip(_OBJECT_VARIABLES, usual, strict=True)
        if os.environ.get(name)
    }
    if not owns_variables:
        variables["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = ""
    # Naming the folder turns off git's check of who owns it, so only a name is replaced.
    if "GIT_DIR" in os.environ:
        variables["GIT_DIR"] = git_folder
    if "GIT_WORK_TREE" in os.environ or ("GIT_DIR" in os.environ and root != git_folder):
        variables["GIT_WORK_TREE"] = root
    if index := os.environ.get("GIT_INDEX_FILE"):
        variables["GIT_INDEX_FILE"] = _index((root / index).resolve(), git_folder, owns_variables)
    return {name: str(value) for name, value in variables.items()}


def _index(named: Path, git_folder: Path, owns_variables: bool) -> Path:
    """Return the index to read, given the one that GIT_INDEX_FILE names.

    `git commit -a` stages into an index of its own, which is right for one repository only.
    """
    if named.parent == git_folder:
        return named
    if not owns_variables or named.parent.name == ".git" or _is_git_folder(named.parent):
        return git_folder / "index"
    if not named.exists():  # Git would take it for an empty one, in which nothing is staged.
        raise Error(f"GIT_INDEX_FILE names {named}, which does not exist: correct it, or unset it")
    return named
