"""Python distributions in a virtual environment.

The rules are those of https://packaging.python.org/en/latest/specifications/.
"""

import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from codenat.semantics.installed.checkout import Checkout, InstalledCopy
from codenat.semantics.installed.manifests import Manifests, listed, table_at
from codenat.semantics.installed.package_text import PackageTexts
from codenat.semantics.installed.python_pins import (
    MANIFEST,
    Pin,
    all_allow,
    normalized,
    pins_in,
    with_included,
)
from codenat.semantics.paths import ancestors, joined
from codenat.sources.exclusions import is_test

_ENVIRONMENTS = (".venv", "venv")
_SITES = ("lib/python*/site-packages", "Lib/site-packages")
_BUILD_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_MANIFEST_ENDINGS = ("txt", "in", "pip", "lock", "toml", "cfg", "setup.py", "ini", "file", "ml")
"""The endings of the paths that `MANIFEST` matches, which are faster to test."""
_PROJECT_NAME = re.compile(
    r"""(?m)(?:^\[(?:project|tool\.poetry|metadata)\]\s*$(?:\n(?!\[).*)*?\n|\bsetup\([^()]*?\b)"""
    r"""name\s*=\s*["']?([\w.-]+)"""
)


class _Distribution(NamedTuple):
    """One installed release, as `pip list` shows it."""

    name: str  # Normalized.
    version: str
    folder: str  # Its `.dist-info`.


class _Site:
    """One `site-packages`, and the distributions in it."""

    def __init__(self, path: str, manifests: Manifests) -> None:
        self.path, self._manifests, self.names = path, manifests, set(listed(path))
        records = (re.fullmatch(r"([^-]+)-(.+)\.dist-info/", name) for name in sorted(self.names))
        self._distributions = [
            _Distribution(normalized(match[1]), match[2], joined(path, match[0]))
            for match in records
            if match
        ]

    @cached_property
    def _by_top_name(self) -> dict[str, list[_Distribution]]:
        owners = defaultdict(list)
        for distribution in self._distributions:
            record = self._manifests.text(distribution.folder, "RECORD")
            for name in set(re.findall(r"\n(\w+)[/.]", f"\n{record}")):
                owners[name].append(distribution)
        return owners

    def is_namespace(self, name: str) -> bool:
        """Whether a name is that of a folder which several distributions may share."""
        return f"{name}/" in self.names and not os.path.isfile(f"{self.path}/{name}/__init__.py")

    def owners(self, name: str) -> list[_Distribution]:
        """Return the distributions that installed a top-level module or package."""
        if self.names.isdisjoint((f"{name}/", f"{name}.py")):
            return []
        namesakes = [other for other in self._distributions if other.name == normalized(name)]
        if namesakes and not self.is_namespace(name):
            return namesakes
        return self._by_top_name.get(name, namesakes)


class PythonFinder:
    """Finds a package in the environment of the nearest project, if all its manifests agree."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._manifests = checkout, Manifests(checkout)
        self._site = lru_cache(None)(lambda path: _Site(path, self._manifests))
        self._sites_of = lru_cache(None)(self._find_sites)
        self._is_own = lru_cache(None)(self._check_own)
        self._is_wanted = lru_cache(None)(self._check_wanted)
        self._texts = PackageTexts(".py", ".pyi", ".so", ".pyd")

    def __call__(self, folder: str, name: str) -> InstalledCopy | None:
        is_installed = os.path.isabs(folder)
        sites, homes = self._surroundings(folder)
        holders = [site for site in sites if site.owners(name)]
        releases = {
            tuple(f"{owner.name} {owner.version}" for owner in site.owners(name))
            for site in holders
        }
        if len(releases) != 1 or self._is_own(holders[0], name):
            return None
        site, owners = holders[0], holders[0].owners(name)
        if len({owner.name for owner in owners}) < len(owners):  # An upgrade left two behind.
            return None
        if not is_installed and self._is_hidden(folder, name):
            return None
        inside = f"{site.path}/{name}/" if f"{name}/" in site.names else f"{site.path}/{name}.py"
        is_checked = f"{folder}/".startswith(inside)  # A package imports itself.
        if not (is_checked or all(self._is_wanted(site, owner, homes) for owner in owners)):
            return None
        return InstalledCopy(site.path, inside, releases.pop())

    def has_release(self, folder: str, name: str) -> bool:
        """Whether a folder's manifests ask an index for a package, and it is installed.

        Then that copy may be the one in use, although the project has the sources.
        """
        sites, homes = self._surroundings(folder)
        owners = [owner for site in sites for owner in site.owners(name)]
        pins = [pin for owner in owners for of_file in self._pins(owner, homes) for pin in of_file]
        return bool(pins) and not any(pin.origin for pin in pins)

    def spells(self, _folder: str, path: str, word: str, pattern: str) -> bool:
        """Whether a word may stand in the package with some file, or name a module beside that."""
        site, marker, inside = path.rpartition("/site-packages/")
        if "/" not in inside:  # The package is one module.
            return word in self._manifests.text(path)
        if any(re.split(r"[./]", name)[0] == word for name in listed(posixpath.dirname(path))):
            return True
        package = site + marker + inside.partition("/")[0]
        return self._texts.has(package, word, pattern) is not False

    def _surroundings(self, folder: str) -> tuple[list[_Site], tuple[str, ...]]:
        """Return a folder's environments, and the folders whose manifests speak for it."""
        if os.path.isabs(folder):
            above, marker, _ = f"{folder}/".rpartition("/site-packages/")
            return [self._site(f"{above}/site-packages")] if marker else [], ()
        homes = ancestors(folder)
        top = next((number for number, home in enumerate(homes) if self._sites_of(home)), None)
        if top is None:
            return [], ()
        speakers = (home for home in homes[: top + 1] if home in self._manifests_by_home)
        return self._sites_of(homes[top]), tuple(speakers)

    def _find_sites(self, home: str) -> list[_Site]:
        """Return the environments that a folder may run in. At the root, the settings decide.

        The one that codenat runs in counts only if the project names or holds it.
        """
        checkout = self._checkout
        if not home and (named := self._sites_in(checkout.named_folders())):
            return named
        environments = [checkout.root / home / name for name in _ENVIRONMENTS]
        active = "" if home else checkout.variables["VIRTUAL_ENV"]
        if active and os.path.realpath(active) != os.path.realpath(checkout.own_environment):
            environments.append(checkout.root / active)
        return self._sites_in(environments)

    def _sites_in(self, environments: Iterable[Path]) -> list[_Site]:
        folders = filter(os.path.isdir, environments)
        paths = (path for top in folders for site in _SITES for path in sorted(top.glob(site)))
        return [self._site(joined(path.as_posix())) for path in paths]

    def _users(self, site: _Site) -> list[str]:
        """Return each folder with manifests that runs in an environment, apart from examples."""
        homes = (home for home in self._manifests_by_home if not is_test(f"{home}/"))
        return [home for home in homes if site in self._surroundings(home)[0]]

    @cached_property
    def _code_folders(self) -> set[str]:
        """The folders with Python files in or below them."""
        paths = self._checkout.tree.paths
        folders = {path.rpartition("/")[0] for path in paths if path.endswith((".py", ".ipynb"))}
        return {above for folder in folders for above in ancestors(folder)}

    @cached_property
    def _manifests_by_home(self) -> dict[str, list[str]]:
        """The paths of the manifests, by the folder that each speaks for, which is its home.

        That is the nearest folder that has code, so one in `deploy/` speaks for the folder above.
        """
        homes = defaultdict(list)
        tracked = (path for path in self._checkout.tree.paths if path.endswith(_MANIFEST_ENDINGS))
        on_disk = (name for name in listed(self._checkout.root) if name.endswith(".lock"))
        for path in {*tracked, *on_disk}:
            folder, _, name = path.rpartition("/")
            with_folder = f"{posixpath.basename(folder)}/{name}"
            if MANIFEST.fullmatch(name) or MANIFEST.fullmatch(with_folder):
                with_code = (above for above in ancestors(folder) if above in self._code_folders)
                home = next(with_code, "")
                if home == folder or not is_test(f"{folder}/"):
                    homes[home].append(path)
        return homes

    @cached_property
    def _own_distributions(self) -> set[str]:
        """The names of the distributions that the project itself builds."""
        texts = self._manifests.texts(self._manifests.named(*_BUILD_FILES)).values()
        return {normalized(name) for text in texts for name in _PROJECT_NAME.findall(text)}

    def _check_own(self, site: _Site, name: str) -> bool:
        """Whether the project has the sources of an installed package, which may be newer."""
        if any(owner.name in self._own_distributions for owner in site.owners(name)):
            return True
        exists = self._manifests.exists
        # A folder without `__init__.py` is only a portion of a namespace package.
        packages = [
            folder
            for folder in self._code_folders
            if posixpath.basename(folder) == name
            and (exists(f"{folder}/__init__.py") or site.is_namespace(name))
            and not (is_test(f"{folder}/") or "site-packages/" in folder)
        ]
        modules = [
            path
            for path in self._manifests.named(f"{name}.py")
            if any(
                exists(joined(above, file))
                for above in ancestors(path)[1:3]
                for file in _BUILD_FILES
            )
        ]
        return any(not exists(joined(path, "../__init__.py")) for path in (*packages, *modules))

    def _is_hidden(self, folder: str, name: str) -> bool:
        """Whether a copy that git does not list, as in a submodule, comes first on the path."""
        exists, extra = self._manifests.exists, self._checkout.search_path("PYTHONPATH")
        roots = [above for above in ancestors(folder) if not exists(joined(above, "__init__.py"))]
        roots += [path.as_posix() for path in extra if path.name != "site-packages"]
        files = (f"{name}.py", f"{name}/__init__.py")
        return any(exists(joined(root, file)) for root in roots for file in files)

    def _pins(self, distribution: _Distribution, homes: Iterable[str]) -> list[list[Pin]]:
        """Return what each manifest of some folders asks of a distribution."""
        paths = (path for home in homes for path in self._manifests_by_home[home])
        paths_read = with_included(self._manifests, paths)
        return [pins_in(self._manifests, path, distribution.name) for path in paths_read]

    def _check_wanted(
        self, site: _Site, distribution: _Distribution, homes: tuple[str, ...]
    ) -> bool:
        """Whether an installed distribution is what the manifests of some folders ask for.

        If they ask nothing, all that share the environment decide. A version says nothing of a
        copy from a folder or a repository, so of those only a commit that is named is trusted.
        """
        manifests, folder = self._manifests, distribution.folder
        direct = manifests.table(f"{folder}/direct_url.json", json.loads)
        # Conda builds each of its packages from a folder.
        if "dir_info" in direct and manifests.text(folder, "INSTALLER").strip() != "conda":
            return False
        if not any(pins := self._pins(distribution, homes)):
            pins = self._pins(distribution, self._users(site))
        origins = [pin.origin for of_file in pins for pin in of_file if pin.origin]
        commit = table_at(direct, "vcs_info").get("commit_id")
        is_named = commit and any(str(commit) in origin for origin in origins)
        if (commit or origins) and not is_named:
            return False
        return all(all_allow(of_file, distribution.version) for of_file in pins)
