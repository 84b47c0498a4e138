"""Go modules, in `vendor/` or the module cache. The rules are at https://go.dev/ref/mod."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from codenat.semantics.installed.checkout import Checkout, InstalledCopy
from codenat.semantics.installed.manifests import Manifests
from codenat.semantics.paths import ancestors, joined

_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:(?!//|=>)[^\s()])+)')
_IN_CACHE = re.compile(r".*@v\d[^/]*")


class GoFile:
    """The directives of a `go.mod` or a `go.work`, whose paths are relative to `folder`."""

    def __init__(self, folder: str, text: str) -> None:
        directives: dict[str, list[list[str]]] = defaultdict(list)
        block: list[str] = []
        for line in text.split("\n"):
            words = [word for groups in _WORD.findall(line) if (word := "".join(groups))]
            if words and words[-1] in ("(", ")"):
                block = words[:1] if words[-1] == "(" else []
            elif words and len(words := block + words) > 1:
                directives[words[0]].append(words[1:])
        self.folder, self._replaced = folder, directives["replace"]
        self.module = directives["module"][0][0] if directives["module"] else ""
        self.required = {words[0]: words[-1] for words in directives["require"]}
        self.excluded = {(words[0], words[-1]) for words in directives["exclude"]}
        self.used = [joined(folder, words[0]) for words in directives["use"]]

    def replacement(self, module: str, version: str) -> tuple[str, str] | None:
        """Return the module and version that stand in for one. A folder has no version."""
        for old in ([module, version, "=>"], [module, "=>"]):
            for words in self._replaced:
                if words[: len(old)] == old and (new := words[len(old) :]):
                    return (new[0], new[1]) if new[1:] else (joined(self.folder, new[0]), "")
        return None


def provider(package: str, modules: Iterable[str]) -> str:
    """Return the module that a package lies in, which has the longest name that it starts with."""
    return max(
        (module for module in modules if f"{package}/".startswith(f"{module}/")),
        key=len,
        default="",
    )


class GoFinder:
    """Finds a package in the version of its module that the build selects."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._manifests = checkout, Manifests(checkout)
        self._file = lru_cache(None)(self._read)

    def _read(self, path: str) -> GoFile:
        return GoFile(posixpath.dirname(path), self._manifests.text(path))

    def __call__(self, folder: str, name: str) -> InstalledCopy | None:
        flags = self._checkout.variables["GOFLAGS"]
        if re.search(r"-(?:modfile|overlay)\b", flags):
            return None
        if (home := self._main_module(folder)) is None:
            return self._in_same_module(folder, name)
        main, workspace = self._file(joined(home, "go.mod")), self._workspace(home)
        used = workspace.used if workspace else []
        members = [main, *(self._file(joined(member, "go.mod")) for member in used)]
        local = {member.module for member in members}
        module = provider(name, local.union(*(member.required for member in members)))
        versions = {member.required[module] for member in members if module in member.required}
        if module in local or "" in local or len(versions) != 1:
            return None
        [version] = versions
        if any((module, version) in member.excluded for member in members):
            return None
        if workspace and (overriding := workspace.replacement(module, version)):
            replacements = {overriding}
        else:
            replacements = set(
                filter(None, (file.replacement(module, version) for file in members))
            )
        source = min(replacements, default=(module, version))
        if len(replacements) > 1 or not source[1] or self._has_other_sum(home, *source):
            return None
        vendor, title = joined(workspace.folder if workspace else home, "vendor"), " ".join(source)
        entry = f"# {module} {version} => {title}" if replacements else f"# {module} {version}"
        is_vendored = entry in self._manifests.text(vendor, "modules.txt").split("\n")
        if is_vendored and not re.search("-mod=[mr]", flags):
            place = self._checkout.root / vendor / module
        else:
            place = self._cache / f"{_escaped(source[0])}@{_escaped(source[1])}"
        return _package(place, name[len(module) + 1 :], title)

    def _main_module(self, folder: str) -> str | None:
        """Return the folder of the `go.mod` in force. It decides for its dependencies too."""
        if not os.path.isabs(folder):
            return self._manifests.nearest(folder, "go.mod")
        mains = [path for path in self._manifests.named("go.mod") if "/testdata/" not in f"/{path}"]
        return posixpath.dirname(mains[0]) if len(mains) == 1 else None

    def _workspace(self, home: str) -> GoFile | None:
        """Return the `go.work` in force, which may lie above the project."""
        if chosen := self._checkout.variables["GOWORK"].removeprefix("auto"):
            return None if chosen == "off" else self._file(Path(chosen).as_posix())
        for folder in (*ancestors(home), *self._checkout.folders_above()):
            if self._manifests.exists(path := joined(folder, "go.work")):
                return self._file(path)
        return None

    def _has_other_sum(self, home: str, module: str, version: str) -> bool:
        """Whether `go.sum` shows that other versions' sources were fetched, and not this one's."""
        sums = self._manifests.text(home, "go.sum")
        fetched = re.findall(rf"\n{re.escape(module)} ([^\s/]+) ", f"\n{sums}")
        return bool(fetched) and version not in fetched

    @property
    def _cache(self) -> Path:
        """The folder of the module cache."""
        first, *_ = *self._checkout.search_path("GOPATH"), Path(self._checkout.home, "go")
        return self._checkout.root / (self._checkout.variables["GOMODCACHE"] or first / "pkg/mod")

    def _in_same_module(self, folder: str, name: str) -> InstalledCopy | None:
        """Find a package that another one of the same module in the cache imports."""
        if not (os.path.isabs(folder) and (home := _IN_CACHE.match(folder))):
            return None
        if not (module := provider(name, [self._file(f"{home[0]}/go.mod").module])):
            return None
        title = f"{module} {home[0].rpartition('@')[2]}"
        return _package(Path(home[0]), name[len(module) + 1 :], title)


def _escaped(text: str) -> str:
    """Return a module's name or version as the module cache spells it, without capitals."""
    return re.sub("[A-Z]", lambda match: f"!{match[0].lower()}", text)


def _package(module: Path, folder: str, title: str) -> InstalledCopy | None:
    """Return the package in a folder of an unpacked module, if there is that folder."""
    inside = f"{joined(module.as_posix())}/"
    path = joined(inside, folder)
    return InstalledCopy(path, inside, (title,)) if os.path.isdir(path) else None
