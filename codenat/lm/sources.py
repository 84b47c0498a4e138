"""A corpus from folders and repositories, through the lexers."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import chain
from pathlib import Path

from codenat.arrays import Hashes, Ints
from codenat.errors import Error
from codenat.executors.executor import Executor
from codenat.executors.progress import Progress
from codenat.sources.languages import language_named
from codenat.sources.location import Location
from codenat.sources.omissions import encoding_warnings, omission_warnings
from codenat.sources.snapshot import Snapshot, paths_within, read_texts
from codenat.storage.cache import Cache
from codenat.syntax.jobs import lex_all
from codenat.syntax.loader import Streams


def sources_in(path: Path, language: str | None) -> tuple[Location, Snapshot, list[str]]:
    """Return the project around a path, and those of its files that are asked for."""
    family, location = language and language_named(language).family, Location.of([path])
    snapshot, _ = location.snapshot(location.parts, None)
    names = paths_within(location.parts, snapshot.languages)
    wanted = [each for each in names if not family or snapshot.languages[each].family == family]
    return location, snapshot, wanted


_PROJECTS_AT_ONCE = 50
_Reader = Callable[[], tuple[str, Ints, Ints]]


def _text_and_spans(snapshot: Snapshot, name: str) -> tuple[str, Ints, Ints]:
    if not (stream := Streams(snapshot, Cache()).load([name])[0].get(name)):
        raise Error(f"{name} changed while it was read: run the command again")
    return read_texts(snapshot.tree, [name]).get(name, ""), stream.start, stream.end


def _lexed(
    paths: Sequence[Path], language: str | None, progress: Progress, executor: Executor
) -> Iterator[tuple[Path, Location, Streams, list[str]]]:
    """Many projects are lexed at once, since one is often too small to keep the workers busy."""
    cache = Cache()
    with executor.running():
        for first in range(0, len(paths), _PROJECTS_AT_ONCE):
            group, missing = [], []
            for path in paths[first : first + _PROJECTS_AT_ONCE]:
                location, snapshot, wanted = sources_in(path, language)
                group.append(
                    (path, location, corpus := Streams(snapshot, cache, progress, executor), wanted)
                )
                keys = {key: n for n in wanted if isinstance(key := corpus.key(n), str)}
                missing.append((corpus, [n for key, n in keys.items() if not cache.has(key)]))
            total = sum(len(each) for _, each in missing)
            jobs = chain.from_iterable(corpus.jobs(each) for corpus, each in missing)
            for done, _ in enumerate(lex_all(jobs, cache, executor), 1):
                progress("Lexing", done, total)
            yield from group
            cache.trim()


def read_sources(
    paths: Sequence[Path], language: str | None, progress: Progress, executor: Executor
) -> tuple[list[str], list[Hashes], dict[int, str], list[str], list[str], dict[str, _Reader]]:
    """Return the fields of a corpus, in their order."""
    readers: dict[str, _Reader] = {}
    found: dict[Path, tuple[str, Hashes]] = {}
    words: dict[int, str] = {}
    families, warnings = set(), list[str]()
    for path, location, corpus, wanted in _lexed(paths, language, progress, executor):
        streams, skipped = corpus.load(wanted)
        # A copy of a tree holds no contents.
        snapshot = corpus.snapshot.of_tree(copy(corpus.snapshot.tree), corpus.snapshot.languages)
        omitted = omission_warnings(skipped)
        warnings += snapshot.settings_warnings()
        warnings += omitted + encoding_warnings([name for name in streams if streams[name].misread])
        streams = {name: stream for name, stream in streams.items() if len(stream)}
        if not streams:
            remedy = "give another --language" if language else "add --text if it is plain text"
            remedy = "; ".join(omitted) or remedy
            raise Error(f"no {language or 'source'} files to read in {path}: {remedy}")
        for name, stream in streams.items():
            shown = path / Path(name).relative_to(location.parts[0])
            found[location.root / name] = shown.as_posix(), stream.ids
            readers[shown.as_posix()] = partial(_text_and_spans, snapshot, name)
            words.update(zip(stream.word_ids.tolist(), stream.words, strict=True))
            families.add(snapshot.languages[name].family)
    names = [name for name, _ in found.values()]
    warnings = list(dict.fromkeys(warnings))
    return names, [ids for _, ids in found.values()], words, sorted(families), warnings, readers
