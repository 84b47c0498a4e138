"""Keep the results of a scan in the cache, so that the same scan need not be done again.

All stored results go through here: scores, findings, rankings and the HTML page. What only saves
time on the way to them, such as streams and counts, is cached by the package that makes it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from codenat.pipeline.families import Family
from codenat.pipeline.parsing import Parsed
from codenat.pipeline.reading import Sources
from codenat.storage.cache import Cache, Record, digest


@dataclass(frozen=True)
class ResultStore:
    """A place in the cache for the results of one scan, each under a label.

    A result is found only under the key that it was written with. It replaces the one of an
    earlier key, so that scans of changing files do not fill the cache.
    """

    cache: Cache
    place: str = ""  # Says which scan this is: of what project, and of which paths.
    key: str = ""  # Stands for all that the results depend on. Without one, nothing is stored.

    def depending_on(self, *inputs: str) -> Self:
        """Return the store for results that depend on more, as a ranking does on the history."""
        return replace(self, key=self.key and digest(self.key, *inputs))

    def has(self, label: str) -> bool:
        """Whether a result is there, under whichever key. This reads nothing."""
        return self.cache.has(digest(self.place, label))

    def read(self, label: str) -> Record | None:
        """Return a result, unless it is missing or out of date."""
        return self.cache.read_if(digest(self.place, label), self.key) if self.key else None

    def write(self, label: str, record: Record) -> bool:
        """Store a result, and return whether that was done."""
        return bool(self.key) and self.cache.write_for(digest(self.place, label), self.key, record)

    def remove(self, label: str) -> None:
        """Delete a result, if it is there."""
        self.cache.remove(digest(self.place, label))

    def read_or_make(self, label: str, make: Callable[[], Record]) -> Record:
        """Return a stored result, or else make it and store it."""
        return self.cache.read_or_make(digest(self.place, label), self.key, make)


def joint_store(cache: Cache, stores: Sequence[ResultStore]) -> ResultStore:
    """Return the store for results that depend on the scores of several families."""
    if not stores or not all(store.key for store in stores):
        return ResultStore(cache)
    place = digest(*(store.place for store in stores))
    return ResultStore(cache, place, digest(*(store.key for store in stores)))


def store_for(parsed: Parsed, parts: Sequence[str], family: str) -> ResultStore:
    """Return the store for one family's scores in a scan of some parts.

    Its key stands only for the settings. The files that each score depends on are listed in its
    `Catalogue`.
    """
    streams, options = parsed.streams, parsed.options
    if not parsed.stores_results or options.mixes_saved_model(family):
        return ResultStore(streams.cache)
    place = digest("scores", options.series, family, repr((sorted(parts or [""]), options.lowest)))
    settings = repr((streams.snapshot.settings, bool(options.checkout)))
    return ResultStore(streams.cache, place, digest(settings))


def store_for_norms(family: Family) -> ResultStore:
    """Return the store for what is usual in a family, which a scan shares with the hook."""
    place = digest("norms", family.options.series, family.name)
    return ResultStore(family.streams.cache, place, family.stats.base if family.may_lag else "")


def store_for_references(parsed: Parsed, sources: Sources) -> ResultStore:
    """Return the store for the findings in strings and resources, which may depend on any file."""
    streams, snapshot = parsed.streams, parsed.streams.snapshot
    if not parsed.stores_results or parsed.new or sources.change:
        return ResultStore(streams.cache)
    blobs = [str(snapshot.tree.blob(path)) for path in snapshot.inputs]
    files = [*snapshot.tree.paths, "", *snapshot.inputs, *blobs]
    place = digest("references", parsed.options.series, repr(sorted(sources.parts)))
    return ResultStore(streams.cache, place, digest(repr(snapshot.settings), *files))
