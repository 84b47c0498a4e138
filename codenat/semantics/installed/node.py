"""JavaScript packages in `node_modules`, of which the main declarations are read.

The rules are those of https://nodejs.org/api/packages.html and of
https://www.typescriptlang.org/docs/handbook/modules/reference.html.
"""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from codenat.semantics.installed.checkout import Checkout, InstalledCopy
from codenat.semantics.installed.manifests import (
    Manifests,
    Table,
    as_list,
    table_at,
)
from codenat.semantics.installed.node_locks import locked_versions
from codenat.semantics.installed.package_text import MOST_BYTES, code_in, whole_word
from codenat.semantics.installed.semver import fits
from codenat.semantics.paths import ancestors, declarations_of, is_declarations, joined

_GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*")
_PACKAGE_FOLDER = re.compile(r"(.*/node_modules)/((?:@[^/]+/)?[^/]+)")
_ALIAS = re.compile(r"npm:(@?[^@]+)@?(.*)")
_CHOSEN_BY_LOCK = re.compile(r"catalog:.*|[a-z][\w-]+")  # A catalogue's range, or a tag.
_CONDITIONS = ("types", "node", "default")
_CODE = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
_MOST_PLUGIN_BYTES = 1 << 20


def _types_of(name: str) -> str:
    """Return the name of the package in `@types` that describes a package."""
    return f"@types/{name.lstrip('@').replace('/', '__')}"


def _described_by(name: str) -> str:
    """Return the package that one in `@types` describes. Any other describes itself."""
    plain = name.removeprefix("@types/")
    return f"@{plain.replace('__', '/')}" if plain != name and "__" in plain else plain


class NodeFinder:
    """Finds a package that came from a registry, in the version that the project asks for."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._manifests = checkout, Manifests(checkout)
        self._root = checkout.root.as_posix()
        self._is_wanted = lru_cache(None)(self._check_wanted)

    def _manifest(self, folder: str) -> Table:
        return self._manifests.table(joined(folder, "package.json"), json.loads)

    def _requirements(self, folder: str) -> list[tuple[str, object]]:
        """Return each package that a folder's manifest asks for, in any group, with its range."""
        manifest = self._manifest(folder)
        return [entry for group in _GROUPS for entry in table_at(manifest, group).items()]

    def __call__(self, folder: str, name: str) -> InstalledCopy | None:
        if not _PACKAGE.fullmatch(name) or not (package := self._copy(folder, name)):
            return None
        version = str(self._manifest(package).get("version"))
        if not (entry := self._entry(package)):
            package = self._copy(folder, _types_of(name))
            # Separate declarations follow their package's major version, or before 1.0 its minor.
            described = str(self._manifest(package).get("version")) if package else ""
            parts = 1 + version.startswith("0.")
            is_matched = described.split(".")[:parts] == version.split(".")[:parts]
            entry = self._entry(package) if package and is_matched else None
        return InstalledCopy(entry, f"{package}/", (f"{name} {version}",)) if entry else None

    def _nearest(self, folder: str, name: str) -> str | None:
        """Return the real folder of the package that Node.js would load."""
        for above in ancestors(folder):
            if os.path.isfile(joined(self._root, above, ".pnp.cjs")):  # Yarn's, which uses none.
                return None
            if os.path.lexists(path := joined(self._root, above, "node_modules", name)):
                return Path(os.path.realpath(path)).as_posix()
        return None

    def _copy(self, folder: str, name: str) -> str | None:
        """Return the folder of the package that a folder imports, if it can be trusted.

        A link out of `node_modules` leads to a working copy, whose build may be an old one.
        """
        package = self._nearest(folder, name)
        if not package or not _PACKAGE_FOLDER.fullmatch(package) or name in self._own_packages:
            return None
        if os.path.isabs(folder):
            return package
        home = self._manifests.nearest(folder, "package.json") or ""
        return package if self._is_wanted(home, name, package) else None

    @cached_property
    def _own_packages(self) -> set[str]:
        """The packages that the project makes or patches, which an installed copy may trail."""
        paths = self._manifests.texts(self._manifests.named("package.json"))
        names = {str(self._manifest(posixpath.dirname(path)).get("name")) for path in paths}
        for path in self._checkout.tree.paths:
            if path.endswith(".patch") and (patch := re.search(r"patches/(.+?)[+@]\d", path)):
                names.add(re.sub(r"\+|__", "/", patch[1]))
        return names

    def _check_wanted(self, home: str, name: str, package: str) -> bool:
        """Whether a copy is the one that the nearest manifest and lock file ask for."""
        ranges: list[str] = []
        for asker in ancestors(home):
            requirements = self._requirements(asker)
            if ranges := [str(wanted) for other, wanted in requirements if other == name]:
                home = asker
                break
        manifest = self._manifest(package)
        version = str(manifest.get("version"))
        for wanted in ranges or ["*"]:
            alias = _ALIAS.fullmatch(wanted)
            real_name, wanted = alias.groups() if alias else (name, wanted)
            if manifest.get("name", real_name) != real_name:
                return False
            if not (_CHOSEN_BY_LOCK.fullmatch(wanted) or fits(version, wanted)):
                return False
        locks = locked_versions(self._manifests, home, name, ranges[0] if ranges else "")
        if locks:
            return all(version in allowed for allowed in locks)
        return not self._is_overridden(home, name) and "catalog:" not in "".join(ranges)

    def _is_overridden(self, home: str, name: str) -> bool:
        """Whether a manifest in or above a folder forces a package's version."""
        for manifest in map(self._manifest, ancestors(home)):
            for keys in (("overrides",), ("resolutions",), ("pnpm", "overrides")):
                if name in table_at(manifest, *keys):
                    return True
        return False

    def _entry(self, package: str) -> str | None:
        """Return a package's main declarations. With `exports`, no other field counts."""
        manifest = self._manifest(package)
        if (exports := manifest.get("exports")) is not None:
            has_subpaths = any(key.startswith(".") for key in table_at(exports))
            main = exports.get(".") if has_subpaths else exports
            targets = [*_targets(main, "import"), *_targets(main, "require")]
        else:
            main = manifest.get("types") or manifest.get("typings") or manifest.get("main")
            targets = [str(main), "index"] if main else ["index"]
        for target in targets:
            path = joined(package, target)
            for candidate in (*declarations_of(path), path, f"{path}.d.ts", f"{path}/index.d.ts"):
                if is_declarations(candidate) and os.path.isfile(candidate):
                    return candidate
        return None

    def spells(self, folder: str, path: str, word: str, _pattern: str) -> bool:
        """Whether a word stands in the code of the package with some file, or of its plugins.

        Declarations are only a description. The scripts, or the declarations for another condition
        or version of TypeScript, may have more, and a plugin may add to either.
        """
        if not (match := _PACKAGE_FOLDER.match(path)):
            return False
        name = _described_by(match[2])
        plugins = self._plugins(folder, name)
        copies = {match[0], self._nearest(folder, name), self._nearest(match[0], name)}
        pattern = whole_word(word)
        for package in filter(None, copies):
            for code in code_in(package, _CODE, MOST_BYTES):
                if code is None or pattern.search(code):
                    return True
        codes = (code for plugin in plugins for code in code_in(plugin, _CODE, _MOST_PLUGIN_BYTES))
        return any(code and pattern.search(code) for code in codes)

    def _plugins(self, folder: str, name: str) -> set[str]:
        """Return the folders of the packages that a folder asks for and that depend on `name`."""
        asked = {other for above in ancestors(folder) for other, _ in self._requirements(above)}
        return {
            package
            for package in filter(None, (self._nearest(folder, other) for other in asked))
            if any(other in (name, _types_of(name)) for other, _ in self._requirements(package))
        }


def _targets(exports: object, kind: str) -> Iterator[str]:
    """Yield the files that an entry of `exports` names for `import` or `require`, in order."""
    for alternative in as_list(exports):
        if isinstance(alternative, str):
            yield alternative
        for condition, target in table_at(alternative).items():
            if condition in (*_CONDITIONS, kind):
                yield from _targets(target, kind)
