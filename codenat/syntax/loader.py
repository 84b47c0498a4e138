"""Load the streams of a snapshot's files: from the cache, or else by lexing them into it."""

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
    from codenat.syntax.jobs import LexingJob, LexingResult

_Value = TypeVar("_Value")
_LOST = "lost from the cache"
_KEPT_TOKENS = 100_000
TOKENS_A_FILE = 100
"""An empty stream takes as much memory as this many tokens."""


class Streams:
    """The streams of one snapshot's files, each loaded when it is asked for.

    Those that were used last stay in memory. A worker's copy starts with none.
    """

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
        self._unstored: dict[str, Stream] = {}  # Those that the cache would not take.
        self._recent = Recent[Stream](_KEPT_TOKENS)

    def __reduce__(self) -> tuple[object, ...]:
        return Streams, (self.snapshot, self.cache, silent, Executor()), {"_keys": self._keys}

    def workers_for(self, tasks: int) -> int:
        """Return how many workers are worth starting for tasks that read the cache."""
        return 0 if self.cache.has_failed else tasks

    def family(self, name: str) -> list[str]:
        """Return the paths of the files that are modelled together."""
        return [
            path for path, language in self.snapshot.languages.items() if language.family == name
        ]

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
        """Return the stream with a key, the reason why there is none, or None if it is unknown.

        The content need not be in this snapshot.
        """
        if isinstance(reason := self._lengths.get(key), str):
            return reason
        if (stream := self._recent.get(key)) is not None:
            return stream
        if key in self._unstored:
            return self._unstored[key]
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
        readable = {path: key for path, key in keys.items() if isinstance(key, str)}
        unknown = ((path, key) for path, key in readable.items() if key not in self._lengths)
        self._lex([path for path, key in unknown if self.cached(key) is None])
        return _without_skipped(
            {
                path: self._lengths[key] if isinstance(key, str) else key
                for path, key in keys.items()
            }
        )

    def load(self, paths: Iterable[str]) -> tuple[dict[str, Stream], list[Skipped]]:
        """Return the streams of the paths, in their order, and the files that have none."""
        keys = {path: self.key(path) for path in paths}
        loaded = {
            path: self.cached(key) if isinstance(key, str) else key for path, key in keys.items()
        }
        new = [path for path, stream in loaded.items() if stream is None]
        self._lex(new)
        loaded |= {path: self.cached(str(keys[path])) for path in new}
        return _without_skipped(
            {path: _LOST if stream is None else stream for path, stream in loaded.items()}
        )

    def _lex(self, paths: list[str]) -> None:
        """Lex files into the cache. A failure may not happen next time, so it is not stored."""
        if not paths:
            return
        from codenat.syntax.jobs import lex_all

        distinct = list({self.key(path): path for path in paths}.values())
        results = lex_all(self.jobs(distinct), self.cache, self.executor)
        for done, (key, result) in enumerate(results, 1):
            self._note(key, result)
            self.progress("Lexing", done, len(distinct))

    def jobs(self, paths: Iterable[str]) -> Iterator["LexingJob"]:
        """Read some files, and yield a job for the lexer for each one that can be read."""
        from codenat.syntax.jobs import LexingJob

        for path, content in self.snapshot.tree.read(paths):
            if isinstance(content, Skipped):
                self._lengths[str(self.key(path))] = content.reason
                self.has_failures |= content.reason in (MISSING, CHANGED)
            else:
                language = self.snapshot.languages[path]
                is_vouched = self.snapshot.exclusions.vouches_for(path)
                yield LexingJob(str(self.key(path)), language, is_vouched, content)

    def _note(self, key: str, lexed: "LexingResult | None") -> None:
        """Remember a file's length, and keep its stream if the cache would not take it."""
        self._lengths[key] = lexed.length if lexed else "the lexer failed on it"
        self.has_failures |= not lexed
        if lexed and lexed.unstored:
            self.cache.has_failed = True
            if isinstance(lexed.length, int):
                self._unstored[key] = Stream.from_record(lexed.unstored)


def _without_skipped(
    values: Mapping[str, _Value | str | Skipped],
) -> tuple[dict[str, _Value], list[Skipped]]:
    """Part the files that have a value from the skipped ones. A string is a reason to skip."""
    kept, skipped = {}, []
    for path, value in values.items():
        if isinstance(value, str | Skipped):
            skipped.append(Skipped(path, value) if isinstance(value, str) else value)
        else:
            kept[path] = value
    return kept, skipped
