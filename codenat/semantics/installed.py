"""Where each package manager puts dependencies, and whether their versions are the right ones."""

import json
import os
import posixpath
import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from codenat.errors import Error
from codenat.sources.snapshot import Snapshot, texts
from codenat.sources.trees import Tree

_REQUIREMENTS = re.compile(r"requirements[\w-]*\.txt|requirements/[\w-]+\.txt")
_GO_REQUIRE = re.compile(r"(?m)^\s*(?:require\s+)?([\w.~/-]+)\s+(v\S+)\s*(?://.*)?$")
_RANGE = re.compile(r"([\^~=]?)v?(\d+)\.(\d+)\.(\d+)")
_VARIABLES = ("VIRTUAL_ENV", "GOPATH", "GOMODCACHE", "CARGO_HOME", "CPATH", "C_INCLUDE_PATH")


class Project:
    """It notes the user's environment, since that of a cluster's worker is another."""

    def __init__(self, root: Path, tree: Tree, folders: tuple[str, ...] = ()) -> None:
        """Manifests are read from `tree`. `folders` name an environment, or hold headers."""
        self.root, self.tree = root, tree
        self.folders = tuple(map(os.path.expanduser, folders))
        self.variables = {name: os.environ.get(name, "") for name in _VARIABLES}
        self.home, self.own_environment = os.path.expanduser("~"), sys.prefix
        self._manifests: dict[str, str] = {}

    @cached_property
    def _paths(self) -> set[str]:
        return set(self.tree.paths)

    def nearest(self, folder: str, name: str) -> tuple[str, str]:
        """Return the folder and the text of the nearest manifest above a folder."""
        folder = "" if os.path.isabs(folder) else folder
        while (path := posixpath.join(folder, name)) not in self._paths and folder:
            folder = posixpath.dirname(folder)
        if path not in self._manifests:
            self._manifests[path] = texts(self.tree, {path} & self._paths).get(path, "")
        return folder, self._manifests[path]

    def named_folders(self) -> list[Path]:
        found = [self.root / each for each in self.folders]
        if missing := [each for each in found if not each.is_dir()]:
            raise Error(f"`dependencies` in the settings names {missing[0]}, which is no folder")
        return found


def project_of(root: Path, snapshot: Snapshot, is_wanted: bool) -> Project | None:
    """Return None if the caller or the settings want no dependency read."""
    wanted = is_wanted and snapshot.settings.dependencies
    folders = wanted if isinstance(wanted, tuple) else ()
    return Project(root, snapshot.tree, folders) if wanted else None


class Installed(NamedTuple):
    path: str  # What the language's import rules go on from.
    inside: str  # Every file of the dependency starts with this.
    title: str


Finder = Callable[[str, str], Installed | None]
"""Takes the importing file's folder, and the imported name."""


def _table(text: str, load: Callable[[str], Any]) -> dict[str, Any]:
    """A manifest that cannot be read says nothing."""
    with suppress(ValueError, RecursionError):
        if isinstance(table := load(text), dict):
            return table
    return {}


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


class _Python:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _site(self) -> Path | None:
        """The environment that codenat runs in counts only if the project names or holds it."""
        root, active = self._project.root, self._project.variables["VIRTUAL_ENV"]
        places = [*self._project.named_folders(), root / ".venv", root / "venv"]
        if active and Path(active).resolve() != Path(self._project.own_environment).resolve():
            places.append(Path(active))
        patterns = ("lib/python*/site-packages", "Lib/site-packages")
        return next((s for n in places for p in patterns for s in sorted(n.glob(p))), None)

    @cached_property
    def _distributions(self) -> dict[str, tuple[Path, str]]:
        found = (each for each in self._site.glob("*-*.dist-info")) if self._site else ()
        parts = ((each, each.stem.partition("-")) for each in found)
        return {_normal(name): (folder, version) for folder, (name, _, version) in parts}

    @cached_property
    def _owners(self) -> dict[str, str]:
        """The distribution of each top-level name."""
        found: dict[str, str] = {}
        for name, (folder, _) in sorted(self._distributions.items()):
            with suppress(OSError):
                record = (folder / "RECORD").read_text("utf-8", "replace")
                found |= dict.fromkeys(re.findall(r"(?m)^\w+(?=[/.])", record), name)
        return found

    def _requirements(self) -> Iterator[str]:
        tree = self._project.tree
        for text in texts(tree, filter(_REQUIREMENTS.fullmatch, tree.paths)).values():
            yield from (line.partition(" #")[0].rstrip("\\ ") for line in text.split("\n"))
        project = _table(self._project.nearest("", "pyproject.toml")[1], tomllib.loads).get(
            "project"
        )
        if isinstance(project, dict):
            extras = project.get("optional-dependencies")
            groups = [
                project.get("dependencies"),
                *(extras.values() if isinstance(extras, dict) else ()),
            ]
            yield from (str(n) for group in groups if isinstance(group, list) for n in group)

    @cached_property
    def _disagreeing(self) -> set[str]:
        from packaging.requirements import Requirement

        verdicts: dict[str, bool] = {}
        for line in self._requirements():
            with suppress(ValueError):
                wanted = Requirement(line)
                if (name := _normal(wanted.name)) in self._distributions:
                    fits = wanted.specifier.contains(self._distributions[name][1], prereleases=True)
                    # Lines with markers are alternatives, of which one must fit.
                    before = verdicts.get(name, not wanted.marker)
                    verdicts[name] = (before or fits) if wanted.marker else (before and fits)
        return {name for name, fits in verdicts.items() if not fits}

    def __call__(self, _folder: str, name: str) -> Installed | None:
        if not (site := self._site):
            return None
        inside = next((n for n in (f"{name}/", f"{name}.py") if (site / n).exists()), None)
        is_own_name = _normal(name) in self._distributions
        owner = inside and (_normal(name) if is_own_name else self._owners.get(name))
        if not owner or owner in self._disagreeing:
            return None
        title = f"{owner} {self._distributions[owner][1]}"
        return Installed(site.as_posix(), f"{site.as_posix()}/{inside}", title)


def _fits(version: str, wanted: object) -> bool:
    """Judge npm's usual ranges. Any other kind, such as `*` or a URL, allows every version."""
    low, have = _RANGE.fullmatch(str(wanted).strip()), _RANGE.match(version)
    if not (low and have):
        return True
    least, own = (tuple(map(int, each.groups()[1:])) for each in (low, have))
    fixed = {"^": 1 + (not least[0]), "~": 2}.get(low[1], 3)
    return own >= least and own[:fixed] == least[:fixed]


class _Node:
    def __init__(self, project: Project) -> None:
        self._project = project

    def __call__(self, folder: str, name: str) -> Installed | None:
        """Only a package's main declarations are read."""
        if name.count("/") != name.startswith("@") or not re.fullmatch(r"[@\w][\w./-]*", name):
            return None
        root, start = self._project.root, self._project.root / folder
        above = [
            n for n in (start, *start.parents) if os.path.isabs(folder) or n.is_relative_to(root)
        ]
        homes = (n / "node_modules" for n in above)
        if not (home := next((n for n in homes if (n / name / "package.json").is_file()), None)):
            return None
        own = self._manifest(home / name)
        manifest = _table(self._project.nearest(folder, "package.json")[1], json.loads)
        groups = (manifest.get(each) for each in ("dependencies", "devDependencies"))
        wanted = [each.get(name) for each in groups if isinstance(each, dict)]
        version = str(own.get("version", ""))
        if not all(_fits(version, each) for each in wanted):
            return None
        for place in (home / name, home / "@types" / name.lstrip("@").replace("/", "__")):
            table = self._manifest(place)
            entry = str(table.get("types") or table.get("typings") or "index").removesuffix(".d.ts")
            # Separate declarations follow their package's major and minor version.
            is_matched = str(table.get("version")).split(".")[:2] == version.split(".")[:2]
            if (path := place.resolve() / f"{entry}.d.ts").is_file() and is_matched:
                inside = f"{place.resolve().as_posix()}/"
                return Installed(posixpath.normpath(path.as_posix()), inside, f"{name} {version}")
        return None

    @staticmethod
    def _manifest(folder: Path) -> dict[str, Any]:
        with suppress(OSError):
            return _table((folder / "package.json").read_text("utf-8-sig", "replace"), json.loads)
        return {}


def _go(project: Project, folder: str, name: str) -> Installed | None:
    home, text = project.nearest(folder, "go.mod")
    required = [n for n in _GO_REQUIRE.findall(text) if f"{name}/".startswith(f"{n[0]}/")]
    module, version = max(required, key=lambda each: len(each[0]), default=("", ""))
    if not module or re.search(rf"(?m)^\s*(replace\s+)?{re.escape(module)}\s.*=>", text):
        return None
    workspace = project.variables["GOPATH"].split(os.pathsep)[0] or Path(project.home, "go")
    cache = Path(project.variables["GOMODCACHE"] or Path(workspace, "pkg", "mod"))
    escaped = re.sub("[A-Z]", lambda match: f"!{match[0].lower()}", module)
    for place in (project.root / home / "vendor" / module, cache / f"{escaped}@{version}"):
        if (path := place / name[len(module) + 1 :]).is_dir():
            return Installed(path.as_posix(), f"{place.as_posix()}/", f"{module} {version}")
    return None


def _cargo(project: Project, folder: str, name: str) -> Installed | None:
    home, text = project.nearest(folder, "Cargo.lock")
    locked = re.findall(r'(?m)^name = "([\w-]+)"\s+version = "([^"]+)"\s+source', text)
    if len(found := [each for each in locked if _normal(each[0]) == name]) != 1:
        return None
    [(crate, version)] = found
    registry = Path(
        project.variables["CARGO_HOME"] or Path(project.home, ".cargo"), "registry", "src"
    )
    for place in (project.root / home / "vendor" / crate, *registry.glob(f"*/{crate}-{version}")):
        if (path := place / "src" / "lib.rs").is_file():
            return Installed(path.as_posix(), f"{place.as_posix()}/", f"{crate} {version}")
    return None


def _header(project: Project, folder: str, name: str) -> Installed | None:
    """Only folders that the project or the compiler's variables name are searched."""
    variables = (project.variables[each] for each in ("CPATH", "C_INCLUDE_PATH"))
    places = [Path(n) for each in variables for n in each.split(os.pathsep) if os.path.isabs(n)]
    beside = [Path(folder)] if os.path.isabs(folder) else []
    for place in (*beside, *project.named_folders(), *places):
        if (path := place / name).is_file():
            found = posixpath.normpath(path.as_posix())
            return Installed(found, found, name)
    return None


def finder_for(project: Project, family: str) -> Finder:
    if family in ("python", "javascript"):
        return _Python(project) if family == "python" else _Node(project)
    find = {"go": _go, "rust": _cargo, "c": _header}.get(family)
    return lambda folder, name: find(project, folder, name) if find else None
