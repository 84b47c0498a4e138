"""PHP packages that Composer has installed in `vendor/`.

The rules are those of https://getcomposer.org/doc/04-schema.md, and of PSR-4 and PSR-0.
"""

import json
import os
from functools import lru_cache
from typing import NamedTuple

from codenat.semantics.installed.checkout import Checkout, InstalledCopy
from codenat.semantics.installed.manifests import Manifests, Table, as_list, parsed, table_at
from codenat.semantics.installed.package_text import PackageTexts
from codenat.semantics.paths import ancestors, joined

_INSTALLED = "composer/installed.json"


class _Package(NamedTuple):
    """An installed package."""

    title: str
    folder: str
    roots: list[tuple[str, str]]  # Each namespace, with dots, and the folder of its classes.
    is_trusted: bool


def _roots(package: Table, folder: str) -> list[tuple[str, str]]:
    """Return where a package keeps each of its namespaces. PSR-0 has a folder for each part."""
    roots = []
    for standard in ("psr-4", "psr-0"):
        for prefix, paths in table_at(package, "autoload", standard).items():
            parts = [part for part in prefix.split("\\") if part]
            below = parts if standard == "psr-0" else []
            namespace = "".join(f"{part}." for part in parts)
            roots += [(namespace, joined(folder, str(path), *below)) for path in as_list(paths)]
    return roots


def _version(package: Table) -> tuple[object, object]:
    return package.get("version"), table_at(package, "source").get("reference")


class ComposerFinder:
    """Finds the file of a class or, for a name that ends in a dot, the folder of a namespace.

    `unread` gains each package that the project requires, and that cannot be read.
    """

    def __init__(self, checkout: Checkout, unread: set[str]) -> None:
        self._checkout, self._manifests, self._unread = checkout, Manifests(checkout), unread
        self._packages = lru_cache(None)(self._read_packages)
        self._vendor = lru_cache(None)(self._find_vendor)
        self._texts = PackageTexts(".php")

    def __call__(self, folder: str, name: str) -> InstalledCopy | None:
        copies = []
        for package in self._packages(*self._vendor(folder)):
            for namespace, root in package.roots:
                path = joined(root, *name.removeprefix(namespace).split("."))
                path += "" if name.endswith(".") else ".php"
                if name.startswith(namespace) and os.path.exists(path):
                    copy = InstalledCopy(path, f"{package.folder}/", (package.title,))
                    copies.append(copy if package.is_trusted else None)
        return copies[0] if len(copies) == 1 else None

    def spells(self, folder: str, _path: str, word: str, pattern: str) -> bool:
        """Whether a word stands in any package, since each may extend the classes of another."""
        packages = self._packages(*self._vendor(folder))
        return any(self._texts.has(one.folder, word, pattern) is not False for one in packages)

    def _find_vendor(self, folder: str) -> tuple[str, str | None]:
        """Return the folder of the installed packages, and that of their manifest."""
        root = self._checkout.root.as_posix()
        for above in ancestors(folder):
            if os.path.isabs(folder):
                if os.path.isfile(joined(above, _INSTALLED)):
                    return above, self._home_of(above)
            elif self._manifests.exists(joined(above, "composer.json")):
                return joined(root, above, self._vendor_name(above)), above
        return "", None

    def _vendor_name(self, home: str) -> str:
        manifest = self._manifests.table(joined(home, "composer.json"), json.loads)
        return str(table_at(manifest, "config").get("vendor-dir", "vendor"))

    def _home_of(self, vendor: str) -> str | None:
        homes = (path.rpartition("/")[0] for path in self._manifests.named("composer.json"))
        root = self._checkout.root.as_posix()
        return next((at for at in homes if joined(root, at, self._vendor_name(at)) == vendor), None)

    def _read_packages(self, vendor: str, home: str | None) -> list[_Package]:
        """List the installed packages. One is trusted if the lock file has that very version."""
        if home is None:
            return []
        manifest = self._manifests.table(joined(home, "composer.json"), json.loads)
        lock = self._manifests.table(joined(home, "composer.lock"), json.loads)
        listed = (*as_list(lock.get("packages")), *as_list(lock.get("packages-dev")))
        locked = {one.get("name"): _version(one) for one in map(table_at, listed)}
        patched = table_at(manifest, "extra", "patches")
        installed = parsed(self._manifests.text(vendor, _INSTALLED), json.loads)
        packages, trusted = [], set()
        for package in map(table_at, as_list(installed.get("packages"))):
            name = str(package.get("name"))
            folder = joined(vendor, "composer", str(package.get("install-path") or f"../{name}"))
            is_copy = table_at(package, "dist").get("type") != "path" and name not in patched
            is_trusted = is_copy and locked.get(name) == _version(package)
            title = f"{name} {package.get('version')}"
            packages.append(_Package(title, folder, _roots(package, folder), is_trusted))
            trusted |= {name} if is_trusted else set()
        self._unread |= {name for name in table_at(manifest, "require") if "/" in name} - trusted
        return packages
