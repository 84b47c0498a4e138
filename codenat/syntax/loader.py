"""The token streams of a snapshot's files, lexed once and then kept in the cache."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

from codenat.executors.executor import Executor
from codenat.executors.processes import Processes
from codenat.executors.progress import Progress, silent
from codenat.sources.omissions import CHANGED, MISSING, Skipped
from codenat.sources.snapshot import Snapshot
from codenat.storage.cache import Cache, digest
from codenat.storage.recent import Recent
from codenat.syntax.stream import Stream

if TYPE_CHECKING:
    from codenat.syntax.jobs import Lexed, LexingJob

_Value = TypeVar("_Value")
_KEPT_TOKENS = 100_000
TOKENS_A_FILE = 100
"""An empty stream takes as much memory as these."""


class Streams:
    """It keeps the streams that were used last. A worker's copy starts with none."""

    def __init__(
        self,
        snapshot: Snapshot,
        cache: Cache,
        progress: Progress = silent,
        executor: Executor | None = None,
    ) -> None:
        self.snapshot = snapshot
        self.cache = cache
        self.progress = progress
        self.executor = executor or Processes()
        self.has_failures = False
        """Whether a file was left out for a reason that may pass."""
        self._keys: dict[str, str | Skipped] = {}
        # These go by key:
        self._lengths: dict[str, int | str] = {}  # In tokens, or else why there is no stream.
        self._unstored: dict[str, Stream] = {}
        self._recent = Recent[Stream](_KEPT_TOKENS)

    def __reduce__(self) -> tuple[object, ...]:
        return Streams, (self.snapshot, self.cache, silent, Executor()), {"_keys": self._keys}

    def workers_for(self, tasks: int) -> int:
        """Return how many workers are worth starting for tasks that read the cache."""
        return 0 if self.cache.has_failed else tasks

    def family(self, name: str) -> list[str]:
        """Return the paths of the files that are modelled together."""
        return [path for path, each in self.snapshot.languages.items() if each.family == name]

    def key(self, path: str) -> str | Skipped:
        """Return a name for the file's stream that depends on its content, not its path."""
        if path not in self._keys:
            key = self.snapshot.tree.blob(path)
            if isinstance(key, str):
                vouched_for = self.snapshot.exclusions.vouches_for(path)
                language = self.snapshot.languages[path]
                key = digest(key, language.folder, language.name, str(vouched_for))
            self._keys[path] = key
        return self._keys[path]

    def cached(self, key: str) -> Stream | str | None:
        """Return what is known of a content, which need not be in this snapshot."""
        if isinstance(reason := self._lengths.get(key), str):
            return reason
        if (stream := self._recent.get(key)) is None and (
            stream := self._unstored.get(key)
        ) is None:
            if not (record := self.cache.read(key)):
                return None
            if reason := record.facts.get("skipped"):
                self._lengths[key] = str(reason)
                return str(reason)
            stream = Stream.from_record(record)
            self._lengths[key] = len(stream)
            self._recent.put(key, stream, len(stream) + TOKENS_A_FILE)
        return stream

    def release(self) -> None:
        """Let go of the streams. They come from the cache if they are asked for again."""
        self._recent = Recent(_KEPT_TOKENS)

    def lengths(self, paths: Iterable[str]) -> tuple[dict[str, int], list[Skipped]]:
        """Like `load`, but give only each stream's length, so that any number of them fit."""
        keys = {path: self.key(path) for path in paths}
        new = (n for n, key in keys.items() if isinstance(key, str) and key not in self._lengths)
        self._lex([path for path in new if self.cached(str(keys[path])) is None])
        return _parted({n: self._lengths[k] if isinstance(k, str) else k for n, k in keys.items()})

    def load(self, paths: Iterable[str]) -> tuple[dict[str, Stream], list[Skipped]]:
        """Return the streams of the paths, in their order, and the files that have none."""
        keys = {path: self.key(path) for path in paths}
        found = {n: self.cached(key) if isinstance(key, str) else key for n, key in keys.items()}
        self._lex(new := [path for path, each in found.items() if each is None])
        found |= {path: self.cached(str(keys[path])) for path in new}
        return _parted({n: "lost from the cache" if s is None else s for n, s in found.items()})

    def _lex(self, paths: list[str]) -> None:
        """A failure may not happen next time, so it is not cached."""
        if not paths:
            return
        from codenat.syntax.jobs import lex_all

        distinct = list({self.key(path): path for path in paths}.values())
        for done, each in enumerate(lex_all(self.jobs(distinct), self.cache, self.executor), 1):
            self._note(*each)
            self.progress("Lexing", done, len(distinct))

    def jobs(self, paths: Iterable[str]) -> Iterator["LexingJob"]:
        """Read files for the lexer."""
        from codenat.syntax.jobs import LexingJob

        for path, content in self.snapshot.tree.read(paths):
            if isinstance(content, Skipped):
                self._lengths[str(self.key(path))] = content.reason
                self.has_failures |= content.reason in (MISSING, CHANGED)
            else:
                language, is_vouched = (
                    self.snapshot.languages[path],
                    self.snapshot.exclusions.vouches_for(path),
                )
                yield LexingJob(str(self.key(path)), language, is_vouched, content)

    def _note(self, key: str, lexed: "Lexed | None") -> None:
        self._lengths[key] = lexed.length if lexed else "the lexer failed on it"
        self.has_failures |= not lexed
        if lexed and lexed.unstored:
            self.cache.has_failed = True
            if isinstance(lexed.length, int):
                self._unstored[key] = Stream.from_record(lexed.unstored)


def _parted(found: Mapping[str, _Value | str | Skipped]) -> tuple[dict[str, _Value], list[Skipped]]:
    """Text is a reason to skip a file."""
    kept, skipped = {}, []
    for path, each in found.items():
        if isinstance(each, str | Skipped):
            skipped.append(Skipped(path, each) if isinstance(each, str) else each)
        else:
            kept[path] = each
    return kept, skipped
