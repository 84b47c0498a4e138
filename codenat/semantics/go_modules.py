"""The Go modules that a project holds, and which of them an import leads to."""

import re
from functools import lru_cache

from codenat.semantics.files import Files
from codenat.semantics.installed.go import GoFile, provider
from codenat.semantics.paths import ancestors, joined


class GoModules:
    """The Go modules that a project holds, as its `go.mod` and `go.work` files describe them.

    One that requires another gets a release of it, and not the folder next to it, unless `replace`
    or `go.work` says so.
    """

    def __init__(self, files: Files) -> None:
        self._files = files
        self._modules, self._workspaces = self._read("go.mod"), self._read("go.work")
        self._text = lru_cache(None)(files.text)

    def _read(self, name: str) -> dict[str, GoFile]:
        """Return the project's files of some name, by their folder."""
        paths = {joined(folder, name): folder for folder in self._files.folders_with(name)}
        return {
            paths[path]: GoFile(paths[path], text)
            for path, text in self._files.texts(paths).items()
        }

    def is_within(self, folder: str, release: str) -> bool:
        """Whether a folder's module asks for no later Go than a release, such as 1.27."""
        main = _nearest(self._modules, folder)
        text = self._text(joined(main.folder, "go.mod")) if main else ""
        asked = re.findall(r"(?m)^\s*(?:go\s+|toolchain\s+go)1\.(\d+)", text)
        return all(int(minor) <= int(release.partition(".")[2]) for minor in asked)

    def folder_of(self, importer: str, package: str) -> str | None:
        """Return the project's folder for a package that the files of a folder import."""
        main = _nearest(self._modules, importer)
        required = main.required if main else {}
        module = provider(package, {*required, *(file.module for file in self._modules.values())})
        homes = [home for home, file in self._modules.items() if module and file.module == module]
        if main and main.module == module:
            homes = [main.folder]
        elif main and module in required:
            workspace = _nearest(self._workspaces, importer)
            files = filter(None, (workspace, main))
            replacements = (file.replacement(module, required[module]) for file in files)
            replacement = next(filter(None, replacements), None)
            used = [home for home in homes if workspace and home in workspace.used]
            homes = used or [home for home in self._modules if replacement == (home, "")]
        if len(homes) != 1:
            return None
        folder = joined(homes[0], package[len(module) + 1 :])
        return folder if module and self._files.listing(folder) else None


def _nearest(files: dict[str, GoFile], folder: str) -> GoFile | None:
    return next((files[above] for above in ancestors(folder) if above in files), None)
