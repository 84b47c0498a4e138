"""Where `paths` and `baseUrl` in a `tsconfig.json` or a `jsconfig.json` send an import."""

import json
import posixpath
import re
from collections.abc import Iterator

from codenat.semantics.files import Files
from codenat.semantics.installed.manifests import Table, as_list, parsed, table_at
from codenat.semantics.paths import ancestors, joined

_STRING = r'("(?:\\.|[^"\\])*")'
_OWN_FOLDER = "${configDir}"


def _loads(text: str) -> object:
    """Parse JSON with comments and trailing commas. A file may hold nothing else."""
    text = re.sub(rf"(?s){_STRING}|//[^\n]*|/\*.*?\*/", r"\1", text)
    content = json.loads(re.sub(rf"{_STRING}|,(?=\s*[\]}}])", r"\1", text).strip() or "{}")
    return {"compilerOptions": {}} | table_at(content)


class TsConfig:
    """One configuration, with what it inherits through `extends`."""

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
        config, folder = parsed(text, _loads), posixpath.dirname(path)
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
        """A base that git does not list may be a package's, or one that a framework writes."""
        files = self._files
        if files.exists(path) and (text := files.text(path)):
            return text
        return files.dependencies.text(path) if files.dependencies else None

    def _located(self, folder: str, path: object) -> str:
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
