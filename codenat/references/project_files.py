"""The code and the resources of one snapshot, as the checks of references read them."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain

from codenat.references.in_code import occurrences_in_code, words_in_code
from codenat.references.in_resources import occurrences_in_resource, occurrences_of_path
from codenat.references.occurrences import GroupKind, Occurrence
from codenat.references.regions import find_word, without_comments
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.sources.exclusions import is_test
from codenat.sources.resources import Purpose, read_resources
from codenat.sources.snapshot import read_texts
from codenat.syntax.loader import Streams

_LOCALE = re.compile(r"(?<![^/_.-])[a-z]{2,3}(?:[-_@][A-Za-z\d]{2,8}){0,2}(?=[/.])")
_ENGLISH = ("en", "en_US", "en-US", "en-us")
_DEFAULT_BUNDLE = re.compile(r"[_.][a-z]{2,3}(?:[-_][A-Za-z]{2,4})?(?=\.(?:properties|resx)$)")


class ProjectFiles:
    """Reads the texts, the streams and the occurrences of a snapshot's files, each once.

    `series` names the stored indexes, which later states of the same project update.
    """

    def __init__(self, streams: Streams, series: str) -> None:
        self.streams, self.series, self.snapshot = streams, series, streams.snapshot
        self._texts: dict[str, str] = {}
        self._occurrences: dict[str, list[Occurrence]] = {}
        self._models: dict[str, SemanticModel] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return ProjectFiles, (self.streams, self.series)

    @cached_property
    def paths(self) -> set[str]:
        """All files of the snapshot, of any kind."""
        return set(self.snapshot.tree.paths)

    @cached_property
    def families(self) -> list[str]:
        """The families of languages that the project has code in."""
        return sorted({language.family for language in self.snapshot.languages.values()})

    def model(self, family: str) -> SemanticModel:
        """Return a resolver for a family. It reads no dependency, as only own names are checked."""
        if family not in self._models:
            readable = dict.fromkeys(self.streams.family(family))
            self._models[family] = SemanticModel(Files(self.streams, family, readable, self.series))
        return self._models[family]

    def family_of(self, path: str) -> str | None:
        """Return the family whose index a file is compared with. A page counts as a resource."""
        language = self.snapshot.languages.get(path)
        return language.family if language and path not in self.snapshot.resources else None

    def module(self, path: str) -> Module | None:
        """Return a file of code, or None for any other file."""
        language = self.snapshot.languages.get(path)
        return self.model(language.family).files.module(path) if language else None

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield the texts of some files, and keep none. That of a notebook is its code."""
        tree, resources, wanted = self.snapshot.tree, self.snapshot.resources, list(paths)
        yield from read_resources(tree, (path for path in wanted if path in resources))
        code = [path for path in wanted if path not in resources]
        for first in range(0, len(code), 1000):
            yield from read_texts(tree, code[first : first + 1000]).items()

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        """Return the texts of some files. One that cannot be read is empty."""
        new = [path for path in paths if path not in self._texts]
        self._texts |= dict.fromkeys(new, "") | dict(self.read(new))
        return {path: self._texts[path] for path in paths}

    def text(self, path: str) -> str:
        """Return the text of one file."""
        return self.texts([path])[path]

    def occurrences(self, path: str) -> list[Occurrence]:
        """Return the occurrences in a file. A page or a component is both code and a resource."""
        if path not in self._occurrences:
            module, kind = self.module(path), self.snapshot.resources.get(path)
            self._occurrences[path] = [
                *(occurrences_in_code(module) if module else ()),
                *(occurrences_in_resource(path, kind, self.text(path)) if kind else ()),
            ]
        return self._occurrences[path]

    def occurrences_of(self, path: str, kind: GroupKind) -> Iterator[Occurrence]:
        """Yield the occurrences of one kind that a file gives, by its content or by its path."""
        of_file = occurrences_of_path(path) if kind == GroupKind.PATHS else self.occurrences(path)
        return (occurrence for occurrence in of_file if occurrence.group.kind == kind)

    def offset_of(self, path: str, use: Occurrence) -> int:
        """Return where a use stands. A value of a data file is searched for, and may be at -1."""
        if use.offset >= 0:
            return use.offset
        text = without_comments(self.text(path), self.snapshot.resources[path])
        after_key = max(find_word(text, use.group.name), 0)
        return find_word(text, use.name, after_key)

    def is_translation(self, path: str) -> bool:
        """Whether a file is the same as an English or a default one, in another language."""
        if (default := _DEFAULT_BUNDLE.sub("", path)) != path and default in self.paths:
            return True
        return any(
            path[: match.start()] + english + path[match.end() :] in self.paths
            for match in _LOCALE.finditer(path)
            if match[0] not in _ENGLISH
            for english in _ENGLISH
        )

    def teaches(self, path: str) -> bool:
        """Whether slots and tables are learned from a file.

        The code and data of tests use odd names on purpose, and a translation repeats the keys
        of its original.
        """
        kind = self.snapshot.resources.get(path)
        is_meant = kind is not None and kind.purpose in (Purpose.DOCS, Purpose.SCRIPT)
        return (is_meant or not is_test(path)) and not self.is_translation(path)

    def is_ignored(self, path: str) -> bool:
        """Whether a `.gitignore` of the snapshot covers a path, as it does what a build makes."""
        folders = ["", *(path[: slash.end()] for slash in re.finditer("/", path))]
        lists = self.texts([name for f in folders if (name := f"{f}.gitignore") in self.paths])
        return any(
            _ignores(text, path.removeprefix(name.removesuffix(".gitignore")))
            for name, text in lists.items()
        )

    def versions(self, family: str | None) -> dict[str, str]:
        """Return the files of one index, each with what its occurrences there depend on."""
        if family:
            paths, contents = self.streams.family(family), self.streams.key
            return {path: f"{contents(path)} {self.teaches(path)}" for path in paths}
        tree, resources = self.snapshot.tree, self.snapshot.resources
        return {
            path: str(tree.blob(path)) if path in resources and self.teaches(path) else ""
            for path in tree.paths
        }

    def indexed_occurrences(
        self, family: str | None, paths: list[str]
    ) -> Iterator[tuple[str, Iterable[Occurrence]]]:
        """Yield some files of one index, each with the occurrences that it gives to that index."""
        if family:
            for path in paths:
                if (stream := self.streams.load([path])[0].get(path)) is not None:
                    module = Module(path, stream, self.snapshot.languages[path])
                    taught = occurrences_in_code(module) if self.teaches(path) else ()
                    yield path, chain(words_in_code(module), taught)
            return
        resources = self.snapshot.resources
        yield from ((path, occurrences_of_path(path)) for path in paths)
        for path, text in self.read(p for p in paths if p in resources and self.teaches(p)):
            yield path, occurrences_in_resource(path, resources[path], text)


def _ignores(patterns: str, path: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns.split("\n")).match_file(path)
    except (ValueError, re.error):  # With a pattern that cannot be read, any file may be ignored.
        return True
