"""Read installed dependencies where they are. Nothing in them is ever imported or run."""

import os
import posixpath
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import xxhash

from codenat.semantics.installed import Checkout, Finder, InstalledCopy
from codenat.semantics.installed.manifests import listed, read_bytes
from codenat.semantics.modules import Module
from codenat.sources.languages import language_of, languages
from codenat.sources.text import MAX_BYTES, decode
from codenat.storage.cache import Cache, digest
from codenat.syntax.stream import Stream

_Answer = TypeVar("_Answer")
Observation = tuple[str, ...]
"""The digest of an answer, the kind of question, and what it was about."""


def _checksum(content: bytes | None) -> str | None:
    """Return a hash of a file. Package managers keep or reset its time, so that says nothing."""
    return None if content is None else xxhash.xxh3_128_hexdigest(content)


class Dependencies:
    """The installed dependencies of one language family. Paths are absolute, with `/`.

    Each look at the disk is recorded, so that a stored scan can tell whether it still holds.
    """

    def __init__(self, checkout: Checkout, family: str, cache: Cache) -> None:
        self._checkout, self._family, self._cache = checkout, family, cache
        self._copies: dict[tuple[str, str], InstalledCopy | None] = {}
        self._listings: dict[str, set[str]] = {}
        self._verdicts: dict[tuple[str, ...], Any] = {}
        self.titles: dict[str, Sequence[str]] = {}
        """By the path of each file that was read: the name and version of its dependency."""
        self.unread: set[str] = set()
        """The name of each that the project uses, and that is missing or of another version."""
        self.observed: list[Observation] = []

    @cached_property
    def _finder(self) -> Finder:
        """The finder of the family's ecosystem. No other ecosystem's module is imported."""
        match self._family:
            case "python":
                from codenat.semantics.installed.python import PythonFinder

                return PythonFinder(self._checkout)
            case "javascript":
                from codenat.semantics.installed.node import NodeFinder

                return NodeFinder(self._checkout)
            case "go":
                from codenat.semantics.installed.go import GoFinder

                return GoFinder(self._checkout)
            case "rust":
                from codenat.semantics.installed.cargo import CargoFinder

                return CargoFinder(self._checkout)
            case "c":
                from codenat.semantics.installed.headers import HeaderFinder

                return HeaderFinder(self._checkout)
            case "php":
                from codenat.semantics.installed.composer import ComposerFinder

                return ComposerFinder(self._checkout, self.unread)
            case "ruby":
                from codenat.semantics.installed.gems import GemFinder

                return GemFinder(self._checkout, self.unread)
        return lambda _folder, _name: None

    def _observe(self, answer: _Answer, *question: str) -> _Answer:
        """Record the answer to a question for `is_unchanged`, and return it."""
        self.observed.append((digest(repr(answer)), *question))
        return answer

    def is_unchanged(self, observed: Iterable[Sequence[str]]) -> bool:
        """Whether the questions that an earlier run asked have the same answers now."""
        ask: dict[str, Callable[..., object]] = {
            "find": self._finder,
            "list": listed,
            "read": lambda path: _checksum(self._content(path)),
            "verdict": self._ask_finder,
        }
        return all(digest(repr(ask[kind](*about))) == then for then, kind, *about in observed)

    def find(self, module: Module, name: str) -> str | None:
        """Return where an imported name is installed, if the project surely uses that copy."""
        if (key := (module.folder, name)) not in self._copies:
            self._copies[key] = self._observe(self._finder(*key), "find", *key)
        installed = self._copies[key]
        return installed.path if installed else None

    def listing(self, folder: str) -> Collection[str]:
        """Return the names in a folder. Those of folders end in a slash."""
        if folder not in self._listings:
            self._listings[folder] = set(self._observe(listed(folder), "list", folder))
        return self._listings[folder]

    def _content(self, path: str) -> bytes | None:
        """Return a file's bytes, unless it is too large or cannot be read."""
        try:
            is_small = os.path.getsize(file := self._checkout.root / path) <= MAX_BYTES
        except (OSError, ValueError):
            return None
        return read_bytes(file) if is_small else None

    def text(self, path: str) -> str | None:
        """Return the text of a file on disk, whose path may be relative to the project."""
        self._observe(_checksum(content := self._content(path)), "read", path)
        return None if content is None else decode(content)

    def spells(self, module: Module, path: str, word: str, pattern: str = "") -> bool:
        """Whether a word may stand in the package with some file, or in one that adds to it.

        Those are among the packages that a module of the project can import. With a `pattern`, the
        word's file must match that too.
        """
        return bool(self._verdict("spells", module.folder, path, word, pattern))

    def definers(self, module: Module, outermost: str, name: str) -> list[str]:
        """Return the files that may define a Ruby class, in the gem of its outermost module."""
        library = self.find(module, outermost) if outermost[:1].isupper() else None
        return list(self._verdict("definers", library, name)) if library else []

    def has_release(self, module: Module, name: str) -> bool:
        """Whether a module may get a release of one of the project's own Python packages."""
        return bool(self._verdict("has_release", module.folder, name))

    def _verdict(self, *question: str) -> Any:
        """Ask the finder something once, and record the answer."""
        if question not in self._verdicts:
            self._verdicts[question] = self._observe(
                self._ask_finder(*question), "verdict", *question
            )
        return self._verdicts[question]

    def _ask_finder(self, method: str, *about: str) -> object:
        """Ask something that only the finder of this family's ecosystem knows."""
        return getattr(self._finder, method)(*about)

    def _is_stub_of_binary(self, path: str) -> bool:
        """Whether a file only describes a compiled module, which may have more than it says."""
        folder, name = posixpath.split(path)
        return name.endswith(".pyi") and any(
            other.startswith(name.removesuffix("pyi")) and other.endswith((".so", ".pyd"))
            for other in self.listing(folder)
        )

    def module(self, path: str) -> Module | None:
        """Return a dependency's file, or None if it cannot be read."""
        language = language_of(path) or (languages()["cpp"] if self._family == "c" else None)
        if not language or language.container or language.family != self._family:
            return None
        content = self._content(path)
        checksum = self._observe(_checksum(content), "read", path)
        if content is None or self._is_stub_of_binary(path):
            return None
        key = digest("dependency", str(checksum), language.folder)
        if not (record := self._cache.read(key)):
            from codenat.syntax.jobs import LexingJob, lex_jobs

            [lexed] = lex_jobs(self._cache, [LexingJob(key, language, True, content)])
            record = lexed and (lexed.unstored or self._cache.read(key))
        if not record or "skipped" in record.facts:
            return None
        owners = [
            copy for copy in self._copies.values() if copy and f"{path}/".startswith(copy.inside)
        ]
        if owners:
            self.titles[path] = max(owners, key=lambda owner: len(owner.inside)).titles
        return Module(path, Stream.from_record(record), language)
