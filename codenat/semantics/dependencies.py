"""Read installed dependencies where they are. Nothing in them is ever imported or run."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from codenat.cache import Cache, digest
from codenat.languages import language_of, languages
from codenat.semantics.installed import Installed, Project, finder_for
from codenat.semantics.modules import Module
from codenat.sources.text import MAX_BYTES
from codenat.syntax.corpus import lexer_version
from codenat.syntax.stream import Stream

_Answer = TypeVar("_Answer")
Observation = tuple[str, ...]
"""The digest of an answer, the kind of question, and what it was about."""


def _listed(folder: str) -> list[str]:
    try:
        return sorted(each.name + "/" * each.is_dir() for each in os.scandir(folder))
    except OSError:
        return []


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


class Dependencies:
    """Those of one language family. Paths are absolute, with `/`."""

    def __init__(self, project: Project, family: str, cache: Cache) -> None:
        self._finder, self._family, self._cache = finder_for(project, family), family, cache
        self._found: dict[tuple[str, str], Installed | None] = {}
        self._listings: dict[str, set[str]] = {}
        self.read: set[str] = set()
        """The name and version of each that a file was read from."""
        self.observed: list[Observation] = []

    def _observe(self, answer: _Answer, *question: str) -> _Answer:
        self.observed.append((digest(repr(answer)), *question))
        return answer

    def is_unchanged(self, observed: Iterable[Sequence[str]]) -> bool:
        """Whether the questions that an earlier run asked have the same answers now."""
        ask: dict[str, Callable[..., object]] = {
            "find": self._finder,
            "list": _listed,
            "stamp": _stamp,
        }
        return all(digest(repr(ask[kind](*about))) == then for then, kind, *about in observed)

    def find(self, module: Module, name: str) -> str | None:
        """Return where an imported name is installed, if in a version that the project allows."""
        if (key := (module.folder, name)) not in self._found:
            self._found[key] = self._observe(self._finder(*key), "find", *key)
        found = self._found[key]
        return found.path if found else None

    def listing(self, folder: str) -> Collection[str]:
        if folder not in self._listings:
            self._listings[folder] = set(self._observe(_listed(folder), "list", folder))
        return self._listings[folder]

    def module(self, path: str) -> Module | None:
        language = language_of(path) or (languages()["cpp"] if self._family == "c" else None)
        owners = [n for n in self._found.values() if n and f"{path}/".startswith(n.inside)]
        owner = max(owners, key=lambda each: len(each.inside), default=None)
        if not language or language.container or language.family != self._family:
            return None
        if not (stamp := self._observe(_stamp(path), "stamp", path)):
            return None
        key = digest(
            "dependency", path, f"{owner and owner.title} {stamp}", lexer_version(language)
        )
        if not (record := self._cache.read(key)) and stamp[0] <= MAX_BYTES:
            from codenat.syntax.jobs import Job, lex_jobs

            with suppress(OSError):
                [lexed] = lex_jobs(self._cache, [Job(key, language, True, Path(path).read_bytes())])
                record = lexed and (lexed.unstored or self._cache.read(key))
        if not record or "skipped" in record.facts:
            return None
        self.read.update([owner.title] if owner else [])
        return Module(path, Stream.from_record(record), language)
