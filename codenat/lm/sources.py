"""A corpus from folders and repositories, through the lexers."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codenat.arrays import Hashes
from codenat.errors import Error
from codenat.executors.executor import Executor
from codenat.executors.progress import Progress
from codenat.sources.content import code_to_read
from codenat.sources.languages import language_named, language_of
from codenat.sources.location import Location
from codenat.sources.omissions import encoding_warnings, omission_warnings
from codenat.sources.places import Places
from codenat.sources.snapshot import Snapshot, paths_within, read_texts
from codenat.sources.text import decode
from codenat.storage.cache import Cache
from codenat.syntax.jobs import lex_all
from codenat.syntax.lexer import lex_file
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream

if TYPE_CHECKING:
    from codenat.sources.embedded.cells import CellMap

_PROJECTS_AT_ONCE = 50


class LexedFile(NamedTuple):
    """The code of a document with its tokens and, for a notebook, its places in the file."""

    text: str
    stream: Stream
    cells: "CellMap | None"


class CorpusFields(NamedTuple):
    """The fields of a `Corpus`, in their order."""

    names: list[str]
    documents: list[Hashes]
    words: dict[int, str]
    families: list[str]
    warnings: list[str]
    files: dict[str, Callable[[], LexedFile]]  # By name: reads the file again.


def sources_in(path: Path, language: str | None) -> tuple[Location, Snapshot, list[str]]:
    """Return the project around a path, and those of its files that are asked for."""
    family, location = language and language_named(language).family, Location.of([path])
    snapshot, _ = location.snapshot(location.parts, None)
    names = paths_within(location.parts, snapshot.languages)
    wanted = [name for name in names if not family or snapshot.languages[name].family == family]
    return location, snapshot, wanted


def _read_again(snapshot: Snapshot, name: str) -> LexedFile:
    if not (stream := Streams(snapshot, Cache()).load([name])[0].get(name)):
        raise Error(f"{name} changed while it was read: run the command again")
    text = read_texts(snapshot.tree, [name]).get(name, "")
    return LexedFile(text, stream, Places(snapshot.tree).cells(name))


def read_code(text: str, path: str, language_name: str | None) -> CorpusFields:
    """Lex some code as one document, in the named language or else in that of its path."""
    if not (language := language_named(language_name) if language_name else language_of(path)):
        raise Error("the language of this code is unknown: give it, or a path with its suffix")
    if isinstance(code := code_to_read(decode(text.encode(errors="replace")), language, True), str):
        raise Error(f"cannot lex this code: {code}")
    file = LexedFile(code.text, stream := lex_file(code, language), code.cells)
    words = dict(zip(stream.word_ids.tolist(), stream.words, strict=True))
    return CorpusFields([path], [stream.ids], words, [language.family], [], {path: lambda: file})


def _lexed(
    paths: Sequence[Path], language: str | None, progress: Progress, executor: Executor
) -> Iterator[tuple[Path, Location, Streams, list[str]]]:
    """Lex into the cache, and yield each path with its project and the files that are wanted.

    Many projects are lexed at once, since one is often too small to keep the workers busy.
    """
    cache = Cache()
    with executor.running():
        for first in range(0, len(paths), _PROJECTS_AT_ONCE):
            group, missing = [], []
            for path in paths[first : first + _PROJECTS_AT_ONCE]:
                location, snapshot, wanted = sources_in(path, language)
                streams = Streams(snapshot, cache, progress, executor)
                group.append((path, location, streams, wanted))
                keys = {key: name for name in wanted if isinstance(key := streams.key(name), str)}
                missing.append(
                    (streams, [name for key, name in keys.items() if not cache.has(key)])
                )
            total = sum(len(names) for _, names in missing)
            jobs = chain.from_iterable(streams.jobs(names) for streams, names in missing)
            for done, _ in enumerate(lex_all(jobs, cache, executor), 1):
                progress("Lexing", done, total)
            yield from group
            cache.trim()


def read_sources(
    paths: Sequence[Path], language: str | None, progress: Progress, executor: Executor
) -> CorpusFields:
    """Lex the source files in `paths`. A file that several of them hold is read once."""
    readers: dict[str, Callable[[], LexedFile]] = {}
    by_path: dict[Path, tuple[str, Hashes]] = {}
    words: dict[int, str] = {}
    families, warnings = set(), list[str]()
    for path, location, streams, wanted in _lexed(paths, language, progress, executor):
        loaded, skipped = streams.load(wanted)
        # A copy of a tree holds no contents.
        snapshot = streams.snapshot.of_tree(copy(streams.snapshot.tree), streams.snapshot.languages)
        omitted = omission_warnings(skipped)
        warnings += snapshot.settings_warnings()
        warnings += omitted + encoding_warnings([name for name in loaded if loaded[name].misread])
        loaded = {name: stream for name, stream in loaded.items() if len(stream)}
        if not loaded:
            remedy = "give another --language" if language else "add --text if it is plain text"
            remedy = "; ".join(omitted) or remedy
            raise Error(f"no {language or 'source'} files to read in {path}: {remedy}")
        for name, stream in loaded.items():
            shown = path / Path(name).relative_to(location.parts[0])
            by_path[location.root / name] = shown.as_posix(), stream.ids
            readers[shown.as_posix()] = partial(_read_again, snapshot, name)
            words.update(zip(stream.word_ids.tolist(), stream.words, strict=True))
            families.add(snapshot.languages[name].family)
    return CorpusFields(
        names=[name for name, _ in by_path.values()],
        documents=[ids for _, ids in by_path.values()],
        words=words,
        families=sorted(families),
        warnings=list(dict.fromkeys(warnings)),
        files=readers,
    )
