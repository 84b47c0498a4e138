"""Paths with `/`, relative to a project's root or absolute in a dependency."""

import posixpath
import re

_DECLARATIONS = {".js": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
"""The suffix of the TypeScript declarations that describe each kind of script."""


TSCONFIG = re.compile(r"[jt]sconfig[\w.-]*\.json")
TOOL_CONFIG = re.compile(
    r"(?:[\w.-]+\.conf(?:ig)?|webpack|build|esbuild)(?:\.[\w.-]+)?\.(?:[cm]?[jt]s|json)"
    r"|config-overrides\.js|\.babelrc[\w.]*|\.swcrc|deno\.jsonc?|import[-_]?map\.json"
)
"""The names of the files that may give a JavaScript import another meaning."""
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


def is_configuration(name: str) -> bool:
    """Whether a file's name is one of `TSCONFIG` or `TOOL_CONFIG`."""
    return bool(TSCONFIG.fullmatch(name) or TOOL_CONFIG.fullmatch(name))
