"""Rust crates of a registry, in `vendor/` or in Cargo's home.

A crate from git or from a path, or one that is patched, is not read. The rules are those of
https://doc.rust-lang.org/cargo/reference/overriding-dependencies.html.
"""

import os
import posixpath
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codenat.semantics.installed.checkout import Checkout, InstalledCopy
from codenat.semantics.installed.manifests import Manifests, Table, as_list, listed, table_at
from codenat.semantics.installed.package_text import PackageTexts
from codenat.semantics.installed.semver import fits
from codenat.semantics.paths import ancestors, joined

_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")
_DEFINING = "fn|struct|enum|union|trait|type|const|static|mod|as|macro_rules!"
_MAKES_NAMES = (("OUT_DIR", r"(?m)^(?!\s*//).*include!.*OUT_DIR"), ("paste", r"paste! *[{(]"))
_CRATES_IO = re.compile(r"crates\.io|^github\.com-1ecc6299db9ec823")


class _LockedPackage(NamedTuple):
    """A package of `Cargo.lock`."""

    name: str
    version: str
    source: str
    dependencies: list[str]  # Each is a name, and a version too if the name has several.


def _identifier(crate: object) -> str:
    """Return a crate's name as Rust code spells it."""
    return str(crate).replace("-", "_")


class CargoFinder:
    """Finds the crate that a name stands for, in the version that `Cargo.lock` has for it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._manifests = checkout, Manifests(checkout)
        self._cargo_home = checkout.root / (
            checkout.variables["CARGO_HOME"] or f"{checkout.home}/.cargo"
        )
        self._lock = lru_cache(None)(self._read_lock)
        self._overridden = lru_cache(None)(self._read_overridden)
        self._crates = lru_cache(None)(self._find_crates)
        self._texts = PackageTexts(".rs")

    def _table(self, *parts: str) -> Table:
        """Return the content of the TOML file at a path, which is given in parts."""
        return self._manifests.table(joined(*parts), tomllib.loads)

    def _read_lock(self, workspace: str) -> list[_LockedPackage]:
        packages = map(table_at, as_list(self._table(workspace, "Cargo.lock").get("package")))
        return [
            _LockedPackage(
                str(package.get("name")),
                str(package.get("version")),
                str(package.get("source", "")),
                list(map(str, as_list(package.get("dependencies")))),
            )
            for package in packages
        ]

    def __call__(self, folder: str, name: str) -> InstalledCopy | None:
        home = self._manifests.nearest(folder, "Cargo.toml") or ""
        if (workspace := self._workspace(folder, home)) is None:
            return None
        manifest = self._table(home, "Cargo.toml")
        wanted = list(self._declarations(manifest, workspace, name))
        if not self._manifests.exists(joined(home, "Cargo.toml")):  # Then the lock file decides.
            names = (locked.name for locked in self._lock(workspace))
            wanted = [(crate, {"version": "*"}) for crate in names if _identifier(crate) == name]
        crates = {crate for crate, _ in wanted}
        if len(crates) != 1 or any(
            declaration.keys() & {"git", "path"} for _, declaration in wanted
        ):
            return None
        [crate] = crates
        locked = self._locked_versions(workspace, table_at(manifest, "package"), crate)
        for _, declaration in wanted:
            versions = str(declaration.get("version"))
            locked = [package for package in locked if fits(package.version, versions, "^")]
        if len(locked) != 1 or not locked[0].source.startswith(("registry", "sparse")):
            return None
        if self._overridden(workspace, "" if os.path.isabs(home) else home) & {crate, "*"}:
            return None
        if not (place := self._unpacked(workspace, locked[0])):
            return None
        library = table_at(self._table(place, "Cargo.toml"), "lib")
        is_renamed = any("package" in declaration for _, declaration in wanted)
        if not is_renamed and _identifier(library.get("name", crate)) != name:
            return None
        path = joined(place, str(library.get("path", "src/lib.rs")))
        if not (path.endswith("/lib.rs") and os.path.isfile(path)):
            return None
        return InstalledCopy(path, f"{place}/", (f"{crate} {locked[0].version}",))

    def spells(self, folder: str, path: str, word: str, _pattern: str) -> bool:
        """Whether the crate with some file has a word, or any other crate may define it.

        Each may have a trait with such a method. One that is not on disk may have anything.
        """
        if (crates := self._crates(self._manifests.nearest(folder, "Cargo.toml"))) is None:
            return True
        used = rf"(?m)^(?!\s*//).*(?<![.\w]){re.escape(word)}\b"
        for home in (crate for crate in crates if path.startswith(f"{crate}/")):
            if any(
                self._texts.has(home, *sought) is not False
                for sought in ((word, used), *_MAKES_NAMES)
            ):
                return True
        definition = rf"\b(?:{_DEFINING}) +{re.escape(word)}\b"
        return any(self._texts.has(crate, word, definition) for crate in crates)

    def _find_crates(self, home: str | None) -> list[str] | None:
        """Return the folder of each locked crate, or None if one that a package asks for has none.

        Cargo fetches the others only for the platforms that need them.
        """
        if home is None or (workspace := self._workspace(home, home)) is None:
            return None
        unpacked = [
            (package.name, package.source and self._unpacked(workspace, package))
            for package in self._lock(workspace)
        ]
        places = dict(unpacked)
        manifest = self._table(home, "Cargo.toml")
        shared = table_at(self._table(workspace, "Cargo.toml"), "workspace", "dependencies")
        for key, value in table_at(manifest, "dependencies").items():
            crate = str(table_at(value).get("package", table_at(shared, key).get("package", key)))
            if places.get(crate) is None and "path" not in table_at(value):
                return None
        return [place for _, place in unpacked if place]

    def _workspace(self, importer: str, home: str) -> str | None:
        """Return the folder of the lock file in force. A dependency's own has no say."""
        if os.path.isabs(importer):
            locks = self._manifests.named("Cargo.lock")
            return posixpath.dirname(locks[0]) if len(locks) == 1 else None
        if named := table_at(self._table(home, "Cargo.toml"), "package").get("workspace"):
            return joined(home, str(named))
        for folder in ancestors(home):
            workspace = self._table(folder, "Cargo.toml").get("workspace")
            if workspace is not None:
                excluded = (
                    joined(folder, str(path))
                    for path in as_list(table_at(workspace).get("exclude"))
                )
                return folder if set(ancestors(home)).isdisjoint(excluded) else home
        return home

    def _declarations(
        self, manifest: Table, workspace: str, name: str
    ) -> Iterator[tuple[str, Table]]:
        """Yield each crate that a manifest calls by a name, with what it says of it."""
        shared = table_at(self._table(workspace, "Cargo.toml"), "workspace", "dependencies")
        for target in (manifest, *table_at(manifest, "target").values()):
            entries = (entry for group in _GROUPS for entry in table_at(target, group).items())
            for key, value in entries:
                if _identifier(key) == name:
                    value = shared.get(key) if table_at(value).get("workspace") else value
                    declaration = table_at(value) or {"version": value}
                    yield str(declaration.get("package", key)), declaration

    def _locked_versions(self, workspace: str, package: Table, crate: str) -> list[_LockedPackage]:
        """Return the locked versions of a crate that a package may depend on."""
        lock = self._lock(workspace)
        versions = [locked for locked in lock if locked.name == crate]
        users = (locked for locked in lock if locked.name == package.get("name"))
        edges = {tuple(edge.split()[:2]) for user in users for edge in user.dependencies}
        return [locked for locked in versions if (crate, locked.version) in edges] or versions

    def _read_overridden(self, workspace: str, member: str) -> set[str]:
        """Return the crates that are patched or replaced, with `*` if any of them may be."""
        homes = {*ancestors(member), *ancestors(workspace), *self._checkout.folders_above()}
        folders = [joined(home, ".cargo") for home in homes]
        tables = [self._table(workspace, "Cargo.toml")] + [
            self._table(folder, name)
            for folder in (*folders, self._cargo_home.as_posix())
            for name in ("config.toml", "config")
        ]
        crates = {"*" for table in tables if table.get("paths")}
        for table in tables:
            crates.update(
                re.split("[:@]", spec.rpartition("#")[2])[0] for spec in table_at(table, "replace")
            )
            for patches in map(table_at, table_at(table, "patch").values()):
                crates.update(str(table_at(patches[key]).get("package", key)) for key in patches)
        return crates

    def _unpacked(self, workspace: str, locked: _LockedPackage) -> str | None:
        """Return the folder with a crate's sources. Registries may each have one of that name."""
        versioned = f"{locked.name}-{locked.version}"
        for name in (versioned, locked.name):
            place = joined(self._checkout.root.as_posix(), workspace, "vendor", name)
            package = table_at(self._table(place, "Cargo.toml"), "package")
            if package.get("version") == locked.version:
                return place
        sources = joined(self._cargo_home.as_posix(), "registry/src")
        holders = [
            registry
            for registry in listed(sources)
            if os.path.isdir(joined(sources, registry, versioned))
        ]
        public = [registry for registry in holders if _CRATES_IO.search(registry)]
        if public and _CRATES_IO.search(locked.source):
            return joined(sources, public[-1], versioned)
        others = [registry for registry in holders if registry not in public]
        return joined(sources, others[0], versioned) if len(others) == 1 else None
