"""The token streams of a snapshot's files, lexed once and then kept in the cache."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from codenat.cache import Cache, Record, digest
from codenat.languages import FOLDER, Language, languages
from codenat.progress import Progress, silent
from codenat.sources.snapshot import Snapshot
from codenat.sources.trees import Skipped
from codenat.syntax.stream import Stream

_NOT_LEXER_MODULES = ("batch", "buffer", "corpus", "listing", "structure", "words")
_SOURCE_MODULES = ("content", "documents", "text")
_CONTAINER_MODULES = ("code", "embedded", "magics", "markup", "notebooks")


@cache
def lexer_version(language: Language) -> str:
    """Changes with the code, the data and the parser that make a stream."""
    here = Path(__file__).parent
    if container := language.container:
        files = [here.parent / "sources" / f"{name}.py" for name in _CONTAINER_MODULES]
        files += [FOLDER / name for name in container.definitions]
        dialects = (each for each in languages().values() if each.family == language.family)
        own = (file.read_text("utf-8") for file in files)
        return digest(repr(language), *map(lexer_version, dialects), *own)
    inputs = [file for file in sorted(here.glob("*.py")) if file.stem not in _NOT_LEXER_MODULES]
    inputs += [here.parent / "sources" / f"{name}.py" for name in _SOURCE_MODULES]
    inputs += [FOLDER / name for name in (*language.queries, *language.definitions)]
    spec = find_spec(language.parser.partition(":")[0])
    binaries = sorted(Path(spec.origin).parent.glob("_binding*")) if spec and spec.origin else []
    sizes = (str(file.stat().st_size) for file in binaries)
    return digest(
        repr(language),
        *sizes,
        *(file.read_text("utf-8") for file in inputs),
    )


class Corpus:
    def __init__(self, snapshot: Snapshot, cache: Cache, progress: Progress = silent) -> None:
        self.snapshot = snapshot
        self.cache = cache
        self.progress = progress
        self._keys: dict[str, str | Skipped] = {}
        self._loaded: dict[str, Stream | str] = {}  # By key: the stream, or why there is none.

    def family(self, name: str) -> list[str]:
        """Return the paths of the files that are modelled together."""
        return [path for path, each in self.snapshot.languages.items() if each.family == name]

    def key(self, path: str) -> str | Skipped:
        """Return a name for the file's stream that depends on its content, not its path."""
        if path not in self._keys:
            key = self.snapshot.tree.blob(path)
            if isinstance(key, str):
                vouched_for = self.snapshot.exclusions.vouches_for(path)
                key = digest(key, lexer_version(self.snapshot.languages[path]), str(vouched_for))
            self._keys[path] = key
        return self._keys[path]

    def cached(self, key: str) -> Stream | str | None:
        """Return what is known of a content, which need not be in this snapshot."""
        if key not in self._loaded and (record := self.cache.read(key)):
            self._keep(key, record)
        return self._loaded.get(key)

    def release(self) -> None:
        """Let go of the streams. They come from the cache if they are asked for again."""
        self._loaded = {}

    def load(self, paths: Iterable[str]) -> tuple[dict[str, Stream], list[Skipped]]:
        """Return the streams of the paths, in their order, and the files that have none."""
        keys = {path: self.key(path) for path in paths}
        new = {
            key: path
            for path, key in keys.items()
            if isinstance(key, str) and self.cached(key) is None
        }
        failures = self._lex({path: key for key, path in new.items()}) if new else {}
        streams, skipped = {}, []
        for path, key in keys.items():
            if isinstance(key, Skipped):
                skipped.append(key)
            elif isinstance(found := failures.get(key) or self._loaded[key], str):
                skipped.append(Skipped(path, found))
            else:
                streams[path] = found
        return streams, skipped

    def _lex(self, keys: dict[str, str]) -> dict[str, str]:
        """Return, by key, the failures that may not happen next time and so are not cached."""
        from codenat.syntax.workers import Job, lex_all

        failures, jobs = {}, {}
        for path, content in self.snapshot.tree.read(keys):
            if isinstance(content, Skipped):
                failures[keys[path]] = content.reason
            else:
                vouched_for = self.snapshot.exclusions.vouches_for(path)
                language = self.snapshot.languages[path]
                name = language.name if language.container else language.folder
                jobs[keys[path]] = Job(name, vouched_for, content)
        for done, (key, record) in enumerate(
            zip(jobs, lex_all(list(jobs.values())), strict=True), 1
        ):
            if record:
                self.cache.write(key, record)
                self._keep(key, record)
            else:
                failures[key] = "the lexer failed on it"
            self.progress("Lexing", done, len(jobs))
        return failures

    def _keep(self, key: str, record: Record) -> None:
        self._loaded[key] = record.facts.get("skipped") or Stream.from_record(record)
