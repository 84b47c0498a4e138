"""What a finder is given, the checkout, and what it answers, an installed copy."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from codenat.errors import Error
from codenat.semantics.paths import ancestors
from codenat.sources.snapshot import Snapshot
from codenat.sources.trees import Tree

_VARIABLES = """VIRTUAL_ENV PYTHONPATH GOPATH GOMODCACHE GOWORK GOFLAGS CARGO_HOME CPATH
    C_INCLUDE_PATH CPLUS_INCLUDE_PATH BUNDLE_PATH GEM_HOME GEM_PATH"""


class Checkout:
    """The project whose dependencies are looked for, with its user's environment.

    The environment is noted here, since a cluster's worker has another. Manifests are read from
    `tree`. `folders` name a virtual environment, or hold headers.
    """

    def __init__(self, root: Path, tree: Tree, folders: tuple[str, ...] = ()) -> None:
        self.root, self.tree = root, tree
        self.folders = tuple(map(os.path.expanduser, folders))
        self.variables = {name: os.environ.get(name, "") for name in _VARIABLES.split()}
        self.home, self.own_environment = os.path.expanduser("~"), sys.prefix

    def named_folders(self) -> list[Path]:
        """Return the folders that the setting `dependencies` names."""
        folders = [self.root / folder for folder in self.folders]
        if missing := [folder for folder in folders if not folder.is_dir()]:
            raise Error(f"`dependencies` in the settings names {missing[0]}, which is no folder")
        return folders

    def search_path(self, variable: str) -> list[Path]:
        """Return the folders that a variable such as `CPATH` lists."""
        return [self.root / part for part in self.variables[variable].split(os.pathsep) if part]

    def folders_above(self) -> list[str]:
        """Return the folders that hold the project, whose configuration may apply to it too."""
        return ancestors(self.root.as_posix())[1:]


def checkout_of(root: Path, snapshot: Snapshot, is_wanted: bool) -> Checkout | None:
    """Return a snapshot's checkout, or None if the caller or the settings want no dependency."""
    wanted = is_wanted and snapshot.settings.dependencies
    folders = wanted if isinstance(wanted, tuple) else ()
    return Checkout(root, snapshot.tree, folders) if wanted else None


class InstalledCopy(NamedTuple):
    """The copy of a dependency that an import leads to."""

    path: str  # What the language's import rules go on from.
    inside: str  # Every file of the dependency starts with this.
    titles: tuple[str, ...]  # Its name and version. A namespace package has several.


Finder = Callable[[str, str], InstalledCopy | None]
"""Finds the copy for an importing file's folder and an imported name, or None if it is not sure.

The folder is absolute in a dependency.
"""
