"""Read the files that say which dependencies a project wants."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from codenat.semantics.installed.checkout import Checkout
from codenat.semantics.paths import ancestors, joined
from codenat.sources.text import decode

Table = dict[str, Any]
_INSTALLED = re.compile(r"(?:^|/)(?:node_modules|site-packages)/")


def parsed(text: str, load: Callable[[str], Any]) -> Table:
    """Return a manifest's content. One that cannot be parsed says nothing."""
    with suppress(ValueError, RecursionError):
        return table_at(load(text))
    return {}


def table_at(value: object, *keys: str) -> Table:
    """Return the table below some keys, or an empty one if anything else stands there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    """Return the items of a field that may hold none, one or several."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def read_bytes(path: Path | str, most: int | None = None) -> bytes | None:
    """Return the content of a regular file, or None. A pipe or a device is never opened."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(most and min(most, os.path.getsize(path)))
    return None


def listed(folder: Path | str) -> list[str]:
    """Return the names in a folder, in order. Those of folders end in a slash."""
    try:
        return sorted(entry.name + "/" * entry.is_dir() for entry in os.scandir(folder))
    except (OSError, ValueError):
        return []


class Manifests:
    """A project's files as the judged tree has them, or else as they are on disk.

    The disk counts because a package manager also obeys files that git ignores, as `go.work`
    often is. A path is relative to the project's root, or absolute. Each file is read once.
    """

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._texts: dict[str, str] = {}
        self._tables: dict[str, Table] = {}

    @cached_property
    def _paths(self) -> set[str]:
        return set(self._checkout.tree.paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._checkout.tree.paths:
            paths[path.rpartition("/")[2]].append(path)
        return paths

    def named(self, *names: str) -> list[str]:
        """Return the tree's files with one of some names, apart from installed packages' files."""
        paths = (path for name in names for path in self._by_name.get(name, ()))
        return [path for path in paths if not _INSTALLED.search(path)]

    def exists(self, path: str) -> bool:
        """Whether there is such a file."""
        return path in self._paths or os.path.isfile(self._checkout.root / path)

    def nearest(self, folder: str, name: str) -> str | None:
        """Return the nearest folder, from one upwards, that has a file of some name."""
        holders = (above for above in ancestors(folder) if self.exists(posixpath.join(above, name)))
        return next(holders, None)

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the text of several files, which git reads at once. A missing one has none."""
        wanted = list(paths)
        unread = {path for path in wanted if path not in self._texts}
        tracked = unread & self._paths
        contents = dict(self._checkout.tree.read(tracked)) if tracked else {}
        for path in unread:
            if not isinstance(content := contents.get(path), bytes):  # A link, or a huge lock file.
                content = read_bytes(self._checkout.root / path) or b""
            self._texts[path] = decode(content)
        return {path: self._texts[path] for path in wanted}

    def text(self, *parts: str) -> str:
        """Return the text of a file, which is empty if there is none."""
        path = joined(*parts)
        return self.texts([path])[path]

    def table(self, path: str, load: Callable[[str], Any]) -> Table:
        """Return the content of a JSON or TOML file."""
        if path not in self._tables:
            self._tables[path] = parsed(self.text(path), load)
        return self._tables[path]
