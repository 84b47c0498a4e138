"""What belongs to a checkout. Its settings and links come with it, so they may lead anywhere."""

import os
from pathlib import Path

from codenat.sources.git import Repository


def escape_of(path: Path, root: Path, repository: Repository | None = None) -> str | None:
    """Say where a path leads, with its links followed, unless that is among the project's files."""
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root):
        return f"outside {root}"
    is_gits = repository and real.is_relative_to(repository.git_folder)
    if is_gits or ".git" in map(str.lower, real.relative_to(root).parts):
        return "in git's own folder"
    return None


def may_be_sparse(repository: Repository) -> bool:
    """Whether a sparse checkout was ever set up, which is quicker to tell than what it hides."""
    return (repository.git_folder / "info/sparse-checkout").exists()


def sparse_paths(repository: Repository | None) -> set[str]:
    """Return the tracked files that a sparse checkout keeps off the disk."""
    if not repository or repository.bare:
        return set()
    skipped = (row[2:] for row in repository.fields("ls-files", "-z", "-t") if row[0] == "S")
    return {path for path in skipped if not os.path.lexists(f"{repository.root}/{path}")}
