"""Paths with `/`, relative to a project's root or absolute in a dependency."""

import posixpath

_DECLARATIONS = {".js": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
"""The suffix of the TypeScript declarations that describe each kind of script."""


CRATE_ROOTS = ("lib.rs", "main.rs")
"""The files with which a Rust crate begins."""


def ancestors(folder: str) -> list[str]:
    """Return a folder and those above it, the nearest first."""
    folders = [folder]
    while (above := posixpath.dirname(folders[-1])) != folders[-1]:
        folders.append(above)
    return folders


def joined(*parts: str) -> str:
    """Return a path without `.` and `..`, where the project's root is the empty string."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def is_declarations(path: str) -> bool:
    """Whether a file holds TypeScript declarations."""
    return path.endswith(tuple(_DECLARATIONS.values()))


def declarations_of(script: str) -> list[str]:
    """Return the path of the declarations that would describe a script. Another file has none."""
    stem, suffix = posixpath.splitext(script)
    return [stem + _DECLARATIONS[suffix]] if suffix in _DECLARATIONS else []
