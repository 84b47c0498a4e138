"""Ruby gems, in the versions that `Gemfile.lock` has.

The rules are those of https://bundler.io/man/bundle-config.1.html.
"""

import os
import re
from functools import lru_cache
from glob import escape, glob

from codenat.semantics.installed.checkout import Checkout, InstalledCopy
from codenat.semantics.installed.manifests import Manifests, read_bytes
from codenat.semantics.installed.package_text import PackageTexts
from codenat.semantics.paths import joined

_LOCK = "Gemfile.lock"
_FROM_INDEX = re.compile(r"(?ms)^GEM\r?\n.*?(?=^\S|\Z)")
_SPEC = re.compile(r"(?m)^ {4}([\w.-]+) \(([^)]+)\)")
_REQUIRED = re.compile(r"(?ms)^DEPENDENCIES\r?\n(.*?)(?=^\S|\Z)")
_BUNDLE_PATH = re.compile(r"""(?m)^BUNDLE_PATH: *["']?([^"'\r\n]+)""")
_USER_HOMES = (".gem/ruby/*", ".local/share/gem/ruby/*", ".rbenv/versions/*/lib/ruby/gems/*")


def _letters(name: str) -> str:
    """Return what a gem's name and its module's have in common: `activerecord`, `ActiveRecord`."""
    return re.sub(r"[_-]", "", name).lower()


class GemFinder:
    """Finds the `lib` folder of the gem that goes by the name of a top-level constant.

    `unread` gains each gem that the project requires, and that cannot be read.
    """

    def __init__(self, checkout: Checkout, unread: set[str]) -> None:
        self._checkout, self._manifests, self._unread = checkout, Manifests(checkout), unread
        self._gems = lru_cache(None)(self._find_gems)
        self._home = lru_cache(None)(self._find_home)
        self._texts = PackageTexts(".rb", ".so", ".bundle")

    def __call__(self, folder: str, name: str) -> InstalledCopy | None:
        return self._gems(self._home(folder)).get(_letters(name))

    def definers(self, library: str, name: str) -> list[str]:
        """Return the files below a gem's `lib` that may open a class or a module of some name."""
        opening = re.compile(rb"(?m)^\s*(?:class|module) +[\w:]*\b%s\b(?!:)" % name.encode())
        paths = sorted(glob(f"{escape(library)}/**/*.rb", recursive=True))
        return [path for path in paths if opening.search(read_bytes(path) or b"")]

    def spells(self, folder: str, _path: str, word: str, pattern: str) -> bool:
        """Whether a word stands in any gem, since each may add to the classes of another."""
        gems, word = self._gems(self._home(folder)).values(), word.strip("@?!=")
        return any(self._texts.has(gem.path, word, pattern) is not False for gem in gems)

    def _find_home(self, folder: str) -> str | None:
        """Return the folder of the lock file in force. A gem's own has no say."""
        if not os.path.isabs(folder):
            return self._manifests.nearest(folder, _LOCK)
        locks = self._manifests.named(_LOCK)
        return (
            locks[0].rpartition("/")[0] if len(locks) == 1 else self._manifests.nearest("", _LOCK)
        )

    def _find_gems(self, home: str | None) -> dict[str, InstalledCopy]:
        """Return the installed gems that the lock file takes from an index, by `_letters`."""
        if home is None:
            return {}
        lock, stores, gems = self._manifests.text(home, _LOCK), self._stores(home), {}
        for name, version in _SPEC.findall("".join(_FROM_INDEX.findall(lock))):
            places = (joined(store, "gems", f"{name}-{version}") for store in stores)
            if place := next((at for at in places if os.path.isdir(f"{at}/lib")), None):
                title = f"{name} {version}"
                gems[_letters(name)] = InstalledCopy(f"{place}/lib", f"{place}/", (title,))
        required = re.findall(r"(?m)^  ([\w.-]+)(?: \(.*\))?\r?$", "".join(_REQUIRED.findall(lock)))
        self._unread |= {name for name in required if _letters(name) not in gems}
        return gems

    def _stores(self, home: str) -> list[str]:
        """Return the folders that may hold gems. One release is the same in each."""
        checkout = self._checkout
        configured = _BUNDLE_PATH.findall(self._manifests.text(home, ".bundle/config"))
        bundles = filter(None, (*configured, checkout.variables["BUNDLE_PATH"], "vendor/bundle"))
        patterns = [f"{escape(joined(checkout.root.as_posix(), home, at))}/*/*" for at in bundles]
        patterns += [f"{escape(checkout.home)}/{pattern}" for pattern in _USER_HOMES]
        named = (*checkout.search_path("GEM_HOME"), *checkout.search_path("GEM_PATH"))
        found = (path for pattern in patterns for path in sorted(glob(pattern)))
        return [joined(path) for path in (*found, *(folder.as_posix() for folder in named))]
