"""The names of packages that a JavaScript project's configuration gives to other files.

`paths` and `baseUrl` in a `tsconfig.json` or a `jsconfig.json` are followed. Another tool's aliases
only make an import unknown.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codenat.semantics.files import Files
from codenat.semantics.installed.manifests import Table, as_list, parsed, table_at
from codenat.semantics.language_rules import rules_of
from codenat.semantics.paths import TOOL_CONFIG, TSCONFIG, ancestors, joined

_TOOL_FOLDERS = ("", "config", "build", "webpack")
_MAPPING = re.compile(r"""[aA]lias|[mM]oduleNameMapper|["'](?:imports|paths|browser)["']\s*:""")
_ROOTS = re.compile(r"""\b(?:modules|moduleDirectories|modulePaths|root)["']?\s*:\s*\[([^\]]*)""")
_FOLDER = re.compile(r"""["'](?:<rootDir>)?/?([^"']*)["']""")
_MAPPING_FIELDS = ("browser", "alias", "_moduleAliases", "jest", "babel", "react-native")
_STRING = r'("(?:\\.|[^"\\])*")'
_OWN_FOLDER = "${configDir}"


def _parse_jsonc(text: str) -> object:
    """Parse JSON with comments and trailing commas. A file may hold nothing else."""
    text = re.sub(rf"(?s){_STRING}|//[^\n]*|/\*.*?\*/", r"\1", text)
    content = json.loads(re.sub(rf"{_STRING}|,(?=\s*[\]}}])", r"\1", text).strip() or "{}")
    return {"compilerOptions": {}} | table_at(content)


class TsConfig:
    """One `tsconfig.json` or `jsconfig.json`, with what it inherits through `extends`."""

    def __init__(self, files: Files, path: str) -> None:
        self._files, self._home, self._seen = files, posixpath.dirname(path), set[str]()
        self.is_whole = True
        """Whether it and every file that it extends could be read."""
        self._base_url: str | None = None
        self._paths: Table = {}
        self._paths_folder = ""
        self._apply([path])

    def _apply(self, candidates: list[str]) -> None:
        """Take over the options of the first of some files that exists, after its bases'."""
        texts = ((path, self._text(path)) for path in candidates)
        path, text = next(((path, text) for path, text in texts if text is not None), ("", "?"))
        if path in self._seen:
            return
        self._seen.add(path)
        config, folder = parsed(text, _parse_jsonc), posixpath.dirname(path)
        self.is_whole &= bool(config)
        for base in as_list(config.get("extends")):
            self._apply(_files_named(folder, str(base)))
        options = table_at(config, "compilerOptions")
        if "baseUrl" in options:
            url = options["baseUrl"]
            self._base_url = None if url is None else self._located(folder, url)
        if "paths" in options:
            self._paths, self._paths_folder = table_at(options, "paths"), folder

    def _text(self, path: str) -> str | None:
        """Return a configuration's text, from the disk if git does not list it.

        A base may be a package's, or one that a framework writes.
        """
        files = self._files
        if files.exists(path) and (text := files.text(path)):
            return text
        return files.dependencies.text(path) if files.dependencies else None

    def _located(self, folder: str, path: object) -> str:
        """Return a path that the configuration in a folder gives, from the project's root."""
        is_from_home = str(path).startswith(_OWN_FOLDER)
        return joined(self._home if is_from_home else folder, str(path).replace(_OWN_FOLDER, "."))

    def _pattern(self, name: str) -> str | None:
        """Return the key of `paths` for a name: itself, or the one with the longest prefix."""
        if name in self._paths:
            return name
        parts = ((pattern, *pattern.partition("*")) for pattern in self._paths)
        matches = [
            pattern
            for pattern, prefix, star, suffix in parts
            if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix)
        ]
        return max(matches, key=lambda pattern: pattern.index("*"), default=None)

    def maps(self, name: str) -> bool:
        """Whether `paths` has an entry for a name, other than the one for all names."""
        return self._pattern(name) not in (None, "*")

    def places(self, name: str) -> Iterator[str]:
        """Yield the paths that are tried for a name before `node_modules`, in order."""
        if (pattern := self._pattern(name)) is not None:
            prefix, _, suffix = pattern.partition("*")
            folder = self._paths_folder if self._base_url is None else self._base_url
            for target in as_list(self._paths[pattern]):
                rest = name.removeprefix(prefix).removesuffix(suffix)
                yield self._located(folder, str(target).replace("*", rest))
        if self._base_url is not None:
            yield joined(self._base_url, name)


def _files_named(folder: str, base: str) -> list[str]:
    """Return the files that a value of `extends` may stand for."""
    if base.startswith((".", "/")):
        stems = [joined(folder, base)]
    else:
        stems = [joined(above, "node_modules", base) for above in ancestors(folder)]
    return [stem + ending for stem in stems for ending in ("", ".json", "/tsconfig.json")]


class _FolderConfigs(NamedTuple):
    """What the configuration files of one folder say."""

    tsconfigs: list[TsConfig]
    roots: list[str]  # The folders that a tool searches before `node_modules`.
    mappings: list[str]  # The part of each tool's configuration that may hold aliases.


class JavaScriptAliases:
    """Tells whether an import may mean something other than the package of that name.

    Which configuration applies to a file depends on the command that is run, so all of them in
    and above its folder count. A bundler's is a program, which is only searched for the name.
    """

    def __init__(self, files: Files) -> None:
        self._files, self._suffixes = files, rules_of(files.family).suffixes
        self._settings = lru_cache(None)(self._read_settings)
        self._is_mapped = lru_cache(None)(self._check_mapped)

    def may_redirect(self, folder: str, name: str) -> bool:
        """Whether a configuration gives a name another meaning for a folder's files."""
        return any(self._is_mapped(home, name) for home in ancestors(folder))

    def are_known(self, folder: str) -> bool:
        """Whether all the configuration of a folder's files could be read."""
        settings = map(self._settings, ancestors(folder))
        return all(config.is_whole for home in settings for config in home.tsconfigs)

    def target(self, folder: str, name: str) -> str | None:
        """Return the project's path for a name, if the nearest tsconfig files agree on one."""
        for home in ancestors(folder):
            configs = self._settings(home).tsconfigs
            if configs or self._files.exists(joined(home, "package.json")):
                targets = {
                    self._target(config, name)
                    for config in configs
                    if self._redirects(config, name)
                }
                is_sure = len(targets) == 1 and all(config.is_whole for config in configs)
                return targets.pop() if is_sure else None
        return None

    def _target(self, config: TsConfig, name: str) -> str | None:
        return next(filter(self._exists, config.places(name)), None)

    def _redirects(self, config: TsConfig, name: str) -> bool:
        return config.maps(name) or self._target(config, name) is not None

    def _check_mapped(self, home: str, name: str) -> bool:
        """Whether the configuration files of one folder give a name another meaning."""
        settings = self._settings(home)
        if any(self._redirects(config, name) for config in settings.tsconfigs):
            return True
        if any(self._exists(joined(root, name)) for root in settings.roots):
            return True
        texts = [text for text in settings.mappings if name.split("/")[0] in text]
        spelled = re.escape(name).replace("/", r"\\?/")
        as_key = rf"""[\s{{,]["']?\^?{spelled}(?:\(.*\))?\$?["']?\s*:"""
        as_value = rf"""(?:find\s*:\s*|set\(\s*|alias\[)["'/^]+{spelled}["'$/]|alias\.{spelled}\b"""
        return any(re.search(f"{as_key}|{as_value}", text) for text in texts)

    def _exists(self, stem: str) -> bool:
        """Whether the project has a file or a folder that a path without a suffix may mean."""
        if posixpath.isabs(stem):
            return False
        folder, name = posixpath.split(stem.removesuffix(".js"))
        siblings = self._files.entries_named(folder, name)
        return any(name + ending in siblings for ending in ("", "/", ".json", *self._suffixes))

    def _read_settings(self, home: str) -> _FolderConfigs:
        files = self._files
        tsconfigs = [
            joined(home, name) for name in files.configurations(home) if TSCONFIG.fullmatch(name)
        ]
        tools = [
            joined(home, folder, name)
            for folder in _TOOL_FOLDERS
            for name in files.configurations(joined(home, folder))
            if TOOL_CONFIG.fullmatch(name)
        ]
        manifests = list(filter(files.exists, [joined(home, "package.json")]))
        texts = files.texts([*tsconfigs, *tools, *manifests])  # Git reads them at once.
        for path in manifests:
            fields = parsed(texts.get(path, ""), json.loads)
            texts[path] = json.dumps({key: fields[key] for key in _MAPPING_FIELDS if key in fields})
        settings = _FolderConfigs([TsConfig(files, path) for path in tsconfigs], [], [])
        for text in (texts.get(path, "") for path in (*tools, *manifests)):
            if mapping := _MAPPING.search(text):
                settings.mappings.append(text[mapping.start() :])
            folders = _FOLDER.findall(" ".join(_ROOTS.findall(text)))
            settings.roots.extend(joined(home, folder) for folder in folders)
        return settings
