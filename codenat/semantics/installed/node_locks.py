"""What the lock files of npm, Yarn, pnpm and Bun say about the version of a package."""

import json
import posixpath
import re

from codenat.semantics.installed.manifests import Manifests, table_at
from codenat.semantics.paths import ancestors, joined

_LOCK_FILES = (
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
)
_VERSION = r"(\d+\.\d+\.\d+[\w.+-]*)"


def locked_versions(manifests: Manifests, folder: str, name: str, wanted: str) -> list[set[str]]:
    """Return, for each of the nearest lock files, the versions that it allows a package.

    `folder` holds the `package.json` that asks for the package, with the range `wanted`. A lock
    file that does not know the package is left out.
    """
    for home in ancestors(folder):
        member = folder[len(home) :].lstrip("/")
        paths = {lock: path for lock in _LOCK_FILES if manifests.exists(path := joined(home, lock))}
        versions = []
        for lock, path in paths.items():
            if lock.endswith(".json"):
                versions.append(_npm(manifests.table(path, json.loads), member, name))
            elif lock == "yarn.lock":
                versions.append(_yarn(manifests.text(path), name, wanted))
            elif lock == "bun.lock":
                versions.append(_bun(manifests.text(path), name))
            else:
                versions.append(_pnpm(manifests.text(path), member, name))
        if paths:
            return [allowed for allowed in versions if allowed]
    return []


def _npm(lock: object, member: str, name: str) -> set[str]:
    """Return the version in npm's lock file. A link has no version, and so allows none."""
    places = (posixpath.join(folder, "node_modules", name) for folder in ancestors(member))
    entries = (table_at(lock, "packages", place) for place in places)
    entry = next(filter(None, entries), table_at(lock, "dependencies", name))
    return {str(entry.get("version")).rpartition("@")[2]} if entry else set()


def _yarn(lock: str, name: str, wanted: str) -> set[str]:
    """Return the versions in Yarn's lock file, where an entry first lists the ranges it serves."""
    entries = re.findall(rf'\n("?{re.escape(name)}@.*):\n  version:? "?([^\s"]+)', f"\n{lock}")
    asked = re.compile(rf'@(?:npm:)?{re.escape(wanted)}(?:[",]|$)')
    exact = {version for ranges, version in entries if asked.search(ranges)}
    return exact or {version for _, version in entries}


def _pnpm(lock: str, member: str, name: str) -> set[str]:
    """Return the versions in pnpm's lock file.

    Each member of a workspace lists its own dependencies, and `packages` has the others.
    """
    importers, _, packages = lock.partition("\npackages:")
    section = re.search(rf"\n  '?{re.escape(member or '.')}'?:((?:\n(?:   .*)?)*)", importers)
    entry = (
        rf"\n +'?{re.escape(name)}'?:\n +specifier: .*\n +version: '?(?:\S+?@(?=\d))??{_VERSION}"
    )
    direct = re.findall(entry, section[1] if section else importers)
    return set(direct or re.findall(rf"\n  '?/?{re.escape(name)}[@/]{_VERSION}", packages))


def _bun(lock: str, name: str) -> set[str]:
    """Return the hoisted copy's version in Bun's lock file. Any other's key is a path."""
    return set(re.findall(rf'"{re.escape(name)}": \["@?[^"@]+@([^"]+)"', lock))
