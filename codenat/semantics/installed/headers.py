"""C and C++ headers, in the folders that the settings or the compiler's variables name."""

import os
import re
from functools import lru_cache
from pathlib import Path

from codenat.semantics.installed.checkout import Checkout, InstalledCopy
from codenat.semantics.installed.manifests import Manifests, read_bytes
from codenat.semantics.paths import ancestors, joined

_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_BUILD_FILES = (
    "Makefile",
    "makefile",
    "GNUmakefile",
    "CMakeLists.txt",
    "compile_flags.txt",
    "compile_commands.json",
    "build/compile_commands.json",
)
_INCLUDE_FLAG = re.compile(r"""-(?:I|isystem|iquote)[\s",]*([^\s"'\\,]+)""")
_CMAKE_INCLUDES = re.compile(r"(?i)include_directories\s*\(([^)]*)")
_VARIABLE = re.compile(r"^\$[{(]\w+[})]/?")
_USUAL_FOLDERS = ("", "include", "src")


class HeaderFinder:
    """Finds a header, unless a build could find a different one of the same name.

    The order of the include path is the build's to decide, so no copy is preferred to another.
    """

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._manifests = checkout, Manifests(checkout)
        self._build_folders = lru_cache(None)(self._read_build_folders)

    def __call__(self, folder: str, name: str) -> InstalledCopy | None:
        checkout, is_installed = self._checkout, os.path.isabs(folder)
        folders = [Path(folder)] if is_installed else []
        folders += checkout.named_folders()
        folders += [place for variable in _VARIABLES for place in checkout.search_path(variable)]
        copies = [place / name for place in folders if os.path.isfile(place / name)]
        if not copies:
            return None
        rivals = [
            checkout.root / place / name
            for place in self._build_folders("" if is_installed else folder)
        ]
        namesakes = self._manifests.named(os.path.basename(name))
        rivals += [checkout.root / path for path in namesakes if f"/{path}".endswith(f"/{name}")]
        copies += filter(os.path.isfile, rivals)
        if copies[1:] and len(set(map(read_bytes, copies))) > 1:
            return None
        path = joined(copies[0].as_posix())
        return InstalledCopy(path, path, (name,))

    def _read_build_folders(self, folder: str) -> set[str]:
        """Return where else a build may look: beside a file, in submodules, and where it says."""
        modules = re.findall(r"(?m)^\s*path\s*=\s*(.+)", self._manifests.text(".gitmodules"))
        homes = (*ancestors(folder), *modules)
        folders = {joined(home, usual) for home in homes for usual in _USUAL_FOLDERS}
        for home in ancestors(folder):
            for path, text in self._manifests.texts(
                joined(home, file) for file in _BUILD_FILES
            ).items():
                words = " ".join(_CMAKE_INCLUDES.findall(text)).replace('"', "").split()
                for word in {*_INCLUDE_FLAG.findall(text), *words}:
                    folders.add(joined(os.path.dirname(path), _VARIABLE.sub("", word)))
        return folders
